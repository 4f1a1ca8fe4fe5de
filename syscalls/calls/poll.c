// Waiting for descriptors.
#include "syscalls/calls/packed_arguments.h"
#include "syscalls/decoder.h"
#include "syscalls/types.h"

FLAGS(epoll_events, 4, "EPOLL???", NAMED(EPOLLIN, 0x1), NAMED(EPOLLPRI, 0x2), NAMED(EPOLLOUT, 0x4),
      NAMED(EPOLLERR, 0x8), NAMED(EPOLLHUP, 0x10), NAMED(EPOLLNVAL, 0x20), NAMED(EPOLLRDNORM, 0x40),
      NAMED(EPOLLRDBAND, 0x80), NAMED(EPOLLWRNORM, 0x100), NAMED(EPOLLWRBAND, 0x200),
      NAMED(EPOLLMSG, 0x400), NAMED(EPOLLRDHUP, 0x2000), NAMED(EPOLLEXCLUSIVE, 0x10000000),
      NAMED(EPOLLWAKEUP, 0x20000000), NAMED(EPOLLONESHOT, 0x40000000), NAMED(EPOLLET, 0x80000000));
static FLAGS(epoll_flags, 4, "EPOLL_???", NAMED(EPOLL_CLOEXEC, 0x80000));
static const struct constant poll_event_names[] = {
    NAMED(POLLIN, 0x1),       NAMED(POLLPRI, 0x2),           NAMED(POLLOUT, 0x4),
    NAMED(POLLERR, 0x8),      NAMED(POLLHUP, 0x10),          NAMED(POLLNVAL, 0x20),
    NAMED(POLLRDNORM, 0x40),  NAMED(POLLRDBAND, 0x80),       NAMED(POLLWRNORM, 0x100),
    NAMED(POLLWRBAND, 0x200), NAMED(POLLMSG, 0x400),         NAMED(POLLREMOVE, 0x1000),
    NAMED(POLLRDHUP, 0x2000), NAMED(POLL_BUSY_LOOP, 0x8000), {}};
static FLAGS_WITH(poll_events, 2, "POLL???", .names = poll_event_names);
static FLAGS_WITH(ready_events, 2, nullptr, .names = poll_event_names);
FLAGS_WITH(wide_poll_events, 8, "POLL???", .names = poll_event_names);

enum {
    POLLFD_SIZE = 8,
    EVENTS_AT = 4,
    REVENTS_AT = 6,
    MOST_DESCRIPTORS = 1024 * 1024,
    EPOLL_DELETE = 2
};

static bool is_polled(const struct decoder *decoder) {
    return (int)load(decoder->record, sizeof(int)) >= 0;
}

static TYPE(pollfd, .kind = TYPE_STRUCT, .size = POLLFD_SIZE, .holds_descriptors = true,
            MEMBERS(MEMBER(fd, fd, 0), MEMBER(events, poll_events, EVENTS_AT, .when = is_polled)));
static STRUCT(ready_pollfd, POLLFD_SIZE, MEMBER(fd, int, 0),
              MEMBER(revents, ready_events, REVENTS_AT));

bool note_timeout(struct decoder *decoder) {
    if (decoder->call->result == 0)
        emit_syntax(decoder, "Timeout");
    return decoder->call->result == 0;
}

void note_time_left(struct decoder *decoder, const struct type *type, uint64_t address) {
    if (address) {
        label(decoder, "left");
        decode_pointee(decoder, type, address, 1);
    }
}

static void note_poll(struct decoder *decoder) {
    if (note_timeout(decoder))
        return;
    struct bytes polled = fetch_some(decoder, argument(decoder, 0),
                                     (size_t)(uint32_t)argument(decoder, 1) * POLLFD_SIZE);
    size_t ready = 0;
    for (size_t at = 0; at + POLLFD_SIZE <= polled.size; at += POLLFD_SIZE) {
        if (!load(polled.data + at + REVENTS_AT, sizeof(short)))
            continue;
        if (ready == 0)
            emit_mark(decoder, VALUE_ARRAY);
        if (ready++ >= element_limit(decoder)) {
            emit_mark(decoder, VALUE_MORE);
            break;
        }
        decode_object(decoder, &type_ready_pollfd, polled.data + at);
    }
    if (ready)
        emit_mark(decoder, VALUE_END);
}

