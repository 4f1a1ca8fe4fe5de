#include "base/parse.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *value,
                  struct error *error) {
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end)
        return fail(error, "'%s' is not a whole number", text);
    if (errno || number > most)
        return fail(error, "%s is above the limit of %" PRIu64, text, most);
    if (number < least)
        return fail(error, "%s is too small; the least is %" PRIu64, text, least);
    *value = number;
    return true;
}

bool parse_duration(const char *text, uint64_t *ns, struct error *error) {
    static const struct keyword units[] = {{"s", NS_PER_S}, {"ms", NS_PER_MS}, {"us", NS_PER_US},
                                           {"", NS_PER_US}, {"ns", 1},         {}};
    // Low enough that adding a clock reading cannot overflow.
    static const double longest_ns = 0x1p62;

    char *end;
    double number = strtod(text, &end);
    const struct keyword *unit = find_keyword(end, units);
    if (end == text || !unit || !(number >= 0))
        return fail(error, "'%s' is not a time, such as 50ms (units: s, ms, us, ns)", text);
    if (number * unit->value > longest_ns)
        return fail(error, "the time '%s' is too long", text);
    *ns = (uint64_t)(2 * number * unit->value + 1) / 2;
    return true;
}

const struct keyword *find_keyword(const char *text, const struct keyword *keywords) {
    for (; keywords->name; keywords++)
        if (strcasecmp(text, keywords->name) == 0)
            return keywords;
    return nullptr;
}

bool fail_unknown(struct error *error, const char *kind, const char *word, const char *const *names,
                  size_t count) {
    AUTO_FREE char *problem = xasprintf("unknown %s", kind);
    return fail_suggesting(error, problem, word, nearest_name(word, names, count));
}

bool parse_keyword(const char *text, const struct keyword *keywords, unsigned *value,
                   struct error *error) {
    const struct keyword *found = find_keyword(text, keywords);
    if (found) {
        *value = found->value;
        return true;
    }
    AUTO_FREE const char **names = nullptr;
    size_t count = 0;
    AUTO_BUFFER struct buffer choices = {};
    for (const struct keyword *keyword = keywords; keyword->name; keyword++) {
        APPEND(names, count, keyword->name);
        bool is_alias = keyword != keywords && keyword[-1].value == keyword->value;
        if (!is_alias)
            buffer_printf(&choices, "%s%s", choices.length ? ", " : "", keyword->name);
    }
    if (nearest_name(text, names, count))
        return fail_unknown(error, "word", text, names, count);
    return fail(error, "'%s' is not one of: %s", text, buffer_text(&choices));
}

bool parse_list(const char *text, const char *separators, item_parser *parse, void *context,
                struct error *error) {
    AUTO_FREE char *copy = xstrdup(text);
    char *rest;
    const char *item = strtok_r(copy, separators, &rest);
    if (!item)
        return fail(error, "the list is empty");
    for (; item; item = strtok_r(nullptr, separators, &rest))
        if (!parse(context, item, error))
            return false;
    return true;
}

bool parse_set(const char *text, item_parser *parse, void *context, bool *inverted,
               struct error *error) {
    for (*inverted = false; *text == '!'; text++)
        *inverted = !*inverted;
    if (strcasecmp(text, "all") == 0) {
        *inverted = !*inverted;
        return true;
    }
    return strcasecmp(text, "none") == 0 || parse_list(text, ",", parse, context, error);
}

struct keyword_set {
    const struct keyword *keywords;
    unsigned bits;
};

static bool add_keyword(void *context, const char *item, struct error *error) {
    struct keyword_set *set = context;
    unsigned bits = 0;
    bool known = parse_keyword(item, set->keywords, &bits, error);
    set->bits |= bits;
    return known;
}

bool parse_keyword_set(const char *text, const struct keyword *keywords, unsigned *bits,
                       struct error *error) {
    struct keyword_set set = {.keywords = keywords};
    bool inverted;
    if (!parse_set(text, add_keyword, &set, &inverted, error))
        return false;
    *bits = inverted ? ~set.bits : set.bits;
    return true;
}
