// Stops real programs at every call and unwinds them, with libunwind-ptrace as the reference.
#include "base/alloc.h"
#include "base/buffer.h"
#include "tracer/stack/catalog.h"
#include "tracer/stack/stack.h"
#include "tracer/stack/symbols.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <libunwind-ptrace.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { I386_CODE_SEGMENT = 0x23, I386_GETPPID = 64 };

static char folder[] = "/tmp/trapline-stack.XXXXXX";

struct session {
    struct sink sink;
    void (*at_call)(struct session *session, const struct raw_stack *stack);
    struct stack_store *store;
    struct code_map *map;
    bool omit_libc_lines;
    pid_t tid;
    int memory_fd;
    struct user_regs_struct registers;
    uint32_t locations, stacks, calls, declined;
    struct buffer marked; // a line of function names for each getppid
};

static void shell(const char *command) {
    assert_int_equal(system(command), 0); // NOLINT(bugprone-command-processor)
}

static void count_definition(struct sink *sink, const struct event *event) {
    struct session *session = CONTAINER_OF(sink, struct session, sink);
    if (event->kind == EVENT_LOCATION) {
        assert_int_equal(event->location->id, session->locations++);
        assert_true(event->location->frame_count >= 1);
        return;
    }
    assert_int_equal(event->stack->id, session->stacks++);
    for (uint32_t i = 0; i < event->stack->depth; i++)
        assert_non_null(event->stack->locations[i]->frames);
}

static bool peek(void *context, uint64_t address, uint64_t *word) {
    const struct session *session = context;
    return pread(session->memory_fd, word, sizeof *word, (off_t)address) == sizeof *word;
}

// Walks as the recorder does.
static void compare_with_rules(struct session *session, const struct raw_stack *stack) {
    const struct user_regs_struct *registers = &session->registers;
    struct unwind_frame frame = {registers->rip, registers->rsp, registers->rbp};
    enum unwind_result result = UNWIND_MOVED;
    uint32_t depth = 0;
    while (result == UNWIND_MOVED && depth < STACK_MAX_DEPTH) {
        assert_true(depth < stack->depth);
        assert_int_equal(frame.address, stack->addresses[depth++]);
        struct unwind_rule rule = stack_rule(session->map, session->tid, frame.address);
        result = unwind_step(rule, &frame, peek, session);
    }
    // Another thread may have ended the process meanwhile, and its memory with it.
    if (result == UNWIND_STUCK)
        session->declined += peek(session, registers->rsp, &(uint64_t){});
    else
        assert_int_equal(depth, stack->depth);
}

static void compare_with_libunwind(struct session *session, const struct raw_stack *stack) {
    // Just past these calls libunwind finds no table, and guesses.
    uint64_t number = session->registers.orig_rax;
    if (number == SYS_clone || number == SYS_clone3 || number == SYS_rt_sigreturn)
        return;
    unw_addr_space_t space = unw_create_addr_space(&_UPT_accessors, 0);
    void *task = _UPT_create(session->tid);
    unw_cursor_t cursor;
    assert_int_equal(unw_init_remote(&cursor, space, task), 0);
    uint32_t depth = 0;
    do {
        unw_word_t address;
        unw_get_reg(&cursor, UNW_REG_IP, &address);
        assert_true(depth < stack->depth);
        assert_int_equal(address, stack->addresses[depth++] & ~STACK_INTERRUPTED);
    } while (depth < STACK_MAX_DEPTH && unw_step(&cursor) > 0);
    assert_int_equal(depth, stack->depth);
    _UPT_destroy(task);
    unw_destroy_addr_space(space);
}

static void note_names(struct buffer *text, const struct stack *stack) {
    for (uint32_t i = 0; i < stack->depth; i++)
        for (uint32_t j = 0; j < stack->locations[i]->frame_count; j++) {
            const char *name = stack->locations[i]->frames[j].function;
            buffer_printf(text, "%s ", name ? name : "?");
        }
    buffer_append_text(text, stack->truncated ? "...\n" : "\n");
}

static void on_call_stop(struct session *session) {
    struct __ptrace_syscall_info info;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, session->tid, sizeof info, &info) < 0 ||
        ptrace(PTRACE_GETREGS, session->tid, 0, &session->registers) < 0)
        return;
    uint64_t number = session->registers.orig_rax;
    bool i386 = session->registers.cs == I386_CODE_SEGMENT;
    if (info.op != PTRACE_SYSCALL_INFO_ENTRY) {
        if (i386 || number == SYS_mmap || number == SYS_munmap || number == SYS_mprotect)
            code_map_invalidate(session->map);
        return;
    }
    struct raw_stack raw;
    stack_unwind(session->map, session->tid, session->memory_fd, &session->registers, &raw);
    const struct stack *stack = stack_intern(session->map, session->tid, raw.addresses, raw.depth);
    assert_ptr_equal(stack, stack_intern(session->map, session->tid, raw.addresses, raw.depth));
    session->calls++;
    if (number == (i386 ? I386_GETPPID : SYS_getppid))
        note_names(&session->marked, stack);
    if (session->at_call)
        session->at_call(session, &raw);
}

