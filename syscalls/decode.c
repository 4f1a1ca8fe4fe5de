// Interprets the descriptions.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

static NEVER_INLINE void emit_from_table(struct decoder *decoder, struct value *scalar) {
    const struct constants *table = scalar->flags;
    const struct constant *constant = constant_find(table, scalar->number);
    scalar->text = constant ? constant->name : table->unknown;
    if (constant)
        scalar->length = (uint32_t)constant->name_length;
    else
        scalar->kind = VALUE_UNKNOWN;
    emit(decoder, scalar);
}

// Most of what is decoded passes through here.
static ALWAYS_INLINE void emit_scalar(struct decoder *decoder, const struct type *type,
                                      uint64_t value) {
    unsigned unused_bits = 64 - 8 * (unsigned)type_size(type, decoder->call->abi);
    value <<= unused_bits;
    value = type->radix == RADIX_SIGNED ? (uint64_t)((int64_t)value >> unused_bits)
                                        : value >> unused_bits;
    if (type->scalar) {
        type->scalar(decoder, value);
        return;
    }
    struct value scalar = {.kind = type->value_kind,
                           .radix = type->radix,
                           .options = type->options,
                           .digits = type->digits,
                           .number = value,
                           .flags = type->constants};
    if (scalar.kind == VALUE_CONSTANT)
        emit_from_table(decoder, &scalar);
    else
        emit(decoder, &scalar);
}

void decode_scalar(struct decoder *decoder, const struct type *type, uint64_t value) {
    emit_scalar(decoder, type, value);
}

void decode_member(struct decoder *decoder, const char *name, const struct type *type,
                   uint64_t value) {
    label(decoder, name);
    decode_scalar(decoder, type, value);
}

static void decode_elements(struct decoder *decoder, const struct type *type, const char *data,
                            size_t count) {
    for (size_t i = 0; i < count; i++)
        decode_object(decoder, type, data + i * type_size(type, decoder->call->abi));
}

static void decode_member_at(struct decoder *decoder, const struct field *member,
                             const char *data) {
    label(decoder, member->name);
    if (member->access != ACCESS_VALUE) {
        decode_pointee(decoder, member->type, load_word(decoder, data, 0), member->length);
    } else if (!member->length && member->type->kind == TYPE_SCALAR) {
        emit_scalar(decoder, member->type, load(data, type_size(member->type, decoder->call->abi)));
    } else if (!member->length) {
        decode_object(decoder, member->type, data);
    } else if (member->type->kind == TYPE_STRING) {
        emit_padded_string(decoder, data, member->length);
    } else {
        emit_mark(decoder, VALUE_ARRAY);
        decode_elements(decoder, member->type, data, member->length);
        emit_mark(decoder, VALUE_END);
    }
}

void decode_members(struct decoder *decoder, const struct field *members, const char *data) {
    const char *outer = decoder->record;
    decoder->record = data;
    bool abbreviated = false;
    bool whole = decoder->options.unabbreviated;
    for (const struct field *member = members; member->name; member++) {
        if (!whole && member->minor) {
            abbreviated = true;
            while (member[1].minor)
                member++;
        } else if (!member->when || member->when(decoder)) {
            bool moved = decoder->call->abi == ABI_32 && member->offset32;
            decode_member_at(decoder, member, data + (moved ? member->offset32 : member->offset));
        }
    }
    if (abbreviated)
        emit_mark(decoder, VALUE_MORE);
    decoder->record = outer;
}

void decode_object(struct decoder *decoder, const struct type *type, const char *data) {
    size_t size = type_size(type, decoder->call->abi);
    if (type->kind == TYPE_SCALAR) {
        decode_scalar(decoder, type, load(data, size));
    } else if (type->kind == TYPE_RECORD) {
        type->contents(decoder, (struct bytes){.data = data, .size = size});
    } else {
        emit_mark(decoder, VALUE_STRUCT);
        decode_members(decoder, type->members, data);
        emit_mark(decoder, VALUE_END);
    }
}

