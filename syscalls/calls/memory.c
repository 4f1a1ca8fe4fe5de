// The address space.
#include "syscalls/description.h"

UNDECODED(mmap, CLASS_DESC | CLASS_MEMORY, 6);
UNDECODED(mprotect, CLASS_MEMORY, 3);
UNDECODED(munmap, CLASS_MEMORY, 2);
UNDECODED(brk, CLASS_MEMORY, 1);
UNDECODED(mremap, CLASS_MEMORY, 5);
UNDECODED(msync, CLASS_MEMORY, 3);
UNDECODED(mincore, CLASS_MEMORY, 3);
UNDECODED(madvise, CLASS_MEMORY, 3);
UNDECODED(mlock, CLASS_MEMORY, 2);
UNDECODED(munlock, CLASS_MEMORY, 2);
UNDECODED(mlockall, CLASS_MEMORY, 1);
UNDECODED(munlockall, CLASS_MEMORY, 0);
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
