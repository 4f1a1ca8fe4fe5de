#include "output/text_quote.h"

enum { LONGEST_ESCAPE = 4 };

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

void text_append_escaped(struct buffer *out, const char *bytes, size_t length, enum hex_style hex,
                         bool in_brackets) {
    const uint8_t *input = (const uint8_t *)bytes;
    bool all_hex =
        hex == HEX_ALL_STRINGS || (hex == HEX_NON_ASCII_STRINGS && !is_text(input, length));
    char *at = buffer_reserve(out, length * LONGEST_ESCAPE);
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = input[i];
        if (LIKELY(!all_hex && is_printable(byte) && !escape_letters[byte] &&
                   !(in_brackets && (byte == '<' || byte == '>')))) {
            *at++ = (char)byte;
            continue;
        }
        *at++ = '\\';
        if (!all_hex && byte < sizeof escape_letters && escape_letters[byte])
            *at++ = escape_letters[byte];
        else if (all_hex || hex == HEX_ESCAPES)
            at = put_hex(at, byte);
        else
            at = put_octal(at, byte, i + 1 < length && input[i + 1] >= '0' && input[i + 1] <= '7');
    }
    out->length = (size_t)(at - out->data);
}

void text_append_task_name(struct buffer *out, const char name[TASK_NAME_SIZE]) {
    buffer_append_char(out, '<');
    text_append_escaped(out, name, strnlen(name, TASK_NAME_SIZE), HEX_NEVER, true);
    buffer_append_char(out, '>');
}
