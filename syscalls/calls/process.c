// The life of processes.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

#include <linux/sched.h>
#include <sys/wait.h>

enum { LARGEST_VECTOR = 8 << 20, MOST_CHOSEN_TIDS = 32 };

static FLAGS(clone_flags, 8, "CLONE_???", NAMED(CLONE_VM, 0x100), NAMED(CLONE_FS, 0x200),
             NAMED(CLONE_FILES, 0x400), NAMED(CLONE_SIGHAND, 0x800), NAMED(CLONE_PIDFD, 0x1000),
             NAMED(CLONE_PTRACE, 0x2000), NAMED(CLONE_VFORK, 0x4000), NAMED(CLONE_PARENT, 0x8000),
             NAMED(CLONE_THREAD, 0x10000), NAMED(CLONE_NEWNS, 0x20000),
             NAMED(CLONE_SYSVSEM, 0x40000), NAMED(CLONE_SETTLS, 0x80000),
             NAMED(CLONE_PARENT_SETTID, 0x100000), NAMED(CLONE_CHILD_CLEARTID, 0x200000),
             NAMED(CLONE_UNTRACED, 0x800000), NAMED(CLONE_CHILD_SETTID, 0x1000000),
             NAMED(CLONE_NEWCGROUP, 0x2000000), NAMED(CLONE_NEWUTS, 0x4000000),
             NAMED(CLONE_NEWIPC, 0x8000000), NAMED(CLONE_NEWUSER, 0x10000000),
             NAMED(CLONE_NEWPID, 0x20000000), NAMED(CLONE_NEWNET, 0x40000000),
             NAMED(CLONE_IO, 0x80000000), NAMED(CLONE_NEWTIME, 0x80),
             NAMED(CLONE_CLEAR_SIGHAND, 0x100000000), NAMED(CLONE_INTO_CGROUP, 0x200000000),
             NAMED(CLONE_AUTOREAP, 0x400000000), NAMED(CLONE_NNP, 0x800000000),
             NAMED(CLONE_PIDFD_AUTOKILL, 0x1000000000), NAMED(CLONE_EMPTY_MNTNS, 0x2000000000));
static FLAGS(wait_options, 4, "W???", NAMED(WNOHANG, 0x1), NAMED(WEXITED, 0x4),
             NAMED(WSTOPPED, 0x2), NAMED(WCONTINUED, 0x8), NAMED(WNOWAIT, 0x1000000),
             NAMED(__WCLONE, 0x80000000), NAMED(__WALL, 0x40000000),
             NAMED(__WNOTHREAD, 0x20000000));
static FLAGS(exec_flags, 4, "AT_???", NAMED(AT_SYMLINK_NOFOLLOW, 0x100),
             NAMED(AT_EMPTY_PATH, 0x1000), NAMED(AT_EXECVE_CHECK, 0x10000));
static FLAGS(pidfd_flags, 4, "PIDFD_???", NAMED(PIDFD_NONBLOCK, 0x800), NAMED(PIDFD_THREAD, 0x80),
             NAMED(PIDFD_AUTOKILL, 0x200));
static ENUM(ptrace_event, 4, "PTRACE_EVENT_???", NAMED(PTRACE_EVENT_FORK, 1),
            NAMED(PTRACE_EVENT_VFORK, 2), NAMED(PTRACE_EVENT_CLONE, 3), NAMED(PTRACE_EVENT_EXEC, 4),
            NAMED(PTRACE_EVENT_VFORK_DONE, 5), NAMED(PTRACE_EVENT_EXIT, 6),
            NAMED(PTRACE_EVENT_SECCOMP, 7), NAMED(PTRACE_EVENT_STOP, 128));

