// Mounts and swap.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

#define PROPAGATIONS                                                                               \
    NAMED(MS_UNBINDABLE, 0x20000), NAMED(MS_PRIVATE, 0x40000), NAMED(MS_SLAVE, 0x80000),           \
        NAMED(MS_SHARED, 0x100000)
#define ATTRIBUTES                                                                                 \
    NAMED(MOUNT_ATTR_RDONLY, 0x1), NAMED(MOUNT_ATTR_NOSUID, 0x2), NAMED(MOUNT_ATTR_NODEV, 0x4),    \
        NAMED(MOUNT_ATTR_NOEXEC, 0x8), NAMED(MOUNT_ATTR__ATIME, 0x70),                             \
        NAMED(MOUNT_ATTR_NOATIME, 0x10), NAMED(MOUNT_ATTR_STRICTATIME, 0x20),                      \
        NAMED(MOUNT_ATTR_NODIRATIME, 0x80)
#define LOOKUP_FLAGS                                                                               \
    NAMED(AT_SYMLINK_NOFOLLOW, 0x100), NAMED(AT_NO_AUTOMOUNT, 0x800),                              \
        NAMED(AT_EMPTY_PATH, 0x1000), NAMED(AT_RECURSIVE, 0x8000)

static FLAGS(mount_options, LONG, "MS_???", NAMED(MS_RDONLY, 0x1), NAMED(MS_NOSUID, 0x2),
             NAMED(MS_NODEV, 0x4), NAMED(MS_NOEXEC, 0x8), NAMED(MS_SYNCHRONOUS, 0x10),
             NAMED(MS_REMOUNT, 0x20), NAMED(MS_MANDLOCK, 0x40), NAMED(MS_DIRSYNC, 0x80),
             NAMED(MS_NOSYMFOLLOW, 0x100), NAMED(MS_NOATIME, 0x400), NAMED(MS_NODIRATIME, 0x800),
             NAMED(MS_BIND, 0x1000), NAMED(MS_MOVE, 0x2000), NAMED(MS_REC, 0x4000),
             NAMED(MS_SILENT, 0x8000), NAMED(MS_POSIXACL, 0x10000), PROPAGATIONS,
             NAMED(MS_RELATIME, 0x200000), NAMED(MS_KERNMOUNT, 0x400000),
             NAMED(MS_I_VERSION, 0x800000), NAMED(MS_STRICTATIME, 0x1000000),
             NAMED(MS_LAZYTIME, 0x2000000), NAMED(MS_SUBMOUNT, 0x4000000),
             NAMED(MS_NOREMOTELOCK, 0x8000000), NAMED(MS_NOSEC, 0x10000000),
             NAMED(MS_BORN, 0x20000000), NAMED(MS_ACTIVE, 0x40000000),
             NAMED(MS_NOUSER, 0x80000000));
static FLAGS(unmount_flags, 4, "MNT_???", NAMED(MNT_FORCE, 0x1), NAMED(MNT_DETACH, 0x2),
             NAMED(MNT_EXPIRE, 0x4), NAMED(UMOUNT_NOFOLLOW, 0x8));
static FLAGS(swap_options, 4, "SWAP_FLAG_???", NAMED(SWAP_FLAG_PREFER, 0x8000),
             NAMED(SWAP_FLAG_DISCARD, 0x10000), NAMED(SWAP_FLAG_DISCARD_ONCE, 0x20000),
             NAMED(SWAP_FLAG_DISCARD_PAGES, 0x40000));
static FLAGS(tree_flags, 4, "OPEN_TREE_???", NAMED(OPEN_TREE_CLONE, 0x1),
             NAMED(OPEN_TREE_NAMESPACE, 0x2), NAMED(OPEN_TREE_CLOEXEC, 0x80000), LOOKUP_FLAGS);
static FLAGS(lookup_flags, 4, "AT_???", LOOKUP_FLAGS);
static FLAGS(move_flags, 4, "MOVE_MOUNT_???", NAMED(MOVE_MOUNT_F_SYMLINKS, 0x1),
             NAMED(MOVE_MOUNT_F_AUTOMOUNTS, 0x2), NAMED(MOVE_MOUNT_F_EMPTY_PATH, 0x4),
             NAMED(MOVE_MOUNT_T_SYMLINKS, 0x10), NAMED(MOVE_MOUNT_T_AUTOMOUNTS, 0x20),
             NAMED(MOVE_MOUNT_T_EMPTY_PATH, 0x40), NAMED(MOVE_MOUNT_SET_GROUP, 0x100),
             NAMED(MOVE_MOUNT_BENEATH, 0x200));
