// Makes a file of what /proc says now, or of what the recorder found earlier. Both give the same.
#pragma once

#include "tracer/descriptors/endpoints.h"
#include "tracer/descriptors/files.h"

// These return null if it is not open, or out of our reach.
const struct file *describe_live(struct files *files, struct live_descriptor descriptor,
                                 bool endpoints);
// `name` is "cwd" or "root".
const struct file *describe_directory(struct files *files, pid_t tid, const char *name);
const struct file *describe_recorded(struct files *files, const struct descriptor_facts *facts,
                                     bool endpoints);
