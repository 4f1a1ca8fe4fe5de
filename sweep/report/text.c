#include "base/alloc.h"
#include "summary/report/units.h"
#include "sweep/judge.h"
#include "sweep/report/phrases.h"
#include "sweep/report/report.h"

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static bool is_shown(const struct sweep *sweep, const struct trial *trial) {
    const struct result *result = &trial->result;
    bool notable =
        result->verdict <= VERDICT_IGNORED || result->stopped || sweep_objects_to(sweep, trial);
    return sweep->options->only || (notable && !trial->accepted);
}

// One mistake in a program is one finding, however many runs meet it.
static bool is_same_finding(const struct trial *one, const struct trial *other) {
    return one->site == other->site && one->result.verdict == other->result.verdict &&
           one->place == other->place &&
           (one->error == FAULT_SHORT) == (other->error == FAULT_SHORT);
}

static void append_finding(struct buffer *out, const struct sweep *sweep, const struct trial *trial,
                           size_t others) {
    buffer_printf(out, "%s: ", verdict_name(trial->result.verdict));
    append_fault(out, trial);
    buffer_append_char(out, '\n');
    append_evidence(out, sweep, trial);
    buffer_printf(out, "  run:       %s", trial->id);
    if (others)
        buffer_printf(out, ", and %zu more like it", others);
    buffer_append_text(out, "\n\n");
}

static void append_totals(struct buffer *out, const struct sweep *sweep) {
    size_t counts[VERDICT_COUNT];
    count_verdicts(sweep, counts);
    size_t sites = count_sites(sweep);
    buffer_printf(out, "%zu run%s at %zu site%s in %s", sweep->plan.count,
                  plural(sweep->plan.count), sites, plural(sites),
                  format_time(sweep->duration).text);
    const char *separator = ":";
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (!counts[verdict])
            continue;
        buffer_printf(out, "%s %zu %s", separator, counts[verdict], verdict_name(verdict));
        separator = ",";
    }
    buffer_append_text(out, sweep->plan.count_in_all_shards ? "\n" : ": found no call to fail\n");
}

void sweep_render_text(struct buffer *out, const struct sweep *sweep, size_t stale) {
    const struct trial *trials = sweep->plan.trials;
    size_t shown = 0;
    size_t accepted = 0;
    for (size_t i = 0; i < sweep->plan.count; i++)
        accepted += trials[i].accepted;
    for (size_t i = 0, next; i < sweep->plan.count; i = next) {
        next = i + 1;
        if (!is_shown(sweep, &trials[i]))
            continue;
        size_t others = 0;
        for (; next < sweep->plan.count && is_same_finding(&trials[i], &trials[next]); next++)
            others += !trials[next].accepted;
        append_finding(out, sweep, &trials[i], others);
        shown++;
    }
    if (shown)
        buffer_append_text(out, "A reproducer acts on your real files. "
                                "--sweep --sweep-only=RUN repeats a run in a copy.\n");
    if (sweep->clean_status) {
        AUTO_FREE char *status = describe_status(sweep->clean_status);
        buffer_printf(out, "Without a fault the command ends with %s, so that counts as success.\n",
                      status);
    }
    if (accepted)
        buffer_printf(out, "The baseline accepts %zu run%s.\n", accepted, plural(accepted));
    if (stale && sweep->plan.count == sweep->plan.count_in_all_shards)
        buffer_printf(out, "The baseline has %zu line%s that no run matches any more.\n", stale,
                      plural(stale));
    append_totals(out, sweep);
}
