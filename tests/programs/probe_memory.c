// The address space, and waiting for descriptors.
// build: tests/differential/build
// pselect6 stops if it has a mask, and so do sets of a negative size.
// stops: 4
// older32: (_newselect|pselect6)\(
// strace cuts the ready list at 1,024 characters.
// mask: = 3[23] \((?:\[\{fd=4, revents=0x4 /\* POLLOUT.{700})(.*)
#include "tests/programs/probe.h"

#include <poll.h>

enum { PLACE = 0x30000000 };

static void mappings(long file) {
    int flags = MAP_PRIVATE | MAP_FIXED_NOREPLACE;
    CALL(mmap2, PLACE, PAGE, PROT_READ, flags, file, 3);
    CALL(mmap, BY_ABI(PLACE, BAD), PAGE, PROT_READ, flags, file, 3 * PAGE);
    FAKE(PLACE, mmap, LONGS(PLACE, PAGE, PROT_READ, flags, file, BIG));
    CALL(mprotect, PLACE, PAGE, PROT_NONE);
    CALL(mremap, PLACE, PAGE, PAGE, 3, PLACE + PAGE);
    CALL(madvise, PLACE, PAGE, MADV_DONTNEED);
    CALL(msync, PLACE, PAGE, MS_SYNC);
    CALL(munmap, PLACE + PAGE, PAGE);
    CALL(mincore, ARENA, 1, zeros(1));
    EACH(i, 0, 15)
        FAKE(-EINVAL, mmap, 0, 0, 0, i | (i & 1) * 21 << 26, -1, 0);
    EACH(i, 0, 7)
        FAKE(-EINVAL, mremap, 0, 0, 0, i, PLACE);
    EACH(i, 0, 31)
        FAKE(0, madvise, 0, 0, i < 27 ? i : i + 73);
    EACH_OF(pages, 0, 2, 32, 33)
        FAKE(0, mincore, PLACE, pages * PAGE, pattern(40));
    FAKE(0, mincore, PLACE, 3 * PAGE, at_edge("\1\1", 2));
    EACH(bit, 0, 11)
        FAKE(0, membarrier, 1 << bit, 1, 2);
    EACH_OF(result, 0, 0x7fffffff, 0x40000000)
        FAKE(result, membarrier, 0, 0, 0);
    FAKE(1, pkey_alloc, 0, 1);
    FAKE(file, userfaultfd, O_CLOEXEC);
    void *vectors = LONGS("abc", 3, "defg", 4);
    EACH_OF(result, 5, -ESRCH) {
        FAKE(result, process_vm_readv, 1, vectors, 2, vectors, 2, 0);
        FAKE(result, process_vm_writev, 1, vectors, 2, vectors, 2, 0);
    }
    FAKE(0, process_madvise, file, vectors, 2, MADV_COLD, 0);
}

static void policies(void) {
    EACH(mode, 0, 8) {
        FAKE(0, set_mempolicy, mode, NULL, 0);
        FAKE(0, set_mempolicy, mode | 0x8000, LONGS(1), 2);
        FAKE(0, get_mempolicy, INTS(mode | (mode & 1) << 14), LONGS(0), 8, PLACE, mode);
    }
    EACH_OF(nodes, 0, 1, 33, 65, 66, 130, 2200)
        FAKE(0, set_mempolicy, 0, pattern(300), nodes);
    FAKE(0, mbind, PLACE, PAGE, 2, at_edge(LONGS(5), sizeof(long)), 200, 1);
    BOTH(get_mempolicy, INTS(-1), LONGS(3), 8, 0, 0);
    FAKE(0, migrate_pages, 1, 8, LONGS(1), LONGS(2));
    BOTH(move_pages, 1, 3, LONGS(PLACE, 0, BIG), INTS(0, 1, -1), INTS(1, -ENOENT, -5000), 2);
}

