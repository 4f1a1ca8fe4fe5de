#include "tracer/watch.h"

#include "base/alloc.h"
#include "tracer/arch/x86_64/stop_rules.h"
#include "tracer/inherited.h"
#include "tracer/restart.h"

#include <fcntl.h>
#include <linux/ioctl.h>
#include <linux/seccomp.h>
#include <linux/userfaultfd.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum stop_need {
    FOR_ANY_RUN = 0,
    FOR_PATCHING = 1 << 0,
    FOR_STACKS = 1 << 1,
    FOR_FILES = 1 << 2,
    FOR_DISPATCH = 1 << 3,
    FOR_NAMESPACES = 1 << 4,
    FOR_FAULTS = 1 << 5,
};

#define ALWAYS(name, need) {SYSCALL_##name, need, 0, 0, 0}
#define WHEN_IS(name, need, arg, value) {SYSCALL_##name, need, arg, UINT32_MAX, value}
#define WHEN_HAS(name, need, arg, bit) {SYSCALL_##name, need, arg, bit, bit}

// tracer/guards.c acts on these.
static const struct stop_rule RULES[] = {
    ALWAYS(clone, FOR_ANY_RUN),
    ALWAYS(clone3, FOR_ANY_RUN),
    ALWAYS(fork, FOR_ANY_RUN),
    ALWAYS(vfork, FOR_ANY_RUN),
    ALWAYS(execve, FOR_ANY_RUN),
    ALWAYS(execveat, FOR_ANY_RUN),
    ALWAYS(exit, FOR_ANY_RUN),
    ALWAYS(ptrace, FOR_ANY_RUN),
    ALWAYS(seccomp, FOR_ANY_RUN),
    WHEN_IS(prctl, FOR_ANY_RUN, 0, PR_SET_SECCOMP),
    WHEN_IS(prctl, FOR_ANY_RUN, 0, PR_GET_SECCOMP),
    WHEN_IS(prctl, FOR_ANY_RUN, 0, PR_SET_NAME),
    WHEN_IS(prctl, FOR_STACKS, 0, PR_SET_DUMPABLE),
    WHEN_IS(prctl, FOR_PATCHING, 0, PR_SET_TSC),
    WHEN_IS(prctl, FOR_PATCHING, 0, PR_SET_SYSCALL_USER_DISPATCH),
    WHEN_HAS(mmap, FOR_PATCHING, 2, PROT_EXEC),
    WHEN_HAS(mmap, FOR_STACKS, 2, PROT_EXEC),
    WHEN_HAS(mmap2, FOR_STACKS, 2, PROT_EXEC),
    ALWAYS(chroot, FOR_PATCHING | FOR_FILES),
    ALWAYS(pivot_root, FOR_PATCHING | FOR_FILES),
    ALWAYS(setns, FOR_PATCHING | FOR_FILES),
    WHEN_HAS(unshare, FOR_PATCHING | FOR_FILES, 0, CLONE_NEWNS),
    ALWAYS(unshare, FOR_NAMESPACES),
    ALWAYS(setns, FOR_NAMESPACES),
    WHEN_IS(rt_sigaction, FOR_DISPATCH, 0, SIGSYS),
    WHEN_IS(ioctl, FOR_PATCHING | FOR_FAULTS, 1, UFFDIO_API),
    ARCH_STOP_RULES,
};

// These do not come back to their site, or need what only the tracer knows.
static bool is_unrecordable(enum syscall_id id) {
    return id == SYSCALL_rt_sigreturn || id == SYSCALL_restart_syscall || id == SYSCALL_UNKNOWN ||
           ARCH_IS_UNRECORDABLE(id);
}

static bool changes_signal_state(enum syscall_id id) {
    return id == SYSCALL_rt_sigprocmask || id == SYSCALL_sigprocmask || id == SYSCALL_ssetmask ||
           id == SYSCALL_rt_sigreturn || id == SYSCALL_sigreturn || id == SYSCALL_rt_sigaction ||
           id == SYSCALL_sigaction || id == SYSCALL_signal;
}

