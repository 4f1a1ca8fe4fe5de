#include "sweep/report/phrases.h"
#include "sweep/report/report.h"

// Empties `text`, which is printable ASCII and newlines.
static void move_as_xml(struct buffer *out, struct buffer *text) {
    for (const char *at = buffer_text(text); *at; at++)
        buffer_printf(out, strchr("<>&\"", *at) ? "&#%d;" : "%c", *at);
    text->length = 0;
}

static bool is_skipped(const struct sweep *sweep, const struct trial *trial) {
    return !sweep_fails_on(sweep, trial) &&
           (trial->accepted || trial->result.verdict == VERDICT_NOT_REACHED);
}

static void append_case(struct buffer *out, const struct sweep *sweep, const struct trial *trial) {
    AUTO_BUFFER struct buffer text = {};
    const struct frame *caller = site_caller(trial->site);
    const char *verdict = verdict_name(trial->result.verdict);
    buffer_append_text(out, "    <testcase classname=\"");
    append_frame(&text, caller ? caller : trial->site->frames);
    move_as_xml(out, &text);
    buffer_append_text(out, "\" name=\"");
    append_fault(&text, trial);
    move_as_xml(out, &text);
    buffer_printf(out, " [%s]\">", trial->id);
    if (sweep_fails_on(sweep, trial)) {
        buffer_printf(out, "<failure type=\"%s\" message=\"%s: ", verdict, verdict);
        append_printable(&text, trial->result.difference);
        move_as_xml(out, &text);
        buffer_append_text(out, "\">");
        append_evidence(&text, sweep, trial);
        move_as_xml(out, &text);
        buffer_append_text(out, "</failure>");
    } else if (is_skipped(sweep, trial)) {
        buffer_printf(out, "<skipped message=\"%s%s\"/>", verdict,
                      trial->accepted ? ", accepted by the baseline" : "");
    } else {
        buffer_printf(out, "<system-out>%s</system-out>", verdict);
    }
    buffer_append_text(out, "</testcase>\n");
}

void sweep_render_junit(struct buffer *out, const struct sweep *sweep) {
    size_t failures = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < sweep->plan.count; i++) {
        failures += sweep_fails_on(sweep, &sweep->plan.trials[i]);
        skipped += is_skipped(sweep, &sweep->plan.trials[i]);
    }
    AUTO_BUFFER struct buffer name = {};
    for (char *const *word = sweep->options->tracer->command; *word; word++) {
        buffer_append_char(&name, ' ');
        append_printable(&name, *word);
    }
    buffer_append_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                            "  <testsuite name=\"sweep:");
    move_as_xml(out, &name);
    buffer_printf(out,
                  "\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\" time=\"%.3f\">\n",
                  sweep->plan.count, failures, skipped, (double)sweep->duration / NS_PER_S);
    for (size_t i = 0; i < sweep->plan.count; i++)
        append_case(out, sweep, &sweep->plan.trials[i]);
    buffer_append_text(out, "  </testsuite>\n</testsuites>\n");
}
