// What a description's hooks work with. A hook reads the program's memory only through `fetch`
// and its kin, and reports only through `emit` and its kin. So the same hook serves to capture
// memory and, later, to render it in any format.
#pragma once

#include "syscalls/arguments.h"
#include "syscalls/decode.h"

#include <string.h>

struct decoder {
    const struct call *call;
    struct decode_options options;
    bool whole_transfers;
    enum phase phase;            // whose memory is read
    struct emitter *emitter;     // null while capturing
    struct recording *recording; // null unless capturing
    size_t cursor[PHASE_COUNT];  // where in each snapshot the last fetch ended
    const char *label;           // names the next value
    uint8_t label_options;
    const struct arguments *arguments; // the walk that is under way, if any
    const char *record;                // the struct whose members are being decoded
};

// Memory.

// The readable start of a range.
struct bytes fetch_some(struct decoder *decoder, uint64_t address, size_t size);
// Elements of `unit` bytes, through the first that is zero or `size` bytes, as far as readable.
struct bytes fetch_terminated(struct decoder *decoder, uint64_t address, size_t unit, size_t size);
// Null unless the whole range is readable.
const char *fetch(struct decoder *decoder, uint64_t address, size_t size);
// The same, as it was when the call was entered. Only for an argument that is UPDATED.
const char *fetch_earlier(struct decoder *decoder, uint64_t address, size_t size);
// As fetch_earlier, but emits the address if the range was unreadable.
const char *fetch_given(struct decoder *decoder, uint64_t address, size_t size);
// As fetch, but null unless the call succeeded.
const char *fetch_returned(struct decoder *decoder, uint64_t address, size_t size);
// While capturing, the stack pointer; afterwards, where the phase's first piece was read.
uint64_t fetch_anchor(const struct decoder *decoder, uint64_t past_stack_pointer);

static inline uint64_t load(const char *data, size_t size) {
    // Reading back more bytes than were just stored stalls the CPU, so the usual sizes stand apart.
    if (size == sizeof(uint32_t)) {
        uint32_t half;
        memcpy(&half, data, sizeof half);
        return half;
    }
    if (size == sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, data, sizeof word);
        return word;
    }
    uint64_t value = 0;
    memcpy(&value, data, size);
    return value;
}

static inline size_t word_size(const struct decoder *decoder) {
    return decoder->call->abi == ABI_32 ? sizeof(uint32_t) : sizeof(uint64_t);
}

// One of a run of `long`s or pointers.
static inline uint64_t load_word(const struct decoder *decoder, const char *data, size_t index) {
    return load(data + index * word_size(decoder), word_size(decoder));
}

// The call.

static inline uint64_t argument(const struct decoder *decoder, size_t index) {
    return decoder->call->args[index];
}

// A tracer looks at a call's exit while it still counts the call as pending, with its result set.
static inline struct call call_as_of(const struct call *call, enum phase phase) {
    struct call seen = *call;
    if (phase == PHASE_EXIT && seen.outcome == CALL_PENDING)
        seen.outcome = CALL_RETURNED;
    return seen;
}

// These can serve as a field's `when` or `filled`.
static inline bool always(const struct decoder *) {
    return true;
}

static inline bool is_output(const struct decoder *decoder) {
    return decoder->phase == PHASE_EXIT;
}

static inline bool succeeded(const struct decoder *decoder) {
    return decoder->call->outcome == CALL_RETURNED && call_errno(decoder->call) == 0;
}

static inline bool returned_positive(const struct decoder *decoder) {
    return succeeded(decoder) && decoder->call->result > 0;
}

// How many elements of an array are shown.
static inline size_t element_limit(const struct decoder *decoder) {
    return decoder->options.unabbreviated ? SIZE_MAX : decoder->options.string_limit;
}

// Values.

static inline void label(struct decoder *decoder, const char *name) {
    decoder->label = name;
    decoder->label_options = 0;
}

