// Disk quotas.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

enum { COMMAND_SHIFT = 8, KIND_BITS = 0xff };

static ENUM(quota_kind, 1, "???QUOTA", NAMED(USRQUOTA, 0), NAMED(GRPQUOTA, 1), NAMED(PRJQUOTA, 2));
static ENUM(format, 4, "QFMT_???", NAMED(QFMT_VFS_OLD, 1), NAMED(QFMT_VFS_V0, 2),
            NAMED(QFMT_OCFS2, 3), NAMED(QFMT_VFS_V1, 4), NAMED(QFMT_SHMEM, 5));
static FLAGS(valid_limits, 4, "QIF_???", NAMED(QIF_BLIMITS, 0x1), NAMED(QIF_SPACE, 0x2),
             NAMED(QIF_ILIMITS, 0x4), NAMED(QIF_INODES, 0x8), NAMED(QIF_BTIME, 0x10),
             NAMED(QIF_ITIME, 0x20));
static FLAGS(file_flags, 4, "DQF_???", NAMED(DQF_ROOT_SQUASH, 0x1), NAMED(DQF_SYS_FILE, 0x10000));
static FLAGS(valid_settings, 4, "IIF_???", NAMED(IIF_BGRACE, 0x1), NAMED(IIF_IGRACE, 0x2),
             NAMED(IIF_FLAGS, 0x4));
#define XFS_STATES                                                                                 \
    NAMED(FS_QUOTA_UDQ_ACCT, 0x1), NAMED(FS_QUOTA_UDQ_ENFD, 0x2), NAMED(FS_QUOTA_GDQ_ACCT, 0x4),   \
        NAMED(FS_QUOTA_GDQ_ENFD, 0x8), NAMED(FS_QUOTA_PDQ_ACCT, 0x10),                             \
        NAMED(FS_QUOTA_PDQ_ENFD, 0x20)
#define XFS_KINDS NAMED(FS_USER_QUOTA, 0x1), NAMED(FS_PROJ_QUOTA, 0x2), NAMED(FS_GROUP_QUOTA, 0x4)
static FLAGS(xfs_states, 4, "FS_QUOTA_???", XFS_STATES);
static FLAGS(short_xfs_states, 2, "FS_QUOTA_???", XFS_STATES);
static FLAGS(xfs_kinds, 4, "FS_???_QUOTA", XFS_KINDS);
static FLAGS(short_xfs_kinds, 1, "FS_???_QUOTA", XFS_KINDS);

#define LIMITS                                                                                     \
    MEMBER(dqb_bhardlimit, uint64, 0), MEMBER(dqb_bsoftlimit, uint64, 8),                          \
        MEMBER(dqb_curspace, uint64, 16), MEMBER(dqb_ihardlimit, uint64, 24),                      \
        MEMBER(dqb_isoftlimit, uint64, 32), MEMBER(dqb_curinodes, uint64, 40),                     \
        MINOR(dqb_btime, uint64, 48), MINOR(dqb_itime, uint64, 56),                                \
        MINOR(dqb_valid, valid_limits, 64)
static STRUCT(limits, SIZES(72, 68), LIMITS);
static STRUCT(next_limits, 72, LIMITS, MEMBER(dqb_id, uint, 68));
static STRUCT(settings, 24, MEMBER(dqi_bgrace, uint64, 0), MEMBER(dqi_igrace, uint64, 8),
              MEMBER(dqi_flags, file_flags, 16), MEMBER(dqi_valid, valid_settings, 20));
static STRUCT(xfs_limits, 112, MEMBER(d_version, char, 0), MEMBER(d_flags, short_xfs_kinds, 1),
              MEMBER(d_fieldmask, xshort, 2), MEMBER(d_id, uint, 4),
              MEMBER(d_blk_hardlimit, uint64, 8), MEMBER(d_blk_softlimit, uint64, 16),
              MEMBER(d_ino_hardlimit, uint64, 24), MEMBER(d_ino_softlimit, uint64, 32),
              MEMBER(d_bcount, uint64, 40), MEMBER(d_icount, uint64, 48), MINOR(d_itimer, int, 56),
              MINOR(d_btimer, int, 60), MINOR(d_iwarns, ushort, 64), MINOR(d_bwarns, ushort, 66),
              MINOR(d_rtb_hardlimit, uint64, 72), MINOR(d_rtb_softlimit, uint64, 80),
              MINOR(d_rtbcount, uint64, 88), MINOR(d_rtbtimer, int, 96),
              MINOR(d_rtbwarns, ushort, 100));
static STRUCT(xfs_file, 20, MEMBER(qfs_ino, uint64, 0), MEMBER(qfs_nblks, uint64, 8),
              MEMBER(qfs_nextents, uint, 16));
