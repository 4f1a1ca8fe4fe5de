// The ioctls of files and file systems.
#include "syscalls/calls/ioctl.h"
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

static FLAGS(file_flags, 4, "FS_???_FL", NAMED(FS_SECRM_FL, 0x1), NAMED(FS_UNRM_FL, 0x2),
             NAMED(FS_COMPR_FL, 0x4), NAMED(FS_SYNC_FL, 0x8), NAMED(FS_IMMUTABLE_FL, 0x10),
             NAMED(FS_APPEND_FL, 0x20), NAMED(FS_NODUMP_FL, 0x40), NAMED(FS_NOATIME_FL, 0x80),
             NAMED(FS_DIRTY_FL, 0x100), NAMED(FS_COMPRBLK_FL, 0x200), NAMED(FS_NOCOMP_FL, 0x400),
             NAMED(FS_ENCRYPT_FL, 0x800), NAMED(FS_INDEX_FL, 0x1000), NAMED(FS_IMAGIC_FL, 0x2000),
             NAMED(FS_JOURNAL_DATA_FL, 0x4000), NAMED(FS_NOTAIL_FL, 0x8000),
             NAMED(FS_DIRSYNC_FL, 0x10000), NAMED(FS_TOPDIR_FL, 0x20000),
             NAMED(FS_HUGE_FILE_FL, 0x40000), NAMED(FS_EXTENT_FL, 0x80000),
             NAMED(FS_VERITY_FL, 0x100000), NAMED(FS_EA_INODE_FL, 0x200000),
             NAMED(FS_EOFBLOCKS_FL, 0x400000), NAMED(FS_NOCOW_FL, 0x800000),
             NAMED(FS_DAX_FL, 0x2000000), NAMED(FS_INLINE_DATA_FL, 0x10000000),
             NAMED(FS_PROJINHERIT_FL, 0x20000000), NAMED(FS_CASEFOLD_FL, 0x40000000),
             NAMED(FS_RESERVED_FL, 0x80000000));
static FLAGS(map_options, 4, "FIEMAP_FLAG_???", NAMED(FIEMAP_FLAG_SYNC, 0x1),
             NAMED(FIEMAP_FLAG_XATTR, 0x2), NAMED(FIEMAP_FLAG_CACHE, 0x4));
static FLAGS(extent_flags, 4, "FIEMAP_EXTENT_???", NAMED(FIEMAP_EXTENT_LAST, 0x1),
             NAMED(FIEMAP_EXTENT_UNKNOWN, 0x2), NAMED(FIEMAP_EXTENT_DELALLOC, 0x4),
             NAMED(FIEMAP_EXTENT_ENCODED, 0x8), NAMED(FIEMAP_EXTENT_DATA_ENCRYPTED, 0x80),
             NAMED(FIEMAP_EXTENT_NOT_ALIGNED, 0x100), NAMED(FIEMAP_EXTENT_DATA_INLINE, 0x200),
             NAMED(FIEMAP_EXTENT_DATA_TAIL, 0x400), NAMED(FIEMAP_EXTENT_UNWRITTEN, 0x800),
             NAMED(FIEMAP_EXTENT_MERGED, 0x1000), NAMED(FIEMAP_EXTENT_SHARED, 0x2000));
static FLAGS(integrity_flags, 4, "LBMD_PI_CAP_???", NAMED(LBMD_PI_CAP_INTEGRITY, 0x1),
             NAMED(LBMD_PI_CAP_REFTAG, 0x2));
static ENUM(checksum_kind, 1, "LBMD_PI_CSUM_???", NAMED(LBMD_PI_CSUM_NONE, 0),
            NAMED(LBMD_PI_CSUM_IP, 1), NAMED(LBMD_PI_CSUM_CRC16_T10DIF, 2),
            NAMED(LBMD_PI_CSUM_CRC64_NVME, 4));

RESIZED(short_inode_flags, inode_flags, 4);

static void decode_uuid(struct decoder *decoder, struct bytes uuid) {
    emit_string(decoder, uuid.data + 1, MIN(load(uuid.data, 1), uuid.size - 1), VALUE_IS_BINARY);
}
static RECORD(counted_uuid, 17, decode_uuid);

static void decode_label(struct decoder *decoder, struct bytes text) {
    emit_padded_string(decoder, text.data, text.size);
}
static RECORD(volume_label, 256, decode_label);

static STRUCT(inode_attributes, 28, MEMBER(fsx_xflags, short_inode_flags, 0),
              MEMBER(fsx_extsize, uint, 4), MEMBER(fsx_nextents, uint, 8, .when = is_output),
              MEMBER(fsx_projid, xint, 12), MEMBER(fsx_cowextsize, uint, 16));
