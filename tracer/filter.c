#include "tracer/filter.h"

#include "base/alloc.h"
#include "tracer/arch/x86_64/registers.h"
#include "tracer/recorder/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STOP SCMP_ACT_TRACE(FILTER_TAG)

static void release_context(scmp_filter_ctx *context) {
    seccomp_release(*context);
}
#define AUTO_RELEASE __attribute__((cleanup(release_context)))

static scmp_filter_ctx new_context(uint32_t fallback) {
    scmp_filter_ctx context = seccomp_init(fallback);
    // An ABI without rules, such as x32, stops at every call.
    seccomp_attr_set(context, SCMP_FLTATR_ACT_BADARCH, STOP);
    return context;
}

// `known_as` is the number by which libseccomp knows the call.
static bool add_stops(scmp_filter_ctx context, const struct watch *watch, enum abi abi, int number,
                      int known_as) {
    const struct call_watch *call = watch_lookup(watch, abi, (uint64_t)number);
    if (always_stops(call))
        return !seccomp_rule_add(context, STOP, known_as, 0);
    if (call->protects)
        return !seccomp_rule_add(context, STOP, known_as, 1,
                                 SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_WRITE, PROT_WRITE));
    enum syscall_id id = syscall_by_number(abi, (uint64_t)number)->id;
    for (size_t i = 0; i < watch->rule_count; i++) {
        const struct stop_rule *rule = watch->rules[i];
        struct scmp_arg_cmp test = {rule->arg, SCMP_CMP_MASKED_EQ, rule->mask, rule->value};
        if (rule->id == id &&
            seccomp_rule_add_array(context, STOP, known_as, rule->mask != 0, &test))
            return false;
    }
    return true;
}

static bool may_stop(const struct watch *watch, enum abi abi, int number) {
    const struct call_watch *call = watch_lookup(watch, abi, (uint64_t)number);
    return always_stops(call) || call->protects ||
           watch_has_rule(watch, syscall_by_number(abi, (uint64_t)number)->id);
}

// libseccomp takes another ABI's calls by name. If it lacks one, that ABI goes without rules.
static void add_compat_abi(scmp_filter_ctx context, const struct watch *watch) {
    AUTO_RELEASE scmp_filter_ctx compat = new_context(SCMP_ACT_ALLOW);
    if (seccomp_arch_add(compat, COMPAT_SECCOMP_ARCH) ||
        seccomp_arch_remove(compat, SCMP_ARCH_NATIVE))
        return;
    for (int number = 0; number < SYSCALL_NUMBER_LIMIT; number++) {
        if (!may_stop(watch, ABI_32, number))
            continue;
        const char *name = syscall_by_number(ABI_32, (uint64_t)number)->name;
        int known_as = name ? seccomp_syscall_resolve_name(name) : __NR_SCMP_ERROR;
        if (known_as == __NR_SCMP_ERROR || !add_stops(compat, watch, ABI_32, number, known_as))
            return;
    }
    if (!seccomp_merge(context, compat))
        compat = nullptr;
}

static bool add_rules(scmp_filter_ctx context, const struct watch *watch, bool stops_by_default) {
    for (int number = 0; number < SYSCALL_NUMBER_LIMIT; number++) {
        bool stops = may_stop(watch, ABI_64, number);
        if (stops && !stops_by_default && !add_stops(context, watch, ABI_64, number, number))
            return false;
        if (!stops && stops_by_default && seccomp_rule_add(context, SCMP_ACT_ALLOW, number, 0))
            return false;
    }
    if (!stops_by_default && !always_stops(watch_lookup(watch, ABI_32, SYSCALL_NUMBER_LIMIT)))
        add_compat_abi(context, watch);
    return true;
}

static bool export(scmp_filter_ctx context, struct buffer *program) {
    // A pipe holds the largest filter that the kernel takes, and no file size limit applies to it.
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK))
        return false;
    AUTO_CLOSE int reader = ends[0];
    AUTO_CLOSE int writer = ends[1];
    const size_t limit = BPF_MAXINSNS * sizeof(struct sock_filter);
    if (seccomp_export_bpf(context, writer))
        return false;
    ssize_t length = read(reader, buffer_reserve(program, limit), limit);
    program->length = (size_t)MAX(length, 0);
    return length > 0;
}

// libseccomp cannot match an address, so its stops are sent through a tail that lets the recorder's
// gate pass. The number is tested first, which keeps the kernel's cache of allowed calls working.
static void add_gate(struct buffer *program) {
    struct sock_filter *code = (struct sock_filter *)program->data;
    uint32_t count = (uint32_t)(program->length / sizeof *code);
    for (uint32_t i = 0; i < count; i++)
        if (code[i].code == (BPF_RET | BPF_K) && code[i].k == STOP)
            code[i] = (struct sock_filter)BPF_STMT(BPF_JMP | BPF_JA, count - i - 1);
    const uint32_t address = offsetof(struct seccomp_data, instruction_pointer);
    const struct sock_filter tail[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, address + sizeof(uint32_t)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, RECORDER_BASE >> 32, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, address),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, GATE_START, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, GATE_END, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, STOP),
    };
    buffer_append(program, tail, sizeof tail);
}

void filter_build(const struct watch *watch, struct buffer *program) {
    bool stops_by_default = always_stops(watch_lookup(watch, ABI_64, SYSCALL_NUMBER_LIMIT));
    AUTO_RELEASE scmp_filter_ctx context = new_context(stops_by_default ? STOP : SCMP_ACT_ALLOW);
    if (context && add_rules(context, watch, stops_by_default) && export(context, program))
        add_gate(program);
}

bool filter_load(const struct buffer *program) {
    const struct sock_fprog filter = {
        .len = (unsigned short)(program->length / sizeof(struct sock_filter)),
        .filter = (struct sock_filter *)program->data,
    };
    // no_new_privs changes what exec does, so it is set only if the kernel insists.
    while (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter))
        if (errno != EACCES || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) ||
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
            return false;
    return true;
}
