#include "cli/compare.h"

#include "base/alloc.h"
#include "base/whole_file.h"
#include "cli/summary_report.h"
#include "output/saved/load.h"
#include "output/writer.h"
#include "summary/report/document.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LARGEST_SUMMARY = 1 << 30 };

static bool read_summary(const struct settings *settings, const char *path, struct stored *stored) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    AUTO_BUFFER struct buffer text = {};
    struct error error;
    if (fd < 0 || !read_whole_file(fd, &text, LARGEST_SUMMARY))
        fail(&error, "%s", strerror(errno));
    else if (settings_hide_calls(settings))
        fail(&error, "it is not a saved trace, so its calls cannot be selected");
    else if (stored_read(stored, text.data, text.length, &error))
        return true;
    diag("cannot compare '%s': %s", path, error.message);
    return false;
}

static bool read_trace(const struct settings *settings, const char *path, struct stored *stored) {
    AUTO_FREE struct settings *loading = NEW(struct settings);
    *loading = *settings;
    loading->save.load = path;
    if (!stored->grouping.count)
        stored->grouping = grouping_by_syscall;
    loading->summary.grouping = stored->grouping;
    struct detail needs = grouping_needs(&stored->grouping);
    int status;
    return run_to_stored(loading, &needs, stored, &status) && !status;
}

// Without --by, the first that is read sets the keys. A trace can give any, so it goes last.
static bool read_both(const struct settings *settings, struct stored sides[2]) {
    const char *const *paths = settings->summary.compared;
    size_t first = is_saved_trace(paths[0]) && !is_saved_trace(paths[1]);
    struct grouping grouping = settings->summary.grouping;
    for (size_t i = 0; i < 2; i++) {
        size_t side = i ^ first;
        sides[side].grouping = grouping;
        if (!(is_saved_trace(paths[side]) ? read_trace : read_summary)(settings, paths[side],
                                                                       &sides[side]))
            return false;
        grouping = sides[side].grouping;
    }
    return true;
}

static bool print_comparison(const struct settings *settings, struct stored sides[2],
                             struct text_destination destination) {
    // No program needs standard output here.
    struct writer writer = {.fd = STDOUT_FILENO, .name = "standard output"};
    if (settings->output)
        writer = (struct writer){.fd = destination.fd, .name = destination.name};
    if (destination.truncate)
        writer_truncate(&writer);
    struct comparison comparison = comparison_make(&sides[0], &sides[1]);
    struct screen screen = screen_on(writer.fd, &writer.buffer, settings->text.colour);
    screen.bold &= screen.columns || settings->colour == COLOUR_ALWAYS;
    if (settings->json)
        comparison_write(&writer.buffer, &comparison);
    else
        comparison_render(&screen, &comparison, settings->summary.rows.top);
    comparison_free(&comparison);
    return writer_close(&writer);
}

int run_comparison(const struct settings *settings, struct text_destination destination) {
    struct stored sides[2] = {};
    bool read = read_both(settings, sides);
    if (!read && settings->output)
        close(destination.fd);
    bool printed = read && print_comparison(settings, sides, destination);
    stored_free(&sides[0]);
    stored_free(&sides[1]);
    return printed ? 0 : failing_status(0);
}