static void note_timed_poll(struct decoder *decoder, const struct type *timeout) {
    note_poll(decoder);
    if (decoder->call->result)
        note_time_left(decoder, timeout, argument(decoder, 2));
}

static void note_ppoll(struct decoder *decoder) {
    note_timed_poll(decoder, &type_timespec);
}

static void note_ppoll64(struct decoder *decoder) {
    note_timed_poll(decoder, &type_timespec64);
}

// The set's bytes, or null. The first argument says how many descriptors count.
static const char *fetch_fd_set(struct decoder *decoder, uint64_t address, int *count) {
    *count = MIN((int)argument(decoder, 0), MOST_DESCRIPTORS);
    size_t word = word_size(decoder);
    return *count > 0 ? fetch(decoder, address, howmany((size_t)*count, 8 * word) * word) : nullptr;
}

static int next_member(const char *set, int count, int fd) {
    while (fd < count && !((uint8_t)set[fd / 8] >> fd % 8 & 1))
        fd++;
    return fd;
}

static void decode_fd_set(struct decoder *decoder, const char *set, int count) {
    emit_mark(decoder, VALUE_SET);
    for (int fd = next_member(set, count, 0); fd < count; fd = next_member(set, count, fd + 1))
        decode_scalar(decoder, is_output(decoder) ? &type_int : &type_fd, (uint64_t)fd);
    emit_mark(decoder, VALUE_END);
}

static void follow_fd_set(struct decoder *decoder, uint64_t address, uint64_t) {
    int count = 0;
    const char *set = fetch_fd_set(decoder, address, &count);
    if (set)
        decode_fd_set(decoder, set, count);
    else
        emit_address(decoder, address);
}

// A step cannot divide, so it takes a word for each descriptor where a bit would do.
static void plan_fd_set(struct capture_step *step, const struct detail *) {
    step->count = COUNT_INT_ARGUMENT;
    step->count_arg = 0;
    step->unit = sizeof(uint64_t);
    step->limit = MOST_DESCRIPTORS / 8;
}
static POINTER(fd_set, follow_fd_set, .plan = plan_fd_set, .holds_descriptors = true);

static void note_ready_sets(struct decoder *decoder, const struct type *timeout) {
    static const char *const names[] = {"in", "out", "except"};
    if (note_timeout(decoder))
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int count = 0;
        const char *set = fetch_fd_set(decoder, argument(decoder, i + 1), &count);
        if (set && next_member(set, count, 0) < count) {
            label(decoder, names[i]);
            decode_fd_set(decoder, set, count);
        }
    }
    note_time_left(decoder, timeout, argument(decoder, 4));
}

static void note_select(struct decoder *decoder) {
    note_ready_sets(decoder, &type_timeval);
}

static void note_pselect(struct decoder *decoder) {
    note_ready_sets(decoder, &type_timespec);
}

static void note_pselect64(struct decoder *decoder) {
    note_ready_sets(decoder, &type_timespec64);
}

enum { SELECT_ARG_COUNT = 5 };

static void follow_packed_select(struct decoder *decoder, uint64_t, uint64_t) {
    decode_packed_arguments(decoder, &described__newselect, SELECT_ARG_COUNT);
}
static POINTER(packed_select, follow_packed_select, .holds_descriptors = true);

static void note_packed_select(struct decoder *decoder) {
    note_packed_arguments(decoder, &described__newselect, SELECT_ARG_COUNT);
}
static const struct signature packed_select = {.args = FIELDS(IN(arg, packed_select)),
                                               .note = note_packed_select};

static void follow_mask_reference(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *reference = fetch_given(decoder, address, 2 * word_size(decoder));
    if (!reference)
        return;
    uint64_t size = load_word(decoder, reference, 1);
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "sigmask");
    decode_pointee(decoder, &type_sized_sigset, load_word(decoder, reference, 0), size);
    decode_member(decoder, "sigsetsize", &type_ulong, size);
    emit_mark(decoder, VALUE_END);
}

