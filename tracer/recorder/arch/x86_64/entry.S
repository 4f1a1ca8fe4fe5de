// The way from a stub into the recorder and back. Only %rcx and %r11, which a call instruction
// clobbers anyway, are free. The tracer can take a thread out from any instruction here, so
// tracer/patch/arch/x86_64/position.c must agree with the order of the labels.
#include "tracer/recorder/arch/x86_64/machine.h"

#include <asm/unistd.h>

        .section .text.entry, "ax"
image:  .long trapped - image, remote_call - image, script_returned - image
        .long recorder_entry - image
        .long registers_saved - image, flags_saved - image, gate - image
        .long result_saved - image, memfd_name - image
memfd_name:
        .asciz "trapline"

// Outside the gate, and always watched: the tracer takes over here. Hands it %rax in %rsi.
trap:   mov %rax, %rsi
        mov $-1, %edi
        mov $__NR_seccomp, %eax
        syscall
trapped:
        ud2

        .org GATE_START
remote_call:
        syscall
        jmp trap

// Runs the struct script_step array at %rsp, until a call gives a result other than the expected.
script: pop %rax
        test %rax, %rax
        js trap
        pop %rdi
        pop %rsi
        pop %rdx
        pop %r10
        pop %r8
        pop %r9
        syscall
script_returned:
        pop %rcx
        cmp %rax, %rcx
        je script
        jmp trap

// %r11 holds the address of the stub's own call instruction.
        .globl recorder_entry
        .p2align 4
recorder_entry:
        // No instruction may change the flags until they are saved.
        rdgsbase %rcx
        bswap %rcx
        lea 0x100000000 - RECORDER_BASE_HIGH_SWAPPED(%rcx), %ecx
        jrcxz 1f
        jmp *%r11
1:      rdgsbase %rcx
        mov %rdi, THREAD_ARGS(%rcx)
        mov %rsi, THREAD_ARGS + 8(%rcx)
        mov %rdx, THREAD_ARGS + 16(%rcx)
        mov %r10, THREAD_ARGS + 24(%rcx)
        mov %r8, THREAD_ARGS + 32(%rcx)
        mov %r9, THREAD_ARGS + 40(%rcx)
        mov %rax, THREAD_NUMBER(%rcx)
        mov %r11, THREAD_STUB(%rcx)
        mov %rsp, THREAD_RSP(%rcx)
        mov %rbp, THREAD_RBP(%rcx)
        mov %rbx, THREAD_RBX(%rcx)
        mov %r12, THREAD_R12(%rcx)
        mov %r13, THREAD_R12 + 8(%rcx)
        mov %r14, THREAD_R12 + 16(%rcx)
        mov %r15, THREAD_R12 + 24(%rcx)
        movq $0, THREAD_RETURNED(%rcx)
registers_saved:
        lea THREAD_FLAGS + 8(%rcx), %rsp
        pushfq
flags_saved:
        mov %rcx, %rbx
        mov STUB_RESUME_DISTANCE(%r11), %rax
        mov %rax, THREAD_RESUME(%rbx)
        cld
        push %rax // aligns the stack
        mov %rbx, %rdi
        call recorder_enter
        test %al, %al
        mov THREAD_NUMBER(%rbx), %rax
        mov THREAD_STUB(%rbx), %rcx
        jz leave
        mov THREAD_ARGS(%rbx), %rdi
        mov THREAD_ARGS + 8(%rbx), %rsi
        mov THREAD_ARGS + 16(%rbx), %rdx
        mov THREAD_ARGS + 24(%rbx), %r10
        mov THREAD_ARGS + 32(%rbx), %r8
        mov THREAD_ARGS + 40(%rbx), %r9
gate:   syscall
        mov %rax, THREAD_RESULT(%rbx)
        movq $1, THREAD_RETURNED(%rbx)
result_saved:
        mov %rbx, %rdi
        call recorder_exit
        test %al, %al
        jz trap
        mov THREAD_RESULT(%rbx), %rax
        mov THREAD_RESUME(%rbx), %rcx
leave:  mov THREAD_ARGS(%rbx), %rdi
        mov THREAD_ARGS + 8(%rbx), %rsi
        mov THREAD_ARGS + 16(%rbx), %rdx
        mov THREAD_ARGS + 24(%rbx), %r10
        mov THREAD_ARGS + 32(%rbx), %r8
        mov THREAD_ARGS + 40(%rbx), %r9
        mov THREAD_FLAGS(%rbx), %r11
        lea THREAD_FLAGS(%rbx), %rsp
        popfq
        mov THREAD_RSP(%rbx), %rsp
        mov THREAD_RBX(%rbx), %rbx
        jmp *%rcx

        .globl gate_call
gate_call:
        mov %rcx, %r10
        mov %r9, %rax
        syscall
        ret

        .section .note.GNU-stack, "", @progbits
