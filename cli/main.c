#include "cli/compare.h"
#include "cli/completion.h"
#include "cli/destination.h"
#include "cli/options.h"
#include "cli/repeat.h"
#include "cli/reports.h"
#include "cli/sweep.h"
#include "output/writer.h"

#include <stdlib.h>
#include <unistd.h>

// Takes the text over.
static int print_text(struct buffer text) {
    struct writer writer = {.fd = STDOUT_FILENO, .name = "standard output", .buffer = text};
    return writer_close(&writer) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int refuse(const struct error *error) {
    diag("%s", error->message);
    return EXIT_FAILURE;
}

static int run_with_reports(const struct settings *settings, struct text_destination destination) {
    struct reports reports;
    struct observer observer = reports_open(&reports, settings, destination);
    observer.last_run = true;
    int status = settings->summary.runs > 1
                     ? run_repeatedly(settings, &observer, &reports.earlier_runs)
                     : run_once(settings, &observer);
    reports_free(&reports);
    return status;
}

int main(int argc, char **argv) {
    static struct settings settings;
    struct error error;
    reserve_standard_descriptors();
    // Not a row of the table, for what follows is an unfinished command line.
    if (argc > 2 && strcmp(argv[1], "--complete") == 0)
        return print_text(completion_text(argv + 2));
    if (!settings_read(&settings, argc, argv, &error))
        return refuse(&error);
    if (settings.show_help || settings.show_version)
        return print_text(settings.show_help ? help_text() : version_text());

    struct destination destination;
    if (!destination_open(&destination, &settings, &error))
        return refuse(&error);
    if (settings.sweep.wanted)
        exit_like(run_sweep(&settings, &destination));
    int status = settings.summary.compares ? run_comparison(&settings, destination.text)
                                           : run_with_reports(&settings, destination.text);
    destination_await(&destination);
    exit_like(status);
}