static STRUCT(trimmed_range, 24, MEMBER(start, xint64, 0), MEMBER(len, uint64, 8),
              MEMBER(minlen, uint64, 16));
static STRUCT(volume_uuid, 17, MEMBER(len, uchar, 0), MEMBER(uuid, counted_uuid, 0));
static STRUCT(sysfs_path, 129, MEMBER(len, uchar, 0), MEMBER(name, string, 1, .length = 128));
static STRUCT(integrity, 16, MEMBER(lbmd_flags, integrity_flags, 0),
              MEMBER(lbmd_interval, ushort, 4), MEMBER(lbmd_size, uchar, 6),
              MEMBER(lbmd_opaque_size, uchar, 7), MEMBER(lbmd_opaque_offset, uchar, 8),
              MEMBER(lbmd_pi_size, uchar, 9), MEMBER(lbmd_pi_offset, uchar, 10),
              MEMBER(lbmd_guard_tag_type, checksum_kind, 11), MEMBER(lbmd_app_tag_size, uchar, 12),
              MEMBER(lbmd_ref_tag_size, uchar, 13), MEMBER(lbmd_storage_tag_size, uchar, 14));
static TYPE(cloned_range, .kind = TYPE_STRUCT, .size = 32, .holds_descriptors = true,
            MEMBERS(MEMBER(src_fd, fd, 0), MEMBER(src_offset, uint64, 8),
                    MEMBER(src_length, uint64, 16), MEMBER(dest_offset, uint64, 24)));
static STRUCT(extent, 56, MEMBER(fe_logical, uint64, 0), MEMBER(fe_physical, uint64, 8),
              MEMBER(fe_length, uint64, 16), MEMBER(fe_flags, extent_flags, 40));

enum { MAP_HEADER = 32, DEDUPE_HEADER = 24 };

static void follow_extent_map(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *asked = fetch_given(decoder, address, MAP_HEADER);
    if (!asked)
        return;
    decode_struct(decoder,
                  FIELDS(MEMBER(fm_start, uint64, 0), MEMBER(fm_length, uint64, 8),
                         MEMBER(fm_flags, map_options, 16), MEMBER(fm_extent_count, uint, 24)),
                  asked);
    const char *map = fetch_returned(decoder, address, MAP_HEADER);
    if (!map)
        return;
    emit_mark(decoder, VALUE_CHANGED);
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder,
                   FIELDS(MEMBER(fm_flags, map_options, 16), MEMBER(fm_mapped_extents, uint, 20)),
                   map);
    if (decoder->options.unabbreviated) {
        label(decoder, "fm_extents");
        decode_array(decoder, &type_extent, address + MAP_HEADER, load(map + 20, sizeof(uint32_t)));
    } else {
        emit_mark(decoder, VALUE_MORE);
    }
    emit_mark(decoder, VALUE_END);
}
static POINTER(extent_map, follow_extent_map, .size = MAP_HEADER);

static STRUCT(dedupe_target, 32, MEMBER(dest_fd, fd, 0), MEMBER(dest_offset, uint64, 8));
static STRUCT(dedupe_outcome, 32, MEMBER(bytes_deduped, uint64, 16), MEMBER(status, int, 24));

static void decode_dedupe_list(struct decoder *decoder, const struct type *type, uint64_t address,
                               const char *header) {
    enum { MOST_SHOWN = 2 };
    struct decoder brief = *decoder;
    brief.options.string_limit = MIN(brief.options.string_limit, MOST_SHOWN);
    label(&brief, "info");
    decode_array(&brief, type, address + DEDUPE_HEADER, load(header + 16, sizeof(uint16_t)));
    emit_mark(decoder, VALUE_END);
}

// The kernel leaves the caller's members as they were, so all are read on exit.
static void follow_dedupe(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *header = fetch(decoder, address, DEDUPE_HEADER);
    if (!header) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder,
                   FIELDS(MEMBER(src_offset, uint64, 0), MEMBER(src_length, uint64, 8),
                          MEMBER(dest_count, ushort, 16)),
                   header);
    decode_dedupe_list(decoder, &type_dedupe_target, address, header);
    if (!succeeded(decoder))
        return;
    emit_mark(decoder, VALUE_CHANGED);
    emit_mark(decoder, VALUE_STRUCT);
    decode_dedupe_list(decoder, &type_dedupe_outcome, address, header);
}
static POINTER(dedupe, follow_dedupe, .holds_descriptors = true);

