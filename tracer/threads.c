#include "tracer/threads.h"

#include "base/alloc.h"
#include "tracer/memory.h"
#include "tracer/patch/dispatch.h"
#include "tracer/patch/patches.h"
#include "tracer/patch/rings.h"
#include "tracer/patch/slots.h"
#include "tracer/report.h"
#include "tracer/wait.h"

#include <assert.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/ptrace.h>
#include <unistd.h>

struct thread *thread_find(const struct tracer *tracer, pid_t tid) {
    struct thread *thread;
    HASH_FIND_INT(tracer->threads, &tid, thread);
    return thread;
}

struct thread *thread_add(struct tracer *tracer, pid_t tid) {
    struct thread *thread = NEW(struct thread);
    thread->tracer = tracer;
    thread->task.tid = tid;
    thread->call = (struct call){.task = &thread->task, .outcome = CALL_UNFINISHED};
    thread->fresh = true;
    HASH_ADD_INT(tracer->threads, task.tid, thread);
    tracer->orphan_count++;
    return thread;
}

// `parent` is null for a new image.
static struct space *space_new(struct thread *thread, const struct space *parent) {
    struct space *space = NEW(struct space);
    space->users = 1;
    space->memory_fd = proc_open(thread->task.tid, "mem", O_RDWR);
    if (thread->tracer->stacks)
        space->code = parent ? code_map_copy(parent->code) : code_map_new(thread->tracer->stacks);
    if (parent)
        patches_inherit(&space->patches, &parent->patches);
    return space;
}

static void leave_space(struct thread *thread) {
    struct space *space = thread->space;
    thread->space = nullptr;
    if (!space || --space->users)
        return;
    close_descriptor(&space->memory_fd);
    if (space->code)
        code_map_free(space->code);
    patches_free(&space->patches);
    free(space);
}

static void read_descriptors(struct thread *thread) {
    if (thread->descriptors)
        descriptors_free(thread->descriptors);
    struct tracer *tracer = thread->tracer;
    bool wanted = tracer->files && tracer->state != RUN_SERVING;
    thread->descriptors = wanted ? descriptors_read(tracer->files, thread->task.tid) : nullptr;
}

void thread_read_name(struct thread *thread) {
    char before[TASK_NAME_SIZE];
    memcpy(before, thread->task.name, sizeof before);
    proc_read_name(thread->task.tid, thread->task.name);
    if (strcmp(before, thread->task.name) != 0)
        report_task(thread, EVENT_TASK_RENAME);
}

static void announce(struct thread *thread) {
    struct tracer *tracer = thread->tracer;
    const bool *free_slot =
        tracer->slot_count ? memchr(tracer->slots_taken, false, tracer->slot_count) : nullptr;
    if (!free_slot) {
        APPEND(tracer->slots_taken, tracer->slot_count, false);
        free_slot = &tracer->slots_taken[tracer->slot_count - 1];
    }
    thread->task.slot = (uint32_t)(free_slot - tracer->slots_taken);
    tracer->slots_taken[thread->task.slot] = true;
    tracer->orphan_count--;
    report_task(thread, EVENT_TASK_START);
    slots_note_output(tracer);
    if (thread->has_status)
        wait_enqueue(thread);
}

static void inherit(struct thread *thread, struct thread *creator, uint64_t flags) {
    thread->task.pid = flags & CLONE_THREAD ? creator->task.pid : thread->task.tid;
    memcpy(thread->task.name, creator->task.name, TASK_NAME_SIZE);
    thread->supervision = creator->supervision;
    thread->foreign_filter = creator->foreign_filter;
    thread->view_differs = creator->view_differs || flags & CLONE_NEWNS;
    thread->recorder.sigsys = creator->recorder.sigsys;
    thread->recorder.barred = creator->recorder.barred;
    if (flags & CLONE_VM) {
        thread->space = creator->space;
        thread->space->users++;
    } else {
        thread->space = space_new(thread, creator->space);
        if (flags & CLONE_FILES)
            thread->space->patches.refused = creator->space->patches.refused = true;
    }
    if (creator->descriptors)
        thread->descriptors = descriptors_inherit(creator->descriptors, flags);
}

void thread_start_alone(struct thread *thread) {
    struct tracer *tracer = thread->tracer;
    struct proc_status status;
    proc_read_status(thread->task.tid, &status);
    struct thread *leader = thread_find(tracer, status.pid);
    if (leader && leader->space) {
        inherit(thread, leader, CLONE_THREAD | CLONE_VM | CLONE_FILES | CLONE_FS);
    } else {
        thread->task.pid = status.pid ? status.pid : thread->task.tid;
        thread->space = space_new(thread, nullptr);
        read_descriptors(thread);
    }
    thread->supervision = SUPERVISE_EVERY_CALL;
    thread->foreign_filter = status.filtered;
    proc_read_name(thread->task.tid, thread->task.name);
    announce(thread);
}

