// Futexes and the per-thread areas that go with them.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

enum { OPERATION_MASK = 0x7f, OPERAND_IS_SHIFT = 8, MOST_WAITERS = 128 };

// The commonest come first.
// clang-format off
static ENUM(futex_operation, 4, "FUTEX_???",
    NAMED(FUTEX_WAKE_PRIVATE, 129), NAMED(FUTEX_WAIT_PRIVATE, 128),
    NAMED(FUTEX_WAIT_BITSET_PRIVATE|FUTEX_CLOCK_REALTIME, 393),
    NAMED(FUTEX_WAIT_BITSET_PRIVATE, 137), NAMED(FUTEX_WAIT, 0), NAMED(FUTEX_WAKE, 1),
    NAMED(FUTEX_FD, 2), NAMED(FUTEX_REQUEUE, 3), NAMED(FUTEX_CMP_REQUEUE, 4),
    NAMED(FUTEX_WAKE_OP, 5), NAMED(FUTEX_LOCK_PI, 6), NAMED(FUTEX_UNLOCK_PI, 7),
    NAMED(FUTEX_TRYLOCK_PI, 8), NAMED(FUTEX_WAIT_BITSET, 9), NAMED(FUTEX_WAKE_BITSET, 10),
    NAMED(FUTEX_WAIT_REQUEUE_PI, 11), NAMED(FUTEX_CMP_REQUEUE_PI, 12),
    NAMED(FUTEX_LOCK_PI2, 13), NAMED(FUTEX_FD|FUTEX_PRIVATE_FLAG, 130),
    NAMED(FUTEX_REQUEUE_PRIVATE, 131), NAMED(FUTEX_CMP_REQUEUE_PRIVATE, 132),
    NAMED(FUTEX_WAKE_OP_PRIVATE, 133), NAMED(FUTEX_LOCK_PI_PRIVATE, 134),
    NAMED(FUTEX_UNLOCK_PI_PRIVATE, 135), NAMED(FUTEX_TRYLOCK_PI_PRIVATE, 136),
    NAMED(FUTEX_WAKE_BITSET_PRIVATE, 138), NAMED(FUTEX_WAIT_REQUEUE_PI_PRIVATE, 139),
    NAMED(FUTEX_CMP_REQUEUE_PI_PRIVATE, 140), NAMED(FUTEX_LOCK_PI2_PRIVATE, 141),
    NAMED(FUTEX_WAIT|FUTEX_CLOCK_REALTIME, 256),
    NAMED(FUTEX_WAIT_BITSET|FUTEX_CLOCK_REALTIME, 265),
    NAMED(FUTEX_WAIT_REQUEUE_PI|FUTEX_CLOCK_REALTIME, 267),
    NAMED(FUTEX_WAIT_PRIVATE|FUTEX_CLOCK_REALTIME, 384),
    NAMED(FUTEX_WAIT_REQUEUE_PI_PRIVATE|FUTEX_CLOCK_REALTIME, 395),
    NAMED(FUTEX_UNLOCK_WAKE_LIST64, 513), NAMED(FUTEX_UNLOCK_PI_LIST64, 519),
    NAMED(FUTEX_UNLOCK_BITSET_LIST64, 522), NAMED(FUTEX_UNLOCK_WAKE_LIST64_PRIVATE, 641),
    NAMED(FUTEX_UNLOCK_PI_LIST64_PRIVATE, 647), NAMED(FUTEX_UNLOCK_BITSET_LIST64_PRIVATE, 650),
    NAMED(FUTEX_UNLOCK_WAKE_LIST32, 0x601), NAMED(FUTEX_UNLOCK_PI_LIST32, 0x607),
    NAMED(FUTEX_UNLOCK_BITSET_LIST32, 0x60a), NAMED(FUTEX_UNLOCK_WAKE_LIST32_PRIVATE, 0x681),
    NAMED(FUTEX_UNLOCK_PI_LIST32_PRIVATE, 0x687),
    NAMED(FUTEX_UNLOCK_BITSET_LIST32_PRIVATE, 0x68a));
