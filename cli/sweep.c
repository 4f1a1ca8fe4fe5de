#include "cli/sweep.h"

#include "output/writer.h"
#include "summary/report/export/page.h"
#include "sweep/report/phrases.h"
#include "sweep/report/report.h"

#include <fcntl.h>
#include <sys/wait.h>

enum { EXIT_FINDINGS = 1, EXIT_NO_SWEEP = 2 };

static bool write_file(const char *path, void (*render)(struct buffer *, const struct sweep *),
                       const struct sweep *sweep) {
    if (!path)
        return true;
    struct writer writer = {.fd = open_for_output(path, O_TRUNC), .name = path};
    if (writer.fd < 0)
        writer_fail(&writer);
    render(&writer.buffer, sweep);
    return writer_close(&writer);
}

static bool write_report(const struct settings *settings, const struct text_destination *to,
                         const struct sweep *sweep, size_t stale) {
    struct writer writer = {.fd = to->fd, .name = to->name};
    if (to->truncate)
        writer_truncate(&writer);
    if (settings->json)
        sweep_render_json(&writer.buffer, sweep);
    else
        sweep_render_text(&writer.buffer, sweep, stale);
    return writer_close(&writer);
}

static bool write_pages(const struct save_settings *save, const struct sweep *sweep) {
    AUTO_BUFFER struct buffer document = {};
    if (save->export_count)
        sweep_render_json(&document, sweep);
    bool written = true;
    for (size_t i = 0; i < save->export_count; i++)
        written &= page_write(save->exports[i].path, &document);
    return written;
}

static int conclude(const struct settings *settings, const struct destination *destination,
                    struct sweep *sweep) {
    const struct sweep_settings *given = &settings->sweep;
    sweep->fail_on = given->fail_on;
    size_t stale = baseline_apply(&given->baseline, sweep);
    bool written = write_report(settings, &destination->text, sweep, stale);
    destination_await(destination);
    written &= write_file(given->junit, sweep_render_junit, sweep);
    written &= write_file(given->lcov, sweep_render_lcov, sweep);
    written &= write_file(given->new_baseline, baseline_render, sweep);
    written &= write_pages(&settings->save, sweep);
    if (!written)
        return EXIT_NO_SWEEP;
    return sweep_failed(sweep) && !given->new_baseline ? EXIT_FINDINGS : 0;
}

int run_sweep(const struct settings *settings, const struct destination *destination) {
    struct sweep sweep;
    struct error error = {""};
    int status = W_EXITCODE(EXIT_NO_SWEEP, 0);
    if (sweep_run(&sweep, &settings->sweep.options, &error)) {
        status = W_EXITCODE(conclude(settings, destination, &sweep), 0);
    } else if (sweep.interruption) {
        status = W_EXITCODE(0, sweep.interruption);
    } else {
        AUTO_BUFFER struct buffer message = {}; // it may quote the program
        append_printable(&message, error.message);
        diag("%s", buffer_text(&message));
    }
    sweep_free(&sweep);
    return status;
}
