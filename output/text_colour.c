#include "output/text_colour.h"

#include <ctype.h>
#include <strings.h>

void palette_load(struct palette *palette, const char *changes) {
    static const char *const keys[INK_COUNT] = {"syscall", "argname", "argval", "call", "const",
                                                "comment", "punct",   "retval", "error"};
    *palette = (struct palette){{"33", "39", "35", "33", "34", "36", "0", "32", "31"}};
    for (const char *item = changes; item && *item; item += strspn(item, ":")) {
        size_t length = strcspn(item, ":");
        size_t key_length = strcspn(item, "=:");
        const char *codes = item + key_length + (key_length < length);
        size_t code_length = strspn(codes, "0123456789;");
        for (enum ink ink = 0; ink < INK_COUNT; ink++)
            if (strlen(keys[ink]) == key_length && strncasecmp(item, keys[ink], key_length) == 0 &&
                code_length && codes + code_length == item + length &&
                code_length < sizeof palette->codes[ink])
                *(char *)mempcpy(palette->codes[ink], codes, code_length) = '\0';
        item += length;
    }
}

static void append_inked(struct buffer *out, const char *text, size_t length, const char *codes) {
    bool plain = strcmp(codes, "0") == 0;
    if (!plain) {
        buffer_append_text(out, "\033[");
        buffer_append_text(out, codes);
        buffer_append_char(out, 'm');
    }
    buffer_append(out, text, length);
    if (!plain)
        buffer_append_text(out, "\033[0m");
}

static bool in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static const char *past_string(const char *at) {
    for (at++; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at != '\0');
}

// Paths have their angle brackets escaped, but an endpoint may hold an arrow.
static const char *past_brackets(const char *at) {
    for (int depth = 0; *at; at++) {
        depth += *at == '<';
        if (*at == '>' && (at[-1] != '-' || !in_word(at[1])) && --depth == 0)
            return at + 1;
    }
    return at;
}

// Finds the end of the token at `text`.
static enum ink classify(const char *text, const char **end) {
    *end = text + 1;
    if (*text == '"') {
        *end = past_string(text);
        return INK_VALUE;
    }
    if (text[0] == '/' && text[1] == '*') {
        const char *closer = strstr(text, "*/");
        *end = closer ? closer + 2 : text + strlen(text);
        return INK_COMMENT;
    }
    if (text[0] == '<' && text[1] == '<') {
        *end = text + 2;
        return INK_PUNCTUATION;
    }
    if (*text == '<') {
        *end = past_brackets(text);
        return INK_VALUE;
    }
    if (!in_word(*text) && !(*text == '-' && in_word(text[1])))
        return INK_PUNCTUATION;
    while (in_word(**end))
        ++*end;
    if (**end == '=' || **end == '(')
        return **end == '=' ? INK_ARGUMENT_NAME : INK_FUNCTION;
    return isupper((unsigned char)*text) || *text == '_' ? INK_CONSTANT : INK_VALUE;
}

// The coloured text is built after the plain, and then takes its place. INK_COUNT: token by token.
static size_t repaint(struct buffer *out, size_t start, const struct palette *palette,
                      enum ink whole, bool named) {
    size_t length = out->length - start;
    buffer_append_char(out, '\0');
    size_t painted = out->length;
    for (size_t at = start; at < start + length;) {
        const char *end = out->data + start + length;
        enum ink ink = whole == INK_COUNT ? classify(out->data + at, &end) : whole;
        size_t size = (size_t)(end - out->data) - at;
        // With room to spare, the token cannot move while it is copied.
        buffer_reserve(out, size + 2 * sizeof palette->codes[0]);
        append_inked(out, out->data + at, size,
                     palette->codes[named && at == start ? INK_SYSCALL : ink]);
        at += size;
    }
    size_t total = out->length - painted;
    memmove(out->data + start, out->data + painted, total);
    out->length = start + total;
    return total - length;
}

size_t paint_whole(struct buffer *out, size_t start, const struct palette *palette, enum ink ink) {
    return repaint(out, start, palette, ink, false);
}

size_t paint_values(struct buffer *out, size_t start, const struct palette *palette, bool named) {
    return repaint(out, start, palette, INK_COUNT, named);
}
