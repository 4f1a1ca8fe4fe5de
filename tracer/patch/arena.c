#include "tracer/patch/arena.h"

#include "base/alloc.h"
#include "tracer/memory.h"
#include "tracer/patch/dispatch.h"
#include "tracer/patch/image.h"
#include "tracer/patch/patches.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool map_recorder(struct remote *remote) {
    struct thread *thread = remote->thread;
    const struct buffer *image = image_get(thread->tracer);
    if (REMOTE_CALL(remote, SYS_mmap, RECORDER_BASE, image->length, PROT_READ | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
                    (uint64_t)-1) != RECORDER_BASE)
        return false;
    return thread->space->patches.has_recorder =
               thread_poke(thread, RECORDER_BASE, image->data, image->length);
}

// The file is sparse, and has room for every slot from the start: a mapping can then grow without a
// descriptor. The seals keep the program from shrinking it under us.
static struct arena *open_arena(pid_t tid, int64_t remote_fd) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    size_t size = MIN(limit.rlim_cur, RECORDER_END - ARENA_BASE);
    char name[32];
    snprintf(name, sizeof name, "fd/%d", (int)remote_fd);
    AUTO_CLOSE int fd = proc_open(tid, name, O_RDWR);
    if (size < slot_offset(1) || fd < 0 || ftruncate(fd, (off_t)size) ||
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL))
        return nullptr;
    char *memory = mmap(nullptr, slot_offset(1), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        return nullptr;
    struct arena *arena = NEW(struct arena);
    arena->memory = memory;
    arena->slot_limit = (size - slot_offset(0)) / sizeof(struct recorder_thread);
    APPEND(arena->slots_taken, arena->slot_count, false);
    return arena;
}

static bool map_arena(struct remote *remote) {
    struct thread *thread = remote->thread;
    int64_t fd = REMOTE_CALL(remote, SYS_memfd_create, RECORDER_LABEL(memfd_name),
                             MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0)
        return false;
    struct arena *arena = open_arena(thread->task.tid, fd);
    const size_t size = slot_offset(1);
    const struct script_step steps[] = {
        {SYS_mmap,
         {ARENA_BASE, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE, (uint64_t)fd},
         ARENA_BASE},
        {SYS_madvise, {ARENA_BASE, size, MADV_DONTFORK}, 0},
        {SYS_madvise, {ARENA_BASE, size, MADV_DONTDUMP}, 0},
        {SYS_close, {(uint64_t)fd}, 0},
    };
    if (!arena || !remote_run(remote, steps, COUNT_OF(steps))) {
        REMOTE_CALL(remote, SYS_close, (uint64_t)fd);
        arena_free(arena);
        return false;
    }
    thread->space->patches.arena = arena;
    patches_publish_ranges(&thread->space->patches);
    return true;
}

bool arena_set_up(struct remote *remote) {
    struct patches *patches = &remote->thread->space->patches;
    if (!patches->refused && !patches->arena)
        patches->refused = !dispatch_allows_recorder(remote->thread->tracer) ||
                           !(patches->has_recorder || map_recorder(remote)) || !map_arena(remote);
    return !patches->refused;
}

bool arena_grow(struct remote *remote) {
    struct arena *arena = remote->thread->space->patches.arena;
    size_t count = MIN(arena->slot_count + 1 + arena->slot_count / 2, arena->slot_limit);
    size_t old_size = slot_offset(arena->slot_count);
    size_t new_size = slot_offset(count);
    char *memory = MAP_FAILED;
    if (new_size > old_size &&
        REMOTE_CALL(remote, SYS_mremap, ARENA_BASE, old_size, new_size) == (int64_t)ARENA_BASE)
        memory = mremap(arena->memory, old_size, new_size, MREMAP_MAYMOVE);
    if (memory == MAP_FAILED) {
        arena->slot_limit = arena->slot_count;
        return false;
    }
    arena->memory = memory;
    while (arena->slot_count < count)
        APPEND(arena->slots_taken, arena->slot_count, false);
    return true;
}

void arena_free(struct arena *arena) {
    if (!arena)
        return;
    munmap(arena->memory, slot_offset(arena->slot_count));
    free(arena->slots_taken);
    free(arena);
}
