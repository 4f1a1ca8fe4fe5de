#include "sweep/likeness.h"

#include "base/alloc.h"
#include "inject/hash.h"

#include <ctype.h>
#include <string.h>

bool contents_equal(struct contents left, struct contents right) {
    return left.size == right.size && (!left.size || !memcmp(left.bytes, right.bytes, left.size));
}

static struct contents take(struct contents *rest, size_t size) {
    struct contents taken = {rest->bytes, size};
    *rest = (struct contents){rest->bytes + size, rest->size - size};
    return taken;
}

static uint64_t hash_of_lines_in_any_order(struct contents text) {
    uint64_t sum = 0;
    while (text.size) {
        const char *end = memchr(text.bytes, '\n', text.size);
        struct contents line = take(&text, end ? (size_t)(end - text.bytes) + 1 : text.size);
        sum += hash_bytes(0, line.bytes, line.size);
    }
    return sum;
}

// A whole time, path or number is one word, so all of it is masked when its last digit varies.
static bool is_word_part(char character) {
    return isalnum((unsigned char)character) || strchr(".:-_/+", character) || character & 0x80;
}

// Padding follows the width of what varies, so it is skipped. Empty at the end.
static struct contents next_word(struct contents *rest) {
    while (rest->size && (*rest->bytes == ' ' || *rest->bytes == '\t'))
        take(rest, 1);
    size_t size = 0;
    while (size < rest->size && is_word_part(rest->bytes[size]))
        size++;
    return take(rest, size ? size : MIN(rest->size, 1));
}

static uint64_t count_words(struct contents text) {
    uint64_t count = 0;
    while (next_word(&text).size)
        count++;
    return count;
}

// A time such as "0.01s" may vary even if the clean runs agreed on it by chance.
static bool is_duration(struct contents word) {
    return word.size && isdigit((unsigned char)*word.bytes) && word.bytes[word.size - 1] == 's';
}

static bool words_are_like(struct contents seen, const struct contents *clean, size_t count) {
    struct contents rest[MAX_CLEAN_RUNS];
    memcpy(rest, clean, count * sizeof *clean);
    for (;;) {
        struct contents word = next_word(&seen);
        struct contents expected = next_word(&rest[0]);
        bool varies = is_duration(expected) && is_duration(word);
        for (size_t i = 1; i < count; i++)
            varies |= !contents_equal(next_word(&rest[i]), expected);
        if (!word.size || !expected.size)
            return word.size == expected.size;
        if (!varies && !contents_equal(word, expected))
            return false;
    }
}

static bool size_is_like(struct contents seen, const struct contents *clean, size_t count) {
    size_t least = SIZE_MAX;
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, clean[i].size);
        most = MAX(most, clean[i].size);
    }
    size_t slack = 2 * (most - least) + MIN(least / 8, 64);
    return seen.size + slack >= least && seen.size <= most + slack && (seen.size || !least);
}

static bool varies_at(const struct contents *clean, size_t count, size_t offset) {
    for (size_t i = 1; i < count; i++)
        if (clean[i].bytes[offset] != clean[0].bytes[offset])
            return true;
    return false;
}

// A byte that varies stands for its whole field, such as a time or a checksum.
static bool bytes_are_like(struct contents seen, const struct contents *clean, size_t count) {
    enum { FIELD = 8 };
    size_t size = clean->size;
    size_t varying = 0;
    for (size_t offset = 0; offset < size; offset++)
        varying += varies_at(clean, count, offset);
    if (varying > size / 4) // compressed or encrypted
        return size_is_like(seen, clean, count);
    for (size_t offset = 0; seen.size == size && offset < size; offset++) {
        bool excused = seen.bytes[offset] == clean->bytes[offset];
        for (size_t near = offset - MIN(offset, FIELD);
             !excused && near < MIN(offset + FIELD, size); near++)
            excused = varies_at(clean, count, near);
        if (!excused)
            return false;
    }
    return seen.size == size;
}

static bool all_agree(uint64_t (*measure)(struct contents), const struct contents *clean,
                      size_t count) {
    uint64_t first = measure(clean[0]);
    for (size_t i = 1; i < count; i++)
        if (measure(clean[i]) != first)
            return false;
    return true;
}

static uint64_t size_of(struct contents contents) {
    return contents.size;
}

bool contents_are_like(struct contents seen, const struct contents *clean, size_t count) {
    bool steady = true;
    bool text = true;
    for (size_t i = 0; i < count; i++) {
        if (contents_equal(seen, clean[i]))
            return true;
        steady &= contents_equal(clean[i], clean[0]);
        text &= !clean[i].size || !memchr(clean[i].bytes, '\0', clean[i].size);
    }
    if (steady)
        return false;
    if (text && all_agree(hash_of_lines_in_any_order, clean, count))
        return hash_of_lines_in_any_order(seen) == hash_of_lines_in_any_order(clean[0]);
    if (text && all_agree(count_words, clean, count))
        return words_are_like(seen, clean, count);
    if (!text && all_agree(size_of, clean, count))
        return bytes_are_like(seen, clean, count);
    return size_is_like(seen, clean, count);
}
