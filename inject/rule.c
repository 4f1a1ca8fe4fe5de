#include "inject/rule.h"

#include "base/alloc.h"
#include "base/parse.h"
#include "syscalls/names.h"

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
    int number;
    return errno_parse(value, &number, error) && set_result(parsing, -number, error);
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
        bytes[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    struct fault *fault = &parsing->rule->fault;
    APPEND(parsing->pokes, fault->poke_count,
           (struct poke){parsing->phase, (uint8_t)(text[4] - '1'), digits / 2, bytes});
    fault->pokes = parsing->pokes;
    return true;
}

static bool parse_pokes(struct parsing *parsing, const char *value, struct error *error) {
    return parse_list(value, ",", parse_poke, parsing, error);
}

static const struct key {
    const char *name;
    bool (*parse)(struct parsing *parsing, const char *value, struct error *error);
    enum phase phase;
    bool acts;       // a rule needs at least one key that does
    bool repeatable; // the last one counts
    bool in_fault;   // allowed with SYNTAX_FAULT
} keys[] = {
    {"error", parse_error, .acts = true, .in_fault = true},
    {"retval", parse_retval, .acts = true},
    {"signal", parse_signal, .acts = true},
    {"delay_enter", parse_delay, PHASE_ENTRY, .acts = true},
    {"delay_exit", parse_delay, PHASE_EXIT, .acts = true},
    {"poke_enter", parse_pokes, PHASE_ENTRY, .acts = true},
    {"poke_exit", parse_pokes, PHASE_EXIT, .acts = true},
    {"syscall", parse_substitute, .acts = false},
    {"when", parse_when, .repeatable = true, .in_fault = true},
};

static bool parse_setting(void *context, const char *text, struct error *error) {
    struct parsing *parsing = context;
    size_t length = strcspn(text, "=");
    AUTO_FREE char *name = xstrndup(text, length);
    const char *names[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct key *key = &keys[i];
        names[i] = key->name;
        if (strcasecmp(name, key->name) != 0)
            continue;
        if (!text[length] || !text[length + 1])
            return fail(error, "%s= needs a value", name);
        if (parsing->syntax == SYNTAX_FAULT && !key->in_fault)
            return fail(error, "%s= needs inject= in place of fault=", name);
        if (parsing->keys_seen & 1U << i && !key->repeatable)
            return fail(error, "%s= is given twice", name);
        parsing->keys_seen |= 1U << i;
        parsing->phase = key->phase;
        return key->parse(parsing, text + length + 1, error);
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
    if (text[strspn(text, ":")] && !parse_list(text, ":", parse_setting, parsing, error))
        return false;
    if (has_action(parsing))
        return true;
    if (parsing->syntax == SYNTAX_FAULT)
        return set_result(parsing, -ENOSYS, error);
    return fail(error, "nothing to inject: add error=, retval=, delay_enter=, delay_exit=, "
                       "signal=, poke_enter= or poke_exit=");
}

bool inject_rule_parse(struct inject_rule *rule, const char *text, enum inject_syntax syntax,
                       struct error *error) {
    *rule = (struct inject_rule){.when = SCHEDULE_ALWAYS};
    size_t length = strcspn(text, ":");
    AUTO_FREE char *calls = xstrndup(text, length);
    struct parsing parsing = {.rule = rule, .syntax = syntax};
    if (syscall_set_parse(&rule->calls, calls, error) &&
        parse_settings(&parsing, text + length, error))
        return true;
    inject_rule_free(rule);
    return false;
}

void inject_rule_free(struct inject_rule *rule) {
    for (size_t i = 0; i < rule->fault.poke_count; i++)
        free((void *)rule->fault.pokes[i].bytes);
    free((void *)rule->fault.pokes);
    rule->fault = (struct fault){0};
}
