#include "output/json_writer.h"

#include "base/utf8.h"
#include "output/alphabet.h"

#include <math.h>

enum { LONGEST_ESCAPE = sizeof "\\u0000" - 1 };

char *json_put_integer(char *at, uint64_t magnitude, bool negative) {
    bool quoted = magnitude >> 53;
    *at = '"';
    at += quoted;
    *at = '-';
    at = put_decimal(at + negative, magnitude);
    *at = '"';
    return at + quoted;
}

char *json_put_seconds(char *at, uint64_t nanoseconds) {
    at = put_decimal(at, nanoseconds / NS_PER_S);
    *at++ = '.';
    return put_nine_digits(at, (uint32_t)(nanoseconds % NS_PER_S));
}

void json_double(struct json_writer *json, const char *key, double value) {
    if (!isfinite(value)) {
        json_none(json, key);
        return;
    }
    json_commit(json, json_place(json, key, 0));
    buffer_printf(json->out, "%.15g", value);
}

void json_address(struct json_writer *json, const char *key, uint64_t address) {
    char *at = mempcpy(json_place(json, key, JSON_NUMBER_ROOM), "\"0x", 3);
    at = put_binary_digits(at, address, 4, 1);
    *at++ = '"';
    json_commit(json, at);
}

static char *put_unit(char *at, int32_t unit) {
    return put_binary_digits(mempcpy(at, "\\u", 2), (uint64_t)unit, 4, 4);
}

static char *put_escape(char *at, int32_t code) {
    static const char letters[] = {
        ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['"'] = '"', ['\\'] = '\\'};
    if (code < (int32_t)sizeof letters && letters[code]) {
        *at++ = '\\';
        *at++ = letters[code];
        return at;
    }
    if (code < 0x10000)
        return put_unit(at, code);
    code -= 0x10000;
    return put_unit(put_unit(at, 0xd800 | code >> 10), 0xdc00 | (code & 0x3ff));
}

static char *spell_ascii(char *at, uint8_t byte, bool) {
    bool plain = byte >= ' ' && byte <= '~' && !strchr("\"\\<>", byte);
    return plain ? mempcpy(at, &byte, 1) : put_escape(at, byte);
}

static const uint8_t *skip_ascii(const uint8_t *input, const uint8_t *end) {
    for (uint64_t word; (size_t)(end - input) >= sizeof word; input += sizeof word) {
        memcpy(&word, input, sizeof word);
        if (word & UINT64_C(0x8080808080808080))
            break;
    }
    while (input < end && *input < 0x80)
        input++;
    return input;
}

// Null if the bytes are not UTF-8, unless `lenient`.
static char *put_quoted(char *at, const uint8_t *input, const uint8_t *end, bool lenient) {
    static struct alphabet ascii = {.spell = spell_ascii};
    *at++ = '"';
    while (input < end) {
        if (LIKELY(*input < 0x80)) {
            const uint8_t *start = input;
            input = skip_ascii(input, end);
            at = alphabet_put(&ascii, at, start, (size_t)(input - start));
            continue;
        }
        int32_t code = utf8_take(&input, end);
        if (code != NOT_UTF8)
            at = put_escape(at, code);
        else if (lenient)
            at = put_binary_digits(mempcpy(at, "\\\\x", 3), *input++, 4, 2);
        else
            return nullptr;
    }
    *at++ = '"';
    return at;
}

#define BASE64_OPENER "{\"base64\":\""

static char *put_base64(char *at, const uint8_t *input, size_t length) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    at = mempcpy(at, BASE64_OPENER, strlen(BASE64_OPENER));
    for (size_t i = 0; i < length; i += 3) {
        size_t left = length - i;
        int group =
            input[i] << 16 | (left > 1 ? input[i + 1] << 8 : 0) | (left > 2 ? input[i + 2] : 0);
        *at++ = alphabet[group >> 18];
        *at++ = alphabet[group >> 12 & 63];
        *at++ = (char)(left > 1 ? alphabet[group >> 6 & 63] : '=');
        *at++ = (char)(left > 2 ? alphabet[group & 63] : '=');
    }
    return mempcpy(at, "\"}", 2);
}

static void write_string(struct json_writer *json, const char *key, const char *bytes,
                         size_t length, bool lenient) {
    const uint8_t *input = (const uint8_t *)bytes;
    char *at = json_place(json, key,
                          length * LONGEST_ESCAPE + sizeof BASE64_OPENER "\"}" + ALPHABET_SLACK);
    char *end = put_quoted(at, input, input + length, lenient);
    json_commit(json, end ? end : put_base64(at, input, length));
}

void json_bytes(struct json_writer *json, const char *key, const char *bytes, size_t length) {
    write_string(json, key, bytes, length, false);
}

void json_text(struct json_writer *json, const char *key, const char *text) {
    if (text)
        json_bytes(json, key, text, strlen(text));
    else
        json_none(json, key);
}

void json_label(struct json_writer *json, const char *key, const char *text) {
    write_string(json, key, text, strlen(text), true);
}
