#include "inject/rule.h"

#include "base/alloc.h"
#include "base/parse.h"
#include "syscalls/names.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct parsing {
    struct inject_rule *rule;
    enum inject_syntax syntax;
    unsigned keys_seen; // a bit for each entry of `keys`
    enum phase phase;   // of the key being parsed
    struct poke *pokes;
};

static bool set_result(struct parsing *parsing, int64_t result, struct error *error) {
    struct fault *fault = &parsing->rule->fault;
    if (fault->action != FAULT_RUN)
        return fail(error, "error= and retval= exclude each other");
    fault->action = FAULT_SKIP;
    fault->result = result;
    return true;
}

static bool parse_error(struct parsing *parsing, const char *value, struct error *error) {
    struct inject_rule *rule = parsing->rule;
    int number = 0;
    rule->fails = true;
    rule->any_error = strcasecmp(value, "any") == 0;
    return (rule->any_error || errno_parse(value, &number, error)) &&
           set_result(parsing, -number, error);
}

static bool parse_retval(struct parsing *parsing, const char *value, struct error *error) {
    char *end;
    errno = 0;
    uint64_t result = strtoull(value, &end, 0);
    if (end == value || *end || errno)
        return fail(error, "'%s' is not a 64-bit number", value);
    return set_result(parsing, (int64_t)result, error);
}

static bool parse_when(struct parsing *parsing, const char *value, struct error *error) {
    return schedule_parse(&parsing->rule->when, value, error);
}

static bool parse_delay(struct parsing *parsing, const char *value, struct error *error) {
    return parse_duration(value, &parsing->rule->fault.delay[parsing->phase], error);
}

static bool parse_signal(struct parsing *parsing, const char *value, struct error *error) {
    int *number = &parsing->rule->fault.signal;
    if (!signal_parse(value, number, error))
        return false;
    return (*number > 0 && *number < NSIG) || fail(error, "signal %s cannot be sent", value);
}

static bool parse_substitute(struct parsing *parsing, const char *value, struct error *error) {
    struct syscall_set pure;
    if (!syscall_set_parse(&pure, "%pure", error))
        return false;
    for (uint64_t number = 0; number < SYSCALL_NUMBER_LIMIT; number++) {
        const struct syscall *syscall = syscall_by_number(ABI_64, number);
        if (syscall_set_has(&pure, ABI_64, number) && strcmp(syscall->name, value) == 0) {
            parsing->rule->fault.substitute = syscall;
            return true;
        }
    }
    return fail(error, "syscall= takes a call without side effects, such as getpid, not '%s'",
                value);
}

static bool parse_poke(void *context, const char *text, struct error *error) {
    struct parsing *parsing = context;
    if (strncmp(text, "@arg", 4) != 0 || text[4] < '1' || text[4] > '0' + SYSCALL_MAX_ARGS ||
        text[5] != '=')
        return fail(error, "'%s' does not start with one of @arg1= to @arg%d=", text,
                    SYSCALL_MAX_ARGS);
    const char *hex = text + strlen("@argN=");
    size_t digits = strspn(hex, "0123456789abcdefABCDEF");
    if (!digits || digits % 2 || hex[digits])
        return fail(error, "'%s' is not pairs of hexadecimal digits", hex);

    uint8_t *bytes = xcalloc(digits / 2, 1);
    for (size_t i = 0; i < digits / 2; i++)
        bytes[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, nullptr, 16);
    struct fault *fault = &parsing->rule->fault;
    APPEND(parsing->pokes, fault->poke_count,
           (struct poke){parsing->phase, (uint8_t)(text[4] - '1'), digits / 2, bytes});
    fault->pokes = parsing->pokes;
    return true;
}

static bool parse_pokes(struct parsing *parsing, const char *value, struct error *error) {
    return parse_list(value, ",", parse_poke, parsing, error);
}

// "0.25" or "25%".
static bool parse_fraction(const char *text, double *fraction, struct error *error) {
    char *end;
    *fraction = strtod(text, &end);
    bool percent = end != text && *end == '%';
    *fraction /= percent ? 100 : 1;
    return (end != text && !end[percent] && *fraction >= 0 && *fraction <= 1) ||
           fail(error, "'%s' is not between 0 and 1, or 0%% and 100%%", text);
}

static bool parse_probability(struct parsing *parsing, const char *value, struct error *error) {
    return parse_fraction(value, &parsing->rule->probability, error);
}

