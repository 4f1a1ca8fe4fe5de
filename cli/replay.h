// Gives each of several runs the same standard input.
#pragma once

#include "base/common.h"

#include <sys/types.h>

struct replay {
    off_t start;  // where a file stood; -1 if the input cannot seek
    int stream;   // the original, if it is a pipe or a socket; otherwise -1
    int spool;    // what has been taken from the stream so far
    pid_t feeder; // fills the present run's pipe; 0 between runs
};

// A terminal is left as it is.
void replay_open(struct replay *replay);
// Makes descriptor 0 ready for a run. On failure the user has been told.
bool replay_start(struct replay *replay);
void replay_stop(struct replay *replay);
void replay_close(struct replay *replay);