static ALWAYS_INLINE void decode_string(struct decoder *decoder, uint64_t address, size_t limit) {
    struct bytes text = fetch_terminated(decoder, address, 1, limit + 1);
    if (text.size && text.data[text.size - 1] == '\0')
        emit_string(decoder, text.data, text.size - 1, 0);
    else if (text.size > limit)
        emit_string(decoder, text.data, limit, VALUE_IS_TRUNCATED);
    else
        emit_address(decoder, address);
}

static ALWAYS_INLINE void decode_buffer(struct decoder *decoder, const struct type *type,
                                        uint64_t address, uint64_t size) {
    size_t needed = MIN(size, (size_t)decoder->options.string_limit + 1);
    bool shallow = decoder->options.shallow;
    decoder->options.shallow = false;
    struct bytes bytes =
        fetch_some(decoder, address, decoder->whole_transfers ? MIN(size, INT32_MAX) : needed);
    decoder->options.shallow = shallow;
    if (address && bytes.size >= needed)
        emit_limited_string(decoder, bytes.data, size, type->options);
    else
        emit_address(decoder, address);
}

static void decode_fetched(struct decoder *decoder, const struct type *type, uint64_t address,
                           size_t size) {
    const char *data = fetch(decoder, address, size);
    if (!data) {
        emit_address(decoder, address);
    } else if (type->kind == TYPE_SCALAR) {
        emit_mark(decoder, VALUE_POINTEE);
        decode_object(decoder, type, data);
        emit_mark(decoder, VALUE_END);
    } else if (type->kind == TYPE_STRUCT) {
        decode_object(decoder, type, data);
    } else {
        type->contents(decoder, (struct bytes){data, size, address});
    }
}

static ALWAYS_INLINE void emit_pointee(struct decoder *decoder, const struct type *type,
                                       uint64_t address, uint64_t count) {
    switch (type->kind) {
    case TYPE_BUFFER:
        decode_buffer(decoder, type, address, count);
        break;
    case TYPE_PATH:
    case TYPE_STRING:
        decode_string(decoder, address,
                      type->size ? type->size - 1U : decoder->options.string_limit);
        break;
    case TYPE_POINTER:
        type->follow(decoder, address, count);
        break;
    case TYPE_BLOB:
        decode_fetched(decoder, type, address, MIN(count, type->size ? type->size : INT32_MAX));
        break;
    default:
        decode_fetched(decoder, type, address, type_size(type, decoder->call->abi));
    }
}

void decode_pointee(struct decoder *decoder, const struct type *type, uint64_t address,
                    uint64_t count) {
    emit_pointee(decoder, type, address, count);
}

static void decode_array_start(struct decoder *decoder, const struct type *type, uint64_t address,
                               uint64_t count, size_t limit) {
    struct array array;
    if (!open_array(decoder, &array, address, type_size(type, decoder->call->abi), count, limit))
        return;
    decode_elements(decoder, type, array.data, array.shown);
    close_array(decoder, &array);
}

void decode_array(struct decoder *decoder, const struct type *type, uint64_t address,
                  uint64_t count) {
    bool whole = decoder->options.unabbreviated || (decoder->recording && type->holds_descriptors);
    decode_array_start(decoder, type, address, count,
                       whole ? INT32_MAX : decoder->options.string_limit);
}

void decode_update(struct decoder *decoder, const struct type *type, const char *before,
                   const char *after) {
    emit_mark(decoder, VALUE_POINTEE);
    decode_object(decoder, type, before);
    if (after && memcmp(before, after, type_size(type, decoder->call->abi)) != 0) {
        emit_mark(decoder, VALUE_CHANGED);
        decode_object(decoder, type, after);
    }
    emit_mark(decoder, VALUE_END);
}

static void decode_updated_scalar(struct decoder *decoder, const struct type *type,
                                  uint64_t address) {
    size_t size = type_size(type, decoder->call->abi);
    const char *before = fetch_given(decoder, address, size);
    if (before)
        decode_update(decoder, type, before, fetch_returned(decoder, address, size));
}

