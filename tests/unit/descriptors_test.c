// Makes real calls in this process and shows them to the table, at once or long afterwards.
#include "base/alloc.h"
#include "syscalls/call.h"
#include "syscalls/capture.h"
#include "tracer/descriptors/descriptors.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/close_range.h>
#include <linux/netlink.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include <cmocka.h>

struct record {
    struct call call;
    struct buffer memory[PHASE_COUNT];
    struct descriptor_facts facts;
    char link[PATH_MAX];
    char *expected; // what /proc said of the first argument
};

static const struct detail detail = {
    .memory = true, .string_limit = 32, .paths = true, .files = true, .endpoints = true};
static struct task task;
static struct file_store *store;
static struct descriptors *view;
static uint32_t file_count;
static char home[PATH_MAX];
static bool late; // calls wait in `backlog`
static struct record **backlog;
static size_t backlog_count;
static struct call last;

static void count_file(struct sink *, const struct event *event) {
    assert_int_equal(event->file->id, file_count++);
}

static size_t read_own(const struct live_memory *, uint64_t address, void *into, size_t size) {
    ssize_t length = process_vm_readv(task.pid, &(struct iovec){into, size}, 1,
                                      &(struct iovec){(void *)address, size}, 1, 0);
    return (size_t)MAX(length, 0);
}

static size_t link_of(int fd, char link[static PATH_MAX]) {
    AUTO_FREE char *path =
        fd == AT_FDCWD ? xstrdup("/proc/self/cwd") : xasprintf("/proc/self/fd/%d", fd);
    char text[PATH_MAX];
    ssize_t length = readlink(path, text, sizeof text - 1);
    snprintf(link, PATH_MAX, "%.*s", (int)MAX(length, 0), text);
    return strlen(link);
}

static void take_facts(struct record *record, int fd) {
    struct stat status;
    assert_int_equal(fstat(fd, &status), 0);
    struct descriptor_facts *facts = &record->facts;
    *facts = (struct descriptor_facts){.device = status.st_rdev,
                                       .mode = status.st_mode,
                                       .link_length = (uint32_t)link_of(fd, record->link)};
    socklen_t size = sizeof facts->local;
    getsockname(fd, (struct sockaddr *)facts->local, &size);
    getsockopt(fd, SOL_SOCKET, SO_PEERNAME, facts->peer, &size);
    getsockopt(fd, SOL_SOCKET, SO_PROTOCOL, &facts->protocol, &(socklen_t){sizeof(int)});
}

static const char *shown(const struct file *file) {
    static char text[PATH_MAX];
    snprintf(text, sizeof text, "%s%s", !file ? "" : file->endpoint ?: file->path,
             file && file->deleted ? " (deleted)" : "");
    return text;
}

static void finish(struct record *record, struct exit_evidence evidence) {
    descriptors_exit(view, &record->call, evidence);
    last = record->call;
    if (record->expected)
        assert_string_equal(shown(call_file(&last, PHASE_ENTRY, (int)last.args[0])),
                            record->expected);
    free(record->expected);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        buffer_free(&record->memory[phase]);
    free(record);
}

// The table hears of each entry before it learns the outcome.
static void catch_up(void) {
    for (size_t i = 0; i < backlog_count; i++) {
        struct record *record = backlog[i];
        record->call.outcome = CALL_PENDING;
        descriptors_enter(view, &record->call);
        record->call.outcome = CALL_RETURNED;
        finish(record, (struct exit_evidence){.facts = record->facts.link_length ? &record->facts
                                                                                 : nullptr});
    }
    free(backlog);
    backlog = nullptr;
    backlog_count = 0;
}

static int run(long number, const uint64_t args[SYSCALL_MAX_ARGS], const char *expected) {
    static const struct live_memory memory = {.read = read_own};
    struct record *record = NEW(struct record);
    struct call *call = &record->call;
    *call = (struct call){
        .task = &task, .syscall = syscall_by_number(ABI_64, number), .number = number};
    memcpy(call->args, args, sizeof call->args);
    record->expected = expected ? xstrdup(expected) : nullptr;
    enum descriptor_watch watch = descriptor_watch(call->syscall, &detail);
    bool stopped = !late || watch == WATCH_STOPPED;

    capture_call(call, PHASE_ENTRY, &detail, &memory, &record->memory[PHASE_ENTRY]);
    if (stopped) {
        catch_up();
        descriptors_enter(view, call);
    }
    long result = syscall(number, args[0], args[1], args[2], args[3], args[4], args[5]);
    call->result = result < 0 ? -errno : result;
    call->outcome = CALL_RETURNED;
    capture_call(call, PHASE_EXIT, &detail, &memory, &record->memory[PHASE_EXIT]);
    if (stopped) {
        finish(record, (struct exit_evidence){.stopped = true});
        return (int)result;
    }
    if (watch == WATCH_FIRST_FACTS || (watch == WATCH_RESULT_FACTS && result >= 0))
        take_facts(record, watch == WATCH_FIRST_FACTS ? (int)args[0] : (int)result);
    APPEND(backlog, backlog_count, record);
    return (int)result;
}

