// Scheduling and priorities.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

#include <sys/resource.h>

enum { LARGEST_CPU_SET = 128, RESET_ON_FORK = 0x40000000, IO_CLASS_SHIFT = 13 };

static void decode_cpu_set(struct decoder *decoder, struct bytes set) {
    emit_mark(decoder, VALUE_SET);
    for (size_t byte = 0; byte < MIN(set.size, LARGEST_CPU_SET); byte++)
        for (unsigned bits = (uint8_t)set.data[byte]; bits; bits &= bits - 1)
            emit_number(decoder, RADIX_UNSIGNED, 8 * byte + (size_t)__builtin_ctz(bits));
    if (set.size > LARGEST_CPU_SET)
        emit_mark(decoder, VALUE_MORE);
    emit_mark(decoder, VALUE_END);
}
BLOB(cpu_set, LARGEST_CPU_SET + 1, decode_cpu_set);

static ENUM(priority_scope, 4, "PRIO_???", NAMED(PRIO_PROCESS, 0), NAMED(PRIO_PGRP, 1),
            NAMED(PRIO_USER, 2));
static ENUM(io_scope, 4, "IOPRIO_WHO_???", NAMED(IOPRIO_WHO_PROCESS, 1), NAMED(IOPRIO_WHO_PGRP, 2),
            NAMED(IOPRIO_WHO_USER, 3));
static ENUM(io_class, 4, "IOPRIO_CLASS_???", NAMED(IOPRIO_CLASS_NONE, 0), NAMED(IOPRIO_CLASS_RT, 1),
            NAMED(IOPRIO_CLASS_BE, 2), NAMED(IOPRIO_CLASS_IDLE, 3));

static void decode_owner(struct decoder *decoder, uint64_t who) {
    enum syscall_id id = decoder->call->syscall->id;
    uint32_t scope =
        (uint32_t)argument(decoder, 0) - (id == SYSCALL_ioprio_get || id == SYSCALL_ioprio_set);
    decode_scalar(decoder,
                  scope == PRIO_PROCESS ? &type_pid
                  : scope == PRIO_PGRP  ? &type_pgid
                                        : &type_int,
                  who);
}
static SCALAR(owner, 4, decode_owner);

static void spell_io_priority(struct decoder *decoder, uint32_t priority) {
    emit_syntax(decoder, "IOPRIO_PRIO_VALUE(");
    decode_member(decoder, "class", &type_io_class, priority >> IO_CLASS_SHIFT);
    emit_syntax(decoder, ", ");
    decode_member(decoder, "level", &type_uint, priority % (1U << IO_CLASS_SHIFT));
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}

void decode_io_priority(struct decoder *decoder, enum radix radix, uint64_t priority) {
    open_formula(decoder, radix, priority);
    spell_io_priority(decoder, (uint32_t)priority);
}

static void decode_signed_io_priority(struct decoder *decoder, uint64_t priority) {
    decode_io_priority(decoder, RADIX_SIGNED, priority);
}
static SCALAR(io_priority, 4, decode_signed_io_priority, .radix = RADIX_SIGNED);

static void note_io_priority(struct decoder *decoder) {
    emit(decoder,
         &(struct value){.kind = VALUE_PHRASE, .options = VALUE_ONLY_NAMED | VALUE_KEEPS_STYLE});
    spell_io_priority(decoder, (uint32_t)decoder->call->result);
}

static ENUM(policy, 4, "SCHED_???", NAMED(SCHED_OTHER, 0), NAMED(SCHED_FIFO, 1), NAMED(SCHED_RR, 2),
            NAMED(SCHED_BATCH, 3), NAMED(SCHED_ISO, 4), NAMED(SCHED_IDLE, 5),
            NAMED(SCHED_DEADLINE, 6), NAMED(SCHED_EXT, 7));
static STRUCT(sched_param, 4, MEMBER(sched_priority, int, 0));

static bool resets_on_fork(uint64_t policy) {
    return policy <= INT32_MAX && (policy & RESET_ON_FORK);
}

