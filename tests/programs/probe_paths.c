// Names, status and attributes of files.
// build: tests/differential/build
// mask: "real", .*\{(st_dev=.*, )?st_mode=[^,]*, (st_nlink.*)?st_size=0, (st_atime[^}]*)
// older32: (f?statfs(64)?|readdir|getdents|utimes?|futimesat)\(
// older32: (old)?[fl]?stat(at)?(64)?\(
#include "tests/programs/probe.h"

#include <sys/stat.h>

#define LONG_TEXT "0123456789abcdefghijklmnopqrstuvwxyz"
enum { SOME_DAY = 1500000000 };

static void names(long here) {
    CALL(mkdir, "folder", 0755);
    CALL(mkdirat, here, "other", HIGH(01777));
    CALL(mknod, "fifo", S_IFIFO | 0600, 1);
    CALL(mknodat, AT_FDCWD, "file", S_IFREG | 0644, 1);
    EACH(type, 0, 15)
        FAKE(-EPERM, mknod, "node", type << 12 | type << 8, HIGH(0x12345678));
    CALL(link, "file", "hard");
    CALL(linkat, here, "file", AT_FDCWD, "hard", AT_SYMLINK_FOLLOW);
    CALL(symlink, LONG_TEXT, "link");
    CALL(symlinkat, "file", here, "short");
    CALL(readlink, "link", zeros(64), 64);
    CALL(readlinkat, here, "short", zeros(64), 2);
    CALL(rename, "hard", "moved");
    CALL(renameat, here, "moved", here, "hard");
    CALL(renameat2, here, "missing", here, "hard", 0);
    CALL(access, "file", R_OK | W_OK);
    CALL(faccessat, here, "file", X_OK);
    CALL(access, at_edge("unended", 7), F_OK);
    EACH(length, 4095, 4096)
        CALL(access, memset(zeros(4100), 'p', length), F_OK);
    CALL(chmod, "file", 0600);
    CALL(fchmodat, here, "file", 0644);
    CALL(chown, "file", -1, -1);
    FAKE(0, chown, "file", 0xffff, 0x10001);
    CALL(truncate, "file", 1);
    CALL(umask, 077);
    CALL(unlink, "hard");
    CALL(unlinkat, here, "other", AT_REMOVEDIR);
    CALL(rmdir, "folder");
    CALL(chdir, "/");
    CALL(getcwd, zeros(8), 8);
    CALL(fchdir, here);
    FAKE(37, getcwd, LONG_TEXT, 64);
    FAKE(-ERANGE, getcwd, BIG, BIG);
}

static void times(long here) {
    EACH_OF(fraction, 0, 999999, 1000000, 1000000000, UTIME_NOW, UTIME_OMIT, -1) {
        void *pair = LONGS(SOME_DAY, fraction, 0, fraction);
        FAKE(0, utimensat, here, NULL, pair, 0);
        FAKE(0, utimensat_time64, here, "file", QUADS(SOME_DAY, fraction, -1, 1), 0);
        FAKE(0, utimes, "file", pair);
    }
    CALL(utimensat, here, "file", LONGS(-1, 1, 1, UTIME_NOW), AT_SYMLINK_NOFOLLOW);
    CALL(utimensat, here, "file", at_edge(LONGS(1, 2, 3), 3 * sizeof(long)), 0);
    CALL(futimesat, here, "file", LONGS(1, 2, 3, 4));
    CALL(utime, "file", LONGS(0, SOME_DAY));
    FAKE(0, utime, "file", LONGS(-1, BIG));
}

static void entries(long here) {
    enum { SIZE = 32, NAME = BY_ABI(18, 10) };
    char *modern = pattern(16 * SIZE), *old = pattern(16 * SIZE);
    EACH(type, 0, 15) {
        stpcpy(with(modern + type * SIZE, 16, 3, type << 16 | SIZE) + 19, "name");
        stpcpy(with(old + type * SIZE, NAME - 2, 2, SIZE) + NAME, "name");
        old[type * SIZE + SIZE - 1] = (char)type;
    }
    EACH_OF(size, 0, SIZE, 16 * SIZE) {
        FAKE(size, getdents64, here, modern, PAGE);
        FAKE(size, getdents, here, old, PAGE);
    }

    EACH(result, 0, 1)
        FAKE(result, readdir, here, with(copy(old, SIZE), 8, 2, 4), 1 + result);
}