#define CALL(name, ...) run(SYS_##name, (uint64_t[SYSCALL_MAX_ARGS]){__VA_ARGS__}, nullptr)
#define AT(pointer) ((uintptr_t)(pointer))

PRINTF_LIKE(2) static void expect(int fd, const char *format, ...) {
    char text[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (fd == AT_FDCWD)
        run(SYS_faccessat, (uint64_t[SYSCALL_MAX_ARGS]){fd, AT("x")}, text);
    else
        run(SYS_lseek, (uint64_t[SYSCALL_MAX_ARGS]){fd, 0, SEEK_CUR}, text);
}

static void expect_as_in_proc(int fd) {
    char link[PATH_MAX];
    link_of(fd, link);
    expect(fd, "%s", link);
}

static int set_up(void **state) {
    static struct sink sink = {.consume = count_file};
    char pattern[] = "/tmp/descriptors.XXXXXX";
    assert_non_null(realpath(mkdtemp(pattern), home));
    assert_int_equal(chdir(home), 0);
    task = (struct task){.tid = getpid(), .pid = getpid()};
    late = false;
    backlog_count = 0;
    file_count = 0;
    store = file_store_new(&sink, &detail);
    view = descriptors_read(store, task.tid);
    CALL(close_range, 3, ~0U); // it has seen its own descriptor of /proc/PID/fd
    late = *state;
    return 0;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static int tear_down(void **) {
    descriptors_free(view);
    file_store_free(store);
    syscall(SYS_close_range, 3, ~0U, 0);
    return nftw(home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static unsigned short seed[3] = {4, 5, 6};

static uint64_t below(uint64_t limit) {
    return (uint64_t)nrand48(seed) % limit;
}

static uint64_t some_fd(void) {
    return 3 + below(10);
}

static uint64_t some_start(void) {
    return below(2) ? (uint64_t)AT_FDCWD : some_fd();
}

static uint64_t some_path(void) {
    static const char *const names[] = {"a",   "b",   "ab",   "a/",    "./b",
                                        "a/a", "a/b", "b//a", "a/b/ab"};
    static char absolute[2][PATH_MAX + 16];
    static size_t turn;
    const char *name = names[below(COUNT_OF(names))];
    if (below(3))
        return AT(name);
    char *path = absolute[turn++ % 2];
    snprintf(path, sizeof absolute[0], "%s/%s", home, name);
    return AT(path);
}

static void make_random_call(void) {
    int pair[2];
    switch (below(16)) {
    case 0:
        CALL(openat, some_start(), some_path(), O_CREAT | O_RDWR, 0600);
        break;
    case 1:
    case 2:
        CALL(open, some_path(), O_RDONLY);
        break;
    case 3:
    case 4:
        CALL(mkdirat, some_start(), some_path(), 0700);
        break;
    case 5:
        CALL(unlinkat, some_start(), some_path(), below(2) ? AT_REMOVEDIR : 0);
        break;
    case 6:
        CALL(unlink, some_path());
        break;
    case 7:
        CALL(rename, some_path(), some_path());
        break;
    case 8:
        CALL(renameat2, some_start(), some_path(), some_start(), some_path(),
             below(2) ? RENAME_EXCHANGE : 0);
        break;
    case 9:
        CALL(dup2, some_fd(), some_fd());
        break;
    case 10:
        CALL(fcntl, some_fd(), below(2) ? F_DUPFD_CLOEXEC : F_GETFD, some_fd());
        break;
    case 11:
        CALL(fchdir, some_fd());
        break;
    case 12:
        CALL(close_range, some_fd(), ~0U, below(2) ? CLOSE_RANGE_CLOEXEC : 0);
        break;
    case 13:
        if (below(8) == 0)
            CALL(chdir, AT(home));
        else if (below(8) == 0)
            CALL(pipe2, AT(pair));
        break;
    default:
        CALL(close, some_fd());
    }
}

static void random_calls_agree_with_proc(void **) {
    for (int round = 0; round < 6000; round++) {
        make_random_call();
        expect_as_in_proc((int)some_fd());
        expect_as_in_proc((int)some_start());
    }
    catch_up();
}

static void names_are_followed_through_links(void **) {
    assert_int_equal(mkdir("real", 0700) | symlink("real", "link"), 0);
    int fd = CALL(creat, AT("link/f"), 0600);
    CALL(rename, AT("link/f"), AT("link/../real/g"));
    expect(fd, "%s/real/g", home);
    CALL(unlink, AT("link/g"));
    expect(fd, "%s/real/g (deleted)", home);
    fd = CALL(creat, AT("alive (deleted)"), 0600);
    catch_up();
    assert_false(call_file(&last, PHASE_EXIT, fd)->deleted);
}

static uint64_t inode_of(int fd) {
    struct stat status;
    assert_int_equal(fstat(fd, &status), 0);
    return status.st_ino;
}

static unsigned port_of(int fd, struct sockaddr_in *address) {
    *address = (struct sockaddr_in){};
    getsockname(fd, (struct sockaddr *)address, &(socklen_t){sizeof *address});
    return ntohs(address->sin_port);
}

static void internet_sockets_show_their_addresses(void **) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int server = CALL(socket, AF_INET, SOCK_STREAM);
    int copy = CALL(dup, server);
    expect(server, "TCP:[%" PRIu64 "]", inode_of(server));
    CALL(bind, server, AT(&address), sizeof address);
    CALL(listen, server, 1);
    unsigned port = port_of(server, &address);
    expect(copy, "TCP:[127.0.0.1:%u]", port);
    int client = CALL(socket, AF_INET, SOCK_STREAM);
    CALL(connect, client, AT(&address), sizeof address);
    unsigned client_port = port_of(client, &address);
    expect(client, "TCP:[127.0.0.1:%u->127.0.0.1:%u]", client_port, port);
    expect(CALL(accept, server), "TCP:[127.0.0.1:%u->127.0.0.1:%u]", port, client_port);
    CALL(close_range, 3, ~0U);

    int receiver = CALL(socket, AF_INET, SOCK_DGRAM);
    address.sin_port = 0;
    CALL(bind, receiver, AT(&address), sizeof address);
    port_of(receiver, &address);
    int sender = CALL(socket, AF_INET, SOCK_DGRAM);
    CALL(sendto, sender, AT("x"), 1, 0, AT(&address), sizeof address);
    expect(sender, "UDP:[0.0.0.0:%u]", port_of(sender, &address));
    catch_up();
}

static void local_sockets_show_their_peers(void **) {
    struct sockaddr_un address = {AF_UNIX, "a\"\n\3771"};
    int server = CALL(socket, AF_UNIX, SOCK_STREAM);
    CALL(bind, server, AT(&address), sizeof address);
    CALL(listen, server, 1);
    expect(server, "UNIX-STREAM:[%" PRIu64 ",\"a\\\"\\n\\3771\"]", inode_of(server));
    int client = CALL(socket, AF_UNIX, SOCK_STREAM);
    CALL(connect, client, AT(&address), sizeof address);
    expect(client, "UNIX-STREAM:[%" PRIu64 "]", inode_of(client));
    int served = CALL(accept, server);
    expect(client, "UNIX-STREAM:[%" PRIu64 "->%" PRIu64 "]", inode_of(client), inode_of(served));

    int pair[2] = {};
    CALL(socketpair, AF_UNIX, SOCK_DGRAM, 0, AT(pair));
    expect(pair[0], "UNIX:[%" PRIu64 "->%" PRIu64 "]", inode_of(pair[0]), inode_of(pair[1]));

    int netlink = CALL(socket, AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
    expect(netlink, "NETLINK:[%" PRIu64 "]", inode_of(netlink));
    CALL(bind, netlink, AT(&(struct sockaddr_nl){.nl_family = AF_NETLINK}),
         sizeof(struct sockaddr_nl));
    expect(netlink, "NETLINK:[ROUTE:%d]", task.pid);
}

static void received_descriptors_replace_stale_ones(void **) {
    int pair[2] = {};
    CALL(socketpair, AF_UNIX, SOCK_DGRAM, 0, AT(pair));
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(int))];
    } control = {{CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS}};
    int *fd = (int *)CMSG_DATA(&control.header);
    *fd = CALL(creat, AT("sent"), 0600);
    struct msghdr message = {.msg_control = &control, .msg_controllen = sizeof control};
    assert_int_equal(sendmsg(pair[0], &message, 0), 0);
    close(CALL(creat, AT("stale"), 0600));
    CALL(recvmsg, pair[1], AT(&message));
    expect(*fd, "%s/sent", home);
    catch_up();
}

static void anonymous_files_show_their_state(void **) {
    expect(CALL(pidfd_open, task.pid), "pid:%d", task.pid);
    uint64_t mask = 1 << (SIGINT - 1) | 1 << (SIGTERM - 1);
    int signals = CALL(signalfd4, -1, AT(&mask), sizeof mask);
    expect(signals, "signalfd:[INT TERM]");
    mask = ~mask;
    CALL(signalfd4, signals, AT(&mask), sizeof mask);
    expect(signals, "signalfd:~[INT KILL TERM STOP]");

    int counter = CALL(eventfd2, 26);
    const char *counts[] = {"=0x1a,", "=0x1b,", "=0,"};
    uint64_t amount = 1;
    for (int round = 0; round < 2; round++, late = true) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            amount = i == 0 ? 1 : 26;
            run(i == 1 ? SYS_read : SYS_write,
                (uint64_t[SYSCALL_MAX_ARGS]){counter, AT(&amount), sizeof amount}, nullptr);
            catch_up();
            assert_non_null(strstr(shown(call_file(&last, PHASE_ENTRY, counter)), counts[i]));
        }
    }
}

