// Asynchronous cancellation unwinds a thread from any point of a hot call.
// build: gcc $FLAGS -fexceptions $SRC -o $OUT
// handlers never return
#include "stress.h"

enum { ROUNDS = 100, EACH = 20 };
static int counter;
static _Atomic int running, cleaned;

static void cleanup(void *arg) {
    cleaned++;
}

static __attribute__((noipa)) void loop(void) {
    CHECK(pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, nullptr) == 0);
    REPEAT(EACH)
        tick(counter);
    running = 1;
    REPEAT(10 * HOT)
        tick(counter);
    for (;;)
        pause();
}

static void *victim(void *arg) {
    pthread_cleanup_push(cleanup, nullptr);
    loop();
    pthread_cleanup_pop(0);
    return nullptr;
}

int main(void) {
    counter = new_counter();
    REPEAT(HOT)
        tick(counter);
    REPEAT(ROUNDS) {
        void *result;
        running = 0;
        pthread_t t = start(victim, nullptr);
        AWAIT(running);
        CHECK(pthread_cancel(t) == 0 && pthread_join(t, &result) == 0);
        CHECK(result == PTHREAD_CANCELED && cleaned == i + 1);
    }
    expect("lseek", tick(counter));
    expect_recorded(HOT / 2);
}
