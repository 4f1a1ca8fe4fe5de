#include "cli/replay.h"

#include "base/alloc.h"
#include "base/diag.h"
#include "output/writer.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void replay_open(struct replay *replay) {
    *replay = (struct replay){.start = lseek(STDIN_FILENO, 0, SEEK_CUR), .stream = -1, .spool = -1};
    struct stat status;
    if (fstat(STDIN_FILENO, &status) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))) {
        replay->stream = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        replay->spool = memfd_create("input", MFD_CLOEXEC);
    }
}

// False at the stream's end. SIGTERM waits meanwhile, so that what is read is never lost.
static bool spool_more(const struct replay *replay, const sigset_t *term) {
    poll(&(struct pollfd){.fd = replay->stream, .events = POLLIN}, 1, -1);
    sigprocmask(SIG_BLOCK, term, NULL);
    struct writer spool = {.fd = replay->spool, .name = "the copy of standard input"};
    ssize_t got =
        read(replay->stream, buffer_reserve(&spool.buffer, WRITER_BLOCK_SIZE), WRITER_BLOCK_SIZE);
    spool.buffer.length = (size_t)MAX(got, 0);
    bool kept = writer_flush(&spool);
    buffer_free(&spool.buffer);
    sigprocmask(SIG_UNBLOCK, term, NULL);
    return got > 0 && kept;
}

// The stream is read only as fast as a run takes it, since it may never end.
static _Noreturn void feed(const struct replay *replay, int pipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    close(STDOUT_FILENO);
    static char bytes[WRITER_BLOCK_SIZE];
    for (off_t offset = 0;;) {
        ssize_t length = pread(replay->spool, bytes, sizeof bytes, offset);
        if (length == 0 && spool_more(replay, &term))
            continue;
        if (length <= 0 || (length = write(pipe, bytes, (size_t)length)) < 0)
            _exit(EXIT_SUCCESS);
        offset += length;
    }
}

// The feeder must answer SIGTERM from its first instruction, whatever we inherited.
static pid_t fork_feeder(void) {
    sigset_t none;
    sigset_t mask;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, &mask);
    sighandler_t action = signal(SIGTERM, SIG_DFL);
    pid_t feeder = fork();
    if (feeder) {
        signal(SIGTERM, action);
        sigprocmask(SIG_SETMASK, &mask, NULL);
    }
    return feeder;
}

bool replay_start(struct replay *replay) {
    if (replay->start >= 0)
        lseek(STDIN_FILENO, replay->start, SEEK_SET);
    if (replay->stream < 0)
        return true;
    int ends[2];
    if (replay->spool < 0 || pipe2(ends, O_CLOEXEC) < 0 || (replay->feeder = fork_feeder()) < 0) {
        diag("cannot replay standard input: %m");
        return false;
    }
    if (!replay->feeder) {
        close(ends[0]);
        feed(replay, ends[1]);
    }
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
    return true;
}

// Where SIGCHLD is ignored, a feeder that has ended has no pid any more.
void replay_stop(struct replay *replay) {
    if (replay->feeder > 0 && waitpid(replay->feeder, NULL, WNOHANG) == 0) {
        kill(replay->feeder, SIGTERM);
        waitpid(replay->feeder, NULL, 0);
    }
    replay->feeder = 0;
}

void replay_close(struct replay *replay) {
    close_descriptor(&replay->stream);
    close_descriptor(&replay->spool);
}
