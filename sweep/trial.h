// One fault at one call, and what became of it.
#pragma once

#include "base/parse.h"
#include "syscalls/syscall.h"

enum verdict {
    VERDICT_CRASH,
    VERDICT_HANG,
    VERDICT_SILENT_DAMAGE,
    VERDICT_WARNED,
    VERDICT_IGNORED,
    VERDICT_REPORTED,
    VERDICT_RECOVERED,
    VERDICT_NOT_REACHED,
    VERDICT_COUNT
};

// In order. Each value is the verdict's bit.
extern const struct keyword verdict_keywords[VERDICT_COUNT + 1];
const char *verdict_name(enum verdict verdict);

struct frame {
    const char *function, *file, *object; // each may be null
    uint32_t line;
    uint64_t offset;
};

// One syscall, made from one call stack.
struct site {
    uint64_t id; // as `site=` takes it
    const struct syscall *syscall;
    const struct frame *frames; // innermost first
    size_t frame_count;
    size_t caller;   // index of the program's own innermost frame; frame_count if there is none
    bool many_tasks; // more than one task calls it
};

// Where a call's file is.
enum file_place {
    PLACE_NONE, // the call has no file
    PLACE_COPY,
    PLACE_TEMPORARY,
    PLACE_OUTSIDE,
    PLACE_STDIN,
    PLACE_STDOUT,
    PLACE_PIPE,
    PLACE_SOCKET,
    PLACE_EXEMPT, // never failed
};

struct occurrence {
    const char *path;              // as shown; null for PLACE_NONE
    uint64_t number;               // among the site's calls, from 1
    uint64_t number_on_file;       // among those on this file
    const uint64_t *calls_on_file; // how many of those there are
    int64_t result;                // without a fault
};

enum { FAULT_SHORT = 0, TRIAL_ID_SIZE = 9, TRIAL_TEXT_SIZE = sizeof(struct error) };

struct result {
    enum verdict verdict;
    bool stopped;                     // by the guard, as `difference` says
    char difference[TRIAL_TEXT_SIZE]; // from the clean run; may be empty
    char message[TRIAL_TEXT_SIZE];    // a line that it wrote to standard error; may be empty
};

struct trial {
    char id[TRIAL_ID_SIZE]; // the same in every sweep of one build
    const struct site *site;
    enum file_place place;
    int error; // or FAULT_SHORT
    struct occurrence at;
    bool persistent;
    char *rule; // for `-e inject=`
    struct result result;
    bool accepted; // by the baseline
};

// "EIO" or "short".
const char *trial_fault_name(const struct trial *trial);
// Null if the stack has no frame of the program's own.
const struct frame *site_caller(const struct site *site);
