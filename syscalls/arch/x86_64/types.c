// Flags and layouts that other architectures define otherwise.
#include "syscalls/calls/spelling.h"

#include <sys/stat.h>

enum { OPEN_CREATE = 0x40, OPEN_TEMPORARY = 0x400000 };

static const struct constant open_flag_names[] = {NAMED(O_CREAT, OPEN_CREATE),
                                                  NAMED(O_EXCL, 0x80),
                                                  NAMED(O_NOCTTY, 0x100),
                                                  NAMED(O_TRUNC, 0x200),
                                                  NAMED(O_APPEND, 0x400),
                                                  NAMED(O_NONBLOCK, 0x800),
                                                  NAMED(O_SYNC, 0x101000),
                                                  NAMED(O_DSYNC, 0x1000),
                                                  NAMED(__O_SYNC, 0x100000),
                                                  NAMED(O_DIRECT, 0x4000),
                                                  NAMED(O_LARGEFILE, 0x8000),
                                                  NAMED(O_NOFOLLOW, 0x20000),
                                                  NAMED(O_NOATIME, 0x40000),
                                                  NAMED(O_CLOEXEC, 0x80000),
                                                  NAMED(O_PATH, 0x200000),
                                                  NAMED(O_TMPFILE, 0x410000),
                                                  NAMED(__O_TMPFILE, OPEN_TEMPORARY),
                                                  NAMED(O_DIRECTORY, 0x10000),
                                                  NAMED(O_EMPTYPATH, 0x4000000),
                                                  NAMED(FASYNC, 0x2000),
                                                  NAMED(OPENAT2_REGULAR, 0x100000000),
                                                  {}};

FLAGS_WITH(descriptor_flags, 4, "O_???", .names = open_flag_names);
static const struct constants access_modes = {
    NAMES(NAMED(O_RDONLY, 0), NAMED(O_WRONLY, 1), NAMED(O_RDWR, 2), NAMED(O_ACCMODE, 3))};
FLAGS_WITH(open_flags, 4, "O_???", .names = open_flag_names, .field_mask = 3,
           .field = &access_modes);
FLAGS_WITH(wide_open_flags, 8, "O_???", .names = open_flag_names, .field_mask = 3,
           .field = &access_modes);

bool open_flags_create(uint64_t flags) {
    return flags & (OPEN_CREATE | OPEN_TEMPORARY);
}

FLAGS_WITH(map_flags, 4, "MAP_???", .shift_name = "MAP_HUGE_SHIFT", .shifted_mask = 0xfc000000,
           .field_mask = 0xf,
           .field = TABLE("MAP_???",
                          NAMES(NAMED(MAP_FILE, 0), NAMED(MAP_SHARED, 1), NAMED(MAP_PRIVATE, 2),
                                NAMED(MAP_SHARED_VALIDATE, 3), NAMED(MAP_DROPPABLE, 8))),
           NAMES(NAMED(MAP_FIXED, 0x10), NAMED(MAP_ANONYMOUS, 0x20), NAMED(MAP_32BIT, 0x40),
                 NAMED(MAP_ABOVE4G, 0x80), NAMED(MAP_NORESERVE, 0x4000),
                 NAMED(MAP_POPULATE, 0x8000), NAMED(MAP_NONBLOCK, 0x10000),
                 NAMED(MAP_GROWSDOWN, 0x100), NAMED(MAP_DENYWRITE, 0x800),
                 NAMED(MAP_EXECUTABLE, 0x1000), NAMED(MAP_LOCKED, 0x2000),
                 NAMED(MAP_STACK, 0x20000), NAMED(MAP_HUGETLB, 0x40000), NAMED(MAP_SYNC, 0x80000),
                 NAMED(MAP_FIXED_NOREPLACE, 0x100000)));

// Defines is_NAME_device and has_NAME_size, from the offset of the mode.
#define KINDS_OF(name, mode_at)                                                                    \
    static bool is_##name##_device(const struct decoder *decoder) {                                \
        uint64_t mode = load(decoder->record + (mode_at), sizeof(uint16_t));                       \
        return S_ISCHR(mode) || S_ISBLK(mode);                                                     \
    }                                                                                              \
    static bool has_##name##_size(const struct decoder *decoder) {                                 \
        return !is_##name##_device(decoder);                                                       \
    }
