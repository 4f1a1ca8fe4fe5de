// What processes share, and the environment in which they run.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

enum { PERSONA_MASK = 0xff, REQUEST_SIZE = 32 };

static FLAGS(unshare_flags, LONG, "CLONE_???", NAMED(CLONE_NEWTIME, 0x80), NAMED(CLONE_VM, 0x100),
             NAMED(CLONE_FS, 0x200), NAMED(CLONE_FILES, 0x400), NAMED(CLONE_SIGHAND, 0x800),
             NAMED(CLONE_THREAD, 0x10000), NAMED(CLONE_NEWNS, 0x20000),
             NAMED(CLONE_SYSVSEM, 0x40000), NAMED(CLONE_NEWCGROUP, 0x2000000),
             NAMED(CLONE_NEWUTS, 0x4000000), NAMED(CLONE_NEWIPC, 0x8000000),
             NAMED(CLONE_NEWUSER, 0x10000000), NAMED(CLONE_NEWPID, 0x20000000),
             NAMED(CLONE_NEWNET, 0x40000000));
static FLAGS(namespace_flags, 4, "CLONE_NEW???", NAMED(CLONE_NEWTIME, 0x80),
             NAMED(CLONE_NEWNS, 0x20000), NAMED(CLONE_NEWCGROUP, 0x2000000),
             NAMED(CLONE_NEWUTS, 0x4000000), NAMED(CLONE_NEWIPC, 0x8000000),
             NAMED(CLONE_NEWUSER, 0x10000000), NAMED(CLONE_NEWPID, 0x20000000),
             NAMED(CLONE_NEWNET, 0x40000000));
static FLAGS(namespace_kinds, 4, "???_NS", NAMED(TIME_NS, 0x80), NAMED(MNT_NS, 0x20000),
             NAMED(CGROUP_NS, 0x2000000), NAMED(UTS_NS, 0x4000000), NAMED(IPC_NS, 0x8000000),
             NAMED(USER_NS, 0x10000000), NAMED(PID_NS, 0x20000000), NAMED(NET_NS, 0x40000000));
static ENUM(owning_namespace, 8, nullptr, NAMED(LISTNS_CURRENT_USER, UINT64_MAX));

static void follow_request(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *start = fetch(decoder, address, sizeof(uint32_t));
    uint64_t size = start ? load(start, sizeof(uint32_t)) : 0;
    const char *request = size >= REQUEST_SIZE ? fetch(decoder, address, REQUEST_SIZE) : nullptr;
    if (!start) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "size", &type_uint, size);
    if (request) {
        decode_nonzero_member(decoder, "spare", &type_xint, load(request + 4, 4));
        decode_member(decoder, "ns_id", &type_xint64, load(request + 8, 8));
        decode_member(decoder, "ns_type", &type_namespace_kinds, load(request + 16, 4));
        decode_nonzero_member(decoder, "spare2", &type_xint, load(request + 20, 4));
        decode_member(decoder, "user_ns_id", &type_owning_namespace, load(request + 24, 8));
        decode_unknown_tail(decoder, address, REQUEST_SIZE, size);
    } else if (size >= REQUEST_SIZE) {
        emit_syntax(decoder, "???");
    }
    emit_mark(decoder, VALUE_END);
}
static POINTER(namespace_request, follow_request);

SYSCALL(unshare, 0, FAILS(EPERM, ENOMEM), ARGS(ARG(flags, unshare_flags)));
SYSCALL(setns, CLASS_DESC, FAILS(EPERM, ENOMEM), ARGS(ARG(fd, fd), ARG(nstype, namespace_flags)));
SYSCALL(listns, 0,
        ARGS(IN(req, namespace_request), OUT(ns_ids, xint64, BY_RESULT(2)), ARG(nr_ns_ids, ulong),
             ARG(flags, xint)));

// The descriptors belong to other processes.
static STRUCT(epoll_slot, 12, MEMBER(efd, int, 0), MEMBER(tfd, int, 4), MEMBER(toff, uint, 8));
static const struct commands comparisons = {
    .selector = 2,
    .unknown = "KCMP_???",
    ARGS(ARG(idx1, xlong), ARG(idx2, xlong)),
    COMMANDS(COMMAND(KCMP_FILE, 0, ARGS(ARG(idx1, int), ARG(idx2, int))), COMMAND(KCMP_VM, 1),
             COMMAND(KCMP_FILES, 2), COMMAND(KCMP_FS, 3), COMMAND(KCMP_SIGHAND, 4),
             COMMAND(KCMP_IO, 5), COMMAND(KCMP_SYSVSEM, 6),
             COMMAND(KCMP_EPOLL_TFD, 7, ARGS(ARG(idx1, int), IN(idx2, epoll_slot))))};

SYSCALL(kcmp, 0, FAILS(EPERM, ESRCH), ARGS(ARG(pid1, pid), ARG(pid2, pid), ARG(type, command)),
        SWITCH(comparisons));

static ENUM(persona_kind, 4, "PER_???", NAMED(PER_LINUX, 0), NAMED(PER_BSD, 6),
            NAMED(PER_LINUX32, 8), NAMED(PER_RISCOS, 12), NAMED(PER_OSF4, 15), NAMED(PER_HPUX, 16),
            NAMED(PER_MASK, 255));
static FLAGS(persona_flags, 4, nullptr, NAMED(UNAME26, 0x20000), NAMED(ADDR_NO_RANDOMIZE, 0x40000),
             NAMED(FDPIC_FUNCPTRS, 0x80000), NAMED(MMAP_PAGE_ZERO, 0x100000),
             NAMED(ADDR_COMPAT_LAYOUT, 0x200000), NAMED(READ_IMPLIES_EXEC, 0x400000),
             NAMED(ADDR_LIMIT_32BIT, 0x800000), NAMED(SHORT_INODE, 0x1000000),
             NAMED(WHOLE_SECONDS, 0x2000000), NAMED(STICKY_TIMEOUTS, 0x4000000),
             NAMED(ADDR_LIMIT_3GB, 0x8000000));

static void decode_persona(struct decoder *decoder, uint64_t persona) {
    if (persona == UINT32_MAX)
        emit_number(decoder, RADIX_HEX, persona);
    else
        decode_field_and_flags(decoder, &type_persona_kind, PERSONA_MASK, &type_persona_flags,
                               persona);
}
static SCALAR(persona, 4, decode_persona);

static void note_persona(struct decoder *decoder) {
    decode_scalar(decoder, &type_persona, (uint64_t)decoder->call->result);
}

SYSCALL(personality, 0, RETURNS(xlong), NOTE(note_persona), ARGS(ARG(persona, persona)));
