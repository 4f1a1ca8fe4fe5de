// Gives each of several runs the same standard input.
#pragma once

#include "base/common.h"

#include <sys/types.h>

struct repeated_input {
    off_t start;  // where a file stood; -1 if the input cannot seek
    int stream;   // the original, if it is a pipe or a socket; otherwise -1
    int spool;    // what has been taken from the stream so far
    pid_t feeder; // fills the present run's pipe; 0 between runs
};

// A terminal is left as it is.
void repeated_input_open(struct repeated_input *input);
// Makes descriptor 0 ready for a run. On failure the user has been told.
bool repeated_input_start(struct repeated_input *input);
void repeated_input_stop(struct repeated_input *input);
void repeated_input_close(struct repeated_input *input);
