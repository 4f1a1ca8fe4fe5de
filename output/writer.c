#include "output/writer.h"

#include "base/diag.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

void writer_fail(struct writer *writer) {
    if (!writer->failed)
        diag("cannot write to %s: %s", writer->name, strerror(errno));
    writer->failed = true;
}

void writer_truncate(struct writer *writer) {
    if (ftruncate(writer->fd, 0) < 0 && errno != EINVAL)
        writer_fail(writer);
}

bool writer_flush(struct writer *writer) {
    struct buffer *buffer = &writer->buffer;
    for (size_t done = 0; done < buffer->length && !writer->failed;) {
        ssize_t written = write(writer->fd, buffer->data + done, buffer->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) // the program shares standard error, and may make it non-blocking
            poll(&(struct pollfd){.fd = writer->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            writer_fail(writer);
    }
    writer->drained += buffer->length;
    buffer->length = 0;
    return !writer->failed;
}

bool writer_close(struct writer *writer) {
    writer_flush(writer);
    buffer_free(&writer->buffer);
    // A network file system may report a full disk only now.
    if (writer->fd > STDERR_FILENO && close(writer->fd) < 0)
        writer_fail(writer);
    return !writer->failed;
}

int open_for_output(const char *path, int extra_flags) {
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | extra_flags, 0666);
}
