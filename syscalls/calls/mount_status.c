// Listing mounts, and asking about one.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

static FLAGS(topics, 8, "STATMOUNT_???", NAMED(STATMOUNT_SB_BASIC, 0x1),
             NAMED(STATMOUNT_MNT_BASIC, 0x2), NAMED(STATMOUNT_PROPAGATE_FROM, 0x4),
             NAMED(STATMOUNT_MNT_ROOT, 0x8), NAMED(STATMOUNT_MNT_POINT, 0x10),
             NAMED(STATMOUNT_FS_TYPE, 0x20), NAMED(STATMOUNT_MNT_NS_ID, 0x40),
             NAMED(STATMOUNT_MNT_OPTS, 0x80), NAMED(STATMOUNT_FS_SUBTYPE, 0x100),
             NAMED(STATMOUNT_SB_SOURCE, 0x200), NAMED(STATMOUNT_OPT_ARRAY, 0x400),
             NAMED(STATMOUNT_OPT_SEC_ARRAY, 0x800), NAMED(STATMOUNT_SUPPORTED_MASK, 0x1000),
             NAMED(STATMOUNT_MNT_UIDMAP, 0x2000), NAMED(STATMOUNT_MNT_GIDMAP, 0x4000));
static FLAGS(status_flags, 4, "STATMOUNT_???", NAMED(STATMOUNT_BY_FD, 0x1));
static FLAGS(list_flags, 4, "LISTMOUNT_???", NAMED(LISTMOUNT_REVERSE, 0x1));
static FLAGS(superblock_flags, 4, "MS_???", NAMED(MS_RDONLY, 0x1), NAMED(MS_SYNCHRONOUS, 0x10),
             NAMED(MS_DIRSYNC, 0x80), NAMED(MS_LAZYTIME, 0x2000000));
static ENUM(listed_mount, 8, nullptr, NAMED(LSMT_ROOT, UINT64_MAX));

enum { FIRST_REQUEST = 24, WHOLE_REQUEST = 32, STRINGS_AT = 512 };

static void follow_request(struct decoder *decoder, uint64_t address, uint64_t) {
    static const struct field listing[] = {MEMBER(mnt_ns_fd, fd, 4),
                                           MEMBER(mnt_id, listed_mount, 8),
                                           MEMBER(param, xint64, 16),
                                           MEMBER(mnt_ns_id, xint64, 24),
                                           {}};
    static const struct field asking[] = {MEMBER(mnt_ns_fd, fd, 4),
                                          MEMBER(mnt_id, xint64, 8),
                                          MEMBER(param, topics, 16),
                                          MEMBER(mnt_ns_id, xint64, 24),
                                          {}};
    const char *header = fetch_given(decoder, address, sizeof(uint32_t));
    if (!header)
        return;
    size_t size = load(header, sizeof(uint32_t));
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "size", &type_uint, size);
    struct bytes request = fetch_some(decoder, address, MIN(size, WHOLE_REQUEST));
    if (size >= FIRST_REQUEST && request.size < MIN(size, WHOLE_REQUEST)) {
        emit_unreadable(decoder);
    } else if (size >= FIRST_REQUEST) {
        decode_leading_members(
            decoder, decoder->call->syscall->id == SYSCALL_listmount ? listing : asking, request);
        decode_unknown_tail(decoder, address, WHOLE_REQUEST, size);
    }
    emit_mark(decoder, VALUE_END);
}
static POINTER(request, follow_request, .holds_descriptors = true);

// The strings follow the struct, which refers to them by offset.
static struct bytes strings_from(struct decoder *decoder, uint64_t offset) {
    uint64_t size = MIN(load(decoder->record, sizeof(uint32_t)), argument(decoder, 2));
    uint64_t start = STRINGS_AT + offset;
    return fetch_some(decoder, argument(decoder, 1) + start, start < size ? size - start : 0);
}

static size_t emit_first_string(struct decoder *decoder, struct bytes strings) {
    size_t length = strnlen(strings.data, strings.size);
    emit_padded_string(decoder, strings.data, strings.size);
    return MIN(length + 1, strings.size);
}

static void decode_name(struct decoder *decoder, uint64_t offset) {
    struct bytes strings = strings_from(decoder, offset);
    if (memchr(strings.data, 0, strings.size))
        emit_first_string(decoder, strings);
    else
        emit_number(decoder, RADIX_HEX, offset);
}
static SCALAR(name, 4, decode_name);

