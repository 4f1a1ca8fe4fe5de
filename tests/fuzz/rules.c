// The rule of -e inject= or -e fault=.
#include "base/alloc.h"
#include "inject/rule.h"
#include "tests/fuzz/slow_regex.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    if (may_hold_slow_regex(data, size))
        return -1;
    for (enum inject_syntax syntax = SYNTAX_INJECT; syntax <= SYNTAX_FAULT; syntax++) {
        struct inject_rule rule;
        struct error error = {""};
        if (inject_rule_parse(&rule, text, syntax, &error))
            inject_rule_free(&rule);
        else if (!error.message[0])
            abort();
    }
    return 0;
}