static bool shares_trace_file(struct watch *watch, int fd) {
    struct stat file;
    if (fd < 0 || fstat(fd, &file))
        return false;
    watch->trace_device = file.st_dev;
    watch->trace_inode = file.st_ino;
    if (S_ISCHR(file.st_mode))
        return watch->trace_is_terminal = isatty(fd);
    return fcntl(fd, F_GETFD) == 0 || is_inherited_file(&file);
}

static struct call_watch describe(const struct tracer_config *config, const struct syscall *syscall,
                                  enum engine engine, bool ordered) {
    enum syscall_id id = syscall->id;
    struct call_watch call = {
        .ordered = ordered && syscall->transfer.writes,
        .timed_wait = is_timed_wait(id),
        .protects =
            engine == ENGINE_PATCH && (id == SYSCALL_mprotect || id == SYSCALL_pkey_mprotect),
        .unrecordable = is_unrecordable(id),
        .descriptors =
            config->detail.files ? descriptor_watch(syscall, &config->detail) : WATCH_NOT,
    };
    call.unrecordable |= call.descriptors == WATCH_STOPPED;
    return call;
}

struct watch *watch_new(const struct tracer_config *config, enum engine engine,
                        bool inherited_filter) {
    struct watch *watch = NEW(struct watch);
    bool ordered = shares_trace_file(watch, config->ordered_fd);
    watch->sees_masks = true;
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (uint64_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++) {
            struct call_watch *call = &watch->calls[abi][number];
            const struct syscall *syscall = syscall_by_number(abi, number);
            *call = describe(config, syscall, engine, ordered);
            call->reported = syscall_set_has(&config->calls, abi, number);
            call->injected =
                config->injector && syscall_set_has(&config->injector->calls, abi, number);
            call->tracked = call->reported || call->injected || call->timed_wait ||
                            call->descriptors != WATCH_NOT;
            watch->sees_masks &= call->tracked || !changes_signal_state(syscall->id);
        }

    bool patching = engine == ENGINE_PATCH;
    unsigned needs = (patching ? FOR_PATCHING : 0) | (config->detail.stacks ? FOR_STACKS : 0) |
                     (config->detail.files ? FOR_FILES : 0) |
                     (config->detail.identities & IDENTIFY_NAMESPACES ? FOR_NAMESPACES : 0) |
                     (patching && inherited_filter ? FOR_DISPATCH : 0) |
                     (watch->sees_masks ? FOR_FAULTS : 0);
    watch->rules = xcalloc(COUNT_OF(RULES), sizeof(void *));
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        const struct stop_rule *rule = &RULES[i];
        if (rule->needed_for & ~needs)
            continue;
        watch->rules[watch->rule_count++] = rule;
        int number = syscall_number(ABI_64, rule->id);
        if (!rule->mask && number >= 0)
            watch->calls[ABI_64][number].unrecordable = true;
    }
    return watch;
}

void watch_free(struct watch *watch) {
    free(watch->rules);
    free(watch);
}

void watch_silence(struct watch *watch) {
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++) {
            struct call_watch *call = &watch->calls[abi][number];
            call->reported = call->injected = false;
            call->descriptors = WATCH_NOT;
        }
}

bool watch_has_rule(const struct watch *watch, enum syscall_id id) {
    for (size_t i = 0; i < watch->rule_count; i++)
        if (watch->rules[i]->id == id)
            return true;
    return false;
}

bool watch_rule_matches(const struct watch *watch, const struct call *call) {
    for (size_t i = 0; i < watch->rule_count; i++) {
        const struct stop_rule *rule = watch->rules[i];
        if (rule->id == call->syscall->id && (call->args[rule->arg] & rule->mask) == rule->value)
            return true;
    }
    return false;
}