static void on_exec(struct session *session) {
    code_map_free(session->map);
    session->map = code_map_new(session->store);
    session->marked.length = 0; // the shell has called getppid too
    close_descriptor(&session->memory_fd);
    AUTO_FREE char *path = xasprintf("/proc/%d/mem", session->tid);
    session->memory_fd = open(path, O_RDONLY | O_CLOEXEC);
}

// Follows the command's threads, but not its children.
static void trace(struct session *session, const char *command) {
    AUTO_FREE char *script = xasprintf("cd %s && exec %s", folder, command);
    pid_t child = fork();
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, 0, 0);
        raise(SIGSTOP);
        execl("/bin/sh", "sh", "-c", script, nullptr);
        _exit(127);
    }
    int status;
    waitpid(child, &status, 0);
    ptrace(PTRACE_SETOPTIONS, child, 0,
           PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL);
    ptrace(PTRACE_CONT, child, 0, 0);
    session->sink.consume = count_definition;
    session->store = stack_store_new(&session->sink);
    if (session->omit_libc_lines)
        stack_store_omit_libc_lines(session->store);
    session->memory_fd = -1;
    while ((session->tid = waitpid(-1, &status, __WALL)) != child || WIFSTOPPED(status)) {
        assert_true(session->tid > 0);
        int signal = WSTOPSIG(status);
        if (status >> 16 == PTRACE_EVENT_EXEC)
            on_exec(session);
        else if (WIFSTOPPED(status) && signal == (SIGTRAP | 0x80))
            on_call_stop(session);
        bool ours = (signal & 0x7f) == SIGTRAP || signal == SIGSTOP;
        ptrace(PTRACE_SYSCALL, session->tid, 0, ours ? 0 : signal);
    }
    assert_int_equal(status, 0);
    close(session->memory_fd);
    code_map_free(session->map);
    stack_store_free(session->store);
}

static struct session expect(const char *command, const char *pattern,
                             void (*at_call)(struct session *, const struct raw_stack *)) {
    struct session session = {.at_call = at_call};
    trace(&session, command);
    if (fnmatch(pattern, buffer_text(&session.marked), 0) != 0)
        fail_msg("%s gave\n%s", command, buffer_text(&session.marked));
    buffer_free(&session.marked);
    assert_true(session.calls > 0);
    return session;
}

static void expect_by_rules(const char *command, const char *pattern) {
    assert_int_equal(expect(command, pattern, compare_with_rules).declined, 0);
}

