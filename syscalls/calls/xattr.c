// Extended attributes.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

static FLAGS(xattr_flags, 4, "XATTR_???", NAMED(XATTR_CREATE, 1), NAMED(XATTR_REPLACE, 2));

// A value that is a C string is shown without its terminator.
static void decode_value(struct decoder *decoder, struct bytes value) {
    bool terminated = value.size && value.data[value.size - 1] == '\0';
    emit_limited_string(decoder, value.data, value.size - terminated, 0);
}
static BLOB(value, 0, decode_value);

static bool list_is_filled(const struct decoder *decoder) {
    return succeeded(decoder) && argument(decoder, 2) != 0;
}

#define GET_ERRORS FAILS(ENODATA, EOPNOTSUPP, EIO)
#define SET_ERRORS FAILS(EOPNOTSUPP, ENOSPC, EPERM)
#define GET_ARGS IN(name, string), OUT(value, value, BY_RESULT(3)), ARG(size, ulong)
#define SET_ARGS                                                                                   \
    IN(name, string), IN(value, value, BY_ARG(3)), ARG(size, ulong), ARG(flags, xattr_flags)
#define LIST_ARGS OUT(list, buffer, BY_RESULT(2), .filled = list_is_filled), ARG(size, ulong)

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

UNDECODED(setxattrat, CLASS_FILE | CLASS_DESC, 6);
UNDECODED(getxattrat, CLASS_FILE | CLASS_DESC, 6);
UNDECODED(listxattrat, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(removexattrat, CLASS_FILE | CLASS_DESC, 4);
UNDECODED(file_getattr, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(file_setattr, CLASS_FILE | CLASS_DESC, 5);