static void decode_flagged_policy(struct decoder *decoder, uint64_t policy) {
    if (!resets_on_fork(policy)) {
        decode_scalar(decoder, &type_policy, policy);
        return;
    }
    uint64_t plain = policy & ~(uint64_t)RESET_ON_FORK;
    emit_symbolic(decoder, RADIX_HEX, policy);
    emit_constant(decoder, RADIX_HEX, RESET_ON_FORK, "SCHED_RESET_ON_FORK");
    emit_syntax(decoder, "|");
    decode_scalar(decoder, constant_find(type_policy.constants, plain) ? &type_policy : &type_xint,
                  plain);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(flagged_policy, 4, decode_flagged_policy);

static void note_policy(struct decoder *decoder) {
    uint64_t policy = (uint32_t)decoder->call->result;
    if (!resets_on_fork(policy) && !constant_find(type_policy.constants, policy))
        return;
    emit(decoder, &(struct value){.kind = VALUE_PHRASE, .options = VALUE_ALWAYS_NAMED});
    decode_flagged_policy(decoder, policy);
    emit_mark(decoder, VALUE_END);
}

enum { FIRST_ATTRIBUTES_SIZE = 48, ATTRIBUTES_SIZE = 56, KEEP_POLICY = 0x8, KEEP_PARAMS = 0x10 };

static FLAGS(sched_flags, 8, "SCHED_FLAG_???", NAMED(SCHED_FLAG_RESET_ON_FORK, 0x1),
             NAMED(SCHED_FLAG_RECLAIM, 0x2), NAMED(SCHED_FLAG_DL_OVERRUN, 0x4),
             NAMED(SCHED_FLAG_KEEP_POLICY, 0x8), NAMED(SCHED_FLAG_KEEP_PARAMS, 0x10),
             NAMED(SCHED_FLAG_UTIL_CLAMP_MIN, 0x20), NAMED(SCHED_FLAG_UTIL_CLAMP_MAX, 0x40));
static FLAGS(getattr_flags, 4, "SCHED_GETATTR_FLAG_???", NAMED(SCHED_GETATTR_FLAG_DL_DYNAMIC, 0x1));

// The members after `size`, but for those that the `kept` flags make the kernel ignore.
static void decode_attributes(struct decoder *decoder, struct bytes given, uint64_t kept,
                              bool clamps) {
    static const struct field parameters[] = {
        MEMBER(sched_nice, int, 16),       MEMBER(sched_priority, uint, 20),
        MEMBER(sched_runtime, uint64, 24), MEMBER(sched_deadline, uint64, 32),
        MEMBER(sched_period, uint64, 40),  {}};
    static const struct field limits[] = {
        MEMBER(sched_util_min, uint, 48), MEMBER(sched_util_max, uint, 52), {}};
    char data[ATTRIBUTES_SIZE] = {};
    memcpy(data, given.data, given.size);
    uint64_t flags = load(data + 8, sizeof(uint64_t));
    uint64_t policy = load(data + 4, sizeof(uint32_t));
    if (policy > INT32_MAX || !(flags & kept & (KEEP_POLICY | KEEP_PARAMS)))
        decode_member(decoder, "sched_policy", &type_policy, policy);
    decode_member(decoder, "sched_flags", &type_sched_flags, flags);
    if (!(flags & kept & KEEP_PARAMS))
        decode_members(decoder, parameters, data);
    if (clamps)
        decode_members(decoder, limits, data);
}

static void follow_new_attributes(struct decoder *decoder, uint64_t address, uint64_t) {
    struct bytes given = fetch_some(decoder, address, ATTRIBUTES_SIZE);
    uint64_t stated = given.size >= sizeof(uint32_t) ? load(given.data, sizeof(uint32_t)) : 0;
    uint64_t size = stated ? stated : FIRST_ATTRIBUTES_SIZE;
    if (given.size < MIN(size, ATTRIBUTES_SIZE)) {
        emit_address(decoder, address);
        return;
    }
    given.size = MIN(size, ATTRIBUTES_SIZE);
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "size", &type_uint, stated);
    if (size >= FIRST_ATTRIBUTES_SIZE)
        decode_attributes(decoder, given, KEEP_POLICY | KEEP_PARAMS, size >= ATTRIBUTES_SIZE);
    if (size > ATTRIBUTES_SIZE)
        emit_mark(decoder, VALUE_MORE);
    emit_mark(decoder, VALUE_END);
}

