// Names in the file system, and their owners, modes and times.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

#include <sys/stat.h>

FLAGS(at_flags, 4, "AT_???", NAMED(AT_SYMLINK_NOFOLLOW, 0x100), NAMED(AT_REMOVEDIR, 0x200),
      NAMED(AT_SYMLINK_FOLLOW, 0x400), NAMED(AT_NO_AUTOMOUNT, 0x800), NAMED(AT_EMPTY_PATH, 0x1000),
      NAMED(AT_RECURSIVE, 0x8000));
static FLAGS(access_mode, 4, "?_OK", NAMED(F_OK, 0), NAMED(R_OK, 4), NAMED(W_OK, 2),
             NAMED(X_OK, 1));
static FLAGS(access_flags, 4, "AT_???", NAMED(AT_SYMLINK_NOFOLLOW, 0x100), NAMED(AT_EACCESS, 0x200),
             NAMED(AT_EMPTY_PATH, 0x1000));
static FLAGS(chmod_flags, 4, "AT_???", NAMED(AT_SYMLINK_NOFOLLOW, 0x100),
             NAMED(AT_EMPTY_PATH, 0x1000));
static FLAGS(rename_flags, 4, "RENAME_??", NAMED(RENAME_NOREPLACE, 0x1),
             NAMED(RENAME_EXCHANGE, 0x2), NAMED(RENAME_WHITEOUT, 0x4));
static ENUM(entry_type, 1, "DT_???", NAMED(DT_UNKNOWN, 0), NAMED(DT_FIFO, 1), NAMED(DT_CHR, 2),
            NAMED(DT_DIR, 4), NAMED(DT_BLK, 6), NAMED(DT_REG, 8), NAMED(DT_LNK, 10),
            NAMED(DT_SOCK, 12), NAMED(DT_WHT, 14));

enum { ENTRY_LENGTH_OFFSET = 16, ENTRY_NAME_OFFSET = 19 };

static void decode_entry(struct decoder *decoder, const char *entry, size_t size) {
    static const struct field members[] = {MEMBER(d_ino, uint64, 0),
                                           MEMBER(d_off, uint64, 8),
                                           MEMBER(d_reclen, ushort, ENTRY_LENGTH_OFFSET),
                                           MEMBER(d_type, entry_type, 18),
                                           {0}};
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, members, entry);
    label(decoder, "d_name");
    emit_padded_string(decoder, entry + ENTRY_NAME_OFFSET, size - ENTRY_NAME_OFFSET);
    emit_mark(decoder, VALUE_END);
}

static void decode_entries(struct decoder *decoder, struct bytes entries) {
    bool listed = decoder->options.unabbreviated;
    if (listed)
        emit_mark(decoder, VALUE_ARRAY);
    size_t count = 0;
    for (size_t at = 0; at + ENTRY_NAME_OFFSET < entries.size; count++) {
        size_t size = load(entries.data + at + ENTRY_LENGTH_OFFSET, sizeof(uint16_t));
        if (size <= ENTRY_NAME_OFFSET)
            break;
        if (listed)
            decode_entry(decoder, entries.data + at, MIN(size, entries.size - at));
        at += size;
    }
    if (listed) {
        emit_mark(decoder, VALUE_END);
    } else {
        emit_address(decoder, entries.address);
        emit_count_comment(decoder, count, "entries");
    }
}
static BLOB(entries, 0, decode_entries);

static void decode_file_time(struct decoder *decoder, struct bytes time) {
    uint64_t seconds = load_word(decoder, time.data, 0);
    uint64_t nanoseconds = load_word(decoder, time.data, 1);
    bool special = nanoseconds == UTIME_NOW || nanoseconds == UTIME_OMIT;
    if (special) {
        emit_constant(decoder, RADIX_UNSIGNED, nanoseconds,
                      nanoseconds == UTIME_NOW ? "UTIME_NOW" : "UTIME_OMIT");
    } else {
        decode_object(decoder, &type_timespec, time.data);
        emit_date_comment(decoder, (int64_t)seconds, nanoseconds);
    }
}
static RECORD(file_time, SIZES(16, 8), decode_file_time);

// The mode is the argument before the device.
static bool makes_device(const struct decoder *decoder) {
    uint64_t mode = argument(decoder, decoder->arguments->index - 1U);
    return S_ISCHR(mode) || S_ISBLK(mode);
}

#define LOOKUP_ERRORS FAILS(ENOENT, EACCES, EIO)
#define CREATE_ERRORS FAILS(EACCES, EEXIST, ENOSPC, EROFS, EIO)
#define CHANGE_ERRORS FAILS(EPERM, ENOENT, EROFS, EIO)
#define REMOVE_ERRORS FAILS(EACCES, ENOENT, EBUSY, EROFS, EIO)
#define RENAME_ERRORS FAILS(EACCES, EXDEV, ENOSPC, EROFS, EIO)
#define PATH_AT ARG(dirfd, dirfd), IN(pathname, path)
#define TWO_PATHS_AT                                                                               \
    ARG(olddirfd, dirfd), IN(oldpath, path), ARG(newdirfd, dirfd), IN(newpath, path)
#define NODE_ARGS ARG(mode, file_mode), ARG(dev, device32, .when = makes_device)

SYSCALL(access, CLASS_FILE, LOOKUP_ERRORS, ARGS(IN(pathname, path), ARG(mode, access_mode)));
SYSCALL(faccessat, CLASS_FILE | CLASS_DESC, LOOKUP_ERRORS, ARGS(PATH_AT, ARG(mode, access_mode)));
SYSCALL(faccessat2, CLASS_FILE | CLASS_DESC, LOOKUP_ERRORS,
        ARGS(PATH_AT, ARG(mode, access_mode), ARG(flags, access_flags)));
