// Which tasks are traced, for how long, and by which engine.
#include "base/alloc.h"
#include "base/parse.h"
#include "cli/handlers.h"

#include <limits.h>
#include <stdlib.h>

enum { INTERRUPTIBLE_ANYWHERE = 1, INTERRUPTIBLE_WAITING, INTERRUPTIBLE_NEVER, NEVER_STOPPED };

static bool add_pid(void *context, const char *text, struct error *error) {
    struct settings *settings = context;
    uint64_t pid;
    if (!parse_number(text, 1, INT_MAX, &pid, error))
        return false;
    for (size_t i = 0; i < settings->tracer.attach_count; i++)
        if (settings->attach[i] == (pid_t)pid)
            return true;
    APPEND(settings->attach, settings->tracer.attach_count, (pid_t)pid);
    settings->tracer.attach = settings->attach;
    return true;
}

bool handle_attach(struct settings *settings, const char *argument, struct error *error) {
    return parse_list(argument, ", \t\r\n", add_pid, settings, error);
}

bool handle_follow(struct settings *settings, const char *, struct error *) {
    settings->separate_files |= settings->follow_level++ > 0;
    settings->follow_given = true;
    return true;
}

const struct keyword engine_keywords[] = {{"auto", ENGINE_AUTO},
                                          {"patch", ENGINE_PATCH},
                                          {"seccomp", ENGINE_SECCOMP},
                                          {"ptrace", ENGINE_PTRACE},
                                          {}};

bool handle_engine(struct settings *settings, const char *argument, struct error *error) {
    unsigned engine;
    if (!parse_keyword(argument, engine_keywords, &engine, error))
        return false;
    settings->tracer.engine = engine;
    settings->engine_given = true;
    return true;
}

// Like strace's option, `auto` uses the filter wherever it can.
bool handle_seccomp_bpf(struct settings *settings, const char *, struct error *error) {
    return settings->engine_given || handle_engine(settings, "auto", error);
}

bool handle_detach_on(struct settings *settings, const char *argument, struct error *error) {
    if (strcmp(argument, "execve") != 0)
        return fail(error, "can detach only on execve, not on '%s'", argument);
    settings->tracer.detach_on_exec = true;
    return true;
}

const struct keyword daemon_keywords[] = {{"grandchild", DAEMON_GRANDCHILD},
                                          {"pgroup", DAEMON_PROCESS_GROUP},
                                          {"pgrp", DAEMON_PROCESS_GROUP},
                                          {"session", DAEMON_SESSION},
                                          {}};

bool handle_daemonize(struct settings *settings, const char *argument, struct error *error) {
    unsigned mode = settings->tracer.daemon + 1;
    if (argument && !parse_keyword(argument, daemon_keywords, &mode, error))
        return false;
    if (mode > DAEMON_SESSION)
        return fail(error, "can be given three times at most");
    settings->tracer.daemon = mode;
    return true;
}

const struct keyword interruption_keywords[] = {
    {"anywhere", INTERRUPTIBLE_ANYWHERE},
    {"always", INTERRUPTIBLE_ANYWHERE},
    {"1", INTERRUPTIBLE_ANYWHERE},
    {"waiting", INTERRUPTIBLE_WAITING},
    {"2", INTERRUPTIBLE_WAITING},
    {"never", INTERRUPTIBLE_NEVER},
    {"3", INTERRUPTIBLE_NEVER},
    {"never_tstp", NEVER_STOPPED},
    {"4", NEVER_STOPPED},
    {},
};

bool handle_interruptible(struct settings *settings, const char *argument, struct error *error) {
    return parse_keyword(argument, interruption_keywords, &settings->interruptible, error);
}

bool handle_syscall_limit(struct settings *settings, const char *argument, struct error *error) {
    return parse_number(argument, 1, INT64_MAX, &settings->tracer.call_limit, error);
}

static void settle_interruption(struct settings *settings) {
    struct tracer_config *tracer = &settings->tracer;
    unsigned level = settings->interruptible;
    if (!level && tracer->daemon)
        level = NEVER_STOPPED;
    if (!level && settings->output && tracer->program)
        level = INTERRUPTIBLE_NEVER;
    tracer->interruption =
        level >= INTERRUPTIBLE_NEVER ? INTERRUPT_UNLESS_HANDLED : INTERRUPT_ALWAYS;
    tracer->ignore_terminal_stop = level == NEVER_STOPPED;
}

bool settle_tracing(struct settings *settings, struct error *error) {
    struct tracer_config *tracer = &settings->tracer;
    const char *engine = getenv("TRAPLINE_ENGINE");
    struct error cause;
    if (!settings->engine_given && engine && *engine && !handle_engine(settings, engine, &cause))
        return fail(error, "TRAPLINE_ENGINE: %s", cause.message);
    if (settings->follow_given && settings->no_follow)
        return fail(error, "-f and --no-follow exclude each other");
    if (tracer->kill_on_exit && tracer->attach_count)
        return fail(error, "--kill-on-exit and -p exclude each other");
    tracer->follow = settings->follow_given || !(settings->no_follow || settings->as_strace);
    tracer->explain = !settings->as_strace;
    settle_interruption(settings);
    return true;
}
