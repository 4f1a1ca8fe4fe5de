// A traced thread's memory and its files in /proc.
#pragma once

#include "syscalls/capture.h"
#include "tracer/state.h"

// Returns how many bytes from the start of the range were readable.
size_t thread_peek(const struct thread *thread, uint64_t address, void *into, size_t size);
// Writes to read-only memory too.
bool thread_poke(const struct thread *thread, uint64_t address, const void *from, size_t size);

// Copies what this phase of the stopped thread's call needs, if anything.
void memory_capture(struct thread *thread, enum phase phase, uint64_t stack_pointer);

// See call_unwrap.
bool memory_unwrap_call(struct thread *thread);

// False if /proc is missing, or is that of another pid namespace, where our ids name other
// processes.
bool proc_is_ours(void);
// Opens /proc/TID/NAME, close-on-exec.
int proc_open(pid_t tid, const char *name, int flags);
// Fills `into` with the start of that file and a terminator.
bool proc_read(pid_t tid, const char *name, char *into, size_t size);
// Leaves `name` alone on failure.
void proc_read_name(pid_t tid, char name[TASK_NAME_SIZE]);

// From /proc/TID/status. The sets are made of signal_bit.
struct proc_status {
    uint64_t pending, blocked, ignored, caught;
    pid_t pid, tracer;
    uid_t uid;
    bool filtered, zombie;
};

bool proc_read_status(pid_t tid, struct proc_status *status);
