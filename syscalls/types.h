// The types that more than one family of calls uses.
#pragma once

#include "syscalls/description.h"

// Numbers: signed, unsigned and hexadecimal.
extern const struct type type_short, type_int, type_long, type_int64;
extern const struct type type_uchar, type_ushort, type_uint, type_ulong, type_uint64;
extern const struct type type_xchar, type_xshort, type_xint, type_xlong, type_xint64;
extern const struct type type_address;

extern const struct type type_fd, type_dirfd, type_new_fd, type_pid, type_pgid, type_uid;
extern const struct type type_permissions, type_file_mode, type_device, type_device32;
// The name of the command that the signature's SWITCH selects.
extern const struct type type_command;

extern const struct type type_path;
extern const struct type type_long_string; // shown in full, as a path is
extern const struct type type_string, type_buffer, type_binary;

// calls/credentials.c
extern const struct type type_uid16; // two bytes on i386
extern const struct type type_capability;

// calls/io.c
extern const struct type type_iovecs, type_whence;
// Iovecs whose buffers hold `filled` bytes in all.
void decode_iovecs(struct decoder *decoder, uint64_t address, uint64_t count, uint64_t filled);
// The `limit` of a step that copies iovecs.
uint32_t iovec_limit(const struct detail *detail);

// calls/message.c and calls/socket_address.c
extern const struct type type_message, type_message_flags, type_socket_address, type_address_family;
extern const struct type type_hardware_kind;

// calls/socket_options.c
extern const struct type type_socket_level, type_ucred;

// calls/paths.c
extern const struct type type_at_flags;

// calls/poll.c
extern const struct type type_epoll_events;

// calls/ptrace.c
extern const struct type type_ptrace_options;
#define PTRACE_ARGS(data) ARGS(ARG(pid, pid), ARG(addr, address), data)

// calls/seccomp.c and calls/packet_filter.c
extern const struct type type_seccomp_program, type_seccomp_action, type_audit_arch;
extern const struct type type_socket_program;
// The instructions of a filter with -v, and otherwise their address.
void decode_filter(struct decoder *decoder, uint64_t address, uint64_t count, bool is_seccomp);
// The number of a call on the architecture that `audit_arch` names.
void decode_call_number(struct decoder *decoder, uint64_t number, uint32_t audit_arch);

// calls/scheduling.c
extern const struct type type_rusage, type_cpu_set;
void decode_io_priority(struct decoder *decoder, enum radix radix, uint64_t priority);

// calls/signals.c and calls/siginfo.c
extern const struct type type_signal, type_siginfo, type_error_number;
extern const struct type type_sigset;       // eight bytes
extern const struct type type_sized_sigset; // counted by an argument

// calls/terminal.c
extern const struct commands terminal_requests;

// calls/time.c
extern const struct type type_timespec, type_timeval, type_clock, type_ticks;
extern const struct type type_timespec64, type_timeval64; // the same size in every ABI
extern const struct type type_sigevent, type_time;
// `/* 2027-01-02T16:30:27+0000 */`, if that is a time worth telling.
void emit_date_comment(struct decoder *decoder, int64_t seconds, uint64_t nanoseconds);

// arch/
extern const struct type type_open_flags, type_descriptor_flags, type_map_flags, type_stat;
extern const struct type type_epoll_event;
extern const struct type type_segment, type_user_offset, type_registers, type_float_registers;
extern const struct commands arch_ptrace_requests;

// Whether open's flags call for a mode.
bool open_flags_create(uint64_t flags);
