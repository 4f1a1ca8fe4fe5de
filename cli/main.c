#include "cli/destination.h"
#include "cli/options.h"
#include "cli/reports.h"
#include "cli/sweep.h"
#include "output/writer.h"

#include <stdlib.h>
#include <unistd.h>

static int print_text(void (*render)(struct buffer *out)) {
    struct writer writer = {.fd = STDOUT_FILENO, .name = "standard output"};
    render(&writer.buffer);
    return writer_close(&writer) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int refuse(const struct error *error) {
    diag("%s", error->message);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    static struct settings settings;
    struct error error;
    reserve_standard_descriptors();
    if (!settings_read(&settings, argc, argv, &error))
        return refuse(&error);
    if (settings.show_help || settings.show_version)
        return print_text(settings.show_help ? help_render : version_render);

    struct destination destination;
    if (!destination_open(&destination, &settings, &error))
        return refuse(&error);
    if (settings.sweep.wanted)
        exit_like(run_sweep(&settings, &destination));
    struct reports reports;
    struct observer observer = reports_open(&reports, &settings, destination.text);
    observer.last_run = true;
    int status = run_once(&settings, &observer);
    reports_free(&reports);
    destination_await(&destination);
    exit_like(status);
}