static void plan_attributes(struct capture_step *step, const struct detail *) {
    plan_bytes(step, ATTRIBUTES_SIZE);
}
static POINTER(new_attributes, follow_new_attributes, .plan = plan_attributes);

static void decode_present_attributes(struct decoder *decoder, struct bytes attributes) {
    if (!attributes.size) {
        emit_address(decoder, attributes.address);
        return;
    }
    uint64_t size = load(attributes.data, MIN(attributes.size, sizeof(uint32_t)));
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "size", &type_uint, size);
    if (size >= FIRST_ATTRIBUTES_SIZE)
        decode_attributes(decoder, attributes, 0, size >= ATTRIBUTES_SIZE);
    emit_mark(decoder, VALUE_END);
}
static BLOB(present_attributes, ATTRIBUTES_SIZE, decode_present_attributes);

// The kernel answers a size that it cannot take with its own.
static bool size_was_refused(const struct decoder *decoder) {
    return call_errno(decoder->call) == E2BIG;
}

static void follow_accepted_size(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *size = fetch(decoder, address, sizeof(uint32_t));
    if (!size)
        return;
    emit_mark(decoder, VALUE_CHANGED);
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "size", &type_uint, load(size, sizeof(uint32_t)));
    emit_mark(decoder, VALUE_END);
}
static POINTER(accepted_size, follow_accepted_size, .plan = plan_attributes);

SYSCALL(getpriority, 0, ARGS(ARG(which, priority_scope), ARG(who, owner)));
SYSCALL(setpriority, 0, FAILS(EACCES, EPERM),
        ARGS(ARG(which, priority_scope), ARG(who, owner), ARG(prio, int)));
SYSCALL(sched_yield, 0);
SYSCALL(sched_getaffinity, 0,
        ARGS(ARG(pid, pid), ARG(cpusetsize, uint), OUT(mask, cpu_set, BY_RESULT(1))));
SYSCALL(sched_setaffinity, 0, FAILS(EINVAL, EPERM),
        ARGS(ARG(pid, pid), ARG(cpusetsize, uint), IN(mask, cpu_set, BY_INT_ARG(1))));
SYSCALL(getcpu, 0, ARGS(OUT(cpu, uint), OUT(node, uint), ARG(tcache, address)));
SYSCALL(nice, 0, FAILS(EPERM), ARGS(ARG(increment, int)));
SYSCALL(ioprio_get, 0, NOTE(note_io_priority), ARGS(ARG(which, io_scope), ARG(who, owner)));
SYSCALL(ioprio_set, 0, FAILS(EPERM),
        ARGS(ARG(which, io_scope), ARG(who, owner), ARG(ioprio, io_priority)));

SYSCALL(sched_getparam, 0, ARGS(ARG(pid, pid), OUT(param, sched_param)));
SYSCALL(sched_setparam, 0, FAILS(EPERM), ARGS(ARG(pid, pid), IN(param, sched_param)));
SYSCALL(sched_getscheduler, 0, RETURNS(xlong), NOTE(note_policy), ARGS(ARG(pid, pid)));
SYSCALL(sched_setscheduler, 0, FAILS(EPERM),
        ARGS(ARG(pid, pid), ARG(policy, flagged_policy), IN(param, sched_param)));
SYSCALL(sched_get_priority_max, 0, ARGS(ARG(policy, policy)));
SYSCALL(sched_get_priority_min, 0, LIKE(sched_get_priority_max));
SYSCALL(sched_rr_get_interval, 0, ARGS(ARG(pid, pid), OUT(tp, timespec)));
SYSCALL(sched_rr_get_interval_time64, 0, ARGS(ARG(pid, pid), OUT(tp, timespec64)));
SYSCALL(sched_getattr, 0,
        ARGS(ARG(pid, pid), OUT(attr, present_attributes, BY_INT_ARG(2), .unproven = true),
             ARG(size, uint), ARG(flags, getattr_flags)));
SYSCALL(sched_setattr, 0, FAILS(EPERM, EBUSY),
        ARGS(ARG(pid, pid), IN(attr, new_attributes),
             OUT(attr, accepted_size, REGISTER(1), .when = size_was_refused,
                 .filled = size_was_refused),
             ARG(flags, xint)));
