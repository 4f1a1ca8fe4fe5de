// The ioctls of terminals, in the generic layout that most architectures share.
#include "syscalls/calls/ioctl.h"
#include "syscalls/calls/spelling.h"

#include <asm/termbits.h>

static FLAGS(input_modes, 4, nullptr, NAMED(IGNBRK, 0x1), NAMED(BRKINT, 0x2), NAMED(IGNPAR, 0x4),
             NAMED(PARMRK, 0x8), NAMED(INPCK, 0x10), NAMED(ISTRIP, 0x20), NAMED(INLCR, 0x40),
             NAMED(IGNCR, 0x80), NAMED(ICRNL, 0x100), NAMED(IUCLC, 0x200), NAMED(IXON, 0x400),
             NAMED(IXANY, 0x800), NAMED(IXOFF, 0x1000), NAMED(IMAXBEL, 0x2000),
             NAMED(IUTF8, 0x4000));
static FLAGS(output_modes, 4, nullptr, NAMED(OPOST, 0x1), NAMED(OLCUC, 0x2), NAMED(ONLCR, 0x4),
             NAMED(OCRNL, 0x8), NAMED(ONOCR, 0x10), NAMED(ONLRET, 0x20), NAMED(OFILL, 0x40),
             NAMED(OFDEL, 0x80));
static FLAGS(control_modes, 4, nullptr, NAMED(CSTOPB, 0x40), NAMED(CREAD, 0x80),
             NAMED(PARENB, 0x100), NAMED(PARODD, 0x200), NAMED(HUPCL, 0x400), NAMED(CLOCAL, 0x800),
             NAMED(CMSPAR, 0x40000000), NAMED(CRTSCTS, 0x80000000));
static FLAGS(local_modes, 4, nullptr, NAMED(ISIG, 0x1), NAMED(ICANON, 0x2), NAMED(XCASE, 0x4),
             NAMED(ECHO, 0x8), NAMED(ECHOE, 0x10), NAMED(ECHOK, 0x20), NAMED(ECHONL, 0x40),
             NAMED(NOFLSH, 0x80), NAMED(IEXTEN, 0x8000), NAMED(ECHOCTL, 0x200),
             NAMED(ECHOPRT, 0x400), NAMED(ECHOKE, 0x800), NAMED(FLUSHO, 0x1000),
             NAMED(PENDIN, 0x4000), NAMED(TOSTOP, 0x100), NAMED(EXTPROC, 0x10000));
static ENUM(delay_of_newline, 4, nullptr, NAMED(NL0, NL0), NAMED(NL1, NL1));
static ENUM(delay_of_return, 4, nullptr, NAMED(CR0, CR0), NAMED(CR1, CR1), NAMED(CR2, CR2),
            NAMED(CR3, CR3));
static ENUM(delay_of_tab, 4, nullptr, NAMED(TAB0, TAB0), NAMED(TAB1, TAB1), NAMED(TAB2, TAB2),
            NAMED(XTABS, XTABS));
static ENUM(delay_of_backspace, 4, nullptr, NAMED(BS0, BS0), NAMED(BS1, BS1));
static ENUM(delay_of_vertical_tab, 4, nullptr, NAMED(VT0, VT0), NAMED(VT1, VT1));
static ENUM(delay_of_form_feed, 4, nullptr, NAMED(FF0, FF0), NAMED(FF1, FF1));
static ENUM(character_size, 4, nullptr, NAMED(CS5, CS5), NAMED(CS6, CS6), NAMED(CS7, CS7),
            NAMED(CS8, CS8));
static ENUM(baud_rate, 4, "B???", NAMED(B0, 0), NAMED(B50, 1), NAMED(B75, 2), NAMED(B110, 3),
            NAMED(B134, 4), NAMED(B150, 5), NAMED(B200, 6), NAMED(B300, 7), NAMED(B600, 8),
            NAMED(B1200, 9), NAMED(B1800, 10), NAMED(B2400, 11), NAMED(B4800, 12), NAMED(B9600, 13),
            NAMED(B19200, 14), NAMED(B38400, 15), NAMED(BOTHER, 0x1000), NAMED(B57600, 0x1001),
            NAMED(B115200, 0x1002), NAMED(B230400, 0x1003), NAMED(B460800, 0x1004),
            NAMED(B500000, 0x1005), NAMED(B576000, 0x1006), NAMED(B921600, 0x1007),
            NAMED(B1000000, 0x1008), NAMED(B1152000, 0x1009), NAMED(B1500000, 0x100a),
            NAMED(B2000000, 0x100b), NAMED(B2500000, 0x100c), NAMED(B3000000, 0x100d),
            NAMED(B3500000, 0x100e), NAMED(B4000000, 0x100f));