static void decode_flags_and_signal(struct decoder *decoder, uint64_t flags) {
    open_union(decoder, flags);
    if (flags & ~(uint64_t)CSIGNAL)
        decode_scalar(decoder, &type_clone_flags, flags & ~(uint64_t)CSIGNAL);
    if (!flags || (flags & CSIGNAL))
        decode_scalar(decoder, &type_signal, flags & CSIGNAL);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(flags_and_signal, LONG, decode_flags_and_signal);

// clone's first argument, or the start of clone3's struct.
static uint64_t clone_flags(const struct decoder *decoder) {
    return decoder->record ? load(decoder->record, sizeof(uint64_t)) : argument(decoder, 0);
}

// Defines the condition that the flags have any of the bits.
#define FLAGGED(name, bits)                                                                        \
    static bool name(const struct decoder *decoder) {                                              \
        return clone_flags(decoder) & (bits);                                                      \
    }
FLAGGED(sets_parent_tid, CLONE_PARENT_SETTID)
FLAGGED(sets_pidfd, CLONE_PIDFD)
FLAGGED(sets_tls, CLONE_SETTLS)
FLAGGED(uses_child_tid, CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID)

static bool sets_only_pidfd(const struct decoder *decoder) {
    return sets_pidfd(decoder) && !sets_parent_tid(decoder);
}

static void decode_exit_signal(struct decoder *decoder, uint64_t signal) {
    decode_scalar(decoder, signal <= CSIGNAL ? &type_signal : &type_uint64, signal);
}
static SCALAR(exit_signal, 8, decode_exit_signal);

static void decode_clone_args(struct decoder *decoder, struct bytes bytes) {
    static const struct field members[] = {MEMBER(flags, clone_flags, 0),
                                           MEMBER(pidfd, address, 8, .when = sets_pidfd),
                                           MEMBER(child_tid, address, 16, .when = uses_child_tid),
                                           MEMBER(parent_tid, address, 24, .when = sets_parent_tid),
                                           MEMBER(exit_signal, exit_signal, 32),
                                           MEMBER(stack, address, 40),
                                           MEMBER(stack_size, xint64, 48),
                                           MEMBER(tls, address, 56, .when = sets_tls),
                                           {}};
    if (bytes.size < CLONE_ARGS_SIZE_VER0) {
        emit_address(decoder, bytes.address);
        return;
    }
    struct clone_args args = {};
    memcpy(&args, bytes.data, MIN(bytes.size, sizeof args));
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, members, bytes.data);
    if (args.set_tid || args.set_tid_size) {
        label(decoder, "set_tid");
        if (args.set_tid_size && args.set_tid_size <= MOST_CHOSEN_TIDS)
            decode_array(decoder, &type_int, args.set_tid, args.set_tid_size);
        else
            emit_address(decoder, args.set_tid);
        decode_member(decoder, "set_tid_size", &type_uint64, args.set_tid_size);
    }
    if (bytes.size >= CLONE_ARGS_SIZE_VER2 && (args.cgroup || (args.flags & CLONE_INTO_CGROUP)))
        decode_member(decoder, "cgroup", &type_uint64, args.cgroup);
    decode_unknown_tail(decoder, bytes.address, CLONE_ARGS_SIZE_VER2, argument(decoder, 1));
    emit_mark(decoder, VALUE_END);
}
static BLOB(clone_args, CLONE_ARGS_SIZE_VER2, decode_clone_args, .follows_pointers = true);

static void follow_clone_results(struct decoder *decoder, uint64_t address, uint64_t) {
    static const struct field members[] = {
        MEMBER(pidfd, new_fd, 8, .access = ACCESS_OUT, .when = sets_pidfd),
        MEMBER(parent_tid, pid, 24, .access = ACCESS_OUT, .when = sets_parent_tid),
        {}};
    const char *args = fetch(decoder, address, CLONE_ARGS_SIZE_VER0);
    uint64_t size = argument(decoder, 1);
    if (!args || size < CLONE_ARGS_SIZE_VER0 ||
        (!(load(args, sizeof(uint64_t)) & (CLONE_PIDFD | CLONE_PARENT_SETTID)) &&
         !has_unknown_tail(decoder, address, CLONE_ARGS_SIZE_VER2, size)))
        return;
    emit_mark(decoder, VALUE_CHANGED);
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, members, args);
    decode_unknown_tail(decoder, address, CLONE_ARGS_SIZE_VER2, size);
    emit_mark(decoder, VALUE_END);
}
static POINTER(clone_results, follow_clone_results, .holds_descriptors = true);

// The pointers before the terminator. `*ended` is false if memory ran out first.
static size_t fetch_vector(struct decoder *decoder, uint64_t address, size_t most,
                           struct bytes *vector, bool *ended) {
    *vector = fetch_terminated(decoder, address, word_size(decoder), most * word_size(decoder));
    size_t count = vector->size / word_size(decoder);
    *ended = count && load_word(decoder, vector->data, count - 1) == 0;
    return count - *ended;
}

