// The address space.
#include "syscalls/calls/packed_arguments.h"
#include "syscalls/decoder.h"
#include "syscalls/types.h"

#include <sys/mman.h>

static FLAGS(protection, LONG, "PROT_???", NAMED(PROT_NONE, 0), NAMED(PROT_READ, 0x1),
             NAMED(PROT_WRITE, 0x2), NAMED(PROT_EXEC, 0x4), NAMED(PROT_SEM, 0x8),
             NAMED(PROT_GROWSDOWN, 0x1000000), NAMED(PROT_GROWSUP, 0x2000000));
static FLAGS(remap_flags, LONG, "MREMAP_???", NAMED(MREMAP_MAYMOVE, 0x1), NAMED(MREMAP_FIXED, 0x2),
             NAMED(MREMAP_DONTUNMAP, 0x4));
static FLAGS(sync_flags, 4, "MS_???", NAMED(MS_SYNC, 0x4), NAMED(MS_ASYNC, 0x1),
             NAMED(MS_INVALIDATE, 0x2));
static FLAGS(lock_all_flags, 4, "MCL_???", NAMED(MCL_CURRENT, 0x1), NAMED(MCL_FUTURE, 0x2),
             NAMED(MCL_ONFAULT, 0x4));
static ENUM(memory_advice, 4, "MADV_???", NAMED(MADV_NORMAL, 0), NAMED(MADV_RANDOM, 1),
            NAMED(MADV_SEQUENTIAL, 2), NAMED(MADV_WILLNEED, 3), NAMED(MADV_DONTNEED, 4),
            NAMED(MADV_FREE, 8), NAMED(MADV_REMOVE, 9), NAMED(MADV_DONTFORK, 10),
            NAMED(MADV_DOFORK, 11), NAMED(MADV_MERGEABLE, 12), NAMED(MADV_UNMERGEABLE, 13),
            NAMED(MADV_HUGEPAGE, 14), NAMED(MADV_NOHUGEPAGE, 15), NAMED(MADV_DONTDUMP, 16),
            NAMED(MADV_DODUMP, 17), NAMED(MADV_WIPEONFORK, 18), NAMED(MADV_KEEPONFORK, 19),
            NAMED(MADV_COLD, 20), NAMED(MADV_PAGEOUT, 21), NAMED(MADV_POPULATE_READ, 22),
            NAMED(MADV_POPULATE_WRITE, 23), NAMED(MADV_DONTNEED_LOCKED, 24),
            NAMED(MADV_COLLAPSE, 25), NAMED(MADV_HWPOISON, 100), NAMED(MADV_SOFT_OFFLINE, 101),
            NAMED(MADV_GUARD_INSTALL, 102), NAMED(MADV_GUARD_REMOVE, 103));

static FLAGS(lock_flags, 4, "MLOCK_???", NAMED(MLOCK_ONFAULT, 0x1));
static FLAGS(key_rights, LONG, "PKEY_???", NAMED(PKEY_UNRESTRICTED, 0),
             NAMED(PKEY_DISABLE_ACCESS, 0x1), NAMED(PKEY_DISABLE_WRITE, 0x2),
             NAMED(PKEY_DISABLE_EXECUTE, 0x4));
static FLAGS(fault_flags, 4, "UFFD_???", NAMED(UFFD_USER_MODE_ONLY, 0x1), NAMED(O_NONBLOCK, 0x800),
             NAMED(O_CLOEXEC, 0x80000));
static const struct constant barrier_names[] = {
    NAMED(MEMBARRIER_CMD_QUERY, 0),
    NAMED(MEMBARRIER_CMD_GLOBAL, 0x1),
    NAMED(MEMBARRIER_CMD_GLOBAL_EXPEDITED, 0x2),
    NAMED(MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED, 0x4),
    NAMED(MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0x8),
    NAMED(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0x10),
    NAMED(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0x20),
    NAMED(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0x40),
    NAMED(MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ, 0x80),
    NAMED(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ, 0x100),
    NAMED(MEMBARRIER_CMD_GET_REGISTRATIONS, 0x200),
    {}};
