// Keeps track of what each task's descriptors and working directory refer to.
#pragma once

#include "syscalls/event.h"
#include "tracer/descriptors/facts.h"

// The files of a run.
struct file_store;
// One task's view: a descriptor table and a working directory, each shared as in the kernel.
struct descriptors;

// EVENT_FILE goes to `sink`.
struct file_store *file_store_new(struct sink *sink, const struct detail *detail);
void file_store_free(struct file_store *store);

// Reads a stopped task's descriptors: at launch, on attach and after exec.
struct descriptors *descriptors_read(struct file_store *store, pid_t tid);
// For a new task, by CLONE_FILES and CLONE_FS.
struct descriptors *descriptors_inherit(struct descriptors *parent, uint64_t clone_flags);
void descriptors_free(struct descriptors *descriptors);

// How a call must be watched, whether or not it is reported.
enum descriptor_watch {
    WATCH_NOT,
    WATCH_RECORD,       // hearing of it afterwards is enough: close, rename
    WATCH_RESULT_FACTS, // with facts about its result, when its plan says `returns_descriptor`
    WATCH_FIRST_FACTS,  // with facts about its first argument, whatever the result: connect
    WATCH_STOPPED,      // the task must be stopped at its exit: pipe, chdir
};

enum descriptor_watch descriptor_watch(const struct syscall *syscall, const struct detail *detail);

// These see each reported or watched call once per phase, in time order, with its memory captured.
// They apply its effect and fill call->descriptors[phase], which lasts until the task's next call.
void descriptors_enter(struct descriptors *descriptors, struct call *call);

// What the tracer has to go on at a call's exit.
struct exit_evidence {
    bool stopped; // the task still stands there, so /proc is up to date
    // Otherwise the recorder's facts, if it took any. `link_length` has been checked against the
    // record; the rest may be garbage.
    const struct descriptor_facts *facts;
};

void descriptors_exit(struct descriptors *descriptors, struct call *call,
                      struct exit_evidence evidence);