SYSCALL(readlink, CLASS_FILE, LOOKUP_ERRORS,
        ARGS(IN(pathname, path), OUT(buf, buffer, BY_RESULT(2)), ARG(bufsiz, ulong)));
SYSCALL(readlinkat, CLASS_FILE | CLASS_DESC, LOOKUP_ERRORS,
        ARGS(PATH_AT, OUT(buf, buffer, BY_RESULT(3)), ARG(bufsiz, ulong)));
SYSCALL(getdents64, CLASS_DESC, FAILS(EIO, ENOENT),
        ARGS(ARG(fd, fd), OUT(dirp, entries, BY_RESULT(2)), ARG(count, uint)));

SYSCALL(getcwd, CLASS_FILE, FAILS(ENOENT, EACCES), ARGS(OUT(buf, long_string), ARG(size, ulong)));
SYSCALL(chdir, CLASS_FILE, LOOKUP_ERRORS, ARGS(IN(path, path)));
SYSCALL(fchdir, CLASS_DESC, FAILS(EACCES), ARGS(ARG(fd, fd)));
SYSCALL(chroot, CLASS_FILE, FAILS(EPERM, ENOENT, EACCES), LIKE(chdir));

SYSCALL(mkdir, CLASS_FILE, CREATE_ERRORS, LIKE(chmod));
SYSCALL(mkdirat, CLASS_FILE | CLASS_DESC, CREATE_ERRORS, LIKE(fchmodat));
SYSCALL(mknod, CLASS_FILE, CREATE_ERRORS, ARGS(IN(pathname, path), NODE_ARGS));
SYSCALL(mknodat, CLASS_FILE | CLASS_DESC, CREATE_ERRORS, ARGS(PATH_AT, NODE_ARGS));
SYSCALL(link, CLASS_FILE, CREATE_ERRORS, LIKE(rename));
SYSCALL(linkat, CLASS_FILE | CLASS_DESC, CREATE_ERRORS, ARGS(TWO_PATHS_AT, ARG(flags, at_flags)));
SYSCALL(symlink, CLASS_FILE, CREATE_ERRORS, ARGS(IN(oldpath, long_string), IN(newpath, path)));
SYSCALL(symlinkat, CLASS_FILE | CLASS_DESC, CREATE_ERRORS,
        ARGS(IN(target, long_string), ARG(newdirfd, dirfd), IN(linkpath, path)));
SYSCALL(rename, CLASS_FILE, RENAME_ERRORS, ARGS(IN(oldpath, path), IN(newpath, path)));
SYSCALL(renameat, CLASS_FILE | CLASS_DESC, RENAME_ERRORS, ARGS(TWO_PATHS_AT));
SYSCALL(renameat2, CLASS_FILE | CLASS_DESC, RENAME_ERRORS,
        ARGS(TWO_PATHS_AT, ARG(flags, rename_flags)));
SYSCALL(rmdir, CLASS_FILE, REMOVE_ERRORS, LIKE(chdir));
SYSCALL(unlink, CLASS_FILE, REMOVE_ERRORS, LIKE(chdir));
SYSCALL(unlinkat, CLASS_FILE | CLASS_DESC, REMOVE_ERRORS, ARGS(PATH_AT, ARG(flags, at_flags)));

SYSCALL(truncate, CLASS_FILE, CHANGE_ERRORS, ARGS(IN(path, path), ARG(length, ulong)));
SYSCALL(umask, 0, RETURNS(permissions), ARGS(ARG(mask, permissions)));
SYSCALL(chmod, CLASS_FILE, CHANGE_ERRORS, ARGS(IN(pathname, path), ARG(mode, permissions)));
SYSCALL(fchmod, CLASS_DESC, FAILS(EPERM, EROFS, EIO), ARGS(ARG(fd, fd), ARG(mode, permissions)));
SYSCALL(fchmodat, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS, ARGS(PATH_AT, ARG(mode, permissions)));
SYSCALL(fchmodat2, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS,
        ARGS(PATH_AT, ARG(mode, permissions), ARG(flags, chmod_flags)));
SYSCALL(chown, CLASS_FILE, CHANGE_ERRORS,
        ARGS(IN(pathname, path), ARG(owner, uid), ARG(group, uid)));
SYSCALL(lchown, CLASS_FILE, CHANGE_ERRORS, LIKE(chown));
SYSCALL(fchown, CLASS_DESC, FAILS(EPERM, EROFS, EIO),
        ARGS(ARG(fd, fd), ARG(owner, uid), ARG(group, uid)));
SYSCALL(fchownat, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS,
        ARGS(PATH_AT, ARG(owner, uid), ARG(group, uid), ARG(flags, at_flags)));
SYSCALL(utimensat, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS,
        ARGS(PATH_AT, IN(times, file_time, .length = 2), ARG(flags, at_flags)));

UNDECODED(getdents, CLASS_DESC, 3);
UNDECODED(utime, CLASS_FILE, 2);
UNDECODED(uselib, CLASS_FILE, 1);
UNDECODED(utimes, CLASS_FILE, 2);
UNDECODED(futimesat, CLASS_FILE | CLASS_DESC, 3);
UNDECODED(chown32, CLASS_FILE, 3);
UNDECODED(fchown32, CLASS_DESC, 3);
UNDECODED(lchown32, CLASS_FILE, 3);
UNDECODED(readdir, CLASS_DESC, 3);
UNDECODED(truncate64, CLASS_FILE, 3);
UNDECODED(utimensat_time64, CLASS_FILE | CLASS_DESC, 4);
