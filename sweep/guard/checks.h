// The parts of the guard. A check returns 0 to let the call run, an error to fail it with, or STOP.
#pragma once

#include "sweep/guard/guard.h"

enum { STOP = -1 };

// Records that the call would do `deed`, which --sweep-allow=`permission` allows. Returns STOP.
int guard_stop(struct guard *guard, const struct call *call, const char *deed,
               const char *permission);

void add_file_calls(struct syscall_set *calls);
int check_file_call(struct guard *guard, const struct call *call);

enum file_use {
    USE_WRITE,   // an existing file's contents
    USE_PRODUCE, // the same, or else a new file
    USE_CREATE,  // a name that must be free
    USE_REMOVE,
    USE_REPLACE, // a name, free or not
    USE_CHANGE,  // mode, owner, times, attributes or links
    USE_CONNECT,
};

int check_path(struct guard *guard, const struct call *call, int directory, const char *path,
               enum file_use use, bool follow);

void add_socket_calls(struct syscall_set *calls);
int check_socket_call(struct guard *guard, const struct call *call);