static void stacks_equal_libunwinds(void **) {
    static const char *const commands[] = {
        "./shapes plain",
        "./shapes variable",
        "./shapes callback",
        "./shapes thread",
        "./shapes interrupted",
        "./shapes deep",
        "./names",
        "/usr/bin/python3 -S -c 'import os; os.system(\"true\")'",
        "ls -l /usr >/dev/null"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect(commands[i], "*", compare_with_libunwind);
}

static void rules_walk_glibc(void **) {
    expect_by_rules("./shapes plain", "getppid leaf folded plain main * _start \n");
    expect_by_rules("./static plain", "getppid leaf folded plain main * _start \n");
    expect_by_rules("./shapes variable", "getppid leaf variable main * _start \n");
    expect_by_rules("./shapes callback", "getppid leaf compare * callback main * _start \n");
    expect_by_rules("./shapes thread", "getppid leaf worker *");
    expect_by_rules("./shapes deep", "getppid leaf descend descend * descend ...\n");
    expect_by_rules("./shapes jit", "getppid leaf [?] jit main * _start \n");
    expect_by_rules("/usr/bin/python3 -c 'import os; os.getppid()'", "getppid * _start \n");
}

static void rules_walk_musl(void **) {
    expect_by_rules("./musl plain", "getppid leaf folded plain main *");
    expect_by_rules("./musl callback", "getppid leaf compare * callback main *");
    expect_by_rules("./musl thread", "getppid leaf worker start *");
}

static void rules_walk_go(void **) {
    static const char pattern[] = "*syscall.Getppid main.leaf main.worker *runtime.goexit \n";
    // Rules decline signal frames, and Go signals a goroutine that seems to run for long.
    expect_by_rules("env GODEBUG=asyncpreemptoff=1 ./go", pattern);
    expect_by_rules("env GODEBUG=asyncpreemptoff=1 ./go.stripped", pattern);
}

static void note_addresses(struct session *session, const struct raw_stack *stack) {
    uint64_t number = session->registers.orig_rax;
    bool in_musl = stack->addresses[0] < UINT32_MAX;
    if (!in_musl || (number != SYS_getppid && number != SYS_exit_group))
        return;
    // Up to the function that calls main, which never returns and is only jumped to.
    for (uint32_t i = 0; i < MIN(stack->depth, number == SYS_getppid ? 8 : 3); i++)
        buffer_printf(&session->marked, "%lx ", stack->addresses[i]);
}

static void stripping_musl_keeps_the_callers(void **) {
    struct session whole = {.at_call = note_addresses}, stripped = whole;
    trace(&whole, "./musl callback");
    trace(&stripped, "./musl.stripped callback");
    // The first line has the names.
    assert_string_equal(strchr(buffer_text(&stripped.marked), '\n'),
                        strchr(buffer_text(&whole.marked), '\n'));
    buffer_free(&whole.marked);
    buffer_free(&stripped.marked);
}

static void signal_frames_are_crossed(void **) {
    static const char *const programs[] = {"shapes", "static", "musl", "i386"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        AUTO_FREE char *trapping = xasprintf("./%s interrupted", programs[i]);
        AUTO_FREE char *calling = xasprintf("./%s null_call", programs[i]);
        expect(trapping, "*getppid leaf handler * trap* interrupted main *", nullptr);
        expect(calling, "*getppid leaf handler * [?] null_call main *", nullptr);
    }
    assert_true(expect("./shapes interrupted", "*", compare_with_rules).declined > 0);
}

static void i386_unwinds(void **) {
    expect("./i386 plain", "__kernel_vsyscall getppid leaf folded plain main * _start \n", nullptr);
    expect("./i386 variable", "* leaf variable main * _start \n", nullptr);
}

static void check_lines(struct session *session, const struct raw_stack *raw) {
    const struct stack *stack =
        stack_intern(session->map, session->tid, raw->addresses, raw->depth);
    const struct location *const *locations = stack->locations;
    assert_null(locations[0]->frames[0].file);
    if (session->registers.orig_rax == SYS_getppid && strstr(locations[1]->object, folder))
        buffer_append_text(&session->marked, basename(locations[1]->frames[0].file));
}

static void omitting_libcs_lines_keeps_the_programs(void **) {
    struct session session = {.at_call = check_lines, .omit_libc_lines = true};
    trace(&session, "./shapes plain");
    assert_int_equal(fnmatch("getppid leaf *\nstack_shapes.c", buffer_text(&session.marked), 0), 0);
    buffer_free(&session.marked);
}

static void names_are_demangled(void **) {
    expect_by_rules("./names", "getppid shop::Cart<int>::count(int) shop::Cart<int>::add(int) "
                               "crate::older crate::newer main *");
}

static void a_name_that_expands_without_bound_stays_mangled(void **) {
    AUTO_BUFFER struct buffer name = {};
    buffer_append_text(&name, "_Z1f1aIiE");
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
        buffer_printf(&name, "S_IS%c_S%c_E", *digit, *digit);
    AUTO_FREE char *shown = readable_name(buffer_text(&name));
    assert_string_equal(shown, buffer_text(&name));
}

static void libraries_that_reuse_an_address_keep_their_names(void **) {
    static const char both[] = "getppid leaf first plugins *\ngetppid leaf other plugins *";
    expect("./shapes plugins ./first.so ./other.so", both, nullptr);
    expect("./shapes plugins '+cp first.so a.so' ./a.so '+cp other.so a.so' ./a.so", both, nullptr);
}

static void a_replaced_library_is_not_mistaken_for_its_successor(void **) {
    expect("./shapes plugins '+cp first.so b.so' ./b.so '!rm b.so; cp other.so b.so'",
           "getppid leaf [f?][!t]*", nullptr);
    expect("./shapes plugins '+cp first.so c.so' ./c.so '!rm c.so; mkfifo c.so \"c.so (deleted)\"'",
           "getppid leaf [f?]*", nullptr);
}

static uint64_t next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1442695040888963407;
    return *state >> 20;
}

