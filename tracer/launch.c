#include "tracer/launch.h"

#include "base/diag.h"
#include "tracer/filter.h"
#include "tracer/memory.h"
#include "tracer/patch/arch/x86_64/slot_register.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static enum engine choose_engine(const struct tracer_config *config, bool inherited_filter) {
    // Neither a filter nor a patch can be taken back, so they rule out letting a task go.
    bool lets_go =
        config->attach_count || !config->follow || config->detach_on_exec || config->call_limit;
    if (lets_go || config->engine == ENGINE_PTRACE)
        return ENGINE_PTRACE;
    if (config->engine != ENGINE_SECCOMP && slot_register_usable() && proc_is_ours())
        return ENGINE_PATCH;
    return inherited_filter ? ENGINE_PTRACE : ENGINE_SECCOMP;
}

bool launch_prepare(struct launch *launch, const struct tracer_config *config,
                    const struct link *link) {
    *launch = (struct launch){.config = config, .link = link};
    launch->inherited_filter = prctl(PR_GET_SECCOMP) > 0;
    launch->engine = choose_engine(config, launch->inherited_filter);
    launch->watch = watch_new(config, launch->engine, launch->inherited_filter);
    if ((config->detail.files || config->detail.stacks) && !proc_is_ours()) {
        diag("paths and stacks need /proc, mounted for this pid namespace");
        return false;
    }
    if (!config->program)
        return true;
    if (launch->engine != ENGINE_PTRACE && !launch->inherited_filter)
        filter_build(launch->watch, &launch->filter);
    if (pipe2(launch->go, O_CLOEXEC) == 0)
        return true;
    diag("cannot start %s: %m", config->program);
    return false;
}

static bool become(const struct credentials *who) {
    return !setgroups(who->group_count, who->groups) && !setresgid(who->gid, who->gid, who->gid) &&
           !setresuid(who->uid, who->uid, who->uid);
}

void launch_become_command(const struct launch *launch) {
    const struct tracer_config *config = launch->config;
    char go;
    close(launch->go[1]);
    if (read(launch->go[0], &go, 1) != 1)
        _exit(EXIT_FAILURE);
    if (!launch->link->front)
        prctl(PR_SET_PTRACER, 0);
    sigaction(SIGCHLD, &launch->link->child_action, nullptr);
    sigprocmask(SIG_SETMASK, &launch->link->mask, nullptr);
    // While we are still privileged, loading needs no no_new_privs.
    if (!launch->filter.length || !filter_load(&launch->filter))
        kill(getpid(), SIGSTOP);
    if (config->credentials && !become(config->credentials)) {
        diag("cannot change user: %m");
        _exit(EXIT_FAILURE);
    }
    execve(config->program, config->command, config->environment);
    _exit(EXIT_FAILURE); // the tracer has seen the error, and reports it
}

void launch_release(struct launch *launch, bool start) {
    if (start && write(launch->go[1], "", 1) != 1)
        diag("cannot start %s: %m", launch->config->program);
    close(launch->go[0]);
    close(launch->go[1]);
    buffer_free(&launch->filter);
}