// Asks another task's view, without a look at /proc.
static const char *shown_in(struct descriptors *other, int fd) {
    struct call call = {.task = &(struct task){},
                        .syscall = syscall_by_number(ABI_64, SYS_faccessat),
                        .args = {fd}};
    descriptors_enter(other, &call);
    return shown(call_file(&call, PHASE_ENTRY, fd));
}

static void tasks_share_what_the_kernel_shares(void **) {
    assert_int_equal(mkdir("d", 0700), 0);
    int fd = CALL(creat, AT("d/f"), 0600);
    struct descriptors *child = descriptors_inherit(view, 0);
    struct descriptors *thread = descriptors_inherit(view, CLONE_FILES | CLONE_FS);
    CALL(close, fd);
    CALL(rename, AT("d"), AT("e"));
    CALL(chdir, AT("e"));
    assert_string_equal(shown_in(thread, fd), "");
    assert_string_equal(shown_in(child, fd) + strlen(home), "/e/f");
    assert_string_equal(shown_in(child, AT_FDCWD), home);
    CALL(unshare, CLONE_FILES | CLONE_FS);
    CALL(chdir, AT("/"));
    assert_string_equal(shown_in(thread, CALL(dup, 2)), "");
    assert_string_equal(shown_in(thread, AT_FDCWD) + strlen(home), "/e");
    descriptors_free(child);
    descriptors_free(thread);
}

