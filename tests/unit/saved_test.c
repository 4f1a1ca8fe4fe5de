// What saved traces must do that no real run shows: extreme values, and files of later releases.
#include "base/alloc.h"
#include "base/buffer.h"
#include "output/saved/load.h"
#include "output/saved/records.h"
#include "output/saved/save.h"
#include "syscalls/capture_plan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <cmocka.h>

enum { CALLS = 20000, TASKS = 3 };

static uint64_t draw(unsigned *seed) {
    uint64_t bits = (uint64_t)rand_r(seed) << 40 ^ (uint64_t)rand_r(seed) << 20 ^ rand_r(seed);
    int shift = rand_r(seed) % 64;
    return rand_r(seed) % 2 ? bits >> shift : ~(bits >> shift);
}

static const struct task tasks[TASKS] = {
    {.tid = 1, .pid = 1, .slot = 70}, {.tid = 2, .pid = 1}, {.tid = 3, .pid = 3, .slot = 9}};

struct made_call {
    struct call call;
    struct identities identities;
    struct descriptor descriptors[2];
    struct {
        struct snapshot_piece piece;
        uint64_t bytes;
    } memory;
};

static void make_call(struct made_call *made, unsigned number) {
    unsigned seed = number;
    memset(made, 0, sizeof *made);
    struct call *call = &made->call;
    call->task = &tasks[draw(&seed) % TASKS];
    call->abi = draw(&seed) % ABI_COUNT;
    call->number = draw(&seed);
    call->outcome = saved_outcomes[number % 2 ? 0 : 2 + draw(&seed) % 2];
    call->result = (int64_t)draw(&seed);
    call->address = draw(&seed);
    call->tampering = draw(&seed) % 16;
    call->start = number * NS_PER_S;
    call->duration = draw(&seed) % NS_PER_S;
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        call->args[i] = draw(&seed);
    made->memory.piece = (struct snapshot_piece){number % 2 ? call->args[3] : draw(&seed), 8};
    made->memory.bytes = draw(&seed);
    call->memory[PHASE_EXIT] = (struct snapshot){(char *)&made->memory, sizeof made->memory};
    made->descriptors[1].fd = (int)draw(&seed);
    call->descriptors[PHASE_ENTRY] = (struct descriptor_list){made->descriptors, 2};
    made->identities.count = 1;
    made->identities.pids[0] = (struct identity){(pid_t)draw(&seed), 7, "fifteen letters"};
    made->identities.namespaces[number % NAMESPACE_KINDS] = draw(&seed);
    call->identities = number % 3 ? nullptr : &made->identities;
}

static unsigned calls_seen;

static void check_call(struct sink *, const struct event *event) {
    if (event->kind != EVENT_CALL)
        return;
    struct made_call made;
    make_call(&made, calls_seen++);
    const struct call *got = event->call;
    const struct call *want = &made.call;
#define SAME(field) assert_int_equal(got->field, want->field)
    SAME(task->tid);
    SAME(abi);
    SAME(number);
    SAME(outcome);
    SAME(result);
    SAME(address);
    SAME(tampering);
    SAME(start);
    SAME(duration);
    SAME(descriptors[PHASE_ENTRY].items[1].fd);
    SAME(memory[PHASE_EXIT].size);
    assert_int_equal(!got->identities, !want->identities);
    assert_memory_equal(got->args, want->args, sizeof want->args);
    assert_memory_equal(got->memory[PHASE_EXIT].bytes, &made.memory, sizeof made.memory);
    if (want->identities)
        assert_memory_equal(got->identities, want->identities, sizeof made.identities);
}

static void random_calls_come_back(void **) {
    AUTO_CLOSE int fd = memfd_create("trace", 0);
    AUTO_FREE char *path = xasprintf("/proc/self/fd/%d", fd);
    struct sink *saver = save_open(path, &(struct saved_scope){});
    sink_send(saver, &(struct event){EVENT_RUN_START,
                                     .run = &(struct run){.command = (char *[]){nullptr}}});
    for (size_t i = 0; i < TASKS; i++)
        sink_send(saver, &(struct event){EVENT_TASK_START, .task = &tasks[i]});
    for (unsigned i = 0; i < CALLS; i++) {
        struct made_call made;
        make_call(&made, i);
        sink_send(saver, &(struct event){EVENT_CALL, (i + 1) * NS_PER_S, made.call.task,
                                         .call = &made.call});
    }
    sink_send(saver, &(struct event){EVENT_RUN_END, CALLS * NS_PER_S,
                                     .run_end = &(struct run_end){.status = 9}});
    assert_true(saver->close(saver));

    struct saved_trace *trace = saved_trace_open(path, &(struct error){});
    assert_true(saved_trace_play(trace, &(struct sink){.consume = check_call}));
    assert_int_equal(calls_seen, CALLS);
    assert_int_equal(saved_trace_end(trace)->status, 9);
    saved_trace_close(trace);
}

static struct buffer kinds_seen;

static void note_kind(struct sink *, const struct event *event) {
    buffer_append_char(&kinds_seen, (char)event->kind);
}

static void later_records_fields_and_columns_are_skipped(void **) {
    enum { LATER = 99 };
    // clang-format off
    static const char head[] = {6, 16, 0, 0, 0, 0, 1,
        RECORD_RUN_START, 14, 0, 0, 0, 0, 0, 0, 32, 0, 0, 0, 0, LATER, LATER, LATER,
        LATER};
    static const char block[] = {5, 23, 0, 0, 0, 0,
        LATER, 2, LATER, LATER,
        RECORD_FILE, 8, 0, LATER, 0, 0, 2, 'f', 0, LATER,
        RECORD_RUN_END, 7, 0, 0, 0, 0, 0, 5, LATER};
    // clang-format on
    struct records *records = records_new();
    struct sink sink = {.consume = note_kind};
    assert_null(records_read_head(records, head, sizeof head));
    records_start(records, &sink);
    assert_null(records_read(records, block, sizeof block));
    static const char expected[] = {EVENT_RUN_START, EVENT_FILE, EVENT_RUN_END};
    assert_int_equal(kinds_seen.length, sizeof expected);
    assert_memory_equal(kinds_seen.data, expected, sizeof expected);
    assert_int_equal(records_end(records)->peak_resident_bytes, 5);
    records_free(records);
    buffer_free(&kinds_seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_come_back),
        cmocka_unit_test(later_records_fields_and_columns_are_skipped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