// clang-format on

static ENUM(wake_change, 4, nullptr, NAMED(FUTEX_OP_SET, 0), NAMED(FUTEX_OP_ADD, 1),
            NAMED(FUTEX_OP_OR, 2), NAMED(FUTEX_OP_ANDN, 3), NAMED(FUTEX_OP_XOR, 4),
            NAMED(FUTEX_OP_OPARG_SHIFT, OPERAND_IS_SHIFT));
static ENUM(wake_test, 4, nullptr, NAMED(FUTEX_OP_CMP_EQ, 0), NAMED(FUTEX_OP_CMP_NE, 1),
            NAMED(FUTEX_OP_CMP_LT, 2), NAMED(FUTEX_OP_CMP_LE, 3), NAMED(FUTEX_OP_CMP_GT, 4),
            NAMED(FUTEX_OP_CMP_GE, 5));
static ENUM(bitset, 4, nullptr, NAMED(FUTEX_BITSET_MATCH_ANY, UINT32_MAX));
static ENUM(wide_bitset, LONG, nullptr, NAMED(FUTEX_BITSET_MATCH_ANY, UINT32_MAX));
static FLAGS_WITH(waiter_flags, 4, nullptr,
                  NAMES(NAMED(FUTEX2_NUMA, 0x4), NAMED(FUTEX2_MPOL, 0x8),
                        NAMED(FUTEX2_PRIVATE, 0x80)),
                  .field_mask = 3,
                  .field = TABLE(nullptr,
                                 NAMES(NAMED(FUTEX2_SIZE_U8, 0), NAMED(FUTEX2_SIZE_U16, 1),
                                       NAMED(FUTEX2_SIZE_U32, 2), NAMED(FUTEX2_SIZE_U64, 3))));

static void decode_wake_part(struct decoder *decoder, const struct type *type, uint64_t value,
                             const char *shift, const char *unknown) {
    decode_shifted(decoder, type, value, shift);
    bool named = constant_find(type->constants, value);
    emit(decoder, &(struct value){.kind = VALUE_COMMENT, .options = named ? VALUE_ONLY_RAW : 0});
    emit_syntax(decoder, unknown);
    emit_mark(decoder, VALUE_END);
}

