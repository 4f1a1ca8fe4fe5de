#include "syscalls/calls/layouts.h"

enum {
    LARGEST_STRUCT = 4096, // the kernel takes none that is larger than a page
    LARGEST_EXCHANGED = 128,
};

static bool is_zero(const char *bytes, size_t size) {
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void decode_spare(struct decoder *decoder, uint64_t value) {
    if (value)
        emit_number(decoder, RADIX_HEX, value);
    label(decoder, nullptr);
}
SCALAR(spare8, 1, decode_spare);
SCALAR(spare16, 2, decode_spare);
SCALAR(spare32, 4, decode_spare);
SCALAR(spare64, 8, decode_spare);

void decode_spares(struct decoder *decoder, const struct type *type, struct bytes spares) {
    if (!is_zero(spares.data, spares.size))
        decode_elements_in(decoder, type, spares, SIZE_MAX);
    label(decoder, nullptr);
}

void decode_struct(struct decoder *decoder, const struct field *members, const char *data) {
    decode_object(decoder, &(struct type){.kind = TYPE_STRUCT, .members = members}, data);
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
    return !tail || !is_zero(tail, length);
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

void decode_growing(struct decoder *decoder, const struct type *type, uint64_t address,
                    uint64_t size) {
    const char *data = size < type->size ? nullptr : fetch(decoder, address, type->size);
    if (!data) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, type->members, data);
    decode_unknown_tail(decoder, address, type->size, size);
    emit_mark(decoder, VALUE_END);
}

void plan_growing(struct capture_step *step, const struct detail *) {
    step->limit = LARGEST_STRUCT;
}

void decode_exchanged(struct decoder *decoder, uint64_t address, const struct field *given,
                      const struct field *returned) {
    size_t size = type_size(decoder->arguments->field->type, decoder->call->abi);
    const char *before = fetch_given(decoder, address, size);
    if (!before)
        return;
    const char *after = fetch_returned(decoder, address, size);
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, given, before);
    if (after)
        decode_members(decoder, returned, after);
    emit_mark(decoder, VALUE_END);
}

void plan_exchanged(struct capture_step *step, const struct detail *) {
    plan_bytes(step, LARGEST_EXCHANGED);
}
