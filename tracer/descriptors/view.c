#include "tracer/descriptors/view.h"

#include "base/alloc.h"
#include "base/clock.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>

struct file_store *file_store_new(struct sink *sink, const struct detail *detail) {
    struct file_store *store = NEW(struct file_store);
    store->handles.files = (struct files){.sink = sink, .time = monotonic_ns()};
    store->detail = *detail;
    return store;
}

void file_store_free(struct file_store *store) {
    if (store)
        handles_free(&store->handles);
    free(store);
}

static struct table *inherit_table(struct table *table, bool shared) {
    if (!shared)
        return table_copy(table);
    table->references++;
    return table;
}

struct descriptors *descriptors_inherit(struct descriptors *parent, uint64_t clone_flags) {
    struct descriptors *descriptors = NEW(struct descriptors);
    descriptors->store = parent->store;
    descriptors->table = inherit_table(parent->table, clone_flags & CLONE_FILES);
    descriptors->directories = inherit_table(parent->directories, clone_flags & CLONE_FS);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        descriptors->mentions[phase] =
            (struct mentions){.items = NEW(struct descriptor), .capacity = 1};
    return descriptors;
}

static void unshare_table(struct table **table) {
    if ((*table)->references > 1) {
        (*table)->references--;
        *table = table_copy(*table);
    }
}

void descriptors_unshare(struct descriptors *descriptors, uint64_t clone_flags) {
    if (clone_flags & CLONE_FILES)
        unshare_table(&descriptors->table);
    if (clone_flags & (CLONE_FS | CLONE_NEWNS | CLONE_NEWUSER))
        unshare_table(&descriptors->directories);
}

void descriptors_install(struct descriptors *descriptors, int fd, const struct file *file) {
    struct handles *handles = &descriptors->store->handles;
    table_put(descriptors->table, handles, fd, handle_new(handles, file));
}

const struct file *descriptors_look(struct descriptors *descriptors, const struct task *task,
                                    int fd) {
    struct file_store *store = descriptors->store;
    return describe_live(&store->handles.files, (struct live_descriptor){task->pid, task->tid, fd},
                         store->detail.endpoints);
}

void descriptors_read_directories(struct descriptors *descriptors, pid_t tid) {
    static const char *const names[] = {[WORKING_DIRECTORY] = "cwd", [ROOT_DIRECTORY] = "root"};
    struct handles *handles = &descriptors->store->handles;
    for (int i = 0; i < (int)COUNT_OF(names); i++)
        table_put(descriptors->directories, handles, i,
                  handle_new(handles, describe_directory(&handles->files, tid, names[i])));
}

struct descriptors *descriptors_read(struct file_store *store, pid_t tid) {
    struct table empty = {};
    struct descriptors *descriptors = descriptors_inherit(
        &(struct descriptors){.store = store, .table = &empty, .directories = &empty}, 0);
    if (!store->detail.files)
        return descriptors;
    descriptors_read_directories(descriptors, tid);
    AUTO_FREE char *path = xasprintf("/proc/%d/fd", tid);
    DIR *directory = opendir(path);
    if (!directory)
        return descriptors;
    const struct task task = {.tid = tid, .pid = tid};
    for (const struct dirent *entry; (entry = readdir(directory));) {
        int fd = (int)strtol(entry->d_name, nullptr, 10);
        if (entry->d_name[0] != '.')
            descriptors_install(descriptors, fd, descriptors_look(descriptors, &task, fd));
    }
    closedir(directory);
    return descriptors;
}

void descriptors_free(struct descriptors *descriptors) {
    if (!descriptors)
        return;
    table_release(descriptors->table, &descriptors->store->handles);
    table_release(descriptors->directories, &descriptors->store->handles);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        free(descriptors->mentions[phase].items);
    free(descriptors);
}
