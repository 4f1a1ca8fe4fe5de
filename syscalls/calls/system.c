// The machine as a whole.
#include "syscalls/calls/spelling.h"

static FLAGS(random_flags, 4, "GRND_???", NAMED(GRND_NONBLOCK, 0x1), NAMED(GRND_RANDOM, 0x2),
             NAMED(GRND_INSECURE, 0x4));
static STRUCT(utsname, 390, MEMBER(sysname, string, 0, .length = 65),
              MEMBER(nodename, string, 65, .length = 65), MINOR(release, string, 130, .length = 65),
              MINOR(version, string, 195, .length = 65), MINOR(machine, string, 260, .length = 65),
              MINOR(domainname, string, 325, .length = 65));
static STRUCT(
    sysinfo, SIZES(112, 64), MEMBER(uptime, ulong, 0),
    MEMBER(loads, ulong, 8, .offset32 = 4, .length = 3),
    MEMBER(totalram, ulong, 32, .offset32 = 16), MEMBER(freeram, ulong, 40, .offset32 = 20),
    MEMBER(sharedram, ulong, 48, .offset32 = 24), MEMBER(bufferram, ulong, 56, .offset32 = 28),
    MEMBER(totalswap, ulong, 64, .offset32 = 32), MEMBER(freeswap, ulong, 72, .offset32 = 36),
    MEMBER(procs, ushort, 80, .offset32 = 40), MEMBER(totalhigh, ulong, 88, .offset32 = 44),
    MEMBER(freehigh, ulong, 96, .offset32 = 48), MEMBER(mem_unit, uint, 104, .offset32 = 52));

SYSCALL(uname, 0, ARGS(OUT(buf, utsname)));
SYSCALL(sysinfo, 0, ARGS(OUT(info, sysinfo)));
SYSCALL(getrandom, 0, FAILS(EINTR, EAGAIN, ENOSYS),
        ARGS(OUT(buf, binary, BY_RESULT(1)), ARG(buflen, ulong), ARG(flags, random_flags)));

enum { LONGEST_HOST_NAME = 64, MOST_SEGMENTS = 16 };
#define RESTART_WITH_COMMAND 0xa1b2c3d4

static void decode_host_name(struct decoder *decoder, struct bytes name) {
    if (name.size > LONGEST_HOST_NAME)
        emit_address(decoder, name.address);
    else
        emit_limited_string(decoder, name.data, name.size, 0);
}
static BLOB(host_name, LONGEST_HOST_NAME + 1, decode_host_name);
static STRUCT(sysctl_args, SIZES(48, 24), MEMBER(name, address, 0),
              MEMBER(nlen, int, 8, .offset32 = 4), MEMBER(oldval, address, 16, .offset32 = 8),
              MEMBER(oldlenp, address, 24, .offset32 = 12),
              MEMBER(newval, address, 32, .offset32 = 16),
              MEMBER(newlen, ulong, 40, .offset32 = 20));

SYSCALL(sethostname, 0, FAILS(EPERM), ARGS(IN(name, host_name, BY_INT_ARG(1)), ARG(len, uint)));
SYSCALL(setdomainname, 0, FAILS(EPERM), LIKE(sethostname));
SYSCALL(_sysctl, 0, ARGS(IN(args, sysctl_args)));
SYSCALL(acct, CLASS_FILE, FAILS(EPERM, ENOENT), ARGS(IN(path, path)));
SYSCALL(vhangup, 0, FAILS(EPERM));
SYSCALL(olduname, 0, RAW_ARGS(1));
SYSCALL(oldolduname, 0, RAW_ARGS(1));

static void decode_log_action(struct decoder *decoder, uint64_t action) {
    const struct command *command = decoder->arguments->command;
    emit_commented(decoder, RADIX_SIGNED, action, command ? command->name : "SYSLOG_ACTION_???");
}
static SCALAR(log_action, 4, decode_log_action, .radix = RADIX_SIGNED);

