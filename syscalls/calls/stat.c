// The status of files and file systems.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

#include <linux/stat.h>

static FLAGS(statx_mask, 4, "STATX_???", NAMED(STATX_ALL, 0xfff), NAMED(STATX_BASIC_STATS, 0x7ff),
             NAMED(STATX_TYPE, 0x1), NAMED(STATX_MODE, 0x2), NAMED(STATX_NLINK, 0x4),
             NAMED(STATX_UID, 0x8), NAMED(STATX_GID, 0x10), NAMED(STATX_ATIME, 0x20),
             NAMED(STATX_MTIME, 0x40), NAMED(STATX_CTIME, 0x80), NAMED(STATX_INO, 0x100),
             NAMED(STATX_SIZE, 0x200), NAMED(STATX_BLOCKS, 0x400), NAMED(STATX_BTIME, 0x800),
             NAMED(STATX_MNT_ID, 0x1000), NAMED(STATX_DIOALIGN, 0x2000),
             NAMED(STATX_MNT_ID_UNIQUE, 0x4000), NAMED(STATX_SUBVOL, 0x8000),
             NAMED(STATX_WRITE_ATOMIC, 0x10000), NAMED(STATX_DIO_READ_ALIGN, 0x20000));
static FLAGS(statx_attributes, 8, "STATX_ATTR_???", NAMED(STATX_ATTR_COMPRESSED, 0x4),
             NAMED(STATX_ATTR_IMMUTABLE, 0x10), NAMED(STATX_ATTR_APPEND, 0x20),
             NAMED(STATX_ATTR_NODUMP, 0x40), NAMED(STATX_ATTR_ENCRYPTED, 0x800),
             NAMED(STATX_ATTR_AUTOMOUNT, 0x1000), NAMED(STATX_ATTR_MOUNT_ROOT, 0x2000),
             NAMED(STATX_ATTR_VERITY, 0x100000), NAMED(STATX_ATTR_DAX, 0x200000),
             NAMED(STATX_ATTR_WRITE_ATOMIC, 0x400000));
enum { SYNC_BITS = 0x6000 };
static FLAGS(statx_sync, 4, nullptr, NAMED(AT_STATX_SYNC_AS_STAT, 0),
             NAMED(AT_STATX_FORCE_SYNC, 0x2000), NAMED(AT_STATX_DONT_SYNC, 0x4000));
static FLAGS_WITH(statx_lookup, 4, nullptr, .names = at_flag_names);

