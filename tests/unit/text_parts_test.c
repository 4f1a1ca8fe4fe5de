#include "output/json_writer.h"
#include "output/text_quote.h"
#include "output/text_scalars.h"
#include "output/text_stack.h"
#include "output/text_time.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static void clock_follows_the_zone_across_midnight(void **) {
    const struct run run = {.realtime_offset = 86400 * NS_PER_S, .utc_offset = -3600};
    struct wall_clock clock = {.format = CLOCK_FORMAT_TIME, .precision = PRECISION_MS};
    AUTO_BUFFER struct buffer out = {};
    static const uint64_t milliseconds[] = {3599001, 3599999, 3600000, 3599500};
    for (size_t i = 0; i < COUNT_OF(milliseconds); i++) {
        text_append_clock(&out, &clock, &run, milliseconds[i] * NS_PER_MS);
        buffer_append_char(&out, ' ');
    }
    assert_string_equal(buffer_text(&out), "23:59:59.001 23:59:59.999 00:00:00.000 23:59:59.500 ");
}

static void numbers_outgrow_their_width(void **) {
    AUTO_BUFFER struct buffer out = {};
    text_append_aligned(&out, UINT64_MAX, 4);
    text_append_seconds(&out, 10 * NS_PER_S + 7, 4, PRECISION_NS);
    assert_string_equal(buffer_text(&out), "18446744073709551615  10.000000007");
}

static void check_decimal(uint64_t number, unsigned least) {
    char ours[DIGITS_ROOM + 1];
    char expected[DIGITS_ROOM + 1];
    *(least ? put_padded_decimal(ours, number, least) : put_decimal(ours, number)) = '\0';
    snprintf(expected, sizeof expected, "%0*" PRIu64, (int)least, number);
    assert_string_equal(ours, expected);
}

static void decimals_equal_those_of_printf(void **) {
    for (uint64_t number = 0; number < 10000; number++)
        check_decimal(number * 10001, 0);
    for (unsigned least = 0; least <= DIGITS_ROOM; least++) {
        check_decimal(UINT64_MAX, least);
        for (uint64_t power = 1, zeros = 0; zeros < 20; power *= 10, zeros++) {
            check_decimal(power - 1, least);
            check_decimal(power, least);
        }
    }
}

// Strings go a block at a time, so this puts runs of each kind of byte across every boundary.
static void escapes_do_not_depend_on_position(void **) {
    static const struct {
        char byte;
        const char *text, *before_digit, *json;
    } kinds[] = {{'a', "a", "a", "a"},
                 {'7', "7", "7", "7"},
                 {'8', "8", "8", "8"},
                 {'\0', "\\0", "\\000", "\\u0000"},
                 {'\n', "\\n", "\\n", "\\n"},
                 {'"', "\\\"", "\\\"", "\\\""},
                 {'>', "\\76", "\\076", "\\u003e"},
                 {'\177', "\\177", "\\177", "\\u007f"}};
    unsigned short seed[3] = {1, 2, 3};
    for (int round = 0; round < 5000; round++) {
        size_t chosen[40];
        char bytes[COUNT_OF(chosen)];
        size_t length = (size_t)nrand48(seed) % COUNT_OF(chosen);
        for (size_t i = 0; i < length; i++) {
            bool repeats = i && nrand48(seed) % 8;
            chosen[i] = repeats ? chosen[i - 1] : (size_t)nrand48(seed) % COUNT_OF(kinds);
            bytes[i] = kinds[chosen[i]].byte;
        }
        AUTO_BUFFER struct buffer expected = {};
        for (size_t i = 0; i < length; i++)
            buffer_append_text(&expected, i + 1 < length && bytes[i + 1] == '7'
                                              ? kinds[chosen[i]].before_digit
                                              : kinds[chosen[i]].text);
        buffer_append_char(&expected, '"');
        for (size_t i = 0; i < length; i++)
            buffer_append_text(&expected, kinds[chosen[i]].json);
        buffer_append_char(&expected, '"');

        AUTO_BUFFER struct buffer out = {};
        text_append_escaped(&out, bytes, length, HEX_NEVER, true);
        json_bytes(&(struct json_writer){.out = &out}, nullptr, bytes, length);
        assert_string_equal(buffer_text(&out), buffer_text(&expected));
    }
}

static void stacks_show_inlining_and_keep_names_harmless(void **) {
    const struct source_frame frames[] = {{"inner", "a.h", 3}, {"outer", "a\n.c", 9}, {}};
    const struct location named = {0, "/bin/\033[2J", 0x1234, 0x12, 2, frames};
    const struct location bare = {.offset = 0x7000, .frame_count = 1, .frames = &frames[2]};
    const struct stack stack = {5, 2, true, (const struct location *[]){&named, &bare}};
    struct stack_texts texts = {};
    for (int use = 0; use < 2; use++) {
        AUTO_BUFFER struct buffer out = {};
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
        cmocka_unit_test(decimals_equal_those_of_printf),
        cmocka_unit_test(escapes_do_not_depend_on_position),
        cmocka_unit_test(stacks_show_inlining_and_keep_names_harmless),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
