#include "summary/profile/habits.h"

#include "summary/call_kinds.h"
#include "syscalls/call.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/close_range.h>
#include <stdlib.h>

enum {
    TINY_BYTES = 256,
    SMALL_COMMIT_WRITES = 16,
    SMALL_COMMIT_BYTES = 64 * 1024,
    LEAST_STREAK = 16, // shorter runs are headers, retries and start-up
    LEAST_REPEATS = 4, // of a look-up; a careful program checks twice
    USUAL_MISSES = 64, // any process searches a little, for programs, libraries and locales
    LEAST_LEAKED = 32, // every process leaves a few, and a thousand such processes are no leak
    DESCRIPTOR_LIMIT = 1 << 20, // the kernel's default for fs.nr_open
};

// Calls that are further apart than these are paced by something else, and cost little.
static const uint64_t BACK_TO_BACK = NS_PER_MS;
static const uint64_t SOON = 100 * NS_PER_MS;

// A run of like calls. They are blamed only once there are LEAST_STREAK of them.
struct streak {
    uint64_t last_end;
    uint64_t time;
    uint32_t length, bytes;
};

struct file_habits {
    struct streak transfers;
    uint64_t next_offset; // after the last positioned read or write
    uint64_t last_sync, last_lookup;
    uint64_t unsynced_bytes;
    uint32_t unsynced_writes;
    uint32_t looker, looker_syncs; // the process that last looked the path up, plus one
    uint8_t looks[2];              // by stat, and by open
    bool was_written, synchronous;
};

struct thread_habits {
    struct streak polls, mappings;
    label last_miss;
    uint32_t released; // mappings given back, and not yet replaced
    uint64_t heap_end;
};

// Who opened a descriptor.
struct opening {
    label syscall, line, function, file;
};

struct process_habits {
    uint32_t syncs, misses;
    DENSE_ARRAY(struct opening) descriptors;
};

static void blame(struct habits *habits, const struct seen_call *seen, enum habit habit, label file,
                  const struct amount *amount) {
    struct cell *cell =
        cell_at(&habits->cells, &(struct cell_key){habit, seen->syscall, seen->line, file, 0});
    if (!cell->amount.calls)
        cell->function = label_call_site(habits->labels, seen->call, SITE_FUNCTION);
    amount_add(&cell->amount, amount);
}

// For the `count`th such call. The first `least` are blamed together, with the time of one.
static void blame_from(struct habits *habits, const struct seen_call *seen, enum habit habit,
                       uint32_t count, uint32_t least) {
    struct amount amount = seen->amount;
    if (count == least) {
        amount.calls *= least;
        amount.errors *= least;
    }
    if (count >= least)
        blame(habits, seen, habit, seen->subject.file, &amount);
}

static bool follows_within(const struct call *call, uint64_t end, uint64_t gap) {
    return call->start <= end + gap;
}

static void extend_streak(struct habits *habits, const struct seen_call *seen, enum habit habit,
                          struct streak *streak, uint64_t gap) {
    const struct call *call = seen->call;
    if (!streak->length || !follows_within(call, streak->last_end, gap))
        *streak = (struct streak){};
    streak->last_end = call->start + call->duration;
    if (streak->length == LEAST_STREAK) {
        blame(habits, seen, habit, seen->subject.file, &seen->amount);
        return;
    }
    streak->time += seen->amount.time;
    streak->bytes += (uint32_t)seen->amount.bytes;
    if (++streak->length == LEAST_STREAK)
        blame(
            habits, seen, habit, seen->subject.file,
            &(struct amount){.calls = LEAST_STREAK, .time = streak->time, .bytes = streak->bytes});
}

static struct file_habits *file_of(struct habits *habits, const struct seen_call *seen) {
    return DENSE_AT(habits->files, seen->subject.file);
}

static struct process_habits *process_of(struct habits *habits, const struct seen_call *seen) {
    return DENSE_AT(habits->processes, seen->parties.process);
}

bool habits_file_is_synchronous(const struct habits *habits, label file) {
    return file < habits->files.count && habits->files.items[file].synchronous;
}

// A sync also ends a transaction, after which a program is right to look at its files again.
static void see_sync(struct habits *habits, const struct seen_call *seen) {
    process_of(habits, seen)->syncs++;
    struct file_habits *file = file_of(habits, seen);
    if (seen->subject.file && file->unsynced_writes &&
        file->unsynced_writes <= SMALL_COMMIT_WRITES && file->unsynced_bytes < SMALL_COMMIT_BYTES &&
        (!file->last_sync || follows_within(seen->call, file->last_sync, SOON)))
        blame(
            habits, seen, HABIT_SYNC_PER_WRITE, seen->subject.file,
            &(struct amount){.calls = 1, .time = seen->amount.time, .bytes = file->unsynced_bytes});
    file->last_sync = seen->call->start + seen->call->duration;
    file->unsynced_writes = 0;
    file->unsynced_bytes = 0;
    file->transfers.length = 0;
}

