// System V IPC and POSIX message queues.
#include "syscalls/calls/spelling.h"

#include <fcntl.h>

enum { PERMISSION_BITS = 0777, HUGE_SHIFT = 26, NEW_LAYOUT = 0x100 };

static ENUM(key, 4, nullptr, NAMED(IPC_PRIVATE, 0));
static FLAGS(creation_options, 4, nullptr, NAMED(IPC_CREAT, 0x200), NAMED(IPC_EXCL, 0x400),
             NAMED(IPC_NOWAIT, 0x800));
static FLAGS(segment_options, 4, nullptr, NAMED(IPC_CREAT, 0x200), NAMED(IPC_EXCL, 0x400),
             NAMED(SHM_HUGETLB, 0x800), NAMED(SHM_NORESERVE, 0x1000));
static FLAGS(attach_flags, 4, "SHM_???", NAMED(SHM_RDONLY, 0x1000), NAMED(SHM_RND, 0x2000),
             NAMED(SHM_REMAP, 0x4000), NAMED(SHM_EXEC, 0x8000));
static FLAGS(semaphore_flags, 2, "SEM_???", NAMED(SEM_UNDO, 0x1000), NAMED(IPC_NOWAIT, 0x800));
static FLAGS(queue_flags, 4, "MSG_???", NAMED(MSG_NOERROR, 0x1000), NAMED(MSG_EXCEPT, 0x2000),
             NAMED(MSG_COPY, 0x4000), NAMED(IPC_NOWAIT, 0x800));
static TYPE(ipc_mode, .size = SIZES(4, 2), .radix = RADIX_OCTAL);

static void decode_creation(struct decoder *decoder, const struct type *options, uint64_t flags,
                            uint64_t huge) {
    uint64_t named = flags & ~(huge << HUGE_SHIFT | PERMISSION_BITS);
    open_union(decoder, flags);
    if (named)
        decode_scalar(decoder, options, named);
    if (huge) {
        emit_mark(decoder, VALUE_PHRASE);
        decode_member(decoder, "order", &type_uint, huge);
        emit_syntax(decoder, "<<");
        label(decoder, "shift");
        emit_constant(decoder, RADIX_UNSIGNED, HUGE_SHIFT, "SHM_HUGE_SHIFT");
        emit_mark(decoder, VALUE_END);
    }
    emit_number(decoder, RADIX_OCTAL, flags & PERMISSION_BITS);
    emit_mark(decoder, VALUE_END);
}

static void decode_creation_flags(struct decoder *decoder, uint64_t flags) {
    decode_creation(decoder, &type_creation_options, flags, 0);
}
static SCALAR(creation_flags, 4, decode_creation_flags);

static void decode_segment_flags(struct decoder *decoder, uint64_t flags) {
    decode_creation(decoder, &type_segment_options, flags, flags >> HUGE_SHIFT);
}
static SCALAR(segment_flags, 4, decode_segment_flags);

