#include "syscalls/calls/packed_arguments.h"

static bool unpack(struct decoder *decoder, const struct syscall *form, size_t count,
                   struct call *into) {
    const char *words = fetch_earlier(decoder, argument(decoder, 0), count * word_size(decoder));
    *into = *decoder->call;
    into->syscall = form;
    for (size_t i = 0; words && i < count; i++)
        into->args[i] = load_word(decoder, words, i);
    return words != nullptr;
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
    label(decoder, nullptr);
}

void note_packed_arguments(struct decoder *decoder, const struct syscall *form, size_t count) {
    struct call call;
    struct decoder inner = *decoder;
    inner.call = &call;
    if (unpack(decoder, form, count, &call))
        form->signature.note(&inner);
}
