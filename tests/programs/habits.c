// Each mode has one wasteful habit, or only looks as if it had. Tests find a call's line by the
// comment after it.
// build: gcc $FLAGS -O0 -w "$SRC" -o "$OUT"
#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TIMES(count) for (int i = 0; i < (count); i++)

static char block[1 << 16];
static struct stat status;

static const char *numbered(const char *format, int number) {
    static char name[64];
    snprintf(name, sizeof name, format, number);
    return name;
}

static int create(const char *name) {
    return open(name, O_RDWR | O_CREAT | O_TRUNC, 0644);
}

static int filled(const char *name, size_t size) {
    int fd = create(name);
    write(fd, block, size);
    lseek(fd, 0, SEEK_SET);
    return fd;
}

static void tiny_reads(void) {
    int fd = filled("data", 2000);
    while (read(fd, block, 1) == 1) // tiny-reads
        ;
}

static void tiny_writes(void) {
    int fd = create("data");
    TIMES(2000) write(fd, block, 10); // tiny-writes
}

static void sync_per_write(void) {
    int fd = create("data");
    TIMES(40) {
        write(fd, block, 100);
        fsync(fd); // sync-per-write
    }
}

static void synchronous_file(void) {
    int fd = open("data", O_WRONLY | O_CREAT | O_DSYNC, 0644);
    TIMES(40) write(fd, block, 100); // synchronous-file
}

static void repeated_stat(void) {
    close(create("data"));
    TIMES(500) stat("data", &status); // repeated-stat
}

static void repeated_open(void) {
    close(create("data"));
    TIMES(500) close(open("data", O_RDONLY)); // repeated-open
}

static void failed_path_search(void) {
    TIMES(500) open(numbered("dir%d/data", i), O_RDONLY); // failed-path-search
}

static void *map(size_t size) {
    return mmap(nullptr, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); // mmap-churn
}

static void mmap_churn(void) {
    TIMES(500) munmap(map(1 << 20), 1 << 20);
}

static void busy_poll(void) {
    struct pollfd watched = {eventfd(0, 0), POLLIN, 0};
    TIMES(3000) poll(&watched, 1, 0); // busy-poll
}

static void fd_leak(void) {
    TIMES(80) creat(numbered("data%d", i), 0644); // fd-leak
}

static void innocent_reads(void) {
    TIMES(600) { // small files, read whole
        int fd = filled(numbered("small%d", i), 10);
        while (read(fd, block, sizeof block) > 0)
            ;
        close(fd);
    }
    int fd = filled("data", sizeof block);
    TIMES(1000) pread(fd, block, 8, i * 7919 % 60000);
    TIMES(1000) {
        lseek(fd, i * 7919 % 60000, SEEK_SET);
        read(fd, block, 8);
    }
    int ends[2];
    pipe(ends);
    TIMES(1000) { // all that there is
        write(ends[1], block, 1);
        read(ends[0], block, sizeof block);
    }
}

static void innocent_writes(void) {
    int fd = create("data");
    TIMES(600) write(fd, block, 4096);
    int events = eventfd(0, 0);
    TIMES(1000) eventfd_write(events, 1);
    int terminal = posix_openpt(O_RDWR);
    TIMES(1000) write(terminal, "x", 1);
}

static void innocent_syncs(void) {
    int fd = create("data");
    TIMES(25) { // a batch each time
        TIMES(20) write(fd, block, 512);
        fsync(fd);
    }
    TIMES(25) { // once for each file
        fd = filled(numbered("small%d", i), 10);
        fsync(fd);
        close(fd);
    }
}

static void innocent_paths(void) {
    TIMES(500) stat(numbered("absent%d", i), &status);
    TIMES(500) stat(numbered("log.%d", i), &status);
    TIMES(500) { // it changes each time
        close(create("lock"));
        unlink("lock");
        stat("lock", &status);
    }
    int fd = create("data");
    TIMES(500) fstat(fd, &status);
}

static void innocent_holdings(void) {
    void *maps[500];
    TIMES(500) maps[i] = map(4096);
    TIMES(500) munmap(maps[i], 4096);
    int fds[200];
    TIMES(200) fds[i] = create(numbered("data%d", i));
    TIMES(100) close(fds[i]);
    syscall(SYS_close_range, fds[100], fds[199], 0);
}