static FLAGS(fsopen_flags, 4, "FSOPEN_???", NAMED(FSOPEN_CLOEXEC, 0x1));
static FLAGS(fsmount_flags, 4, "FSMOUNT_???", NAMED(FSMOUNT_CLOEXEC, 0x1),
             NAMED(FSMOUNT_NAMESPACE, 0x2));
static FLAGS(fspick_flags, 4, "FSPICK_???", NAMED(FSPICK_CLOEXEC, 0x1),
             NAMED(FSPICK_SYMLINK_NOFOLLOW, 0x2), NAMED(FSPICK_NO_AUTOMOUNT, 0x4),
             NAMED(FSPICK_EMPTY_PATH, 0x8));
static FLAGS(first_attributes, 4, "MOUNT_ATTR_???", ATTRIBUTES,
             NAMED(MOUNT_ATTR_NOSYMFOLLOW, 0x200000));
FLAGS(mount_attributes, 8, "MOUNT_ATTR_???", ATTRIBUTES, NAMED(MOUNT_ATTR_IDMAP, 0x100000),
      NAMED(MOUNT_ATTR_NOSYMFOLLOW, 0x200000));
static ENUM(magic, 4, nullptr, NAMED(MS_MGC_VAL, 0xc0ed0000));
static ENUM(propagation, 8, "MS_???", PROPAGATIONS);
FLAGS(propagations, 8, "MS_???", PROPAGATIONS);

enum {
    OLD_MAGIC = 0xc0ed,
    MAGIC_SHIFT = 16,
    REMOUNTS = 0x20,
    BINDS_OR_MOVES = 0x3000,
    PROPAGATES = 0x1e0000,
    PRIORITY_BITS = 0x7fff,
    MAPS_IDS = 0x100000,
};

static uint64_t magic_in(uint64_t flags) {
    return (uint32_t)flags >> MAGIC_SHIFT == OLD_MAGIC ? (uint64_t)OLD_MAGIC << MAGIC_SHIFT : 0;
}

static void decode_mount_flags(struct decoder *decoder, uint64_t flags) {

    if (magic_in(flags))
        decode_field_and_flags(decoder, &type_magic, magic_in(flags), &type_mount_options, flags);
    else
        decode_scalar(decoder, &type_mount_options, flags);
}
static SCALAR(mount_flags, LONG, decode_mount_flags);

static void decode_unless_ignored(struct decoder *decoder, uint64_t address, uint64_t ignoring) {
    uint64_t flags = argument(decoder, 3);
    if ((flags ^ magic_in(flags)) & ignoring)
        emit_address(decoder, address);
    else
        decode_pointee(decoder, &type_string, address, 1);
}

static void follow_kind(struct decoder *decoder, uint64_t address, uint64_t) {
    decode_unless_ignored(decoder, address, REMOUNTS | BINDS_OR_MOVES | PROPAGATES);
}
static POINTER(kind, follow_kind);

static void follow_data(struct decoder *decoder, uint64_t address, uint64_t) {
    decode_unless_ignored(decoder, address,
                          argument(decoder, 3) & REMOUNTS ? 0 : BINDS_OR_MOVES | PROPAGATES);
}
static POINTER(data, follow_data);

