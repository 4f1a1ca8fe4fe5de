// What each call does to descriptors, and which files it mentions.
#include "tracer/descriptors/view.h"

#include "base/alloc.h"
#include "syscalls/call.h"
#include "syscalls/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/close_range.h>
#include <sched.h>
#include <stdio.h>

enum { LOOKS_FOR_PEER = 16 };

static bool may_return_descriptor(const struct syscall *syscall, const struct detail *detail) {
    struct capture_plan plans[CAPTURE_MAX_PLANS];
    for (size_t i = capture_plans(syscall, detail, plans); i-- > 0;)
        if (plans[i].returns_descriptor)
            return true;
    return false;
}

enum descriptor_watch descriptor_watch(const struct syscall *syscall, const struct detail *detail) {
    if (!detail->files)
        return WATCH_NOT;
    switch (syscall->id) {
    case SYSCALL_close:
    case SYSCALL_close_range:
    case SYSCALL_dup:
    case SYSCALL_dup2:
    case SYSCALL_dup3:
    case SYSCALL_fcntl:
    case SYSCALL_fcntl64:
    case SYSCALL_fchdir:
    case SYSCALL_unshare:
    case SYSCALL_unlink:
    case SYSCALL_unlinkat:
    case SYSCALL_rmdir:
    case SYSCALL_rename:
    case SYSCALL_renameat:
    case SYSCALL_renameat2:
    case SYSCALL_recvmsg:
        return WATCH_RECORD;
    case SYSCALL_bind:
    case SYSCALL_connect:
    case SYSCALL_listen:
        return detail->endpoints ? WATCH_FIRST_FACTS : WATCH_NOT;
    case SYSCALL_pipe:
    case SYSCALL_pipe2:
    case SYSCALL_socketpair:
    case SYSCALL_chdir:
    case SYSCALL_chroot:
    case SYSCALL_pivot_root:
    case SYSCALL_setns:
        return WATCH_STOPPED;
    default:
        return may_return_descriptor(syscall, detail) ? WATCH_RESULT_FACTS : WATCH_NOT;
    }
}

// One phase of one call.
struct step {
    struct descriptors *descriptors;
    struct handles *handles;
    struct call *call;
    enum phase phase;
    struct exit_evidence evidence;
    bool result_installed;
};

static struct handle *handle_of(const struct descriptors *descriptors, int fd) {
    return fd == AT_FDCWD ? table_get(descriptors->directories, WORKING_DIRECTORY)
                          : table_get(descriptors->table, fd);
}

static const struct file *look(const struct step *step, int fd) {
    return descriptors_look(step->descriptors, step->call->task, fd);
}

// A late look counts only if the number still leads to the same socket.
static void look_again(const struct step *step, int fd, struct handle *handle) {
    const struct file *file = look(step, fd);
    if (file && file->endpoint && strcmp(file->path, handle->file->path) == 0)
        handle_set_file(step->handles, handle, file);
}

static const struct file *recorded_file(const struct step *step) {
    return describe_recorded(&step->handles->files, step->evidence.facts,
                             step->descriptors->store->detail.endpoints);
}

// Whatever has that number now is not what had it when the call began.
static bool look_would_mislead(const struct call *call, int fd) {
    switch (call->syscall->id) {
    case SYSCALL_close:
        return call->outcome == CALL_RETURNED;
    case SYSCALL_dup2:
    case SYSCALL_dup3:
        return fd != (int)call->args[0] || call_errno(call) == EBADF;
    default:
        return call_errno(call) == EBADF && fd == (int)call->args[0];
    }
}

// Some descriptors arrive unseen: from io_uring, fanotify or a driver.
static const struct file *find_file(const struct step *step, int fd) {
    struct handle *handle = handle_of(step->descriptors, fd);
    if (LIKELY(handle)) {
        if (UNLIKELY(handle->looks_left > 0)) {
            look_again(step, fd, handle);
            handle->looks_left = endpoint_awaits_peer(handle->file) ? handle->looks_left - 1 : 0;
        }
        return handle->file;
    }
    if (fd < 0 || look_would_mislead(step->call, fd))
        return nullptr;
    const struct file *file = look(step, fd);
    descriptors_install(step->descriptors, fd, file);
    handle = table_get(step->descriptors->table, fd);
    if (handle)
        handle->guessed = true;
    return file;
}

static const struct file *create_file(const struct step *step, int fd) {
    bool is_result = fd == step->call->result;
    // An injected result stands for a call that never ran.
    if ((is_result && step->result_installed) || (step->call->tampering & TAMPERED_RESULT))
        return find_file(step, fd);
    const struct file *file =
        is_result && step->evidence.facts ? recorded_file(step) : look(step, fd);
    descriptors_install(step->descriptors, fd, file);
    return file;
}

