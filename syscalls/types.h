// The types that more than one family of calls uses.
#pragma once

#include "syscalls/description.h"

// Numbers: signed, unsigned and hexadecimal.
extern const struct type type_char, type_short, type_int, type_long, type_int64;
extern const struct type type_uchar, type_ushort, type_uint, type_ulong, type_uint64;
extern const struct type type_xchar, type_xshort, type_xint, type_xlong, type_xint64;
extern const struct type type_unextended_long; // signed, but never negative on i386, as in strace
extern const struct type type_address, type_address64;

extern const struct type type_fd, type_dirfd, type_new_fd, type_pid, type_pgid, type_uid;
extern const struct type type_permissions, type_file_mode, type_device, type_device32;
// The name of the command that the signature's SWITCH selects.
extern const struct type type_command;

extern const struct type type_path;
#define PATH_AT ARG(dirfd, dirfd), IN(pathname, path)
extern const struct type type_long_string; // shown in full, as a path is
extern const struct type type_string, type_buffer, type_binary;

// calls/credentials.c
extern const struct type type_uid16; // two bytes on i386
extern const struct type type_capability;

// calls/io.c
extern const struct type type_iovecs, type_whence, type_transfer_flags;
extern const struct type type_bare_iovec; // whose buffer is not shown
// Iovecs whose buffers hold `filled` bytes in all.
void decode_iovecs(struct decoder *decoder, uint64_t address, uint64_t count, uint64_t filled);
// The `limit` of a step that copies iovecs.
uint32_t iovec_limit(const struct detail *detail);

// calls/mount.c
extern const struct type type_mount_attributes, type_propagations;

// calls/paths.c
extern const struct type type_at_flags;
extern const struct type type_link_flags; // AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH
extern const struct constant at_flag_names[];

// calls/poll.c
extern const struct type type_epoll_events, type_wide_poll_events, type_mask_reference;
// Parts of a wait's note. The first tells whether the wait timed out.
bool note_timeout(struct decoder *decoder);
void note_time_left(struct decoder *decoder, const struct type *type, uint64_t address);

// calls/ptrace.c
extern const struct type type_ptrace_options;
#define PTRACE_ARGS(data) ARGS(ARG(pid, pid), ARG(addr, address), data)

// calls/seccomp.c and calls/packet_filter.c
extern const struct type type_seccomp_program, type_seccomp_action, type_audit_arch;
extern const struct type type_socket_program;
// The instructions of a filter with -v, and otherwise their address.
void decode_filter(struct decoder *decoder, uint64_t address, uint64_t count, bool is_seccomp);

// calls/resources.c
extern const struct type type_rusage;

// calls/scheduling.c
extern const struct type type_cpu_set;
void decode_io_priority(struct decoder *decoder, enum radix radix, uint64_t priority);

// calls/signals.c and calls/siginfo.c
extern const struct type type_signal, type_siginfo, type_error_number;
extern const struct type type_sigset;       // eight bytes
extern const struct type type_sized_sigset; // counted by an argument

// calls/stat.c
extern const struct type type_file_system;

// calls/time.c
extern const struct type type_timespec, type_timeval, type_clock, type_ticks;
extern const struct type type_timespec64, type_timeval64; // the same size in every ABI
extern const struct type type_sigevent, type_time;
// `/* 2027-01-02T16:30:27+0000 */`, if that is a time worth telling.
void emit_date_comment(struct decoder *decoder, int64_t seconds, uint64_t nanoseconds);

// calls/xattr.c
extern const struct type type_inode_flags;

// arch/
extern const struct type type_open_flags, type_wide_open_flags, type_descriptor_flags;
extern const struct type type_map_flags, type_stat, type_stat64, type_old_stat, type_epoll_event;
extern const struct type type_segment, type_user_offset, type_registers, type_float_registers;
extern const struct commands arch_ptrace_requests;

// Whether open's flags call for a mode.
bool open_flags_create(uint64_t flags);
// The number of a call on the architecture that `audit_arch` names.
void decode_call_number(struct decoder *decoder, uint64_t number, uint32_t audit_arch);
