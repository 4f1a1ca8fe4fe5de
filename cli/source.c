#include "cli/source.h"

#include "output/saved/load.h"
#include "output/saved/narrow.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool lacks(const char *path, const char *what, const char *option, struct error *error) {
    return fail(error, "'%s' holds no %s; save the run again with %s", path, what, option);
}

static bool check_detail(const char *path, const struct detail *has, const struct detail *needs,
                         struct error *error) {
    if ((needs->memory && !has->memory) || (needs->files && !has->files))
        return lacks(path, "arguments or paths", "--save", error);
    if (needs->stacks && !has->stacks)
        return lacks(path, "stacks", "-k", error);
    if (!needs->memory)
        return true;
    if (needs->unabbreviated && !has->unabbreviated)
        return lacks(path, "whole arrays and environments", "-v", error);
    if (needs->whole_transfers && !has->whole_transfers)
        return lacks(path, "whole reads and writes", "--read=SET or --write=SET", error);
    unsigned missing = needs->identities & ~has->identities;
    if (missing & IDENTIFY_OUTER_PIDS)
        return lacks(path, "translated pids", "--pidns-translation", error);
    if (missing & IDENTIFY_NAMESPACES)
        return lacks(path, "namespaces", "-e namespace=new", error);
    return needs->string_limit <= has->string_limit ||
           fail(error,
                "'%s' holds only %" PRIu32 " bytes of each string; add -s %" PRIu32
                ", or save the run again with -s %" PRIu32,
                path, has->string_limit, has->string_limit, needs->string_limit);
}

// Without --trace, the user asks for whatever there is.
static bool check_calls(const char *path, const struct syscall_set *has,
                        const struct syscall_set *needs, struct error *error) {
    bool all = true;
    bool some_missing = false;
    bool some_there = false;
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++) {
            bool needed = needs->members[abi][number];
            all &= needed;
            some_missing |= needed && !has->members[abi][number];
            some_there |= needed && has->members[abi][number];
        }
    if (all || !some_missing)
        return true;
    if (some_there)
        diag("'%s' lacks some of these calls: --trace left them out when it was saved", path);
    return some_there || lacks(path, "such calls", "a --trace that includes them", error);
}

static bool check_samples(const char *path, uint64_t has, uint64_t needs, struct error *error) {
    if (!needs || needs == has)
        return true;
    if (!has)
        return lacks(path, "samples of the tasks", "--interval", error);
    return fail(error, "'%s' was saved with --interval=%gs, and gives no other", path,
                (double)has / NS_PER_S);
}

static bool check_recording(const char *path, const struct saved_trace *trace,
                            const struct tracer_config *config, struct error *error) {
    const struct saved_scope *scope = saved_trace_scope(trace);
    return check_detail(path, &saved_trace_run(trace)->detail, &config->detail, error) &&
           check_samples(path, scope->sample_interval, config->sample_interval, error) &&
           check_calls(path, &scope->calls, &config->calls, error);
}

// Returns a wait status, which says whether the reports succeeded, and not how the command did.
static int replay(const struct save_settings *save, const struct tracer_config *config) {
    const char *path = save->load;
    struct error error;
    const struct run_end *end = nullptr;
    bool succeeded = false;
    struct narrowing narrowing = {
        .next = config->sink,
        .scope = {config->calls, .sample_interval = config->sample_interval},
        .detail = config->detail,
        .follow = config->follow,
        .call_limit = config->call_limit,
    };
    struct saved_trace *trace = save->trace ? save->trace : saved_trace_open(path, &error);
    if (trace && check_recording(path, trace, config, &error)) {
        if (!config->detail.files)
            saved_trace_omit_files(trace);
        succeeded = saved_trace_play(trace, narrowing_start(&narrowing));
        end = saved_trace_end(trace);
    } else {
        diag("%s", error.message);
    }
    int status = config->finish(config->context, end, succeeded ? 0 : W_EXITCODE(EXIT_FAILURE, 0));
    if (trace)
        saved_trace_close(trace);
    return status;
}

int produce_events(const struct settings *settings, const struct tracer_config *config) {
    if (!settings->save.load)
        return trace(config);
    // Callers count on the sink running in a process of its own, as it does in the tracer.
    signal(SIGCHLD, SIG_DFL);
    pid_t reader = fork();
    if (reader == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        exit_like(replay(&settings->save, config));
    }
    int status = W_EXITCODE(EXIT_FAILURE, 0);
    if (reader < 0 || TEMP_FAILURE_RETRY(waitpid(reader, &status, 0)) < 0)
        diag("cannot start reading '%s': %m", settings->save.load);
    return status;
}