static void decode_statx_flags(struct decoder *decoder, uint64_t flags) {
    open_union(decoder, flags);
    if (flags & SYNC_BITS) {
        decode_scalar(decoder, &type_statx_sync, flags & SYNC_BITS);
    } else {
        // Under -X raw, strace leaves this part empty.
        emit_mark(decoder, VALUE_PHRASE);
        emit(decoder, &(struct value){.kind = VALUE_PHRASE,
                                      .options = VALUE_ONLY_NAMED | VALUE_KEEPS_STYLE});
        decode_scalar(decoder, &type_statx_sync, 0);
        emit_mark(decoder, VALUE_END);
        emit_mark(decoder, VALUE_END);
    }
    if (flags & ~(uint64_t)SYNC_BITS)
        decode_scalar(decoder, &type_statx_lookup, flags & ~(uint64_t)SYNC_BITS);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(statx_flags, 4, decode_statx_flags);

static void decode_timestamp(struct decoder *decoder, struct bytes time) {
    static const struct field members[] = {MEMBER(tv_sec, int64, 0), MEMBER(tv_nsec, uint, 8), {}};
    decode_struct(decoder, members, time.data);
    emit_date_comment(decoder, (int64_t)load(time.data, 8), load(time.data + 8, 4));
}
static RECORD(timestamp, 16, decode_timestamp);

// Defines the condition that stx_mask has any of the bits.
#define REPORTED(name, bits) WHEN_SET(has_##name, 0, sizeof(uint32_t), bits)
REPORTED(nlink, STATX_NLINK)
REPORTED(uid, STATX_UID)
REPORTED(gid, STATX_GID)
REPORTED(mode, STATX_TYPE | STATX_MODE)
REPORTED(ino, STATX_INO)
REPORTED(size, STATX_SIZE)
REPORTED(blocks, STATX_BLOCKS)
REPORTED(atime, STATX_ATIME)
REPORTED(btime, STATX_BTIME)
REPORTED(ctime, STATX_CTIME)
REPORTED(mtime, STATX_MTIME)
REPORTED(mount, STATX_MNT_ID)
REPORTED(subvolume, 0x8000)
WHEN_SET(has_atomics, 8, sizeof(uint64_t), 0x400000)
REPORTED(read_alignment, 0x20000)
REPORTED(alignment, STATX_DIOALIGN)

static STRUCT(statx, 256, MEMBER(stx_mask, statx_mask, 0), MINOR(stx_blksize, uint, 4),
              MEMBER(stx_attributes, statx_attributes, 8),
              MINOR(stx_nlink, uint, 16, .when = has_nlink),
              MINOR(stx_uid, uid, 20, .when = has_uid), MINOR(stx_gid, uid, 24, .when = has_gid),
              MEMBER(stx_mode, file_mode, 28, .when = has_mode),
              MINOR(stx_ino, uint64, 32, .when = has_ino),
              MEMBER(stx_size, uint64, 40, .when = has_size),
              MINOR(stx_blocks, uint64, 48, .when = has_blocks),
              MINOR(stx_attributes_mask, statx_attributes, 56),
              MINOR(stx_atime, timestamp, 64, .when = has_atime),
              MINOR(stx_btime, timestamp, 80, .when = has_btime),
              MINOR(stx_ctime, timestamp, 96, .when = has_ctime),
              MINOR(stx_mtime, timestamp, 112, .when = has_mtime), MINOR(stx_rdev_major, uint, 128),
              MINOR(stx_rdev_minor, uint, 132), MINOR(stx_dev_major, uint, 136),
              MINOR(stx_dev_minor, uint, 140), MINOR(stx_mnt_id, xint64, 144, .when = has_mount),
              MINOR(stx_dio_mem_align, uint, 152, .when = has_alignment),
              MINOR(stx_dio_offset_align, uint, 156, .when = has_alignment),
              MINOR(stx_subvol, xint64, 160, .when = has_subvolume),
              MINOR(stx_atomic_write_unit_min, uint, 168, .when = has_atomics),
              MINOR(stx_atomic_write_unit_max, uint, 172, .when = has_atomics),
              MINOR(stx_atomic_write_segments_max, uint, 176, .when = has_atomics),
              MINOR(stx_dio_read_offset_align, uint, 180, .when = has_read_alignment),
              MINOR(stx_atomic_write_unit_max_opt, uint, 184, .when = has_atomics));

ENUM(file_system, LONG, nullptr, NAMED(QNX4_SUPER_MAGIC, 47), NAMED(AUTOFS_SUPER_MAGIC, 391),
     NAMED(MINIX_SUPER_MAGIC, 0x137f), NAMED(MINIX_SUPER_MAGIC2, 0x138f),
     NAMED(DEVPTS_SUPER_MAGIC, 0x1cd1), NAMED(MINIX2_SUPER_MAGIC, 0x2468),
     NAMED(MINIX2_SUPER_MAGIC2, 0x2478), NAMED(NILFS_SUPER_MAGIC, 0x3434),
     NAMED(HFS_SUPER_MAGIC, 0x4244), NAMED(HFSPLUS_SUPER_MAGIC, 0x482b),
     NAMED(MSDOS_SUPER_MAGIC, 0x4d44), NAMED(MINIX3_SUPER_MAGIC, 0x4d5a),
     NAMED(SMB_SUPER_MAGIC, 0x517b), NAMED(NCP_SUPER_MAGIC, 0x564c), NAMED(NFS_SUPER_MAGIC, 0x6969),
     NAMED(JFFS2_SUPER_MAGIC, 0x72b6), NAMED(ISOFS_SUPER_MAGIC, 0x9660),
     NAMED(PROC_SUPER_MAGIC, 0x9fa0), NAMED(OPENPROM_SUPER_MAGIC, 0x9fa1),
     NAMED(USBDEVICE_SUPER_MAGIC, 0x9fa2), NAMED(ADFS_SUPER_MAGIC, 0xadf5),
     NAMED(AFFS_SUPER_MAGIC, 0xadff), NAMED(EXT2_SUPER_MAGIC, 0xef53),
     NAMED(ECRYPTFS_SUPER_MAGIC, 0xf15f), NAMED(CGROUP_SUPER_MAGIC, 0x27e0eb),
     NAMED(EFS_SUPER_MAGIC, 0x414a53), NAMED(HOSTFS_SUPER_MAGIC, 0xc0ffee),
     NAMED(CEPH_SUPER_MAGIC, 0xc36400), NAMED(TMPFS_MAGIC, 0x1021994), NAMED(V9FS_MAGIC, 0x1021997),
     NAMED(GFS2_MAGIC, 0x1161970), NAMED(ANON_INODE_FS_MAGIC, 0x9041934),
     NAMED(FUTEXFS_SUPER_MAGIC, 0xbad1dea), NAMED(MTD_INODE_FS_MAGIC, 0x11307854),
     NAMED(UDF_SUPER_MAGIC, 0x15013346), NAMED(EXFAT_SUPER_MAGIC, 0x2011bab0),
     NAMED(UBIFS_SUPER_MAGIC, 0x24051905), NAMED(CRAMFS_MAGIC, 0x28cd3d45),
     NAMED(ZFS_SUPER_MAGIC, 0x2fc12fc1), NAMED(JFS_SUPER_MAGIC, 0x3153464a),
     NAMED(BINFMTFS_MAGIC, 0x42494e4d), NAMED(SMACK_MAGIC, 0x43415d53),
     NAMED(DMA_BUF_MAGIC, 0x444d4142), NAMED(CRAMFS_MAGIC_WEND, 0x453dcd28),
     NAMED(DEVMEM_MAGIC, 0x454d444d), NAMED(PID_FS_MAGIC, 0x50494446),
     NAMED(PIPEFS_MAGIC, 0x50495045), NAMED(REISERFS_SUPER_MAGIC, 0x52654973),
     NAMED(SECRETMEM_MAGIC, 0x5345434d), NAMED(AFS_SUPER_MAGIC, 0x5346414f),
     NAMED(NTFS_SB_MAGIC, 0x5346544e), NAMED(SOCKFS_MAGIC, 0x534f434b),
     NAMED(STACK_END_MAGIC, 0x57ac6e9d), NAMED(XFS_SUPER_MAGIC, 0x58465342),
     NAMED(AAFS_MAGIC, 0x5a3c69f0), NAMED(ZONEFS_MAGIC, 0x5a4f4653),
     NAMED(PSTOREFS_MAGIC, 0x6165676c), NAMED(BDEVFS_MAGIC, 0x62646576),
     NAMED(CONFIGFS_MAGIC, 0x62656570), NAMED(SYSFS_MAGIC, 0x62656572),
     NAMED(CGROUP2_SUPER_MAGIC, 0x63677270), NAMED(DEBUGFS_MAGIC, 0x64626720),
     NAMED(DAXFS_MAGIC, 0x64646178), NAMED(FUSE_CTL_SUPER_MAGIC, 0x65735543),
     NAMED(FUSE_SUPER_MAGIC, 0x65735546), NAMED(QNX6_SUPER_MAGIC, 0x68191122),
     NAMED(AFS_FS_MAGIC, 0x6b414653), NAMED(BINDERFS_SUPER_MAGIC, 0x6c6f6f70),
     NAMED(NSFS_MAGIC, 0x6e736673), NAMED(SECURITYFS_MAGIC, 0x73636673),
     NAMED(SQUASHFS_MAGIC, 0x73717368), NAMED(BTRFS_TEST_MAGIC, 0x73727279),
     NAMED(CODA_SUPER_MAGIC, 0x73757245), NAMED(OCFS2_SUPER_MAGIC, 0x7461636f),
     NAMED(TRACEFS_MAGIC, 0x74726163), NAMED(OVERLAYFS_SUPER_MAGIC, 0x794c7630),
     NAMED(RAMFS_MAGIC, 0x858458f6), NAMED(BTRFS_SUPER_MAGIC, 0x9123683e),
     NAMED(HUGETLBFS_MAGIC, 0x958458f6), NAMED(XENFS_SUPER_MAGIC, 0xabba1974),
     NAMED(BCACHEFS_SUPER_MAGIC, 0xca451a4e), NAMED(BPF_FS_MAGIC, 0xcafe4a11),
     NAMED(EFIVARFS_MAGIC, 0xde5e81e4), NAMED(EROFS_SUPER_MAGIC_V1, 0xe0f5e1e2),
     NAMED(F2FS_SUPER_MAGIC, 0xf2f52010), NAMED(SELINUX_MAGIC, 0xf97cff8c),
     NAMED(HPFS_SUPER_MAGIC, 0xf995e849), NAMED(SMB2_SUPER_MAGIC, 0xfe534d42),
     NAMED(CIFS_SUPER_MAGIC, 0xff534d42));
enum { MOUNT_STATE_VALID = 0x20 };
static FLAGS(mount_state, LONG, "ST_???", NAMED(ST_VALID, MOUNT_STATE_VALID), NAMED(ST_RDONLY, 0x1),
             NAMED(ST_NOSUID, 0x2), NAMED(ST_NODEV, 0x4), NAMED(ST_NOEXEC, 0x8),
             NAMED(ST_SYNCHRONOUS, 0x10), NAMED(ST_MANDLOCK, 0x40), NAMED(ST_NOATIME, 0x400),
             NAMED(ST_NODIRATIME, 0x800), NAMED(ST_RELATIME, 0x1000),
             NAMED(ST_NOSYMFOLLOW, 0x2000));
static STRUCT(fsid, 8, MEMBER(val, xint, 0, .length = 2));

static bool has_valid_flags(const struct decoder *decoder) {
    return load(decoder->record + (decoder->call->abi == ABI_32 ? 44 : 80), sizeof(uint32_t)) &
           MOUNT_STATE_VALID;
}

static STRUCT(statfs, SIZES(120, 64), MEMBER(f_type, file_system, 0),
              MEMBER(f_bsize, ulong, 8, .offset32 = 4), MEMBER(f_blocks, ulong, 16, .offset32 = 8),
              MEMBER(f_bfree, ulong, 24, .offset32 = 12),
              MEMBER(f_bavail, ulong, 32, .offset32 = 16),
              MEMBER(f_files, ulong, 40, .offset32 = 20),
              MEMBER(f_ffree, ulong, 48, .offset32 = 24), MEMBER(f_fsid, fsid, 56, .offset32 = 28),
              MEMBER(f_namelen, ulong, 64, .offset32 = 36),
              MEMBER(f_frsize, ulong, 72, .offset32 = 40),
              MEMBER(f_flags, mount_state, 80, .offset32 = 44, .when = has_valid_flags));

enum { STATFS64_SIZE = 84 };
WHEN_SET(has_valid_flags64, 64, sizeof(uint32_t), MOUNT_STATE_VALID)
static STRUCT(whole_statfs64, STATFS64_SIZE, MEMBER(f_type, file_system, 0),
              MEMBER(f_bsize, uint, 4), MEMBER(f_blocks, uint64, 8), MEMBER(f_bfree, uint64, 16),
              MEMBER(f_bavail, uint64, 24), MEMBER(f_files, uint64, 32),
              MEMBER(f_ffree, uint64, 40), MEMBER(f_fsid, fsid, 48), MEMBER(f_namelen, uint, 56),
              MEMBER(f_frsize, uint, 60),
              MEMBER(f_flags, mount_state, 64, .when = has_valid_flags64));

static void decode_statfs64(struct decoder *decoder, struct bytes status) {
    if (status.size == STATFS64_SIZE)
        decode_object(decoder, &type_whole_statfs64, status.data);
    else
        emit_address(decoder, status.address);
}
static BLOB(statfs64, STATFS64_SIZE + 1, decode_statfs64);
static STRUCT(ustat, SIZES(32, 20), MEMBER(f_tfree, uint, 0),
              MEMBER(f_tinode, ulong, 8, .offset32 = 4));

#define STAT_ERRORS FAILS(ENOENT, EACCES, EIO, ENOMEM)

SYSCALL(stat, CLASS_FILE | CLASS_STAT, STAT_ERRORS, ARGS(IN(pathname, path), OUT(statbuf, stat)));
SYSCALL(lstat, CLASS_FILE | CLASS_LSTAT, STAT_ERRORS, LIKE(stat));
SYSCALL(fstat, CLASS_DESC | CLASS_FSTAT, FAILS(EIO, ENOMEM), ARGS(ARG(fd, fd), OUT(statbuf, stat)));
SYSCALL(newfstatat, CLASS_FILE | CLASS_DESC | CLASS_FSTAT, STAT_ERRORS,
        ARGS(ARG(dirfd, dirfd), IN(pathname, path), OUT(statbuf, stat), ARG(flags, at_flags)));
SYSCALL(statx, CLASS_FILE | CLASS_DESC | CLASS_FSTAT, STAT_ERRORS,
        ARGS(ARG(dirfd, dirfd), IN(pathname, path), ARG(flags, statx_flags), ARG(mask, statx_mask),
             OUT(statxbuf, statx)));
SYSCALL(statfs, CLASS_FILE | CLASS_STATFS, STAT_ERRORS, ARGS(IN(pathname, path), OUT(buf, statfs)));
SYSCALL(fstatfs, CLASS_DESC | CLASS_FSTATFS, FAILS(EIO), ARGS(ARG(fd, fd), OUT(buf, statfs)));
SYSCALL(ustat, CLASS_OTHER_STATFS, ARGS(ARG(dev, device32), OUT(ubuf, ustat)));

SYSCALL(stat64, CLASS_FILE | CLASS_STAT, STAT_ERRORS,
        ARGS(IN(pathname, path), OUT(statbuf, stat64)));
SYSCALL(lstat64, CLASS_FILE | CLASS_LSTAT, STAT_ERRORS, LIKE(stat64));
SYSCALL(fstat64, CLASS_DESC | CLASS_FSTAT, FAILS(EIO, ENOMEM),
        ARGS(ARG(fd, fd), OUT(statbuf, stat64)));
SYSCALL(fstatat64, CLASS_FILE | CLASS_DESC | CLASS_FSTAT, STAT_ERRORS,
        ARGS(PATH_AT, OUT(statbuf, stat64), ARG(flags, at_flags)));
SYSCALL(oldstat, CLASS_FILE | CLASS_STAT, STAT_ERRORS,
        ARGS(IN(pathname, path), OUT(statbuf, old_stat)));
SYSCALL(oldlstat, CLASS_FILE | CLASS_LSTAT, STAT_ERRORS, LIKE(oldstat));
SYSCALL(oldfstat, CLASS_DESC | CLASS_FSTAT, FAILS(EIO, ENOMEM),
        ARGS(ARG(fd, fd), OUT(statbuf, old_stat)));
SYSCALL(statfs64, CLASS_FILE | CLASS_STATFS, STAT_ERRORS,
        ARGS(IN(pathname, path), ARG(size, ulong), OUT(buf, statfs64, BY_ARG(1))));
SYSCALL(fstatfs64, CLASS_DESC | CLASS_FSTATFS, FAILS(EIO),
        ARGS(ARG(fd, fd), ARG(size, ulong), OUT(buf, statfs64, BY_ARG(1))));
