#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 63 };

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

// Insertions, deletions, replacements and swaps of neighbours count one each.
static size_t edit_distance(const char *word, size_t length, const char *name) {
    size_t rows[3][LONGEST_WORD + 1] = {};
    for (size_t j = 0; j <= length; j++)
        rows[0][j] = j;
    size_t i = 1;
    for (; name[i - 1]; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = above[j - 1] + !same_letter(name[i - 1], word[j - 1]);
            row[j] = MIN(replaced, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(name[i - 1], word[j - 2]) &&
                same_letter(name[i - 2], word[j - 1]))
                row[j] = MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[(i - 1) % 3][length];
}

const char *nearest_name(const char *word, const char *const *names, size_t count) {
    size_t length = strlen(word);
    if (length == 0 || length > LONGEST_WORD)
        return nullptr;
    const char *nearest = nullptr;
    size_t too_far = MAX(length / 3, 1) + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = names[i] ? edit_distance(word, length, names[i]) : too_far;
        if (distance < too_far) {
            nearest = names[i];
            too_far = distance;
        }
    }
    return nearest;
}

bool fail_suggesting(struct error *error, const char *problem, const char *word,
                     const char *nearest) {
    if (nearest)
        return fail(error, "%s '%s'; did you mean '%s'?", problem, word, nearest);
    return fail(error, "%s '%s'", problem, word);
}
