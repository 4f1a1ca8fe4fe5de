// Looks at this program's own mappings.
#include "base/alloc.h"
#include "tracer/maps.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

enum { PAGE = 4096, NO_FILE = 0 };

static char folder[] = "/tmp/trapline-maps.XXXXXX";

static int fill(int fd, char mark) {
    assert_int_equal(write(fd, &mark, 1), 1);
    return fd;
}

static int create(const char *name, char mark) {
    return fill(open(name, O_RDWR | O_CREAT | O_EXCL, 0600), mark);
}

static char *map_new_file(const char *name, char mark) {
    AUTO_CLOSE int fd = create(name, mark);
    return mmap(nullptr, PAGE, PROT_READ, MAP_PRIVATE, fd, 0);
}

// The first byte of the file that mapping_open gives for an address.
static char mark_behind(const void *address) {
    struct mappings mappings;
    assert_true(mappings_read(getpid(), &mappings));
    AUTO_CLOSE int fd = mapping_open(getpid(), mappings_find(&mappings, (uintptr_t)address));
    mappings_free(&mappings);
    char mark = NO_FILE;
    if (fd >= 0) {
        assert_int_equal(fcntl(fd, F_GETFD), FD_CLOEXEC);
        assert_int_equal(read(fd, &mark, 1), 1);
    }
    return mark;
}

static void every_field_is_read(void **) {
    static const char name[] = "two  spaces\nand a line";
    AUTO_CLOSE int fd = create(name, 'a');
    char *memory = mmap(nullptr, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 3 * PAGE);
    struct mappings mappings;
    assert_true(mappings_read(getpid(), &mappings));
    const struct mapping *found = mappings_find(&mappings, (uintptr_t)memory + 2 * PAGE - 1);
    assert_int_equal(found->start, (uintptr_t)memory);
    assert_int_equal(found->end, (uintptr_t)memory + 2 * PAGE);
    assert_int_equal(found->offset, 3 * PAGE);
    assert_true(found->readable && found->writable && found->shared && !found->executable);
    AUTO_FREE char *path = realpath(name, nullptr);
    assert_string_equal(found->path, path);
    assert_ptr_not_equal(mappings_find(&mappings, found->end), found);
    assert_null(mappings_find(&mappings, 0));
    mappings_free(&mappings);
    assert_int_equal(mark_behind(memory), 'a');
    unlink(name);
}

static void a_missing_task_has_no_mappings(void **) {
    struct mappings mappings;
    assert_false(mappings_read(-1, &mappings));
    assert_null(mappings_find(&mappings, PAGE));
}

static void anonymous_memory_has_no_file(void **) {
    assert_int_equal(
        mark_behind(mmap(nullptr, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)), NO_FILE);
}

static void a_successor_is_never_opened(void **) {
    const char *memory = map_new_file("old", 'a');
    unlink("old");
    close(create("old", 'b'));
    close(create("old (deleted)", 'b'));
    assert_int_not_equal(mark_behind(memory), 'b');
    unlink("old (deleted)");
    assert_int_equal(mkfifo("old (deleted)", 0600), 0);
    assert_int_not_equal(mark_behind(memory), 'b');
    unlink("old (deleted)");
    unlink("old");
}

static void a_memfd_is_found_among_the_descriptors(void **) {
    AUTO_CLOSE int fd = fill(memfd_create("code", 0), 'm');
    assert_int_equal(mark_behind(mmap(nullptr, PAGE, PROT_READ, MAP_PRIVATE, fd, 0)), 'm');
}

static int enter_folder(void **) {
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_folder(void **) {
    return rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_is_read),
        cmocka_unit_test(a_missing_task_has_no_mappings),
        cmocka_unit_test(anonymous_memory_has_no_file),
        cmocka_unit_test(a_successor_is_never_opened),
        cmocka_unit_test(a_memfd_is_found_among_the_descriptors),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