static void polls(int in, int out) {
    struct pollfd *set =
        ARRAY(struct pollfd, {in, POLLIN, 0}, {out, POLLOUT | POLLPRI, 0}, {-1, POLLIN, 0});
    struct pollfd *many = zeros(34 * sizeof *many);
    EACH(i, 0, 33)
        many[i] = (struct pollfd){out, POLLOUT, 0};
    CALL(poll, set, HIGH(3), -1);
    CALL(poll, set, 1, 0);
    EACH(count, 32, 33)
        CALL(poll, many, count, 0);
    CALL(poll, at_edge(set, 12), 2, 0);
    CALL(ppoll, set, 3, LONGS(0, 0), QUADS(2), 8);
    CALL(ppoll, set, 1, LONGS(0, 0), QUADS(2), 4);
    CALL(ppoll_time64, set, 3, QUADS(0, 0), NULL, 8);
    FAKE(1, poll, ARRAY(struct pollfd, {in, -1, -1}, {in, 0x800, 0x800}, {-2, 1, 1}), 3, 0);

    FAKE(1, ppoll, set, 1, LONGS(1, 2), NULL, 0);
    FAKE(1, ppoll, set, 3, BAD, BAD, 8);
}

static void selects(int in, int out) {
    long both = 1 << in | 1 << out;
    EACH_OF(number, BY_ABI(NR_select, NR__newselect), NR_pselect6, NR_pselect6_time64) {
        make_call(REQUEST(number, out + 1, LONGS(both), LONGS(both), LONGS(0), zeros(16)));
        make_call(REQUEST(number, HIGH(out), LONGS(both), NULL, NULL, zeros(16)));
        make_call(REQUEST(number, -1, LONGS(both), BAD, NULL, NULL));
        add_fake(5,
                 REQUEST(number, 70, QUADS(both, ~0ULL << 4), BAD, QUADS(1, 0), LONGS(1, 2, 3, 4)));
        add_fake(1, REQUEST(number, 0, LONGS(both), NULL, NULL, BAD));
        add_fake(4, REQUEST(number, 8, LONGS(both), LONGS(both), NULL, NULL));
    }
    CALL(pselect6, 0, NULL, NULL, NULL, zeros(16), LONGS(QUADS(2), 8));
    CALL(pselect6, 0, NULL, NULL, NULL, zeros(16), LONGS(NULL, 8));
    FAKE(0, pselect6, 0, NULL, NULL, NULL, NULL, LONGS(QUADS(2), BIG));
    if (BY_ABI(false, true)) {
        CALL(select, LONGS(out + 1, LONGS(both), LONGS(both), NULL, zeros(8)));
        CALL(select, LONGS(0, NULL, NULL, NULL, zeros(8)));
    }
}

static void epolls(int out) {
    long epoll = CALL(epoll_create1, O_CLOEXEC);
    EACH(operation, 0, 4)
        CALL(epoll_ctl, epoll, operation, out, INTS(POLLOUT, 1, 2));
    CALL(epoll_ctl, epoll, 1, out, INTS(POLLOUT, 0, 0));
    CALL(epoll_wait, epoll, zeros(24), 2, -1);
    CALL(epoll_pwait, epoll, zeros(24), 2, 0, QUADS(2), 8);
    FAKE(2, epoll_pwait2, epoll, with(ones(24), 12, 4, 0x4000), 2, QUADS(1, -2), QUADS(2), 8);
    FAKE(0, epoll_wait, epoll, zeros(24), 2, 0);
    CALL(epoll_create, 1);
}

static void probe(void) {
    int *ends = zeros(8);
    SETUP(pipe, ends);
    mappings(SETUP(open, "file", O_RDWR | O_CREAT, 0600));
    policies();
    polls(ends[0], ends[1]);
    selects(ends[0], ends[1]);
    epolls(ends[1]);
    EXTREMES(NR_brk, NR_mmap, NR_mmap2, NR_munmap, NR_mprotect, NR_mremap, NR_madvise, NR_msync,
             NR_mlock, NR_mlock2, NR_munlock, NR_mlockall, NR_munlockall, NR_mincore,
             NR_remap_file_pages, NR_mbind, NR_set_mempolicy, NR_get_mempolicy, NR_migrate_pages,
             NR_move_pages, NR_set_mempolicy_home_node, NR_process_vm_readv, NR_process_vm_writev,
             NR_process_madvise, NR_process_mrelease, NR_userfaultfd, NR_membarrier,
             NR_pkey_mprotect, NR_pkey_alloc, NR_pkey_free, NR_mseal, NR_poll, NR_ppoll,
             NR_ppoll_time64, NR_select, NR__newselect, NR_pselect6, NR_pselect6_time64,
             NR_epoll_create, NR_epoll_create1, NR_epoll_ctl, NR_epoll_wait, NR_epoll_pwait,
             NR_epoll_pwait2);
}
