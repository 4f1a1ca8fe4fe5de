// Walks over a call's arguments, through the commands that they select.
#pragma once

#include "syscalls/description.h"

struct arguments {
    const struct call *call;
    const struct signature *signature;
    const struct command *command; // that `signature` selects; null if none or unknown
    const struct field *next;
    uint8_t next_register;
    uint8_t raw_left;
    // The present argument.
    const struct field *field;
    uint8_t index; // its register
    uint64_t value;
};

static inline size_t type_size(const struct type *type, enum abi abi) {
    return abi == ABI_32 && type->size32 ? type->size32 : type->size;
}

static inline const struct signature *syscall_signature(const struct syscall *syscall,
                                                        enum abi abi) {
    if (abi == ABI_32 && syscall->borrowed32)
        return syscall->borrowed32;
    return syscall->borrowed ? syscall->borrowed : &syscall->signature;
}

static inline uint32_t commands_mask(const struct commands *commands) {
    return commands->mask ? commands->mask : UINT32_MAX;
}

// Null if the call's selector matches none.
const struct command *commands_find(const struct commands *commands, const struct call *call);

// Moves on to the raw arguments or to those of a command. Null at the end.
const struct field *arguments_continue(struct arguments *arguments);

static inline void arguments_enter(struct arguments *arguments, const struct signature *signature) {
    arguments->signature = signature;
    arguments->next = signature->args;
    arguments->raw_left = signature->raw_count;
    arguments->command =
        signature->commands ? commands_find(signature->commands, arguments->call) : nullptr;
}

static inline void arguments_start(struct arguments *arguments, const struct call *call) {
    arguments->call = call;
    arguments->next_register = 0;
    arguments_enter(arguments, syscall_signature(call->syscall, call->abi));
}

static inline bool arguments_next(struct arguments *arguments) {
    const struct field *field = arguments->next;
    if (field && field->name)
        arguments->next++;
    else if (arguments->raw_left || arguments->signature->commands)
        field = arguments_continue(arguments);
    else
        return false;
    if (!field)
        return false;
    const struct call *call = arguments->call;
    unsigned index = field->position ? field->position - 1U : arguments->next_register;
    if (index >= SYSCALL_MAX_ARGS)
        return false;
    arguments->field = field;
    arguments->index = (uint8_t)index;
    arguments->value = call->args[index++];
    if (UNLIKELY(call->abi == ABI_32) && field->access == ACCESS_VALUE &&
        type_size(field->type, ABI_32) == sizeof(uint64_t) && index < SYSCALL_MAX_ARGS)
        arguments->value |= call->args[index++] << 32;
    arguments->next_register = (uint8_t)index;
    return true;
}

// The signature whose result and note apply: that of the call's command, if it has one.
const struct signature *call_final_signature(const struct call *call);

// Whether a successful result is a count or the like, with nothing to decode.
static inline bool result_is_plain(const struct call *call) {
    const struct signature *signature = syscall_signature(call->syscall, call->abi);
    if (signature->commands)
        signature = call_final_signature(call);
    return !signature->result && !signature->note && call->result >= 0;
}

// Whether text shows the argument, and all after it, only once the call has returned.
static inline bool field_is_late(const struct field *field) {
    return field->access >= ACCESS_OUT;
}

// Whether the detail asks for the memory that the argument points to.
static inline bool field_is_wanted(const struct field *field, const struct detail *detail) {
    if (field->access == ACCESS_VALUE)
        return false;
    return detail->memory || (detail->files && field->type->holds_descriptors) ||
           ((detail->paths || detail->files) && field->type->kind == TYPE_PATH);
}