static void innocent_polls(void) {
    struct pollfd watched = {eventfd(0, EFD_NONBLOCK), POLLIN, 0};
    eventfd_t count;
    TIMES(1000) { // work arrives each time, and is drained
        eventfd_write(watched.fd, 1);
        poll(&watched, 1, 0);
        while (eventfd_read(watched.fd, &count) == 0)
            ;
    }
    TIMES(600) poll(&watched, 1, 1);
}

static void *idle_in_futex(void *unused) {
    sem_t never;
    sem_init(&never, 0, 0);
    sem_wait(&never);
    return unused;
}

static void *idle_in_epoll(void *stop) {
    struct epoll_event event = {.events = EPOLLIN};
    int epoll = epoll_create1(0);
    epoll_ctl(epoll, EPOLL_CTL_ADD, *(int *)stop, &event);
    epoll_wait(epoll, &event, 1, -1); // idle-in-epoll
    return nullptr;
}

// Half of the idle threads are woken at the end, and half never are.
static void among_idle_threads(void (*work)(void)) {
    pthread_t threads[10];
    int stop = eventfd(0, 0);
    TIMES(10) pthread_create(&threads[i], nullptr, i < 5 ? idle_in_epoll : idle_in_futex, &stop);
    work();
    eventfd_write(stop, 1);
    TIMES(5) pthread_join(threads[i], nullptr);
}

static void await_input(void) {
    read(STDIN_FILENO, block, 1);
}

static void idle_beside_syncs(void) {
    among_idle_threads(sync_per_write);
}

static void idle_beside_input(void) {
    among_idle_threads(await_input);
}

static void compute(void) {
    while (clock() < CLOCKS_PER_SEC / 4)
        for (volatile int i = 0; i < 1000000; i++)
            ;
}

static void slow_peer(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, size) < 0)
        abort();
    listen(listener, 1);
    getsockname(listener, (struct sockaddr *)&address, &size);
    dprintf(STDOUT_FILENO, "%d\n", ntohs(address.sin_port));
    if (fork() == 0) {
        int fd = accept(listener, nullptr, nullptr);
        usleep(400000);
        write(fd, block, 77);
        _exit(0);
    }
    struct pollfd watched = {socket(AF_INET, SOCK_STREAM, 0), POLLIN, 0};
    if (connect(watched.fd, (struct sockaddr *)&address, size) < 0)
        abort();
    poll(&watched, 1, -1);
    read(watched.fd, block, sizeof block);
    wait(nullptr);
}

static void use_io_uring(void) {
    syscall(SYS_io_uring_enter, -1, 0, 0, 0, nullptr, 0);
}

// Each way to reach a file moves another power of ten.
static void follow_files(void) {
    mkdir("dir", 0755);
    int fd = openat(open("dir", O_RDONLY), "../dir/followed", O_WRONLY | O_CREAT, 0644);
    write(fd, block, 1);
    dup2(fd, STDOUT_FILENO);
    close(fd);
    write(STDOUT_FILENO, block, 10);
    if (fork() == 0) {
        write(STDOUT_FILENO, block, 100);
        execlp("head", "head", "-c1000", "/dev/zero", nullptr);
    }
    wait(nullptr);
}

static void copy_files(void) {
    int source = filled("source", 20000);
    int ends[2];
    pipe(ends);
    sendfile(create("sent"), source, nullptr, 1);
    copy_file_range(source, nullptr, create("copied"), nullptr, 10, 0);
    splice(source, nullptr, ends[1], nullptr, 100, 0);
    munmap(mmap(nullptr, 8192, PROT_READ, MAP_PRIVATE, source, 0), 8192);
}

int main(int argc, char **argv) {
#define MODE(function)                                                                             \
    {                                                                                              \
        #function, function                                                                        \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {
        MODE(tiny_reads),
        MODE(tiny_writes),
        MODE(sync_per_write),
        MODE(synchronous_file),
        MODE(repeated_stat),
        MODE(repeated_open),
        MODE(failed_path_search),
        MODE(mmap_churn),
        MODE(busy_poll),
        MODE(fd_leak),
        MODE(innocent_reads),
        MODE(innocent_writes),
        MODE(innocent_syncs),
        MODE(innocent_paths),
        MODE(innocent_holdings),
        MODE(innocent_polls),
        MODE(idle_beside_syncs),
        MODE(idle_beside_input),
        MODE(compute),
        MODE(slow_peer),
        MODE(use_io_uring),
        MODE(follow_files),
        MODE(copy_files),
    };
    for (size_t i = 0; argc == 2 && i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0) {
            modes[i].run();
            return EXIT_SUCCESS;
        }
    return EXIT_FAILURE;
}