static void start_child(struct thread *thread, struct thread *creator, uint64_t flags) {
    inherit(thread, creator, flags);
    thread->task.creator = creator->task.tid;
    if (creator->stop.edit_count)
        thread->inherited_edit = creator->stop.edits[0];
    // The creator's own exit puts shared memory right.
    if (flags & CLONE_VM && thread->inherited_edit.kind == EDIT_MEMORY)
        thread->inherited_edit.size = 0;
    announce(thread);
}

void thread_created(struct thread *creator, pid_t tid, int ptrace_event) {
    struct thread *thread = thread_find(creator->tracer, tid);
    if (!thread)
        thread = thread_add(creator->tracer, tid);
    bool seen_entry = creator->stop.creates_task;
    creator->stop.creates_task = false;
    if (thread->space)
        return;
    if (seen_entry)
        start_child(thread, creator, creator->stop.clone_flags);
    else if (ptrace_event == PTRACE_EVENT_CLONE)
        thread_start_alone(thread);
    else
        start_child(thread, creator, 0);
}

void threads_adopt_orphans(struct tracer *tracer) {
    if (!tracer->orphan_count)
        return;
    FOR_EACH_THREAD(tracer, thread)
        if (thread->stop.creates_task && tracer->config->follow)
            return;
    struct thread *creator = tracer->lost_creator;
    FOR_EACH_THREAD(tracer, thread) {
        if (thread->space)
            continue;
        if (creator)
            start_child(thread, creator, creator->stop.clone_flags);
        else
            thread_start_alone(thread);
    }
}

static void thread_free(struct thread *thread) {
    if (!thread)
        return;
    leave_space(thread);
    if (thread->descriptors)
        descriptors_free(thread->descriptors);
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        buffer_free(&thread->memory[phase]);
    free(thread);
}

void thread_end(struct thread *thread, struct task_end end) {
    struct tracer *tracer = thread->tracer;
    if (thread->space) {
        ring_finish(thread);
        call_abandon(thread, end.reason == TASK_DETACHED ? CALL_DETACHED : CALL_UNFINISHED);
        report(tracer,
               &(struct event){.kind = EVENT_TASK_END, .task = &thread->task, .task_end = end});
        struct injector *injector = tracer->config->injector;
        if (injector && tracer->state != RUN_SERVING)
            injector->forget(injector, &thread->task);
        tracer->slots_taken[thread->task.slot] = false;
        slot_release(thread);
    } else {
        tracer->orphan_count--;
    }
    wait_dequeue(thread);
    HASH_DEL(tracer->threads, thread);
    if (thread->stop.creates_task) {
        thread_free(tracer->lost_creator);
        tracer->lost_creator = thread;
    } else {
        thread_free(thread);
    }
}

struct thread *thread_executed(struct thread *leader, pid_t former_tid) {
    struct tracer *tracer = leader->tracer;
    struct thread *thread = thread_find(tracer, former_tid);
    if (thread && thread->space && thread != leader) {
        pid_t pid = leader->task.tid;
        thread->reaped_at = leader->reaped_at;
        thread_end(leader,
                   (struct task_end){.reason = TASK_SUPERSEDED, .successor = &thread->task});
        wait_dequeue(thread);
        assert(tracer->threads); // it still holds this thread
        HASH_DEL(tracer->threads, thread);
        thread->task.tid = pid;
        HASH_ADD_INT(tracer->threads, task.tid, thread);
    } else {
        thread = leader;
    }
    slot_release(thread);
    leave_space(thread);
    thread->space = space_new(thread, nullptr);
    thread->suspended_count = 0;
    tracer->fast.images++;
    dispatch_note_exec(thread);
    return thread;
}

void thread_read_image(struct thread *thread) {
    read_descriptors(thread);
    thread_read_name(thread);
}

void threads_free(struct tracer *tracer) {
    struct thread *thread;
    struct thread *next;
    HASH_ITER(hh, tracer->threads, thread, next)
        thread_end(thread, (struct task_end){.reason = TASK_DETACHED});
    thread_free(tracer->lost_creator);
    tracer->lost_creator = nullptr;
}

void thread_interrupt(const struct thread *thread) {
    if (!thread->stop.active && !thread->has_status && !thread->fresh && !thread->listening &&
        !thread->held_until)
        ptrace(PTRACE_INTERRUPT, thread->task.tid, nullptr, nullptr);
}