static void decode_operation(struct decoder *decoder, uint64_t operation) {
    if (!(operation & NEW_LAYOUT)) {
        decode_scalar(decoder, &type_command, operation);
        return;
    }
    open_union(decoder, operation);
    emit_constant(decoder, RADIX_HEX, NEW_LAYOUT, "IPC_64");
    decode_scalar(decoder, &type_command, operation ^ NEW_LAYOUT);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(operation, 4, decode_operation);

// IPC_SET reads only the members that can be changed.
static STRUCT(ownership, SIZES(48, 36), MEMBER(uid, uid, 4), MEMBER(gid, uid, 8),
              MEMBER(mode, ipc_mode, 20), MEMBER(key, uint, 0, .when = is_output),
              MEMBER(cuid, uid, 12, .when = is_output), MEMBER(cgid, uid, 16, .when = is_output));
static STRUCT(segment_status, SIZES(112, 84), MEMBER(shm_perm, ownership, 0),
              MEMBER(shm_segsz, ulong, 48, .offset32 = 36, .when = is_output),
              MEMBER(shm_cpid, pid, 80, .offset32 = 64, .when = is_output),
              MEMBER(shm_lpid, pid, 84, .offset32 = 68, .when = is_output),
              MEMBER(shm_nattch, ulong, 88, .offset32 = 72, .when = is_output),
              MEMBER(shm_atime, ulong, 56, .offset32 = 40, .when = is_output),
              MEMBER(shm_dtime, ulong, 64, .offset32 = 48, .when = is_output),
              MEMBER(shm_ctime, ulong, 72, .offset32 = 56, .when = is_output));
static STRUCT(queue_status, SIZES(120, 88), MEMBER(msg_perm, ownership, 0),
              MEMBER(msg_stime, ulong, 48, .offset32 = 36, .when = is_output),
              MEMBER(msg_rtime, ulong, 56, .offset32 = 44, .when = is_output),
              MEMBER(msg_ctime, ulong, 64, .offset32 = 52, .when = is_output),
              MEMBER(msg_qnum, ulong, 80, .offset32 = 64, .when = is_output),
              MEMBER(msg_qbytes, ulong, 88, .offset32 = 68),
              MEMBER(msg_lspid, pid, 96, .offset32 = 72, .when = is_output),
              MEMBER(msg_lrpid, pid, 100, .offset32 = 76, .when = is_output));
static STRUCT(set_status, SIZES(104, 64), MEMBER(sem_perm, ownership, 0),
              MEMBER(sem_otime, ulong, 48, .offset32 = 36, .when = is_output),
              MEMBER(sem_ctime, ulong, 64, .offset32 = 44, .when = is_output),
              MEMBER(sem_nsems, ulong, 80, .offset32 = 52, .when = is_output));
static STRUCT(segment_limits, SIZES(72, 36), MEMBER(shmmax, ulong, 0),
              MEMBER(shmmin, ulong, 8, .offset32 = 4), MEMBER(shmmni, ulong, 16, .offset32 = 8),
              MEMBER(shmseg, ulong, 24, .offset32 = 12), MEMBER(shmall, ulong, 32, .offset32 = 16));
static STRUCT(segment_use, SIZES(48, 24), MEMBER(used_ids, int, 0),
              MEMBER(shm_tot, ulong, 8, .offset32 = 4), MEMBER(shm_rss, ulong, 16, .offset32 = 8),
              MEMBER(shm_swp, ulong, 24, .offset32 = 12),
              MEMBER(swap_attempts, ulong, 32, .offset32 = 16),
              MEMBER(swap_successes, ulong, 40, .offset32 = 20));
static STRUCT(queue_limits, 32, MEMBER(msgpool, int, 0), MEMBER(msgmap, int, 4),
              MEMBER(msgmax, int, 8), MEMBER(msgmnb, int, 12), MEMBER(msgmni, int, 16),
              MEMBER(msgssz, int, 20), MEMBER(msgtql, int, 24), MEMBER(msgseg, ushort, 28));
static STRUCT(set_limits, 40, MEMBER(semmap, int, 0), MEMBER(semmni, int, 4),
              MEMBER(semmns, int, 8), MEMBER(semmnu, int, 12), MEMBER(semmsl, int, 16),
              MEMBER(semopm, int, 20), MEMBER(semume, int, 24), MEMBER(semusz, int, 28),
              MEMBER(semvmx, int, 32), MEMBER(semaem, int, 36));
static STRUCT(sembuf, 6, MEMBER(sem_num, ushort, 0), MEMBER(sem_op, short, 2),
              MEMBER(sem_flg, semaphore_flags, 4));

#define OPERATIONS(index, hint, name, status, limits, ...)                                         \
    {.selector = (index),                                                                          \
     .mask = ~(uint32_t)NEW_LAYOUT,                                                                \
     .unknown = (hint),                                                                            \
     ARGS(ARG(name, address)),                                                                     \
     COMMANDS(COMMAND(IPC_RMID, 0, ARGS(ARG(name, address))),                                      \
              COMMAND(IPC_SET, 1, ARGS(IN(name, status))),                                         \
              COMMAND(IPC_STAT, 2, ARGS(OUT(name, status))),                                       \
              COMMAND(IPC_INFO, 3, ARGS(OUT(name, limits))), __VA_ARGS__)}

static const struct commands segment_operations =
    OPERATIONS(1, "SHM_???", buf, segment_status, segment_limits,
               COMMAND(SHM_LOCK, 11, ARGS(ARG(buf, address))),
               COMMAND(SHM_UNLOCK, 12, ARGS(ARG(buf, address))),
               COMMAND(SHM_STAT, 13, ARGS(OUT(buf, segment_status))),
               COMMAND(SHM_STAT_ANY, 15, ARGS(OUT(buf, segment_status))),
               COMMAND(SHM_INFO, 14, ARGS(OUT(buf, segment_use))));
static const struct commands queue_operations =
    OPERATIONS(1, "MSG_???", buf, queue_status, queue_limits,
               COMMAND(MSG_STAT, 11, ARGS(OUT(buf, queue_status))),
               COMMAND(MSG_STAT_ANY, 13, ARGS(OUT(buf, queue_status))),
               COMMAND(MSG_INFO, 12, ARGS(OUT(buf, queue_limits))));
static const struct commands set_operations = OPERATIONS(
    2, "SEM_???", arg, set_status, set_limits, COMMAND(GETPID, 11, ARGS(ARG(arg, address))),
    COMMAND(GETVAL, 12, ARGS(ARG(arg, address))), COMMAND(GETALL, 13, ARGS(ARG(arg, address))),
    COMMAND(GETNCNT, 14, ARGS(ARG(arg, address))), COMMAND(GETZCNT, 15, ARGS(ARG(arg, address))),
    COMMAND(SETVAL, 16, ARGS(ARG(arg, address))), COMMAND(SETALL, 17, ARGS(ARG(arg, address))),
    COMMAND(SEM_STAT, 18, ARGS(OUT(arg, set_status))),
    COMMAND(SEM_STAT_ANY, 20, ARGS(OUT(arg, set_status))),
    COMMAND(SEM_INFO, 19, ARGS(OUT(arg, set_limits))));

static void follow_typed_text(struct decoder *decoder, uint64_t address, uint64_t) {
    size_t word = word_size(decoder);
    const char *type = fetch(decoder, address, word + 1);
    if (!type) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "mtype", &type_long, load(type, word));
    label(decoder, "mtext");
    decode_pointee(decoder, &type_buffer, address + word, argument(decoder, 2));
    emit_mark(decoder, VALUE_END);
}

