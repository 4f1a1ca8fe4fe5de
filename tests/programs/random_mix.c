// Usage: random_mix SEED. Runs a random mix of calls, threads, forks and signals, and prints the
// trace that each task should have, as lines of `TASK call = result`. A task announces its number
// with fsync(-TASK). Timer signals fall anywhere in the mix, and their handler makes no call.
#include "tests/cases/stress.h"
#include <stdarg.h>
#include <sys/time.h>

enum { MOST_CHILDREN = 3, MOST_DEPTH = 2, TASKS = 64, STEPS = 40, LOG_SIZE = 1 << 20 };
static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";
enum { LETTERS = sizeof alphabet - 1, SOURCE_FD = 10, SINK_FD = 11 };

struct task {
    int number, depth;
    unsigned seed;
    size_t logged;
    char log[LOG_SIZE];
};

static struct task *tasks; // shared by all the processes
static __thread struct task *self;

static int below(int limit) {
    return rand_r(&self->seed) % limit;
}

static __attribute__((format(printf, 1, 2))) void note(const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    self->logged +=
        snprintf(self->log + self->logged, LOG_SIZE - self->logged, "%d %s\n", self->number, line);
    CHECK(self->logged < LOG_SIZE);
}

static void read_letters(void) {
    char letters[LETTERS];
    int size = below(LETTERS), offset = below(LETTERS),
        got = pread(SOURCE_FD, letters, size, offset);
    CHECK(got >= 0 && memcmp(letters, alphabet + offset, got) == 0);
    note("pread64(%d, \"%.*s\", %d, %d) = %d", SOURCE_FD, got, letters, size, offset, got);
}

// The buffer is wiped right after the call, so a late capture shows.
static void write_letters(void) {
    char letters[2 * LETTERS];
    int size = below(sizeof letters), offset = below(1000);
    CHECK(size >= 0);
    REPEAT(size)
        letters[i] = alphabet[below(LETTERS)];
    CHECK(pwrite(SINK_FD, letters, size, offset) == size);
    note("pwrite64(%d, \"%.*s\"%s, %d, %d) = %d", SINK_FD, size > 32 ? 32 : size, letters,
         size > 32 ? "..." : "", size, offset, size);
    explicit_bzero(letters, sizeof letters);
}

static void write_vector(void) {
    int first = below(LETTERS), second = below(LETTERS);
    struct iovec parts[] = {{(char *)alphabet, first}, {(char *)alphabet, second}};
    CHECK(writev(SINK_FD, parts, 2) == first + second);
    note("writev(%d, [{iov_base=\"%.*s\", iov_len=%d}, {iov_base=\"%.*s\", iov_len=%d}], 2) = %d",
         SINK_FD, first, alphabet, first, second, alphabet, second, first + second);
}

static void look_for_file(void) {
    char path[64];
    snprintf(path, sizeof path, "missing/%.*s", below(LETTERS), alphabet);
    CHECK(access(path, R_OK) == -1);
    note("access(\"%s\", R_OK) = -1 ENOENT (No such file or directory)", path);
}

static void seek_through_shared_site(void) {
    long offset = below(RAND_MAX);
    CHECK(syscall(SYS_lseek, SOURCE_FD, offset, SEEK_SET) == offset);
    note("lseek(%d, %ld, SEEK_SET) = %ld", SOURCE_FD, offset, offset);
}

static void fail_through_shared_site(void) {
    int fd = 1000 + below(1000);
    CHECK(syscall(SYS_fchdir, fd) == -1);
    note("fchdir(%d) = -1 EBADF (Bad file descriptor)", fd);
}

static void (*const calls[])(void) = {read_letters,
                                      write_letters,
                                      write_vector,
                                      look_for_file,
                                      seek_through_shared_site,
                                      fail_through_shared_site};
enum { CALLS = sizeof calls / sizeof *calls };

static void on_own_signal(int sig) {
    note("--- SIGUSR1");
    REPEAT(2)
        calls[below(CALLS)]();
}

static void on_timer(int sig) {}

static void start_timer(void) {
    struct timeval period = {0, 2000 + below(2000)};
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){period, period}, nullptr) == 0);
}

struct child {
    pid_t process; // 0 for a thread
    pthread_t thread;
};

static void *run_task(void *task);

static struct child start_child(int position) {
    struct task *task = &tasks[self->number * (MOST_CHILDREN + 1) + position];
    task->depth = self->depth + 1;
    task->seed = below(RAND_MAX);
    if (below(2))
        return (struct child){.thread = start(run_task, task)};
    pid_t process = fork();
    CHECK(process >= 0);
    if (!process) {
        start_timer();
        _exit(run_task(task) != nullptr);
    }
    return (struct child){.process = process};
}

static void *run_task(void *task) {
    struct child children[MOST_CHILDREN];
    int started = 0;
    self = task;
    self->number = self - tasks;
    CHECK(fsync(-self->number) == -1);
    for (int steps = 1 + below(STEPS); steps > 0 || (self->depth == 0 && !started); steps--) {
        int choice = below(10), burst = choice == 0 ? below(150) : below(4), kind = below(CALLS);
        REPEAT(burst)
            calls[kind]();
        if (choice == 1)
            CHECK(raise(SIGUSR1) == 0);
        if (choice == 2 && self->depth < MOST_DEPTH && started < MOST_CHILDREN) {
            children[started] = start_child(started);
            started++;
        }
    }
    REPEAT(started) {
        pid_t process = children[i].process;
        CHECK((process ? wait_status(process, 0) : pthread_join(children[i].thread, nullptr)) == 0);
    }
    return nullptr;
}

int main(int argc, char **argv) {
    tasks = (void *)map(TASKS * sizeof *tasks, PROT_READ | PROT_WRITE, MAP_SHARED);
    CHECK(dup2(memfd_create("source", 0), SOURCE_FD) == SOURCE_FD);
    CHECK(dup2(memfd_create("sink", 0), SINK_FD) == SINK_FD);
    CHECK(write(SOURCE_FD, alphabet, LETTERS) == LETTERS);
    handle(SIGUSR1, on_own_signal, 0);
    handle(SIGALRM, on_timer, SA_RESTART);
    self = &tasks[1];
    self->seed = atoi(argv[1]);
    start_timer();
    run_task(self);
    REPEAT(TASKS)
        fputs(tasks[i].log, stdout);
}
