// Registering files, buffers and settings with an io_uring.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

#define BY_RING_INDEX 0x80000000U

static TYPE(
    ring_operation, .size = 1, .value_kind = VALUE_CONSTANT,
    .constants = TABLE("IORING_OP_???",
                       NAMES(NAMED(IORING_OP_NOP, 0), NAMED(IORING_OP_READV, 1),
                             NAMED(IORING_OP_WRITEV, 2), NAMED(IORING_OP_FSYNC, 3),
                             NAMED(IORING_OP_READ_FIXED, 4), NAMED(IORING_OP_WRITE_FIXED, 5),
                             NAMED(IORING_OP_POLL_ADD, 6), NAMED(IORING_OP_POLL_REMOVE, 7),
                             NAMED(IORING_OP_SYNC_FILE_RANGE, 8), NAMED(IORING_OP_SENDMSG, 9),
                             NAMED(IORING_OP_RECVMSG, 10), NAMED(IORING_OP_TIMEOUT, 11),
                             NAMED(IORING_OP_TIMEOUT_REMOVE, 12), NAMED(IORING_OP_ACCEPT, 13),
                             NAMED(IORING_OP_ASYNC_CANCEL, 14), NAMED(IORING_OP_LINK_TIMEOUT, 15),
                             NAMED(IORING_OP_CONNECT, 16), NAMED(IORING_OP_FALLOCATE, 17),
                             NAMED(IORING_OP_OPENAT, 18), NAMED(IORING_OP_CLOSE, 19),
                             NAMED(IORING_OP_FILES_UPDATE, 20), NAMED(IORING_OP_STATX, 21),
                             NAMED(IORING_OP_READ, 22), NAMED(IORING_OP_WRITE, 23),
                             NAMED(IORING_OP_FADVISE, 24), NAMED(IORING_OP_MADVISE, 25),
                             NAMED(IORING_OP_SEND, 26), NAMED(IORING_OP_RECV, 27),
                             NAMED(IORING_OP_OPENAT2, 28), NAMED(IORING_OP_EPOLL_CTL, 29),
                             NAMED(IORING_OP_SPLICE, 30), NAMED(IORING_OP_PROVIDE_BUFFERS, 31),
                             NAMED(IORING_OP_REMOVE_BUFFERS, 32), NAMED(IORING_OP_TEE, 33),
                             NAMED(IORING_OP_SHUTDOWN, 34), NAMED(IORING_OP_RENAMEAT, 35),
                             NAMED(IORING_OP_UNLINKAT, 36), NAMED(IORING_OP_MKDIRAT, 37),
                             NAMED(IORING_OP_SYMLINKAT, 38), NAMED(IORING_OP_LINKAT, 39),
                             NAMED(IORING_OP_MSG_RING, 40), NAMED(IORING_OP_FSETXATTR, 41),
                             NAMED(IORING_OP_SETXATTR, 42), NAMED(IORING_OP_FGETXATTR, 43),
                             NAMED(IORING_OP_GETXATTR, 44), NAMED(IORING_OP_SOCKET, 45),
                             NAMED(IORING_OP_URING_CMD, 46), NAMED(IORING_OP_SEND_ZC, 47),
                             NAMED(IORING_OP_SENDMSG_ZC, 48), NAMED(IORING_OP_READ_MULTISHOT, 49),
                             NAMED(IORING_OP_WAITID, 50), NAMED(IORING_OP_FUTEX_WAIT, 51),
                             NAMED(IORING_OP_FUTEX_WAKE, 52), NAMED(IORING_OP_FUTEX_WAITV, 53),
                             NAMED(IORING_OP_FIXED_FD_INSTALL, 54), NAMED(IORING_OP_FTRUNCATE, 55),
                             NAMED(IORING_OP_BIND, 56), NAMED(IORING_OP_LISTEN, 57),
                             NAMED(IORING_OP_RECV_ZC, 58), NAMED(IORING_OP_EPOLL_WAIT, 59),
                             NAMED(IORING_OP_READV_FIXED, 60), NAMED(IORING_OP_WRITEV_FIXED, 61),
                             NAMED(IORING_OP_PIPE, 62), NAMED(IORING_OP_NOP128, 63),
                             NAMED(IORING_OP_URING_CMD128, 64))));
