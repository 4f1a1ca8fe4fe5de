#include "output/alphabet.h"

#include "base/alloc.h"

#include <string.h>

enum { BLOCK = 8, BEFORE_DIGIT = UINT8_MAX + 1 };

typedef uint8_t block __attribute__((vector_size(BLOCK)));
typedef uint16_t block_of_cases __attribute__((vector_size(2 * BLOCK)));

struct letter {
    char text[7];
    uint8_t length;
};

struct letters {
    struct letter of[2 * BEFORE_DIGIT]; // by byte, plus BEFORE_DIGIT if an octal digit follows
    char zeros[ALPHABET_SLACK];         // a block of them
};

static inline block block_at(const uint8_t *input) {
    block bytes;
    memcpy(&bytes, input, sizeof bytes);
    return bytes;
}

static inline bool is_plain(block bytes) {
    // '<' and '>' differ in one bit.
    return !(uint64_t)((bytes - ' ' > '~' - ' ') | (bytes == '"') | (bytes == '\\') |
                       ((bytes | 2) == '>'));
}

// For one byte or a block.
#define IS_OCTAL_DIGIT(bytes) (((bytes) | 7) == '7')

static inline char *put_letter(char *at, const struct letter *letter) {
    size_t length = letter->length;
    memcpy(at, letter, sizeof *letter);
    return at + length;
}

static inline char *put_zeros(char *at, const struct letters *letters, size_t count) {
    memcpy(at, letters->zeros, sizeof letters->zeros);
    return at + count * letters->of[0].length;
}

// Also reads the byte after the block.
static inline char *put_mixed(char *at, const struct letters *letters, const uint8_t *bytes) {
    block_of_cases cases =
        __builtin_convertvector(block_at(bytes), block_of_cases) |
        __builtin_convertvector((block)IS_OCTAL_DIGIT(block_at(bytes + 1)) & 1, block_of_cases) *
            (uint16_t)BEFORE_DIGIT;
#pragma GCC unroll 8
    for (size_t i = 0; i < BLOCK; i++)
        at = put_letter(at, &letters->of[cases[i]]);
    return at;
}

static NEVER_INLINE struct letters *learn(const struct alphabet *alphabet) {
    struct letters *letters = NEW(struct letters);
    for (size_t i = 0; i < COUNT_OF(letters->of); i++) {
        struct letter *letter = &letters->of[i];
        char *end = alphabet->spell(letter->text, (uint8_t)i, i >= BEFORE_DIGIT);
        letter->length = (uint8_t)(end - letter->text);
    }
    char *zeros = letters->zeros;
    for (size_t i = 0; i < BLOCK; i++)
        zeros = alphabet->spell(zeros, 0, false);
    return letters;
}

// Text and runs of zeros are most of what programs pass.
char *alphabet_put(struct alphabet *alphabet, char *at, const uint8_t *bytes, size_t length) {
    if (UNLIKELY(!alphabet->letters))
        alphabet->letters = learn(alphabet);
    const struct letters *letters = alphabet->letters;
    size_t left = length;
    for (; left > BLOCK; bytes += BLOCK, left -= BLOCK) {
        if (!(uint64_t)block_at(bytes) && !IS_OCTAL_DIGIT(bytes[BLOCK]))
            at = put_zeros(at, letters, BLOCK);
        else if (is_plain(block_at(bytes)))
            at = mempcpy(at, bytes, BLOCK);
        else
            at = put_mixed(at, letters, bytes);
    }
    if (length >= BLOCK) {
        const uint8_t *last = bytes + left - BLOCK; // it overlaps the block before it
        if (is_plain(block_at(last)))
            return mempcpy(at + left - BLOCK, last, BLOCK);
        if (!(uint64_t)block_at(last))
            return put_zeros(at, letters, left);
    }
    for (; left > 1; bytes++, left--)
        at = put_letter(at, &letters->of[*bytes + (IS_OCTAL_DIGIT(bytes[1]) ? BEFORE_DIGIT : 0)]);
    return left ? put_letter(at, &letters->of[*bytes]) : at;
}
