#include "output/text_quote.h"

#include "base/digits.h"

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
    return put_binary_digits(mempcpy(at, "\\x", 2), byte, 4, 2);
}

// A digit that follows would be read as part of a short escape.
static char *put_octal(char *at, uint8_t byte, bool digit_follows) {
    *at = '\\';
    return put_binary_digits(at + 1, byte, 3, digit_follows ? 3 : 1);
}

static bool is_bracket(uint8_t byte) {
    return byte == '<' || byte == '>';
}

static char *spell_in_octal(char *at, uint8_t byte, bool digit_follows) {
    if (byte < sizeof escape_letters && escape_letters[byte])
        return mempcpy(at, (char[]){'\\', escape_letters[byte]}, 2);
    return is_printable(byte) ? mempcpy(at, &byte, 1) : put_octal(at, byte, digit_follows);
}

static char *spell_in_hex(char *at, uint8_t byte, bool) {
    return is_text(&byte, 1) ? spell_in_octal(at, byte, false) : put_hex(at, byte);
}

static char *spell_bracketed_in_octal(char *at, uint8_t byte, bool digit_follows) {
    return (is_bracket(byte) ? put_octal : spell_in_octal)(at, byte, digit_follows);
}

static char *spell_bracketed_in_hex(char *at, uint8_t byte, bool digit_follows) {
    return is_bracket(byte) ? put_hex(at, byte) : spell_in_hex(at, byte, digit_follows);
}

static NEVER_INLINE char *put_with_hex_option(char *at, const uint8_t *input, size_t length,
                                              enum hex_style hex, struct alphabet *otherwise) {
    if (hex == HEX_NON_ASCII_STRINGS && is_text(input, length))
        return alphabet_put(otherwise, at, input, length);
    for (size_t i = 0; i < length; i++)
        at = put_hex(at, input[i]);
    return at;
}

char *text_put_escaped(char *at, const char *bytes, size_t length, enum hex_style hex,
                       bool in_brackets) {
    static struct alphabet alphabets[2][2] = {
        {{.spell = spell_in_octal}, {.spell = spell_in_hex}},
        {{.spell = spell_bracketed_in_octal}, {.spell = spell_bracketed_in_hex}}};
    struct alphabet *alphabet = &alphabets[in_brackets][hex == HEX_ESCAPES];
    const uint8_t *input = (const uint8_t *)bytes;
    if (UNLIKELY(hex == HEX_ALL_STRINGS || hex == HEX_NON_ASCII_STRINGS))
        return put_with_hex_option(at, input, length, hex, alphabet);
    return alphabet_put(alphabet, at, input, length);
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
