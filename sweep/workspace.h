// The scratch space of a sweep, with a room in it for each run.
#pragma once

#include "sweep/tree.h"

// What all runs share.
struct workspace {
    char *origin;         // the user's working directory
    char *scratch;        // holds everything else
    struct tree snapshot; // of the origin, taken once
    char *input;          // a file with the command's standard input, or "/dev/null"
    bool input_is_stream; // the user's is a pipe or a socket
    bool input_pending;   // and has not been read yet
    bool mounts;          // a run sees its copy at the origin's path
};

// After a failure too, the workspace must be closed.
bool workspace_open(struct workspace *workspace, struct error *error);
// Reads our standard input to its end.
bool workspace_take_input(struct workspace *workspace, struct error *error);
void workspace_close(struct workspace *workspace);

// The files of one run. All paths of all runs have the same length.
struct room {
    const struct workspace *workspace;
    char *directory; // holds the rest
    char *root;      // stands for "/", so that ".." does not lead out of the room
    char *copy;
    const char *view; // the command's working directory: the copy, or the origin's path
    char *temporary, *coverage;
    char *input, *output, *errors;
};

void room_name(struct room *room, const struct workspace *workspace, size_t number);
bool room_furnish(const struct room *room, struct error *error);
void room_free(struct room *room);

#define SHARED_MEMORY_DIRECTORY "/dev/shm"
// Whether the run has that directory to itself.
bool room_has_shared_memory(const struct room *room);

// The path as the user knows it: a part of `path`.
const char *room_user_path(const struct room *room, const char *path);

// Whether a coverage build writes the file for itself.
bool is_coverage_data(const char *path);