static void decode_swap_flags(struct decoder *decoder, uint64_t flags) {
    open_union(decoder, flags);
    if (flags > PRIORITY_BITS)
        decode_scalar(decoder, &type_swap_options, flags & ~(uint64_t)PRIORITY_BITS);
    emit_number(decoder, RADIX_UNSIGNED, flags & PRIORITY_BITS);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(swap_flags, 4, decode_swap_flags);

static void decode_user_namespace(struct decoder *decoder, uint64_t fd) {
    bool maps = (load(decoder->record, 8) | load(decoder->record + 8, 8)) & MAPS_IDS;
    decode_scalar(decoder, maps && fd <= INT32_MAX ? &type_fd : &type_uint64, fd);
}
static SCALAR(user_namespace, 8, decode_user_namespace);
static STRUCT(first_mount_attr, 32, MEMBER(attr_set, mount_attributes, 0),
              MEMBER(attr_clr, mount_attributes, 8), MEMBER(propagation, propagation, 16),
              MEMBER(userns_fd, user_namespace, 24));

GROWING(mount_attr, first_mount_attr, .holds_descriptors = true);

static void follow_blob(struct decoder *decoder, uint64_t address, uint64_t size) {
    enum { LARGEST_BLOB = 1024 * 1024 };
    if (size > LARGEST_BLOB)
        emit_address(decoder, address);
    else
        decode_pointee(decoder, &type_binary, address, size);
}
static POINTER(blob, follow_blob);

#define SETTING(given, aux_type) ARGS(IN(key, string), given, ARG(aux, aux_type))
#define NO_SETTING ARGS(ARG(key, address), ARG(value, address), ARG(aux, int))

static const struct commands settings = {
    .selector = 1,
    .unknown = "FSCONFIG_???",
    NO_SETTING,
    COMMANDS(COMMAND(FSCONFIG_SET_FLAG, 0, SETTING(ARG(value, address), int)),
             COMMAND(FSCONFIG_SET_STRING, 1, SETTING(IN(value, string), int)),
             COMMAND(FSCONFIG_SET_BINARY, 2, SETTING(IN(value, blob, BY_INT_ARG(4)), int)),
             COMMAND(FSCONFIG_SET_PATH, 3, SETTING(IN(value, long_string), dirfd)),
             COMMAND(FSCONFIG_SET_PATH_EMPTY, 4, SETTING(IN(value, long_string), dirfd)),
             COMMAND(FSCONFIG_SET_FD, 5, SETTING(ARG(value, address), fd)),
             COMMAND(FSCONFIG_CMD_CREATE, 6, NO_SETTING),
             COMMAND(FSCONFIG_CMD_RECONFIGURE, 7, NO_SETTING),
             COMMAND(FSCONFIG_CMD_CREATE_EXCL, 8, NO_SETTING))};

#define MOUNT_ERRORS FAILS(EPERM, ENOENT, EBUSY, ENOMEM)
#define OPEN_ERRORS FAILS(EPERM, EMFILE, ENOMEM)
#define ATTRIBUTE_ARGS IN(attr, mount_attr, BY_ARG(4)), ARG(size, ulong)

SYSCALL(mount, CLASS_FILE, MOUNT_ERRORS,
        ARGS(IN(source, path), IN(target, path), IN(filesystemtype, kind),
             ARG(mountflags, mount_flags), IN(data, data)));
SYSCALL(umount, CLASS_FILE, MOUNT_ERRORS, ARGS(IN(path, path)));
SYSCALL(umount2, CLASS_FILE, MOUNT_ERRORS, ARGS(IN(target, path), ARG(flags, unmount_flags)));
SYSCALL(pivot_root, CLASS_FILE, MOUNT_ERRORS, ARGS(IN(oldpath, path), IN(newpath, path)));
SYSCALL(swapon, CLASS_FILE, MOUNT_ERRORS, ARGS(IN(path, path), ARG(swapflags, swap_flags)));
SYSCALL(swapoff, CLASS_FILE, FAILS(EPERM, ENOMEM), LIKE(umount));

SYSCALL(open_tree, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(PATH_AT, ARG(flags, tree_flags)));
SYSCALL(open_tree_attr, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(PATH_AT, ARG(flags, tree_flags), ATTRIBUTE_ARGS));
SYSCALL(mount_setattr, CLASS_FILE | CLASS_DESC, MOUNT_ERRORS,
        ARGS(PATH_AT, ARG(flags, lookup_flags), ATTRIBUTE_ARGS));
SYSCALL(move_mount, CLASS_FILE | CLASS_DESC, MOUNT_ERRORS,
        ARGS(ARG(from_dfd, dirfd), IN(from_pathname, path), ARG(to_dfd, dirfd),
             IN(to_pathname, path), ARG(flags, move_flags)));
SYSCALL(fsopen, CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(IN(fsname, string), ARG(flags, fsopen_flags)));
SYSCALL(fspick, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(PATH_AT, ARG(flags, fspick_flags)));
SYSCALL(fsconfig, CLASS_FILE | CLASS_DESC, FAILS(ENOMEM), ARGS(ARG(fd, fd), ARG(cmd, command)),
        SWITCH(settings));
SYSCALL(fsmount, CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(ARG(fd, fd), ARG(flags, fsmount_flags), ARG(attr_flags, first_attributes)));
