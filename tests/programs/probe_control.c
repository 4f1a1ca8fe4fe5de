// prctl, seccomp, ptrace and x86's own calls.
// build: tests/differential/build
// older32: ptrace\(PTRACE_([GS]ET(FP)?REG|PEEKSIG)|modify_ldt|[gs]et_thread_area
// older32: setsockopt|(prctl\(PR_SET_SECCOMP, |seccomp\()SECCOMP_(SET_)?MODE_FILTER
// mask: ^get_thread_area\(u_info=.*?((?:u_info=)?)[,)]
// stops: 4
#include "tests/programs/probe.h"

static void controls(void) {
    EACH(command, 0, 82) {
        // strace repeats an earlier note after a feature that it does not know.
        if (command == PR_GET_SPECULATION_CTRL)
            continue;
        EACH_OF(value, 0, 1, 2, 0x6001a, BIG) {
            FAKE(value & 0x7fffffff, prctl, HIGH(command), value, 2, value, BAD);
        }
        FAKE(0, prctl, command, pattern(16), -1, -1, -1);
    }
    EACH_OF(size, 3, 15, 16) {
        BOTH(prctl, PR_GET_NAME, with(pattern(20), size, 1, 0));
        CALL(prctl, PR_SET_NAME, with(pattern(20), size, 1, 0));
        FAKE(0, prctl, PR_SET_NAME, at_edge(pattern(20), size));
    }
    CALL(prctl, PR_GET_NAME, zeros(16));
    CALL(prctl, PR_SET_NAME, "probe");
    EACH(feature, 0, 2) {
        FAKE(feature * 17, prctl, PR_GET_SPECULATION_CTRL, feature);
    }
    FAKE(0, prctl, 62, 1, 1, 2, 0);
    BOTH(prctl, 62, 0, 1, 2, pattern(8));
    EACH_OF(value, 0, 1, -1) {
        FAKE(0, prctl, PR_SET_PTRACER, value);
        FAKE(0, prctl, 0x53564d41, value, BAD, 2, "name");
        FAKE(0, prctl, 0x41555856, value);
    }
}

static void filters(void) {
    EXTREMES(NR_seccomp);
    EACH(operation, 0, 4) {
        BOTH(seccomp, operation, 1, LONGS(0x7fff0000, 0));
    }
    uint64_t *steps = zeros(300 * sizeof *steps);
    EACH(code, 0, 299) {
        static const uint64_t operands[] = {0,          0x50001,    0xfffff004, 0xfff00001,
                                            0xffe00001, 0xfffff099, 7};
        // strace 6.1 has no name for the jump 0xe0.
        steps[code] =
            operands[code % 7] << 32 | (code % 11 == 0) << 16 | ((code & 0xf7) == 0xe5 ? 0 : code);
    }
    FAKE(0, seccomp, 1, 0, LONGS(300, steps));
    FAKE(0, setsockopt, -1, 1, 26, LONGS(300, steps), 2 * sizeof(long));
    FAKE(0, getsockopt, -1, 1, 26, steps, INTS(2));
    FAKE(0, prctl, PR_SET_SECCOMP, 2, LONGS(2, at_edge(steps, 8)));
    FAKE(0, seccomp, 1, 0, LONGS(0, steps));
    FAKE(2, ptrace, 0x420c, 1, 0, steps);
}

static void *stop_info(int kind, uint32_t arch, int64_t first) {
    return with(with(with(pattern(96), 0, 4, kind), 4, 4, arch), 24, 8, first);
}

static void tracing(void) {
    EXTREMES(NR_ptrace);
    FAKE(-EIO, ptrace, HIGH(7), 77, 1, 2);
    FAKE(-EINVAL, prctl, PR_MCE_KILL, HIGH(1), 1);
    FAKE(0, ptrace, 0x4212, 77, 24, zeros(24));
    EACH(request, 0, 34) {
        BOTH(ptrace, request, HIGH(77), 8, pattern(512));
    }
    EACH(request, 0x4200, 0x4213) {
        FAKE(0, ptrace, request, 77, 8, zeros(128));
        FAKE(-ESRCH, ptrace, request, 77, BIG, BIG);
    }
    EACH_OF(offset, 0, 9, 168, 216, 232, 848, 912, 913) {
        FAKE(0, ptrace, 6, 77, offset, 0);
    }
    EACH_OF(size, 0, 3, 4, 16, 40, 216, 600) {
        EACH(set, 1, 3) {
            BOTH(ptrace, 0x4204, 77, set, LONGS(pattern(600), size));
        }
    }
    void *vector = LONGS(pattern(64), 64);
    FAKE(0, ptrace, 0x4204, 77, 1, vector);
    fake_writes((long *)vector + 1, LONGS(16), sizeof(long));
    FAKE(0, ptrace, 0x4205, 77, 1, LONGS(pattern(64), 64));
    FAKE(2, ptrace, 0x4209, 77, QUADS(1, 0xffffffff00000001), zeros(256));
    FAKE(16, ptrace, 0x420d, 77, 16, QUADS(1, 2));
    EACH(kind, 0, 4) {
        EACH_OF(size, 0, 1, 4, 16, 32, 33, 40, 88) {
            FAKE(88, ptrace, 0x420e, 77, size, stop_info(kind, 0xc000003e, kind == 2 ? -2 : 3));
        }
        FAKE(0, ptrace, 0x4212, 77, 88, with(stop_info(kind, 0x40000003, 3), 1, 3, 0x201));
    }
}

static void processor(void) {
    EXTREMES(NR_arch_prctl, NR_set_thread_area, NR_get_thread_area, NR_modify_ldt, NR_iopl,
             NR_ioperm, NR_map_shadow_stack, NR_vm86, NR_vm86old);
    EACH_OF(group, 0x1000, 0x1010, 0x1020, 0x2000, 0x4000, 0x5000) {
        EACH(command, 1, 5) {
            FAKE(0, arch_prctl, group + command, QUADS(0x602e7));
        }
    }
    EACH_OF(value, 0, 1, 18, 0x21, -1, 0x1000000) {
        FAKE(0, arch_prctl, 0x1021, QUADS(value));
        FAKE(0, arch_prctl, 0x1023, value);
    }
    BOTH(modify_ldt, 1, pattern(16), 16);
    BOTH(modify_ldt, 1, ones(16), 15);
    BOTH(set_thread_area, ones(16));
    BOTH(get_thread_area, INTS(1, 0, 2, 0x55));
}

static void probe(void) {
    controls();
    filters();
    tracing();
    processor();
}