static FLAGS(support, 2, "IO_URING_OP_???", NAMED(IO_URING_OP_SUPPORTED, 0x1));
static FLAGS(entry_flags, 1, "IOSQE_???", NAMED(IOSQE_FIXED_FILE, 0x1), NAMED(IOSQE_IO_DRAIN, 0x2),
             NAMED(IOSQE_IO_LINK, 0x4), NAMED(IOSQE_IO_HARDLINK, 0x8), NAMED(IOSQE_ASYNC, 0x10),
             NAMED(IOSQE_BUFFER_SELECT, 0x20), NAMED(IOSQE_CQE_SKIP_SUCCESS, 0x40));
static FLAGS(resource_flags, 4, "IORING_RSRC_REGISTER_???",
             NAMED(IORING_RSRC_REGISTER_SPARSE, 0x1));
static FLAGS(cancel_flags, 4, "IORING_ASYNC_CANCEL_???", NAMED(IORING_ASYNC_CANCEL_ALL, 0x1),
             NAMED(IORING_ASYNC_CANCEL_FD, 0x2), NAMED(IORING_ASYNC_CANCEL_ANY, 0x4),
             NAMED(IORING_ASYNC_CANCEL_FD_FIXED, 0x8), NAMED(IORING_ASYNC_CANCEL_USERDATA, 0x10),
             NAMED(IORING_ASYNC_CANCEL_OP, 0x20));
static FLAGS(clone_flags, 4, "IORING_REGISTER_???", NAMED(IORING_REGISTER_SRC_REGISTERED, 0x1),
             NAMED(IORING_REGISTER_DST_REPLACE, 0x2));
static ENUM(restricted, 2, "IORING_RESTRICTION_???", NAMED(IORING_RESTRICTION_REGISTER_OP, 0),
            NAMED(IORING_RESTRICTION_SQE_OP, 1), NAMED(IORING_RESTRICTION_SQE_FLAGS_ALLOWED, 2),
            NAMED(IORING_RESTRICTION_SQE_FLAGS_REQUIRED, 3));
static ENUM(napi_operation, 1, "IO_URING_NAPI_???", NAMED(IO_URING_NAPI_REGISTER_OP, 0),
            NAMED(IO_URING_NAPI_STATIC_ADD_ID, 1), NAMED(IO_URING_NAPI_STATIC_DEL_ID, 2));
static ENUM(napi_tracking, 4, "IO_URING_NAPI_TRACKING_???",
            NAMED(IO_URING_NAPI_TRACKING_DYNAMIC, 0), NAMED(IO_URING_NAPI_TRACKING_STATIC, 1),
            NAMED(IO_URING_NAPI_TRACKING_INACTIVE, 255));
static TYPE(worker_kind, .size = 4, .value_kind = VALUE_CONSTANT,
            .constants = TABLE("IO_WQ_???", NAMES(NAMED(IO_WQ_BOUND, 0), NAMED(IO_WQ_UNBOUND, 1))));

SPARES(two_bytes, xchar, 2);
SPARES(seven_bytes, xchar, 7);
SPARES(three_words, xint, 12);
SPARES(five_words, xint, 20);
SPARES(eight_words, xint, 32);
SPARES(three_quads, xint64, 24);

static const struct commands operations;

static void decode_operation(struct decoder *decoder, uint64_t operation) {
    open_union(decoder, operation);
    decode_scalar(decoder, &type_command, operation & ~BY_RING_INDEX);
    if (operation & BY_RING_INDEX)
        emit_constant(decoder, RADIX_HEX, BY_RING_INDEX, "IORING_REGISTER_USE_REGISTERED_RING");
    emit_mark(decoder, VALUE_END);
}
static SCALAR(operation, 4, decode_operation);

