// The options of saved traces and exports.
#include "base/alloc.h"
#include "cli/destination.h"
#include "cli/handlers.h"
#include "cli/paths.h"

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
           (settings->save.trace = saved_trace_open(argument, error)) != nullptr;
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

// The option that would act on a live program, or null.
static const char *live_option(const struct settings *settings) {
    const struct tracer_config *tracer = &settings->tracer;
    const struct given_option options[] = {
        {tracer->command[0] != nullptr, "a command"},
        {tracer->attach_count != 0, "-p"},
        {settings->injection.rule_count != 0, "injection"},
        {settings->environment_change_count != 0, "-E"},
        {tracer->credentials != nullptr, "-u"},
        {tracer->detach_on_exec, "-b"},
        {tracer->stats, "--stats"},
    };
    return first_given(options, COUNT_OF(options));
}

struct named_file {
    const char *option, *path;
    bool opened_late; // once the run starts, so it is checked here
};

static bool check_files(const struct named_file *files, size_t count, struct error *error) {
    for (const struct named_file *file = files; file < files + count; file++) {
        if (file->path && file->opened_late && !check_writable(file->path, error))
            return false;
        for (const struct named_file *other = files; file->path && other < file; other++)
            if (other->path && is_same_file(file->path, other->path))
                return fail(error, "%s and %s both name '%s'", other->option, file->option,
                            file->path);
    }
    return true;
}

static bool check_named_files(const struct settings *settings, struct error *error) {
    const struct save_settings *save = &settings->save;
    AUTO_FREE struct named_file *files = nullptr;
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
    for (size_t i = 0; settings->sweep.wanted && i < save->export_count; i++)
        if (save->exports[i].format != EXPORT_HTML)
            return fail(error, "a sweep exports only html");
    if (save->weight_given && !has_weighted_export(save))
        return fail(error, "--weight needs --export with html, folded, callgrind or dot");
    return check_named_files(settings, error);
}
