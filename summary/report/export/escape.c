#include "summary/report/export/escape.h"

#include <ctype.h>

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

// The length of the printable character that starts with a byte above 127; 0 if none does.
static size_t character_length(const char *text) {
    // From the Unicode standard's table of well-formed sequences, less the C1 controls.
    static const struct {
        uint8_t first_least, first_most, second_least, second_most, length;
    } forms[] = {
        {0xc2, 0xc2, 0xa0, 0xbf, 2}, {0xc3, 0xdf, 0x80, 0xbf, 2}, {0xe0, 0xe0, 0xa0, 0xbf, 3},
        {0xe1, 0xec, 0x80, 0xbf, 3}, {0xed, 0xed, 0x80, 0x9f, 3}, {0xee, 0xef, 0x80, 0xbf, 3},
        {0xf0, 0xf0, 0x90, 0xbf, 4}, {0xf1, 0xf3, 0x80, 0xbf, 4}, {0xf4, 0xf4, 0x80, 0x8f, 4},
    };
    const uint8_t *bytes = (const uint8_t *)text;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (bytes[0] < forms[i].first_least || bytes[0] > forms[i].first_most ||
            bytes[1] < forms[i].second_least || bytes[1] > forms[i].second_most)
            continue;
        size_t length = 2;
        while (length < forms[i].length && is_continuation(text[length]))
            length++;
        return length == forms[i].length ? length : 0;
    }
    return 0;
}

void append_escaped(struct buffer *out, const char *text, const char *special) {
    while (*text) {
        uint8_t byte = (uint8_t)*text;
        size_t length =
            isascii(byte) ? isprint(byte) && !strchr(special, byte) : character_length(text);
        if (length)
            buffer_append(out, text, length);
        else
            buffer_printf(out, "\\x%02x", byte);
        text += MAX(length, 1);
    }
}

char *command_text(char *const *command) {
    struct buffer text = {};
    for (char *const *word = command; *word; word++)
        buffer_printf(&text, "%s%s", word == command ? "" : " ", *word);
    if (!*command)
        buffer_append_text(&text, "(attached)");
    return buffer_text(&text);
}

const char *shortened(const char *text, size_t most, struct buffer *scratch) {
    size_t length = strlen(text);
    if (length <= most)
        return text;
    size_t head = most / 2;
    size_t tail = length - (most - head - strlen("..."));
    while (head && is_continuation(text[head]))
        head--;
    while (is_continuation(text[tail]))
        tail++;
    scratch->length = 0;
    buffer_printf(scratch, "%.*s...%s", (int)head, text, text + tail);
    return buffer_text(scratch);
}
