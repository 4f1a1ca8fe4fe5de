// Where the trace and the reports go: standard error, a file, a file per task, or a command.
#pragma once

#include "cli/settings.h"

struct destination {
    struct text_destination text;
    pid_t command; // the process that reads our output, or 0
};

static inline bool output_is_command(const char *output) {
    return *output == '|' || *output == '!';
}

// Fills whichever of descriptors 0 to 2 are closed, so that no file of ours lands there. The
// command finds them closed, as we did.
void reserve_standard_descriptors(void);

// An existing file keeps its contents until the run starts.
bool destination_open(struct destination *destination, const struct settings *settings,
                      struct error *error);
// Once the descriptor is closed, waits for a command to finish reading.
void destination_await(const struct destination *destination);