static void mention(void *context, int fd, bool created) {
    const struct step *step = context;
    const struct file *file = created ? create_file(step, fd) : find_file(step, fd);
    if (!file)
        return;
    struct mentions *mentions = &step->descriptors->mentions[step->phase];
    if (mentions->count == mentions->capacity) {
        mentions->capacity *= 2;
        mentions->items =
            xreallocarray(mentions->items, mentions->capacity, sizeof *mentions->items);
    }
    mentions->items[mentions->count++] = (struct descriptor){fd, file};
}

static void list_mentions(struct step *step) {
    struct mentions *mentions = &step->descriptors->mentions[step->phase];
    step->handles->files.time = MAX(step->handles->files.time, step->call->start);
    mentions->count = 0;
    step->descriptors->exit_mentions_none =
        !call_visit_descriptors(step->call, step->phase, mention, step);
    step->call->descriptors[step->phase] =
        (struct descriptor_list){mentions->items, mentions->count};
}

// The hottest calls mention their first argument and nothing else, and change no descriptor.
static bool only_uses_first_argument(const struct call *call) {
    switch (call->syscall->id) {
    case SYSCALL_read:
    case SYSCALL_write:
    case SYSCALL_pread64:
    case SYSCALL_pwrite64:
    case SYSCALL_lseek:
    case SYSCALL_fstat:
        return true;
    default:
        return false;
    }
}

static void close_range_of(const struct step *step) {
    table_close(step->descriptors->table, step->handles, (uint32_t)step->call->args[0],
                (uint32_t)step->call->args[1]);
}

static NEVER_INLINE void enter_any(struct descriptors *descriptors, struct call *call) {
    if (!descriptors->store->detail.files)
        return;
    struct step step = {descriptors, &descriptors->store->handles, call, .phase = PHASE_ENTRY};
    list_mentions(&step);
    // Another thread may get the number before this call returns. If it fails after all, the
    // descriptor is found again on its next use.
    if (call->syscall->id == SYSCALL_close)
        descriptors_install(descriptors, (int)call->args[0], nullptr);
    else if (call->syscall->id == SYSCALL_close_range && (uint32_t)call->args[2] == 0)
        close_range_of(&step);
}

void descriptors_enter(struct descriptors *descriptors, struct call *call) {
    int fd = (int)call->args[0];
    const struct handle *handle = table_get(descriptors->table, fd);
    if (!only_uses_first_argument(call) || !handle || handle->looks_left > 0) {
        enter_any(descriptors, call);
        return;
    }
    struct descriptor *item = descriptors->mentions[PHASE_ENTRY].items;
    *item = (struct descriptor){fd, handle->file};
    call->descriptors[PHASE_ENTRY] = (struct descriptor_list){item, 1};
    descriptors->exit_mentions_none = true;
}

static void duplicate(struct step *step) {
    struct handle *handle = table_get(step->descriptors->table, (int)step->call->args[0]);
    if (!handle)
        return;
    int fd = (int)step->call->result;
    // An untraced process may have renamed the file.
    const struct file *file =
        step->evidence.stopped && *handle->file->path == '/' ? look(step, fd) : nullptr;
    if (file)
        handle_set_file(step->handles, handle, file);
    table_put(step->descriptors->table, step->handles, fd, handle_share(handle));
    step->result_installed = true;
}

static void enter_directory(const struct step *step) {
    struct descriptors *descriptors = step->descriptors;
    struct handle *handle = table_get(descriptors->table, (int)step->call->args[0]);
    if (handle)
        table_put(descriptors->directories, step->handles, WORKING_DIRECTORY, handle_share(handle));
    else
        descriptors_read_directories(descriptors, step->call->task->tid);
}

static void change_names(const struct step *step, size_t count, bool exchange) {
    struct call_path paths[CALL_MAX_PATHS];
    struct given_path given[CALL_MAX_PATHS];
    if (call_paths(step->call, paths) != count)
        return;
    for (size_t i = 0; i < count; i++) {
        const struct handle *start = paths[i].text[0] == '/'
                                         ? table_get(step->descriptors->directories, ROOT_DIRECTORY)
                                         : handle_of(step->descriptors, paths[i].directory);
        if (!start)
            return;
        given[i] = (struct given_path){start->file->path, paths[i].text};
    }
    if (count == 1)
        handles_unlink(step->handles, given[0]);
    else
        handles_rename(step->handles, given[0], given[1], exchange);
}

