#include "inject/effect.h"

#include "syscalls/call.h"

#include <errno.h>

// Whether a call on that kind of file can meet the error.
static bool error_suits_file(int error, enum file_kind kind) {
    bool stored = kind == FILE_REGULAR || kind == FILE_DIRECTORY || kind == FILE_BLOCK_DEVICE;
    switch (error) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return stored;
    case EIO:
        return stored || kind == FILE_CHARACTER_DEVICE;
    case EINTR:
    case EAGAIN:
        return !stored;
    case EPIPE:
        return kind == FILE_PIPE || kind == FILE_SOCKET;
    default:
        return true;
    }
}

// 0 if the call has no plausible error.
static int draw_error(const struct inject_rule *rule, const struct call *call, uint64_t draw) {
    int fd = subject_descriptor(call, rule->selectors.side);
    const struct file *file = call_file(call, PHASE_ENTRY, fd);
    uint8_t suitable[UINT8_MAX];
    size_t count = 0;
    for (const uint8_t *error = call->syscall->errors; error && *error; error++)
        if (!file || error_suits_file(*error, file->kind))
            suitable[count++] = *error;
    return count ? suitable[draw % count] : 0;
}

// Only the tracer can see how much an array of iovecs asks for, so that always counts as cut.
static bool shorten(const struct fault *wanted, const struct call *call, struct fault *fault) {
    const struct transfer *transfer = &call->syscall->transfer;
    bool plain = transfer->shape == TRANSFER_BUFFER || transfer->shape == TRANSFER_DIRECT;
    uint64_t least = wanted->short_fraction > 0 ? 1 : wanted->short_bytes;
    if (transfer->shape == TRANSFER_NONE || (plain && call->args[transfer->length_arg] <= least))
        return false;
    fault->shortened = true;
    fault->short_bytes = wanted->short_bytes;
    fault->short_fraction = wanted->short_fraction;
    return true;
}

static bool set_result(const struct inject_rule *rule, const struct call *call, uint64_t draw,
                       struct fault *fault) {
    int64_t result = rule->any_error ? -draw_error(rule, call, draw) : rule->fault.result;
    if (rule->any_error && !result)
        return false;
    if (rule->fails && call->syscall->id == SYSCALL_brk)
        return fault->keeps_break = true;
    // The kernel releases the descriptor whatever close returns.
    bool runs = rule->fails && call->syscall->id == SYSCALL_close && !rule->fault.substitute;
    fault->action = runs ? FAULT_REPLACE : FAULT_SKIP;
    fault->result = result;
    fault->substitute = rule->fault.substitute;
    return true;
}

bool effect_apply(const struct inject_rule *rule, const struct call *call, uint64_t draw,
                  struct fault *fault) {
    const struct fault *wanted = &rule->fault;
    bool applied = (wanted->action != FAULT_RUN && set_result(rule, call, draw, fault)) ||
                   (wanted->shortened && shorten(wanted, call, fault));
    if (wanted->signal)
        fault->signal = wanted->signal;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        if (wanted->delay[phase])
            fault->delay[phase] = wanted->delay[phase];
    if (wanted->poke_count) {
        fault->pokes = wanted->pokes;
        fault->poke_count = wanted->poke_count;
    }
    return applied || (wanted->action == FAULT_RUN && !wanted->shortened) || wanted->signal ||
           wanted->poke_count || wanted->delay[PHASE_ENTRY] || wanted->delay[PHASE_EXIT];
}
