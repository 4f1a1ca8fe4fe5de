#include "syscalls/multiplexers.h"
#include "syscalls/calls/spelling.h"

static const struct {
    const struct syscall *syscall;
    uint8_t count;
} socket_calls[] = {{nullptr, 0},
                    {&described_socket, 3},
                    {&described_bind, 3},
                    {&described_connect, 3},
                    {&described_listen, 2},
                    {&described_accept, 3},
                    {&described_getsockname, 3},
                    {&described_getpeername, 3},
                    {&described_socketpair, 4},
                    {&described_send, 4},
                    {&described_recv, 4},
                    {&described_sendto, 6},
                    {&described_recvfrom, 6},
                    {&described_shutdown, 2},
                    {&described_setsockopt, 5},
                    {&described_getsockopt, 5},
                    {&described_sendmsg, 3},
                    {&described_recvmsg, 3},
                    {&described_accept4, 4},
                    {&described_recvmmsg, 5},
                    {&described_sendmmsg, 4}};

enum { FIRST = 1, SECOND, THIRD, PLACE, FIFTH, VERSION_SHIFT = 16 };

static const struct {
    const struct syscall *syscall;
    uint8_t registers[5];
} ipc_calls[] = {
    [1] = {&described_semop, {FIRST, PLACE, SECOND}},
    [2] = {&described_semget, {FIRST, SECOND, THIRD}},
    [3] = {&described_semctl, {FIRST, SECOND, THIRD, PLACE}},
    [4] = {&described_semtimedop, {FIRST, PLACE, SECOND, FIFTH}},
    [11] = {&described_msgsnd, {FIRST, PLACE, SECOND, THIRD}},
    [12] = {&described_msgrcv, {FIRST, PLACE, SECOND, FIFTH, THIRD}},
    [13] = {&described_msgget, {FIRST, SECOND}},
    [14] = {&described_msgctl, {FIRST, SECOND, PLACE}},
    [21] = {&described_shmat, {FIRST, PLACE, SECOND}},
    [22] = {&described_shmdt, {PLACE}},
    [23] = {&described_shmget, {FIRST, SECOND, THIRD}},
    [24] = {&described_shmctl, {FIRST, SECOND, PLACE}},
};

static bool read_words(const struct live_memory *memory, uint64_t address, uint32_t *words,
                       size_t count) {
    return memory->read(memory, address, (char *)words, count * sizeof *words) ==
           count * sizeof *words;
}

static const struct syscall *unwrap_socketcall(const uint64_t *outer, uint32_t *inner,
                                               const struct live_memory *memory) {
    if (outer[0] >= COUNT_OF(socket_calls) ||
        !read_words(memory, outer[1], inner, socket_calls[outer[0]].count))
        return nullptr;
    return socket_calls[outer[0]].syscall;
}

static const struct syscall *unwrap_ipc(const uint64_t *outer, uint32_t *inner,
                                        const struct live_memory *memory) {
    size_t index = (uint16_t)outer[0];
    if (index >= COUNT_OF(ipc_calls))
        return nullptr;
    const struct syscall *syscall = ipc_calls[index].syscall;
    for (size_t i = 0; i < COUNT_OF(ipc_calls[index].registers) && ipc_calls[index].registers[i];
         i++)
        inner[i] = (uint32_t)outer[ipc_calls[index].registers[i]];
    // These two keep some arguments in memory.
    uint32_t words[2];
    if (syscall == &described_semctl && read_words(memory, outer[PLACE], words, 1)) {
        inner[3] = words[0];
    } else if (syscall == &described_msgrcv && !(outer[0] >> VERSION_SHIFT)) {
        if (!read_words(memory, outer[PLACE], words, 2))
            return nullptr;
        inner[1] = words[0];
        inner[3] = words[1];
    }
    return syscall;
}

bool call_unwrap(struct call *call, const struct live_memory *memory) {
    uint32_t args[SYSCALL_MAX_ARGS] = {};
    const struct syscall *inner = nullptr;
    if (call->syscall == &described_socketcall)
        inner = unwrap_socketcall(call->args, args, memory);
    else if (call->syscall == &described_ipc)
        inner = unwrap_ipc(call->args, args, memory);
    if (!inner)
        return false;
    call->syscall = inner;
    call->number = (uint64_t)syscall_number(call->abi, inner->id);
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        call->args[i] = args[i];
    return true;
}

// What follows describes the calls that stand for none.

static TYPE(socket_call, .size = 4, .value_kind = VALUE_CONSTANT, .radix = RADIX_SIGNED,
            .constants = TABLE(nullptr, NAMES(NAMED(SYS_SOCKET, 1), NAMED(SYS_BIND, 2),
                                              NAMED(SYS_CONNECT, 3), NAMED(SYS_LISTEN, 4),
                                              NAMED(SYS_ACCEPT, 5), NAMED(SYS_GETSOCKNAME, 6),
                                              NAMED(SYS_GETPEERNAME, 7), NAMED(SYS_SOCKETPAIR, 8),
                                              NAMED(SYS_SEND, 9), NAMED(SYS_RECV, 10),
                                              NAMED(SYS_SENDTO, 11), NAMED(SYS_RECVFROM, 12),
                                              NAMED(SYS_SHUTDOWN, 13), NAMED(SYS_SETSOCKOPT, 14),
                                              NAMED(SYS_GETSOCKOPT, 15), NAMED(SYS_SENDMSG, 16),
                                              NAMED(SYS_RECVMSG, 17), NAMED(SYS_ACCEPT4, 18),
                                              NAMED(SYS_RECVMMSG, 19), NAMED(SYS_SENDMMSG, 20))));

static void decode_ipc_call(struct decoder *decoder, uint64_t call) {
    open_union(decoder, call);
    if (call >> VERSION_SHIFT)
        decode_shifted(decoder, &type_uint, call >> VERSION_SHIFT, "<<16");
    emit_number(decoder, RADIX_UNSIGNED, (uint16_t)call);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(ipc_call, 4, decode_ipc_call);

SYSCALL(socketcall, CLASS_DESC, ARGS(ARG(call, socket_call), ARG(args, address)));
SYSCALL(ipc, CLASS_IPC,
        ARGS(ARG(call, ipc_call), ARG(first, xlong), ARG(second, xlong), ARG(third, xlong),
             ARG(ptr, xlong), ARG(fifth, xlong)));
