#include "summary/report/count_table.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void send_call(struct sink *counts, uint64_t number, int64_t result, uint64_t duration) {
    struct call call = {.syscall = syscall_by_number(ABI_64, number),
                        .outcome = CALL_RETURNED,
                        .number = number,
                        .result = result,
                        .duration = duration};
    sink_send(counts, &(struct event){.kind = EVENT_CALL, .call = &call});
}

static void expect_table(const struct count_layout *layout, uint64_t write_ns, const char *text) {
    struct sink *counts = counts_open(0);
    send_call(counts, 0, 1, 10600);
    send_call(counts, 0, -2, 19000);
    send_call(counts, 1, -5000, write_ns);
    AUTO_BUFFER struct buffer out = {};
    count_table_render(&out, counts, layout);
    assert_string_equal(buffer_text(&out), text);
    counts->close(counts);
}

static void rounds_seconds_and_truncates_averages(void **) {
    expect_table(&(struct count_layout){}, 70400,
                 "% time     seconds  usecs/call     calls    errors syscall\n"
                 "------ ----------- ----------- --------- --------- ----------------\n"
                 " 70.40    0.000070          70         1           write\n"
                 " 29.60    0.000030          14         2         1 read\n"
                 "------ ----------- ----------- --------- --------- ----------------\n"
                 "100.00    0.000100          33         3         1 total\n");
}

static void chosen_columns_widen_to_fit(void **) {
    struct count_layout layout = {};
    struct error error;
    assert_true(count_layout_parse_columns(&layout, "name,min_time,longest", &error));
    assert_true(count_layout_parse_sort_key(&layout, "name", &error));
    expect_table(&layout, 123 * NS_PER_S,
                 "syscall            shortest    longest\n"
                 "---------------- ---------- ----------\n"
                 "read               0.000011   0.000019\n"
                 "write            123.000000 123.000000\n"
                 "---------------- ---------- ----------\n"
                 "total              0.000011 123.000000\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_seconds_and_truncates_averages),
        cmocka_unit_test(chosen_columns_widen_to_fit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
