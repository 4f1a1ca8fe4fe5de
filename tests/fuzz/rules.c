// The rule of -e inject= or -e fault=.
#include "base/alloc.h"
#include "inject/rule.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    // The C library's own regcomp takes for ever over nested repeats.
    if (strchr(text, '/') && strpbrk(text, "{+*"))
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