static void plan_typed_text(struct capture_step *step, const struct detail *detail) {
    // The size leaves out the type, which no step can add, so this copies all that may be shown.
    if (detail->string_limit >= UINT16_MAX - sizeof(uint64_t))
        step->shape = CAPTURE_NOTHING;
    step->count = COUNT_ONE;
    step->unit = UINT16_MAX;
    step->limit = MIN(detail->string_limit, UINT16_MAX) + sizeof(uint64_t) + 1;
}
static POINTER(typed_text, follow_typed_text, .plan = plan_typed_text);

static FLAGS(queue_mode, LONG, "O_???", NAMED(O_NONBLOCK, O_NONBLOCK));
#define QUEUE_SIZES                                                                                \
    MEMBER(mq_maxmsg, long, 8, .offset32 = 4), MEMBER(mq_msgsize, long, 16, .offset32 = 8),        \
        MEMBER(mq_curmsgs, long, 24, .offset32 = 12)
static STRUCT(queue_attributes, SIZES(64, 32), MEMBER(mq_flags, queue_mode, 0), QUEUE_SIZES);
static STRUCT(first_attributes, SIZES(64, 32), MEMBER(mq_flags, xlong, 0), QUEUE_SIZES);

static bool creates(const struct decoder *decoder) {
    return argument(decoder, 1) & O_CREAT;
}

#define GET_ERRORS FAILS(ENOSPC, EACCES, ENOMEM)
#define WAIT_ERRORS FAILS(EINTR, EIDRM)
#define SEMOP_ARGS ARG(semid, int), IN(sops, sembuf, BY_INT_ARG(2)), ARG(nsops, uint)
#define SEND_ARGS                                                                                  \
    ARG(mqdes, fd), IN(msg_ptr, buffer, BY_ARG(2)), ARG(msg_len, ulong), ARG(msg_prio, uint)
