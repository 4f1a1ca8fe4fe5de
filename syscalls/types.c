#include "syscalls/types.h"

#include "syscalls/decoder.h"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

TYPE(char, .size = 1, .radix = RADIX_SIGNED);
TYPE(short, .size = 2, .radix = RADIX_SIGNED);
TYPE(int, .size = 4, .radix = RADIX_SIGNED);
TYPE(long, .size = LONG, .radix = RADIX_SIGNED);
TYPE(int64, .size = 8, .radix = RADIX_SIGNED);
TYPE(uchar, .size = 1);
TYPE(ushort, .size = 2);
TYPE(uint, .size = 4);
TYPE(ulong, .size = LONG);
TYPE(uint64, .size = 8);
TYPE(xchar, .size = 1, .radix = RADIX_HEX);
TYPE(xshort, .size = 2, .radix = RADIX_HEX);
TYPE(xint, .size = 4, .radix = RADIX_HEX);
TYPE(xlong, .size = LONG, .radix = RADIX_HEX);
TYPE(xint64, .size = 8, .radix = RADIX_HEX);
TYPE(address, .size = LONG, .radix = RADIX_HEX, .value_kind = VALUE_ADDRESS);
TYPE(address64, .size = 8, .radix = RADIX_HEX, .value_kind = VALUE_ADDRESS);

static void decode_unextended(struct decoder *decoder, uint64_t number) {
    emit_number(decoder, RADIX_SIGNED, number);
}
SCALAR(unextended_long, LONG, decode_unextended);

#define DESCRIPTOR                                                                                 \
    .size = 4, .radix = RADIX_SIGNED, .value_kind = VALUE_DESCRIPTOR, .holds_descriptors = true
TYPE(fd, DESCRIPTOR);
TYPE(dirfd, DESCRIPTOR, .options = VALUE_IS_DIRECTORY);
TYPE(new_fd, DESCRIPTOR, .options = VALUE_IS_CREATED);
TYPE(pid, .size = 4, .radix = RADIX_SIGNED, .value_kind = VALUE_PID);
TYPE(pgid, .size = 4, .radix = RADIX_SIGNED, .value_kind = VALUE_GROUP_ID);

TYPE(path, .kind = TYPE_PATH, .size = PATH_MAX);
TYPE(long_string, .kind = TYPE_STRING, .size = PATH_MAX);
TYPE(string, .kind = TYPE_STRING);
TYPE(buffer, .kind = TYPE_BUFFER);
TYPE(binary, .kind = TYPE_BUFFER, .options = VALUE_IS_BINARY);

static void decode_uid(struct decoder *decoder, uint64_t uid) {
    emit_number(decoder, RADIX_SIGNED, uid == UINT32_MAX ? UINT64_MAX : uid);
}
SCALAR(uid, 4, decode_uid);

TYPE(permissions, .size = 2, .radix = RADIX_OCTAL);

static const struct constants mode_bits = {
    NAMES(NAMED(S_ISUID, S_ISUID), NAMED(S_ISGID, S_ISGID), NAMED(S_ISVTX, S_ISVTX)),
    .field_mask = S_IFMT,
    .field = TABLE(nullptr,
                   NAMES(NAMED(S_IFREG, S_IFREG), NAMED(S_IFDIR, S_IFDIR), NAMED(S_IFLNK, S_IFLNK),
                         NAMED(S_IFCHR, S_IFCHR), NAMED(S_IFIFO, S_IFIFO),
                         NAMED(S_IFSOCK, S_IFSOCK), NAMED(S_IFBLK, S_IFBLK)))};

static void decode_file_mode(struct decoder *decoder, uint64_t mode) {
    if ((mode & S_IFMT) && !constant_find(mode_bits.field, mode & S_IFMT))
        emit_number(decoder, RADIX_OCTAL, mode);
    else
        emit(decoder,
             &(struct value){
                 .kind = VALUE_FLAGS, .radix = RADIX_OCTAL, .number = mode, .flags = &mode_bits});
}
SCALAR(file_mode, 2, decode_file_mode);

static void decode_device(struct decoder *decoder, uint64_t device) {
    emit_symbolic(decoder, RADIX_HEX, device);
    emit_syntax(decoder, "makedev(");
    decode_member(decoder, "major", &type_xint, major(device));
    emit_syntax(decoder, ", ");
    decode_member(decoder, "minor", &type_xint, minor(device));
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}
SCALAR(device, 8, decode_device);
SCALAR(device32, 4, decode_device);

static void decode_command(struct decoder *decoder, uint64_t value) {
    const struct arguments *arguments = decoder->arguments;
    const struct commands *commands = arguments->signature->commands;
    if (arguments->command)
        emit_constant(decoder, RADIX_HEX, value, arguments->command->name);
    else
        emit_unknown(decoder, commands->wide ? arguments->value : value, commands->unknown);
}
SCALAR(command, 4, decode_command);