static bool has_transfer(const struct inject_rule *rule) {
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (uint64_t number = 0; number < SYSCALL_NUMBER_LIMIT; number++)
            if (syscall_set_has(&rule->calls, abi, number) &&
                syscall_by_number(abi, number)->transfer.shape != TRANSFER_NONE)
                return true;
    return false;
}

static bool parse_short(struct parsing *parsing, const char *value, struct error *error) {
    struct inject_rule *rule = parsing->rule;
    if (!has_transfer(rule))
        return fail(error, "short= needs a call that reads or writes");
    rule->fault.shortened = true;
    if (!strchr(value, '%'))
        return parse_number(value, 0, INT64_MAX, &rule->fault.short_bytes, error);
    return parse_fraction(value, &rule->fault.short_fraction, error);
}

static bool parse_scope(struct parsing *parsing, const char *value, struct error *error) {
    static const struct keyword scopes[] = {
        {"task", SCOPE_TASK}, {"process", SCOPE_PROCESS}, {"tree", SCOPE_TREE}, {}};
    unsigned scope;
    if (!parse_keyword(value, scopes, &scope, error))
        return false;
    parsing->rule->scope = scope;
    return true;
}

static bool parse_persist(struct parsing *parsing, const char *value, struct error *error) {
    static const struct keyword answers[] = {{"yes", true}, {"no", false}, {}};
    unsigned answer;
    if (!parse_keyword(value, answers, &answer, error))
        return false;
    parsing->rule->persistent = answer;
    return true;
}

static bool parse_path(struct parsing *parsing, const char *value, struct error *) {
    selectors_add_path(&parsing->rule->selectors, value);
    return true;
}

static bool parse_descriptors(struct parsing *parsing, const char *value, struct error *error) {
    struct targets *targets = &parsing->rule->selectors.descriptors;
    targets->by_descriptor = true;
    return number_set_parse_descriptors(&targets->descriptors, value, error);
}

static bool parse_comm(struct parsing *parsing, const char *value, struct error *) {
    // The kernel keeps only the start of a long name.
    size_t kept = strpbrk(value, "*?[\\") ? strlen(value) : TASK_NAME_SIZE - 1;
    parsing->rule->selectors.comm = xstrndup(value, kept);
    return true;
}

static bool parse_caller(struct parsing *parsing, const char *value, struct error *) {
    selectors_set_caller(&parsing->rule->selectors, value);
    return true;
}

static bool add_flag(void *context, const char *name, struct error *error) {
    struct selectors *selectors = context;
    APPEND(selectors->flags, selectors->flag_count, xstrdup(name));
    return !isdigit((unsigned char)*name) ||
           fail(error, "flags= takes names such as O_CREAT, not '%s'", name);
}

static bool parse_flags(struct parsing *parsing, const char *value, struct error *error) {
    return parse_list(value, "|,", add_flag, &parsing->rule->selectors, error);
}

static bool parse_site(struct parsing *parsing, const char *value, struct error *error) {
    char *end;
    uint64_t *site = &parsing->rule->selectors.site;
    *site = strtoull(value, &end, 16);
    return (*site && !*end && end - value == SITE_DIGITS) ||
           fail(error, "site= takes the %d digits that a sweep printed, not '%s'", SITE_DIGITS,
                value);
}

static const struct key {
    const char *name;
    bool (*parse)(struct parsing *parsing, const char *value, struct error *error);
    enum phase phase;
    bool acts;        // a rule needs at least one key that does
    bool repeatable;  // the last one counts, or for a selector any one
    bool in_fault;    // allowed with SYNTAX_FAULT
    bool with_colons; // the value runs on to the next ":KEY="
} keys[] = {
    {"error", parse_error, .acts = true, .in_fault = true},
    {"retval", parse_retval, .acts = true},
    {"short", parse_short, .acts = true},
    {"signal", parse_signal, .acts = true},
    {"delay_enter", parse_delay, PHASE_ENTRY, .acts = true},
    {"delay_exit", parse_delay, PHASE_EXIT, .acts = true},
    {"poke_enter", parse_pokes, PHASE_ENTRY, .acts = true},
    {"poke_exit", parse_pokes, PHASE_EXIT, .acts = true},
    {"syscall", parse_substitute, .acts = false},
    {"when", parse_when, .repeatable = true, .in_fault = true},
    {"scope", parse_scope, .in_fault = true},
    {"prob", parse_probability, .in_fault = true},
    {"persist", parse_persist, .in_fault = true},
    {"path", parse_path, .repeatable = true, .in_fault = true, .with_colons = true},
    {"fd", parse_descriptors, .in_fault = true},
    {"comm", parse_comm, .in_fault = true, .with_colons = true},
    {"caller", parse_caller, .in_fault = true, .with_colons = true},
    {"flags", parse_flags, .in_fault = true},
    {"site", parse_site, .in_fault = true},
};

