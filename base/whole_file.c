#include "base/whole_file.h"

#include <errno.h>
#include <unistd.h>

enum { CHUNK_SIZE = 64 * 1024 };

bool read_whole_file(int fd, struct buffer *into, size_t limit) {
    while (into->length <= limit) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, buffer_reserve(into, CHUNK_SIZE), CHUNK_SIZE));
        if (got <= 0)
            return got == 0;
        into->length += (size_t)got;
    }
    errno = EFBIG;
    return false;
}
