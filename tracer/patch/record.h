// Turns one record into thread->call. The program can change a record at any moment, so each field
// is read once and checked. Both return false for garbage.
#pragma once

#include "tracer/state.h"

bool record_read_entry(struct thread *thread, const struct record *record);
// `available` bytes of the ring, from the record on, are finished.
bool record_read_exit(struct thread *thread, const struct record *record, uint64_t available);