static void apply_success(struct step *step) {
    const struct call *call = step->call;
    switch (call->syscall->id) {
    case SYSCALL_fcntl:
    case SYSCALL_fcntl64:
        if ((int)call->args[1] == F_DUPFD || (int)call->args[1] == F_DUPFD_CLOEXEC)
            duplicate(step);
        break;
    case SYSCALL_dup:
    case SYSCALL_dup2:
    case SYSCALL_dup3:
        duplicate(step);
        break;
    case SYSCALL_close_range:
        if (call->args[2] & CLOSE_RANGE_UNSHARE)
            descriptors_unshare(step->descriptors, CLONE_FILES);
        if ((uint32_t)call->args[2] == CLOSE_RANGE_UNSHARE)
            close_range_of(step);
        break;
    case SYSCALL_unshare:
        descriptors_unshare(step->descriptors, call->args[0]);
        break;
    case SYSCALL_fchdir:
        enter_directory(step);
        break;
    case SYSCALL_chdir:
    case SYSCALL_chroot:
    case SYSCALL_pivot_root:
    case SYSCALL_setns:
        descriptors_read_directories(step->descriptors, call->task->tid);
        break;
    case SYSCALL_unlink:
    case SYSCALL_unlinkat:
    case SYSCALL_rmdir:
        change_names(step, 1, false);
        break;
    case SYSCALL_rename:
    case SYSCALL_renameat:
        change_names(step, 2, false);
        break;
    case SYSCALL_renameat2:
        change_names(step, 2, call->args[4] & RENAME_EXCHANGE);
        break;
    default:
        break;
    }
}

static void follow_count(const struct step *step, int fd, struct handle *handle) {
    const struct call *call = step->call;
    if (step->evidence.stopped) {
        look_again(step, fd, handle);
        return;
    }
    bool written = call->syscall->id == SYSCALL_write;
    struct snapshot memory = call->memory[written ? PHASE_ENTRY : PHASE_EXIT];
    uint64_t amount;
    if (call->result != sizeof amount ||
        memory.size < sizeof(struct snapshot_piece) + sizeof amount)
        return;
    memcpy(&amount, memory.bytes + sizeof(struct snapshot_piece), sizeof amount);
    AUTO_BUFFER struct buffer endpoint = {};
    endpoint_after_transfer(handle->file, written, amount, &endpoint);
    struct file file = *handle->file;
    file.endpoint = buffer_text(&endpoint);
    handle_set_file(step->handles, handle, files_intern(&step->handles->files, &file));
}

static void follow_addresses(const struct step *step, int fd, struct handle *handle) {
    const struct file *file = step->evidence.facts ? recorded_file(step) : nullptr;
    if (file)
        handle_set_file(step->handles, handle, file);
    else
        look_again(step, fd, handle);
    if (step->call->syscall->id == SYSCALL_connect && step->call->result == 0 &&
        endpoint_awaits_peer(handle->file))
        handle->looks_left = LOOKS_FOR_PEER;
}

static void follow_endpoint(const struct step *step) {
    const struct call *call = step->call;
    if (call->descriptors[PHASE_ENTRY].count == 0)
        return;
    struct descriptor first = call->descriptors[PHASE_ENTRY].items[0];
    struct handle *handle = table_get(step->descriptors->table, first.fd);
    if (!handle || handle->file->path[0] == '/')
        return;
    switch (call->syscall->id) {
    case SYSCALL_bind:
    case SYSCALL_connect:
    case SYSCALL_listen:
        follow_addresses(step, first.fd, handle);
        break;

    case SYSCALL_sendto:
    case SYSCALL_sendmsg:
    case SYSCALL_sendmmsg:
        if (endpoint_awaits_address(handle->file))
            look_again(step, first.fd, handle);
        break;
    case SYSCALL_read:
    case SYSCALL_write:
        if (endpoint_has_count(handle->file))
            follow_count(step, first.fd, handle);
        break;
    default:
        break;
    }
}

// A look that came too late has found a file that was opened after this call.
static void withdraw_guesses(struct descriptors *descriptors, struct call *call) {
    struct descriptor *items = descriptors->mentions[PHASE_ENTRY].items;
    size_t kept = 0;
    for (size_t i = 0; i < call->descriptors[PHASE_ENTRY].count; i++) {
        const struct handle *handle = handle_of(descriptors, items[i].fd);
        if (handle && handle->guessed)
            descriptors_install(descriptors, items[i].fd, nullptr);
        else
            items[kept++] = items[i];
    }
    call->descriptors[PHASE_ENTRY].count = kept;
}

static NEVER_INLINE void exit_any(struct descriptors *descriptors, struct call *call,
                                  struct exit_evidence evidence) {
    if (!descriptors->store->detail.files || call->outcome != CALL_RETURNED)
        return;
    struct step step = {descriptors, &descriptors->store->handles, call, PHASE_EXIT,
                        .evidence = evidence};
    int error = call_errno(call);
    if (error == EBADF && !evidence.stopped)
        withdraw_guesses(descriptors, call);
    if (!(call->tampering & TAMPERED_RESULT)) {
        if (error == 0)
            apply_success(&step);
        if (descriptors->store->detail.endpoints)
            follow_endpoint(&step);
    }
    if (!descriptors->exit_mentions_none)
        list_mentions(&step);
}

void descriptors_exit(struct descriptors *descriptors, struct call *call,
                      struct exit_evidence evidence) {
    call->descriptors[PHASE_EXIT] = (struct descriptor_list){};
    if (!only_uses_first_argument(call) || call->result == -EBADF ||
        descriptors->store->detail.endpoints)
        exit_any(descriptors, call, evidence);
}
