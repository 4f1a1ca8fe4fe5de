// The command line, and with it every parser of sets, rules, budgets and times. NULs part the
// words.
#include "cli/options.h"
#include "base/alloc.h"
#include "tests/fuzz/slow_regex.h"

#include <stdlib.h>
#include <string.h>

// Settings last as long as the process.
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_WORDS = 12 };
    AUTO_FREE char *text = xcalloc(size + 1, 1);
    memcpy(text, data, size);
    char *words[MOST_WORDS + 1] = {"trapline"};
    int count = 1;
    for (size_t at = 0; at < size && count < MOST_WORDS; at += strlen(text + at) + 1)
        words[count++] = text + at;
    if (may_hold_slow_regex(data, size))
        return -1;
    static struct settings settings;
    struct error error = {""};
    if (!settings_read(&settings, count, words, &error) && !error.message[0])
        abort();
    return 0;
}