#define RECEIVE_ARGS                                                                               \
    ARG(mqdes, fd), OUT(msg_ptr, buffer, BY_RESULT(2)), ARG(msg_len, ulong), OUT(msg_prio, uint)

SYSCALL(shmget, CLASS_IPC, GET_ERRORS,
        ARGS(ARG(key, key), ARG(size, ulong), ARG(shmflg, segment_flags)));
SYSCALL(shmat, CLASS_IPC | CLASS_MEMORY, RETURNS(xlong), FAILS(ENOMEM, EACCES),
        ARGS(ARG(shmid, int), ARG(shmaddr, address), ARG(shmflg, attach_flags)));
SYSCALL(shmdt, CLASS_IPC | CLASS_MEMORY, ARGS(ARG(shmaddr, address)));
SYSCALL(shmctl, CLASS_IPC, ARGS(ARG(shmid, int), ARG(op, operation)), SWITCH(segment_operations));
SYSCALL(semget, CLASS_IPC, GET_ERRORS,
        ARGS(ARG(key, key), ARG(nsems, int), ARG(semflg, creation_flags)));
SYSCALL(semop, CLASS_IPC, WAIT_ERRORS, ARGS(SEMOP_ARGS));
SYSCALL(semtimedop, CLASS_IPC, WAIT_ERRORS, ARGS(SEMOP_ARGS, IN(timeout, timespec)));
SYSCALL(semtimedop_time64, CLASS_IPC, WAIT_ERRORS, ARGS(SEMOP_ARGS, IN(timeout, timespec64)));
SYSCALL(semctl, CLASS_IPC, ARGS(ARG(semid, int), ARG(semnum, int), ARG(op, operation)),
        SWITCH(set_operations));
SYSCALL(msgget, CLASS_IPC, GET_ERRORS, ARGS(ARG(key, key), ARG(msgflg, creation_flags)));
SYSCALL(msgsnd, CLASS_IPC, WAIT_ERRORS,
        ARGS(ARG(msqid, int), IN(msgp, typed_text), ARG(msgsz, ulong), ARG(msgflg, queue_flags)));
SYSCALL(msgrcv, CLASS_IPC, WAIT_ERRORS,
        ARGS(ARG(msqid, int), OUT(msgp, typed_text), ARG(msgsz, ulong), ARG(msgtyp, long),
             ARG(msgflg, queue_flags)));
SYSCALL(msgctl, CLASS_IPC, ARGS(ARG(msqid, int), ARG(op, operation)), SWITCH(queue_operations));

SYSCALL(mq_open, CLASS_DESC, RETURNS(new_fd), FAILS(EACCES, EMFILE, ENOSPC),
        ARGS(IN(name, long_string), ARG(flags, open_flags), ARG(mode, permissions, .when = creates),
             IN(attr, first_attributes, .when = creates)));
SYSCALL(mq_unlink, 0, FAILS(EACCES, ENOENT), ARGS(IN(path, long_string)));
SYSCALL(mq_timedsend, CLASS_DESC, FAILS(EINTR), ARGS(SEND_ARGS, IN(abs_timeout, timespec)));
SYSCALL(mq_timedsend_time64, CLASS_DESC, FAILS(EINTR),
        ARGS(SEND_ARGS, IN(abs_timeout, timespec64)));
SYSCALL(mq_timedreceive, CLASS_DESC, FAILS(EINTR), ARGS(RECEIVE_ARGS, IN(abs_timeout, timespec)));
SYSCALL(mq_timedreceive_time64, CLASS_DESC, FAILS(EINTR),
        ARGS(RECEIVE_ARGS, IN(abs_timeout, timespec64)));
SYSCALL(mq_notify, CLASS_DESC, FAILS(EBUSY, ENOMEM), ARGS(ARG(mqdes, fd), IN(sevp, sigevent)));
SYSCALL(mq_getsetattr, CLASS_DESC,
        ARGS(ARG(mqdes, fd), IN(newattr, queue_attributes), OUT(oldattr, queue_attributes)));
