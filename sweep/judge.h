// Holds a run with a fault against the clean runs.
#pragma once

#include "sweep/likeness.h"
#include "sweep/run.h"

// The clean runs, whose rooms stay as they left them.
struct reference {
    struct room rooms[MAX_CLEAN_RUNS];
    struct tree trees[MAX_CLEAN_RUNS];
    size_t count;
    int status;
    unsigned crashes;
    struct workload work; // the most that any did
};

// Takes over the room.
void reference_add(struct reference *reference, const struct room *room,
                   const struct outcome *outcome);
void reference_free(struct reference *reference);

struct result judge(const struct reference *reference, const struct trial *trial,
                    const struct room *room, const struct outcome *outcome);

// The last line that a run wrote to standard error, cut to fit.
void room_last_message(const struct room *room, char message[TRIAL_TEXT_SIZE]);
// "exit status 1" or "signal SIGTERM". The caller frees it.
char *describe_status(int status);
