// Mounts, swap, quotas, and watching files for changes.
// build: tests/differential/build
// older32: quotactl.*Q_XGETQSTAT,
#include "tests/programs/probe.h"

#define LONG_TEXT "0123456789abcdefghijklmnopqrstuvwxyz"

static void mounts(long here) {
    EACH_OF(flags, 0, 0x20, 0x1000, 0x2000, 0x20000, 0x40000, 0x80000, 0x100000)
        FAKE(0, mount, LONG_TEXT, LONG_TEXT, LONG_TEXT, flags, LONG_TEXT);
    EACH_OF(flags, 0xc0ed0000, 0xc0ed0001, 0xc0ed0200, 0xc0ed1000, 0x200)
        FAKE(0, mount, "from", "to", "type", flags, "data");
    CALL(umount2, "missing", 2);
    FAKE(0, pivot_root, LONG_TEXT, LONG_TEXT);
    EACH_OF(flags, 5, 0x8005)
        FAKE(0, swapon, LONG_TEXT, flags);
    FAKE(here, open_tree, AT_FDCWD, "tree", 1);
    FAKE(0, move_mount, here, "from", AT_FDCWD, "to", 4);
    FAKE(here, fsopen, LONG_TEXT, 1);
    FAKE(here, fspick, AT_FDCWD, "tree", 1);
    FAKE(here, fsmount, here, 1, 0x10);
    EACH(command, 0, 9)
        FAKE(0, fsconfig, here, command, LONG_TEXT, LONG_TEXT, here);
    EACH(command, 1, 5) {
        void *longer = memset(zeros(301), 'k', 300);
        FAKE(0, fsconfig, here, command, longer, longer, AT_FDCWD);
    }
    EACH_OF(size, 31, 32, 40) {
        FAKE(0, mount_setattr, AT_FDCWD, "tree", 0, pattern(40), size);
        FAKE(here, open_tree_attr, AT_FDCWD, "tree", 0, QUADS(0x100000, 0, 1 << 20, here, 0), size);
    }
    FAKE(0, mount_setattr, here, "", 0, ones(32), 32);
    FAKE(0, mount_setattr, here, "", 0, zeros(32), 32);
    FAKE(0, mount_setattr, here, "", 0, QUADS(1 << 30, 0x100000, 3 << 18, here), 32);
    EACH(bit, 14, 20)
        FAKE(0, mount_setattr, here, "", 0, QUADS(0, 0, 1 << bit, here), 32);
}

static void mount_lists(long here) {
    enum { STRINGS = 512 };
    EACH_OF(size, 0, 23, 24, 32, 40) {
        FAKE(2, listmount, with(pattern(40), 0, 4, size), QUADS(1, -1, 3), 3, 0);
        FAKE(-EINVAL, statmount, with(pattern(40), 0, 4, size), zeros(8), 8, 0);
    }
    FAKE(0, listmount, QUADS(32, -1, 0, 0), zeros(8), 1, 1);
    FAKE(-EINVAL, listmount, at_edge(INTS(24, 0), 8), zeros(8), 1, 1);
    EACH_OF(flags, 0, 1)
        FAKE(-EINVAL, statmount, QUADS(32 | (uint64_t)here << 32, -1, -1, 0), 0, 0, flags);
    FAKE(-EINVAL, statmount, QUADS(24, 1, 1 << 30), 0, 0, 0);
    void *request = QUADS(24, 1, 1);
    EACH(bit, 0, 16) {
        char *status = with(with(pattern(STRINGS + 64), 0, 4, STRINGS + 64), 8, 8, 1 << bit);
        FAKE(0, statmount, request, status, STRINGS + 64, 0);
    }
    uint32_t *status = zeros(STRINGS + 64);
    EACH(i, 0, 45)
        status[i] = 2;
    memcpy((char *)status + STRINGS, "a\0bc\0def\0" LONG_TEXT, 46);
    with(with(status, 0, 4, STRINGS + 46), 8, 8, -1);
    EACH_OF(size, 4, 16, 100, STRINGS, STRINGS + 4, STRINGS + 64)
        FAKE(0, statmount, request, status, size, 0);
    FAKE(0, statmount, request, with(with(ones(STRINGS), 0, 4, STRINGS), 8, 8, 3), STRINGS, 0);
    FAKE(0, statmount, request, with(with(zeros(STRINGS), 0, 4, STRINGS), 8, 8, -1), STRINGS, 0);
}

static void quotas(long here) {
    EACH(i, 0, 10) {
        EACH_OF(command, 0x800000 + i, 0x5800 + i) {
            FAKE(0, quotactl, command << 8 | i % 4, LONG_TEXT, -2, pattern(200));
            FAKE(-EPERM, quotactl_fd, here, command << 8, -1, "file");
        }
    }
    EACH(format, 0, 5)
        FAKE(0, quotactl, 0x80000200, "disk", format, "file");
    EACH_OF(command, 0x800004, 0x800005, 0x800007, 0x5801, 0x5803, 0x5805, 0x5806, 0x5808) {
        FAKE(0, quotactl_fd, here, command << 8, 0, ones(200));
        FAKE(0, quotactl_fd, here, command << 8, 0, zeros(200));
    }
}

static void watches(long here) {
    long watcher = CALL(inotify_init1, O_CLOEXEC);
    CALL(inotify_add_watch, watcher, ".", 0x102);
    CALL(inotify_rm_watch, watcher, 1);
    FAKE(watcher, inotify_init);
    EACH(class, 1, 2)
        FAKE(watcher, fanotify_init, class << 2 | 1, O_RDWR);
    EACH_OF(directory, here, AT_FDCWD, -1)
        FAKE(0, fanotify_mark, watcher, 1, WIDE(0x100000001), directory, "file");
}

static void probe(void) {
    long here = SETUP(open, ".", O_RDONLY);
    mounts(here);
    mount_lists(here);
    quotas(here);
    watches(here);
    EXTREMES(NR_mount, NR_umount, NR_umount2, NR_pivot_root, NR_swapon, NR_swapoff, NR_open_tree,
             NR_open_tree_attr, NR_move_mount, NR_fsopen, NR_fsconfig, NR_fsmount, NR_fspick,
             NR_mount_setattr, NR_statmount, NR_listmount, NR_quotactl, NR_quotactl_fd,
             NR_inotify_init1, NR_inotify_add_watch, NR_inotify_rm_watch, NR_fanotify_init,
             NR_fanotify_mark);
}