static inline void emit(struct decoder *decoder, struct value *value) {
    value->name = decoder->label;
    value->options |= decoder->label_options;
    label(decoder, nullptr);
    if (decoder->emitter)
        decoder->emitter->emit(decoder->emitter, value);
}

// A value that has nothing but its kind: the start or end of a group, VALUE_MORE, VALUE_CHANGED.
void emit_mark(struct decoder *decoder, enum value_kind kind);
void emit_number(struct decoder *decoder, enum radix radix, uint64_t number);
void emit_address(struct decoder *decoder, uint64_t address);
void emit_constant(struct decoder *decoder, enum radix radix, uint64_t number, const char *name);
void emit_unknown(struct decoder *decoder, uint64_t number, const char *hint);
void emit_string(struct decoder *decoder, const char *bytes, size_t length, unsigned options);
// The string in a field of fixed size, which need not hold a NUL.
void emit_padded_string(struct decoder *decoder, const char *bytes, size_t size);
// As much of the bytes as the string limit allows.
void emit_limited_string(struct decoder *decoder, const char *bytes, size_t length,
                         unsigned options);
void emit_syntax(struct decoder *decoder, const char *text);
// Opens a VALUE_SYMBOLIC that stands for a number.
void emit_symbolic(struct decoder *decoder, enum radix radix, uint64_t number);
// `/* 3 entries */`
void emit_count_comment(struct decoder *decoder, uint64_t count, const char *noun);
// `... /* 0x7f0000001000 */`: the place where an array became unreadable.
void emit_unreadable_rest(struct decoder *decoder, uint64_t address);

// An array in the program's memory, of which the first elements are shown.
struct array {
    const char *data;
    size_t shown;
    uint64_t unreadable_at; // 0 unless memory ran out
    bool goes_on;
};

// Fetches and opens it, to show `limit` elements at most. If none is readable, emits the address
// instead and returns false.
static inline bool open_array(struct decoder *decoder, struct array *array, uint64_t address,
                              size_t element_size, uint64_t count, size_t limit) {
    // One element past the last that is shown tells whether the array goes on.
    size_t wanted = MIN(count, limit + 1);
    struct bytes bytes = fetch_some(decoder, address, wanted * element_size);
    size_t readable = bytes.size / element_size;
    if (!address || (count && !readable)) {
        emit_address(decoder, address);
        return false;
    }
    *array =
        (struct array){.data = bytes.data,
                       .shown = MIN(readable, limit),
                       .unreadable_at = readable < wanted ? address + readable * element_size : 0,
                       .goes_on = limit < count};
    emit_mark(decoder, VALUE_ARRAY);
    return true;
}

static inline void close_array(struct decoder *decoder, const struct array *array) {
    if (array->unreadable_at)
        emit_unreadable_rest(decoder, array->unreadable_at);
    else if (array->goes_on)
        emit_mark(decoder, VALUE_MORE);
    emit_mark(decoder, VALUE_END);
}

// Values of a described type.

void decode_scalar(struct decoder *decoder, const struct type *type, uint64_t value);
// The same, as a named member.
void decode_member(struct decoder *decoder, const char *name, const struct type *type,
                   uint64_t value);
// A scalar, struct or record that has been fetched.
void decode_object(struct decoder *decoder, const struct type *type, const char *data);
// The members alone, for a hook that opens the struct itself.
void decode_members(struct decoder *decoder, const struct field *members, const char *data);
// What a pointer leads to. `count` is that of a blob, a buffer or a TYPE_POINTER.
void decode_pointee(struct decoder *decoder, const struct type *type, uint64_t address,
                    uint64_t count);
void decode_array(struct decoder *decoder, const struct type *type, uint64_t address,
                  uint64_t count);
// `[128]`, or `[128 => 16]` if there is an `after` and it differs.
void decode_update(struct decoder *decoder, const struct type *type, const char *before,
                   const char *after);
// The argument at which `arguments` stands, in the phase in which its memory counts.
void decode_argument(struct decoder *decoder, const struct arguments *arguments);
