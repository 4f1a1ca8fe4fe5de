#include "syscalls/description.h"

enum { NONE = -1 };

static const struct syscall *const by_id[SYSCALL_ID_COUNT] = {
#define NUMBERS(name, ...) &described_##name,
#include "syscalls/arch/x86_64/numbers.def"
#undef NUMBERS
    &described_unknown};

static const int16_t numbers[SYSCALL_ID_COUNT][2] = {
#define NUMBERS(name, x86_64, i386) {x86_64, i386},
#include "syscalls/arch/x86_64/numbers.def"
#undef NUMBERS
    {NONE, NONE}};

static const int16_t x32_numbers[SYSCALL_ID_COUNT] = {
#define X32_NUMBER(name, number) [SYSCALL_##name] = (number),
#include "syscalls/arch/x86_64/x32_numbers.def"
#undef X32_NUMBER
};

// Each entry is an id plus one. A call that an ABI lacks lands past the limit, out of reach.
#define SLOT(number, id) ((number) == NONE ? SYSCALL_NUMBER_LIMIT + (id) : (number))
static const uint16_t ids[ABI_COUNT][SYSCALL_NUMBER_LIMIT + SYSCALL_ID_COUNT] = {
#define NUMBERS(name, x86_64, i386)                                                                \
    [ABI_64][SLOT(x86_64, SYSCALL_##name)] = SYSCALL_##name + 1,                                   \
                          [ABI_X32][SLOT(x86_64, SYSCALL_##name)] = SYSCALL_##name + 1,            \
                          [ABI_32][SLOT(i386, SYSCALL_##name)] = SYSCALL_##name + 1,
#include "syscalls/arch/x86_64/numbers.def"
#undef NUMBERS
#define X32_NUMBER(name, number) [ABI_X32][number] = SYSCALL_##name + 1,
#include "syscalls/arch/x86_64/x32_numbers.def"
#undef X32_NUMBER
};

const struct syscall *syscall_by_id(enum syscall_id id) {
    return by_id[id];
}

const struct syscall *syscall_by_number(enum abi abi, uint64_t number) {
    unsigned entry = number < SYSCALL_NUMBER_LIMIT ? ids[abi][number] : 0;
    return by_id[entry ? entry - 1 : SYSCALL_UNKNOWN];
}

int syscall_number(enum abi abi, enum syscall_id id) {
    if (abi == ABI_X32 && x32_numbers[id])
        return x32_numbers[id];
    return numbers[id][abi == ABI_32];
}
