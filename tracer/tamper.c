#include "tracer/tamper.h"

#include "syscalls/call.h"
#include "tracer/arch/x86_64/registers.h"
#include "tracer/edits.h"
#include "tracer/memory.h"

#include <limits.h>
#include <unistd.h>

static void renumber(struct thread *thread, uint64_t number) {
    REGISTER_SET(thread->task.tid, REGISTER_NUMBER, number);
    thread->stop.renumbered = true;
}

void tamper_skip(struct thread *thread) {
    renumber(thread, NO_CALL);
}

// A filter that kills by default would kill for a changed number, but lets the same call fail on a
// bad descriptor or path.
static bool spoil_arguments(struct thread *thread) {
    const struct syscall *syscall = thread->call.syscall;
    unsigned spoilable = syscall_path_args(syscall) | (syscall_descriptor_args(syscall) & 1U);
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        if (spoilable & 1U << i)
            edit_argument(thread, i, (uint64_t)-2); // -1 is a valid descriptor for some calls
    return spoilable;
}

static void skip(struct thread *thread, bool filters_done) {
    const struct call *call = &thread->call;
    const struct syscall *substitute = thread->stop.fault.substitute;
    int number = substitute ? syscall_number(call->abi, substitute->id) : -1;
    if (number >= 0)
        renumber(thread, kernel_number(call->abi, (uint64_t)number));
    else if (!filters_done && thread->tracer->has_filter)
        thread->stop.skip_pending = true;
    else if (filters_done || !thread->foreign_filter || !spoil_arguments(thread))
        tamper_skip(thread);
}

static size_t word_size(const struct call *call) {
    return call->abi == ABI_64 ? sizeof(uint64_t) : sizeof(uint32_t);
}

static bool read_word(const struct thread *thread, uint64_t address, uint64_t *word) {
    size_t size = word_size(&thread->call);
    *word = 0;
    return thread_peek(thread, address, word, size) == size;
}

// A fraction never comes to 0, which would read as the end of the file.
static uint64_t bytes_left(const struct fault *fault, uint64_t asked) {
    if (fault->short_fraction <= 0)
        return fault->short_bytes;
    return MAX((uint64_t)((double)MIN(asked, INT64_MAX) * fault->short_fraction), 1);
}

// Returns how many iovecs are left, after cutting the last of them down; 0 if none is cut.
static uint64_t shorten_vectors(struct thread *thread, uint64_t array, uint64_t count) {
    size_t word = word_size(&thread->call);
    uint64_t asked = 0;
    for (uint64_t i = 0, length; i < count && count <= IOV_MAX; i++)
        asked += read_word(thread, array + (2 * i + 1) * word, &length) ? length : 0;
    uint64_t bytes = bytes_left(&thread->stop.fault, asked);
    for (uint64_t i = 0; i < count && count <= IOV_MAX; i++) {
        uint64_t length_at = array + (2 * i + 1) * word;
        uint64_t length;
        if (!read_word(thread, length_at, &length))
            break;
        if (length > bytes) {
            edit_memory(thread, length_at, bytes, word);
            return i + 1;
        }
        bytes -= length;
    }
    return 0;
}

static bool shorten(struct thread *thread) {
    const struct call *call = &thread->call;
    const struct transfer *transfer = &call->syscall->transfer;
    uint64_t count = call->args[transfer->length_arg];
    uint64_t bytes = bytes_left(&thread->stop.fault, count);
    size_t word = word_size(call);
    uint64_t array;
    switch (transfer->shape) {
    case TRANSFER_NONE:
        break;
    case TRANSFER_BUFFER:
    case TRANSFER_DIRECT:
        if (bytes < count)
            edit_argument(thread, transfer->length_arg, bytes);
        return bytes < count;
    case TRANSFER_VECTOR:
        if ((count = shorten_vectors(thread, call->args[1], count)))
            edit_argument(thread, transfer->length_arg, count);
        return count;
    case TRANSFER_MESSAGE: // msg_iov and msg_iovlen are a msghdr's third and fourth words
        if (!read_word(thread, call->args[1] + 2 * word, &array) ||
            !read_word(thread, call->args[1] + 3 * word, &count))
            break;
        if ((count = shorten_vectors(thread, array, count)))
            edit_memory(thread, call->args[1] + 3 * word, count, word);
        return count;
    }
    return false;
}

static void poke(struct thread *thread, enum phase phase) {
    const struct fault *fault = &thread->stop.fault;
    for (size_t i = 0; i < fault->poke_count; i++) {
        const struct poke *poke = &fault->pokes[i];
        if (poke->phase == phase && poke->arg < SYSCALL_MAX_ARGS &&
            thread_poke(thread, thread->call.args[poke->arg], poke->bytes, poke->size))
            thread->call.tampering |= TAMPERED_MEMORY;
    }
}

void tamper_entry(struct thread *thread, bool filters_done) {
    const struct fault *fault = &thread->stop.fault;
    if (fault->signal)
        tgkill(thread->task.pid, thread->task.tid, fault->signal);
    if (fault->delay[PHASE_ENTRY] || fault->delay[PHASE_EXIT])
        thread->call.tampering |= TAMPERED_DELAY;
    poke(thread, PHASE_ENTRY);
    if (tamper_skips(fault))
        skip(thread, filters_done);
    else if (fault->shortened && shorten(thread))
        thread->call.tampering |= TAMPERED_LENGTH;
    if (fault->keeps_break) {
        edit_argument(thread, 0, 0);
        thread->call.tampering |= TAMPERED_RESULT;
    }
    if (fault->action == FAULT_ABORT)
        thread->tracer->must_kill = true;
}

void tamper_exit(struct thread *thread) {
    struct call *call = &thread->call;
    poke(thread, PHASE_EXIT);
    if (thread->stop.fault.action == FAULT_RUN)
        return;
    call->result = thread->stop.fault.result;
    call->tampering |= TAMPERED_RESULT;
    // An injected ERESTART code must restart the program's call, not our substitute.
    if (thread->stop.renumbered)
        REGISTER_SET(thread->task.tid, REGISTER_NUMBER, kernel_number(call->abi, call->number));
}