// Terminals want their lines at once, and events and datagrams have a size of their own.
static bool can_be_buffered(const struct subject *subject) {
    if (subject->kind == FILE_SOCKET)
        return subject->is_stream_socket;
    return subject->kind != FILE_OTHER && !subject->is_terminal;
}

static void see_transfer(struct habits *habits, const struct seen_call *seen) {
    const struct call *call = seen->call;
    const struct transfer *transfer = &call->syscall->transfer;
    struct file_habits *file = file_of(habits, seen);
    uint64_t bytes = seen->amount.bytes;
    bool sequential = file->was_written == transfer->writes;
    if (call->syscall->id == SYSCALL_pread64 || call->syscall->id == SYSCALL_pwrite64) {
        sequential &= call->args[3] == file->next_offset;
        file->next_offset = call->args[3] + bytes;
    }
    file->was_written = transfer->writes;
    // A read that asked for more got all that there was.
    bool by_choice = transfer->writes || (transfer->shape == TRANSFER_BUFFER &&
                                          call->args[transfer->length_arg] == bytes);
    bool tiny = bytes <= TINY_BYTES && by_choice && can_be_buffered(&seen->subject);
    if (!tiny || !sequential)
        file->transfers.length = 0;
    if (tiny)
        extend_streak(habits, seen, transfer->writes ? HABIT_TINY_WRITES : HABIT_TINY_READS,
                      &file->transfers, BACK_TO_BACK);
    if (transfer->writes) {
        file->looker = 0; // it has changed
        file->unsynced_writes++;
        file->unsynced_bytes += bytes;
        if (file->synchronous)
            see_sync(habits, seen);
    }
}

// "app.db-journal" is a file beside "app.db", and no other spelling of "app".
static bool is_companion(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && strchr(extension, '-');
}

// The same name, whatever its extension, in another directory.
static bool continues_search(const struct habits *habits, label before, label now) {
    if (!before || !now)
        return false;
    const char *paths[] = {label_text(habits->labels, before), label_text(habits->labels, now)};
    const char *names[] = {basename(paths[0]), basename(paths[1])};
    size_t directory = (size_t)(names[0] - paths[0]);
    if (!*names[0] ||
        (names[1] == paths[1] + directory && memcmp(paths[0], paths[1], directory) == 0))
        return false;
    if (is_companion(names[0]) || is_companion(names[1]))
        return strcmp(names[0], names[1]) == 0;
    size_t stem = 1 + strcspn(names[0] + 1, ".");
    return strncmp(names[0], names[1], stem) == 0 && (!names[1][stem] || names[1][stem] == '.');
}

static bool call_stats(const struct call *call) {
    enum syscall_id id = call->syscall->id;
    return (call->syscall->classes & (CLASS_STAT | CLASS_LSTAT | CLASS_FSTAT)) ||
           id == SYSCALL_access || id == SYSCALL_faccessat || id == SYSCALL_faccessat2;
}

static void see_path(struct habits *habits, const struct seen_call *seen,
                     struct thread_habits *thread) {
    const struct call *call = seen->call;
    label path = seen->subject.file;
    bool missing = call_errno(call) == ENOENT || call_errno(call) == ENOTDIR;
    bool searching = missing && continues_search(habits, thread->last_miss, path);
    thread->last_miss = missing ? path : NO_LABEL;
    if (searching) {
        blame_from(habits, seen, HABIT_FAILED_PATH_SEARCH, ++process_of(habits, seen)->misses,
                   USUAL_MISSES);
        return;
    }
    struct file_habits *file = file_of(habits, seen);
    bool opens = call_opens(call);
    if (!opens && !call_stats(call)) {
        file->looker = 0; // it may have changed
        return;
    }
    uint32_t syncs = process_of(habits, seen)->syncs;
    if (file->looker != seen->parties.process + 1 || file->looker_syncs != syncs ||
        !follows_within(call, file->last_lookup, SOON))
        memset(file->looks, 0, sizeof file->looks);
    unsigned repeats = file->looks[opens];
    file->looks[opens] = (uint8_t)MIN(repeats + 1, LEAST_REPEATS + 1);
    file->looker = seen->parties.process + 1;
    file->looker_syncs = syncs;
    file->last_lookup = call->start + call->duration;
    if (opens && call_succeeded(call)) {
        file->synchronous = seen->subject.kind == FILE_REGULAR && (call_open_flags(call) & O_DSYNC);
        file->transfers.length = 0;
    }
    if (seen->subject.kind == FILE_REGULAR)
        blame_from(habits, seen, opens ? HABIT_REPEATED_OPEN : HABIT_REPEATED_STAT, repeats,
                   LEAST_REPEATS);
}

