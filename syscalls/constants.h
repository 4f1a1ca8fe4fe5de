// Names for numbers and for bits.
#pragma once

#include "base/common.h"

struct constant {
    const char *name;
    size_t name_length;
    uint64_t value;
};

// Tables are static: an output may know one by its address.
struct constants {
    // Ends with a null name. Flags stand in the order in which they are shown; a first flag of
    // value 0 names the empty set.
    const struct constant *names;
    const char *unknown; // "O_???": said of a number that has no name; may be null
    // Flags only: the bits of `field_mask` hold one of `field`, which is shown first.
    const struct constants *field;
    uint64_t field_mask;
    // Flags only: the bits of `shifted_mask` hold a number, shown last as `21<<SHIFT_NAME`.
    const char *shift_name;
    uint64_t shifted_mask;
};

// Null if the number has no name.
const struct constant *constant_find(const struct constants *constants, uint64_t value);

struct flag_split {
    bool unknown_field; // the table has a field, whose value has no name
    uint64_t rest;      // bits that belong to no name, field or shifted number
    size_t count;
    const struct constant *names[65];
};

void flags_split(const struct constants *flags, uint64_t value, struct flag_split *split);
