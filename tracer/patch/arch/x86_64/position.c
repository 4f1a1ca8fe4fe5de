#include "tracer/patch/arch/x86_64/position.h"

#include "tracer/patch/arch/x86_64/stub.h"
#include "tracer/patch/image.h"
#include "tracer/patch/patches.h"
#include "tracer/patch/slots.h"

// %rcx and %r11 are as a call leaves them, which is also how the kernel restarts one.
static void stand_at(registers *now, const struct stub *stub, bool returned) {
    now->rcx = stub->call + CALL_INSTRUCTION_SIZE;
    now->r11 = now->eflags;
    now->rip = returned ? now->rcx : stub->call;
    if (!returned)
        now->orig_rax = NO_CALL;
}

static void resolve_in_stub(registers *now, const struct stub *stub, size_t offset) {
    if (offset <= STUB_ENTER)
        now->rip = stub->call - (STUB_ENTER - offset);
    else
        stand_at(now, stub, offset >= STUB_RETURN);
}

static void restore(registers *now, const struct saved_registers *saved) {
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        *argument_of(now, ABI_64, i) = saved->args[i];
    now->rsp = saved->stack_pointer;
    now->rbp = saved->frame_pointer;
    now->rbx = saved->rbx;
    now->r12 = saved->r12;
    now->r13 = saved->r13;
    now->r14 = saved->r14;
    now->r15 = saved->r15;
}

static enum position resolve_in_recorder(const struct thread *thread, registers *now) {
    const uint64_t at = now->rip;
    const uint64_t past_gate = RECORDER_LABEL(gate) + CALL_INSTRUCTION_SIZE;
    bool unsaved = at >= RECORDER_LABEL(entry) && at < RECORDER_LABEL(registers_saved);
    if (!unsaved && !thread->recorder.has_slot)
        return POSITION_PROGRAM;
    const struct saved_registers saved =
        unsaved ? (struct saved_registers){.stub = now->r11} : slot_of(thread)->saved;
    size_t offset;
    const struct stub *stub = patches_find_stub(&thread->space->patches, saved.stub, &offset);
    if (!stub)
        return POSITION_PROGRAM;
    if (unsaved) {
        stand_at(now, stub, false);
        return POSITION_STUB;
    }

    restore(now, &saved);
    if (at < RECORDER_LABEL(registers_saved) || at >= RECORDER_LABEL(flags_saved))
        now->eflags = saved.flags;
    bool result_in_register = at >= past_gate && at < RECORDER_LABEL(result_saved);
    bool returned = result_in_register || saved.returned;
    // At the gate, the kernel may have put restart_syscall's number in %rax.
    if (!result_in_register && at != RECORDER_LABEL(gate))
        now->rax = returned ? (uint64_t)saved.result : saved.number;
    if (at != past_gate || now->orig_rax == NO_CALL)
        now->orig_rax = saved.number;
    stand_at(now, stub, returned);
    return returned ? POSITION_AFTER_GATE : POSITION_BEFORE_GATE;
}

enum position position_resolve(const struct thread *thread, registers *now) {
    if (now->rip - RECORDER_BASE < image_code_size())
        return resolve_in_recorder(thread, now);
    size_t offset;
    const struct stub *stub = patches_find_stub(&thread->space->patches, now->rip, &offset);
    if (stub)
        resolve_in_stub(now, stub, offset);
    else if ((stub = patches_find_jump(thread, now->rip)))
        now->rip = stub->call;
    return stub ? POSITION_STUB : POSITION_PROGRAM;
}
