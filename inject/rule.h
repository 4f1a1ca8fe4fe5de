// One `-e inject=` or `-e fault=` expression.
#pragma once

#include "inject/schedule.h"
#include "syscalls/fault.h"

struct inject_rule {
    struct syscall_set calls;
    struct schedule when;
    struct fault fault; // the rule owns its pokes
};

enum inject_syntax {
    SYNTAX_INJECT,
    SYNTAX_FAULT, // only error= and when=; the error is ENOSYS unless given
};

// "SET[:KEY=VALUE]...". After a failure there is nothing to free.
bool inject_rule_parse(struct inject_rule *rule, const char *text, enum inject_syntax syntax,
                       struct error *error);
void inject_rule_free(struct inject_rule *rule);
