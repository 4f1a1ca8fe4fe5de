#include "cli/repeat.h"

#include "cli/replay.h"
#include "cli/summary_report.h"

#include <sys/wait.h>

// False if the runs must end here.
static bool run_earlier(const struct settings *settings, const struct detail *detail,
                        struct stored *earlier, int *status) {
    struct stored run = {0};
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
    struct replay replay;
    replay_open(&replay);
    int first_failure = 0;
    bool go_on = true;
    for (uint32_t run = 1; go_on && run <= settings->summary.runs; run++) {
        int status = failing_status(0);
        go_on = replay_start(&replay);
        if (go_on && run == settings->summary.runs)
            status = run_once(settings, last);
        else if (!go_on || !(go_on = run_earlier(settings, &last->detail, earlier, &status)))
            last->sink->close(last->sink);
        replay_stop(&replay);
        if (!first_failure || !go_on)
            first_failure = go_on ? status : failing_status(status);
    }
    replay_close(&replay);
    return first_failure;
}
