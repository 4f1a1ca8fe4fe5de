// Calls that only x86 has, or whose arguments are its own.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

static const struct commands arch_commands = {
    .unknown = "ARCH_???",
    ARGS(ARG(addr, xlong)),
    COMMANDS(COMMAND(ARCH_SET_GS, 0x1001, ARGS(ARG(addr, xlong))),
             COMMAND(ARCH_SET_FS, 0x1002, ARGS(ARG(addr, xlong))),
             COMMAND(ARCH_GET_FS, 0x1003, ARGS(OUT(addr, address))),
             COMMAND(ARCH_GET_GS, 0x1004, ARGS(OUT(addr, address))))};

SYSCALL(arch_prctl, 0, ARGS(ARG(op, command)), SWITCH(arch_commands));

// Where uc_sigmask lies above the stack pointer, once the handler has returned.
enum { FRAME_MASK_OFFSET = 296, FRAME_MASK_OFFSET_32 = 248 };

static void follow_signal_frame(struct decoder *decoder, UNUSED uint64_t address,
                                UNUSED uint64_t count) {
    uint64_t mask = fetch_anchor(decoder, decoder->call->abi == ABI_32 ? FRAME_MASK_OFFSET_32
                                                                       : FRAME_MASK_OFFSET);
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "mask");
    decode_pointee(decoder, &type_sigset, mask, 1);
    emit_mark(decoder, VALUE_END);
}
static POINTER(signal_frame, follow_signal_frame);

SYSCALL(rt_sigreturn, CLASS_SIGNAL, ARGS(IN(sigmask, signal_frame)));

UNDECODED(modify_ldt, 0, 3);
UNDECODED(iopl, 0, 1);
UNDECODED(ioperm, 0, 3);
UNDECODED(set_thread_area, 0, 1);
UNDECODED(get_thread_area, 0, 1);
UNDECODED(uretprobe, 0, 0);
UNDECODED(uprobe, 0, 0);
UNDECODED(map_shadow_stack, CLASS_MEMORY, 3);
UNDECODED(sigreturn, CLASS_SIGNAL, 0);
UNDECODED(vm86, 0, 5);
UNDECODED(vm86old, 0, 1);