static void decode_wake_operation(struct decoder *decoder, uint64_t operation) {
    open_union(decoder, operation);
    if (operation >> 28 & OPERAND_IS_SHIFT)
        decode_shifted(decoder, &type_wake_change, OPERAND_IS_SHIFT, "<<28");
    decode_wake_part(decoder, &type_wake_change, operation >> 28 & 7, "<<28", "FUTEX_OP_???");
    decode_shifted(decoder, &type_xint, operation >> 12 & 0xfff, "<<12");
    decode_wake_part(decoder, &type_wake_test, operation >> 24 & 15, "<<24", "FUTEX_OP_CMP_???");
    emit_number(decoder, RADIX_HEX, operation & 0xfff);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(wake_operation, 4, decode_wake_operation);

WHEN_SET(has_reserved, 20, sizeof(uint32_t), UINT32_MAX)
static STRUCT(waiter, 24, MEMBER(val, xint64, 0), MEMBER(uaddr, address64, 8),
              MEMBER(flags, waiter_flags, 16), MEMBER(__reserved, xint, 20, .when = has_reserved));

static void follow_waiters(struct decoder *decoder, uint64_t address, uint64_t count) {
    struct decode_options options = decoder->options;
    decoder->options.string_limit = (uint32_t)MIN(element_limit(decoder), MOST_WAITERS);
    decoder->options.unabbreviated = false;
    decode_array(decoder, &type_waiter, address, count);
    decoder->options = options;
}

static void plan_waiters(struct capture_step *step, const struct detail *) {
    step->unit = type_waiter.size;
    step->limit = (MOST_WAITERS + 1) * type_waiter.size;
}
static POINTER(waiters, follow_waiters, .plan = plan_waiters);

#define REQUEUE_ARGS ARG(val, uint), ARG(val2, uint), ARG(uaddr2, address)
#define FUTEX(call, time)                                                                          \
    static const struct commands call##_commands = {                                               \
        .selector = 1,                                                                             \
        .mask = OPERATION_MASK,                                                                    \
        ARGS(ARG(val, uint), ARG(timeout, address), ARG(uaddr2, address), ARG(val3, xint)),        \
        COMMANDS(                                                                                  \
            COMMAND(FUTEX_WAKE, 1, ARGS(ARG(val, uint))),                                          \
            COMMAND(FUTEX_WAIT, 0, ARGS(ARG(val, uint), IN(timeout, time))),                       \
            COMMAND(FUTEX_WAIT_BITSET, 9,                                                          \
                    ARGS(ARG(val, uint), IN(timeout, time), ARG(val3, bitset, REGISTER(5)))),      \
            COMMAND(FUTEX_WAKE_BITSET, 10, ARGS(ARG(val, uint), ARG(val3, bitset, REGISTER(5)))),  \
            COMMAND(FUTEX_FD, 2, ARGS(ARG(val, uint))),                                            \
            COMMAND(FUTEX_REQUEUE, 3, ARGS(REQUEUE_ARGS)),                                         \
            COMMAND(FUTEX_CMP_REQUEUE, 4, ARGS(REQUEUE_ARGS, ARG(val3, uint))),                    \
            COMMAND(FUTEX_WAKE_OP, 5, ARGS(REQUEUE_ARGS, ARG(val3, wake_operation))),              \
            COMMAND(FUTEX_LOCK_PI, 6, ARGS(IN(timeout, time, REGISTER(3)))),                       \
            COMMAND(FUTEX_UNLOCK_PI, 7), COMMAND(FUTEX_TRYLOCK_PI, 8),                             \
            COMMAND(FUTEX_WAIT_REQUEUE_PI, 11,                                                     \
                    ARGS(ARG(val, uint), IN(timeout, time), ARG(uaddr2, address))),                \
            COMMAND(FUTEX_CMP_REQUEUE_PI, 12, ARGS(REQUEUE_ARGS, ARG(val3, uint))),                \
            COMMAND(FUTEX_LOCK_PI2, 13, ARGS(IN(timeout, time, REGISTER(3)))))};                   \
    SYSCALL(call, 0, ARGS(ARG(uaddr, address), ARG(futex_op, futex_operation)),                    \
            SWITCH(call##_commands))

FUTEX(futex, timespec);
FUTEX(futex_time64, timespec64);
SYSCALL(futex_wake, 0,
        ARGS(ARG(uaddr, address), ARG(mask, wide_bitset), ARG(nr, int), ARG(flags, waiter_flags)));
SYSCALL(futex_wait, 0,
        ARGS(ARG(uaddr, address), ARG(val, ulong), ARG(mask, wide_bitset), ARG(flags, waiter_flags),
             IN(timeout, timespec64), ARG(clockid, clock)));
SYSCALL(futex_waitv, 0,
        ARGS(IN(waiters, waiters, BY_INT_ARG(1)), ARG(nr_futexes, uint), ARG(flags, xint),
             IN(timeout, timespec64), ARG(clockid, clock)));
SYSCALL(futex_requeue, 0,
        ARGS(IN(waiters, waiter, .length = 2), ARG(flags, xint), ARG(nr_wake, int),
             ARG(nr_requeue, int)));
SYSCALL(set_robust_list, 0, ARGS(ARG(addr, address), ARG(length, ulong)));
SYSCALL(get_robust_list, 0, ARGS(ARG(pid, pid), OUT(head_ptr, address), OUT(len_ptr, ulong)));
SYSCALL(set_tid_address, 0, RETURNS(pid), ARGS(ARG(tidptr, address)));
