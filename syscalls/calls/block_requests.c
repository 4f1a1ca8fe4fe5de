// The ioctls of block devices.
#include "syscalls/calls/ioctl.h"
#include "syscalls/calls/layouts.h"

static ENUM(partitioning, 4, "BLKPG_???", NAMED(BLKPG_ADD_PARTITION, 1),
            NAMED(BLKPG_DEL_PARTITION, 2), NAMED(BLKPG_RESIZE_PARTITION, 3));
static STRUCT(partition, SIZES(152, 148), MEMBER(start, int64, 0), MEMBER(length, int64, 8),
              MEMBER(pno, int, 16), MEMBER(devname, string, 20, .length = 64),
              MEMBER(volname, string, 84, .length = 64));
static TYPE(partition_request, .kind = TYPE_STRUCT, .size = SIZES(24, 16), .follows_pointers = true,
            MEMBERS(MEMBER(op, partitioning, 0), MEMBER(flags, int, 4), MEMBER(datalen, int, 8),
                    IN(data, partition, .offset = 16, .offset32 = 12)));
static STRUCT(geometry, SIZES(16, 8), MEMBER(heads, uchar, 0), MEMBER(sectors, uchar, 1),
              MEMBER(cylinders, ushort, 2), MEMBER(start, ulong, 8, .offset32 = 4));

static const struct field tracing[] = {MEMBER(act_mask, ushort, 32),
                                       MEMBER(buf_size, uint, 36),
                                       MEMBER(buf_nr, uint, 40),
                                       MEMBER(start_lba, uint64, 48, .offset32 = 44),
                                       MEMBER(end_lba, uint64, 56, .offset32 = 52),
                                       MEMBER(pid, pid, 64, .offset32 = 60),
                                       {}};
static const struct field trace_name[] = {MEMBER(name, string, 0, .length = 32), {}};
EXCHANGED(trace_setup, 72, tracing, trace_name);

#define GETS(type) ARGS(OUT(argp, type))

const struct commands block_requests = {COMMANDS(
    COMMAND(BLKROGET, 0x125e, GETS(int)), COMMAND(BLKSSZGET, 0x1268, GETS(int)),
    COMMAND(BLKBSZGET, 0x80081270, GETS(int)), COMMAND(BLKALIGNOFF, 0x127a, GETS(int)),
    COMMAND(BLKIOMIN, 0x1278, GETS(uint)), COMMAND(BLKIOOPT, 0x1279, GETS(uint)),
    COMMAND(BLKPBSZGET, 0x127b, GETS(uint)), COMMAND(BLKDISCARDZEROES, 0x127c, GETS(uint)),
    COMMAND(BLKGETZONESZ, 0x80041284, GETS(uint)), COMMAND(BLKGETNRZONES, 0x80041285, GETS(uint)),
    COMMAND(BLKSECTGET, 0x1267, GETS(ushort)), COMMAND(BLKROTATIONAL, 0x127e, GETS(ushort)),
    COMMAND(BLKRAGET, 0x1263, GETS(long)), COMMAND(BLKFRAGET, 0x1265, GETS(long)),
    COMMAND(BLKGETSIZE, 0x1260, GETS(ulong)), COMMAND(BLKGETSIZE64, 0x80081272, GETS(uint64)),
    COMMAND(BLKGETDISKSEQ, 0x80081280, GETS(uint64)), COMMAND(HDIO_GETGEO, 0x301, GETS(geometry)),
    COMMAND(BLKROSET, 0x125d, ARGS(IN(argp, int))),
    COMMAND(BLKBSZSET, 0x40081271, ARGS(IN(argp, int))),
    COMMAND(BLKRASET, 0x1262, ARGS(ARG(argp, ulong))),
    COMMAND(BLKFRASET, 0x1264, ARGS(ARG(argp, ulong))),
    COMMAND(BLKDISCARD, 0x1277, ARGS(IN(argp, uint64, .length = 2))),
    COMMAND(BLKSECDISCARD, 0x127d, ARGS(IN(argp, uint64, .length = 2))),
    COMMAND(BLKZEROOUT, 0x127f, ARGS(IN(argp, uint64, .length = 2))),
    COMMAND(BLKPG, 0x1269, ARGS(IN(argp, partition_request))),
    COMMAND(BLKTRACESETUP, 0xc0481273, ARGS(UPDATED(argp, trace_setup))),
    COMMAND(BLKRRPART, 0x125f), COMMAND(BLKFLSBUF, 0x1261), COMMAND(BLKTRACESTART, 0x1274),
    COMMAND(BLKTRACESTOP, 0x1275), COMMAND(BLKTRACETEARDOWN, 0x1276),
    COMMAND(BLKSECTSET, 0x1266, OPAQUE), COMMAND(BLKREPORTZONE, 0xc0101282, OPAQUE),
    COMMAND(BLKRESETZONE, 0x40101283, OPAQUE), COMMAND(BLKOPENZONE, 0x40101286, OPAQUE),
    COMMAND(BLKCLOSEZONE, 0x40101287, OPAQUE), COMMAND(BLKFINISHZONE, 0x40101288, OPAQUE),
    COMMAND(BLKREPORTZONEV2, 0xc010128e, OPAQUE),
    // On i386, the numbers that encode the size of a long.
    COMMAND(BLKBSZGET, 0x80041270, GETS(int)), COMMAND(BLKBSZSET, 0x40041271, ARGS(IN(argp, int))),
    COMMAND(BLKGETSIZE64, 0x80041272, GETS(uint64)))};