static void decode_ring(struct decoder *decoder, uint64_t ring) {
    decode_scalar(decoder, argument(decoder, 1) & BY_RING_INDEX ? &type_uint : &type_fd, ring);
}
static SCALAR(ring, 4, decode_ring, .holds_descriptors = true);

static void decode_slot(struct decoder *decoder, uint64_t fd) {
    if ((int)fd == -2)
        emit_constant(decoder, RADIX_SIGNED, fd, "IORING_REGISTER_FILES_SKIP");
    else
        decode_scalar(decoder, &type_fd, fd);
}
static SCALAR(slot, 4, decode_slot, .radix = RADIX_SIGNED, .holds_descriptors = true);

static void decode_updated_files(struct decoder *decoder, uint64_t address) {
    decode_array(decoder, &type_slot, address, (uint32_t)argument(decoder, 3));
}
static SCALAR(updated_files, 8, decode_updated_files);

// The operations from REGISTER_FILES2 on: files, their update, buffers, and their update.
enum { FILES2 = 13, BUFFERS2 = 15, UPDATED_COUNT_AT = 24, RESOURCES_SIZE = 32 };

static bool updates(const struct decoder *decoder) {
    return (argument(decoder, 1) - FILES2) % 2;
}

static uint64_t resource_count(const struct decoder *decoder) {
    return load(decoder->record + (updates(decoder) ? UPDATED_COUNT_AT : 0), sizeof(uint32_t));
}

static void decode_resources(struct decoder *decoder, uint64_t address) {
    if (((uint32_t)argument(decoder, 1) & ~BY_RING_INDEX) >= BUFFERS2)
        decode_array(decoder, &type_bare_iovec, address, resource_count(decoder));
    else
        decode_array(decoder, updates(decoder) ? &type_slot : &type_fd, address,
                     resource_count(decoder));
}
static SCALAR(resources, 8, decode_resources);

static void decode_tags(struct decoder *decoder, uint64_t address) {
    decode_array(decoder, &type_xint64, address, resource_count(decoder));
}
static SCALAR(tags, 8, decode_tags);

#define DEEP_STRUCT(name, bytes, ...)                                                              \
    TYPE(name, .kind = TYPE_STRUCT, .size = (bytes), .follows_pointers = true,                     \
         .holds_descriptors = true, MEMBERS(__VA_ARGS__))
static DEEP_STRUCT(file_update, 16, MEMBER(offset, uint, 0), MEMBER(resv, spare32, 4),
                   MEMBER(fds, updated_files, 8));
static STRUCT(first_registration, RESOURCES_SIZE, MEMBER(nr, uint, 0),
              MEMBER(flags, resource_flags, 4), MEMBER(resv2, spare64, 8),
              MEMBER(data, resources, 16), MEMBER(tags, tags, 24));
static STRUCT(first_update, RESOURCES_SIZE, MEMBER(offset, uint, 0), MEMBER(resv, spare32, 4),
              MEMBER(data, resources, 8), MEMBER(tags, tags, 16), MEMBER(nr, uint, 24),
              MEMBER(resv2, spare32, 28));

static void follow_resources(struct decoder *decoder, uint64_t address, uint64_t size) {

    decode_growing(decoder, updates(decoder) ? &type_first_update : &type_first_registration,
                   address, size);
}
static POINTER(resource_request, follow_resources, .holds_descriptors = true);

enum { PROBE_HEADER = 16 };
static STRUCT(probed_operation, 8, MEMBER(op, ring_operation, 0), MEMBER(resv, spare8, 1),
              MEMBER(flags, support, 2), MEMBER(resv2, spare32, 4));

