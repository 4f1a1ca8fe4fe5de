// Everything that the command line says.
#pragma once

#include "cli/save_settings.h"
#include "cli/summary_settings.h"
#include "cli/sweep_settings.h"
#include "inject/injector.h"
#include "output/selection.h"
#include "output/text.h"
#include "summary/report/count_table.h"
#include "tracer/tracer.h"

enum colour_choice { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

// Settings last as long as the process, and may point into its arguments.
struct settings {
    bool as_strace; // run through a link of that name
    bool show_help;
    bool show_version;

    // What to run and how. A run adds the sink, the injector and the detail.
    struct tracer_config tracer;
    const char *argv0;
    struct credentials user;
    char **environment_changes;
    size_t environment_change_count;
    pid_t *attach;
    unsigned follow_level; // how many -f
    bool follow_given;
    bool no_follow;
    bool engine_given;
    unsigned interruptible; // strace's level, 1 to 4; 0 if not given

    struct selection selection;
    struct inject_plan injection;
    const char **trace_paths; // as given
    size_t trace_path_count;

    const char *output; // null: standard error
    bool append;
    bool separate_files;

    struct text_options text;
    enum colour_choice colour;
    bool always_show_pid;
    bool any_unabbreviated;
    bool quiet_given;
    unsigned quiet_level, clock_level, hex_level, descriptor_level; // how many -q, -t, -x and -y

    bool json;
    struct summary_settings summary;
    struct sweep_settings sweep;
    struct save_settings save;

    bool summary_only;   // -c
    bool summary_beside; // -C
    struct count_layout count_layout;
    uint64_t overhead;
    bool wall_clock; // -w, which asks for what the table shows anyway
};

// Fills in `settings` from the command line and the environment. Changes no file.
bool settings_read(struct settings *settings, int argc, char **argv, struct error *error);

// Whether options keep some calls from the reports.
bool settings_hide_calls(const struct settings *settings);

// Whether calls are shown one by one. A run that goes to a file shows them only on request.
static inline bool settings_show_calls(const struct settings *settings) {
    bool requested = settings->output || settings->json || settings->summary_beside;
    return !settings->summary_only && (requested || !saves_or_exports(&settings->save));
}
