// Version 1 of the saved-trace format, as docs/saved-traces.md describes it. Every number here is
// in users' files: add to them, and never change one.
#pragma once

#include "syscalls/event.h"
#include "syscalls/set.h"

// The parts of a block. Values of one kind compress far better together.
enum column {
    COLUMN_RECORDS,
    COLUMN_MEMORY,
    COLUMN_GAPS,
    COLUMN_DURATIONS,
    COLUMN_LAGS,
    COLUMN_COUNT
};

enum record_kind {
    RECORD_RUN_START = 1,
    RECORD_FILE = 2,
    RECORD_LOCATION = 3,
    RECORD_STACK = 4,
    RECORD_TASK_START = 5,
    RECORD_TASK_RENAME = 6,
    RECORD_CALL_ENTRY = 7,
    RECORD_CALL = 8,
    RECORD_SIGNAL = 9,
    RECORD_GROUP_STOP = 10,
    RECORD_TASK_END = 11,
    RECORD_TASK_SAMPLE = 12,
    RECORD_TICK = 13,
    RECORD_RUN_END = 14,
};

// What a call stores as differences from an earlier call of its kind.
enum word {
    WORD_RESULT,
    WORD_ARGS,
    WORD_ADDRESS = WORD_ARGS + SYSCALL_MAX_ARGS,
    WORD_STACK,
    WORD_OUTCOME,
    WORD_ANNOUNCED,
    WORD_ABI,
    WORD_TAMPERING,
    WORD_RESUMES,
    WORD_IDENTIFIED,
    WORD_COUNT
};

// A piece of memory starts where argument 0 to 5 points (1 to 6), or at an address that follows.
enum { PIECE_END = 0, PIECE_AT_ARGS = 1, PIECE_AT_ADDRESS = PIECE_AT_ARGS + SYSCALL_MAX_ARGS };

struct history {
    uint64_t words[WORD_COUNT];
    uint64_t file[PHASE_COUNT];
};

enum { HISTORY_SIZE = 1024, HISTORY_STRIDE = 331 };

static inline size_t history_index(uint64_t task, uint64_t number) {
    return (number + HISTORY_STRIDE * task) % HISTORY_SIZE;
}

// The tracer's own enums may be reordered, so a file holds the index into one of these lists.
static const uint8_t saved_abis[] = {ABI_64, ABI_32, ABI_X32};
static const uint8_t saved_outcomes[] = {CALL_RETURNED, CALL_PENDING, CALL_UNFINISHED,
                                         CALL_DETACHED};
static const uint8_t saved_end_reasons[] = {TASK_FINISHED, TASK_DETACHED, TASK_SUPERSEDED};
static const uint8_t saved_file_kinds[] = {
    FILE_OTHER,        FILE_REGULAR, FILE_DIRECTORY, FILE_CHARACTER_DEVICE,
    FILE_BLOCK_DEVICE, FILE_PIPE,    FILE_SOCKET};
// For these three, the index is the number of a bit.
static const uint8_t saved_tamperings[] = {TAMPERED_RESULT, TAMPERED_MEMORY, TAMPERED_DELAY,
                                           TAMPERED_LENGTH};
static const uint8_t saved_identities[] = {IDENTIFY_NAMES, IDENTIFY_OUTER_PIDS,
                                           IDENTIFY_NAMESPACES};
static const uint8_t saved_details[] = {
    offsetof(struct detail, memory),        offsetof(struct detail, paths),
    offsetof(struct detail, unabbreviated), offsetof(struct detail, whole_transfers),
    offsetof(struct detail, files),         offsetof(struct detail, endpoints),
    offsetof(struct detail, stacks),        offsetof(struct detail, libc_lines),
};

// What a run asked the tracer for, besides its `struct detail`.
struct saved_scope {
    struct syscall_set calls;
    uint64_t sample_interval;
    bool filtered; // options kept some calls out, by `calls` or otherwise
};