// Real code addresses over the wrong stack, and the reverse.
static void unwind_garbage(struct session *session, const struct raw_stack *real) {
    static uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        struct user_regs_struct registers = session->registers;
        registers.rip = real->addresses[next_random(&seed) % real->depth];
        registers.rip += round ? next_random(&seed) % 256 : next_random(&seed) << 20;
        registers.rsp += next_random(&seed) % 512;
        registers.rbp = round % 2 ? registers.rsp + next_random(&seed) % 64 : next_random(&seed);
        struct raw_stack stack;
        stack_unwind(session->map, session->tid, session->memory_fd, &registers, &stack);
        assert_in_range(stack.depth, 1, STACK_MAX_DEPTH);
        assert_in_range(
            stack_intern(session->map, session->tid, stack.addresses, stack.depth)->depth, 1,
            stack.depth);
    }
}

static void garbage_stacks_end(void **) {
    expect("./shapes interrupted", "getppid *", unwind_garbage);
    expect("./musl callback", "getppid *", unwind_garbage);
}

static void describe_some(struct object *object, uint64_t start, uint64_t step) {
    for (uint64_t i = 0; i < 16; i++) {
        struct site *site = object_site(object, start + i * step);
        site_describe(site, getpid());
        assert_true(site->location.frame_count >= 1);
    }
}

static struct image *map_built(const char *name) {
    AUTO_FREE char *path = xasprintf("%s/%s", folder, name);
    AUTO_CLOSE int fd = open(path, O_RDONLY);
    return image_map(fd);
}

static void damaged_files_are_survived(void **) {
    static const char *const targets[][2] = {
        {"shapes", ".eh_frame"},   {"shapes", ".debug_info"},    {"shapes", ".debug_abbrev"},
        {"shapes", ".debug_line"}, {"shapes", ".symtab"},        {"shapes", ".shstrtab"},
        {"musl", ".text"},         {"go.stripped", ".gopclntab"}};
    uint64_t seed = 1;
    for (size_t round = 0; round < 50 * COUNT_OF(targets); round++) {
        const char *const *target = targets[round % COUNT_OF(targets)];
        struct image *image = map_built(target[0]);
        GElf_Shdr text, section;
        assert_non_null(image_find_section(image, ".text", &text));
        assert_non_null(image_find_section(image, target[1], &section));
        for (int i = 0; i < 8; i++)
            image->memory[section.sh_offset + next_random(&seed) % MIN(section.sh_size, 4096)] =
                (char)next_random(&seed);
        struct object object = {.path = xstrdup("/damaged")};
        object_open(&object, image);
        describe_some(&object, text.sh_offset + round % 32, text.sh_size / 16);
        object_destroy(&object);
    }
}

static void a_file_may_be_truncated_while_it_is_open(void **) {
    shell("cp \"$BUILT/shapes\" \"$BUILT/shrinking\"");
    struct object object = {.path = xstrdup("/shrinking")};
    object_open(&object, map_built("shrinking"));
    describe_some(&object, 0x1100, 16);
    shell(": >\"$BUILT/shrinking\"");
    describe_some(&object, 0x1201, 16);
    object_destroy(&object);
}

static int build_programs(void **) {
    assert_non_null(mkdtemp(folder));
    setenv("BUILT", folder, 1);
    shell("set -e; build() { scripts/build-program tests/programs/stack_$1 $BUILT/$2; }\n"
          "build shapes.c shapes; build shapes_musl.c musl; build shapes_i386.c i386\n"
          "build shapes_static.c static; build names.cpp names; build go.go go\n"
          "build plugin.c first.so; NAME=other build plugin.c other.so\n"
          "cd $BUILT; strip go -o go.stripped; strip musl -o musl.stripped");
    return 0;
}

static int remove_programs(void **) {
    shell("rm -r \"$BUILT\"");
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_equal_libunwinds),
        cmocka_unit_test(rules_walk_glibc),
        cmocka_unit_test(rules_walk_musl),
        cmocka_unit_test(rules_walk_go),
        cmocka_unit_test(stripping_musl_keeps_the_callers),
        cmocka_unit_test(signal_frames_are_crossed),
        cmocka_unit_test(i386_unwinds),
        cmocka_unit_test(omitting_libcs_lines_keeps_the_programs),
        cmocka_unit_test(names_are_demangled),
        cmocka_unit_test(a_name_that_expands_without_bound_stays_mangled),
        cmocka_unit_test(libraries_that_reuse_an_address_keep_their_names),
        cmocka_unit_test(a_replaced_library_is_not_mistaken_for_its_successor),
        cmocka_unit_test(garbage_stacks_end),
        cmocka_unit_test(damaged_files_are_survived),
        cmocka_unit_test(a_file_may_be_truncated_while_it_is_open),
    };
    return cmocka_run_group_tests(tests, build_programs, remove_programs);
}
