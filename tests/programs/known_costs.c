// Usage: known_costs FILE [THREAD-NAME]. Makes calls whose numbers, bytes and stacks are known, and
// maps at most 96 MiB, or 128 MiB in the named thread.
// build: gcc $FLAGS -O0 "$SRC" -o "$OUT"
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
static int fd;

static void put(void) {
    if (pwrite(fd, "0123456789", 10, 0) != 10)
        abort();
}

static void put_often(void) {
    for (int i = 0; i < 300; i++)
        put();
}

static void descend(int levels) { // NOLINT(misc-no-recursion)
    if (levels)
        descend(levels - 1);
    else
        for (int i = 0; i < 20; i++)
            put();
}

static char *map_pool(void) {
    return mmap(nullptr, 64 * MIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static char *grow_table(void) {
    void *table = mmap(nullptr, MIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return mremap(table, MIB, 40 * MIB, MREMAP_MAYMOVE);
}

static void grow_heap(void) {
    sbrk(8 * MIB);
}

static void *strange(void *name);

int main(int argc, char **argv) {
    fd = open(argv[1], O_WRONLY | O_CREAT, 0666);
    put_often();
    descend(3);
    if (fork() == 0) // its mappings end with it
        _exit(map_pool() == MAP_FAILED);
    wait(nullptr);

    char *pool = map_pool();
    munmap(pool + 8 * MIB, 16 * MIB);
    grow_heap();
    munmap(grow_table(), 40 * MIB);
    munmap(pool, 64 * MIB);

    pthread_t thread;
    if (argc > 2 && pthread_create(&thread, nullptr, strange, argv[2]) == 0)
        pthread_join(thread, nullptr);
    return 0;
}

#line 1 "/src/</script>\"';#%s\xff.c"
static void *strange(void *name) {
    prctl(PR_SET_NAME, name);
    put_often();
    map_pool();
    return map_pool();
}