static const struct constants log_levels = {
    NAMES(NAMED(LOGLEVEL_EMERG, 0), NAMED(LOGLEVEL_ALERT, 1), NAMED(LOGLEVEL_CRIT, 2),
          NAMED(LOGLEVEL_ERR, 3), NAMED(LOGLEVEL_WARNING, 4), NAMED(LOGLEVEL_NOTICE, 5),
          NAMED(LOGLEVEL_INFO, 6), NAMED(LOGLEVEL_DEBUG, 7),
          {"LOGLEVEL_DEBUG+1", sizeof "LOGLEVEL_DEBUG+1" - 1, 8})};

static void decode_log_level(struct decoder *decoder, uint64_t level) {
    const struct constant *known = constant_find(&log_levels, level);
    emit_commented(decoder, RADIX_SIGNED, level, known ? known->name : "LOGLEVEL_???");
}
static SCALAR(log_level, 4, decode_log_level, .radix = RADIX_SIGNED);

#define LOG_READ ARGS(OUT(bufp, buffer, BY_RESULT(2)), ARG(len, int))
static const struct commands log_actions = {
    ARGS(ARG(bufp, address), ARG(len, int)),
    COMMANDS(COMMAND(SYSLOG_ACTION_CLOSE, 0), COMMAND(SYSLOG_ACTION_OPEN, 1),
             COMMAND(SYSLOG_ACTION_READ, 2, LOG_READ), COMMAND(SYSLOG_ACTION_READ_ALL, 3, LOG_READ),
             COMMAND(SYSLOG_ACTION_READ_CLEAR, 4, LOG_READ), COMMAND(SYSLOG_ACTION_CLEAR, 5),
             COMMAND(SYSLOG_ACTION_CONSOLE_OFF, 6), COMMAND(SYSLOG_ACTION_CONSOLE_ON, 7),
             COMMAND(SYSLOG_ACTION_CONSOLE_LEVEL, 8, ARGS(ARG(bufp, address), ARG(len, log_level))),
             COMMAND(SYSLOG_ACTION_SIZE_UNREAD, 9), COMMAND(SYSLOG_ACTION_SIZE_BUFFER, 10))};

SYSCALL(syslog, 0, FAILS(EPERM), ARGS(ARG(type, log_action)), SWITCH(log_actions));

static ENUM(first_magic, 4, "LINUX_REBOOT_MAGIC1???", NAMED(LINUX_REBOOT_MAGIC1, 0xfee1dead));
static ENUM(second_magic, 4, "LINUX_REBOOT_MAGIC2???", NAMED(LINUX_REBOOT_MAGIC2, 0x28121969),
            NAMED(LINUX_REBOOT_MAGIC2A, 0x5121996), NAMED(LINUX_REBOOT_MAGIC2B, 0x16041998),
            NAMED(LINUX_REBOOT_MAGIC2C, 0x20112000));
static ENUM(reboot_command, 4, "LINUX_REBOOT_CMD_???", NAMED(LINUX_REBOOT_CMD_RESTART, 0x1234567),
            NAMED(LINUX_REBOOT_CMD_HALT, 0xcdef0123), NAMED(LINUX_REBOOT_CMD_CAD_ON, 0x89abcdef),
            NAMED(LINUX_REBOOT_CMD_CAD_OFF, 0), NAMED(LINUX_REBOOT_CMD_POWER_OFF, 0x4321fedc),
            NAMED(LINUX_REBOOT_CMD_RESTART2, 0xa1b2c3d4),
            NAMED(LINUX_REBOOT_CMD_SW_SUSPEND, 0xd000fce2),
            NAMED(LINUX_REBOOT_CMD_KEXEC, 0x45584543));

static bool restarts_with_command(const struct decoder *decoder) {
    return (uint32_t)argument(decoder, 2) == RESTART_WITH_COMMAND;
}

SYSCALL(reboot, 0, FAILS(EPERM),
        ARGS(ARG(magic, first_magic), ARG(magic2, second_magic), ARG(op, reboot_command),
             IN(arg, string, .when = restarts_with_command)));

static FLAGS(module_flags, 4, "MODULE_INIT_???", NAMED(MODULE_INIT_IGNORE_MODVERSIONS, 0x1),
             NAMED(MODULE_INIT_IGNORE_VERMAGIC, 0x2), NAMED(MODULE_INIT_COMPRESSED_FILE, 0x4));
static FLAGS(removal_flags, 4, "O_???", NAMED(O_NONBLOCK, 0x800), NAMED(O_TRUNC, 0x200));

