// LEB128 numbers and counted strings, and a reader for bytes that may be garbage.
#pragma once

#include "base/buffer.h"

enum { VARINT_ROOM = 10, VARINT_BITS = 7, VARINT_MORE = 0x80 };

static inline char *varint_place(char *at, uint64_t value) {
    for (; value >= VARINT_MORE; value >>= VARINT_BITS)
        *at++ = (char)(value | VARINT_MORE);
    *at++ = (char)value;
    return at;
}

// 0, -1, 1, -2... become 0, 1, 2, 3...
static inline uint64_t zigzag(uint64_t value) {
    return value << 1 ^ -(value >> 63);
}

static inline char *varint_reserve(struct buffer *out, size_t count) {
    return buffer_reserve(out, count * VARINT_ROOM);
}

static inline void put_number(struct buffer *out, uint64_t value) {
    buffer_commit(out, varint_place(varint_reserve(out, 1), value));
}

static inline void put_signed(struct buffer *out, uint64_t value) {
    put_number(out, zigzag(value));
}

// `text` may be null.
static inline void put_text(struct buffer *out, const char *text) {
    put_number(out, text ? strlen(text) + 1 : 0);
    if (text)
        buffer_append_text(out, text);
}

// Reading past the end gives zeros and sets `broken`.
struct cursor {
    const char *at, *end;
    bool broken;
};

static inline size_t cursor_left(const struct cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

static inline uint64_t take_number(struct cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; LIKELY(cursor->at < cursor->end && shift < 64); shift += VARINT_BITS) {
        uint8_t byte = (uint8_t)*cursor->at++;
        value |= (uint64_t)(byte & ~VARINT_MORE) << shift;
        if (byte < VARINT_MORE)
            return value;
    }
    cursor->broken = true;
    return 0;
}

static inline uint64_t take_signed(struct cursor *cursor) {
    uint64_t value = take_number(cursor);
    return value >> 1 ^ -(value & 1);
}

static inline struct cursor take_bytes(struct cursor *cursor, uint64_t size) {
    if (UNLIKELY(size > cursor_left(cursor))) {
        cursor->broken = true;
        size = 0;
    }
    cursor->at += size;
    return (struct cursor){.at = cursor->at - size, .end = cursor->at};
}

// The length of a list, each of whose elements takes at least a byte.
static inline size_t take_count(struct cursor *cursor) {
    uint64_t count = take_number(cursor);
    cursor->broken |= count > cursor_left(cursor);
    return cursor->broken ? 0 : count;
}