static void follow_strings(struct decoder *decoder, uint64_t address, uint64_t) {
    size_t shown = decoder->options.unabbreviated ? LARGEST_VECTOR : decoder->options.string_limit;
    struct bytes vector;
    bool ended = false;
    size_t count = fetch_vector(decoder, address, shown + 1, &vector, &ended);
    if (!count && !ended) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_ARRAY);
    for (size_t i = 0; i < MIN(count, shown); i++)
        decode_pointee(decoder, &type_string, load_word(decoder, vector.data, i), 1);
    if (count > shown)
        emit_mark(decoder, VALUE_MORE);
    else if (!ended)
        emit_unreadable_rest(decoder, address + count * word_size(decoder));
    emit_mark(decoder, VALUE_END);
}
static POINTER(strings, follow_strings);

static void follow_environment(struct decoder *decoder, uint64_t address, uint64_t unused) {
    if (decoder->options.unabbreviated) {
        follow_strings(decoder, address, unused);
        return;
    }
    struct bytes vector;
    bool ended = false;
    size_t count = fetch_vector(decoder, address, LARGEST_VECTOR, &vector, &ended);
    emit_address(decoder, address);
    if (ended)
        emit_count_comment(decoder, count, count == 1 ? "var" : "vars");
    else if (count)
        emit_count_comment(decoder, count, count == 1 ? "var, unterminated" : "vars, unterminated");
}
static POINTER(environment, follow_environment);

static void spell_wait_status(struct decoder *decoder, uint64_t number) {
    int status = (int)number;
    struct value raw = {.radix = RADIX_HEX, .number = number};
    emit(decoder,
         &(struct value){.kind = VALUE_SYMBOLIC, .options = VALUE_ALWAYS_NAMED, .raw = &raw});
    if (WIFSTOPPED(status)) {
        emit_syntax(decoder, "{WIFSTOPPED(s) && WSTOPSIG(s) == ");
        decode_member(decoder, "stop_signal", &type_signal, WSTOPSIG(status) & 0x7f);
        emit_syntax(decoder, WSTOPSIG(status) & 0x80 ? " | 0x80}" : "}");
    } else if (WIFSIGNALED(status)) {
        emit_syntax(decoder, "{WIFSIGNALED(s) && WTERMSIG(s) == ");
        decode_member(decoder, "signal", &type_signal, WTERMSIG(status));
        emit_syntax(decoder, WCOREDUMP(status) ? " && WCOREDUMP(s)}" : "}");
    } else if (WIFEXITED(status)) {
        emit_syntax(decoder, "{WIFEXITED(s) && WEXITSTATUS(s) == ");
        decode_member(decoder, "exit_status", &type_int, WEXITSTATUS(status));
        emit_syntax(decoder, "}");
    } else if (WIFCONTINUED(status)) {
        emit_syntax(decoder, "{WIFCONTINUED(s)}");
    } else {
        emit_number(decoder, RADIX_HEX, number);
    }
    emit_mark(decoder, VALUE_END);
}

static void decode_wait_status(struct decoder *decoder, uint64_t number) {
    int status = (int)number;
    uint64_t event = (number & 0xff) == 0xff ? 0 : number >> 16;
    uint64_t rest = number & (WIFEXITED(status) ? WCOREFLAG : WIFSIGNALED(status) ? 0xff00 : 0);
    if (event || rest)
        open_union(decoder, number);
    spell_wait_status(decoder, number);
    if (event)
        decode_shifted(decoder, &type_ptrace_event, event, "<<16");
    if (rest)
        emit_number(decoder, RADIX_HEX, rest);
    if (event || rest)
        emit_mark(decoder, VALUE_END);
}
static SCALAR(wait_status, 4, decode_wait_status);

#define FORK_ERRORS FAILS(EAGAIN, ENOMEM)
#define EXEC_ERRORS FAILS(ENOENT, EACCES, ENOMEM)
#define EXEC_ARGS IN(pathname, path), IN(argv, strings), IN(envp, environment)
#define CLONE_ARGS                                                                                 \
    ARG(child_stack, address, REGISTER(1), .labelled = true),                                      \
        ARG(flags, flags_and_signal, REGISTER(0), .labelled = true),                               \
        OUT(parent_tid, pid, REGISTER(2), .labelled = true, .when = sets_parent_tid),              \
        OUT(parent_tid, new_fd, REGISTER(2), .labelled = true, .when = sets_only_pidfd)
