#include "syscalls/constants.h"

const struct constant *constant_find(const struct constants *constants, uint64_t value) {
    for (const struct constant *constant = constants->names; constant->name; constant++)
        if (constant->value == value)
            return constant;
    return nullptr;
}

void flags_split(const struct constants *flags, uint64_t value, struct flag_split *split) {
    size_t count = 0;
    split->unknown_field = false;
    if (flags->field) {
        split->names[0] = constant_find(flags->field, value & flags->field_mask);
        count = split->names[0] != nullptr;
        split->unknown_field = count == 0 && (value & flags->field_mask) != 0;
    } else if (value == 0 && flags->names[0].value == 0) {
        split->names[count++] = flags->names;
    }
    uint64_t rest = value & ~(flags->field_mask | flags->shifted_mask);
    for (const struct constant *flag = flags->names; rest && flag->name; flag++) {
        if ((rest & flag->value) == flag->value && flag->value) {
            split->names[count++] = flag;
            rest &= ~flag->value;
        }
    }
    split->count = count;
    split->rest = rest;
}
