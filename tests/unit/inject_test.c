#include "inject/injector.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static struct inject_rule parsed(const char *text) {
    struct inject_rule rule;
    struct error error;
    if (!inject_rule_parse(&rule, text, SYNTAX_INJECT, &error))
        fail_msg("%s: %s", text, error.message);
    return rule;
}

static void reads_every_key(void **) {
    struct inject_rule rule =
        parsed("write:retval=0x10:signal=usr1:syscall=getpid:delay_enter=3:"
               "delay_exit=1.5ms:poke_exit=@arg2=00fF,@arg1=41:when=9:when=2+");
    assert_int_equal(rule.fault.action, FAULT_SKIP);
    assert_int_equal(rule.fault.result, 16);
    assert_int_equal(rule.fault.signal, SIGUSR1);
    assert_int_equal(rule.fault.substitute->id, SYSCALL_getpid);
    assert_int_equal(rule.fault.delay[PHASE_ENTRY], 3000);
    assert_int_equal(rule.fault.delay[PHASE_EXIT], 1500000);
    assert_int_equal(rule.fault.poke_count, 2);
    assert_int_equal(rule.fault.pokes[0].phase, PHASE_EXIT);
    assert_int_equal(rule.fault.pokes[0].arg, 1);
    assert_memory_equal(rule.fault.pokes[0].bytes, "\0\xff", 2);
    assert_int_equal(rule.when.first, 2);
    inject_rule_free(&rule);
}

static void names_what_is_wrong(void **) {
    static const char *const cases[][2] = {
        {"write", "nothing to inject"},
        {"write:when=2", "nothing to inject"},
        {"write:error", "needs a value"},
        {"write:error=EIO:retval=1", "exclude"},
        {"write:error=EIO:error=EIO", "twice"},
        {"write:error=EIO:when=0", "too small"},
        {"write:error=EIO:when=5..4", "too small"},
        {"write:error=EIO:when=1+0", "too small"},
        {"write:error=EIO:when=1..", "not a whole number"},
        {"write:retval=1x", "not a 64-bit number"},
        {"write:delay_exit=-1", "not a time"},
        {"write:delay_exit=nan", "not a time"},
        {"write:delay_exit=1e30s", "too long"},
        {"write:error=EIO:syscall=unlink", "without side effects"},
        {"write:poke_enter=@arg1=00,@arg7=00", "@arg6="},
        {"write:poke_enter=@arg1=123", "pairs"},
        {"@wirte:error=EIO", "@write"},
        {"fsync:short=1", "reads or writes"},
        {"write:short=1:error=EIO", "excludes"},
        {"write:short=150%", "between"},
        {"write:error=EIO:prob=nan", "between"},
        {"write:error=EIO:path=a:whn=2", "when"},
        {"write:error=EIO:path=", "needs a value"},
        {"write:error=EIO:scope=world", "tree"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct inject_rule rule;
        struct error error = {""};
        if (inject_rule_parse(&rule, cases[i][0], SYNTAX_INJECT, &error) ||
            !strstr(error.message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error.message);
    }
}

enum { WRITE = 1, CALLS = 200 };

static bool fires(const struct schedule *when, uint64_t position) {
    return position >= when->first && position <= when->last &&
           (position - when->first) % when->step == 0;
}

static uint32_t expected_quiet(const struct inject_rule rules[2], uint64_t position) {
    for (uint32_t quiet = 0; quiet < 2 * CALLS; quiet++)
        if (fires(&rules[0].when, position + quiet) || fires(&rules[1].when, position + quiet))
            return quiet;
    return UINT32_MAX;
}

static void quiet_calls_are_exact(void **) {
    unsigned seed = 1;
    struct syscall_set all;
    syscall_set_fill(&all);
    struct inject_rule rules[] = {parsed("write:error=EIO"), parsed("write:error=EIO")};
    const struct inject_plan plan = {.rules = rules, .rule_count = COUNT_OF(rules)};
    const struct targets targets = {};
    struct injector *injector = injector_open(&plan, &all, &targets);
    const struct task task = {.slot = 3};
    const struct call call = {
        .task = &task, .syscall = syscall_by_id(SYSCALL_write), .number = WRITE};
    for (int round = 0; round < 100; round++) {
        for (size_t i = 0; i < COUNT_OF(rules); i++) {
            uint64_t first = 1 + rand_r(&seed) % 60;
            uint64_t last = rand_r(&seed) % 4 ? first + rand_r(&seed) % 90 : UINT64_MAX;
            rules[i].when = (struct schedule){first, last, 1 + rand_r(&seed) % 30};
        }
        for (uint64_t position = 1; position <= CALLS; position++) {
            uint32_t quiet = injector->quiet_calls(injector, &task, ABI_64, WRITE);
            assert_int_equal(quiet, expected_quiet(rules, position));
            struct fault fault = {};
            injector->decide(injector, &call, &fault);
            assert_int_equal(fault.result, quiet ? 0 : -EIO);
        }
        injector->forget(injector, &task);
    }
    injector_close(injector);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        inject_rule_free(&rules[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_key),
        cmocka_unit_test(names_what_is_wrong),
        cmocka_unit_test(quiet_calls_are_exact),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