// A pointer and a size are laid out as an iovec is.
static void plan_mask_reference(struct capture_step *step, const struct detail *) {
    step->shape = CAPTURE_IOVEC;
    step->count = COUNT_ONE;
    step->limit = sizeof(sigset_t);
}

POINTER(mask_reference, follow_mask_reference, .plan = plan_mask_reference);

static ENUM(epoll_operation, 4, "EPOLL_CTL_???", NAMED(EPOLL_CTL_ADD, 1),
            NAMED(EPOLL_CTL_DEL, EPOLL_DELETE), NAMED(EPOLL_CTL_MOD, 3));

static bool deletes(const struct decoder *decoder) {
    return (int)argument(decoder, 1) == EPOLL_DELETE;
}

static bool keeps(const struct decoder *decoder) {
    return !deletes(decoder);
}

#define WAIT_ERRORS FAILS(EINTR, ENOMEM)
#define POLL_ARGS WATCHED(fds, pollfd, BY_INT_ARG(1)), ARG(nfds, uint)
#define SELECT_ARGS                                                                                \
    ARG(nfds, int), WATCHED(readfds, fd_set), WATCHED(writefds, fd_set), WATCHED(exceptfds, fd_set)
#define EPOLL_ARGS ARG(epfd, fd), OUT(events, epoll_event, BY_RESULT(2)), ARG(maxevents, int)
#define EPOLL_MASK IN(sigmask, sized_sigset, BY_ARG(5)), ARG(sigsetsize, ulong)

SYSCALL(poll, CLASS_DESC, WAIT_ERRORS, NOTE(note_poll), ARGS(POLL_ARGS, ARG(timeout, int)));
SYSCALL(ppoll, CLASS_DESC, WAIT_ERRORS, NOTE(note_ppoll),
        ARGS(POLL_ARGS, WATCHED(tmo_p, timespec), IN(sigmask, sized_sigset, BY_ARG(4)),
             ARG(sigsetsize, ulong)));
SYSCALL(ppoll_time64, CLASS_DESC, WAIT_ERRORS, NOTE(note_ppoll64),
        ARGS(POLL_ARGS, WATCHED(tmo_p, timespec64), IN(sigmask, sized_sigset, BY_ARG(4)),
             ARG(sigsetsize, ulong)));
SYSCALL(_newselect, CLASS_DESC, WAIT_ERRORS, NOTE(note_select),
        ARGS(SELECT_ARGS, WATCHED(timeout, timeval)));
SYSCALL(select, CLASS_DESC, WAIT_ERRORS, LIKE(_newselect), .borrowed32 = &packed_select);
SYSCALL(pselect6_time64, CLASS_DESC, WAIT_ERRORS, NOTE(note_pselect64),
        ARGS(SELECT_ARGS, WATCHED(timeout, timespec64), IN(sig, mask_reference)));
SYSCALL(pselect6, CLASS_DESC, WAIT_ERRORS, NOTE(note_pselect),
        ARGS(SELECT_ARGS, WATCHED(timeout, timespec), IN(sig, mask_reference)));
SYSCALL(epoll_create, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM), ARGS(ARG(size, int)));
SYSCALL(epoll_create1, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(ARG(flags, epoll_flags)));
SYSCALL(epoll_ctl, CLASS_DESC, FAILS(ENOMEM, ENOSPC),
        ARGS(ARG(epfd, fd), ARG(op, epoll_operation), ARG(fd, fd),
             IN(event, epoll_event, .when = keeps),
             ARG(event, address, REGISTER(3), .when = deletes)));
SYSCALL(epoll_wait, CLASS_DESC, FAILS(EINTR), ARGS(EPOLL_ARGS, ARG(timeout, int)));
SYSCALL(epoll_pwait, CLASS_DESC, FAILS(EINTR), ARGS(EPOLL_ARGS, ARG(timeout, int), EPOLL_MASK));
SYSCALL(epoll_pwait2, CLASS_DESC, FAILS(EINTR),
        ARGS(EPOLL_ARGS, IN(timeout, timespec64), EPOLL_MASK));
