// Rewrites a command and its environment to run in a room.
#pragma once

#include "sweep/workspace.h"

// A copy of the text that leads into the room in place of the origin.
char *room_relocate(const struct room *room, const char *text);
// Null-terminated arrays of such texts. They are never freed.
char **room_arguments(const struct room *room, char *const *command);
char **room_environment(const struct room *room, char *const *environment);