static void statuses(long here) {
    SETUP(mknod, "real", S_IFREG | 0600, 0);
    CALL(newfstatat, here, "real", zeros(144), AT_SYMLINK_NOFOLLOW);
    CALL(fstatat64, here, "real", zeros(144), AT_SYMLINK_NOFOLLOW);
    CALL(stat, "missing", zeros(144));
    CALL(lstat, "file", BAD);
    EACH_OF(mode, S_IFREG | 04644, S_IFCHR, S_IFBLK | 0660) {
        void *status = with(pattern(144), BY_ABI(24, 8), BY_ABI(4, 2), mode);
        with(with(status, BY_ABI(72, 32), 4, SOME_DAY), BY_ABI(76, 36), 8, BY_ABI(5L << 32, 5));
        FAKE(0, stat, "file", status);
        FAKE(0, fstat, here, status);
        FAKE(0, stat64, "file", with(with(pattern(96), 16, 4, mode), 68, 4, 5));
        FAKE(0, oldstat, "file", with(pattern(32), 4, 2, mode));
    }
    EACH_OF(number, NR_lstat, NR_lstat64, NR_oldlstat, NR_statfs, NR_fstat64, NR_oldfstat)
        add_fake(0,
                 REQUEST(number, 0, with(with(with(pattern(144), 24, 4, 0), 16, 4, 0), 4, 8, 0)));
    EACH(bit, 0, 19) {
        FAKE(0, statx, here, "", bit % 4 << 13, 1 << bit, with(pattern(256), 0, 4, 1 << bit));
    }
    FAKE(0, statx, here, "", 0, 0, with(with(pattern(256), 0, 4, 0), 8, 8, 0x400000));
    FAKE(0, statx, here, "", AT_EMPTY_PATH, 0x7ff, ones(256));
    FAKE(0, statx, here, "", 0, 0xfff, with(with(zeros(256), 0, 4, 0xfff), 64, 8, SOME_DAY));
    EACH_OF(type, 0, 0xef53, 0x9123683e) {
        FAKE(0, fstatfs, here, with(zeros(120), 0, 4, type));
    }
    FAKE(0, statfs, "file", ones(120));
    EACH_OF(size, 84, 88, 80) {
        BOTH(statfs64, "file", size, with(pattern(88), 64, 4, 0x21));
        FAKE(0, fstatfs64, here, size, zeros(88));
    }
    FAKE(BY_ABI(0, -EINVAL), ustat, 0x801, pattern(32));
}

static void attributes(long here) {
    EACH_OF(size, 0, 4, 32, 33, 37) {
        CALL(setxattr, "missing", "user." LONG_TEXT, LONG_TEXT, size, 1);
        FAKE(size, getxattr, "file", "user.a", LONG_TEXT, 64);
        FAKE(size, listxattr, "file", LONG_TEXT, 64);
    }
    CALL(lsetxattr, "missing", "user.a", BYTES("a\0b\0"), 4, 0);
    CALL(fsetxattr, -1, "user.a", at_edge(LONG_TEXT, 34), 70000, 0);
    FAKE(0, setxattr, "file", "user.a", "0123456789abcdefghijklmnopqrstuv", 33, 0);
    EACH_OF(size, 65536, 65537)
        FAKE(0, setxattr, "file", "user.a", zeros(65537), size, 0);
    FAKE(4, lgetxattr, "file", "user.a", "abc", 0);
    FAKE(4, fgetxattr, here, "user.a", NULL, 0);
    FAKE(4, llistxattr, "file", BYTES("a\0b\0"), 4);
    FAKE(4, flistxattr, here, "abc", 0);
    FAKE(4, listxattrat, here, "file", 0, BYTES("a\0b\0"), 4);
    FAKE(4, listxattrat, here, "file", 0, "abc", 0);
    CALL(removexattr, "missing", "user.a");
    FAKE(0, removexattrat, here, "file", AT_EMPTY_PATH, "user.a");
    EACH_OF(size, 15, 16, 24) {
        void *arguments = QUADS(WORD("value"), 1ULL << 32 | 6, 7);
        FAKE(0, setxattrat, here, "file", 0, "user.a", arguments, size);
        FAKE(3, getxattrat, here, "file", 0, "user.a", arguments, size);
        FAKE(-ENODATA, getxattrat, here, "file", 0, "user.a", arguments, size);
        BOTH(file_getattr, here, "file", pattern(32), size + 8, 0);
        FAKE(0, file_setattr, here, "file", pattern(32), size + 8, 0);
    }
    FAKE(3, getxattrat, here, "file", 0, "user.a", zeros(16), 16);
    FAKE(0, file_setattr, here, "file", ones(24), 24, 0);
    FAKE(0, file_setattr, here, "file", zeros(24), 24, 0);
    FAKE(0, file_getattr, here, "file", QUADS(1 << 30, 0, 0), 24, 0);
}

static void probe(void) {
    long here = SETUP(open, ".", O_RDONLY);
    names(here);
    times(here);
    entries(here);
    statuses(here);
    attributes(here);
    EXTREMES(NR_access, NR_faccessat, NR_faccessat2, NR_readlink, NR_readlinkat, NR_getdents,
             NR_getdents64, NR_readdir, NR_chdir, NR_fchdir, NR_chroot, NR_mkdir, NR_mkdirat,
             NR_mknod, NR_mknodat, NR_link, NR_linkat, NR_symlink, NR_symlinkat, NR_rename,
             NR_renameat, NR_renameat2, NR_rmdir, NR_unlink, NR_unlinkat, NR_truncate,
             NR_truncate64, NR_umask, NR_chmod, NR_fchmod, NR_fchmodat, NR_fchmodat2, NR_chown,
             NR_lchown, NR_fchown, NR_chown32, NR_lchown32, NR_fchown32, NR_fchownat, NR_utime,
             NR_utimes, NR_futimesat, NR_utimensat, NR_utimensat_time64, NR_uselib, NR_stat,
             NR_lstat, NR_fstat, NR_newfstatat, NR_fstatat64, NR_statx, NR_statfs, NR_fstatfs,
             NR_statfs64, NR_fstatfs64, NR_ustat, NR_getxattr, NR_lgetxattr, NR_fgetxattr,
             NR_setxattr, NR_lsetxattr, NR_fsetxattr, NR_listxattr, NR_llistxattr, NR_flistxattr,
             NR_removexattr, NR_lremovexattr, NR_fremovexattr, NR_setxattrat, NR_getxattrat,
             NR_listxattrat, NR_removexattrat, NR_file_getattr, NR_file_setattr);
}
