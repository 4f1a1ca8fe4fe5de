// A child shares no ring with its parent, and no shared code can be made writable.
#include "rings.h"

static struct mapping parents[MOST_MAPPINGS];
static int parent_count;

static void check_mappings(void) {
    struct mapping own[MOST_MAPPINGS];
    int count = find_shared_mappings(own);
    for (struct mapping *m = own; m < own + count; m++) {
        size_t size = (char *)m->end - (char *)m->start;
        if (m->permissions[2] == 'x')
            CHECK(mprotect(m->start, size, PROT_READ | PROT_WRITE) != 0);
        else
            REPEAT(parent_count)
                CHECK(m->inode != parents[i].inode);
    }
}

static void child(void) {
    check_mappings();
    hot_loop(nullptr);
    check_mappings();
}

int main(void) {
    hot_loop(nullptr);
    check_mappings();
    parent_count = find_shared_mappings(parents);
    CHECK(wait_status(in_child(child), 0) == 0);
    expect("getppid", 2 * HOT);
    expect_recorded(HOT);
}