static STRUCT(xfs_status, SIZES(80, 68), MEMBER(qs_version, char, 0),
              MINOR(qs_flags, short_xfs_states, 2), MINOR(qs_uquota, xfs_file, 8),
              MINOR(qs_gquota, xfs_file, 32, .offset32 = 28),
              MINOR(qs_incoredqs, uint, 56, .offset32 = 48),
              MINOR(qs_btimelimit, int, 60, .offset32 = 52),
              MINOR(qs_itimelimit, int, 64, .offset32 = 56),
              MINOR(qs_rtbtimelimit, int, 68, .offset32 = 60),
              MINOR(qs_bwarnlimit, ushort, 72, .offset32 = 64),
              MINOR(qs_iwarnlimit, ushort, 74, .offset32 = 66));
static STRUCT(newer_xfs_status, 160, MEMBER(qs_version, char, 0),
              MINOR(qs_flags, short_xfs_states, 2), MINOR(qs_incoredqs, uint, 4),
              MINOR(qs_uquota, xfs_file, 8), MINOR(qs_gquota, xfs_file, 32),
              MINOR(qs_pquota, xfs_file, 56), MINOR(qs_btimelimit, int, 80),
              MINOR(qs_itimelimit, int, 84), MINOR(qs_rtbtimelimit, int, 88),
              MINOR(qs_bwarnlimit, ushort, 92), MINOR(qs_iwarnlimit, ushort, 94));

static void decode_operation(struct decoder *decoder, uint64_t operation) {
    emit_symbolic(decoder, RADIX_UNSIGNED, operation);
    emit_syntax(decoder, "QCMD(");
    decode_member(decoder, "cmd", &type_command, operation >> COMMAND_SHIFT);
    emit_syntax(decoder, ", ");
    decode_member(decoder, "type", &type_quota_kind, operation);
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}
static SCALAR(operation, 4, decode_operation);

#define FOR_ID(address) ARGS(ARG(id, uid, REGISTER(2)), address)
#define FOR_ALL(access, type) ARGS(access(addr, type, REGISTER(3)))
#define OPERATIONS_AT(index)                                                                       \
    {.selector = (index),                                                                          \
     .mask = ~(uint32_t)KIND_BITS,                                                                 \
     .unknown = "Q_???",                                                                           \
     .list = operations,                                                                           \
     FOR_ID(ARG(addr, address))}

static const struct command operations[] = {
    COMMAND(Q_SYNC, 0x80000100),
    COMMAND(Q_QUOTAON, 0x80000200, ARGS(ARG(id, format, REGISTER(2)), IN(addr, path))),
    COMMAND(Q_QUOTAOFF, 0x80000300),
    COMMAND(Q_GETFMT, 0x80000400, FOR_ALL(OUT, format)),
    COMMAND(Q_GETINFO, 0x80000500, FOR_ALL(OUT, settings)),
    COMMAND(Q_SETINFO, 0x80000600, FOR_ALL(IN, settings)),
    COMMAND(Q_GETQUOTA, 0x80000700, FOR_ID(OUT(addr, limits))),
    COMMAND(Q_SETQUOTA, 0x80000800, FOR_ID(IN(addr, limits))),
    COMMAND(Q_GETNEXTQUOTA, 0x80000900, FOR_ID(OUT(addr, next_limits))),
    COMMAND(Q_XQUOTAON, 0x580100, FOR_ALL(IN, xfs_states)),
    COMMAND(Q_XQUOTAOFF, 0x580200, FOR_ALL(IN, xfs_states)),
    COMMAND(Q_XGETQUOTA, 0x580300, FOR_ID(OUT(addr, xfs_limits))),
    COMMAND(Q_XSETQLIM, 0x580400, FOR_ID(IN(addr, xfs_limits))),
    COMMAND(Q_XGETQSTAT, 0x580500, FOR_ALL(OUT, xfs_status)),
    COMMAND(Q_XQUOTARM, 0x580600, FOR_ALL(IN, xfs_kinds)),
    COMMAND(Q_XQUOTASYNC, 0x580700),
    COMMAND(Q_XGETQSTATV, 0x580800, FOR_ALL(OUT, newer_xfs_status)),
    COMMAND(Q_XGETNEXTQUOTA, 0x580900, FOR_ID(OUT(addr, xfs_limits))),
    {}};
static const struct commands by_path = OPERATIONS_AT(0);
static const struct commands by_descriptor = OPERATIONS_AT(1);

SYSCALL(quotactl, CLASS_FILE, FAILS(EPERM, ESRCH, EIO), ARGS(ARG(op, operation), IN(special, path)),
        SWITCH(by_path));
SYSCALL(quotactl_fd, CLASS_DESC, FAILS(EPERM, ESRCH, EIO), ARGS(ARG(fd, fd), ARG(op, operation)),
        SWITCH(by_descriptor));
