// What options do, by topic. A topic's `settle_` function runs once all options are known: it
// checks them against each other, and works out what depends on several.
#pragma once

#include "cli/inject_options.h"
#include "cli/options.h"
#include "cli/save_options.h"
#include "cli/summary_options.h"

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
bool parse_descriptor_set(struct number_set *set, const char *text, struct error *error);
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