static ENUM(line_discipline, 1, "N_???", NAMED(N_TTY, 0), NAMED(N_SLIP, 1), NAMED(N_MOUSE, 2),
            NAMED(N_PPP, 3), NAMED(N_STRIP, 4), NAMED(N_AX25, 5), NAMED(N_X25, 6),
            NAMED(N_6PACK, 7), NAMED(N_MASC, 8), NAMED(N_R3964, 9), NAMED(N_PROFIBUS_FDL, 10),
            NAMED(N_IRDA, 11), NAMED(N_SMSBLOCK, 12), NAMED(N_HDLC, 13), NAMED(N_SYNC_PPP, 14),
            NAMED(N_HCI, 15), NAMED(N_GIGASET_M101, 16), NAMED(N_SLCAN, 17), NAMED(N_PPS, 18),
            NAMED(N_V253, 19), NAMED(N_CAIF, 20), NAMED(N_GSM0710, 21), NAMED(N_TI_WL, 22),
            NAMED(N_TRACESINK, 23), NAMED(N_TRACEROUTER, 24), NAMED(N_NCI, 25),
            NAMED(N_SPEAKUP, 26), NAMED(N_NULL, 27));

static TYPE(character_name, .size = 1, .value_kind = VALUE_CONSTANT, .options = VALUE_ALWAYS_NAMED,
            .constants = TABLE(nullptr,
                               NAMES(NAMED(VINTR, 0), NAMED(VQUIT, 1), NAMED(VERASE, 2),
                                     NAMED(VKILL, 3), NAMED(VEOF, 4), NAMED(VTIME, 5),
                                     NAMED(VMIN, 6), NAMED(VSWTC, 7), NAMED(VSTART, 8),
                                     NAMED(VSTOP, 9), NAMED(VSUSP, 10), NAMED(VEOL, 11),
                                     NAMED(VREPRINT, 12), NAMED(VDISCARD, 13), NAMED(VWERASE, 14),
                                     NAMED(VLNEXT, 15), NAMED(VEOL2, 16))));
static ENUM(flow_action, LONG, "TC???", NAMED(TCOOFF, 0), NAMED(TCOON, 1), NAMED(TCIOFF, 2),
            NAMED(TCION, 3));
static ENUM(flushed_queue, LONG, "TC???", NAMED(TCIFLUSH, 0), NAMED(TCOFLUSH, 1),
            NAMED(TCIOFLUSH, 2));
static FLAGS(modem_lines, 4, "TIOCM_???", NAMED(TIOCM_LE, 0x1), NAMED(TIOCM_DTR, 0x2),
             NAMED(TIOCM_RTS, 0x4), NAMED(TIOCM_ST, 0x8), NAMED(TIOCM_SR, 0x10),
             NAMED(TIOCM_CTS, 0x20), NAMED(TIOCM_CAR, 0x40), NAMED(TIOCM_RNG, 0x80),
             NAMED(TIOCM_DSR, 0x100), NAMED(TIOCM_OUT1, 0x2000), NAMED(TIOCM_OUT2, 0x4000),
             NAMED(TIOCM_LOOP, 0x8000));

// An empty set of modes is shown as nothing at all.
static void decode_modes(struct decoder *decoder, const struct type *type, uint64_t modes) {
    if (modes) {
        decode_scalar(decoder, type, modes);
    } else {
        emit_mark(decoder, VALUE_UNION);
        emit_mark(decoder, VALUE_END);
    }
}

static void decode_iflag(struct decoder *decoder, uint64_t modes) {
    decode_modes(decoder, &type_input_modes, modes);
}

static void decode_lflag(struct decoder *decoder, uint64_t modes) {
    decode_modes(decoder, &type_local_modes, modes);
}

static void decode_oflag(struct decoder *decoder, uint64_t modes) {
    open_union(decoder, modes);
    decode_scalar(decoder, &type_delay_of_newline, modes & NLDLY);
    decode_scalar(decoder, &type_delay_of_return, modes & CRDLY);
    decode_scalar(decoder, &type_delay_of_tab, modes & TABDLY);
    decode_scalar(decoder, &type_delay_of_backspace, modes & BSDLY);
    decode_scalar(decoder, &type_delay_of_vertical_tab, modes & VTDLY);
    decode_scalar(decoder, &type_delay_of_form_feed, modes & FFDLY);
    decode_modes(decoder, &type_output_modes,
                 modes & ~(uint64_t)(NLDLY | CRDLY | TABDLY | BSDLY | VTDLY | FFDLY));
    emit_mark(decoder, VALUE_END);
}

