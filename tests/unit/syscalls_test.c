#include "base/suggest.h"
#include "output/text_call.h"
#include "syscalls/call.h"
#include "syscalls/capture.h"
#include "syscalls/names.h"
#include "syscalls/set.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cmocka.h>

#define AT(pointer) ((uint64_t)(uintptr_t)(pointer))
#define CALL(name, returned, ...)                                                                  \
    ((struct call){.syscall = syscall_by_id(SYSCALL_##name),                                       \
                   .outcome = CALL_RETURNED,                                                       \
                   .result = (returned),                                                           \
                   .args = {__VA_ARGS__}})

static struct buffer snapshots[PHASE_COUNT], text;

static size_t read_self(const struct live_memory *, uint64_t address, void *into, size_t size) {
    struct iovec remote = {.iov_len = size};
    memcpy((void *)&remote.iov_base, &address, sizeof address);
    ssize_t got = process_vm_readv(getpid(), &(struct iovec){into, size}, 1, &remote, 1, 0);
    return (size_t)MAX(got, 0);
}

static struct call captured(struct call call) {
    for (enum phase phase = PHASE_ENTRY; phase < PHASE_COUNT; phase++)
        capture_call(&call, phase, &(struct detail){.memory = true, .string_limit = 8},
                     &(struct live_memory){.read = read_self}, &snapshots[phase]);
    return call;
}

// A tilde marks the place where an unfinished line ends.
static void expect(struct call call, struct text_style style, const char *line) {
    call = captured(call);
    style.decoding.string_limit = 8;
    text.length = 0;
    text_append_entry(&text, &call, &style);
    buffer_append_char(&text, '~');
    text_append_exit(&text, &call, &style);
    buffer_append_text(&text, " = ");
    text_append_result(&text, &call, &style);
    assert_string_equal(buffer_text(&text), line);
}

static void calls_read_as_in_strace(void **) {
    struct text_style plain = {};
    expect(CALL(read, 9, 3, AT("\0001\1\t\"\xc3xyz"), 99), plain,
           "read(3~, \"\\0001\\1\\t\\\"\\303xy\"..., 99) = 9");
    expect(CALL(read, -ERESTARTSYS, 3, 8, 1), plain,
           "read(3~, 0x8, 1) = ? ERESTARTSYS (To be restarted if SA_RESTART is set)");
    expect(CALL(close, -4000, 0xdead00000003), plain, "close(3~) = -1 (errno 4000)");
    expect(CALL(access, -ENOENT, 0, 8), plain,
           "access(NULL, 0x8 /* ?_OK */~) = -1 ENOENT (No such file or directory)");
    expect(CALL(wait4, 7, -1, AT(&(int){0x8b})), plain,
           "wait4(-1~, [{WIFSIGNALED(s) && WTERMSIG(s) == SIGSEGV && WCOREDUMP(s)}], 0, NULL) = 7");
    struct pollfd polled[] = {{3, POLLIN, POLLHUP}, {-1, POLLIN, 0}};
    expect(CALL(poll, 1, AT(polled), 2, -1), plain,
           "poll([{fd=3, events=POLLIN}, {fd=-1}], 2, -1~) = 1 ([{fd=3, revents=POLLHUP}])");
    struct call call = CALL(UNKNOWN, 0, 1);
    call.number = 0x1df;
    expect(call, plain, "syscall_0x1df(0x1, 0, 0, 0, 0, 0~) = 0");
    call = CALL(read, 0, 3);
    call.outcome = CALL_UNFINISHED;
    expect(call, plain, "read(3~ <unfinished ...>) = ?");
    call = CALL(pwrite64, 0, 3, 0, 0, 1, 1);
    call.abi = ABI_32;
    expect(call, plain, "pwrite64(3, NULL, 0, 4294967297~) = 0");
}

static void styles_apply(void **) {
    struct call call = CALL(openat, 3, AT_FDCWD, AT("a\1"), O_WRONLY | O_CREAT, 0644);
    expect(call, (struct text_style){.constants = CONSTANTS_RAW, .hex = HEX_NON_ASCII_STRINGS},
           "openat(-100, \"\\x61\\x01\", 0x41, 0644~) = 3");
    expect(call, (struct text_style){.constants = CONSTANTS_VERBOSE},
           "openat(-100 /* AT_FDCWD */, \"a\\1\", 0x41 /* O_WRONLY|O_CREAT */, 0644~) = 3");
    struct descriptor created = {3, &(struct file){.path = "/a>", .deleted = true}};
    call.descriptors[PHASE_EXIT] = (struct descriptor_list){&created, 1};
    expect(call, (struct text_style){.argument_names = true, .descriptors = SHOW_PATH},
           "openat(dirfd=AT_FDCWD, pathname=\"a\\1\", flags=O_WRONLY|O_CREAT, mode=0644~) = "
           "3</a\\76>(deleted)");
}

static void check_table_is_static(struct emitter *, const struct value *value) {
    extern const char end;
    if (value->kind == VALUE_FLAGS)
        assert_true(AT(value->flags) < AT(&end));
}

// Text remembers how it spelled flags by the address of their table.
static void flag_tables_are_static(void **) {
    for (enum syscall_id id = 0; id < SYSCALL_ID_COUNT; id++) {
        struct call call = {.syscall = syscall_by_id(id), .args = {256, 256, 256, 256, 256, 256}};
        decode_all_arguments(&call, (struct decode_options){},
                             &(struct emitter){check_table_is_static});
    }
}

static void paths_resolve(void **) {
    struct call call = captured(CALL(renameat, 0, 3, AT("../../../b/./c//"), 4, AT("x/../../y")));
    struct descriptor directory = {3, &(struct file){.path = "/usr/lib"}};
    call.descriptors[PHASE_ENTRY] = (struct descriptor_list){&directory, 1};
    struct call_path paths[CALL_MAX_PATHS];
    assert_int_equal(call_paths(&call, paths), 2);
    assert_string_equal(call_absolute_path(&call, &paths[0], &text), "/b/c");
    assert_string_equal(call_absolute_path(&call, &paths[1], &text), "../y");
    assert_int_equal(syscall_descriptor_args(call.syscall), 0x5);
    assert_int_equal(syscall_path_args(call.syscall), 0xa);
}

static bool selects(const char *list, enum abi abi, enum syscall_id id) {
    struct syscall_set set;
    struct error error;
    assert_true(syscall_set_parse(&set, list, &error));
    return syscall_set_has(&set, abi, (uint64_t)syscall_number(abi, id));
}

static void sets_parse(void **) {
    assert_true(selects("%file", ABI_64, SYSCALL_openat));
    assert_false(selects("!file,?nothing", ABI_64, SYSCALL_openat));
    assert_true(selects("!read", ABI_64, SYSCALL_UNKNOWN));
    assert_true(selects("/^p?read,fadvise64_64", ABI_32, SYSCALL_pread64));
    assert_false(selects("read@64", ABI_32, SYSCALL_read));
    assert_true(selects("1", ABI_64, SYSCALL_write));
    assert_false(selects("none", ABI_64, SYSCALL_read));
    struct syscall_set set;
    struct error error;
    assert_false(syscall_set_parse(&set, "read,opneat", &error));
    assert_string_equal(error.message, "invalid system call 'opneat'; did you mean 'openat'?");
}

static void names_parse(void **) {
    int number = 0;
    struct error error;
    assert_true(errno_parse("enospc", &number, &error) && number == ENOSPC);
    assert_false(errno_parse("4096", &number, &error));
    assert_false(errno_parse("ENOSPACE", &number, &error));
    assert_string_equal(error.message, "invalid error 'ENOSPACE'; did you mean 'ENOSPC'?");
    assert_true(signal_parse("rt_2", &number, &error) && number == 34);
    assert_null(nearest_name("zebra", (const char *[]){nullptr, "read"}, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls_read_as_in_strace),
                                       cmocka_unit_test(styles_apply),
                                       cmocka_unit_test(flag_tables_are_static),
                                       cmocka_unit_test(paths_resolve),
                                       cmocka_unit_test(sets_parse),
                                       cmocka_unit_test(names_parse)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
