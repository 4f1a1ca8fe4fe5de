// A saved trace back to events.
#pragma once

#include "output/saved/format.h"

struct saved_trace;

// Whether the file starts as a saved trace does. False for a pipe, from which it takes nothing.
bool is_saved_trace(const char *path);

// Null on failure. `path` must outlive the result.
struct saved_trace *saved_trace_open(const char *path, struct error *error);
const struct run *saved_trace_run(const struct saved_trace *trace);
const struct saved_scope *saved_trace_scope(const struct saved_trace *trace);

// Before playing: leaves out files and descriptors, which would take memory for the whole run.
void saved_trace_omit_files(struct saved_trace *trace);
// Sends a whole run to the sink, once, and stops early if the sink's flush asks for that. A file
// that is cut short or damaged ends as an interrupted run does. Either is told to the user, and
// damage gives false.
bool saved_trace_play(struct saved_trace *trace, struct sink *sink);
const struct run_end *saved_trace_end(const struct saved_trace *trace); // once played

// Frees the run, files, locations and stacks that the events pointed to.
void saved_trace_close(struct saved_trace *trace);