static void decode_cflag(struct decoder *decoder, uint64_t modes) {
    open_union(decoder, modes);
    decode_scalar(decoder, &type_baud_rate, modes & CBAUD);
    if (modes & CIBAUD) {
        emit_mark(decoder, VALUE_PHRASE);
        decode_member(decoder, "input_speed", &type_baud_rate, (modes & CIBAUD) >> IBSHIFT);
        emit_syntax(decoder, "<<");
        label(decoder, "shift");
        emit_constant(decoder, RADIX_HEX, IBSHIFT, "IBSHIFT");
        emit_mark(decoder, VALUE_END);
    }
    decode_scalar(decoder, &type_character_size, modes & CSIZE);
    decode_modes(decoder, &type_control_modes, modes & ~(uint64_t)(CBAUD | CIBAUD | CSIZE));
    emit_mark(decoder, VALUE_END);
}

static void decode_characters(struct decoder *decoder, struct bytes characters) {
    emit_mark(decoder, VALUE_ARRAY);
    for (size_t i = 0; i < characters.size; i++) {
        open_indexed(decoder, &type_character_name, i);
        decode_object(decoder, &type_xchar, characters.data + i);
        emit_mark(decoder, VALUE_END);
    }
    emit_mark(decoder, VALUE_END);
}

static SCALAR(iflag, 4, decode_iflag);
static SCALAR(oflag, 4, decode_oflag);
static SCALAR(cflag, 4, decode_cflag);
static SCALAR(lflag, 4, decode_lflag);
static RECORD(characters, NCCS, decode_characters);

static SCALAR(short_iflag, 2, decode_iflag);
static SCALAR(short_oflag, 2, decode_oflag);
static SCALAR(short_cflag, 2, decode_cflag);
static SCALAR(short_lflag, 2, decode_lflag);
static RECORD(few_characters, 8, decode_characters);
static STRUCT(termio, 18, MEMBER(c_iflag, short_iflag, 0), MEMBER(c_oflag, short_oflag, 2),
              MEMBER(c_cflag, short_cflag, 4), MEMBER(c_lflag, short_lflag, 6),
              MINOR(c_line, line_discipline, 8), MINOR(c_cc, few_characters, 9));

static void decode_typed(struct decoder *decoder, struct bytes character) {
    emit_string(decoder, character.data, 1, 0);
}
static RECORD(typed, 1, decode_typed);

#define TERMIOS_MEMBERS                                                                            \
    MEMBER(c_iflag, iflag, 0), MEMBER(c_oflag, oflag, 4), MEMBER(c_cflag, cflag, 8),               \
        MEMBER(c_lflag, lflag, 12), MINOR(c_line, line_discipline, 16),                            \
        MINOR(c_cc, characters, 17)
static STRUCT(termios, 36, TERMIOS_MEMBERS);
static STRUCT(termios2, 44, TERMIOS_MEMBERS, MINOR(c_ispeed, uint, 36), MINOR(c_ospeed, uint, 40));
static STRUCT(winsize, 8, MEMBER(ws_row, ushort, 0), MEMBER(ws_col, ushort, 2),
              MEMBER(ws_xpixel, ushort, 4), MEMBER(ws_ypixel, ushort, 6));

