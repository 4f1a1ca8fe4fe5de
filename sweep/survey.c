#include "sweep/survey.h"

#include "base/alloc.h"
#include "inject/hash.h"
#include "inject/selectors.h"
#include "summary/call_kinds.h"
#include "summary/caller.h"
#include "sweep/inspect.h"
#include "sweep/plausible.h"
#include "syscalls/call.h"

#include <fcntl.h>
#include <uthash.h>

// One site's calls on one file.
struct use {
    uint64_t key;
    uint64_t *count; // in the catalog
    const char *name;
    struct circumstances known;
    UT_hash_handle hh;
};

// A site, as the run goes on. Only those that could meet a fault enter the catalog.
struct spot {
    uint64_t key;
    uint64_t id;
    pid_t tid; // of its first caller
    bool many_tasks;
    uint64_t count;
    struct use *uses;
    struct site *site; // null until it could meet a fault
    struct opportunity **opportunities;
    size_t opportunity_count;
    UT_hash_handle hh;
};

struct survey {
    struct catalog *catalog;
    const struct room *room;
    const struct members *members;
    const struct sweep_options *options;
    struct target_matcher matcher;
    struct spot *spots;
    DENSE_ARRAY(uint64_t) stack_sites;  // by stack id
    DENSE_ARRAY(bool) written;          // by file id
    DENSE_ARRAY(bool) closing_for_good; // by slot
    DENSE_ARRAY(uint64_t) interrupting; // by pid: signals whose handlers lack SA_RESTART
    struct buffer scratch;
};

struct survey *survey_open(struct catalog *catalog, const struct room *room,
                           const struct members *members, const struct sweep_options *options) {
    struct survey *survey = NEW(struct survey);
    *survey = (struct survey){catalog, room, members, options, .matcher.targets = options->targets};
    return survey;
}

void survey_add_stops(struct syscall_set *calls) {
    syscall_set_add(calls, SYSCALL_close);
    syscall_set_add(calls, SYSCALL_rt_sigaction);
    syscall_set_add(calls, SYSCALL_execve);
    syscall_set_add(calls, SYSCALL_execveat);
}

static bool is_final_close(struct survey *survey, const struct call *call) {
    int fd = (int)call->args[0];
    const struct file *file = call_file(call, PHASE_ENTRY, fd);
    struct stat status;
    // Nobody can lose the contents of a file that has no name.
    return file && file->kind == FILE_REGULAR && *DENSE_AT(survey->written, file->id) &&
           (descriptor_flags(call->task, fd) & O_ACCMODE) != O_RDONLY &&
           descriptor_status(call->task, fd, &status) && status.st_nlink &&
           members_holding(survey->members, status.st_dev, status.st_ino) == 1;
}

// These come only from the thread's own doing, or from libc, and so never in the middle of a call.
static bool is_synchronous(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGTRAP || signal == SIGSYS || signal == SIGABRT || signal == SIGPIPE ||
           signal == SIGXFSZ || (signal > SIGSYS && signal < SIGRTMIN);
}

static void note_handler(struct survey *survey, const struct call *call) {
    int signal = (int)call->args[0];
    uint64_t handler, flags;
    if (signal < 1 || signal >= NSIG || is_synchronous(signal) ||
        !call_peek_word(call, call->args[1], 0, &handler) ||
        !call_peek_word(call, call->args[1], 1, &flags))
        return;
    uint64_t *signals = DENSE_AT(survey->interrupting, (size_t)call->task->pid);
    uint64_t bit = UINT64_C(1) << (signal - 1);
    bool interrupts = handler > (uintptr_t)SIG_IGN && !(flags & SA_RESTART);
    *signals = interrupts ? *signals | bit : *signals & ~bit;
}

void survey_inspect(struct survey *survey, const struct call *call) {
    if (call->syscall->id == SYSCALL_close)
        *DENSE_AT(survey->closing_for_good, call->task->slot) = is_final_close(survey, call);
    if (call->syscall->id == SYSCALL_rt_sigaction)
        note_handler(survey, call);
}

// The marks of a compiler's clones come and go with its options, and would upset a baseline.
static const char *name_function(struct catalog *catalog, const char *function) {
    static const char *const marks[] = {" [clone ",    ".isra.",     ".part.",
                                        ".constprop.", ".lto_priv.", ".cold"};
    char *name = (char *)catalog_text(catalog, function);
    for (size_t i = 0; name && i < COUNT_OF(marks); i++) {
        char *mark = strstr(name, marks[i]);
        if (mark)
            *mark = '\0';
    }
    return name;
}

