// One `-e inject=` or `-e fault=` expression.
#pragma once

#include "inject/schedule.h"
#include "inject/selectors.h"
#include "syscalls/fault.h"

// Whose calls `when=` counts together.
enum scope { SCOPE_TASK, SCOPE_PROCESS, SCOPE_TREE };

struct inject_rule {
    char *text;
    struct syscall_set calls;
    struct selectors selectors;
    struct schedule when;
    enum scope scope;
    double probability;
    struct fault fault; // the rule owns its pokes
    bool fails;         // by error=, as opposed to retval=
    bool any_error;     // `fault.result` is drawn for each call
    bool persistent;    // once fired, it fires on every call of that family on that file
};

enum inject_syntax {
    SYNTAX_INJECT,
    SYNTAX_FAULT, // error= is the only effect, and is ENOSYS unless given
};

// The keys that this syntax allows, counted from 0; null after the last.
const char *inject_key_name(size_t index, enum inject_syntax syntax);

// "SET[:KEY=VALUE]...". After a failure there is nothing to free.
bool inject_rule_parse(struct inject_rule *rule, const char *text, enum inject_syntax syntax,
                       struct error *error);
void inject_rule_free(struct inject_rule *rule);

static inline bool inject_rule_is_random(const struct inject_rule *rule) {
    return rule->any_error || rule->probability < 1;
}

// What must be collected about each call for the rule to work.
struct detail inject_rule_needs(const struct inject_rule *rule);