// The kernel takes only a probe that is all zeros, so what went in is not shown.
static void follow_probe(struct decoder *decoder, uint64_t address, uint64_t room) {
    const char *probe = fetch(decoder, address, PROBE_HEADER);
    if (!probe) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder,
                   FIELDS(MEMBER(last_op, ring_operation, 0), MEMBER(ops_len, uchar, 1),
                          MEMBER(resv, spare16, 2), MEMBER(resv2, three_words, 4)),
                   probe);
    label(decoder, "ops");
    decode_array(decoder, &type_probed_operation, address + PROBE_HEADER,
                 MIN(room, load(probe + 1, 1)));
    emit_mark(decoder, VALUE_END);
}
static POINTER(probe, follow_probe);

static void decode_hex_operation(struct decoder *decoder, uint64_t operation) {
    struct type in_hex = type_ring_operation;
    in_hex.radix = RADIX_HEX;
    decode_scalar(decoder, &in_hex, operation);
}
static SCALAR(hex_operation, 1, decode_hex_operation);

static void decode_restriction(struct decoder *decoder, struct bytes restriction) {
    uint64_t kind = load(restriction.data, sizeof(uint16_t));
    uint64_t operand = load(restriction.data + 2, 1);
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "opcode", &type_restricted, kind);
    if (kind == 0) {
        const struct command *command =
            commands_find(&operations, &(struct call){.args = {0, operand}});
        label(decoder, "register_op");
        if (command)
            emit_constant(decoder, RADIX_HEX, operand, command->name);
        else
            emit_unknown(decoder, operand, operations.unknown);
    } else if (kind == 1) {
        decode_member(decoder, "sqe_op", &type_hex_operation, operand);
    } else if (constant_find(type_restricted.constants, kind)) {
        decode_member(decoder, "sqe_flags", &type_entry_flags, operand);
    } else {
        emit_mark(decoder, VALUE_COMMENT);
        emit_syntax(decoder, "op: ");
        emit_number(decoder, RADIX_HEX, operand);
        emit_mark(decoder, VALUE_END);
    }
    decode_members(decoder, FIELDS(MEMBER(resv, spare8, 3), MEMBER(resv2, three_words, 4)),
                   restriction.data);
    emit_mark(decoder, VALUE_END);
}
static RECORD(restriction, 16, decode_restriction);

// `before => after`, or the address in place of what a failed call did not write.
static void decode_change(struct decoder *decoder, const struct type *type, uint64_t address) {
    const char *before = fetch_given(decoder, address, type->size);
    if (!before)
        return;
    decode_object(decoder, type, before);
    emit_mark(decoder, VALUE_CHANGED);
    const char *after = fetch_returned(decoder, address, type->size);
    if (after)
        decode_object(decoder, type, after);
    else
        emit_address(decoder, address);
}

static void decode_worker_counts(struct decoder *decoder, struct bytes counts) {
    emit_mark(decoder, VALUE_ARRAY);
    for (size_t i = 0; i < counts.size / sizeof(uint32_t); i++) {
        open_indexed(decoder, &type_worker_kind, i);
        decode_object(decoder, &type_uint, counts.data + i * sizeof(uint32_t));
        emit_mark(decoder, VALUE_END);
    }
    emit_mark(decoder, VALUE_END);
}
static RECORD(worker_counts, 8, decode_worker_counts);

static void follow_workers(struct decoder *decoder, uint64_t address, uint64_t) {
    decode_change(decoder, &type_worker_counts, address);
}
static POINTER(workers, follow_workers, .size = 8);

static void decode_napi_operand(struct decoder *decoder, uint64_t operand) {
    decode_scalar(decoder, decoder->record[5] ? &type_xint : &type_napi_tracking, operand);
}
static SCALAR(napi_operand, 4, decode_napi_operand);
static STRUCT(napi, 16, MEMBER(busy_poll_to, xint, 0), MEMBER(prefer_busy_poll, xchar, 4),
              MEMBER(opcode, napi_operation, 5), MEMBER(pad, two_bytes, 6),
              MEMBER(op_param, napi_operand, 8), MEMBER(resv, spare32, 12));

