#include "syscalls/calls/spelling.h"

enum { LARGEST_STRUCT = 4096 }; // the kernel takes no struct that is larger than a page

TYPE(address64, .size = 8, .radix = RADIX_HEX, .value_kind = VALUE_ADDRESS);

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
        return constant_find(type->constants, value) != NULL;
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

void decode_bracketed(struct decoder *decoder, const struct type *type, uint64_t value) {
    emit_mark(decoder, VALUE_POINTEE);
    decode_scalar(decoder, type, value);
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
    emit(decoder, &(struct value){.kind = VALUE_UNION, .number = value});
    decode_scalar(decoder, field, value & mask);
    if (value & ~mask)
        decode_scalar(decoder, flags, value & ~mask);
    emit_mark(decoder, VALUE_END);
}

void decode_nonzero_member(struct decoder *decoder, const char *name, const struct type *type,
                           uint64_t value) {
    if (value)
        decode_member(decoder, name, type, value);
}

void decode_elements_in(struct decoder *decoder, const struct type *type, struct bytes bytes,
                        size_t most) {
    size_t size = type_size(type, decoder->call->abi);
    size_t count = bytes.size / size;
    emit_mark(decoder, VALUE_ARRAY);
    for (size_t i = 0; i < MIN(count, most); i++)
        decode_object(decoder, type, bytes.data + i * size);
    if (count > most)
        emit_mark(decoder, VALUE_MORE);
    emit_mark(decoder, VALUE_END);
}

const struct field *decode_leading_members(struct decoder *decoder, const struct field *members,
                                           struct bytes bytes) {
    const struct field *member = members;
    for (; member->name && member->offset + member->type->size <= bytes.size; member++) {
        struct bytes part = bytes_from(bytes, member->offset);
        part.size = MIN(part.size, (size_t)member->length * member->type->size);
        label(decoder, member->name);
        if (member->length)
            decode_elements_in(decoder, member->type, part, element_limit(decoder));
        else
            decode_object(decoder, member->type, part.data);
    }
    return member;
}

bool has_unknown_tail(struct decoder *decoder, uint64_t address, size_t known, uint64_t size) {
    if (size <= known)
        return false;
    size_t length = MIN(size, LARGEST_STRUCT) - known;
    const char *tail = fetch(decoder, address + known, length);
    return !tail || tail[0] || memcmp(tail, tail + 1, length - 1) != 0;
}

void decode_unknown_tail(struct decoder *decoder, uint64_t address, size_t known, uint64_t size) {
    if (!has_unknown_tail(decoder, address, known, size))
        return;
    size_t end = MIN(size, LARGEST_STRUCT);
    const char *tail = fetch(decoder, address + known, end - known);
    label(decoder, "tail");
    emit(decoder,
         &(struct value){.kind = VALUE_PHRASE, .options = VALUE_SELF_NAMING | VALUE_ALWAYS_NAMED});
    if (tail) {
        emit_syntax(decoder, "/* bytes ");
        decode_member(decoder, "first", &type_uint, known);
        emit_syntax(decoder, "..");
        decode_member(decoder, "last", &type_uint, end - 1);
        emit_syntax(decoder, " */ ");
        label(decoder, "bytes");
        emit_limited_string(decoder, tail, end - known, VALUE_IS_BINARY);
    } else {
        emit_syntax(decoder, "???");
    }
    emit_mark(decoder, VALUE_END);
}

void plan_bytes(struct capture_step *step, uint16_t size) {
    step->count = COUNT_ONE;
    step->limit = step->unit = size;
}
