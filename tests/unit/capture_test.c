// Every description, on random arguments and memory: the recorder's plans must yield the same text
// as live capture, JSON must be sound, and a snapshot full of garbage must do no harm.
#include "output/json_values.h"
#include "output/text_call.h"
#include "syscalls/call.h"
#include "syscalls/capture.h"

#include <jansson.h>
#include <linux/blkpg.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/sockios.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <cmocka.h>

enum { BASE = 0x10000, WORDS = 256, ROUNDS = 150 };

static uint64_t program[WORDS]; // all the memory there is, at BASE

static size_t read_program(const struct live_memory *, uint64_t address, void *into, size_t size) {
    uint64_t at = address - BASE;
    size = at < sizeof program ? MIN(size, sizeof program - at) : 0;
    if (size)
        memcpy(into, (const char *)program + at, size);
    return size;
}

static uint64_t random_word(void) {
    switch (random() % 8) {
    case 0:
        return 0;
    case 1:
        return 8;
    case 2:
        return (uint64_t)random() << 33 ^ (uint64_t)random();
    case 3:
    case 4:
        return (uint64_t)random() % 48;
    default:
        return BASE + (uint64_t)random() % WORDS * 8;
    }
}

static void fill_program(void) {
    for (size_t i = 0; i < WORDS; i++)
        program[i] = random_word();
}

static void copy(struct buffer *into, uint64_t address, uint64_t size, bool string) {
    char bytes[sizeof program] = {};
    struct snapshot_piece piece = {address, read_program(nullptr, address, bytes, size)};
    if (string)
        piece.length = MIN(piece.length, strnlen(bytes, piece.length) + 1);
    buffer_append(into, &piece, sizeof piece);
    buffer_append(into, bytes, roundup(piece.length, 8));
}

static void copy_iovecs(struct buffer *into, uint64_t address, uint64_t count, uint64_t limit) {
    count = MIN(count, limit);
    copy(into, address, count * sizeof(struct iovec), false);
    struct iovec vector;
    for (; count && read_program(nullptr, address, &vector, sizeof vector) == sizeof vector;
         count--) {
        copy(into, (uintptr_t)vector.iov_base, MIN(vector.iov_len, limit), false);
        address += sizeof vector;
    }
}

static void follow_step(struct buffer *into, const struct capture_step *step,
                        const struct call *call) {
    uint64_t address = call->args[step->pointer_arg];
    uint64_t given = call->args[step->count_arg];
    uint32_t pointed = 0;
    read_program(nullptr, given, &pointed, sizeof pointed);
    const uint64_t counts[] = {[COUNT_ONE] = 1,
                               [COUNT_ARGUMENT] = given,
                               [COUNT_INT_ARGUMENT] = (uint32_t)given,
                               [COUNT_RESULT] = MIN(given, (uint64_t)call->result),
                               [COUNT_POINTED] = pointed};
    uint64_t count = MIN(counts[step->count], UINT32_MAX);
    struct msghdr message;
    if (step->shape == CAPTURE_BYTES) {
        copy(into, address, MIN(count * step->unit, step->limit), false);
    } else if (step->shape == CAPTURE_STRING) {
        copy(into, address, step->limit, true);
    } else if (step->shape == CAPTURE_IOVEC) {
        copy_iovecs(into, address, count, step->limit);
    } else {
        bool many = step->shape == CAPTURE_MESSAGES;
        size_t stride = many ? sizeof(struct mmsghdr) : sizeof message;
        count = many ? MIN(count, UIO_MAXIOV) : 1;
        copy(into, address, count * stride, false);
        for (;
             count-- && read_program(nullptr, address, &message, sizeof message) == sizeof message;
             address += stride) {
            copy(into, (uintptr_t)message.msg_name, message.msg_namelen, false);
            copy(into, (uintptr_t)message.msg_control, message.msg_controllen, false);
            copy_iovecs(into, (uintptr_t)message.msg_iov, message.msg_iovlen, step->limit);
        }
    }
}

