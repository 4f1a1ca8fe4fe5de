// The address space.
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

static bool moves_to_address(const struct decoder *decoder) {
    return (argument(decoder, 3) & (MREMAP_MAYMOVE | MREMAP_FIXED)) ==
           (MREMAP_MAYMOVE | MREMAP_FIXED);
}

#define RANGE ARG(addr, address), ARG(length, ulong)

SYSCALL(brk, CLASS_MEMORY, RETURNS(xlong), ARGS(ARG(addr, address)));
SYSCALL(mmap, CLASS_DESC | CLASS_MEMORY, RETURNS(xlong), FAILS(ENOMEM),
        ARGS(RANGE, ARG(prot, protection), ARG(flags, map_flags), ARG(fd, fd), ARG(offset, xlong)));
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

UNDECODED(mincore, CLASS_MEMORY, 3);
UNDECODED(remap_file_pages, CLASS_MEMORY, 5);
UNDECODED(mbind, CLASS_MEMORY, 6);
UNDECODED(set_mempolicy, CLASS_MEMORY, 3);
UNDECODED(get_mempolicy, CLASS_MEMORY, 5);
UNDECODED(migrate_pages, CLASS_MEMORY, 4);
UNDECODED(move_pages, CLASS_MEMORY, 6);
UNDECODED(process_vm_readv, 0, 6);
UNDECODED(process_vm_writev, 0, 6);
UNDECODED(userfaultfd, CLASS_DESC, 1);
UNDECODED(membarrier, 0, 3);
UNDECODED(mlock2, CLASS_MEMORY, 3);
UNDECODED(pkey_mprotect, CLASS_MEMORY, 4);
UNDECODED(pkey_alloc, 0, 2);
UNDECODED(pkey_free, 0, 1);
UNDECODED(process_madvise, CLASS_DESC, 5);
UNDECODED(process_mrelease, CLASS_DESC, 2);
UNDECODED(set_mempolicy_home_node, CLASS_MEMORY, 4);
UNDECODED(mseal, CLASS_MEMORY, 3);
UNDECODED(mmap2, CLASS_DESC | CLASS_MEMORY, 6);