KINDS_OF(stat, decoder->call->abi == ABI_32 ? 8 : 24)
KINDS_OF(stat64, 16)
KINDS_OF(old, 4)

// The nanoseconds follow the seconds.
static void decode_file_time(struct decoder *decoder, struct bytes time) {
    uint64_t seconds = load_word(decoder, time.data, 0);
    decode_object(decoder, &type_long, time.data);
    emit_date_comment(decoder, decoder->call->abi == ABI_32 ? (int32_t)seconds : (int64_t)seconds,
                      load_word(decoder, time.data, 1));
}
static RECORD(file_time, SIZES(16, 8), decode_file_time);

RESIZED(stat_device, device, LONG);
RESIZED(old_device, device, 2);
static TYPE(link_count, .size = SIZES(8, 2));
static TYPE(owner, .size = SIZES(4, 2));

static void decode_absent(struct decoder *decoder, struct bytes) {
    emit_number(decoder, RADIX_UNSIGNED, 0);
}
static RECORD(absent, 0, decode_absent);

STRUCT(stat, SIZES(144, 64), MINOR(st_dev, stat_device, 0), MINOR(st_ino, ulong, 8, .offset32 = 4),
       MEMBER(st_mode, file_mode, 24, .offset32 = 8),
       MINOR(st_nlink, link_count, 16, .offset32 = 10), MINOR(st_uid, owner, 28, .offset32 = 12),
       MINOR(st_gid, owner, 32, .offset32 = 14), MINOR(st_blksize, ulong, 56, .offset32 = 24),
       MINOR(st_blocks, ulong, 64, .offset32 = 28),
       MEMBER(st_rdev, stat_device, 40, .offset32 = 16, .when = is_stat_device),
       MEMBER(st_size, ulong, 48, .offset32 = 20, .when = has_stat_size),
       MINOR(st_atime, file_time, 72, .offset32 = 32),
       MINOR(st_atime_nsec, ulong, 80, .offset32 = 36),
       MINOR(st_mtime, file_time, 88, .offset32 = 40),
       MINOR(st_mtime_nsec, ulong, 96, .offset32 = 44),
       MINOR(st_ctime, file_time, 104, .offset32 = 48),
       MINOR(st_ctime_nsec, ulong, 112, .offset32 = 52));

// Only i386 has these two. Their sizes for x86_64 just cover what their members would read there.
STRUCT(stat64, 96, MINOR(st_dev, device, 0), MINOR(st_ino, uint64, 88),
       MEMBER(st_mode, file_mode, 16), MINOR(st_nlink, uint, 20), MINOR(st_uid, uint, 24),
       MINOR(st_gid, uint, 28), MINOR(st_blksize, uint, 52), MINOR(st_blocks, uint64, 56),
       MEMBER(st_rdev, device, 32, .when = is_stat64_device),
       MEMBER(st_size, uint64, 44, .when = has_stat64_size), MINOR(st_atime, file_time, 64),
       MINOR(st_atime_nsec, uint, 68), MINOR(st_mtime, file_time, 72),
       MINOR(st_mtime_nsec, uint, 76), MINOR(st_ctime, file_time, 80),
       MINOR(st_ctime_nsec, uint, 84));
STRUCT(old_stat, SIZES(36, 32), MINOR(st_dev, old_device, 0), MINOR(st_ino, ushort, 2),
       MEMBER(st_mode, file_mode, 4), MINOR(st_nlink, ushort, 6), MINOR(st_uid, ushort, 8),
       MINOR(st_gid, ushort, 10), MINOR(st_blksize, absent, 0), MINOR(st_blocks, absent, 0),
       MEMBER(st_rdev, old_device, 12, .when = is_old_device),
       MEMBER(st_size, uint, 16, .when = has_old_size), MINOR(st_atime, time, 20),
       MINOR(st_mtime, time, 24), MINOR(st_ctime, time, 28));

STRUCT(epoll_event, 12, MEMBER(events, epoll_events, 0), MEMBER(data, xint64, 4));
