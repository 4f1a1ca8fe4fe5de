// Futexes and the per-thread areas that go with them.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

enum { PRIVATE_FLAG = 128, REALTIME_FLAG = 256, OPERAND_IS_SHIFT = 8 };

static ENUM(wake_change, 4, NULL, NAMED(FUTEX_OP_SET, 0), NAMED(FUTEX_OP_ADD, 1),
            NAMED(FUTEX_OP_OR, 2), NAMED(FUTEX_OP_ANDN, 3), NAMED(FUTEX_OP_XOR, 4),
            NAMED(FUTEX_OP_OPARG_SHIFT, OPERAND_IS_SHIFT));
static ENUM(wake_test, 4, NULL, NAMED(FUTEX_OP_CMP_EQ, 0), NAMED(FUTEX_OP_CMP_NE, 1),
            NAMED(FUTEX_OP_CMP_LT, 2), NAMED(FUTEX_OP_CMP_LE, 3), NAMED(FUTEX_OP_CMP_GT, 4),
            NAMED(FUTEX_OP_CMP_GE, 5));
static ENUM(bitset, 4, NULL, NAMED(FUTEX_BITSET_MATCH_ANY, UINT32_MAX));
static FLAGS(rseq_flags, 4, "RSEQ_FLAG_???", NAMED(RSEQ_FLAG_UNREGISTER, 0x1),
             NAMED(RSEQ_FLAG_SLICE_EXT_DEFAULT_ON, 0x2));

static void decode_shifted(struct decoder *decoder, const struct type *type, uint64_t value,
                           const char *shift, const char *unknown) {
    emit_mark(decoder, VALUE_PHRASE);
    decode_scalar(decoder, type, value);
    emit_syntax(decoder, shift);
    if (unknown && !constant_find(type->constants, value)) {
        emit_mark(decoder, VALUE_COMMENT);
        emit_syntax(decoder, unknown);
        emit_mark(decoder, VALUE_END);
    }
    emit_mark(decoder, VALUE_END);
}

