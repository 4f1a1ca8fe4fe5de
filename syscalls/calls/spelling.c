#include "syscalls/calls/spelling.h"

void open_names(struct decoder *decoder, enum value_kind kind) {
    emit(decoder, &(struct value){.kind = kind, .options = VALUE_ONLY_NAMED});
}

void open_formula(struct decoder *decoder, enum radix radix, uint64_t number) {
    struct value raw = {.kind = VALUE_NUMBER, .radix = radix, .number = number};
    emit(decoder,
         &(struct value){.kind = VALUE_SYMBOLIC, .options = VALUE_KEEPS_STYLE, .raw = &raw});
}

static bool has_names(const struct type *type, uint64_t value) {
    if (type->value_kind == VALUE_CONSTANT)
        return constant_find(type->constants, value) != nullptr;
    struct flag_split split;
    flags_split(type->constants, value, &split);
    return split.count > 0;
}

void decode_result_names(struct decoder *decoder, const struct type *type) {
    if (!has_names(type, (uint64_t)decoder->call->result))
        return;
    open_names(decoder, VALUE_PHRASE);
    decode_scalar(decoder, type, (uint64_t)decoder->call->result);
    emit_mark(decoder, VALUE_END);
}

void decode_result_constant(struct decoder *decoder, const struct type *type) {
    const struct constant *known = constant_find(type->constants, (uint64_t)decoder->call->result);
    if (known)
        emit(decoder, &(struct value){.kind = VALUE_CONSTANT,
                                      .options = VALUE_ALWAYS_NAMED,
                                      .number = known->value,
                                      .text = known->name,
                                      .length = (uint32_t)known->name_length});
}

void emit_commented(struct decoder *decoder, enum radix radix, uint64_t number,
                    const char *comment) {
    emit_number(decoder, radix, number);
    emit_mark(decoder, VALUE_COMMENT);
    emit_syntax(decoder, comment);
    emit_mark(decoder, VALUE_END);
}

void decode_explained(struct decoder *decoder, const struct type *type, uint64_t value) {
    emit_number(decoder, type->radix, value);
    bool named = has_names(type, value);
    if (!named && (!type->constants->unknown || (!value && type->value_kind == VALUE_FLAGS)))
        return;
    open_names(decoder, VALUE_COMMENT);
    if (named)
        decode_scalar(decoder, type, value);
    else
        emit_syntax(decoder, type->constants->unknown);
    emit_mark(decoder, VALUE_END);
}

void decode_applied(struct decoder *decoder, const char *function, const struct type *type,
                    uint64_t value) {
    emit_mark(decoder, VALUE_PHRASE);
    emit_syntax(decoder, function);
    emit_syntax(decoder, "(");
    decode_scalar(decoder, type, value);
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}

void decode_shifted(struct decoder *decoder, const struct type *type, uint64_t value,
                    const char *shift) {
    emit_mark(decoder, VALUE_PHRASE);
    decode_scalar(decoder, type, value);
    emit_syntax(decoder, shift);
    emit_mark(decoder, VALUE_END);
}

void decode_field_and_flags(struct decoder *decoder, const struct type *field, uint64_t mask,
                            const struct type *flags, uint64_t value) {
    open_union(decoder, value);
    decode_scalar(decoder, field, value & mask);
    if (value & ~mask)
        decode_scalar(decoder, flags, value & ~mask);
    emit_mark(decoder, VALUE_END);
}

void emit_unreadable(struct decoder *decoder) {
    emit_mark(decoder, VALUE_PHRASE);
    emit_syntax(decoder, "???");
    emit_mark(decoder, VALUE_END);
}

void open_indexed(struct decoder *decoder, const struct type *names, uint64_t index) {
    emit_mark(decoder, VALUE_PHRASE);
    emit_syntax(decoder, "[");
    decode_member(decoder, "index", names, index);
    emit_syntax(decoder, "]=");
    label(decoder, "value");
}

void open_union(struct decoder *decoder, uint64_t number) {
    emit(decoder, &(struct value){.kind = VALUE_UNION, .number = number});
}
