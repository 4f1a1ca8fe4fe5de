#include "output/text_stack.h"
#include "output/text_time.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void clock_follows_the_zone_across_midnight(UNUSED void **state) {
    const struct run run = {.realtime_offset = 86400 * NS_PER_S, .utc_offset = -3600};
    struct wall_clock clock = {.format = CLOCK_FORMAT_TIME, .precision = PRECISION_MS};
    AUTO_BUFFER struct buffer out = {0};
    static const uint64_t milliseconds[] = {3599001, 3599999, 3600000, 3599500};
    for (size_t i = 0; i < COUNT_OF(milliseconds); i++) {
        text_append_clock(&out, &clock, &run, milliseconds[i] * NS_PER_MS);
        buffer_append_char(&out, ' ');
    }
    assert_string_equal(buffer_text(&out), "23:59:59.001 23:59:59.999 00:00:00.000 23:59:59.500 ");
}

static void numbers_outgrow_their_width(UNUSED void **state) {
    AUTO_BUFFER struct buffer out = {0};
    text_append_padded(&out, UINT64_MAX, 4, ' ');
    text_append_seconds(&out, 10 * NS_PER_S + 7, 4, PRECISION_NS);
    assert_string_equal(buffer_text(&out), "18446744073709551615  10.000000007");
}

static void stacks_show_inlining_and_keep_names_harmless(UNUSED void **state) {
    const struct source_frame frames[] = {{"inner", "a.h", 3}, {"outer", "a\n.c", 9}, {0}};
    const struct location named = {0, "/bin/\033[2J", 0x1234, 0x12, 2, frames};
    const struct location bare = {.offset = 0x7000, .frame_count = 1, .frames = &frames[2]};
    const struct stack stack = {5, 2, true, (const struct location *[]){&named, &bare}};
    struct stack_texts texts = {0};
    for (int use = 0; use < 2; use++) {
        AUTO_BUFFER struct buffer out = {0};
        text_append_stack(&out, &texts, &stack);
        assert_string_equal(buffer_text(&out),
                            " > /bin/\\33[2J(inner) [0x1234] at a.h:3 (inlined)\n"
                            " > /bin/\\33[2J(outer+0x12) [0x1234] at a\\n.c:9\n"
                            " > [anonymous]() [0x7000]\n"
                            " > too many stack frames\n");
    }
    stack_texts_free(&texts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clock_follows_the_zone_across_midnight),
        cmocka_unit_test(numbers_outgrow_their_width),
        cmocka_unit_test(stacks_show_inlining_and_keep_names_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
