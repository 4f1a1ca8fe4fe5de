// The checks on a program's own GS base, whichever way it reads and sets it.
#pragma once

#include "stress.h"

static void set_gs(char *base);
static char *get_gs(void);

static pid_t parent;
static char areas[2][2 * PAGE];

static void run(char *area) {
    REPEAT(HOT) {
        char byte;
        CHECK(getppid() == parent);
        __asm__ volatile("mov %%gs:0, %0" : "=q"(byte));
        CHECK(byte == area[0]);
    }
    CHECK(get_gs() == area + PAGE);
    REPEAT(2 * PAGE)
        CHECK(area[i] == area[0]);
}

static void *thread(void *arg) {
    CHECK(get_gs() == areas[0] + PAGE); // inherited
    set_gs(areas[1] + PAGE);
    run(areas[1]);
    return nullptr;
}

static void check_own_gs(void) {
    REPEAT(HOT)
        parent = getppid();
    memset(areas[0], 0x11, 2 * PAGE);
    memset(areas[1], 0x22, 2 * PAGE);
    set_gs(areas[0] + PAGE);
    run(areas[0]);
    pthread_t t = start(thread, nullptr);
    run(areas[0]);
    CHECK(pthread_join(t, nullptr) == 0);
    set_gs(nullptr);
    REPEAT(HOT)
        CHECK(getppid() == parent);
    expect("getppid", 5 * HOT);
}
