// Profiling and extended BPF.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

static FLAGS(perf_flags, LONG, "PERF_FLAG_???", NAMED(PERF_FLAG_FD_NO_GROUP, 0x1),
             NAMED(PERF_FLAG_FD_OUTPUT, 0x2), NAMED(PERF_FLAG_PID_CGROUP, 0x4),
             NAMED(PERF_FLAG_FD_CLOEXEC, 0x8));

SYSCALL(perf_event_open, CLASS_DESC, RETURNS(new_fd), FAILS(EACCES, EMFILE, ENOENT),
        ARGS(ARG(attr, address), ARG(pid, pid), ARG(cpu, int), ARG(group_fd, fd),
             ARG(flags, perf_flags)));
SYSCALL(lookup_dcookie, 0,
        ARGS(ARG(cookie, uint64), OUT(buffer, buffer, BY_RESULT(2)), ARG(len, ulong)),
        ARGS_ON_32(ARG(cookie, uint64), OUT(buffer, buffer, BY_RESULT(3)), ARG(len, ulong)));

#define PLAIN(command, number) {.name = #command, .value = (number), .signature.args = bpf_args}
#define OPENS(command, number)                                                                     \
    {.name = #command, .value = (number), .signature.args = bpf_args, RETURNS(new_fd)}
static const struct field bpf_args[] = {ARG(attr, address), ARG(size, uint), {}};
static const struct commands bpf_commands = {
    .unknown = "BPF_???",
    .signature.args = bpf_args,
    COMMANDS(
        OPENS(BPF_MAP_CREATE, 0), PLAIN(BPF_MAP_LOOKUP_ELEM, 1), PLAIN(BPF_MAP_UPDATE_ELEM, 2),
        PLAIN(BPF_MAP_DELETE_ELEM, 3), PLAIN(BPF_MAP_GET_NEXT_KEY, 4), OPENS(BPF_PROG_LOAD, 5),
        PLAIN(BPF_OBJ_PIN, 6), OPENS(BPF_OBJ_GET, 7), PLAIN(BPF_PROG_ATTACH, 8),
        PLAIN(BPF_PROG_DETACH, 9), PLAIN(BPF_PROG_TEST_RUN, 10), PLAIN(BPF_PROG_GET_NEXT_ID, 11),
        PLAIN(BPF_MAP_GET_NEXT_ID, 12), OPENS(BPF_PROG_GET_FD_BY_ID, 13),
        OPENS(BPF_MAP_GET_FD_BY_ID, 14), PLAIN(BPF_OBJ_GET_INFO_BY_FD, 15),
        PLAIN(BPF_PROG_QUERY, 16), OPENS(BPF_RAW_TRACEPOINT_OPEN, 17), OPENS(BPF_BTF_LOAD, 18),
        OPENS(BPF_BTF_GET_FD_BY_ID, 19), PLAIN(BPF_TASK_FD_QUERY, 20),
        PLAIN(BPF_MAP_LOOKUP_AND_DELETE_ELEM, 21), PLAIN(BPF_MAP_FREEZE, 22),
        PLAIN(BPF_BTF_GET_NEXT_ID, 23), PLAIN(BPF_MAP_LOOKUP_BATCH, 24),
        PLAIN(BPF_MAP_LOOKUP_AND_DELETE_BATCH, 25), PLAIN(BPF_MAP_UPDATE_BATCH, 26),
        PLAIN(BPF_MAP_DELETE_BATCH, 27), OPENS(BPF_LINK_CREATE, 28), PLAIN(BPF_LINK_UPDATE, 29),
        OPENS(BPF_LINK_GET_FD_BY_ID, 30), PLAIN(BPF_LINK_GET_NEXT_ID, 31),
        OPENS(BPF_ENABLE_STATS, 32), OPENS(BPF_ITER_CREATE, 33), PLAIN(BPF_LINK_DETACH, 34),
        PLAIN(BPF_PROG_BIND_MAP, 35), OPENS(BPF_TOKEN_CREATE, 36),
        PLAIN(BPF_PROG_STREAM_READ_BY_FD, 37), PLAIN(BPF_PROG_ASSOC_STRUCT_OPS, 38))};

SYSCALL(bpf, CLASS_DESC, FAILS(EPERM, ENOMEM), ARGS(ARG(cmd, command)), SWITCH(bpf_commands));
