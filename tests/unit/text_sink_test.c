// Orders of events that a live run gives only by chance.
#include "base/alloc.h"
#include "output/selection.h"
#include "output/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

static const struct run run = {};
static const struct task first = {.tid = 7, .pid = 7};
static const struct task second = {.tid = 123456, .pid = 123456, .creator = 7, .slot = 1};

// Standard error goes to memory meanwhile.
struct recording {
    int fd, saved;
    struct sink *sink;
};

static void send_event(const struct recording *recording, struct event event) {
    sink_send(recording->sink, &event);
}

static struct recording start(const struct text_options *options,
                              const struct selection *selection) {
    struct text_destination destination = {STDERR_FILENO, "standard error", false};
    struct recording recording = {memfd_create("trace", 0), dup(STDERR_FILENO),
                                  selection_open(selection, text_open(options, destination))};
    dup2(recording.fd, STDERR_FILENO);
    send_event(&recording, (struct event){EVENT_RUN_START, .run = &run});
    send_event(&recording, (struct event){EVENT_TASK_START, .task = &first});
    return recording;
}

static void send_close(const struct recording *recording, const struct task *task,
                       enum call_outcome outcome, bool announced) {
    const struct call call = {.task = task,
                              .syscall = syscall_by_id(SYSCALL_close),
                              .outcome = outcome,
                              .args = {task->slot},
                              .announced = announced};
    enum event_kind kind = outcome == CALL_PENDING ? EVENT_CALL_ENTRY : EVENT_CALL;
    send_event(recording, (struct event){kind, .task = task, .call = &call});
}

static void expect_ending(const struct recording *recording, const char *expected) {
    bool written = recording->sink->close(recording->sink);
    dup2(recording->saved, STDERR_FILENO);
    size_t length = strlen(expected);
    AUTO_FREE char *text = xcalloc(length + 1, 1);
    off_t offset = lseek(recording->fd, 0, SEEK_END) - (off_t)length;
    assert_true(written && pread(recording->fd, text, length, MAX(offset, 0)) > 0);
    assert_string_equal(text, expected);
    close(recording->fd);
    close(recording->saved);
}

static void overlap(const struct recording *recording) {
    send_close(recording, &first, CALL_PENDING, false);
    send_event(recording, (struct event){EVENT_TASK_START, .task = &second});
    send_close(recording, &second, CALL_RETURNED, false);
    send_close(recording, &first, CALL_RETURNED, true);
}

static void a_message_waits_for_the_open_line(void **) {
    static const struct text_options options = {};
    static const struct selection everything = {};
    struct recording recording = start(&options, &everything);
    overlap(&recording);
    expect_ending(&recording, "close(0 <unfinished ...>\n"
                              "text_sink_test: Process 123456 attached\n"
                              "[pid 123456] close(1) = 0\n"
                              "[pid     7] <... close resumed>) = 0\n");
}

static void choosing_by_outcome_keeps_lines_whole(void **) {
    static const struct text_options options = {.pids = PID_ALWAYS};
    static const struct selection successes = {.hidden_statuses = STATUS_FAILED};
    struct recording recording = start(&options, &successes);
    overlap(&recording);
    expect_ending(&recording, "attached\n123456 close(1) = 0\n7     close(0) = 0\n");
}

static void the_column_survives_flushes(void **) {
    static const struct text_options options = {.result_column = 12};
    static const struct selection everything = {};
    struct recording recording = start(&options, &everything);
    for (int i = 0; i < 10000; i++)
        send_close(&recording, &first, CALL_RETURNED, false);
    send_close(&recording, &first, CALL_PENDING, false);
    recording.sink->flush(recording.sink);
    send_close(&recording, &first, CALL_RETURNED, true);
    send_close(&recording, &first, CALL_DETACHED, false);
    expect_ending(&recording, "close(0)    = 0\nclose(0)    = 0\nclose(0 <detached ...>\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_waits_for_the_open_line),
        cmocka_unit_test(choosing_by_outcome_keeps_lines_whole),
        cmocka_unit_test(the_column_survives_flushes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
