// The one way to the program's memory: live while capturing, and through the snapshot afterwards.
#include "syscalls/capture.h"

#include "base/alloc.h"
#include "syscalls/decoder.h"

#include <stdlib.h>

enum { FIRST_STRING_READ = 512, FIRST_READ = 64 * 1024, PIECE_ALIGNMENT = 8 };

struct recording {
    const struct live_memory *memory;
    enum phase phase;
    struct buffer *into;
    // Blocks that `into` has outgrown. Decoders still point into them.
    char **retired;
    size_t retired_count;
};

static char *make_room(struct recording *recording, size_t size) {
    struct buffer *into = recording->into;
    if (into->capacity - into->length <= size) {
        struct buffer larger = {};
        buffer_grow(&larger, 2 * into->capacity + size);
        if (into->data)
            buffer_append(&larger, into->data, into->length);
        APPEND(recording->retired, recording->retired_count, into->data);
        *into = larger;
    }
    return into->data + into->length;
}

// The length through the first element that is zero; 0 if there is none or `unit` is 0.
static inline size_t terminated_length(const char *data, size_t size, size_t unit) {
    if (unit == 1) {
        const char *end = memchr(data, '\0', size);
        return end ? (size_t)(end - data) + 1 : 0;
    }
    for (size_t at = 0; unit && at + unit <= size; at += unit)
        if (load(data + at, unit) == 0)
            return at + unit;
    return 0;
}

// Reads in growing steps, so that a wild size costs no more than the memory that is there.
static NEVER_INLINE struct bytes record(struct recording *recording, uint64_t address, size_t unit,
                                        size_t size) {
    struct buffer *into = recording->into;
    struct snapshot_piece piece = {.address = address};
    make_room(recording, sizeof piece);
    size_t header = into->length;
    size_t start = into->length += sizeof piece;
    for (size_t step = unit ? FIRST_STRING_READ : FIRST_READ; piece.length < size; step *= 2) {
        size_t wanted = MIN(step, size - piece.length);
        char *room = make_room(recording, wanted + PIECE_ALIGNMENT);
        size_t got =
            recording->memory->read(recording->memory, address + piece.length, room, wanted);
        size_t ended = terminated_length(room, got, unit);
        piece.length += ended ? ended : got;
        into->length = start + piece.length;
        if (ended || got < wanted)
            break;
    }
    size_t padding = -piece.length % PIECE_ALIGNMENT;
    memset(into->data + into->length, 0, padding);
    memcpy(into->data + header, &piece, sizeof piece);
    into->length = piece.length ? into->length + padding : header;
    return (struct bytes){into->data + start, piece.length, address};
}

// Starts where the last search ended, since pieces are mostly wanted in the order of capture.
static NEVER_INLINE struct bytes look_up(struct snapshot snapshot, size_t *cursor, uint64_t address,
                                         size_t unit, size_t size) {
    struct bytes best = {"", 0, address};
    size_t at = *cursor;
    for (bool wrapped = false; !wrapped || at < *cursor;) {
        struct snapshot_piece piece;
        if (at + sizeof piece > snapshot.size) {
            if (wrapped)
                break;
            wrapped = true;
            at = 0;
            continue;
        }
        memcpy(&piece, snapshot.bytes + at, sizeof piece);
        at += sizeof piece;
        const char *data = snapshot.bytes + at;
        size_t length = MIN(piece.length, snapshot.size - at);
        at += roundup(length, PIECE_ALIGNMENT);
        uint64_t skip = address - piece.address;
        if (skip >= length)
            continue;
        struct bytes found = {data + skip, MIN(length - skip, size), address};
        size_t ended = terminated_length(found.data, found.size, unit);
        if (ended || found.size == size) {
            *cursor = at;
            found.size = ended ? ended : size;
            return found;
        }
        if (found.size > best.size)
            best = found;
    }
    return best;
}

// The usual case of look_up: the very piece at the cursor, whole. Null data otherwise.
static inline struct bytes take_next(struct snapshot snapshot, size_t *cursor, uint64_t address,
                                     size_t unit, size_t size) {
    struct snapshot_piece piece;
    size_t at = *cursor + sizeof piece;
    if (at > snapshot.size)
        return (struct bytes){};
    memcpy(&piece, snapshot.bytes + *cursor, sizeof piece);
    if (piece.address != address || piece.length > snapshot.size - at)
        return (struct bytes){};
    size_t ended = terminated_length(snapshot.bytes + at, MIN(piece.length, size), unit);
    if (!ended && piece.length < size)
        return (struct bytes){};
    *cursor = at + roundup(piece.length, PIECE_ALIGNMENT);
    return (struct bytes){snapshot.bytes + at, ended ? ended : size, address};
}

