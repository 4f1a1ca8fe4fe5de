// Descriptor control and file locks.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

static FLAGS(fd_flags, 4, "FD_???", NAMED(FD_CLOEXEC, 1));
static FLAGS(seals, 4, "F_SEAL_???", NAMED(F_SEAL_SEAL, 0x1), NAMED(F_SEAL_SHRINK, 0x2),
             NAMED(F_SEAL_GROW, 0x4), NAMED(F_SEAL_WRITE, 0x8), NAMED(F_SEAL_FUTURE_WRITE, 0x10),
             NAMED(F_SEAL_EXEC, 0x20));
static FLAGS(flock_operation, 4, "LOCK_???", NAMED(LOCK_SH, 0x1), NAMED(LOCK_EX, 0x2),
             NAMED(LOCK_NB, 0x4), NAMED(LOCK_UN, 0x8), NAMED(LOCK_MAND, 0x20),
             NAMED(LOCK_READ, 0x40), NAMED(LOCK_WRITE, 0x80));
static ENUM(lock_type, 2, "F_???", NAMED(F_RDLCK, 0), NAMED(F_WRLCK, 1), NAMED(F_UNLCK, 2),
            NAMED(F_EXLCK, 4), NAMED(F_SHLCK, 8));
static ENUM(lock_whence, 2, "SEEK_???", NAMED(SEEK_SET, 0), NAMED(SEEK_CUR, 1), NAMED(SEEK_END, 2),
            NAMED(SEEK_DATA, 3), NAMED(SEEK_HOLE, 4));

static bool is_reported(const struct decoder *decoder) {
    return decoder->phase == PHASE_EXIT;
}

static STRUCT(flock, SIZES(32, 16), MEMBER(l_type, lock_type, 0), MEMBER(l_whence, lock_whence, 2),
              MEMBER(l_start, long, 8, .offset32 = 4), MEMBER(l_len, long, 16, .offset32 = 8),
              MEMBER(l_pid, pid, 24, .offset32 = 12, .when = is_reported));

static void note_fd_flags(struct decoder *decoder) {
    if (decoder->call->result)
        decode_member(decoder, "flags", &type_fd_flags, (uint64_t)decoder->call->result);
}

static void note_status_flags(struct decoder *decoder) {
    label(decoder, "flags");
    // strace names an empty set here in every style.
    decoder->label_options = decoder->call->result ? 0 : VALUE_ALWAYS_NAMED;
    decode_scalar(decoder, &type_open_flags, (uint64_t)decoder->call->result);
}

static void note_seals(struct decoder *decoder) {
    if (decoder->call->result)
        decode_member(decoder, "seals", &type_seals, (uint64_t)decoder->call->result);
}

static const struct commands fcntl_commands = {
    .selector = 1,
    .unknown = "F_???",
    ARGS(ARG(arg, xlong)),
    COMMANDS(COMMAND(F_DUPFD, 0, RETURNS(new_fd), ARGS(ARG(arg, long))),
             COMMAND(F_GETFD, 1, RETURNS(xlong), NOTE(note_fd_flags)),
             COMMAND(F_SETFD, 2, ARGS(ARG(arg, fd_flags))),
             COMMAND(F_GETFL, 3, RETURNS(xlong), NOTE(note_status_flags)),
             COMMAND(F_SETFL, 4, ARGS(ARG(arg, open_flags))),
             COMMAND(F_GETLK, 5, ARGS(OUT(arg, flock))), COMMAND(F_SETLK, 6, ARGS(IN(arg, flock))),
             COMMAND(F_SETLKW, 7, ARGS(IN(arg, flock))), COMMAND(F_SETOWN, 8, ARGS(ARG(arg, pid))),
             COMMAND(F_GETOWN, 9, RETURNS(pid)), COMMAND(F_OFD_GETLK, 36, ARGS(OUT(arg, flock))),
             COMMAND(F_OFD_SETLK, 37, ARGS(IN(arg, flock))),
             COMMAND(F_OFD_SETLKW, 38, ARGS(IN(arg, flock))),
             COMMAND(F_DUPFD_CLOEXEC, 1030, RETURNS(new_fd), ARGS(ARG(arg, long))),
             COMMAND(F_SETPIPE_SZ, 1031, ARGS(ARG(arg, long))), COMMAND(F_GETPIPE_SZ, 1032),
             COMMAND(F_ADD_SEALS, 1033, ARGS(ARG(arg, seals))),
             COMMAND(F_GET_SEALS, 1034, RETURNS(xlong), NOTE(note_seals)))};

SYSCALL(fcntl, CLASS_DESC, ARGS(ARG(fd, fd), ARG(op, command)), SWITCH(fcntl_commands));
SYSCALL(flock, CLASS_DESC, FAILS(ENOLCK, EINTR), ARGS(ARG(fd, fd), ARG(op, flock_operation)));

UNDECODED(fcntl64, CLASS_DESC, 3);
