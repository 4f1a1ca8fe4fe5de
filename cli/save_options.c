#include "cli/save_options.h"

#include "base/alloc.h"
#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool take_file_name(const char **name, const char *argument, struct error *error) {
    if (*name)
        return fail(error, "can be given only once");
    *name = argument;
    return *argument || fail(error, "the file name is empty");
}

bool handle_save(struct settings *settings, const char *argument, struct error *error) {
    return take_file_name(&settings->save.file, argument, error);
}

bool handle_load(struct settings *settings, const char *argument, struct error *error) {
    return take_file_name(&settings->save.load, argument, error) &&
           (settings->save.trace = saved_trace_open(argument, error)) != NULL;
}

bool handle_export(struct settings *settings, const char *argument, struct error *error) {
    struct export_request request;
    if (!export_parse(&request, argument, error))
        return false;
    APPEND(settings->save.exports, settings->save.export_count, request);
    return true;
}

bool handle_weight(struct settings *settings, const char *argument, struct error *error) {
    settings->save.weight_given = true;
    return weight_parse(&settings->save.weight, argument, error);
}

static bool has_weighted_export(const struct save_settings *save) {
    for (size_t i = 0; i < save->export_count; i++)
        if (export_is_weighted(save->exports[i].format))
            return true;
    return false;
}

// The option that would act on a live program, or NULL.
static const char *live_option(const struct settings *settings) {
    const struct tracer_config *tracer = &settings->tracer;
    const struct {
        bool given;
        const char *name;
    } options[] = {
        {tracer->command[0] != NULL, "a command"},
        {tracer->attach_count != 0, "-p"},
        {settings->injection.rule_count != 0, "injection"},
        {settings->sweep.wanted, "--sweep"},
        {settings->environment_change_count != 0, "-E"},
        {tracer->credentials != NULL, "-u"},
        {tracer->detach_on_exec, "-b"},
        {tracer->stats, "--stats"},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].given)
            return options[i].name;
    return NULL;
}

// Where a file is, or would be created.
struct place {
    struct stat status; // the file's, or else its directory's
    const char *name;   // NULL if the file exists
};

// 0, or why the file cannot be written.
static int find_place(const char *path, struct place *place) {
    *place = (struct place){0};
    if (stat(path, &place->status) == 0) {
        if (S_ISDIR(place->status.st_mode))
            return EISDIR;
        return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) < 0 ? errno : 0;
    }
    const char *slash = strrchr(path, '/');
    place->name = slash ? slash + 1 : path;
    if (errno != ENOENT || !*place->name)
        return errno;
    AUTO_FREE char *copy = xstrdup(path);
    const char *directory = dirname(copy);
    bool writable = stat(directory, &place->status) == 0 &&
                    faccessat(AT_FDCWD, directory, W_OK | X_OK, AT_EACCESS) == 0;
    return writable ? 0 : errno;
}

static bool is_same_file(const char *one, const char *other) {
    struct place a;
    struct place b;
    find_place(one, &a);
    find_place(other, &b);
    bool alike = a.name ? b.name && strcmp(a.name, b.name) == 0 : S_ISREG(a.status.st_mode);
    return alike && a.status.st_dev == b.status.st_dev && a.status.st_ino == b.status.st_ino;
}

struct named_file {
    const char *option, *path;
    bool opened_late; // once the run starts, so it is checked here
};

static bool check_files(const struct named_file *files, size_t count, struct error *error) {
    for (const struct named_file *file = files; file < files + count; file++) {
        struct place place;
        int cause = file->path && file->opened_late ? find_place(file->path, &place) : 0;
        if (cause)
            return fail(error, "cannot write to '%s': %s", file->path, strerror(cause));
        for (const struct named_file *other = files; file->path && other < file; other++)
            if (other->path && is_same_file(file->path, other->path))
                return fail(error, "%s and %s both name '%s'", other->option, file->option,
                            file->path);
    }
    return true;
}

static bool check_named_files(const struct settings *settings, struct error *error) {
    const struct save_settings *save = &settings->save;
    AUTO_FREE struct named_file *files = NULL;
    size_t count = 0;
    APPEND(files, count, (struct named_file){"--load", save->load, false});
    if (settings->output && !settings->separate_files && !output_is_command(settings->output))
        APPEND(files, count, (struct named_file){"-o", settings->output, false});
    APPEND(files, count, (struct named_file){"--save", save->file, true});
    for (size_t i = 0; i < save->export_count; i++)
        APPEND(files, count, (struct named_file){"--export", save->exports[i].path, true});
    return check_files(files, count, error);
}

bool settle_saving(struct settings *settings, struct error *error) {
    const struct save_settings *save = &settings->save;
    if (save->load && live_option(settings))
        return fail(error, "--load replays a run that is over, so it excludes %s",
                    live_option(settings));
    if (save->file && settings->sweep.wanted)
        return fail(error, "--save records one run, so it excludes --sweep");
    for (size_t i = 0; settings->sweep.wanted && i < save->export_count; i++)
        if (save->exports[i].format != EXPORT_HTML)
            return fail(error, "a sweep exports only html");
    if (save->weight_given && !has_weighted_export(save))
        return fail(error, "--weight needs --export with html, folded, callgrind or dot");
    // As for a command.
    if (save->load && settings->output && !settings->quiet_given)
        settings->text.quiet |= QUIET_ATTACH | QUIET_CHILD_ATTACH | QUIET_PERSONALITY;
    if (saves_or_exports(save) && !settings_show_calls(settings))
        settings->text.quiet |= QUIET_PERSONALITY;
    return check_named_files(settings, error);
}