static ALWAYS_INLINE struct bytes fetch_in(struct decoder *decoder, enum phase phase,
                                           uint64_t address, size_t unit, size_t size) {
    if (address == 0 || size == 0 || (UNLIKELY(decoder->options.shallow) && unit != 1))
        return (struct bytes){"", 0, address};
    if (decoder->recording && decoder->recording->phase == phase)
        return record(decoder->recording, address, unit, size);
    struct snapshot snapshot = decoder->call->memory[phase];
    struct bytes next = take_next(snapshot, &decoder->cursor[phase], address, unit, size);
    return next.data ? next : look_up(snapshot, &decoder->cursor[phase], address, unit, size);
}

static const char *if_whole(struct bytes bytes, size_t size) {
    return bytes.address && bytes.size == size ? bytes.data : nullptr;
}

struct bytes fetch_terminated(struct decoder *decoder, uint64_t address, size_t unit, size_t size) {
    return fetch_in(decoder, decoder->phase, address, unit, size);
}

struct bytes fetch_some(struct decoder *decoder, uint64_t address, size_t size) {
    return fetch_in(decoder, decoder->phase, address, 0, size);
}

const char *fetch(struct decoder *decoder, uint64_t address, size_t size) {
    return if_whole(fetch_in(decoder, decoder->phase, address, 0, size), size);
}

const char *fetch_earlier(struct decoder *decoder, uint64_t address, size_t size) {
    return if_whole(fetch_in(decoder, PHASE_ENTRY, address, 0, size), size);
}

const char *fetch_given(struct decoder *decoder, uint64_t address, size_t size) {
    const char *data = fetch_earlier(decoder, address, size);
    if (!data)
        emit_address(decoder, address);
    return data;
}

const char *fetch_returned(struct decoder *decoder, uint64_t address, size_t size) {
    return succeeded(decoder) ? fetch(decoder, address, size) : nullptr;
}

uint64_t fetch_anchor(const struct decoder *decoder, uint64_t past_stack_pointer) {
    if (decoder->recording)
        return decoder->recording->memory->stack_pointer + past_stack_pointer;
    struct snapshot snapshot = decoder->call->memory[decoder->phase];
    return snapshot.size < sizeof(struct snapshot_piece) ? 0
                                                         : load(snapshot.bytes, sizeof(uint64_t));
}

static void capture_argument(struct decoder *decoder, const struct arguments *arguments) {
    const struct field *field = arguments->field;
    if (field_is_late(field) == (decoder->recording->phase == PHASE_EXIT))
        decode_argument(decoder, arguments);
    else if (field->access == ACCESS_UPDATED)
        fetch_earlier(decoder, arguments->value, type_size(field->type, decoder->call->abi));
}

void capture_call(struct call *call, enum phase phase, const struct detail *detail,
                  const struct live_memory *memory, struct buffer *into) {
    struct recording recording = {.memory = memory, .phase = phase, .into = into};
    struct call seen = call_as_of(call, phase);
    struct decoder decoder = {
        .call = &seen,
        .options = {.string_limit = detail->string_limit,
                    .unabbreviated = detail->memory && detail->unabbreviated},
        .whole_transfers = detail->memory && detail->whole_transfers,
        .recording = &recording,
    };
    into->length = 0;
    struct arguments arguments;
    for (arguments_start(&arguments, call); arguments_next(&arguments);)
        if (field_is_wanted(arguments.field, detail))
            capture_argument(&decoder, &arguments);
    const struct signature *signature = arguments.signature;
    if (phase == PHASE_EXIT && detail->memory && signature->note && succeeded(&decoder)) {
        decoder.phase = PHASE_EXIT;
        signature->note(&decoder);
    }
    call->memory[phase] = (struct snapshot){into->data, into->length};
    for (size_t i = 0; i < recording.retired_count; i++)
        free(recording.retired[i]);
    free((void *)recording.retired);
}
