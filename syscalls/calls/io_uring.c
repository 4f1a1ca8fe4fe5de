// Setting up and entering io_uring's rings. What passes through them is not a call, and is unseen.
#include "syscalls/calls/layouts.h"

enum { ATTACHES = 0x20, EXTENDED = 0x8, EXTENSION_REGISTERED = 0x40, EXTENSION_SIZE = 24 };

static FLAGS(ring_flags, 4, "IORING_SETUP_???", NAMED(IORING_SETUP_IOPOLL, 0x1),
             NAMED(IORING_SETUP_SQPOLL, 0x2), NAMED(IORING_SETUP_SQ_AFF, 0x4),
             NAMED(IORING_SETUP_CQSIZE, 0x8), NAMED(IORING_SETUP_CLAMP, 0x10),
             NAMED(IORING_SETUP_ATTACH_WQ, 0x20), NAMED(IORING_SETUP_R_DISABLED, 0x40),
             NAMED(IORING_SETUP_SUBMIT_ALL, 0x80), NAMED(IORING_SETUP_COOP_TASKRUN, 0x100),
             NAMED(IORING_SETUP_TASKRUN_FLAG, 0x200), NAMED(IORING_SETUP_SQE128, 0x400),
             NAMED(IORING_SETUP_CQE32, 0x800), NAMED(IORING_SETUP_SINGLE_ISSUER, 0x1000),
             NAMED(IORING_SETUP_DEFER_TASKRUN, 0x2000), NAMED(IORING_SETUP_NO_MMAP, 0x4000),
             NAMED(IORING_SETUP_REGISTERED_FD_ONLY, 0x8000),
             NAMED(IORING_SETUP_NO_SQARRAY, 0x10000), NAMED(IORING_SETUP_HYBRID_IOPOLL, 0x20000),
             NAMED(IORING_SETUP_CQE_MIXED, 0x40000), NAMED(IORING_SETUP_SQE_MIXED, 0x80000),
             NAMED(IORING_SETUP_SQ_REWIND, 0x100000));
static FLAGS(features, 4, "IORING_FEAT_???", NAMED(IORING_FEAT_SINGLE_MMAP, 0x1),
             NAMED(IORING_FEAT_NODROP, 0x2), NAMED(IORING_FEAT_SUBMIT_STABLE, 0x4),
             NAMED(IORING_FEAT_RW_CUR_POS, 0x8), NAMED(IORING_FEAT_CUR_PERSONALITY, 0x10),
             NAMED(IORING_FEAT_FAST_POLL, 0x20), NAMED(IORING_FEAT_POLL_32BITS, 0x40),
             NAMED(IORING_FEAT_SQPOLL_NONFIXED, 0x80), NAMED(IORING_FEAT_EXT_ARG, 0x100),
             NAMED(IORING_FEAT_NATIVE_WORKERS, 0x200), NAMED(IORING_FEAT_RSRC_TAGS, 0x400),
             NAMED(IORING_FEAT_CQE_SKIP, 0x800), NAMED(IORING_FEAT_LINKED_FILE, 0x1000),
             NAMED(IORING_FEAT_REG_REG_RING, 0x2000), NAMED(IORING_FEAT_RECVSEND_BUNDLE, 0x4000),
             NAMED(IORING_FEAT_MIN_TIMEOUT, 0x8000), NAMED(IORING_FEAT_RW_ATTR, 0x10000),
             NAMED(IORING_FEAT_NO_IOWAIT, 0x20000));
static FLAGS(enter_flags, 4, "IORING_ENTER_???", NAMED(IORING_ENTER_GETEVENTS, 0x1),
             NAMED(IORING_ENTER_SQ_WAKEUP, 0x2), NAMED(IORING_ENTER_SQ_WAIT, 0x4),
             NAMED(IORING_ENTER_EXT_ARG, 0x8), NAMED(IORING_ENTER_REGISTERED_RING, 0x10),
             NAMED(IORING_ENTER_ABS_TIMER, 0x20), NAMED(IORING_ENTER_EXT_ARG_REG, 0x40),
             NAMED(IORING_ENTER_NO_IOWAIT, 0x80));

static STRUCT(submission_offsets, 40, MEMBER(head, uint, 0), MEMBER(tail, uint, 4),
              MEMBER(ring_mask, uint, 8), MEMBER(ring_entries, uint, 12), MEMBER(flags, uint, 16),
              MEMBER(dropped, uint, 20), MEMBER(array, uint, 24), MEMBER(resv1, spare32, 28),
              MEMBER(user_addr, xint64, 32));
static STRUCT(completion_offsets, 40, MEMBER(head, uint, 0), MEMBER(tail, uint, 4),
              MEMBER(ring_mask, uint, 8), MEMBER(ring_entries, uint, 12),
              MEMBER(overflow, uint, 16), MEMBER(cqes, uint, 20), MEMBER(flags, uint, 24),
              MEMBER(resv1, spare32, 28), MEMBER(user_addr, xint64, 32));
WHEN_SET(attaches, 8, 4, ATTACHES)
SPARES(setup_spares, xint, 12);
static const struct field asked[] = {
    MEMBER(flags, ring_flags, 8),     MEMBER(sq_thread_cpu, xint, 12),
    MEMBER(sq_thread_idle, uint, 16), MEMBER(wq_fd, fd, 24, .when = attaches),
    MEMBER(resv, setup_spares, 28),   {}};
static const struct field granted[] = {MEMBER(sq_entries, uint, 0),
                                       MEMBER(cq_entries, uint, 4),
                                       MEMBER(features, features, 20),
                                       MEMBER(sq_off, submission_offsets, 40),
                                       MEMBER(cq_off, completion_offsets, 80),
                                       {}};
EXCHANGED(parameters, 120, asked, granted, .holds_descriptors = true);

static void decode_extension(struct decoder *decoder, struct bytes extension) {
    if (argument(decoder, 5) != EXTENSION_SIZE) {
        emit_address(decoder, extension.address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "sigmask");
    decode_pointee(decoder, &type_sized_sigset, load(extension.data, 8),
                   load(extension.data + 8, 4));
    decode_members(decoder, FIELDS(MEMBER(sigmask_sz, uint, 8), MEMBER(min_wait_usec, uint, 12)),
                   extension.data);
    label(decoder, "ts");
    decode_pointee(decoder, &type_timespec64, load(extension.data + 16, 8), 1);
    emit_mark(decoder, VALUE_END);
}
static RECORD(extension, EXTENSION_SIZE, decode_extension, .follows_pointers = true);

static const struct commands last_arguments = {
    .selector = 3,
    .mask = EXTENDED | EXTENSION_REGISTERED,
    ARGS(IN(sigset, sized_sigset, BY_ARG(5)), ARG(sigsetsize, ulong)),
    COMMANDS(COMMAND(extended, EXTENDED, ARGS(IN(arg, extension), ARG(argsz, ulong))),
             COMMAND(registered, EXTENSION_REGISTERED, ARGS(ARG(arg, ulong), ARG(argsz, ulong))))};

SYSCALL(io_uring_setup, CLASS_DESC, RETURNS(new_fd), FAILS(ENOMEM, EPERM, EMFILE),
        ARGS(ARG(entries, uint), UPDATED(params, parameters)));
SYSCALL(io_uring_enter, CLASS_DESC | CLASS_SIGNAL, FAILS(EINTR, EAGAIN, EBUSY),
        ARGS(ARG(fd, fd), ARG(to_submit, uint), ARG(min_complete, uint), ARG(flags, enter_flags)),
        SWITCH(last_arguments));