static TYPE(barrier, .size = 4, .value_kind = VALUE_CONSTANT, .radix = RADIX_HEX,
            .constants = TABLE("MEMBARRIER_CMD_???", .names = barrier_names));
static FLAGS_WITH(barriers, 4, nullptr, .names = barrier_names);
static FLAGS(barrier_flags, 4, "MEMBARRIER_CMD_FLAG_???", NAMED(MEMBARRIER_CMD_FLAG_CPU, 0x1));

enum { PAGE_BITS = 12, MMAP_ARG_COUNT = 6 };

static bool moves_to_address(const struct decoder *decoder) {
    uint64_t flags = argument(decoder, 3);
    return (flags & MREMAP_MAYMOVE) && (flags & (MREMAP_FIXED | MREMAP_DONTUNMAP));
}

// The high half has no names, but counts where -X shows the number.
static void decode_wide_map_flags(struct decoder *decoder, uint64_t flags) {
    if (flags > UINT32_MAX)
        emit_symbolic(decoder, RADIX_HEX, flags);
    decode_scalar(decoder, &type_map_flags, flags);
    if (flags > UINT32_MAX)
        emit_mark(decoder, VALUE_END);
}
static SCALAR(wide_map_flags, LONG, decode_wide_map_flags);

static void decode_page_offset(struct decoder *decoder, uint64_t pages) {
    emit_number(decoder, RADIX_HEX, pages << PAGE_BITS);
}
static SCALAR(page_offset, LONG, decode_page_offset);

static void decode_residence(struct decoder *decoder, uint64_t page) {
    emit_number(decoder, RADIX_UNSIGNED, page & 1);
}
static SCALAR(residence, 1, decode_residence);

static void follow_residences(struct decoder *decoder, uint64_t address, uint64_t length) {
    decode_array(decoder, &type_residence, address, length ? ((length - 1) >> PAGE_BITS) + 1 : 0);
}

// A step cannot divide, so it takes a byte for each byte of the range where a page would do.
static void plan_residences(struct capture_step *step, const struct detail *detail) {
    step->limit = detail->unabbreviated ? INT32_MAX : MIN(detail->string_limit, INT32_MAX) + 1;
}
static POINTER(residences, follow_residences, .plan = plan_residences);

static bool names_cpu(const struct decoder *decoder) {
    return argument(decoder, 1) & 1;
}

static void note_barriers(struct decoder *decoder) {
    if (decoder->call->result)
        decode_scalar(decoder, &type_barriers, (uint64_t)decoder->call->result);
}
static const struct commands barrier_results = {
    COMMANDS(COMMAND(MEMBARRIER_CMD_QUERY, 0, RETURNS(xlong), NOTE(note_barriers)))};

#define RANGE ARG(addr, address), ARG(length, ulong)
#define MAP_ARGS RANGE, ARG(prot, protection), ARG(flags, wide_map_flags), ARG(fd, fd)
#define REMOTE_ARGS                                                                                \
    ARG(liovcnt, ulong), IN(remote_iov, bare_iovec, BY_ARG(4)), ARG(riovcnt, ulong),               \
        ARG(flags, ulong)

static void follow_packed_mmap(struct decoder *decoder, uint64_t, uint64_t) {
    // Without `borrowed32`, which would lead back here.
    struct syscall unpacked = {.signature = described_mmap.signature};
    decode_packed_arguments(decoder, &unpacked, MMAP_ARG_COUNT);
}
static POINTER(packed_mmap, follow_packed_mmap, .holds_descriptors = true);
static const struct signature packed_mmap = {.args = FIELDS(IN(addr, packed_mmap)),
                                             .result = &type_xlong};

SYSCALL(brk, CLASS_MEMORY, RETURNS(xlong), ARGS(ARG(addr, address)));
SYSCALL(mmap, CLASS_DESC | CLASS_MEMORY, RETURNS(xlong), FAILS(ENOMEM),
        ARGS(MAP_ARGS, ARG(offset, xlong)), .borrowed32 = &packed_mmap);