const struct commands file_requests = {
    .more = &socket_requests,
    COMMANDS(
        COMMAND(BTRFS_IOC_CLONE or FICLONE, 0x40049409, ARGS(ARG(src_fd, int))),
        COMMAND(BTRFS_IOC_CLONE_RANGE or FICLONERANGE, 0x4020940d, ARGS(IN(arg, cloned_range))),
        COMMAND(BTRFS_IOC_FILE_EXTENT_SAME or FIDEDUPERANGE, 0xc0189436,
                ARGS(OUT(arg, dedupe, .filled = always))),
        COMMAND(FS_IOC_GETFLAGS, 0x80086601, ARGS(OUT(attr, file_flags))),
        COMMAND(FS_IOC32_GETFLAGS, 0x80046601, ARGS(OUT(attr, file_flags))),
        COMMAND(FS_IOC_SETFLAGS, 0x40086602, ARGS(IN(attr, file_flags))),
        COMMAND(FS_IOC32_SETFLAGS, 0x40046602, ARGS(IN(attr, file_flags))),
        COMMAND(FS_IOC_FIEMAP, 0xc020660b, ARGS(UPDATED(argp, extent_map))),
        COMMAND(FS_IOC_FSGETXATTR, 0x801c581f, ARGS(OUT(arg, inode_attributes))),
        COMMAND(FS_IOC_FSSETXATTR, 0x401c5820, ARGS(IN(arg, inode_attributes))),
        COMMAND(FS_IOC_GETVERSION, 0x80087601, GENERIC),
        COMMAND(FS_IOC_SETVERSION, 0x40087602, GENERIC),
        COMMAND(FS_IOC32_GETVERSION, 0x80047601, GENERIC),
        COMMAND(FS_IOC32_SETVERSION, 0x40047602, GENERIC),
        COMMAND(FS_IOC_GETFSLABEL, 0x81009431, ARGS(OUT(label, volume_label))),
        COMMAND(FS_IOC_SETFSLABEL, 0x41009432, ARGS(IN(label, volume_label))),
        COMMAND(FS_IOC_GETFSUUID, 0x80111500, ARGS(OUT(arg, volume_uuid))),
        COMMAND(FS_IOC_GETFSSYSFSPATH, 0x80811501, ARGS(OUT(arg, sysfs_path))),
        COMMAND(FS_IOC_GETLBMD_CAP, 0xc0101502, ARGS(OUT(arg, integrity))),
        COMMAND(FITRIM, 0xc0185879, ARGS(IN(argp, trimmed_range))), COMMAND(FIFREEZE, 0xc0045877),
        COMMAND(FITHAW, 0xc0045878), COMMAND(FIBMAP, 1, OPAQUE), COMMAND(FIGETBSZ, 2, OPAQUE),
        COMMAND(FIOQSIZE, 0x5460, OPAQUE), COMMAND(FS_IOC_GETFSMAP, 0xc0c0583b, OPAQUE),
        COMMAND(PAGEMAP_SCAN, 0xc0606610, OPAQUE), COMMAND(PROCMAP_QUERY, 0xc0686611, OPAQUE),
        COMMAND(FS_IOC_SET_ENCRYPTION_POLICY, 0x800c6613, OPAQUE),
        COMMAND(FS_IOC_GET_ENCRYPTION_PWSALT, 0x40106614, OPAQUE),
        COMMAND(FS_IOC_GET_ENCRYPTION_POLICY, 0x400c6615, OPAQUE),
        COMMAND(FS_IOC_GET_ENCRYPTION_POLICY_EX, 0xc0096616, OPAQUE),
        COMMAND(FS_IOC_ADD_ENCRYPTION_KEY, 0xc0506617, OPAQUE),
        COMMAND(FS_IOC_REMOVE_ENCRYPTION_KEY, 0xc0406618, OPAQUE),
        COMMAND(FS_IOC_REMOVE_ENCRYPTION_KEY_ALL_USERS, 0xc0406619, OPAQUE),
        COMMAND(FS_IOC_GET_ENCRYPTION_KEY_STATUS, 0xc080661a, OPAQUE),
        COMMAND(FS_IOC_GET_ENCRYPTION_NONCE, 0x8010661b, OPAQUE),
        COMMAND(FS_IOC_ENABLE_VERITY, 0x40806685, OPAQUE),
        COMMAND(FS_IOC_MEASURE_VERITY, 0xc0046686, OPAQUE),
        COMMAND(FS_IOC_READ_VERITY_METADATA, 0xc0286687, OPAQUE))};
