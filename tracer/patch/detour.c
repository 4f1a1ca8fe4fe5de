#include "tracer/patch/detour.h"

#include "tracer/patch/arch/x86_64/position.h"
#include "tracer/patch/image.h"
#include "tracer/patch/patches.h"

static bool is_likely_recorded(const struct thread *thread) {
    if (!thread->recorder.has_slot || thread->call.number >= SYSCALL_NUMBER_LIMIT)
        return false;
    const struct route *route = image_route(thread->tracer, thread->call.number);
    return route->action == ROUTE_RECORD &&
           !(route->flags & (ROUTE_RATIONED | ROUTE_STACK | ROUTE_WRITES));
}

bool detour_take(struct thread *thread) {
    // Another filter could kill a thread whose call is skipped.
    if (thread->supervision != SUPERVISE_FILTER || !is_likely_recorded(thread))
        return false;
    uint64_t entry = patches_stub_entry(thread, thread->call.address - CALL_INSTRUCTION_SIZE);
    return thread->recorder.detoured = entry && position_start_over(thread->task.tid, entry);
}