const char *inject_key_name(size_t index, enum inject_syntax syntax) {
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if ((syntax == SYNTAX_INJECT || keys[i].in_fault) && index-- == 0)
            return keys[i].name;
    return nullptr;
}

static size_t value_length(const char *value, bool with_colons) {
    size_t length = strcspn(value, ":");
    while (with_colons && value[length]) {
        const char *next = value + length + 1;
        size_t word = strcspn(next, ":=");
        if (!*next || next[word] == '=')
            break;
        length += 1 + word;
    }
    return length;
}

// Parses the setting at `*text`, and moves past it.
static bool parse_setting(struct parsing *parsing, const char **text, struct error *error) {
    size_t length = strcspn(*text, "=:");
    AUTO_FREE char *name = xstrndup(*text, length);
    const char *start = *text + length + ((*text)[length] == '=');
    const char *names[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct key *key = &keys[i];
        names[i] = key->name;
        if (strcasecmp(name, key->name) != 0)
            continue;
        AUTO_FREE char *value = xstrndup(start, value_length(start, key->with_colons));
        if (!*value)
            return fail(error, "%s= needs a value", name);
        if (parsing->syntax == SYNTAX_FAULT && !key->in_fault)
            return fail(error, "%s= needs inject= in place of fault=", name);
        if (parsing->keys_seen & 1U << i && !key->repeatable)
            return fail(error, "%s= is given twice", name);
        parsing->keys_seen |= 1U << i;
        parsing->phase = key->phase;
        *text = start + strlen(value);
        return key->parse(parsing, value, error);
    }
    return fail_unknown(error, "key", name, names, COUNT_OF(names));
}

static bool has_action(const struct parsing *parsing) {
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].acts && parsing->keys_seen & 1U << i)
            return true;
    return false;
}

static bool parse_settings(struct parsing *parsing, const char *text, struct error *error) {
    while (*(text += strspn(text, ":")))
        if (!parse_setting(parsing, &text, error))
            return false;
    const struct fault *fault = &parsing->rule->fault;
    if (fault->shortened && fault->action != FAULT_RUN)
        return fail(error, "short= excludes error= and retval=");
    if (has_action(parsing))
        return true;
    if (parsing->syntax == SYNTAX_FAULT)
        return parse_error(parsing, "ENOSYS", error);
    return fail(error, "nothing to inject: add error=, retval=, short=, delay_enter=, delay_exit=, "
                       "signal=, poke_enter= or poke_exit=");
}

bool inject_rule_parse(struct inject_rule *rule, const char *text, enum inject_syntax syntax,
                       struct error *error) {
    *rule = (struct inject_rule){.text = xstrdup(text), .when = SCHEDULE_ALWAYS, .probability = 1};
    size_t length = strcspn(text, ":");
    AUTO_FREE char *calls = xstrndup(text, length);
    struct parsing parsing = {.rule = rule, .syntax = syntax};
    if (family_set_parse(&rule->calls, &rule->selectors.side, calls, error) &&
        parse_settings(&parsing, text + length, error))
        return true;
    inject_rule_free(rule);
    return false;
}

void inject_rule_free(struct inject_rule *rule) {
    for (size_t i = 0; i < rule->fault.poke_count; i++)
        free((void *)rule->fault.pokes[i].bytes);
    free((void *)rule->fault.pokes);
    rule->fault = (struct fault){};
    selectors_free(&rule->selectors);
    free(rule->text);
    rule->text = nullptr;
}

struct detail inject_rule_needs(const struct inject_rule *rule) {
    const struct selectors *selectors = &rule->selectors;
    return (struct detail){
        .memory = selectors->flag_count,
        .files = targets_restrict(&selectors->paths) || targets_restrict(&selectors->descriptors) ||
                 rule->persistent || rule->any_error,
        .stacks = selectors->caller || selectors->site,
    };
}
