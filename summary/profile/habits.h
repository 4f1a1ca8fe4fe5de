// Notices wasteful patterns of calls, and turns those that are frequent enough into findings.
#pragma once

#include "summary/profile/cells.h"

enum habit {
    HABIT_TINY_READS,
    HABIT_TINY_WRITES,
    HABIT_SYNC_PER_WRITE,
    HABIT_REPEATED_STAT,
    HABIT_REPEATED_OPEN,
    HABIT_FAILED_PATH_SEARCH,
    HABIT_MMAP_CHURN,
    HABIT_BUSY_POLL,
    HABIT_FD_LEAK,
    HABIT_COUNT,
};

// Set `labels` and zero the rest.
struct habits {
    struct labels *labels;
    struct cells cells;                           // `kind` is the habit
    DENSE_ARRAY(struct file_habits) files;        // by label
    DENSE_ARRAY(struct thread_habits) threads;    // by slot
    DENSE_ARRAY(struct process_habits) processes; // by party
};

// A call, with what is known of it already.
struct seen_call {
    const struct call *call;
    struct subject subject;
    label syscall, line;
    struct task_parties parties;
    struct amount amount;
};

// Whether the file was opened so that each write waits for the disk.
bool habits_file_is_synchronous(const struct habits *habits, label file);

void habits_start_task(struct habits *habits, const struct task *task);
void habits_see(struct habits *habits, const struct seen_call *seen);
// Blames the descriptors that a process leaves open.
void habits_end_process(struct habits *habits, uint32_t process);
void habits_free(struct habits *habits);

// `sees_closes` says that no close was kept from the profile.
void findings_draw(struct profile *profile, const struct habits *habits, bool sees_closes);
