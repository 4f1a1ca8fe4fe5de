#include "base/alloc.h"
#include "base/parse.h"
#include "summary/budget.h"

#include <ctype.h>
#include <stdlib.h>

// In the order of the enum.
static const struct keyword metrics[] = {{"calls", METRIC_CALLS},
                                         {"errors", METRIC_ERRORS},
                                         {"bytes", METRIC_BYTES},
                                         {"time", METRIC_TIME},
                                         {}};

const char *metric_name(enum metric metric) {
    return metrics[metric].name;
}

static bool parse_subject(struct budget *budget, char *text, struct error *error) {
    char *dot = strrchr(text, '.');
    // A regular expression has dots of its own.
    if (dot && (!strchr(text, '/') || find_keyword(dot + 1, metrics))) {
        unsigned metric;
        if (!parse_keyword(dot + 1, metrics, &metric, error))
            return false;
        budget->metric = metric;
        *dot = '\0';
    }
    if (!*text)
        return fail(error, "it names no call, as 'read<=20' does");
    return syscall_set_parse(&budget->calls, text, error);
}

static bool parse_bytes(const char *text, uint64_t *bytes, struct error *error) {
    static const struct keyword units[] = {{"", 1},          {"B", 1},           {"K", 1 << 10},
                                           {"KiB", 1 << 10}, {"kB", 1000},       {"M", 1 << 20},
                                           {"MiB", 1 << 20}, {"MB", 1000000},    {"G", 1 << 30},
                                           {"GiB", 1 << 30}, {"GB", 1000000000}, {}};
    size_t digits = strspn(text, "0123456789.");
    char *end;
    double number = strtod(text, &end);
    const struct keyword *unit = find_keyword(text + digits, units);
    if (!digits || end != text + digits || !unit || number * unit->value > (double)INT64_MAX)
        return fail(error, "'%s' is not a size, such as 4096, 64K or 1.5MiB", text);
    *bytes = (uint64_t)(number * unit->value);
    return true;
}

static bool parse_limit(enum metric metric, const char *text, uint64_t *limit,
                        struct error *error) {
    if (!*text)
        return fail(error, "the limit is missing");
    if (metric == METRIC_BYTES)
        return parse_bytes(text, limit, error);
    if (metric != METRIC_TIME)
        return parse_number(text, 0, INT64_MAX, limit, error);
    if (!parse_duration(text, limit, error))
        return false;
    return !*limit || !isdigit((unsigned char)text[strlen(text) - 1]) ||
           fail(error, "the time needs a unit: s, ms, us or ns");
}

static bool set_range(struct budget *budget, const char *relation, uint64_t limit,
                      struct error *error) {
    enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };
    static const struct keyword relations[] = {{"<=", BELOW | EQUAL},
                                               {"<", BELOW},
                                               {"=", EQUAL},
                                               {"==", EQUAL},
                                               {">=", ABOVE | EQUAL},
                                               {">", ABOVE},
                                               {}};
    const struct keyword *allowed = find_keyword(relation, relations);
    if (!allowed)
        return fail(error, "'%s' is not one of <=, <, =, >= and >", relation);
    bool strict = !(allowed->value & EQUAL);
    if (allowed->value == BELOW && !limit)
        return fail(error, "nothing is less than 0");
    budget->least = allowed->value & BELOW ? 0 : limit + strict;
    budget->most = allowed->value & ABOVE ? UINT64_MAX : limit - strict;
    return true;
}

static bool parse_parts(struct budget *budget, char *text, struct error *error) {
    char *relation = strpbrk(text, "<=>");
    if (!relation)
        return fail(error, "it has no limit; write it as 'read<=20', in quotes for the shell");
    AUTO_FREE char *signs = xstrndup(relation, strspn(relation, "<=>"));
    const char *number = relation + strlen(signs);
    *relation = '\0';
    uint64_t limit = 0;
    return parse_subject(budget, text, error) &&
           parse_limit(budget->metric, number, &limit, error) &&
           set_range(budget, signs, limit, error);
}

bool budget_parse(struct budget *budget, const char *text, struct error *error) {
    *budget = (struct budget){.text = text};
    AUTO_FREE char *compact = xstrdup(text);
    char *end = compact;
    for (const char *at = text; *at; at++)
        if (!isspace((unsigned char)*at))
            *end++ = *at;
    *end = '\0';
    struct error cause;
    return parse_parts(budget, compact, &cause) || fail(error, "'%s': %s", text, cause.message);
}
