// A stored summary, compared with itself and with an empty one; and the same text as a budget.
#include "base/alloc.h"
#include "summary/report/document.h"
#include "summary/report/text.h"
#include "tests/fuzz/slow_regex.h"

static void compare(struct stored *before, struct stored *after) {
    AUTO_BUFFER struct buffer out = {};
    struct comparison comparison = comparison_make(before, after);
    comparison_render(&(struct screen){.out = &out, .columns = 40}, &comparison, 2);
    comparison_write(&out, &comparison);
    comparison_free(&comparison);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct error error;
    struct stored sides[3] = {};
    if (stored_read(&sides[0], (const char *)data, size, &error) &&
        stored_read(&sides[1], (const char *)data, size, &error)) {
        compare(&sides[0], &sides[1]);
        sides[2] = (struct stored){.grouping = sides[0].grouping, .runs = 2};
        compare(&sides[2], &sides[0]);
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        stored_free(&sides[i]);
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    if (!may_hold_slow_regex(data, size))
        budget_parse(&(struct budget){}, text, &error);
    return 0;
}
