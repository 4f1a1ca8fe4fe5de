// Descriptor control and file locks.
#include "syscalls/calls/spelling.h"

#include <signal.h>

static FLAGS(fd_flags, 4, "FD_???", NAMED(FD_CLOEXEC, 1));
static FLAGS(returned_fd_flags, 4, nullptr, NAMED(FD_CLOEXEC, 1));
static FLAGS(seals, LONG, "F_SEAL_???", NAMED(F_SEAL_SEAL, 0x1), NAMED(F_SEAL_SHRINK, 0x2),
             NAMED(F_SEAL_GROW, 0x4), NAMED(F_SEAL_WRITE, 0x8), NAMED(F_SEAL_FUTURE_WRITE, 0x10),
             NAMED(F_SEAL_EXEC, 0x20));
static FLAGS(flock_operation, 4, "LOCK_???", NAMED(LOCK_SH, 0x1), NAMED(LOCK_EX, 0x2),
             NAMED(LOCK_NB, 0x4), NAMED(LOCK_UN, 0x8), NAMED(LOCK_MAND, 0x20), NAMED(LOCK_RW, 0xc0),
             NAMED(LOCK_READ, 0x40), NAMED(LOCK_WRITE, 0x80));
#define LOCK_TYPES                                                                                 \
    NAMED(F_RDLCK, 0), NAMED(F_WRLCK, 1), NAMED(F_UNLCK, 2), NAMED(F_EXLCK, 4), NAMED(F_SHLCK, 8)
static ENUM(lock_type, 2, "F_???", LOCK_TYPES);
static ENUM(lease, LONG, "F_???", LOCK_TYPES);
RESIZED(lock_whence, whence, 2);

static FLAGS(directory_events, LONG, "DN_???", NAMED(DN_ACCESS, 0x1), NAMED(DN_MODIFY, 0x2),
             NAMED(DN_CREATE, 0x4), NAMED(DN_DELETE, 0x8), NAMED(DN_RENAME, 0x10),
             NAMED(DN_ATTRIB, 0x20), NAMED(DN_MULTISHOT, 0x80000000));
static ENUM(owner_kind, 4, "F_OWNER_???", NAMED(F_OWNER_TID, 0), NAMED(F_OWNER_PID, 1),
            NAMED(F_OWNER_PGRP, 2));
static ENUM(write_hint, 8, "RWH_WRITE_LIFE_???", NAMED(RWH_WRITE_LIFE_NOT_SET, 0),
            NAMED(RWH_WRITE_LIFE_NONE, 1), NAMED(RWH_WRITE_LIFE_SHORT, 2),
            NAMED(RWH_WRITE_LIFE_MEDIUM, 3), NAMED(RWH_WRITE_LIFE_LONG, 4),
            NAMED(RWH_WRITE_LIFE_EXTREME, 5));
static STRUCT(owner, 8, MEMBER(type, owner_kind, 0), MEMBER(pid, pid, 4));
static STRUCT(delegation, 8, MEMBER(d_flags, xint, 0), MEMBER(d_type, lock_type, 4),
              MEMBER(__pad, xshort, 6));
static STRUCT(flock64, SIZES(32, 24), MEMBER(l_type, lock_type, 0),
              MEMBER(l_whence, lock_whence, 2), MEMBER(l_start, int64, 8, .offset32 = 4),
              MEMBER(l_len, int64, 16, .offset32 = 12),
              MEMBER(l_pid, pid, 24, .offset32 = 20, .when = is_output));
static STRUCT(flock, SIZES(32, 16), MEMBER(l_type, lock_type, 0), MEMBER(l_whence, lock_whence, 2),
              MEMBER(l_start, long, 8, .offset32 = 4), MEMBER(l_len, long, 16, .offset32 = 8),
              MEMBER(l_pid, pid, 24, .offset32 = 12, .when = is_output));

static void note_fd_flags(struct decoder *decoder) {
    if (decoder->call->result)
        decode_member(decoder, "flags", &type_returned_fd_flags, (uint64_t)decoder->call->result);
}

static void note_status_flags(struct decoder *decoder) {
    label(decoder, "flags");
    // strace names these in every style.
    decoder->label_options = VALUE_ALWAYS_NAMED;
    decode_scalar(decoder, &type_open_flags, (uint64_t)decoder->call->result);
}

static void note_seals(struct decoder *decoder) {
    if (decoder->call->result)
        decode_member(decoder, "seals", &type_seals, (uint64_t)decoder->call->result);
}

CONSTANT_NOTE(lease)

static void note_signal(struct decoder *decoder) {
    if (decoder->call->result <= 0 || decoder->call->result >= NSIG)
        return;
    emit(decoder, &(struct value){.kind = VALUE_PHRASE, .options = VALUE_ALWAYS_NAMED});
    decode_scalar(decoder, &type_signal, (uint64_t)decoder->call->result);
    emit_mark(decoder, VALUE_END);
}

