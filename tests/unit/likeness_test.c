#include "sweep/catalog.h"
#include "sweep/likeness.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct contents text(const char *bytes) {
    return (struct contents){bytes, strlen(bytes)};
}

static void masks_only_what_varies(void **) {
    static const struct {
        const char *first, *second, *seen;
        bool like;
    } cases[] = {
        {"sum 10\n", "sum 10\n", "sum 11\n", false},
        {"12:00:01 sum 10\n", "12:00:02 sum 10\n", "12:01:00 sum 10\n", true},
        {"12:00:01 sum 10\n", "12:00:02 sum 10\n", "12:00:02 sum 9\n", false},
        {"12:00:01 sum 10\n", "12:00:02 sum 10\n", "12:00:02 sum 10", false},
        {"pid  998\n", "pid  999\n", "pid 1000\n", true},
        {"pid 1 mean 2.5\n", "pid 2 mean 2.5\n", "pid 3 mean 0.5\n", false},
        {"pid 1 took 0.01s\n", "pid 2 took 0.01s\n", "pid 3 took 0.02s\n", true},
        {"a\nb\nc\n", "b\na\nc\n", "c\nb\na\n", true},
        {"a\nb\nc\n", "b\na\nc\n", "c\nb\nb\n", false},
        {"a b c d\n", "a b c d e\n", "", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct contents clean[] = {text(cases[i].first), text(cases[i].second)};
        if (contents_are_like(text(cases[i].seen), clean, 2) != cases[i].like)
            fail_msg("case %zu", i);
    }
}

static void masks_fields_of_binary_files(void **) {
    char files[3][100] = {{[50] = 1}, {[50] = 2}, {[49] = 7}};
    struct contents clean[] = {{files[0], 100}, {files[1], 100}};
    assert_true(contents_are_like((struct contents){files[2], 100}, clean, 2));
    assert_false(contents_are_like((struct contents){files[2], 99}, clean, 2));
    files[2][90] = 1;
    assert_false(contents_are_like((struct contents){files[2], 100}, clean, 2));
}

static void keeps_a_middle_occurrence(void **) {
    struct opportunity opportunity = {};
    for (uint64_t count = 1; count <= 5000; count++) {
        opportunity_note(&opportunity, &(struct occurrence){.number = count});
        assert_int_equal(opportunity.at[POSITION_FIRST].number, 1);
        assert_int_equal(opportunity.at[POSITION_LAST].number, count);
        if (count > 2)
            assert_in_range(opportunity.at[POSITION_MIDDLE].number, count / 3 + 1, count * 2 / 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(masks_only_what_varies),
        cmocka_unit_test(masks_fields_of_binary_files),
        cmocka_unit_test(keeps_a_middle_occurrence),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
