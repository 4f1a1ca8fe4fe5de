#include "summary/report/export/escape.h"

#include "base/utf8.h"

#include <ctype.h>

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

// The length of the printable character that starts with a byte above 127; 0 if none does.
static size_t character_length(const char *text) {
    constexpr int32_t PAST_CONTROLS = 0xa0;
    const uint8_t *start = (const uint8_t *)text, *at = start;
    return utf8_take(&at, start + strnlen(text, 4)) >= PAST_CONTROLS ? (size_t)(at - start) : 0;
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
