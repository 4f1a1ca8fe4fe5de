// The older interface for asynchronous input and output.
#include "syscalls/calls/layouts.h"

enum operation { READ, WRITE, POLL = 5, READ_VECTOR = 7, WRITE_VECTOR };
enum { BLOCK_SIZE = 64, OPERATION_AT = 16, FLAGS_AT = 56, SIGNALS_FD = 1, HAS_PRIORITY = 2 };

static TYPE(operation, .size = 2, .value_kind = VALUE_CONSTANT,
            .constants = TABLE("IOCB_CMD_???",
                               NAMES(NAMED(IOCB_CMD_PREAD, 0), NAMED(IOCB_CMD_PWRITE, 1),
                                     NAMED(IOCB_CMD_FSYNC, 2), NAMED(IOCB_CMD_FDSYNC, 3),
                                     NAMED(IOCB_CMD_PREADX, 4), NAMED(IOCB_CMD_POLL, 5),
                                     NAMED(IOCB_CMD_NOOP, 6), NAMED(IOCB_CMD_PREADV, 7),
                                     NAMED(IOCB_CMD_PWRITEV, 8))));
static FLAGS(block_flags, 4, "IOCB_FLAG_???", NAMED(IOCB_FLAG_RESFD, 0x1),
             NAMED(IOCB_FLAG_IOPRIO, 0x2));
static STRUCT(event, 32, MEMBER(data, xint64, 0), MEMBER(obj, xint64, 8), MEMBER(res, int64, 16),
              MEMBER(res2, int64, 24));

static void decode_priority(struct decoder *decoder, uint64_t priority) {
    bool has_class = load(decoder->record + FLAGS_AT, sizeof(uint32_t)) & HAS_PRIORITY;
    if (has_class)
        decode_io_priority(decoder, RADIX_HEX, priority);
    else
        decode_scalar(decoder, &type_short, priority);
}
static SCALAR(priority, 2, decode_priority);

WHEN_SET(has_key, 8, 4, UINT32_MAX)
WHEN_SET(has_transfer_flags, 12, 4, UINT32_MAX)
WHEN_SET(has_priority, 18, 2, UINT16_MAX)
static TYPE(block_header, .kind = TYPE_STRUCT, .size = BLOCK_SIZE, .holds_descriptors = true,
            MEMBERS(MEMBER(aio_data, xint64, 0), MEMBER(aio_key, uint, 8, .when = has_key),
                    MEMBER(aio_rw_flags, transfer_flags, 12, .when = has_transfer_flags),
                    MEMBER(aio_lio_opcode, operation, 16),
                    MEMBER(aio_reqprio, priority, 18, .when = has_priority),
                    MEMBER(aio_fildes, fd, 20)));

// False if the operation has no operands.
static bool decode_operands(struct decoder *decoder, const char *block) {
    uint64_t operation = load(block + OPERATION_AT, sizeof(uint16_t));
    uint64_t buffer = load(block + 24, sizeof(uint64_t));
    uint64_t size = load(block + 32, sizeof(uint64_t));
    label(decoder, "aio_buf");
    switch (operation) {
    case POLL:
        decode_scalar(decoder, &type_wide_poll_events, buffer);
        return true;
    case READ:
        emit_number(decoder, RADIX_HEX, buffer);
        break;
    case WRITE:
        decode_pointee(decoder, &type_buffer, buffer, size);
        break;
    case READ_VECTOR:
        decode_array(decoder, &type_bare_iovec, buffer, size);
        break;
    case WRITE_VECTOR:
        decode_iovecs(decoder, buffer, size, UINT64_MAX);
        break;
    default:
        label(decoder, nullptr);
        return false;
    }
    if (operation <= WRITE)
        decode_member(decoder, "aio_nbytes", &type_uint64, size);
    decode_member(decoder, "aio_offset", &type_int64, load(block + 40, sizeof(int64_t)));
    return true;
}

static void decode_block(struct decoder *decoder, struct bytes block) {
    uint64_t flags = load(block.data + FLAGS_AT, sizeof(uint32_t));
    uint64_t fd = load(block.data + FLAGS_AT + sizeof(uint32_t), sizeof(uint32_t));
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, type_block_header.members, block.data);
    if (decode_operands(decoder, block.data)) {
        decode_nonzero_member(decoder, "aio_flags", &type_block_flags, flags);
        if (fd || (flags & SIGNALS_FD))
            decode_member(decoder, "aio_resfd", flags & SIGNALS_FD ? &type_fd : &type_xint, fd);
    }
    emit_mark(decoder, VALUE_END);
}
static RECORD(block, BLOCK_SIZE, decode_block);

static void decode_block_pointer(struct decoder *decoder, uint64_t address) {
    decode_pointee(decoder, &type_block, address, 1);
}
static SCALAR(block_pointer, LONG, decode_block_pointer);

static void follow_blocks(struct decoder *decoder, uint64_t address, uint64_t count) {
    if (count >> (8 * word_size(decoder) - 1))
        emit_address(decoder, address);
    else
        decode_array(decoder, &type_block_pointer, address, count);
}
static POINTER(blocks, follow_blocks, .holds_descriptors = true);

#define CONTEXT ARG(ctx_id, address)
#define EVENT_ARGS CONTEXT, ARG(min_nr, long), ARG(nr, long), OUT(events, event, BY_RESULT(2))

SYSCALL(io_setup, CLASS_MEMORY, FAILS(EAGAIN, ENOMEM),
        ARGS(ARG(nr_events, uint), OUT(ctx_idp, address)));
SYSCALL(io_destroy, CLASS_MEMORY, ARGS(CONTEXT));
SYSCALL(io_submit, 0, FAILS(EAGAIN), ARGS(CONTEXT, ARG(nr, long), IN(iocbpp, blocks, BY_ARG(1))));
SYSCALL(io_cancel, 0, FAILS(EAGAIN),
        ARGS(CONTEXT, IN(iocb, block_header), OUT(result, event, .unproven = true)));
SYSCALL(io_getevents, 0, FAILS(EINTR), ARGS(EVENT_ARGS, IN(timeout, timespec)));
SYSCALL(io_pgetevents, 0, FAILS(EINTR),
        ARGS(EVENT_ARGS, IN(timeout, timespec), IN(sig, mask_reference)));
SYSCALL(io_pgetevents_time64, 0, FAILS(EINTR),
        ARGS(EVENT_ARGS, IN(timeout, timespec64), IN(sig, mask_reference)));
