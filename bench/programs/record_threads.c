// Usage: record_threads THREADS RECORDS. Each thread writes that many records to a file of its own,
// and reads each back.
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static long records;
static pthread_barrier_t all_started;

static void *work(void *index) {
    char record[64] = "";
    snprintf(record, sizeof record, "records-%zu", (size_t)index);
    int fd = open(record, O_RDWR | O_CREAT, 0644);
    pthread_barrier_wait(&all_started);
    for (long i = 0; i < records; i++) {
        off_t offset = i % 64 * (off_t)sizeof record;
        if (pwrite(fd, record, sizeof record, offset) < 0 ||
            pread(fd, record, sizeof record, offset) < 0)
            err(1, "%s", record);
    }
    close(fd);
    return nullptr;
}

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "give the numbers of threads and of records");
    size_t count = strtoul(argv[1], nullptr, 10);
    records = strtol(argv[2], nullptr, 10);
    pthread_t threads[count];
    pthread_barrier_init(&all_started, nullptr, count);
    for (size_t i = 0; i < count; i++)
        if (pthread_create(&threads[i], nullptr, work, (void *)i))
            errx(1, "cannot start thread %zu", i);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], nullptr);
}
