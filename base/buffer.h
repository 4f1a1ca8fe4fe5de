// A growing run of bytes. Zero-initialise to start.
#pragma once

#include "base/common.h"

#include <string.h>

struct buffer {
    char *data;
    size_t length;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra) __attribute__((cold));
void buffer_free(struct buffer *buffer);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

// Returns room for `extra` bytes past the end. The caller adds what it used to `length`.
static inline char *buffer_reserve(struct buffer *buffer, size_t extra) {
    if (UNLIKELY(buffer->capacity - buffer->length <= extra))
        buffer_grow(buffer, extra);
    return buffer->data + buffer->length;
}

// Takes what was written into reserved room, up to `end`.
static inline void buffer_commit(struct buffer *buffer, const char *end) {
    buffer->length = (size_t)(end - buffer->data);
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t length) {
    memcpy(buffer_reserve(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void buffer_append_char(struct buffer *buffer, char character) {
    *buffer_reserve(buffer, 1) = character;
    buffer->length++;
}

static inline void buffer_append_text(struct buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

// The contents with a terminator after them, valid until the next change.
static inline char *buffer_text(struct buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

#define AUTO_BUFFER __attribute__((cleanup(buffer_free)))
