// Extended attributes.
#include "syscalls/calls/layouts.h"

static FLAGS(xattr_flags, 4, "XATTR_???", NAMED(XATTR_CREATE, 1), NAMED(XATTR_REPLACE, 2));

FLAGS(inode_flags, 8, "FS_XFLAG_???", NAMED(FS_XFLAG_REALTIME, 0x1), NAMED(FS_XFLAG_PREALLOC, 0x2),
      NAMED(FS_XFLAG_IMMUTABLE, 0x8), NAMED(FS_XFLAG_APPEND, 0x10), NAMED(FS_XFLAG_SYNC, 0x20),
      NAMED(FS_XFLAG_NOATIME, 0x40), NAMED(FS_XFLAG_NODUMP, 0x80), NAMED(FS_XFLAG_RTINHERIT, 0x100),
      NAMED(FS_XFLAG_PROJINHERIT, 0x200), NAMED(FS_XFLAG_NOSYMLINKS, 0x400),
      NAMED(FS_XFLAG_EXTSIZE, 0x800), NAMED(FS_XFLAG_EXTSZINHERIT, 0x1000),
      NAMED(FS_XFLAG_NODEFRAG, 0x2000), NAMED(FS_XFLAG_FILESTREAM, 0x4000),
      NAMED(FS_XFLAG_DAX, 0x8000), NAMED(FS_XFLAG_COWEXTSIZE, 0x10000),
      NAMED(FS_XFLAG_VERITY, 0x20000), NAMED(FS_XFLAG_HASATTR, 0x80000000),
      NAMED(FS_XFLAG_CASEFOLD, 0x40000), NAMED(FS_XFLAG_CASENONPRESERVING, 0x80000));
static STRUCT(first_file_attr, 24, MEMBER(fa_xflags, inode_flags, 0), MEMBER(fa_extsize, uint, 8),
              MEMBER(fa_nextents, uint, 12, .when = is_output), MEMBER(fa_projid, xint, 16),
              MEMBER(fa_cowextsize, uint, 20));
GROWING(file_attr, first_file_attr, .plan = plan_growing);

enum { LARGEST_VALUE = 65536 };

// A final NUL is not shown, even where the string limit has made it the last byte.
static void follow_value(struct decoder *decoder, uint64_t address, uint64_t size) {
    size_t shown = MIN(size, decoder->options.string_limit);
    const char *value =
        size > LARGEST_VALUE ? nullptr : fetch(decoder, address, MIN(size, shown + 1));
    if (!value)
        emit_address(decoder, address);
    else if (shown && value[shown - 1] == '\0')
        emit_string(decoder, value, shown - 1, 0);
    else
        emit_limited_string(decoder, value, size, 0);
}

static void plan_value(struct capture_step *step, const struct detail *detail) {
    step->limit = MIN(detail->string_limit, LARGEST_VALUE) + 1;
}
static POINTER(value, follow_value, .plan = plan_value);

// Without room, a call only reports the size. The room is the argument after the buffer.
static bool is_filled(const struct decoder *decoder) {
    return succeeded(decoder) && argument(decoder, decoder->arguments->index + 1U) != 0;
}

static void decode_indirect_value(struct decoder *decoder, struct bytes member) {
    uint64_t address = load(member.data, sizeof(uint64_t));
    uint64_t size = load(member.data + sizeof(uint64_t), sizeof(uint32_t));
    if (!is_output(decoder))
        follow_value(decoder, address, size);
    else if (succeeded(decoder) && size)
        follow_value(decoder, address, MIN(size, (uint64_t)decoder->call->result));
    else
        emit_address(decoder, address);
}
static RECORD(indirect_value, 12, decode_indirect_value);
static STRUCT(first_xattr_args, 16, MEMBER(value, indirect_value, 0), MEMBER(size, uint, 8),
              MEMBER(flags, xattr_flags, 12));

GROWING(xattr_args, first_xattr_args);

#define NAME_AT PATH_AT, ARG(flags, link_flags), IN(name, string)
#define GET_ERRORS FAILS(ENODATA, EOPNOTSUPP, EIO)
#define SET_ERRORS FAILS(EOPNOTSUPP, ENOSPC, EPERM)
#define GET_ARGS                                                                                   \
    IN(name, string), OUT(value, value, BY_RESULT(3), .filled = is_filled), ARG(size, ulong)
#define SET_ARGS                                                                                   \
    IN(name, string), IN(value, value, BY_ARG(3)), ARG(size, ulong), ARG(flags, xattr_flags)
#define LIST_ARGS OUT(list, buffer, BY_RESULT(2), .filled = is_filled), ARG(size, ulong)

SYSCALL(getxattr, CLASS_FILE, GET_ERRORS, ARGS(IN(pathname, path), GET_ARGS));
SYSCALL(lgetxattr, CLASS_FILE, GET_ERRORS, LIKE(getxattr));
SYSCALL(fgetxattr, CLASS_DESC, GET_ERRORS, ARGS(ARG(fd, fd), GET_ARGS));
SYSCALL(setxattr, CLASS_FILE, SET_ERRORS, ARGS(IN(pathname, path), SET_ARGS));
SYSCALL(lsetxattr, CLASS_FILE, SET_ERRORS, LIKE(setxattr));
SYSCALL(fsetxattr, CLASS_DESC, SET_ERRORS, ARGS(ARG(fd, fd), SET_ARGS));
SYSCALL(listxattr, CLASS_FILE, FAILS(EOPNOTSUPP, EIO), ARGS(IN(pathname, path), LIST_ARGS));
SYSCALL(llistxattr, CLASS_FILE, FAILS(EOPNOTSUPP, EIO), LIKE(listxattr));
SYSCALL(flistxattr, CLASS_DESC, FAILS(EOPNOTSUPP, EIO), ARGS(ARG(fd, fd), LIST_ARGS));
SYSCALL(removexattr, CLASS_FILE, GET_ERRORS, ARGS(IN(pathname, path), IN(name, string)));
SYSCALL(lremovexattr, CLASS_FILE, GET_ERRORS, LIKE(removexattr));
SYSCALL(fremovexattr, CLASS_DESC, GET_ERRORS, ARGS(ARG(fd, fd), IN(name, string)));

SYSCALL(getxattrat, CLASS_FILE | CLASS_DESC, GET_ERRORS,
        ARGS(NAME_AT, OUT(args, xattr_args, BY_ARG(5), .filled = always), ARG(size, ulong)));
SYSCALL(setxattrat, CLASS_FILE | CLASS_DESC, SET_ERRORS,
        ARGS(NAME_AT, IN(args, xattr_args, BY_ARG(5)), ARG(size, ulong)));
SYSCALL(listxattrat, CLASS_FILE | CLASS_DESC, FAILS(EOPNOTSUPP, EIO),
        ARGS(PATH_AT, ARG(flags, link_flags), OUT(list, buffer, BY_RESULT(4), .filled = is_filled),
             ARG(size, ulong)));
SYSCALL(removexattrat, CLASS_FILE | CLASS_DESC, GET_ERRORS, ARGS(NAME_AT));
SYSCALL(file_getattr, CLASS_FILE | CLASS_DESC, FAILS(EOPNOTSUPP, EIO),
        ARGS(PATH_AT, OUT(attr, file_attr, BY_ARG(3)), ARG(size, ulong), ARG(flags, link_flags)));
SYSCALL(file_setattr, CLASS_FILE | CLASS_DESC, SET_ERRORS,
        ARGS(PATH_AT, IN(attr, file_attr, BY_ARG(3)), ARG(size, ulong), ARG(flags, link_flags)));
