#include "output/text_quote.h"

static const char escape_letters[128] = {['\t'] = 't', ['\n'] = 'n', ['\v'] = 'v', ['\f'] = 'f',
                                         ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\'};

static bool is_printable(uint8_t byte) {
    return byte >= ' ' && byte <= '~';
}

static bool is_text(const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!is_printable(bytes[i]) && (bytes[i] < '\t' || bytes[i] > '\r'))
            return false;
    return true;
}

static char *put_hex(char *at, uint8_t byte) {
    *at++ = 'x';
    *at++ = "0123456789abcdef"[byte >> 4];
    *at++ = "0123456789abcdef"[byte & 15];
    return at;
}

// A digit that follows would be read as part of a short escape.
static char *put_octal(char *at, uint8_t byte, bool digit_follows) {
    if (digit_follows || byte >> 6)
        *at++ = (char)('0' + (byte >> 6));
    if (digit_follows || byte >> 3)
        *at++ = (char)('0' + (byte >> 3 & 7));
    *at++ = (char)('0' + (byte & 7));
    return at;
}

static inline bool is_plain(uint8_t byte, bool in_brackets) {
    enum { ANYWHERE = 2, IN_QUOTES = 1 };
    static const uint8_t plainness[256] = {
        [' ' ... '!'] = ANYWHERE, ['#' ... ';'] = ANYWHERE, ['<'] = IN_QUOTES,
        ['='] = ANYWHERE,         ['>'] = IN_QUOTES,        ['?' ... '['] = ANYWHERE,
        [']' ... '~'] = ANYWHERE};
    return plainness[byte] > in_brackets;
}

typedef int8_t block __attribute__((vector_size(8)));

static inline bool is_plain_block(const uint8_t *input) {
    block bytes;
    memcpy(&bytes, input, sizeof bytes);
    // '<' and '>' differ in one bit. The bytes past ASCII are negative.
    return !(uint64_t)((bytes < ' ') | (bytes == 0x7f) | (bytes == '"') | (bytes == '\\') |
                       ((bytes | 2) == '>'));
}

static NEVER_INLINE char *put_each(char *at, const uint8_t *input, const uint8_t *end,
                                   enum hex_style hex, bool in_brackets) {
    while (input < end) {
        uint8_t byte = *input++;
        if (LIKELY(is_plain(byte, in_brackets))) {
            *at++ = (char)byte;
            continue;
        }
        *at++ = '\\';
        if (byte < sizeof escape_letters && escape_letters[byte])
            *at++ = escape_letters[byte];
        else if (hex == HEX_ESCAPES)
            at = put_hex(at, byte);
        else
            at = put_octal(at, byte, input < end && *input >= '0' && *input <= '7');
    }
    return at;
}

char *text_put_escaped(char *at, const char *bytes, size_t length, enum hex_style hex,
                       bool in_brackets) {
    const uint8_t *input = (const uint8_t *)bytes;
    if (UNLIKELY(hex == HEX_ALL_STRINGS ||
                 (hex == HEX_NON_ASCII_STRINGS && !is_text(input, length)))) {
        for (size_t i = 0; i < length; i++) {
            *at++ = '\\';
            at = put_hex(at, input[i]);
        }
        return at;
    }
    // Most paths need no escape at all. The last block overlaps the one before it.
    size_t done = 0;
    while (length >= sizeof(block) && done < length) {
        size_t start = MIN(done, length - sizeof(block));
        if (!is_plain_block(input + start))
            break;
        memcpy(at + start, input + start, sizeof(block));
        done = start + sizeof(block);
    }
    return done == length ? at + length
                          : put_each(at + done, input + done, input + length, hex, in_brackets);
}

void text_append_escaped(struct buffer *out, const char *bytes, size_t length, enum hex_style hex,
                         bool in_brackets) {
    buffer_commit(out, text_put_escaped(buffer_reserve(out, text_escaped_room(length)), bytes,
                                        length, hex, in_brackets));
}

void text_append_task_name(struct buffer *out, const char name[TASK_NAME_SIZE]) {
    buffer_append_char(out, '<');
    text_append_escaped(out, name, strnlen(name, TASK_NAME_SIZE), HEX_NEVER, true);
    buffer_append_char(out, '>');
}