SYSCALL(mmap2, CLASS_DESC | CLASS_MEMORY, RETURNS(xlong), FAILS(ENOMEM),
        ARGS(MAP_ARGS, ARG(offset, page_offset)));
SYSCALL(munmap, CLASS_MEMORY, ARGS(RANGE));
SYSCALL(mprotect, CLASS_MEMORY, FAILS(ENOMEM), ARGS(RANGE, ARG(prot, protection)));
SYSCALL(mremap, CLASS_MEMORY, RETURNS(xlong), FAILS(ENOMEM),
        ARGS(ARG(old_address, address), ARG(old_size, ulong), ARG(new_size, ulong),
             ARG(flags, remap_flags), ARG(new_address, address, .when = moves_to_address)));
SYSCALL(madvise, CLASS_MEMORY, ARGS(RANGE, ARG(advice, memory_advice)));
SYSCALL(msync, CLASS_MEMORY, FAILS(EIO), ARGS(RANGE, ARG(flags, sync_flags)));
SYSCALL(mlock, CLASS_MEMORY, FAILS(ENOMEM, EPERM, EAGAIN), ARGS(RANGE));
SYSCALL(munlock, CLASS_MEMORY, ARGS(RANGE));
SYSCALL(mlockall, CLASS_MEMORY, FAILS(ENOMEM, EPERM), ARGS(ARG(flags, lock_all_flags)));
SYSCALL(munlockall, CLASS_MEMORY);
SYSCALL(mlock2, CLASS_MEMORY, FAILS(ENOMEM, EPERM, EAGAIN), ARGS(RANGE, ARG(flags, lock_flags)));
SYSCALL(mincore, CLASS_MEMORY, FAILS(EAGAIN), ARGS(RANGE, OUT(vec, residences, BY_ARG(1))));
SYSCALL(mseal, CLASS_MEMORY, ARGS(RANGE, ARG(flags, xlong)));
SYSCALL(remap_file_pages, CLASS_MEMORY,
        ARGS(ARG(addr, address), ARG(size, ulong), ARG(prot, protection), ARG(pgoff, ulong),
             ARG(flags, wide_map_flags)));
SYSCALL(pkey_mprotect, CLASS_MEMORY, FAILS(ENOMEM),
        ARGS(RANGE, ARG(prot, protection), ARG(pkey, int)));
SYSCALL(pkey_alloc, 0, FAILS(ENOSPC), ARGS(ARG(flags, xlong), ARG(access_rights, key_rights)));
SYSCALL(pkey_free, 0, ARGS(ARG(pkey, int)));
SYSCALL(userfaultfd, CLASS_DESC, RETURNS(new_fd), FAILS(EPERM, EMFILE, ENOMEM),
        ARGS(ARG(flags, fault_flags)));
SYSCALL(membarrier, 0,
        ARGS(ARG(cmd, barrier), ARG(flags, barrier_flags), ARG(cpu_id, int, .when = names_cpu)),
        SWITCH(barrier_results));

SYSCALL(process_vm_readv, 0, FAILS(EPERM, ESRCH, ENOMEM),
        ARGS(ARG(pid, pid), OUT(local_iov, iovecs, BY_ARG(2), .filled = always), REMOTE_ARGS));
SYSCALL(process_vm_writev, 0, FAILS(EPERM, ESRCH, ENOMEM),
        ARGS(ARG(pid, pid), IN(local_iov, iovecs, BY_ARG(2)), REMOTE_ARGS));
SYSCALL(process_madvise, CLASS_DESC, FAILS(EPERM, ESRCH),
        ARGS(ARG(pidfd, fd), IN(iovec, bare_iovec, BY_ARG(2)), ARG(n, ulong),
             ARG(advice, memory_advice), ARG(flags, xint)));
SYSCALL(process_mrelease, CLASS_DESC, FAILS(EAGAIN, ESRCH), ARGS(ARG(pidfd, fd), ARG(flags, xint)));