static void follow_napi(struct decoder *decoder, uint64_t address, uint64_t) {
    decode_change(decoder, &type_napi, address);
}
static POINTER(changed_napi, follow_napi, .size = 16);

static STRUCT(signed_time, 16, MEMBER(tv_sec, int64, 0), MEMBER(tv_nsec, int64, 8));

static DEEP_STRUCT(added_ring, 16, MEMBER(offset, uint, 0), MEMBER(resv, spare32, 4),
                   MEMBER(data, fd, 8));
static STRUCT(removed_ring, 16, MEMBER(offset, uint, 0), MEMBER(resv, spare32, 4),
              MEMBER(data, spare64, 8));
static STRUCT(buffer_ring, 40, MEMBER(ring_addr, address64, 0), MEMBER(ring_entries, uint, 8),
              MEMBER(bgid, ushort, 12), MEMBER(flags, xshort, 14), MEMBER(min_left, uint, 16),
              MEMBER(resv, five_words, 20));
static DEEP_STRUCT(cancellation, 64, MEMBER(addr, address64, 0), MEMBER(fd, fd, 8),
                   MEMBER(flags, cancel_flags, 12), MEMBER(timeout, signed_time, 16),
                   MEMBER(opcode, hex_operation, 32), MEMBER(pad, seven_bytes, 33),
                   MEMBER(pad2, three_quads, 40));
static STRUCT(slot_range, 16, MEMBER(off, uint, 0), MEMBER(len, uint, 4), MEMBER(resv, spare64, 8));
static STRUCT(buffer_status, 40, MEMBER(buf_group, xint, 0), MEMBER(head, xint, 4),
              MEMBER(resv, eight_words, 8));
static STRUCT(ring_clock, 16, MEMBER(clockid, clock, 0), MEMBER(__resv, three_words, 4));
static DEEP_STRUCT(cloned_buffers, 32, MEMBER(src_fd, fd, 0), MEMBER(flags, clone_flags, 4),
                   MEMBER(src_off, uint, 8), MEMBER(dst_off, uint, 12), MEMBER(nr, uint, 16),
                   MEMBER(pad, three_words, 20));