static void follow_plan(struct call *call, enum phase phase, const struct capture_plan *plan,
                        struct buffer *into) {
    into->length = 0;
    for (const struct capture_step *step = plan->steps; step < plan->steps + plan->step_count;
         step++) {
        bool due = (step->moment == CAPTURE_ON_ENTRY) == (phase == PHASE_ENTRY);
        if (due && (step->moment != CAPTURE_ON_SUCCESS || !call_errno(call)))
            follow_step(into, step, call);
    }
    call->memory[phase] = (struct snapshot){into->data, into->length};
}

static const char *render(struct buffer *out, const struct call *call,
                          const struct detail *detail) {
    struct text_style style = {.decoding.string_limit = detail->string_limit,
                               .decoding.unabbreviated = detail->unabbreviated};
    text_append_entry(out, call, &style);
    text_append_exit(out, call, &style);
    text_append_result(out, call, &style);
    return buffer_text(out);
}

static struct call random_call(enum syscall_id id) {
    struct call call = {.syscall = syscall_by_id(id), .outcome = CALL_RETURNED};
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        call.args[i] = random_word();
    call.result = random() % 4 ? random() % 64 : -516;
    return call;
}

static void check_one_call(enum syscall_id id) {
    static struct capture_plan plans[CAPTURE_MAX_PLANS];
    struct detail detail = {.memory = true,
                            .string_limit = (uint32_t)random() % 40,
                            .unabbreviated = random() % 4 == 0};
    struct call live = random_call(id);
    size_t count = capture_plans(live.syscall, &detail, plans);
    const struct capture_plan *plan = &plans[(size_t)random() % count];
    if (plan->mask)
        live.args[plan->selector_arg] = plan->value;
    for (plan = plans; (live.args[plan->selector_arg] & plan->mask) != plan->value;)
        plan++;
    assert_true(plan < plans + count);
    struct call planned = live;
    struct buffer memory[2 * PHASE_COUNT] = {};
    for (enum phase phase = PHASE_ENTRY; phase < PHASE_COUNT; phase++) {
        fill_program();
        capture_call(&live, phase, &detail, &(struct live_memory){.read = read_program},
                     &memory[phase]);
        follow_plan(&planned, phase, plan, &memory[PHASE_COUNT + phase]);
    }
    AUTO_BUFFER struct buffer expected = {};
    AUTO_BUFFER struct buffer actual = {};
    render(&expected, &live, &detail);
    if (!plan->needs_tracer)
        assert_string_equal(render(&actual, &planned, &detail), expected.data);
    for (size_t i = 0; i < COUNT_OF(memory); i++)
        buffer_free(&memory[i]);
}

static void plans_agree_with_live_capture(void **) {
    srandom(1);
    for (enum syscall_id id = 0; id < SYSCALL_ID_COUNT; id++)
        for (int round = 0; round < ROUNDS; round++)
            check_one_call(id);
}

static void check_descriptor(void *, int fd, bool) {
    assert_true(fd >= 0 || fd == -100);
}

static void garbage_snapshots_give_printable_text(void **) {
    srandom(2);
    for (int round = 0; round < ROUNDS * SYSCALL_ID_COUNT; round++) {
        struct call call = random_call((enum syscall_id)(round % SYSCALL_ID_COUNT));
        call.abi = random() % 2 ? ABI_64 : ABI_32;
        fill_program();
        for (enum phase phase = PHASE_ENTRY; phase < PHASE_COUNT; phase++) {
            call.memory[phase] =
                (struct snapshot){(const char *)program, (size_t)random() % sizeof program};
            call_visit_descriptors(&call, phase, check_descriptor, nullptr);
        }
        AUTO_BUFFER struct buffer out = {};
        render(&out, &call, &(struct detail){.string_limit = 32, .unabbreviated = random() % 2});
        size_t printable = 0;
        while (out.data[printable] >= ' ' && out.data[printable] <= '~')
            printable++;
        assert_int_equal(printable, out.length);
    }
}

