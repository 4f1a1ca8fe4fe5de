// Watching files for changes.
#include "syscalls/calls/spelling.h"

static FLAGS(inotify_flags, 4, "IN_???", NAMED(IN_NONBLOCK, 0x800), NAMED(IN_CLOEXEC, 0x80000));
static FLAGS(inotify_events, 4, "IN_???", NAMED(IN_ACCESS, 0x1), NAMED(IN_MODIFY, 0x2),
             NAMED(IN_ATTRIB, 0x4), NAMED(IN_CLOSE_WRITE, 0x8), NAMED(IN_CLOSE_NOWRITE, 0x10),
             NAMED(IN_OPEN, 0x20), NAMED(IN_MOVED_FROM, 0x40), NAMED(IN_MOVED_TO, 0x80),
             NAMED(IN_CREATE, 0x100), NAMED(IN_DELETE, 0x200), NAMED(IN_DELETE_SELF, 0x400),
             NAMED(IN_MOVE_SELF, 0x800), NAMED(IN_UNMOUNT, 0x2000), NAMED(IN_Q_OVERFLOW, 0x4000),
             NAMED(IN_IGNORED, 0x8000), NAMED(IN_ONLYDIR, 0x1000000),
             NAMED(IN_DONT_FOLLOW, 0x2000000), NAMED(IN_EXCL_UNLINK, 0x4000000),
             NAMED(IN_MASK_CREATE, 0x10000000), NAMED(IN_MASK_ADD, 0x20000000),
             NAMED(IN_ISDIR, 0x40000000), NAMED(IN_ONESHOT, 0x80000000));
static ENUM(fanotify_class, 4, "FAN_CLASS_???", NAMED(FAN_CLASS_NOTIF, 0),
            NAMED(FAN_CLASS_CONTENT, 4), NAMED(FAN_CLASS_PRE_CONTENT, 8));
static FLAGS(fanotify_options, 4, "FAN_???", NAMED(FAN_CLOEXEC, 0x1), NAMED(FAN_NONBLOCK, 0x2),
             NAMED(FAN_UNLIMITED_QUEUE, 0x10), NAMED(FAN_UNLIMITED_MARKS, 0x20),
             NAMED(FAN_ENABLE_AUDIT, 0x40), NAMED(FAN_REPORT_PIDFD, 0x80),
             NAMED(FAN_REPORT_TID, 0x100), NAMED(FAN_REPORT_FID, 0x200),
             NAMED(FAN_REPORT_DIR_FID, 0x400), NAMED(FAN_REPORT_NAME, 0x800),
             NAMED(FAN_REPORT_TARGET_FID, 0x1000), NAMED(FAN_REPORT_FD_ERROR, 0x2000),
             NAMED(FAN_REPORT_MNT, 0x4000));
static FLAGS(mark_flags, 4, "FAN_MARK_???", NAMED(FAN_MARK_ADD, 0x1), NAMED(FAN_MARK_REMOVE, 0x2),
             NAMED(FAN_MARK_FLUSH, 0x80), NAMED(FAN_MARK_DONT_FOLLOW, 0x4),
             NAMED(FAN_MARK_ONLYDIR, 0x8), NAMED(FAN_MARK_MNTNS, 0x110),
             NAMED(FAN_MARK_MOUNT, 0x10), NAMED(FAN_MARK_FILESYSTEM, 0x100),
             NAMED(FAN_MARK_IGNORED_MASK, 0x20), NAMED(FAN_MARK_IGNORED_SURV_MODIFY, 0x40),
             NAMED(FAN_MARK_IGNORE, 0x400), NAMED(FAN_MARK_EVICTABLE, 0x200));
static FLAGS(fanotify_events, 8, "FAN_???", NAMED(FAN_ACCESS, 0x1), NAMED(FAN_MODIFY, 0x2),
             NAMED(FAN_ATTRIB, 0x4), NAMED(FAN_CLOSE_WRITE, 0x8), NAMED(FAN_CLOSE_NOWRITE, 0x10),
             NAMED(FAN_OPEN, 0x20), NAMED(FAN_MOVED_FROM, 0x40), NAMED(FAN_MOVED_TO, 0x80),
             NAMED(FAN_CREATE, 0x100), NAMED(FAN_DELETE, 0x200), NAMED(FAN_DELETE_SELF, 0x400),
             NAMED(FAN_MOVE_SELF, 0x800), NAMED(FAN_OPEN_EXEC, 0x1000),
             NAMED(FAN_Q_OVERFLOW, 0x4000), NAMED(FAN_FS_ERROR, 0x8000),
             NAMED(FAN_OPEN_PERM, 0x10000), NAMED(FAN_ACCESS_PERM, 0x20000),
             NAMED(FAN_OPEN_EXEC_PERM, 0x40000), NAMED(FAN_DIR_MODIFY, 0x80000),
             NAMED(FAN_PRE_ACCESS, 0x100000), NAMED(FAN_MNT_ATTACH, 0x1000000),
             NAMED(FAN_MNT_DETACH, 0x2000000), NAMED(FAN_EVENT_ON_CHILD, 0x8000000),
             NAMED(FAN_RENAME, 0x10000000), NAMED(FAN_ONDIR, 0x40000000));

static void decode_fanotify_flags(struct decoder *decoder, uint64_t flags) {
    enum { CLASS_BITS = 0xc };
    decode_field_and_flags(decoder, &type_fanotify_class, CLASS_BITS, &type_fanotify_options,
                           flags);
}
static SCALAR(fanotify_flags, 4, decode_fanotify_flags);

static void decode_marked_directory(struct decoder *decoder, uint64_t fd) {
    if ((int)fd == -1)
        emit_constant(decoder, RADIX_SIGNED, fd, "FAN_NOFD");
    else
        decode_scalar(decoder, &type_dirfd, fd);
}
static SCALAR(marked_directory, 4, decode_marked_directory, .radix = RADIX_SIGNED,
              .options = VALUE_IS_DIRECTORY, .holds_descriptors = true);

#define WATCH_ERRORS FAILS(ENOSPC, ENOENT, EACCES, ENOMEM)

SYSCALL(inotify_init, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM));
SYSCALL(inotify_init1, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(ARG(flags, inotify_flags)));
SYSCALL(inotify_add_watch, CLASS_FILE | CLASS_DESC, WATCH_ERRORS,
        ARGS(ARG(fd, fd), IN(pathname, path), ARG(mask, inotify_events)));
SYSCALL(inotify_rm_watch, CLASS_DESC, ARGS(ARG(fd, fd), ARG(wd, int)));
SYSCALL(fanotify_init, CLASS_DESC, RETURNS(new_fd), FAILS(EPERM, EMFILE, ENOMEM),
        ARGS(ARG(flags, fanotify_flags), ARG(event_f_flags, open_flags)));
SYSCALL(fanotify_mark, CLASS_FILE | CLASS_DESC, WATCH_ERRORS,
        ARGS(ARG(fanotify_fd, fd), ARG(flags, mark_flags), ARG(mask, fanotify_events),
             ARG(dirfd, marked_directory), IN(pathname, path)));