static struct site *describe_site(struct survey *survey, const struct call *call, uint64_t id) {
    struct catalog *catalog = survey->catalog;
    const struct stack *stack = call->stack;
    size_t count = 0;
    for (uint32_t i = 0; i < stack->depth; i++)
        count += stack->locations[i]->frame_count;
    struct site *site = catalog_allocate(catalog, sizeof *site);
    struct frame *frames = catalog_allocate(catalog, count * sizeof *frames);
    *site = (struct site){id, call->syscall, frames, .caller = count};
    struct caller caller = stack_caller(stack);
    for (uint32_t i = 0; i < stack->depth; i++) {
        const struct location *location = stack->locations[i];
        const char *object = catalog_text(
            catalog, location->object ? room_user_path(survey->room, location->object) : nullptr);
        for (const struct source_frame *frame = location->frames;
             frame < location->frames + location->frame_count; frame++) {
            if (frame == caller.frame && !caller.in_runtime && site->caller == count)
                site->caller = site->frame_count;
            frames[site->frame_count++] = (struct frame){name_function(catalog, frame->function),
                                                         catalog_text(catalog, frame->file), object,
                                                         frame->line, location->offset};
        }
    }
    return site;
}

static struct spot *spot_for(struct survey *survey, const struct call *call) {
    uint64_t *id = DENSE_AT(survey->stack_sites, call->stack->id);
    if (!*id)
        *id = stack_site(call->stack);
    uint64_t key = hash_pair(*id, call->syscall->id);
    struct spot *spot;
    HASH_FIND(hh, survey->spots, &key, sizeof key, spot);
    if (!spot) {
        spot = NEW(struct spot);
        *spot = (struct spot){.key = key, .id = *id, .tid = call->task->tid};
        HASH_ADD(hh, survey->spots, key, sizeof key, spot);
    }
    spot->many_tasks |= spot->tid != call->task->tid;
    if (spot->site)
        spot->site->many_tasks = spot->many_tasks;
    return spot;
}

static const char *name_file(struct survey *survey, enum file_place place, const char *path) {
    static const char *const labels[PLACE_EXEMPT + 1] = {[PLACE_STDIN] = "<stdin>",
                                                         [PLACE_STDOUT] = "<stdout>",
                                                         [PLACE_PIPE] = "<pipe>",
                                                         [PLACE_SOCKET] = "<socket>"};
    if (place == PLACE_OUTSIDE)
        return catalog_text(survey->catalog, path);
    if (place == PLACE_COPY) {
        const char *rest = path_beneath(path, survey->room->view);
        return catalog_text(survey->catalog, *rest ? rest + 1 : ".");
    }
    if (place != PLACE_TEMPORARY)
        return labels[place];
    AUTO_FREE char *name = xasprintf("$TMPDIR%s", path_beneath(path, survey->room->temporary));
    return catalog_text(survey->catalog, name);
}

static struct circumstances examine(const struct survey *survey, const struct call *call,
                                    const char *path) {
    int fd = subject_descriptor(call, FAMILY_NONE);
    const struct file *file = call_file(call, PHASE_ENTRY, fd);
    struct circumstances known = {
        .place = place_of(survey->room, survey->options->tracer->command, path),
        .kind = file ? file->kind : FILE_OTHER,
        .stream = true,
    };
    enum family family = family_of(call->syscall);
    if ((family == FAMILY_READ || family == FAMILY_OPEN) &&
        (known.place == PLACE_COPY || known.place == PLACE_OUTSIDE) &&
        is_own_script(call->task, path))
        known.place = PLACE_EXEMPT;
    if (known.place == PLACE_STDIN && survey->room->workspace->input_is_stream)
        known.kind = FILE_PIPE;
    if (known.kind == FILE_PIPE || known.kind == FILE_SOCKET)
        known.blocking = !(descriptor_flags(call->task, fd) & O_NONBLOCK);
    if (known.kind == FILE_SOCKET) {
        char protocol[PROTOCOL_SIZE];
        descriptor_protocol(call->task, fd, protocol);
        known.stream = strstr(protocol, "TCP") || strstr(protocol, "STREAM");
        if (!known.stream && call->syscall->id == SYSCALL_connect)
            known.place = PLACE_EXEMPT;
    }
    return known;
}

