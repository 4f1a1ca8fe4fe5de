// Watches a clean run, and fills a catalog.
#pragma once

#include "sweep/catalog.h"
#include "sweep/members.h"
#include "sweep/options.h"
#include "sweep/workspace.h"

struct survey;

struct survey *survey_open(struct catalog *catalog, const struct room *room,
                           const struct members *members, const struct sweep_options *options);
void survey_close(struct survey *survey);

// Adds the calls that survey_inspect must see with the task stopped. They must be reported too.
void survey_add_stops(struct syscall_set *calls);
void survey_inspect(struct survey *survey, const struct call *call);
// Needs every event.
void survey_note(struct survey *survey, const struct event *event);
