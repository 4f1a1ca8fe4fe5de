// Writes JSON onto a buffer, which may be drained between calls. Start with `{.out = &buffer}`.
//
// `key` names a member of an object, and is null for an element or a whole document. Keys are the
// caller's own words, and are not escaped. The output is ASCII without control characters, `<` or
// `>`, so it is safe on a terminal and inside an HTML script element. Names avoid Jansson's.
#pragma once

#include "base/buffer.h"
#include "base/digits.h"

struct json_writer {
    struct buffer *out;
    bool after_value; // the next value needs a comma
};

// Starts a value of at most `room` bytes, and returns its place. json_commit takes its end.
static ALWAYS_INLINE char *json_place(struct json_writer *json, const char *key, size_t room) {
    size_t length = key ? strlen(key) : 0;
    char *at = buffer_reserve(json->out, length + sizeof ",\"\":" + room);
    *at = ',';
    at += json->after_value;
    json->after_value = true;
    if (key) {
        *at++ = '"';
        at = mempcpy(at, key, length);
        at = mempcpy(at, "\":", 2);
    }
    return at;
}

static inline void json_commit(struct json_writer *json, const char *end) {
    buffer_commit(json->out, end);
}

// A value that is JSON already.
static inline void json_raw(struct json_writer *json, const char *key, const char *text,
                            size_t length) {
    json_commit(json, mempcpy(json_place(json, key, length), text, length));
}

static inline void json_open_object(struct json_writer *json, const char *key) {
    json_raw(json, key, "{", 1);
    json->after_value = false;
}

static inline void json_open_array(struct json_writer *json, const char *key) {
    json_raw(json, key, "[", 1);
    json->after_value = false;
}

static inline void json_close_object(struct json_writer *json) {
    buffer_append_char(json->out, '}');
    json->after_value = true;
}

static inline void json_close_array(struct json_writer *json) {
    buffer_append_char(json->out, ']');
    json->after_value = true;
}

// Ends a document. Another may follow.
static inline void json_end_line(struct json_writer *json) {
    buffer_append_char(json->out, '\n');
    json->after_value = false;
}

// A key on its own, for a value that is then written with none.
static inline void json_key(struct json_writer *json, const char *key) {
    json_commit(json, json_place(json, key, 0));
    json->after_value = false;
}

static inline void json_none(struct json_writer *json, const char *key) {
    json_raw(json, key, "null", 4);
}

static inline void json_bool(struct json_writer *json, const char *key, bool value) {
    json_raw(json, key, value ? "true" : "false", value ? 4 : 5);
}

enum { JSON_NUMBER_ROOM = 2 * DIGITS_ROOM };

char *json_put_integer(char *at, uint64_t magnitude, bool negative);
char *json_put_seconds(char *at, uint64_t nanoseconds);

// An integer that a double cannot hold exactly becomes a string of its digits.
static inline void json_unsigned(struct json_writer *json, const char *key, uint64_t value) {
    json_commit(json, json_put_integer(json_place(json, key, JSON_NUMBER_ROOM), value, false));
}

static inline void json_signed(struct json_writer *json, const char *key, int64_t value) {
    json_commit(json, json_put_integer(json_place(json, key, JSON_NUMBER_ROOM),
                                       value < 0 ? -(uint64_t)value : (uint64_t)value, value < 0));
}

// A number of seconds with nine decimals.
static inline void json_seconds(struct json_writer *json, const char *key, uint64_t nanoseconds) {
    json_commit(json, json_put_seconds(json_place(json, key, JSON_NUMBER_ROOM), nanoseconds));
}

// Null unless finite. Too slow for every call.
void json_double(struct json_writer *json, const char *key, double value);

// "0x7f00"
void json_address(struct json_writer *json, const char *key, uint64_t address);

// Without loss: a string if the bytes are UTF-8, and otherwise {"base64": "..."}.
void json_bytes(struct json_writer *json, const char *key, const char *bytes, size_t length);

// The same for a C string; null for null.
void json_text(struct json_writer *json, const char *key, const char *text);

// Always a string, for formats that demand one. A byte that is not UTF-8 reads `\xff`.
void json_label(struct json_writer *json, const char *key, const char *text);
