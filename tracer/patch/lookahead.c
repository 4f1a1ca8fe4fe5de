#include "tracer/patch/lookahead.h"

#include "base/alloc.h"
#include "tracer/patch/files.h"

#include <sched.h>

// Only for the first process that qualifies: a script's commands mostly end without a thread.
bool lookahead_is_wanted(const struct tracer *tracer) {
    const struct thread *thread = tracer->threads;
    return !tracer->fast.lookahead.done && tracer->fast.recording_count && !thread->hh.next &&
           !thread->space->patches.whole;
}

static bool has_spare_cpu(void) {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) || CPU_COUNT(&cpus) > 1;
}

void lookahead_step(struct tracer *tracer) {
    struct lookahead *ahead = &tracer->fast.lookahead;
    const pid_t tid = tracer->threads->task.tid;
    if (!ahead->mappings.count && has_spare_cpu())
        mappings_read(tid, &ahead->mappings);
    if (ahead->file && code_file_analyse_more(ahead->file, ahead->fd))
        return;
    if (ahead->file)
        close_descriptor(&ahead->fd);
    for (ahead->file = nullptr; !ahead->file && ahead->next < ahead->mappings.count; ahead->next++)
        ahead->file = code_file_of_mapping(&tracer->fast, tid, &ahead->mappings.items[ahead->next],
                                           &ahead->fd);
    ahead->done = !ahead->file;
}

void lookahead_free(struct lookahead *lookahead) {
    if (lookahead->file)
        close_descriptor(&lookahead->fd);
    mappings_free(&lookahead->mappings);
}