#define RAW ARGS(ARG(arg, xlong))

static const struct commands fcntl_commands = {
    .selector = 1,
    .unknown = "F_???",
    RAW,
    COMMANDS(COMMAND(F_DUPFD, 0, RETURNS(new_fd), ARGS(ARG(arg, unextended_long))),
             COMMAND(F_GETFD, 1, RETURNS(xlong), NOTE(note_fd_flags)),
             COMMAND(F_SETFD, 2, ARGS(ARG(arg, fd_flags))),
             COMMAND(F_GETFL, 3, RETURNS(xlong), NOTE(note_status_flags)),
             COMMAND(F_SETFL, 4, ARGS(ARG(arg, open_flags))),
             COMMAND(F_GETLK, 5, ARGS(OUT(arg, flock))), COMMAND(F_SETLK, 6, ARGS(IN(arg, flock))),
             COMMAND(F_SETLKW, 7, ARGS(IN(arg, flock))), COMMAND(F_SETOWN, 8, ARGS(ARG(arg, pid))),
             COMMAND(F_GETOWN, 9, RETURNS(pid)), COMMAND(F_SETSIG, 10, ARGS(ARG(arg, signal))),
             COMMAND(F_GETSIG, 11, NOTE(note_signal)), COMMAND(F_GETLK64, 12, RAW),
             COMMAND(F_SETLK64, 13, RAW), COMMAND(F_SETLKW64, 14, RAW),
             COMMAND(F_GETOWNER_UIDS, 17, RAW), COMMAND(F_CREATED_QUERY, 1028, RAW),
             COMMAND(F_CANCELLK, 1029, RAW), COMMAND(F_SETOWN_EX, 15, ARGS(IN(arg, owner))),
             COMMAND(F_GETOWN_EX, 16, ARGS(OUT(arg, owner))),
             COMMAND(F_OFD_GETLK, 36, ARGS(OUT(arg, flock64))),
             COMMAND(F_OFD_SETLK, 37, ARGS(IN(arg, flock64))),
             COMMAND(F_OFD_SETLKW, 38, ARGS(IN(arg, flock64))),
             COMMAND(F_SETLEASE, 1024, ARGS(ARG(arg, lease))),
             COMMAND(F_GETLEASE, 1025, RETURNS(xlong), NOTE(note_lease)),
             COMMAND(F_NOTIFY, 1026, ARGS(ARG(arg, directory_events))),
             COMMAND(F_DUPFD_QUERY, 1027, ARGS(ARG(arg, fd))),
             COMMAND(F_GET_RW_HINT, 1035, ARGS(OUT(arg, write_hint))),
             COMMAND(F_GET_FILE_RW_HINT, 1037, ARGS(OUT(arg, write_hint))),
             COMMAND(F_SET_RW_HINT, 1036, ARGS(IN(arg, write_hint))),
             COMMAND(F_SET_FILE_RW_HINT, 1038, ARGS(IN(arg, write_hint))),
             COMMAND(F_GETDELEG, 1039, ARGS(OUT(arg, delegation))),
             COMMAND(F_SETDELEG, 1040, ARGS(IN(arg, delegation))),
             COMMAND(F_DUPFD_CLOEXEC, 1030, RETURNS(new_fd), ARGS(ARG(arg, unextended_long))),
             COMMAND(F_SETPIPE_SZ, 1031, ARGS(ARG(arg, unextended_long))),
             COMMAND(F_GETPIPE_SZ, 1032), COMMAND(F_ADD_SEALS, 1033, ARGS(ARG(arg, seals))),
             COMMAND(F_GET_SEALS, 1034, RETURNS(xlong), NOTE(note_seals)))};

static const struct commands fcntl64_commands = {
    .selector = 1,
    .unknown = "F_???",
    .more = &fcntl_commands,
    RAW,
    COMMANDS(COMMAND(F_GETLK64, 12, ARGS(OUT(arg, flock64))),
             COMMAND(F_SETLK64, 13, ARGS(IN(arg, flock64))),
             COMMAND(F_SETLKW64, 14, ARGS(IN(arg, flock64))))};

SYSCALL(fcntl64, CLASS_DESC, ARGS(ARG(fd, fd), ARG(op, command)), SWITCH(fcntl64_commands));
SYSCALL(fcntl, CLASS_DESC, ARGS(ARG(fd, fd), ARG(op, command)), SWITCH(fcntl_commands));
SYSCALL(flock, CLASS_DESC, FAILS(ENOLCK, EINTR), ARGS(ARG(fd, fd), ARG(op, flock_operation)));
