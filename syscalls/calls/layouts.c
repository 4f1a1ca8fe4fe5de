// Kinds of struct and array that recur among the calls on files.
#include "syscalls/calls/files.h"

enum { LARGEST_GROWING = 4096, LARGEST_EXCHANGED = 128 };

TYPE(char, .size = 1, .radix = RADIX_SIGNED);

static void decode_spare(struct decoder *decoder, uint64_t value) {
    if (value)
        emit_number(decoder, RADIX_HEX, value);
    label(decoder, NULL);
}
SCALAR(spare8, 1, decode_spare);
SCALAR(spare16, 2, decode_spare);
SCALAR(spare32, 4, decode_spare);
SCALAR(spare64, 8, decode_spare);

void decode_spares(struct decoder *decoder, const struct type *type, struct bytes spares) {
    if (spares.data[0] || memcmp(spares.data, spares.data + 1, spares.size - 1) != 0)
        decode_elements_in(decoder, type, spares, SIZE_MAX);
    label(decoder, NULL);
}

void decode_struct(struct decoder *decoder, const struct field *members, const char *data) {
    decode_object(decoder, &(struct type){.kind = TYPE_STRUCT, .members = members}, data);
}

const char *fetch_given(struct decoder *decoder, uint64_t address, size_t size) {
    const char *data = fetch_earlier(decoder, address, size);
    if (!data)
        emit_address(decoder, address);
    return data;
}

const char *fetch_returned(struct decoder *decoder, uint64_t address, size_t size) {
    return succeeded(decoder) ? fetch(decoder, address, size) : NULL;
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

void decode_growing(struct decoder *decoder, const struct type *type, uint64_t address,
                    uint64_t size) {
    const char *data = size < type->size ? NULL : fetch(decoder, address, type->size);
    if (!data) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, type->members, data);
    decode_unknown_tail(decoder, address, type->size, size);
    emit_mark(decoder, VALUE_END);
}

void plan_growing(struct capture_step *step, UNUSED const struct detail *detail) {
    step->limit = LARGEST_GROWING;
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

void plan_exchanged(struct capture_step *step, UNUSED const struct detail *detail) {
    plan_bytes(step, LARGEST_EXCHANGED);
}

static bool unpack(struct decoder *decoder, const struct syscall *form, size_t count,
                   struct call *into) {
    const char *words = fetch_earlier(decoder, argument(decoder, 0), count * word_size(decoder));
    *into = *decoder->call;
    into->syscall = form;
    for (size_t i = 0; words && i < count; i++)
        into->args[i] = load_word(decoder, words, i);
    return words != NULL;
}

void decode_packed_arguments(struct decoder *decoder, const struct syscall *form, size_t count) {
    struct call call;
    if (!unpack(decoder, form, count, &call)) {
        emit_address(decoder, argument(decoder, 0));
        return;
    }
    struct decoder inner = *decoder;
    struct arguments arguments;
    inner.call = &call;
    for (arguments_start(&arguments, &call); arguments_next(&arguments);)
        decode_argument(&inner, &arguments);
    label(decoder, NULL);
}

void note_packed_arguments(struct decoder *decoder, const struct syscall *form, size_t count) {
    struct call call;
    struct decoder inner = *decoder;
    inner.call = &call;
    if (unpack(decoder, form, count, &call))
        form->signature.note(&inner);
}

void decode_padded(struct decoder *decoder, struct bytes text) {
    emit_padded_string(decoder, text.data, text.size);
}
