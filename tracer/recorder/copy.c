// Follows a capture plan.
#include "tracer/recorder/recorder.h"

#include <sys/socket.h>
#include <sys/uio.h>

typedef uint64_t __attribute__((aligned(1), may_alias)) loose_word;

static uint64_t readable_length(struct writer *writer, uint64_t address, uint64_t length) {
    uint64_t done = 0;
    while (done < length && page_is_readable(writer, address + done))
        done = page_of(address + done) + RECORDER_PAGE - address;
    return MIN(done, length);
}

static void copy_memory(char *to, const char *from, uint64_t length) {
    uint64_t done = 0;
    for (; done + sizeof(loose_word) <= length; done += sizeof(loose_word))
        *(loose_word *)(to + done) = *(const loose_word *)(from + done);
    for (; done < length; done++)
        to[done] = from[done];
}

static bool has_room(const struct writer *writer, uint64_t length) {
    return sizeof(struct snapshot_piece) + roundup(length, 8) <= writer_room(writer);
}

// Returns null if the record is full. Lengths come from 32-bit limits, so none overflows.
static const struct snapshot_piece *add_piece(struct writer *writer, uint64_t address,
                                              uint64_t length, bool proven) {
    if (!has_room(writer, length))
        return nullptr;
    struct snapshot_piece *piece = (struct snapshot_piece *)writer->at;
    piece->address = address;
    piece->length = proven ? length : readable_length(writer, address, length);
    copy_memory((char *)(piece + 1), (const char *)address, piece->length);
    writer->at += sizeof *piece + roundup(piece->length, 8);
    return piece;
}

static bool add_string(struct writer *writer, uint64_t address, uint64_t limit) {
    const char *text = (const char *)address;
    uint64_t length = 0;
    while (length < limit && page_is_readable(writer, address + length)) {
        uint64_t end = MIN(limit, page_of(address + length) + RECORDER_PAGE - address);
        while (length < end)
            if (!text[length++])
                return add_piece(writer, address, length, true);
    }
    return add_piece(writer, address, length, true);
}

static bool add_vectors(struct writer *writer, uint64_t address, uint64_t count, uint32_t limit) {
    const struct snapshot_piece *array =
        add_piece(writer, address, MIN(count, limit) * sizeof(struct iovec), false);
    if (!array)
        return false;
    const struct iovec *vectors = (const struct iovec *)(array + 1);
    for (size_t i = 0; i < array->length / sizeof *vectors; i++) {
        uint64_t length = MIN(vectors[i].iov_len, limit);
        if (!add_piece(writer, (uint64_t)vectors[i].iov_base, length, false))
            return false;
    }
    return true;
}

static bool carries_descriptors(const struct snapshot_piece *control) {
    enum { PIDFD_MESSAGE = 4 };
    for (uint64_t at = 0; at + sizeof(struct cmsghdr) <= control->length;) {
        const struct cmsghdr *header = (const struct cmsghdr *)((const char *)(control + 1) + at);
        if (header->cmsg_level == SOL_SOCKET &&
            (header->cmsg_type == SCM_RIGHTS || header->cmsg_type == PIDFD_MESSAGE))
            return true;
        at += CMSG_ALIGN(MIN(MAX(header->cmsg_len, sizeof *header), RECORD_MAX_SIZE));
    }
    return false;
}

static bool add_message_parts(struct writer *writer, const struct msghdr *message,
                              const struct capture_step *step) {
    uint64_t name_length = MIN(message->msg_namelen, sizeof(struct sockaddr_storage));
    uint64_t control_length = MIN(message->msg_controllen, RECORD_MAX_SIZE);
    const struct snapshot_piece *control =
        add_piece(writer, (uint64_t)message->msg_control, control_length, false);
    // The tracer must look at received descriptors while they are still open.
    if (!control ||
        (step->moment != CAPTURE_ON_ENTRY && CONFIG->files && carries_descriptors(control)))
        return false;
    return add_piece(writer, (uint64_t)message->msg_name, name_length, false) &&
           add_vectors(writer, (uint64_t)message->msg_iov, message->msg_iovlen, step->limit);
}

static bool add_messages(struct writer *writer, uint64_t address, uint64_t count, size_t stride,
                         const struct capture_step *step) {
    const struct snapshot_piece *array = add_piece(writer, address, count * stride, false);
    for (size_t at = 0; array && at + sizeof(struct msghdr) <= array->length; at += stride)
        if (!add_message_parts(writer, (const struct msghdr *)((const char *)(array + 1) + at),
                               step))
            return false;
    return array;
}

static uint64_t count_of(struct writer *writer, const struct capture_step *step,
                         const struct saved_registers *saved) {
    uint64_t argument = saved->args[step->count_arg];
    switch ((enum capture_count)step->count) {
    case COUNT_ONE:
        break;
    case COUNT_ARGUMENT:
        return argument;
    case COUNT_INT_ARGUMENT:
        return (uint32_t)argument;
    case COUNT_RESULT:
        return saved->result < 0 ? 0 : MIN((uint64_t)saved->result, argument);
    case COUNT_POINTED:
        if (readable_length(writer, argument, sizeof(uint32_t)) < sizeof(uint32_t))
            return 0;
        return *(const uint32_t *)argument;
    }
    return 1;
}

static bool take_step(struct writer *writer, const struct capture_step *step,
                      const struct saved_registers *saved) {
    uint64_t address = saved->args[step->pointer_arg];
    if (!address)
        return true;
    uint64_t count = MIN(count_of(writer, step, saved), UINT32_MAX);
    switch ((enum capture_shape)step->shape) {
    case CAPTURE_NOTHING:
        break;
    case CAPTURE_BYTES:
        return add_piece(writer, address, MIN(count * step->unit, step->limit), step->proven);
    case CAPTURE_STRING:
        return add_string(writer, address, step->limit);
    case CAPTURE_IOVEC:
        return add_vectors(writer, address, count, step->limit);
    case CAPTURE_MESSAGE:
        return add_messages(writer, address, 1, sizeof(struct msghdr), step);
    case CAPTURE_MESSAGES:
        return add_messages(writer, address, MIN(count, UIO_MAXIOV), sizeof(struct mmsghdr), step);
    }
    return true;
}

bool copy_arguments(struct writer *writer, const struct capture_plan *plan,
                    const struct saved_registers *saved, bool returned) {
    bool failed = (uint64_t)saved->result > (uint64_t)-RECORDER_PAGE;
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct capture_step *step = &plan->steps[i];
        bool due = returned ? step->moment == CAPTURE_ON_ANY_EXIT ||
                                  (step->moment == CAPTURE_ON_SUCCESS && !failed)
                            : step->moment == CAPTURE_ON_ENTRY;
        if (due && !take_step(writer, step, saved))
            return false;
    }
    return true;
}
