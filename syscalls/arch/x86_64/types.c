// Flags and layouts that other architectures define otherwise.
#include "syscalls/types.h"
#include "syscalls/decoder.h"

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
                                                  NAMED(FASYNC, 0x2000),
                                                  {0}};

FLAGS_WITH(descriptor_flags, 4, "O_???", .names = open_flag_names);
FLAGS_WITH(open_flags, 4, "O_???", .names = open_flag_names, .field_mask = 3,
           .field = TABLE(NULL, NAMES(NAMED(O_RDONLY, 0), NAMED(O_WRONLY, 1), NAMED(O_RDWR, 2),
                                      NAMED(O_ACCMODE, 3))));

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

static bool is_device(const struct decoder *decoder) {
    uint64_t mode = load(decoder->record + 24, sizeof(uint32_t));
    return S_ISCHR(mode) || S_ISBLK(mode);
}

static bool has_size(const struct decoder *decoder) {
    return !is_device(decoder);
}

// The nanoseconds follow the seconds.
static void decode_file_time(struct decoder *decoder, struct bytes time) {
    decode_object(decoder, &type_int64, time.data);
    emit_date_comment(decoder, (int64_t)load(time.data, 8), load(time.data + 8, 8));
}
static RECORD(file_time, 16, decode_file_time);

STRUCT(stat, 144, MINOR(st_dev, device, 0), MINOR(st_ino, uint64, 8),
       MEMBER(st_mode, file_mode, 24), MINOR(st_nlink, uint64, 16), MINOR(st_uid, uid, 28),
       MINOR(st_gid, uid, 32), MINOR(st_blksize, uint64, 56), MINOR(st_blocks, uint64, 64),
       MEMBER(st_rdev, device, 40, .when = is_device),
       MEMBER(st_size, uint64, 48, .when = has_size), MINOR(st_atime, file_time, 72),
       MINOR(st_atime_nsec, uint64, 80), MINOR(st_mtime, file_time, 88),
       MINOR(st_mtime_nsec, uint64, 96), MINOR(st_ctime, file_time, 104),
       MINOR(st_ctime_nsec, uint64, 112));

STRUCT(epoll_event, 12, MEMBER(events, epoll_events, 0), MEMBER(data, xint64, 4));