static void check_json(struct call *call) {
    static struct buffer memory[PHASE_COUNT];
    struct decode_options options = {.string_limit = 4, .unabbreviated = random() % 2};
    struct detail detail = {
        .memory = true, .string_limit = 4, .unabbreviated = options.unabbreviated};
    for (enum phase phase = PHASE_ENTRY; phase < PHASE_COUNT; phase++) {
        fill_program();
        capture_call(call, phase, &detail, &(struct live_memory){.read = read_program},
                     &memory[phase]);
    }
    AUTO_BUFFER struct buffer out = {};
    struct json_values values = {.json.out = &out};
    json_open_object(&values.json, nullptr);
    json_values_start(&values, VALUE_STRUCT);
    decode_all_arguments(call, options, &values.emitter);
    json_values_start(&values, VALUE_END);
    if (!call_errno(call))
        decode_result(call, options, &values.emitter);
    json_close_object(&values.json);
    json_values_free(&values);
    json_error_t error;
    json_t *parsed = json_loads(buffer_text(&out), JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (!parsed)
        fail_msg("%s: %s in %s", call->syscall->name, error.text, out.data);
    json_decref(parsed);
}

static void json_has_no_key_twice(void **) {
    static struct capture_plan plans[CAPTURE_MAX_PLANS];
    srandom(3);
    for (enum syscall_id id = 0; id < SYSCALL_ID_COUNT; id++) {
        size_t count = capture_plans(syscall_by_id(id), &(struct detail){.memory = true}, plans);
        for (size_t round = 0; round < ROUNDS + 20 * count; round++) {
            struct call call = random_call(id);
            const struct capture_plan *plan = &plans[round % count];
            call.abi = random() % 2 ? ABI_64 : ABI_32;
            if (plan->mask)
                call.args[plan->selector_arg] = plan->value;
            check_json(&call);
        }
    }
}

static void counting_copies_nothing(void **) {
    static struct capture_plan plans[CAPTURE_MAX_PLANS];
    for (enum syscall_id id = 0; id < SYSCALL_ID_COUNT; id++)
        for (size_t i = capture_plans(syscall_by_id(id), &(struct detail){}, plans); i--;)
            assert_true(plans[i].step_count == 0 && !plans[i].needs_tracer);
}

static bool is_deep_ioctl(uint32_t request) {
    return request == FS_IOC_FIEMAP || request == FIDEDUPERANGE || request == SIOCGIFCONF ||
           request == BLKPG;
}

static void hot_calls_never_stop(void **) {
    enum { OPTION_THAT_OPENS_A_PIDFD = 77 };
    static const enum syscall_id hot[] = {
        SYSCALL_read,       SYSCALL_writev,  SYSCALL_openat,      SYSCALL_statx,
        SYSCALL_getdents64, SYSCALL_fcntl,   SYSCALL_futex,       SYSCALL_ioctl,
        SYSCALL_ppoll,      SYSCALL_select,  SYSCALL_epoll_pwait, SYSCALL_recvmsg,
        SYSCALL_recvfrom,   SYSCALL_accept4, SYSCALL_getsockopt,  SYSCALL_rt_sigaction,
        SYSCALL_wait4};
    static struct capture_plan plans[CAPTURE_MAX_PLANS];
    struct detail detail = {.memory = true, .files = true, .string_limit = 32};
    for (size_t call = 0; call < COUNT_OF(hot); call++)
        for (size_t i = capture_plans(syscall_by_id(hot[call]), &detail, plans); i--;)
            assert_false(
                plans[i].needs_tracer &&
                !(hot[call] == SYSCALL_ioctl && is_deep_ioctl(plans[i].value)) &&
                !(hot[call] == SYSCALL_getsockopt && plans[i].value == OPTION_THAT_OPENS_A_PIDFD));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(plans_agree_with_live_capture),
                                       cmocka_unit_test(garbage_snapshots_give_printable_text),
                                       cmocka_unit_test(json_has_no_key_twice),
                                       cmocka_unit_test(counting_copies_nothing),
                                       cmocka_unit_test(hot_calls_never_stop)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