static struct use *use_for(struct survey *survey, struct spot *spot, const struct call *call) {
    const char *path = subject_path(call, FAMILY_NONE, &survey->scratch);
    uint64_t key = path ? hash_bytes(0, path, strlen(path)) : 0;
    struct use *use;
    HASH_FIND(hh, spot->uses, &key, sizeof key, use);
    if (use)
        return use;
    use = NEW(struct use);
    use->key = key;
    use->count = catalog_allocate(survey->catalog, sizeof *use->count);
    use->known = examine(survey, call, path);
    use->name = name_file(survey, use->known.place, path);
    HASH_ADD(hh, spot->uses, key, sizeof key, use);
    return use;
}

static struct opportunity *opportunity_for(struct survey *survey, struct spot *spot,
                                           const struct call *call, enum file_place place,
                                           int error) {
    for (size_t i = 0; i < spot->opportunity_count; i++)
        if (spot->opportunities[i]->place == place && spot->opportunities[i]->error == error)
            return spot->opportunities[i];
    if (!spot->site)
        spot->site = describe_site(survey, call, spot->id);
    spot->site->many_tasks = spot->many_tasks;
    struct opportunity *opportunity = catalog_allocate(survey->catalog, sizeof *opportunity);
    *opportunity = (struct opportunity){.site = spot->site, .place = place, .error = error};
    catalog_add(survey->catalog, opportunity);
    APPEND(spot->opportunities, spot->opportunity_count, opportunity);
    return opportunity;
}

static void note_call(struct survey *survey, const struct call *call) {
    const struct task *task = call->task;
    if (call_executes(call) && call_succeeded(call))
        *DENSE_AT(survey->interrupting, (size_t)task->pid) = 0;
    if (call->syscall->transfer.writes && call->result > 0) {
        const struct file *file =
            call_file(call, PHASE_ENTRY, subject_descriptor(call, FAMILY_WRITE));
        if (file)
            *DENSE_AT(survey->written, file->id) = true;
    }
    if (!plausible_is_candidate(call, survey->options->memory))
        return;
    // A rule counts the calls that fail by themselves too.
    struct spot *spot = spot_for(survey, call);
    struct use *use = use_for(survey, spot, call);
    struct occurrence occurrence = {use->name, ++spot->count, ++*use->count, use->count,
                                    call->result};
    if (!call_succeeded(call) ||
        !syscall_set_has(&survey->options->tracer->calls, call->abi, call->number) ||
        !target_matcher_accepts(&survey->matcher, call))
        return;
    use->known.interruptible = *DENSE_AT(survey->interrupting, (size_t)task->pid);
    use->known.final_close = *DENSE_AT(survey->closing_for_good, task->slot);
    struct faults faults = plausible_faults(call, &use->known);
    for (size_t i = 0; i < faults.count; i++)
        opportunity_note(opportunity_for(survey, spot, call, use->known.place, faults.errors[i]),
                         &occurrence);
}

static void inherit_handlers(struct survey *survey, const struct task *task) {
    for (size_t i = 0; task->tid == task->pid && i < survey->members->living.count; i++) {
        const struct member *member = &survey->members->living.items[i];
        if (task->creator && member->tid == task->creator) {
            uint64_t signals = *DENSE_AT(survey->interrupting, (size_t)member->pid);
            *DENSE_AT(survey->interrupting, (size_t)task->pid) = signals;
        }
    }
}

void survey_note(struct survey *survey, const struct event *event) {
    if (event->kind == EVENT_CALL)
        note_call(survey, event->call);
    if (event->kind == EVENT_TASK_START)
        inherit_handlers(survey, event->task);
}

static void spot_free(struct spot *spot) {
    struct use *use = spot->uses;
    HASH_CLEAR(hh, spot->uses);
    for (struct use *next; use; use = next) {
        next = use->hh.next;
        free(use);
    }
    free((void *)spot->opportunities);
    free(spot);
}

void survey_close(struct survey *survey) {
    struct spot *spot = survey->spots;
    HASH_CLEAR(hh, survey->spots);
    for (struct spot *next; spot; spot = next) {
        next = spot->hh.next;
        spot_free(spot);
    }
    target_matcher_free(&survey->matcher);
    free(survey->stack_sites.items);
    free(survey->written.items);
    free(survey->closing_for_good.items);
    free(survey->interrupting.items);
    buffer_free(&survey->scratch);
    free(survey);
}
