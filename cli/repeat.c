#include "cli/repeat.h"

#include "cli/repeated_input.h"
#include "cli/summary_report.h"

#include <sys/wait.h>

// False if the runs must end here.
static bool run_earlier(const struct settings *settings, const struct detail *detail,
                        struct stored *earlier, int *status) {
    struct stored run = {};
    bool go_on = run_to_stored(settings, detail, &run, status) && !WIFSIGNALED(*status);
    if (go_on)
        stored_add_run(earlier, &run);
    else if (WIFSIGNALED(*status))
        diag("run %u of %u was ended by a signal, so there is no summary", earlier->runs + 1,
             settings->summary.runs);
    stored_free(&run);
    return go_on;
}

int run_repeatedly(const struct settings *settings, const struct observer *last,
                   struct stored *earlier) {
    struct repeated_input input;
    repeated_input_open(&input);
    int first_failure = 0;
    for (uint32_t run = 1; run <= settings->summary.runs; run++) {
        int status = failing_status(0);
        bool ran = repeated_input_start(&input);
        if (ran && run == settings->summary.runs)
            status = run_once(settings, last);
        else if (ran)
            ran = run_earlier(settings, &last->detail, earlier, &status);
        repeated_input_stop(&input);
        if (!ran) {
            last->sink->close(last->sink);
            first_failure = failing_status(status);
            break;
        }
        if (!first_failure)
            first_failure = status;
    }
    repeated_input_close(&input);
    return first_failure;
}
