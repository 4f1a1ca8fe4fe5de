#include "base/alloc.h"
#include "summary/caller.h"
#include "summary/ranking.h"
#include "summary/report/screen.h"
#include "summary/report/units.h"
#include "summary/stored.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static int compare_values(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// The sizes lie on both sides of each change of representation.
static void merged_percentiles_are_near_the_exact_ones(void **) {
    static const size_t sizes[] = {0, 1, 8, 9, 100, 1024, 1025, 3000};
    static uint64_t values[6000];
    srandom(1);
    for (size_t pair = 1; pair < COUNT_OF(sizes) * COUNT_OF(sizes); pair++) {
        size_t first = sizes[pair / COUNT_OF(sizes)];
        size_t count = first + sizes[pair % COUNT_OF(sizes)];
        struct histogram parts[2] = {};
        for (size_t i = 0; i < count; i++) {
            values[i] = ((uint64_t)random() << 12) >> random() % 44;
            histogram_add(&parts[i >= first], values[i]);
        }
        histogram_merge(&parts[0], &parts[1]);
        qsort(values, count, sizeof *values, compare_values);
        for (unsigned percent = 1; percent <= 100; percent += 7) {
            uint64_t exact = values[howmany(count * percent, 100) - 1];
            assert_in_range(histogram_percentile(&parts[0], percent), exact - exact / 32,
                            exact + exact / 32);
        }
        histogram_free(&parts[0]);
        histogram_free(&parts[1]);
    }
}

static void interned_texts_keep_their_ids(void **) {
    struct interner interner = {};
    for (unsigned pass = 0; pass < 2; pass++)
        for (uint32_t id = 0; id < 50000; id++) {
            struct figure text = format_figure("/tree/%u", id);
            assert_int_equal(intern(&interner, text.text, strlen(text.text)), id);
            assert_string_equal(interned(&interner, id), text.text);
        }
    interner_free(&interner);
}

static void figures_keep_three_digits(void **) {
    assert_string_equal(format_time(999).text, "999ns");
    assert_string_equal(format_time(9996).text, "10.0us");
    assert_string_equal(format_time(999600).text, "1.00ms");
    assert_string_equal(format_time(3600 * NS_PER_S).text, "3600s");
    assert_string_equal(format_size(1000).text, "0.98KiB");
    assert_string_equal(format_size(3 << 19).text, "1.50MiB");
    assert_string_equal(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
}

static void stored_names_lose_only_what_changes_by_itself(void **) {
    static const char *const cases[][2] = {
        {"pipe:[71]", "pipe:[*]"},
        {"TCP:[10.0.0.1:40112->10.0.0.2:5432]", "TCP:[10.0.0.1:*->10.0.0.2:5432]"},
        {"UNIX-STREAM:[72->73,\"/run/a1\"]", "UNIX-STREAM:[*->*,\"/run/a1\"]"},
        {"/proc/74/task/75/fdinfo/3", "/proc/*/task/*/fdinfo/3"},
        {"/data/74/pipe:[71]", "/data/74/pipe:[71]"},
    };
    struct stored stored = {.grouping = {{GROUP_FILE}, 1}};
    for (uint32_t row = 0; row < COUNT_OF(cases); row++) {
        stored_row_named(&stored, &cases[row][0]);
        const char *text;
        stored_row_texts(&stored, row, &text);
        assert_string_equal(text, cases[row][1]);
    }
    stored_free(&stored);
}

static void stored_rows_sort_by_every_key_and_by_average(void **) {
    struct stored stored = {.grouping = {{GROUP_SYSCALL, GROUP_FILE}, 2}};
    *stored_row_named(&stored, (const char *[]){"read", "/b"}) =
        (struct stored_row){{[QUANTITY_CALLS] = {.mean = 100}, [QUANTITY_SECONDS] = {.mean = 5}}};
    *stored_row_named(&stored, (const char *[]){"read", "/a"}) =
        (struct stored_row){{[QUANTITY_CALLS] = {.mean = 1}, [QUANTITY_SECONDS] = {.mean = 2}}};
    static const uint32_t first[] = {[ORDER_TIME] = 0, [ORDER_AVERAGE] = 1, [ORDER_NAME] = 1};
    for (enum group_order order = 0; order < COUNT_OF(first); order++) {
        AUTO_FREE uint32_t *rows = stored_sorted(&stored, order);
        assert_int_equal(rows[0], first[order]);
    }
    stored_free(&stored);
}

static void ranks_fall_and_ties_keep_their_order(void **) {
    static const uint64_t scores[] = {7, 256, 0, UINT64_MAX, 7, 255};
    static const uint32_t expected[] = {3, 1, 5, 0, 4, 2};
    AUTO_FREE uint32_t *order = rank_by_score(scores, COUNT_OF(scores));
    assert_memory_equal(order, expected, sizeof expected);
}

static void a_site_names_its_function_once(void **) {
    static const char *const cases[][3] = {
        {"main.c:12", "main", "main.c:12 in main"},
        {"main (app+0x12)", "main", "main (app+0x12)"},
        {"[libc.so.6]", "[libc.so.6]", "[libc.so.6]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_BUFFER struct buffer text = {};
        append_site(&text, cases[i][0], cases[i][1]);
        assert_string_equal(buffer_text(&text), cases[i][2]);
    }
}

static bool is_skipped(const char *function, const char *file) {
    const struct source_frame frames[] = {{function, file, 1}, {"main", "app.c", 2}};
    const struct location location = {.object = "/bin/app", .frame_count = 2, .frames = frames};
    const struct location *locations[] = {&location};
    return stack_caller(&(struct stack){.depth = 1, .locations = locations}).frame == &frames[1];
}

static void only_the_standard_library_is_skipped(void **) {
    assert_true(is_skipped("<std::fs::File as std::io::Read>::read", nullptr));
    assert_true(is_skipped("next<File>", "/rustc/1a2b/library/std/src/io/mod.rs"));
    assert_true(is_skipped("read", "/usr/include/x86_64-linux-gnu/bits/unistd.h"));
    assert_true(is_skipped("__stdio_read", nullptr));
    assert_true(is_skipped("internal/poll.(*FD).Read", "/go/src/internal/poll/fd_unix.go"));
    assert_false(is_skipped("<std::fs::File as app::Parse>::parse", "src/main.rs"));
    assert_false(is_skipped("core::Engine::load()", "engine.cpp"));
    assert_false(is_skipped("osm/tiles.Load", "/src/osm/tiles/load.go"));
    assert_false(is_skipped("read_header", nullptr));
    assert_false(is_skipped("_helper", "app.c"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_percentiles_are_near_the_exact_ones),
        cmocka_unit_test(interned_texts_keep_their_ids),
        cmocka_unit_test(figures_keep_three_digits),
        cmocka_unit_test(stored_names_lose_only_what_changes_by_itself),
        cmocka_unit_test(stored_rows_sort_by_every_key_and_by_average),
        cmocka_unit_test(ranks_fall_and_ties_keep_their_order),
        cmocka_unit_test(a_site_names_its_function_once),
        cmocka_unit_test(only_the_standard_library_is_skipped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