static void see_memory(struct habits *habits, const struct seen_call *seen,
                       struct thread_habits *thread) {
    const struct call *call = seen->call;
    bool takes = call_maps(call);
    bool gives = call->syscall->id == SYSCALL_munmap;
    if (call->syscall->id == SYSCALL_brk) {
        takes = (uint64_t)call->result > thread->heap_end;
        gives = (uint64_t)call->result < thread->heap_end;
        thread->heap_end = (uint64_t)call->result;
    }
    thread->released += gives;
    if (takes && thread->released) {
        thread->released--;
        extend_streak(habits, seen, HABIT_MMAP_CHURN, &thread->mappings, SOON);
    }
}

static bool found_nothing(const struct call *call) {
    enum syscall_id id = call->syscall->id;
    if (call->result == -EAGAIN)
        return id != SYSCALL_futex;
    return call->result == 0 && call->duration < BACK_TO_BACK / 2 &&
           (call_polls(call) || id == SYSCALL_sched_yield || id == SYSCALL_wait4);
}

static void see_polling(struct habits *habits, const struct seen_call *seen,
                        struct thread_habits *thread) {
    const struct call *call = seen->call;
    if (found_nothing(call))
        extend_streak(habits, seen, HABIT_BUSY_POLL, &thread->polls, BACK_TO_BACK / 4);
    else if (seen->subject.file || call_polls(call))
        thread->polls.length = 0;
}

static void forget_descriptors(struct process_habits *process, uint32_t first, uint32_t last) {
    for (size_t fd = first; fd <= last && fd < process->descriptors.count; fd++)
        process->descriptors.items[fd].syscall = NO_LABEL;
}

struct descriptor_visit {
    struct habits *habits;
    const struct seen_call *seen;
};

static void note_opening(void *context, int fd, bool created) {
    const struct descriptor_visit *visit = context;
    const struct seen_call *seen = visit->seen;
    if (!created || fd < 0 || fd >= DESCRIPTOR_LIMIT)
        return;
    label function = label_call_site(visit->habits->labels, seen->call, SITE_FUNCTION);
    struct process_habits *process = process_of(visit->habits, seen);
    *DENSE_AT(process->descriptors, (size_t)fd) =
        (struct opening){seen->syscall, seen->line, function, seen->subject.file};
}

static void see_descriptors(struct habits *habits, const struct seen_call *seen) {
    const struct call *call = seen->call;
    enum syscall_id id = call->syscall->id;
    uint32_t first = (uint32_t)call->args[0];
    if (id == SYSCALL_close)
        forget_descriptors(process_of(habits, seen), first, first);
    else if (!call_succeeded(call))
        return;
    else if (id == SYSCALL_close_range && !(call->args[2] & CLOSE_RANGE_CLOEXEC))
        forget_descriptors(process_of(habits, seen), first, (uint32_t)call->args[1]);
    else if (call_executes(call))
        habits_end_process(habits, seen->parties.process);
    else if (call->descriptors[PHASE_EXIT].count)
        call_visit_descriptors(call, PHASE_EXIT, note_opening,
                               &(struct descriptor_visit){habits, seen});
}

void habits_start_task(struct habits *habits, const struct task *task) {
    *DENSE_AT(habits->threads, task->slot) = (struct thread_habits){};
}

void habits_see(struct habits *habits, const struct seen_call *seen) {
    const struct call *call = seen->call;
    struct thread_habits *thread = &habits->threads.items[call->task->slot];
    see_polling(habits, seen, thread);
    see_descriptors(habits, seen);
    if (seen->subject.by_path)
        see_path(habits, seen, thread);
    else if (!call_succeeded(call))
        return;
    else if (call_syncs(call))
        see_sync(habits, seen);
    else if (call->syscall->classes & CLASS_MEMORY)
        see_memory(habits, seen, thread);
    else if (seen->subject.file && seen->amount.bytes)
        see_transfer(habits, seen);
    else if (call->syscall->id == SYSCALL_lseek && (call->args[1] || call->args[2] != SEEK_CUR))
        file_of(habits, seen)->transfers.length = 0;
}

void habits_end_process(struct habits *habits, uint32_t process) {
    struct process_habits *ended = DENSE_AT(habits->processes, process);
    size_t open = 0;
    for (size_t fd = 0; fd < ended->descriptors.count; fd++)
        open += ended->descriptors.items[fd].syscall != NO_LABEL;
    for (size_t fd = 0; open >= LEAST_LEAKED && fd < ended->descriptors.count; fd++) {
        struct opening opening = ended->descriptors.items[fd];
        if (!opening.syscall)
            continue;
        struct cell_key key = {HABIT_FD_LEAK, opening.syscall, opening.line, opening.file, 0};
        struct cell *cell = cell_at(&habits->cells, &key);
        cell->function = opening.function;
        cell->amount.calls++;
    }
    free(ended->descriptors.items);
    *ended = (struct process_habits){};
}

void habits_free(struct habits *habits) {
    for (size_t i = 0; i < habits->processes.count; i++)
        free(habits->processes.items[i].descriptors.items);
    free(habits->processes.items);
    free(habits->threads.items);
    free(habits->files.items);
    cells_free(&habits->cells);
}
