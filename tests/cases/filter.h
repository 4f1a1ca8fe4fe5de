// Seccomp filters of the cases' own.
#pragma once

#include "stress.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>

// Gives `verdict` to the listed calls and `otherwise` to the rest.
static inline void filter_calls(const int *numbers, int count, unsigned verdict, unsigned otherwise,
                                int flags) {
    struct sock_filter code[BPF_MAXINSNS], *at = code;
    *at++ =
        (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr));
    REPEAT(count)
        *at++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, numbers[i], count - i, 0);
    *at++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, otherwise);
    *at++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, verdict);
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags,
                  &(struct sock_fprog){at - code, code}) == 0);
}

static inline void filter_call(int number, unsigned verdict, int flags) {
    filter_calls(&number, 1, verdict, SECCOMP_RET_ALLOW, flags);
}
