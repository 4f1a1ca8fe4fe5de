// Call numbers as values, in what seccomp and ptrace report.
#include "syscalls/calls/spelling.h"

#include <linux/audit.h>

enum { X32_CALL_BIT = 0x40000000 };

// A call of the caller's own ABI is a macro. Any other is named in a comment.
void decode_call_number(struct decoder *decoder, uint64_t number, uint32_t audit_arch) {
    enum abi abi = audit_arch == AUDIT_ARCH_I386 ? ABI_32
                   : number & X32_CALL_BIT       ? ABI_X32
                                                 : ABI_64;
    bool known = audit_arch == AUDIT_ARCH_I386 || audit_arch == AUDIT_ARCH_X86_64;
    const char *name =
        known ? syscall_by_number(abi, abi == ABI_X32 ? number ^ X32_CALL_BIT : number)->name
              : nullptr;
    bool own = name && abi == decoder->call->abi;
    if (own)
        emit_symbolic(decoder, RADIX_UNSIGNED, number);
    else
        emit_number(decoder, RADIX_UNSIGNED, number);
    if (!name)
        return;
    if (own)
        emit_syntax(decoder, "__NR_");
    else
        open_names(decoder, VALUE_COMMENT);
    emit_constant(decoder, RADIX_UNSIGNED, number, name);
    emit_mark(decoder, VALUE_END);
}