#define CHILD_TID(index)                                                                           \
    ARG(child_tidptr, address, REGISTER(index), .labelled = true, .when = uses_child_tid)
#define WAIT_ARGS                                                                                  \
    ARG(pid, pid), OUT(status, wait_status, .filled = returned_positive), ARG(options, wait_options)
#define WAITID_ARGS(of)                                                                            \
    ARGS(ARG(id, of), OUT(siginfo, siginfo), ARG(options, wait_options), OUT(usage, rusage))

static const struct commands wait_scopes = {
    .unknown = "P_???",
    WAITID_ARGS(int),
    COMMANDS(COMMAND(P_ALL, 0, WAITID_ARGS(int)), COMMAND(P_PID, 1, WAITID_ARGS(pid)),
             COMMAND(P_PGID, 2, WAITID_ARGS(pgid)), COMMAND(P_PIDFD, 3, WAITID_ARGS(fd)))};

SYSCALL(fork, CLASS_PROCESS, RETURNS(pid), FORK_ERRORS);
SYSCALL(vfork, CLASS_PROCESS, RETURNS(pid), FORK_ERRORS);
SYSCALL(clone, CLASS_PROCESS, RETURNS(pid), FORK_ERRORS,
        ARGS(CLONE_ARGS, ARG(tls, address, REGISTER(4), .labelled = true, .when = sets_tls),
             CHILD_TID(3)),
        ARGS_ON_32(CLONE_ARGS, OUT(tls, segment, REGISTER(3), .labelled = true, .when = sets_tls),
                   CHILD_TID(4)));
SYSCALL(clone3, CLASS_PROCESS, RETURNS(pid), FORK_ERRORS,
        ARGS(IN(cl_args, clone_args, BY_ARG(1)),
             OUT(cl_args, clone_results, REGISTER(0), .when = succeeded), ARG(size, ulong)));
SYSCALL(execve, CLASS_FILE | CLASS_PROCESS, EXEC_ERRORS, ARGS(EXEC_ARGS));
SYSCALL(execveat, CLASS_FILE | CLASS_DESC | CLASS_PROCESS, EXEC_ERRORS,
        ARGS(ARG(dirfd, dirfd), EXEC_ARGS, ARG(flags, exec_flags)));
SYSCALL(exit, CLASS_PROCESS, ARGS(ARG(status, int)));
SYSCALL(exit_group, CLASS_PROCESS, LIKE(exit));
SYSCALL(waitpid, CLASS_PROCESS, RETURNS(pid), FAILS(EINTR), ARGS(WAIT_ARGS));
SYSCALL(wait4, CLASS_PROCESS, RETURNS(pid), FAILS(EINTR),
        ARGS(WAIT_ARGS, OUT(usage, rusage, .filled = returned_positive)));
SYSCALL(waitid, CLASS_PROCESS, FAILS(EINTR), ARGS(ARG(idtype, command)), SWITCH(wait_scopes));

SYSCALL(getpid, CLASS_PURE, RETURNS(pid));
SYSCALL(getppid, CLASS_PURE, RETURNS(pid));
SYSCALL(gettid, CLASS_PURE, RETURNS(pid));
SYSCALL(getpgrp, CLASS_PURE, RETURNS(pgid));
SYSCALL(getpgid, 0, RETURNS(pgid), ARGS(ARG(pid, pid)));
SYSCALL(getsid, 0, LIKE(getpgid));
SYSCALL(setsid, 0, RETURNS(pgid), FAILS(EPERM));
SYSCALL(setpgid, 0, FAILS(EPERM, EACCES), ARGS(ARG(pid, pid), ARG(pgid, pgid)));
SYSCALL(pidfd_open, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ESRCH),
        ARGS(ARG(pid, pid), ARG(flags, pidfd_flags)));
SYSCALL(pidfd_getfd, CLASS_DESC, RETURNS(new_fd), FAILS(EPERM, EMFILE, ESRCH),
        ARGS(ARG(pidfd, fd), ARG(targetfd, int), ARG(flags, xint)));
