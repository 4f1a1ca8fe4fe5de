// Device control.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

#include <linux/ioctl.h>

static FLAGS(direction, 4, "_IOC_???", NAMED(_IOC_NONE, _IOC_NONE), NAMED(_IOC_READ, _IOC_READ),
             NAMED(_IOC_WRITE, _IOC_WRITE));

static void decode_request(struct decoder *decoder, uint64_t request) {
    if (decoder->arguments->command) {
        decode_scalar(decoder, &type_command, request);
        return;
    }
    emit_symbolic(decoder, RADIX_HEX, request);
    emit_syntax(decoder, "_IOC(");
    decode_member(decoder, "dir", &type_direction, _IOC_DIR(request));
    emit_syntax(decoder, ", ");
    decode_member(decoder, "type", &type_xint, _IOC_TYPE(request));
    emit_syntax(decoder, ", ");
    decode_member(decoder, "nr", &type_xint, _IOC_NR(request));
    emit_syntax(decoder, ", ");
    decode_member(decoder, "size", &type_xint, _IOC_SIZE(request));
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}
static SCALAR(request, 4, decode_request);

static const struct commands requests = {
    .selector = 1,
    .more = &terminal_requests,
    ARGS(ARG(argp, xlong)),
    COMMANDS(COMMAND(FIONREAD, 0x541b, ARGS(OUT(argp, int))),
             COMMAND(FIONBIO, 0x5421, ARGS(IN(argp, int))), COMMAND(FIONCLEX, 0x5450),
             COMMAND(FIOCLEX, 0x5451), COMMAND(FIOASYNC, 0x5452, ARGS(IN(argp, int))),
             COMMAND(BTRFS_IOC_CLONE or FICLONE, 0x40049409, ARGS(ARG(src_fd, int))))};

SYSCALL(ioctl, CLASS_DESC, ARGS(ARG(fd, fd), ARG(op, request)), SWITCH(requests));
