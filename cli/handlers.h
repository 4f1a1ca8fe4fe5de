// What options do, by topic. A topic's `settle_` function runs once all options are known: it
// checks them against each other, and works out what depends on several.
#pragma once

#include "cli/options.h"

struct given_option {
    bool given;
    const char *name;
};

// Null if none was.
static inline const char *first_given(const struct given_option *options, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (options[i].given)
            return options[i].name;
    return nullptr;
}

// parser.c
option_handler handle_expression, handle_ignored;

// command.c
option_handler handle_env, handle_user, handle_argv0;
bool settle_command(struct settings *settings, struct error *error);

// tracing_options.c
option_handler handle_attach, handle_follow, handle_engine, handle_seccomp_bpf, handle_detach_on,
    handle_daemonize, handle_interruptible, handle_syscall_limit;
extern const struct keyword engine_keywords[], daemon_keywords[], interruption_keywords[];
bool settle_tracing(struct settings *settings, struct error *error);

// selection_options.c
option_handler handle_trace, handle_trace_fds, handle_trace_path, handle_path_glob, handle_signal,
    handle_status, handle_successful_only, handle_failed_only, handle_errno, handle_slower_than;
extern const struct keyword status_keywords[];
bool settle_selection(struct settings *settings, struct error *error);

// output_options.c
option_handler handle_output, handle_quiet, handle_columns, handle_string_limit, handle_clock,
    handle_relative_times, handle_durations, handle_task_names, handle_pid_translation,
    handle_namespace, handle_stacks, handle_frame_limit, handle_abbrev, handle_verbose,
    handle_no_abbrev, handle_hex, handle_strings_in_hex, handle_constant_style, handle_decode_fds,
    handle_raw, handle_read, handle_write, handle_colour, handle_decode_pids;
extern const struct keyword quiet_keywords[], clock_keywords[], precision_keywords[],
    hex_keywords[], constant_keywords[], descriptor_keywords[], pid_keywords[], colour_keywords[];
bool settle_output(struct settings *settings, struct error *error);

// summary_options.c
option_handler handle_sort_by, handle_summary_columns, handle_overhead, handle_by, handle_top,
    handle_budget, handle_runs, handle_interval;
// Takes the files of --compare from where a command would stand. Options may follow them.
bool take_compared_files(struct settings *settings, struct error *error);
bool settle_summary(struct settings *settings, struct error *error);

// inject_options.c
option_handler handle_inject, handle_fault, handle_seed;
bool settle_injection(struct settings *settings, struct error *error);

// sweep_options.c
option_handler handle_jobs, handle_shard, handle_sweep_allow, handle_sweep_fail_on,
    handle_sweep_only, handle_sweep_timeout, handle_sweep_baseline, handle_sweep_write_baseline,
    handle_sweep_junit, handle_sweep_lcov;
bool settle_sweep(struct settings *settings, struct error *error);

// save_options.c
option_handler handle_save, handle_load, handle_export, handle_weight;
bool settle_saving(struct settings *settings, struct error *error);
