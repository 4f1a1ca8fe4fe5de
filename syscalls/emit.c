// Shorthands for the values that hooks emit.
#include "syscalls/decoder.h"

void emit_mark(struct decoder *decoder, enum value_kind kind) {
    emit(decoder, &(struct value){.kind = kind});
}

void emit_number(struct decoder *decoder, enum radix radix, uint64_t number) {
    emit(decoder, &(struct value){.kind = VALUE_NUMBER, .radix = radix, .number = number});
}

void emit_address(struct decoder *decoder, uint64_t address) {
    emit(decoder, &(struct value){.kind = VALUE_ADDRESS, .radix = RADIX_HEX, .number = address});
}

void emit_constant(struct decoder *decoder, enum radix radix, uint64_t number, const char *name) {
    emit(decoder, &(struct value){.kind = VALUE_CONSTANT,
                                  .radix = radix,
                                  .number = number,
                                  .text = name,
                                  .length = (uint32_t)strlen(name)});
}

void emit_unknown(struct decoder *decoder, uint64_t number, const char *hint) {
    emit(decoder, &(struct value){
                      .kind = VALUE_UNKNOWN, .radix = RADIX_HEX, .number = number, .text = hint});
}

void emit_string(struct decoder *decoder, const char *bytes, size_t length, unsigned options) {
    emit(decoder, &(struct value){.kind = VALUE_STRING,
                                  .options = (uint8_t)options,
                                  .text = bytes,
                                  .length = (uint32_t)length});
}

void emit_padded_string(struct decoder *decoder, const char *bytes, size_t size) {
    size_t length = strnlen(bytes, size);
    emit_string(decoder, bytes, MIN(length, size - 1), length == size ? VALUE_IS_TRUNCATED : 0);
}

void emit_limited_string(struct decoder *decoder, const char *bytes, size_t length,
                         unsigned options) {
    size_t limit = decoder->options.string_limit;
    emit_string(decoder, bytes, MIN(length, limit),
                options | (length > limit ? VALUE_IS_TRUNCATED : 0));
}

void emit_syntax(struct decoder *decoder, const char *text) {
    emit(decoder, &(struct value){.kind = VALUE_SYNTAX, .text = text});
}

void emit_symbolic(struct decoder *decoder, enum radix radix, uint64_t number) {
    struct value raw = {.kind = VALUE_NUMBER, .radix = radix, .number = number};
    emit(decoder, &(struct value){.kind = VALUE_SYMBOLIC, .raw = &raw});
}

void emit_count_comment(struct decoder *decoder, uint64_t count, const char *noun) {
    emit_mark(decoder, VALUE_COMMENT);
    emit_number(decoder, RADIX_UNSIGNED, count);
    emit_syntax(decoder, " ");
    emit_syntax(decoder, noun);
    emit_mark(decoder, VALUE_END);
}

void emit_unreadable_rest(struct decoder *decoder, uint64_t address) {
    emit_mark(decoder, VALUE_MORE);
    emit_mark(decoder, VALUE_COMMENT);
    emit_address(decoder, address);
    emit_mark(decoder, VALUE_END);
}
