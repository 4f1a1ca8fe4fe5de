#include "base/alloc.h"
#include "inject/selectors.h"
#include "output/json_writer.h"
#include "sweep/report/phrases.h"
#include "sweep/report/report.h"

#include <inttypes.h>

static void write_text(struct json_writer *json, const char *key, const char *text) {
    if (text && *text)
        json_label(json, key, text);
    else
        json_none(json, key);
}

static void write_frame(struct json_writer *json, const char *key, const struct frame *frame) {
    if (!frame) {
        json_none(json, key);
        return;
    }
    json_open_object(json, key);
    write_text(json, "function", frame->function);
    write_text(json, "file", frame->file);
    if (frame->file)
        json_unsigned(json, "line", frame->line);
    else
        json_none(json, "line");
    write_text(json, "object", frame->object);
    json_address(json, "offset", frame->offset);
    json_close_object(json);
}

static void write_result(struct json_writer *json, const struct sweep *sweep,
                         const struct trial *trial) {
    const struct site *site = trial->site;
    AUTO_FREE char *site_id = xasprintf("%0*" PRIx64, SITE_DIGITS, site->id);
    AUTO_BUFFER struct buffer reproducer = {};
    append_reproducer(&reproducer, sweep, trial);
    json_open_object(json, nullptr);
    write_text(json, "id", trial->id);
    write_text(json, "verdict", verdict_name(trial->result.verdict));
    json_bool(json, "finding", sweep_fails_on(sweep, trial));
    json_bool(json, "accepted", trial->accepted);
    json_bool(json, "stopped", trial->result.stopped);
    write_text(json, "syscall", site->syscall->name);
    write_text(json, "path", trial->at.path);
    write_text(json, "fault", trial_fault_name(trial));
    json_unsigned(json, "occurrence", trial->at.number_on_file);
    json_unsigned(json, "occurrences", *trial->at.calls_on_file);
    json_bool(json, "persistent", trial->persistent);
    write_text(json, "site", site_id);
    write_text(json, "difference", trial->result.difference);
    write_text(json, "message", trial->result.message);
    write_frame(json, "caller", site_caller(site));
    json_open_array(json, "stack");
    for (size_t i = 0; i < site->frame_count; i++)
        write_frame(json, nullptr, &site->frames[i]);
    json_close_array(json);
    write_text(json, "rule", trial->rule);
    write_text(json, "reproduce", buffer_text(&reproducer));
    json_close_object(json);
}

void sweep_render_json(struct buffer *out, const struct sweep *sweep) {
    struct json_writer writer = {.out = out};
    struct json_writer *json = &writer;
    json_open_object(json, nullptr);
    write_text(json, "schema", "trapline-sweep");
    json_unsigned(json, "version", 1);
    json_open_array(json, "command");
    for (char *const *word = sweep->options->tracer->command; *word; word++)
        json_label(json, nullptr, *word);
    json_close_array(json);
    json_unsigned(json, "runs", sweep->plan.count);
    json_unsigned(json, "sites", count_sites(sweep));
    json_seconds(json, "seconds", sweep->duration);
    json_bool(json, "failed", sweep_failed(sweep));
    size_t counts[VERDICT_COUNT];
    count_verdicts(sweep, counts);
    json_open_object(json, "verdicts");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_unsigned(json, verdict_name(verdict), counts[verdict]);
    json_close_object(json);
    json_open_array(json, "results");
    for (size_t i = 0; i < sweep->plan.count; i++)
        write_result(json, sweep, &sweep->plan.trials[i]);
    json_close_array(json);
    json_close_object(json);
    json_end_line(json);
}
