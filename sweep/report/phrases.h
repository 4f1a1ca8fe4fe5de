// What several reports say about a trial. Whatever the program named comes out escaped.
#pragma once

#include "sweep/sweep.h"

void append_printable(struct buffer *out, const char *text);
// "write of out fails with ENOSPC (call 2 of 9, and from then on)"
void append_fault(struct buffer *out, const struct trial *trial);
// "save at /src/app.c:12"
void append_frame(struct buffer *out, const struct frame *frame);
// One line for a shell.
void append_reproducer(struct buffer *out, const struct sweep *sweep, const struct trial *trial);
// Indented lines with the stack, what differed, and the reproducer.
void append_evidence(struct buffer *out, const struct sweep *sweep, const struct trial *trial);

void count_verdicts(const struct sweep *sweep, size_t counts[VERDICT_COUNT]);
size_t count_sites(const struct sweep *sweep);
