#include "sweep/plan.h"

#include "base/alloc.h"
#include "inject/hash.h"
#include "inject/selectors.h"
#include "syscalls/call.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const struct opportunity *find_twin(const struct catalog *catalog,
                                           const struct opportunity *wanted) {
    const struct opportunity *other = catalog->first;
    while (other &&
           (other->site->id != wanted->site->id || other->site->syscall != wanted->site->syscall ||
            other->place != wanted->place || other->error != wanted->error))
        other = other->next;
    return other;
}

// Whether the name can stand in a rule as it is.
static bool is_plain(const char *name) {
    while (isalnum((unsigned char)*name) || (*name && strchr("._/+-@,", *name)))
        name++;
    return !*name;
}

// Counting on one named file stays right when tasks that work on different files race.
static bool can_name_file(const struct trial *trial) {
    uint8_t paths = syscall_path_args(trial->site->syscall);
    return (trial->place == PLACE_COPY || trial->place == PLACE_OUTSIDE) &&
           !(paths & (paths - 1)) && is_plain(trial->at.path) && strcmp(trial->at.path, ".") != 0;
}

static char *write_rule(const struct trial *trial) {
    const struct site *site = trial->site;
    struct buffer rule = {};
    if (trial->error == FAULT_SHORT)
        buffer_printf(&rule, "%s:short=%" PRId64, site->syscall->name, trial->at.result / 2);
    else
        buffer_printf(&rule, "%s:error=%s", site->syscall->name, trial_fault_name(trial));
    buffer_printf(&rule, ":site=%0*" PRIx64, SITE_DIGITS, site->id);
    bool named = can_name_file(trial);
    if (named)
        buffer_printf(&rule, ":path=%s%s", trial->place == PLACE_COPY ? "./" : "", trial->at.path);
    buffer_printf(&rule, ":when=%" PRIu64 "%s%s",
                  named ? trial->at.number_on_file : trial->at.number,
                  site->many_tasks ? ":scope=tree" : "", trial->persistent ? ":persist=yes" : "");
    return buffer_text(&rule);
}

// A name that differs between the runs, as a temporary file's does, is shown as "*".
static struct occurrence agree(struct catalog *catalog, const struct occurrence *one,
                               const struct occurrence *other) {
    struct occurrence agreed = *one;
    agreed.number = MIN(one->number, other->number);
    agreed.number_on_file = MIN(one->number_on_file, other->number_on_file);
    if (!one->path || strcmp(one->path, other->path) == 0)
        return agreed;
    size_t kept = 0;
    for (size_t i = 0; one->path[i] == other->path[i]; i++)
        kept = one->path[i] == '/' ? i + 1 : kept;
    AUTO_FREE char *pattern = xasprintf("%.*s*", (int)kept, one->path);
    agreed.path = catalog_text(catalog, pattern);
    return agreed;
}

static void add_trial(struct plan *plan, const struct sweep_options *options, struct trial trial,
                      enum position position) {
    const uint64_t parts[] = {trial.site->syscall->id, trial.place, (uint64_t)trial.error, position,
                              trial.persistent};
    uint64_t hash = trial.site->id;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = hash_pair(hash, parts[i]);
    snprintf(trial.id, sizeof trial.id, "%08" PRIx32, (uint32_t)hash);
    plan->count_in_all_shards++;
    // By its id, so that machines agree even if one of them sees a site more.
    if ((options->shard && (hash >> 32) % options->shard_count != options->shard - 1) ||
        (options->only && strcasecmp(options->only, trial.id) != 0))
        return;
    trial.rule = write_rule(&trial);
    APPEND(plan->trials, plan->count, trial);
}

static void add_trials(struct plan *plan, const struct sweep_options *options,
                       struct catalog *catalog, const struct opportunity *one,
                       const struct opportunity *other) {
    one->site->many_tasks |= other->site->many_tasks;
    // How many calls a pipe or a socket takes depends on timing.
    bool timed = one->place == PLACE_PIPE || one->place == PLACE_SOCKET;
    bool can_persist = one->error != EINTR && one->site->syscall->id != SYSCALL_close;
    uint64_t previous = 0;
    for (enum position position = 0; position < (timed ? 1 : POSITION_COUNT); position++) {
        struct trial trial = {.site = one->site, .place = one->place, .error = one->error};
        trial.at = agree(catalog, &one->at[position], &other->at[position]);
        if (trial.at.number == previous)
            continue;
        previous = trial.at.number;
        add_trial(plan, options, trial, position);
        trial.persistent = true;
        if (can_persist)
            add_trial(plan, options, trial, position);
    }
}

void plan_make(struct plan *plan, struct catalog *first, const struct catalog *second,
               const struct sweep_options *options) {
    *plan = (struct plan){};
    for (const struct opportunity *one = first->first; one; one = one->next) {
        const struct opportunity *other = find_twin(second, one);
        if (other)
            add_trials(plan, options, first, one, other);
    }
}

void plan_free(struct plan *plan) {
    for (size_t i = 0; i < plan->count; i++)
        free(plan->trials[i].rule);
    free(plan->trials);
}