static void decode_wake_operation(struct decoder *decoder, uint64_t operation) {
    emit(decoder, &(struct value){.kind = VALUE_UNION, .number = operation});
    if (operation >> 28 & OPERAND_IS_SHIFT)
        decode_shifted(decoder, &type_wake_change, OPERAND_IS_SHIFT, "<<28", NULL);
    decode_shifted(decoder, &type_wake_change, operation >> 28 & 7, "<<28", "FUTEX_OP_???");
    decode_shifted(decoder, &type_xint, operation >> 12 & 0xfff, "<<12", NULL);
    decode_shifted(decoder, &type_wake_test, operation >> 24 & 15, "<<24", "FUTEX_OP_CMP_???");
    emit_number(decoder, RADIX_HEX, operation & 0xfff);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(wake_operation, 4, decode_wake_operation);

enum { RSEQ_SIZE = 32 }; // also its alignment

static void decode_rseq_cpu(struct decoder *decoder, uint64_t cpu) {
    if ((int)cpu == -1 || (int)cpu == -2)
        emit_constant(decoder, RADIX_SIGNED, cpu,
                      (int)cpu == -1 ? "RSEQ_CPU_ID_UNINITIALIZED"
                                     : "RSEQ_CPU_ID_REGISTRATION_FAILED");
    else
        emit_number(decoder, RADIX_SIGNED, cpu);
}
static SCALAR(rseq_cpu, 4, decode_rseq_cpu, .radix = RADIX_SIGNED);
static FLAGS(section_flags, 4, "RSEQ_CS_FLAG_???", NAMED(RSEQ_CS_FLAG_NO_RESTART_ON_PREEMPT, 0x1),
             NAMED(RSEQ_CS_FLAG_NO_RESTART_ON_SIGNAL, 0x2),
             NAMED(RSEQ_CS_FLAG_NO_RESTART_ON_MIGRATE, 0x4),
             NAMED(RSEQ_CS_FLAG_SLICE_EXT_AVAILABLE, 0x10),
             NAMED(RSEQ_CS_FLAG_SLICE_EXT_ENABLED, 0x20));
static STRUCT(slice_control, 4, MEMBER(request, uchar, 0), MEMBER(granted, uchar, 1),
              MEMBER(__reserved, xshort, 2));

static void decode_rseq(struct decoder *decoder, struct bytes area) {
    static const struct field members[] = {MEMBER(cpu_id_start, uint, 0),
                                           MEMBER(cpu_id, rseq_cpu, 4),
                                           MEMBER(rseq_cs, address, 8),
                                           MEMBER(flags, section_flags, 16),
                                           MEMBER(node_id, uint, 20),
                                           MEMBER(mm_cid, uint, 24),
                                           MEMBER(slice_ctrl, slice_control, 28),
                                           {0}};
    if (area.size < RSEQ_SIZE || area.address % RSEQ_SIZE) {
        emit_address(decoder, area.address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, members, area.data);
    decode_member(decoder, "__reserved", &type_xchar,
                  load(area.data + RSEQ_SIZE, area.size - RSEQ_SIZE));
    emit_mark(decoder, VALUE_END);
}
static BLOB(rseq, RSEQ_SIZE + 1, decode_rseq);

#define TWINS(name, number, ...)                                                                   \
    COMMAND(name##_PRIVATE, (number) | PRIVATE_FLAG, __VA_ARGS__),                                 \
        COMMAND(name, number, __VA_ARGS__)
// clang-format off
#define CLOCKED(name, number, ...) TWINS(name, number, __VA_ARGS__), \
    COMMAND(name##_PRIVATE|FUTEX_CLOCK_REALTIME, (number) | PRIVATE_FLAG | REALTIME_FLAG, \
            __VA_ARGS__), \
    COMMAND(name|FUTEX_CLOCK_REALTIME, (number) | REALTIME_FLAG, __VA_ARGS__)
// clang-format on
#define REQUEUE_ARGS ARG(val, uint), ARG(val2, uint), ARG(uaddr2, address)

static const struct commands futex_commands = {
    .selector = 1,
    .unknown = "FUTEX_???",
    ARGS(ARG(val, uint), ARG(timeout, address), ARG(uaddr2, address), ARG(val3, xint)),
    COMMANDS(TWINS(FUTEX_WAKE, 1, ARGS(ARG(val, uint))),
             CLOCKED(FUTEX_WAIT, 0, ARGS(ARG(val, uint), IN(timeout, timespec))),
             CLOCKED(FUTEX_WAIT_BITSET, 9,
                     ARGS(ARG(val, uint), IN(timeout, timespec), ARG(val3, bitset, REGISTER(5)))),
             TWINS(FUTEX_WAKE_BITSET, 10, ARGS(ARG(val, uint), ARG(val3, bitset, REGISTER(5)))),
             COMMAND(FUTEX_FD, 2, ARGS(ARG(val, uint))),
             TWINS(FUTEX_REQUEUE, 3, ARGS(REQUEUE_ARGS)),
             TWINS(FUTEX_CMP_REQUEUE, 4, ARGS(REQUEUE_ARGS, ARG(val3, uint))),
             TWINS(FUTEX_WAKE_OP, 5, ARGS(REQUEUE_ARGS, ARG(val3, wake_operation))),
             TWINS(FUTEX_LOCK_PI, 6, ARGS(IN(timeout, timespec, REGISTER(3)))),
             TWINS(FUTEX_UNLOCK_PI, 7, RAW_ARGS(0)), TWINS(FUTEX_TRYLOCK_PI, 8, RAW_ARGS(0)),
             CLOCKED(FUTEX_WAIT_REQUEUE_PI, 11,
                     ARGS(ARG(val, uint), IN(timeout, timespec), ARG(uaddr2, address))),
             TWINS(FUTEX_CMP_REQUEUE_PI, 12, ARGS(REQUEUE_ARGS, ARG(val3, uint))),
             CLOCKED(FUTEX_LOCK_PI2, 13, ARGS(IN(timeout, timespec, REGISTER(3)))))};

SYSCALL(futex, 0, ARGS(ARG(uaddr, address), ARG(futex_op, command)), SWITCH(futex_commands));
SYSCALL(set_robust_list, 0, ARGS(ARG(addr, address), ARG(length, ulong)));
SYSCALL(set_tid_address, 0, RETURNS(pid), ARGS(ARG(tidptr, address)));
SYSCALL(rseq, 0,
        ARGS(IN(rseq, rseq, BY_INT_ARG(1)), ARG(rseq_len, uint), ARG(flags, rseq_flags),
             ARG(sig, xint)));

UNDECODED(get_robust_list, 0, 3);
UNDECODED(futex_waitv, 0, 5);
UNDECODED(futex_wake, 0, 4);
UNDECODED(futex_wait, 0, 6);
UNDECODED(futex_requeue, 0, 4);
UNDECODED(rseq_slice_yield, 0, 0);
UNDECODED(futex_time64, 0, 6);