SYSCALL(init_module, 0, FAILS(EPERM, ENOMEM, EEXIST),
        ARGS(ARG(module_image, address), ARG(len, ulong), IN(param_values, string)));
SYSCALL(finit_module, CLASS_DESC, FAILS(EPERM, ENOMEM, EEXIST),
        ARGS(ARG(fd, fd), IN(param_values, string), ARG(flags, module_flags)));
SYSCALL(delete_module, 0, FAILS(EPERM, EBUSY, ENOENT),
        ARGS(IN(name, string), ARG(flags, removal_flags)));

static ENUM(kexec_arch, LONG, "KEXEC_ARCH_???", NAMED(KEXEC_ARCH_DEFAULT, 0),
            NAMED(KEXEC_ARCH_386, 0x30000), NAMED(KEXEC_ARCH_68K, 0x40000),
            NAMED(KEXEC_ARCH_MIPS, 0x80000), NAMED(KEXEC_ARCH_MIPS_LE, 0xa0000),
            NAMED(KEXEC_ARCH_PARISC, 0xf0000), NAMED(KEXEC_ARCH_PPC, 0x140000),
            NAMED(KEXEC_ARCH_PPC64, 0x150000), NAMED(KEXEC_ARCH_S390, 0x160000),
            NAMED(KEXEC_ARCH_ARM, 0x280000), NAMED(KEXEC_ARCH_SH, 0x2a0000),
            NAMED(KEXEC_ARCH_IA_64, 0x320000), NAMED(KEXEC_ARCH_X86_64, 0x3e0000),
            NAMED(KEXEC_ARCH_AARCH64, 0xb70000), NAMED(KEXEC_ARCH_RISCV, 0xf30000),
            NAMED(KEXEC_ARCH_LOONGARCH, 0x1020000));
static FLAGS(kexec_options, LONG, "KEXEC_???", NAMED(KEXEC_ON_CRASH, 0x1),
             NAMED(KEXEC_PRESERVE_CONTEXT, 0x2), NAMED(KEXEC_UPDATE_ELFCOREHDR, 0x4),
             NAMED(KEXEC_CRASH_HOTPLUG_SUPPORT, 0x8));
static FLAGS(kexec_file_flags, LONG, "KEXEC_FILE_???", NAMED(KEXEC_FILE_UNLOAD, 0x1),
             NAMED(KEXEC_FILE_ON_CRASH, 0x2), NAMED(KEXEC_FILE_NO_INITRAMFS, 0x4),
             NAMED(KEXEC_FILE_DEBUG, 0x8), NAMED(KEXEC_FILE_NO_CMA, 0x10),
             NAMED(KEXEC_FILE_FORCE_DTB, 0x20));
static STRUCT(kexec_segment, SIZES(32, 16), MEMBER(buf, address, 0),
              MEMBER(bufsz, ulong, 8, .offset32 = 4), MEMBER(mem, address, 16, .offset32 = 8),
              MEMBER(memsz, ulong, 24, .offset32 = 12));

static void decode_kexec_flags(struct decoder *decoder, uint64_t flags) {
    decode_field_and_flags(decoder, &type_kexec_arch, 0xffff0000, &type_kexec_options, flags);
}
static SCALAR(kexec_flags, LONG, decode_kexec_flags);

static void follow_segments(struct decoder *decoder, uint64_t address, uint64_t count) {
    if (count > MOST_SEGMENTS)
        emit_address(decoder, address);
    else
        decode_array(decoder, &type_kexec_segment, address, count);
}
static POINTER(kexec_segments, follow_segments);

SYSCALL(kexec_load, 0, FAILS(EPERM, ENOMEM),
        ARGS(ARG(entry, address), ARG(nr_segments, ulong), IN(segments, kexec_segments, BY_ARG(1)),
             ARG(flags, kexec_flags)));
SYSCALL(kexec_file_load, CLASS_DESC, FAILS(EPERM, ENOMEM),
        ARGS(ARG(kernel_fd, fd), ARG(initrd_fd, fd), ARG(cmdline_len, ulong),
             IN(cmdline, buffer, BY_ARG(2)), ARG(flags, kexec_file_flags)));