// Defines type_NAME: one struct, which is shown only if the count is the one that the kernel wants.
#define COUNTED(name, wanted)                                                                      \
    static void follow_##name##_if_counted(struct decoder *decoder, uint64_t address,              \
                                           uint64_t count) {                                       \
        if (count == (wanted))                                                                     \
            decode_pointee(decoder, &type_##name, address, 1);                                     \
        else                                                                                       \
            emit_address(decoder, address);                                                        \
    }                                                                                              \
    static POINTER(counted_##name, follow_##name##_if_counted, .size = 16,                         \
                   .holds_descriptors = true)
COUNTED(buffer_ring, 1);
COUNTED(cancellation, 1);
COUNTED(slot_range, 1);
COUNTED(buffer_status, 1);
COUNTED(napi, 1);
COUNTED(changed_napi, 1);
COUNTED(ring_clock, 0);
COUNTED(cloned_buffers, 1);

#define WITH(access, type) ARGS(access(arg, type, BY_INT_ARG(3)), ARG(nr_args, uint))
#define WITHOUT ARGS(ARG(arg, address), ARG(nr_args, uint))

static const struct commands operations = {
    .selector = 1,
    .mask = ~BY_RING_INDEX,
    .unknown = "IORING_REGISTER_???",
    WITHOUT,
    COMMANDS(
        COMMAND(IORING_REGISTER_BUFFERS, 0, WITH(IN, bare_iovec)),
        COMMAND(IORING_REGISTER_FILES, 2, WITH(IN, fd)),
        COMMAND(IORING_REGISTER_EVENTFD, 4, WITH(IN, fd)),
        COMMAND(IORING_REGISTER_EVENTFD_ASYNC, 7, WITH(IN, fd)),
        COMMAND(IORING_REGISTER_FILES_UPDATE, 6, ARGS(IN(arg, file_update), ARG(nr_args, uint))),
        COMMAND(IORING_REGISTER_PROBE, 8, WITH(OUT, probe)),
        COMMAND(IORING_REGISTER_RESTRICTIONS, 11, WITH(IN, restriction)),
        COMMAND(IORING_REGISTER_FILES2, 13, WITH(IN, resource_request)),
        COMMAND(IORING_REGISTER_FILES_UPDATE2, 14, WITH(IN, resource_request)),
        COMMAND(IORING_REGISTER_BUFFERS2, 15, WITH(IN, resource_request)),
        COMMAND(IORING_REGISTER_BUFFERS_UPDATE, 16, WITH(IN, resource_request)),
        COMMAND(IORING_REGISTER_IOWQ_AFF, 17, WITH(IN, cpu_set)),
        COMMAND(IORING_REGISTER_IOWQ_MAX_WORKERS, 19, WITH(UPDATED, workers)),
        COMMAND(IORING_REGISTER_RING_FDS, 20, WITH(IN, added_ring)),
        COMMAND(IORING_UNREGISTER_RING_FDS, 21, WITH(IN, removed_ring)),
        COMMAND(IORING_REGISTER_PBUF_RING, 22, WITH(IN, counted_buffer_ring)),
        COMMAND(IORING_UNREGISTER_PBUF_RING, 23, WITH(IN, counted_buffer_ring)),
        COMMAND(IORING_REGISTER_SYNC_CANCEL, 24, WITH(IN, counted_cancellation)),
        COMMAND(IORING_REGISTER_FILE_ALLOC_RANGE, 25, WITH(IN, counted_slot_range)),
        COMMAND(IORING_REGISTER_PBUF_STATUS, 26, WITH(OUT, counted_buffer_status)),
        COMMAND(IORING_REGISTER_NAPI, 27, WITH(UPDATED, counted_changed_napi)),
        COMMAND(IORING_UNREGISTER_NAPI, 28, WITH(OUT, counted_napi)),
        COMMAND(IORING_REGISTER_CLOCK, 29, WITH(IN, counted_ring_clock)),
        COMMAND(IORING_REGISTER_CLONE_BUFFERS, 30, WITH(IN, counted_cloned_buffers)),
        COMMAND(IORING_UNREGISTER_BUFFERS, 1, WITHOUT),
        COMMAND(IORING_UNREGISTER_FILES, 3, WITHOUT),
        COMMAND(IORING_UNREGISTER_EVENTFD, 5, WITHOUT),
        COMMAND(IORING_REGISTER_PERSONALITY, 9, WITHOUT),
        COMMAND(IORING_UNREGISTER_PERSONALITY, 10, WITHOUT),
        COMMAND(IORING_REGISTER_ENABLE_RINGS, 12, WITHOUT),
        COMMAND(IORING_UNREGISTER_IOWQ_AFF, 18, WITHOUT),
        COMMAND(IORING_REGISTER_SEND_MSG_RING, 31, WITHOUT),
        COMMAND(IORING_REGISTER_ZCRX_IFQ, 32, WITHOUT),
        COMMAND(IORING_REGISTER_RESIZE_RINGS, 33, WITHOUT),
        COMMAND(IORING_REGISTER_MEM_REGION, 34, WITHOUT),
        COMMAND(IORING_REGISTER_QUERY, 35, WITHOUT),
        COMMAND(IORING_REGISTER_ZCRX_CTRL, 36, WITHOUT),
        COMMAND(IORING_REGISTER_BPF_FILTER, 37, WITHOUT))};

SYSCALL(io_uring_register, CLASS_DESC | CLASS_MEMORY, FAILS(ENOMEM),
        ARGS(ARG(fd, ring), ARG(opcode, operation)), SWITCH(operations));