// A count, then an offset.
static void decode_names(struct decoder *decoder, struct bytes list) {
    uint64_t count = load(list.data, sizeof(uint32_t));
    uint64_t offset = load(list.data + sizeof(uint32_t), sizeof(uint32_t));
    struct bytes strings = strings_from(decoder, offset);
    if (!memchr(strings.data, 0, strings.size)) {
        emit_number(decoder, RADIX_HEX, offset);
        return;
    }
    emit_mark(decoder, VALUE_ARRAY);
    for (size_t i = 0; i < count && strings.size; i++) {
        if (i >= element_limit(decoder)) {
            emit_mark(decoder, VALUE_MORE);
            break;
        }
        strings = bytes_from(strings, emit_first_string(decoder, strings));
    }
    emit_mark(decoder, VALUE_END);
}
static RECORD(names, 8, decode_names);

static void decode_magic(struct decoder *decoder, uint64_t magic) {
    decode_scalar(decoder, magic > UINT32_MAX ? &type_xint64 : &type_file_system, magic);
}
static SCALAR(magic, 8, decode_magic);

#define REPORTED(name, bit) WHEN_SET(has_##name, 8, sizeof(uint64_t), 1U << (bit))
REPORTED(superblock, 0)
REPORTED(basics, 1)
REPORTED(origin, 2)
REPORTED(root, 3)
REPORTED(point, 4)
REPORTED(kind, 5)
REPORTED(namespace, 6)
REPORTED(options, 7)
REPORTED(subtype, 8)
REPORTED(source, 9)
REPORTED(list, 10)
REPORTED(security, 11)
REPORTED(support, 12)
REPORTED(uids, 13)
REPORTED(gids, 14)

static STRUCT(
    whole_status, STRINGS_AT, MEMBER(size, uint, 0), MEMBER(mnt_opts, name, 4, .when = has_options),
    MEMBER(mask, topics, 8), MEMBER(sb_dev_major, uint, 16, .when = has_superblock),
    MEMBER(sb_dev_minor, uint, 20, .when = has_superblock),
    MEMBER(sb_magic, magic, 24, .when = has_superblock),
    MEMBER(sb_flags, superblock_flags, 32, .when = has_superblock),
    MEMBER(fs_type, name, 36, .when = has_kind), MEMBER(mnt_id, xint64, 40, .when = has_basics),
    MEMBER(mnt_parent_id, xint64, 48, .when = has_basics),
    MEMBER(mnt_id_old, xint, 56, .when = has_basics),
    MEMBER(mnt_parent_id_old, xint, 60, .when = has_basics),
    MEMBER(mnt_attr, mount_attributes, 64, .when = has_basics),
    MEMBER(mnt_propagation, propagations, 72, .when = has_basics),
    MEMBER(mnt_peer_group, xint64, 80, .when = has_basics),
    MEMBER(mnt_master, xint64, 88, .when = has_basics),
    MEMBER(propagate_from, xint64, 96, .when = has_origin),
    MEMBER(mnt_root, name, 104, .when = has_root), MEMBER(mnt_point, name, 108, .when = has_point),
    MEMBER(mnt_ns_id, xint64, 112, .when = has_namespace),
    MEMBER(fs_subtype, name, 120, .when = has_subtype),
    MEMBER(sb_source, name, 124, .when = has_source), MEMBER(opt_num, uint, 128, .when = has_list),
    MEMBER(opt_array, names, 128, .when = has_list),
    MEMBER(opt_sec_num, uint, 136, .when = has_security),
    MEMBER(opt_sec_array, names, 136, .when = has_security),
    MEMBER(supported_mask, topics, 144, .when = has_support),
    MEMBER(mnt_uidmap_num, uint, 152, .when = has_uids),
    MEMBER(mnt_uidmap, names, 152, .when = has_uids),
    MEMBER(mnt_gidmap_num, uint, 160, .when = has_gids),
    MEMBER(mnt_gidmap, names, 160, .when = has_gids));

static void decode_status(struct decoder *decoder, struct bytes status) {
    char padded[STRINGS_AT] = {};
    memcpy(padded, status.data, status.size);
    if (status.size < sizeof(uint32_t))
        emit_address(decoder, status.address);
    else
        decode_object(decoder, &type_whole_status, padded);
}
static BLOB(status, STRINGS_AT, decode_status, .follows_pointers = true);

SYSCALL(statmount, 0, FAILS(ENOENT, EPERM),
        ARGS(IN(req, request), OUT(buf, status, BY_ARG(2)), ARG(bufsize, ulong),
             ARG(flags, status_flags)));
SYSCALL(listmount, 0, FAILS(ENOENT, EPERM),
        ARGS(IN(req, request), OUT(mnt_ids, xint64, BY_RESULT(2)), ARG(nr_mnt_ids, ulong),
             ARG(flags, list_flags)));
