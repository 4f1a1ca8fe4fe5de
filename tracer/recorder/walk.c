// Unwinds the thread's stack with the rules that the tracer has learned so far.
#include "tracer/recorder/recorder.h"

static struct unwind_rule find_rule(uint64_t address) {
    for (uint32_t probe = 0; probe < RULE_PROBE_LIMIT; probe++) {
        const struct rule_entry *entry =
            &ARENA->rules[(rule_home(address) + probe) % RULE_TABLE_SIZE];
        uint64_t key = __atomic_load_n(&entry->address, __ATOMIC_ACQUIRE);
        if (key == address)
            return entry->rule;
        if (!key)
            break;
    }
    return (struct unwind_rule){.base = UNWIND_UNKNOWN};
}

static bool read_stack_word(void *writer, uint64_t address, uint64_t *word) {
    if (address % sizeof *word || !page_is_readable(writer, address))
        return false;
    *word = *(const uint64_t *)address;
    return true;
}

bool walk_stack(struct writer *writer, const struct saved_registers *saved) {
    struct unwind_frame frame = {saved->resume, saved->stack_pointer, saved->frame_pointer};
    enum unwind_result step = UNWIND_MOVED;
    // Any ring that is not full has room for the deepest stack.
    for (size_t depth = 0; depth < STACK_MAX_DEPTH && step == UNWIND_MOVED; depth++) {
        *(uint64_t *)writer->at = frame.address;
        writer->at += sizeof(uint64_t);
        step = unwind_step(find_rule(frame.address), &frame, read_stack_word, writer);
    }
    return step != UNWIND_STUCK;
}
