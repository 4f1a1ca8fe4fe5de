// This architecture's part of the table in tracer/watch.c.
#pragma once

#include <asm/prctl.h>

enum { ARCH_ENABLE_SHADOW_STACK = 0x5001 };

#define ARCH_STOP_RULES                                                                            \
    WHEN_IS(arch_prctl, FOR_PATCHING, 0, ARCH_SET_GS),                                             \
        WHEN_IS(arch_prctl, FOR_PATCHING, 0, ARCH_GET_GS),                                         \
        WHEN_IS(arch_prctl, FOR_PATCHING, 0, ARCH_ENABLE_SHADOW_STACK)

// The kernel accepts these only from its own trampolines.
#define ARCH_IS_UNRECORDABLE(id) ((id) == SYSCALL_uretprobe || (id) == SYSCALL_uprobe)
