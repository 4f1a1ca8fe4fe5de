// What the kernel can do to keep a run in its room, beneath the guard's checks.
#pragma once

#include "sweep/options.h"
#include "sweep/workspace.h"

// Whether we may have a mount namespace. Containers and some distributions refuse one.
bool confine_can_mount(const struct workspace *workspace);

// Moves this process into the room for good: its directory, descriptors and rights.
bool confine(const struct room *room, const struct permissions *allowed, struct error *error);