static void equal_files_are_one(void **) {
    int fd = CALL(open, AT("/dev/null"), O_RDONLY);
    const struct file *file = call_file(&last, PHASE_EXIT, fd);
    assert_int_equal(file->kind, FILE_CHARACTER_DEVICE);
    late = true;
    fd = CALL(open, AT("/dev/null"), O_RDONLY);
    catch_up();
    assert_ptr_equal(call_file(&last, PHASE_EXIT, fd), file);
}

static void garbage_and_injected_results_do_no_harm(void **) {
    struct call call = {
        .task = &task, .syscall = syscall_by_number(ABI_64, SYS_open), .outcome = CALL_RETURNED};
    struct record record = {};
    for (int round = 0; round < 2000; round++) {
        for (uint8_t *byte = (uint8_t *)&record.facts; byte < (uint8_t *)&record.link[64]; byte++)
            *byte = (uint8_t)below(256);
        record.facts.link_length %= sizeof record.link;
        record.facts.local[0] = AF_INET6;
        record.facts.local[1] = 0;
        call.result = INT_MAX - (int64_t)below(1000);
        descriptors_enter(view, &call);
        descriptors_exit(view, &call, (struct exit_evidence){.facts = &record.facts});
    }
    int fd = CALL(creat, AT("kept"), 0600);
    call.result = fd;
    call.tampering = TAMPERED_RESULT;
    descriptors_exit(view, &call, (struct exit_evidence){.facts = &record.facts});
    expect(fd, "%s/kept", home);
}

#define STOPPED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
#define LATE(test) {#test ", late", test, set_up, tear_down, &late}

int main(void) {
    const struct CMUnitTest tests[] = {
        STOPPED(random_calls_agree_with_proc),
        LATE(random_calls_agree_with_proc),
        STOPPED(names_are_followed_through_links),
        LATE(names_are_followed_through_links),
        STOPPED(internet_sockets_show_their_addresses),
        LATE(internet_sockets_show_their_addresses),
        STOPPED(received_descriptors_replace_stale_ones),
        STOPPED(local_sockets_show_their_peers),
        STOPPED(anonymous_files_show_their_state),
        STOPPED(tasks_share_what_the_kernel_shares),
        STOPPED(equal_files_are_one),
        STOPPED(garbage_and_injected_results_do_no_harm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