// The kernel writes no more than the caller offered, whatever length it reports.
static bool count_pointed(struct decoder *decoder, uint64_t address, uint64_t *count) {
    const char *offered = fetch_earlier(decoder, address, sizeof(uint32_t));
    const char *reported = offered ? fetch(decoder, address, sizeof(uint32_t)) : nullptr;
    if (reported)
        *count = MIN(load(offered, sizeof(uint32_t)), load(reported, sizeof(uint32_t)));
    return reported != nullptr;
}

static void decode_pointer_argument(struct decoder *decoder, const struct field *field,
                                    uint64_t address) {
    const struct type *type = field->type;
    bool known = field->access != ACCESS_OUT ||
                 (field->filled ? field->filled(decoder) : succeeded(decoder));
    uint64_t count = argument(decoder, field->count_arg);
    if (field->count == COUNT_INT_ARGUMENT)
        count = (uint32_t)count;
    else if (field->count == COUNT_RESULT)
        count = MIN(count, (uint64_t)decoder->call->result);
    else if (field->count == COUNT_POINTED)
        known = known && count_pointed(decoder, count, &count);

    if (!known)
        emit_address(decoder, address);
    else if (field->length)
        decode_array_start(decoder, type, address, field->length, field->length);
    else if (field->count != COUNT_ONE && type->kind <= TYPE_RECORD)
        decode_array(decoder, type, address, count);
    else if (field->access == ACCESS_UPDATED && type->kind == TYPE_SCALAR)
        decode_updated_scalar(decoder, type, address);
    else
        emit_pointee(decoder, type, address, count);
}

static ALWAYS_INLINE void emit_argument(struct decoder *decoder,
                                        const struct arguments *arguments) {
    const struct field *field = arguments->field;
    decoder->arguments = arguments;
    if (field->when && !field->when(decoder))
        return;
    decoder->label = field->name;
    decoder->label_options = field->labelled ? VALUE_IS_LABELLED : 0;
    decoder->phase = field_is_late(field) ? PHASE_EXIT : PHASE_ENTRY;
    if (field->access == ACCESS_VALUE)
        emit_scalar(decoder, field->type, arguments->value);
    else
        decode_pointer_argument(decoder, field, arguments->value);
}

void decode_argument(struct decoder *decoder, const struct arguments *arguments) {
    emit_argument(decoder, arguments);
}

void decode_arguments(const struct call *call, enum phase phase, struct decode_options options,
                      struct emitter *emitter) {
    struct decoder decoder = {.call = call, .options = options, .emitter = emitter};
    struct arguments arguments;
    bool late = false;
    for (arguments_start(&arguments, call); arguments_next(&arguments);) {
        late = late || field_is_late(arguments.field);
        if (late == (phase == PHASE_EXIT))
            emit_argument(&decoder, &arguments);
        else if (late)
            break;
    }
}

void decode_all_arguments(const struct call *call, struct decode_options options,
                          struct emitter *emitter) {
    struct decoder decoder = {.call = call, .options = options, .emitter = emitter};
    struct arguments arguments;
    for (arguments_start(&arguments, call); arguments_next(&arguments);)
        emit_argument(&decoder, &arguments);
}

bool decode_starts_on_entry(const struct call *call) {
    const struct signature *signature = syscall_signature(call->syscall, call->abi);
    return signature->args ? !field_is_late(signature->args) : signature->raw_count > 0;
}

bool decode_awaits_exit(const struct call *call) {
    struct arguments arguments;
    for (arguments_start(&arguments, call); arguments_next(&arguments);)
        if (field_is_late(arguments.field))
            return true;
    return arguments.signature->note != nullptr;
}

void decode_result(const struct call *call, struct decode_options options,
                   struct emitter *emitter) {
    struct decoder decoder = {
        .call = call, .options = options, .phase = PHASE_EXIT, .emitter = emitter};
    const struct signature *signature = call_final_signature(call);
    decode_scalar(&decoder, signature->result ? signature->result : &type_ulong,
                  (uint64_t)call->result);
    if (signature->note) {
        emit_mark(&decoder, VALUE_NOTE);
        signature->note(&decoder);
        emit_mark(&decoder, VALUE_END);
    }
}
