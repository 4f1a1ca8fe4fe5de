// Device control.
#include "syscalls/calls/ioctl.h"
#include "syscalls/calls/layouts.h"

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

static size_t dumped_size(const struct decoder *decoder) {
    return decoder->options.unabbreviated ? _IOC_SIZE(argument(decoder, 1)) : 0;
}

static void follow_input(struct decoder *decoder, uint64_t address, uint64_t) {
    if (!dumped_size(decoder))
        emit_number(decoder, RADIX_HEX, address);
    else if (_IOC_DIR(argument(decoder, 1)) != _IOC_READ)
        decode_pointee(decoder, &type_binary, address, dumped_size(decoder));
}

static void follow_output(struct decoder *decoder, uint64_t address, uint64_t) {
    unsigned direction = _IOC_DIR(argument(decoder, 1));
    if (!dumped_size(decoder) || direction == _IOC_WRITE)
        return;
    if (direction != _IOC_READ) {
        size_t needed = MIN(dumped_size(decoder), (size_t)decoder->options.string_limit + 1);
        if (!fetch_earlier(decoder, address, needed))
            return;
        label(decoder, nullptr);
        emit_mark(decoder, VALUE_CHANGED);
    }
    decode_pointee(decoder, &type_binary, address, dumped_size(decoder));
}

// No step can take its size from the request, so with -v this copies all that may be shown.
static void plan_dump(struct capture_step *step, const struct detail *detail) {
    plan_bytes(step,
               detail->unabbreviated ? (uint16_t)MIN(detail->string_limit, _IOC_SIZEMASK) + 1 : 0);
}
POINTER(request_input, follow_input, .plan = plan_dump);
POINTER(request_output, follow_output, .plan = plan_dump);

static const struct commands requests = {
    .selector = 1,
    .more = &terminal_requests,
    GENERIC,
    COMMANDS(COMMAND(FIONREAD, 0x541b, ARGS(OUT(argp, int))),
             COMMAND(FIONBIO, 0x5421, ARGS(IN(argp, int))), COMMAND(FIONCLEX, 0x5450),
             COMMAND(FIOCLEX, 0x5451), COMMAND(FIOASYNC, 0x5452, ARGS(IN(argp, int))))};

SYSCALL(ioctl, CLASS_DESC, ARGS(ARG(fd, fd), ARG(op, request)), SWITCH(requests));
