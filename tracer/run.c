#include "tracer/run.h"

#include "base/clock.h"
#include "base/diag.h"
#include "tracer/attach.h"
#include "tracer/identities.h"
#include "tracer/inherited.h"
#include "tracer/job.h"
#include "tracer/loop.h"
#include "tracer/observe.h"
#include "tracer/patch/faults.h"
#include "tracer/patch/files.h"
#include "tracer/patch/lookahead.h"
#include "tracer/report.h"
#include "tracer/threads.h"
#include "tracer/wait.h"

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Gives the definitions of files and stacks their place in time.
struct relay {
    struct sink sink;
    struct tracer *tracer;
};

static void relay_definition(struct sink *sink, const struct event *event) {
    struct event timed = *event;
    timed.time = 0;
    report(CONTAINER_OF(sink, struct relay, sink)->tracer, &timed);
}

static bool start_command(struct tracer *tracer, struct launch *launch) {
    if (!launch->pid)
        launch->pid = fork();
    if (launch->pid == 0)
        launch_become_command(launch);
    if (launch->pid < 0)
        diag("cannot start %s: %m", tracer->config->program);
    if (launch->pid < 0 || !attach_command(tracer, launch->pid))
        return false;
    tracer->command = launch->pid;
    struct thread *thread = thread_find(tracer, launch->pid);
    thread->starting = true;
    thread->fresh = false;
    return true;
}

static void announce_run(struct tracer *tracer) {
    static char *const no_command[] = {nullptr};
    const struct tracer_config *config = tracer->config;
    uint64_t start = monotonic_ns();
    uint64_t realtime = clock_ns(CLOCK_REALTIME);
    struct tm local;
    localtime_r(&(time_t){(time_t)(realtime / NS_PER_S)}, &local);
    tracer->run = (struct run){
        .command = config->program ? config->command : no_command,
        .detail = config->detail,
        .start = start,
        .realtime_offset = (int64_t)(realtime - start),
        .utc_offset = (int32_t)local.tm_gmtoff,
        .attach_count = config->attach_count,
    };
    report(tracer, &(struct event){.kind = EVENT_RUN_START, .time = start, .run = &tracer->run});
    FOR_EACH_THREAD(tracer, thread) {
        thread_start_alone(thread);
        if (!thread->starting) {
            ptrace(PTRACE_INTERRUPT, thread->task.tid, nullptr, nullptr);
            continue;
        }
        thread->supervision = SUPERVISE_FILTER; // until it says that it has none
        thread->foreign_filter = tracer->inherited_filter;
    }
}

static bool start(struct tracer *tracer, struct launch *launch) {
    const struct tracer_config *config = tracer->config;
    bool started = true;
    for (size_t i = 0; started && i < config->attach_count; i++)
        started = attach_process(tracer, config->attach[i]);
    started = started && (!config->program || start_command(tracer, launch));
    // The command cannot get past its first stop, so it may set itself up meanwhile.
    if (config->program)
        launch_release(launch, started);
    if (started)
        announce_run(tracer);
    return started;
}

// Only once the command has been forked, which must not inherit any of this.
static void make_room(struct tracer *tracer) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    wait_shorten_slice();

    if (tracer->config->last_run)
        release_inherited_descriptors(true, tracer->config->ordered_fd);
}

static void give_verdict(struct tracer *tracer, const struct run_end *end, int status) {
    struct link *link = tracer->link;
    link->verdict = tracer->config->finish(tracer->config->context, end, status);
    link->decided = true;
    tracer->unflushed_since = 0; // the sink is gone
    job_resume_front(tracer);
    if (end && tracer->config->stats)
        observe_statistics(tracer);
}

static void end_run(struct tracer *tracer, int interrupting_signal) {
    struct run_end *end = &tracer->end;
    if (interrupting_signal && !tracer->command_ended)
        end->status = W_EXITCODE(0, interrupting_signal);
    struct event event = {
        .kind = EVENT_RUN_END, .time = report_time(tracer, monotonic_ns()), .run_end = end};
    sink_send(tracer->sink, &event);
    give_verdict(tracer, end, end->status);
}

static void linger(struct tracer *tracer) {
    release_inherited_descriptors(false, -1);
    if (chdir("/")) // holds no directory open
        diag("cannot leave the working directory: %m");
    tracer->link->lingering = true;
    if (tracer->link->front == getppid())
        kill(tracer->link->front, SIGCHLD);
    loop_serve(tracer);
}

static void clean_up(struct tracer *tracer) {
    tracer->state = RUN_SERVING;
    threads_free(tracer);
    if (tracer->files)
        file_store_free(tracer->files);
    if (tracer->stacks)
        stack_store_free(tracer->stacks);
    lookahead_free(&tracer->fast.lookahead);
    code_files_free(&tracer->fast);
    buffer_free(&tracer->fast.image);
    free(tracer->fast.recording);
    free(tracer->fast.cursors);
    free(tracer->slots_taken);
    watch_free(tracer->watch);
}

void run_tracer(const struct tracer_config *config, struct link *link, struct launch *prepared) {
    struct launch own;
    struct launch *launch = prepared ? prepared : &own;
    bool ready = prepared || launch_prepare(&own, config, link);
    struct identifier identifier;
    struct tracer tracer = {
        .config = config,
        .link = link,
        .engine = launch->engine,
        .inherited_filter = launch->inherited_filter,
        .has_filter = launch->filter.length != 0,
        .watch = launch->watch,
        .next_timer = NEVER,
        .sink = identifier_start(&identifier, &config->detail, config->sink),
    };
    struct relay relay = {{.consume = relay_definition}, &tracer};
    if (config->detail.files)
        tracer.files = file_store_new(&relay.sink, &config->detail);
    if (config->detail.stacks)
        tracer.stacks = stack_store_new(&relay.sink);
    if (config->detail.stacks && !config->detail.libc_lines)
        stack_store_omit_libc_lines(tracer.stacks);
    if (tracer.engine == ENGINE_PATCH) {
        ticks_start(&tracer.fast.clock);
        faults_start(&tracer);
    }
    prctl(PR_SET_PDEATHSIG, SIGCHLD);

    if (ready && start(&tracer, launch)) {
        make_room(&tracer);
        end_run(&tracer, loop_trace(&tracer));
        if (tracer.threads)
            linger(&tracer);
    } else {
        give_verdict(&tracer, nullptr, W_EXITCODE(EXIT_FAILURE, 0));
    }
    clean_up(&tracer);
    exit(EXIT_SUCCESS);
}
