#include "cli/repeated_input.h"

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

void repeated_input_open(struct repeated_input *input) {
    *input = (struct repeated_input){
        .start = lseek(STDIN_FILENO, 0, SEEK_CUR), .stream = -1, .spool = -1};
    struct stat status;
    if (fstat(STDIN_FILENO, &status) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))) {
        input->stream = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        input->spool = memfd_create("input", MFD_CLOEXEC);
    }
}

// False at the stream's end. SIGTERM waits meanwhile, so that what is read is never lost.
static bool spool_more(const struct repeated_input *input, const sigset_t *term) {
    poll(&(struct pollfd){.fd = input->stream, .events = POLLIN}, 1, -1);
    sigprocmask(SIG_BLOCK, term, nullptr);
    struct writer spool = {.fd = input->spool, .name = "the copy of standard input"};
    ssize_t got =
        read(input->stream, buffer_reserve(&spool.buffer, WRITER_BLOCK_SIZE), WRITER_BLOCK_SIZE);
    spool.buffer.length = (size_t)MAX(got, 0);
    bool kept = writer_flush(&spool);
    buffer_free(&spool.buffer);
    sigprocmask(SIG_UNBLOCK, term, nullptr);
    return got > 0 && kept;
}

// The stream is read only as fast as a run takes it, since it may never end.
[[noreturn]] static void feed(const struct repeated_input *input, int pipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    close(STDOUT_FILENO);
    static char bytes[WRITER_BLOCK_SIZE];
    for (off_t offset = 0;;) {
        ssize_t length = pread(input->spool, bytes, sizeof bytes, offset);
        if (length == 0 && spool_more(input, &term))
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
        sigprocmask(SIG_SETMASK, &mask, nullptr);
    }
    return feeder;
}

bool repeated_input_start(struct repeated_input *input) {
    if (input->start >= 0)
        lseek(STDIN_FILENO, input->start, SEEK_SET);
    if (input->stream < 0)
        return true;
    int ends[2];
    if (input->spool < 0 || pipe2(ends, O_CLOEXEC) < 0 || (input->feeder = fork_feeder()) < 0) {
        diag("cannot replay standard input: %m");
        return false;
    }
    if (!input->feeder) {
        close(ends[0]);
        feed(input, ends[1]);
    }
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
    return true;
}

// Where SIGCHLD is ignored, a feeder that has ended has no pid any more.
void repeated_input_stop(struct repeated_input *input) {
    if (input->feeder > 0 && waitpid(input->feeder, nullptr, WNOHANG) == 0) {
        kill(input->feeder, SIGTERM);
        waitpid(input->feeder, nullptr, 0);
    }
    input->feeder = 0;
}

void repeated_input_close(struct repeated_input *input) {
    close_descriptor(&input->stream);
    close_descriptor(&input->spool);
}
