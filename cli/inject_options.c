#include "cli/inject_options.h"

#include "base/alloc.h"

static bool add_rule(struct inject_plan *plan, const char *text, enum inject_syntax syntax,
                     struct error *error) {
    struct inject_rule rule;
    if (!inject_rule_parse(&rule, text, syntax, error))
        return false;
    APPEND(plan->rules, plan->rule_count, rule);
    return true;
}

bool handle_inject(struct settings *settings, const char *argument, struct error *error) {
    return add_rule(&settings->injection, argument, SYNTAX_INJECT, error);
}

bool handle_fault(struct settings *settings, const char *argument, struct error *error) {
    return add_rule(&settings->injection, argument, SYNTAX_FAULT, error);
}

bool settle_injection(UNUSED struct settings *settings, UNUSED struct error *error) {
    return true;
}