const struct commands terminal_requests = {
    .more = &file_requests,
    COMMANDS(COMMAND(TCGETS, 0x5401, ARGS(OUT(argp, termios))),
             COMMAND(SNDCTL_TMR_START or TCSETS, 0x5402, ARGS(IN(argp, termios))),
             COMMAND(SNDCTL_TMR_STOP or TCSETSW, 0x5403, ARGS(IN(argp, termios))),
             COMMAND(SNDCTL_TMR_CONTINUE or TCSETSF, 0x5404, ARGS(IN(argp, termios))),
             COMMAND(TIOCSCTTY, 0x540e, ARGS(ARG(arg, int))),
             COMMAND(TIOCGPGRP, 0x540f, ARGS(OUT(argp, pgid))),
             COMMAND(TIOCSPGRP, 0x5410, ARGS(IN(argp, pgid))),
             COMMAND(TIOCGWINSZ, 0x5413, ARGS(OUT(argp, winsize))),
             COMMAND(TIOCSWINSZ, 0x5414, ARGS(IN(argp, winsize))),
             COMMAND(TCGETS2, 0x802c542a, ARGS(OUT(argp, termios2))),
             COMMAND(TCSETS2, 0x402c542b, ARGS(IN(argp, termios2))),
             COMMAND(TCSETSW2, 0x402c542c, ARGS(IN(argp, termios2))),
             COMMAND(TCSETSF2, 0x402c542d, ARGS(IN(argp, termios2))),
             COMMAND(TIOCGPTN, 0x80045430, ARGS(OUT(argp, int))),
             COMMAND(TIOCSPTLCK, 0x40045431, ARGS(IN(lock, int))),
             COMMAND(TCGETA, 0x5405, ARGS(OUT(argp, termio))),
             COMMAND(TCSETA, 0x5406, ARGS(IN(argp, termio))),
             COMMAND(TCSETAW, 0x5407, ARGS(IN(argp, termio))),
             COMMAND(TCSETAF, 0x5408, ARGS(IN(argp, termio))),
             COMMAND(TCSBRK, 0x5409, ARGS(ARG(arg, int))),
             COMMAND(TCSBRKP, 0x5425, ARGS(ARG(arg, int))),
             COMMAND(TCXONC, 0x540a, ARGS(ARG(arg, flow_action))),
             COMMAND(TCFLSH, 0x540b, ARGS(ARG(arg, flushed_queue))),
             COMMAND(TIOCSTI, 0x5412, ARGS(IN(argp, typed))),
             COMMAND(TIOCMGET, 0x5415, ARGS(OUT(argp, modem_lines))),
             COMMAND(TIOCMBIS, 0x5416, ARGS(IN(argp, modem_lines))),
             COMMAND(TIOCMBIC, 0x5417, ARGS(IN(argp, modem_lines))),
             COMMAND(TIOCMSET, 0x5418, ARGS(IN(argp, modem_lines))),
             COMMAND(TIOCPKT, 0x5420, ARGS(IN(mode, int))),
             COMMAND(TIOCGSID, 0x5429, ARGS(OUT(argp, pgid))),
             COMMAND(TIOCOUTQ, 0x5411, ARGS(OUT(argp, int))),
             COMMAND(TIOCGSOFTCAR, 0x5419, ARGS(OUT(argp, int))),
             COMMAND(TIOCGETD, 0x5424, ARGS(OUT(argp, int))),
             COMMAND(TIOCGDEV, 0x80045432, ARGS(OUT(argp, int))),
             COMMAND(TIOCGEXCL, 0x80045440, ARGS(OUT(argp, int))),
             COMMAND(TIOCSSOFTCAR, 0x541a, ARGS(IN(argp, int))),
             COMMAND(TIOCSETD, 0x5423, ARGS(IN(argp, int))),
             COMMAND(TIOCGLCKTRMIOS, 0x5456, ARGS(OUT(argp, termios))),
             COMMAND(TIOCSLCKTRMIOS, 0x5457, ARGS(IN(argp, termios))), COMMAND(TIOCEXCL, 0x540c),
             COMMAND(TIOCNXCL, 0x540d), COMMAND(TIOCCONS, 0x541d), COMMAND(TIOCSSERIAL, 0x541f),
             COMMAND(TIOCNOTTY, 0x5422), COMMAND(TIOCSBRK, 0x5427), COMMAND(TIOCCBRK, 0x5428),
             COMMAND(TIOCVHANGUP, 0x5437), COMMAND(TIOCGPTPEER, 0x5441, RETURNS(new_fd), OPAQUE),
             COMMAND(TIOCLINUX, 0x541c, OPAQUE), COMMAND(TIOCGSERIAL, 0x541e, OPAQUE),
             COMMAND(TIOCGRS485, 0x542e, OPAQUE), COMMAND(TIOCSRS485, 0x542f, OPAQUE),
             COMMAND(TCGETX, 0x5432, OPAQUE), COMMAND(TCSETX, 0x5433, OPAQUE),
             COMMAND(TCSETXF, 0x5434, OPAQUE), COMMAND(TCSETXW, 0x5435, OPAQUE),
             COMMAND(TIOCSIG, 0x40045436, OPAQUE), COMMAND(TIOCGPKT, 0x80045438, OPAQUE),
             COMMAND(TIOCGPTLCK, 0x80045439, OPAQUE), COMMAND(TIOCGISO7816, 0x80285442, OPAQUE),
             COMMAND(TIOCSISO7816, 0xc0285443, OPAQUE), COMMAND(TIOCSERCONFIG, 0x5453, OPAQUE),
             COMMAND(TIOCSERGWILD, 0x5454, OPAQUE), COMMAND(TIOCSERSWILD, 0x5455, OPAQUE),
             COMMAND(TIOCSERGSTRUCT, 0x5458, OPAQUE), COMMAND(TIOCSERGETLSR, 0x5459, OPAQUE),
             COMMAND(TIOCSERGETMULTI, 0x545a, OPAQUE), COMMAND(TIOCSERSETMULTI, 0x545b, OPAQUE),
             COMMAND(TIOCMIWAIT, 0x545c, OPAQUE), COMMAND(TIOCGICOUNT, 0x545d, OPAQUE))};
