// The options of injection.
#include "base/alloc.h"
#include "base/parse.h"
#include "cli/handlers.h"

#include <inttypes.h>
#include <stdlib.h>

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

bool handle_seed(struct settings *settings, const char *argument, struct error *error) {
    settings->injection.seed_given = true;
    return parse_number(argument, 0, UINT64_MAX, &settings->injection.seed, error);
}

bool settle_injection(struct settings *settings, struct error *error) {
    struct inject_plan *plan = &settings->injection;
    if (plan->required && !plan->rule_count)
        return fail(error, "--require-inject needs a rule from --inject or --fault");
    plan->last_rule_only = settings->as_strace;
    bool random = false;
    for (size_t i = 0; i < plan->rule_count; i++) {
        random |= inject_rule_is_random(&plan->rules[i]);
        plan->rules[i].fails &= !settings->as_strace; // there a failed close or brk is only skipped
    }
    if (random && !plan->seed_given) {
        plan->seed = arc4random();
        diag("injecting with --seed=%" PRIu64, plan->seed);
    }
    return true;
}
