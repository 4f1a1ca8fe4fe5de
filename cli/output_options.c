// Where the trace goes, and what its lines look like.
#include "base/parse.h"
#include "cli/destination.h"
#include "cli/handlers.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

// Limits that keep one line within memory.
enum { MAX_STRING_LIMIT = (1 << 30) - 1, MAX_RESULT_COLUMN = 1 << 16 };

enum { QUIET_ATTACHING = QUIET_ATTACH | QUIET_CHILD_ATTACH };

const struct keyword precision_keywords[] = {
    {"s", PRECISION_S}, {"ms", PRECISION_MS}, {"us", PRECISION_US}, {"ns", PRECISION_NS}, {}};

bool handle_output(struct settings *settings, const char *argument, struct error *error) {
    settings->output = argument;
    return *argument || fail(error, "the file name is empty");
}

const struct keyword quiet_keywords[] = {
    {"attach", QUIET_ATTACHING},
    {"exit", QUIET_EXIT},
    {"exits", QUIET_EXIT},
    {"path-resolution", QUIET_PATH_RESOLUTION},
    {"personality", QUIET_PERSONALITY},
    {"thread-execve", QUIET_SUPERSEDED},
    {"superseded", QUIET_SUPERSEDED},
    {},
};

bool handle_quiet(struct settings *settings, const char *argument, struct error *error) {
    static const char *const levels[] = {"attach,personality", "attach,personality,exit", "all"};
    if (!argument) {
        argument = levels[MIN(settings->quiet_level, COUNT_OF(levels) - 1)];
        settings->quiet_level++;
    }
    settings->quiet_given = true;
    return parse_keyword_set(argument, quiet_keywords, &settings->text.quiet, error);
}

static bool parse_size(const char *text, uint32_t least, uint32_t most, uint32_t *size,
                       struct error *error) {
    uint64_t number = 0;
    bool valid = parse_number(text, least, most, &number, error);
    *size = (uint32_t)number;
    return valid;
}

bool handle_columns(struct settings *settings, const char *argument, struct error *error) {
    return parse_size(argument, 0, MAX_RESULT_COLUMN, &settings->text.result_column, error);
}

bool handle_string_limit(struct settings *settings, const char *argument, struct error *error) {
    return parse_size(argument, 0, MAX_STRING_LIMIT, &settings->text.style.decoding.string_limit,
                      error);
}

// Microseconds if `text` is null.
static bool parse_precision(const char *text, enum precision *precision, struct error *error) {
    unsigned digits = PRECISION_US;
    bool valid = !text || parse_keyword(text, precision_keywords, &digits, error);
    *precision = digits;
    return valid;
}

static const char *after_prefix(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : nullptr;
}

const struct keyword clock_keywords[] = {
    {"none", CLOCK_FORMAT_NONE}, {"time", CLOCK_FORMAT_TIME}, {"unix", CLOCK_FORMAT_UNIX}, {}};

// "[format:]FORMAT" or "[precision:]PRECISION"
static bool parse_clock_part(void *context, const char *text, struct error *error) {
    struct text_options *options = context;
    const char *precision = after_prefix(text, "precision:");
    if (precision || find_keyword(text, precision_keywords))
        return parse_precision(precision ? precision : text, &options->clock_precision, error);
    const char *format = after_prefix(text, "format:");
    unsigned value = 0;
    bool valid = parse_keyword(format ? format : text, clock_keywords, &value, error);
    options->clock = value;
    return valid;
}

bool handle_clock(struct settings *settings, const char *argument, struct error *error) {
    static const char *const levels[] = {"time,s", "time,us", "unix,us"};
    if (!argument) {
        argument = levels[MIN(settings->clock_level, COUNT_OF(levels) - 1)];
        settings->clock_level++;
    }
    if (!settings->text.clock)
        settings->text.clock = CLOCK_FORMAT_TIME;
    return parse_list(argument, ",", parse_clock_part, &settings->text, error);
}

bool handle_relative_times(struct settings *settings, const char *argument, struct error *error) {
    settings->text.relative_times = true;
    return parse_precision(argument, &settings->text.relative_precision, error);
}

bool handle_durations(struct settings *settings, const char *argument, struct error *error) {
    settings->text.durations = true;
    return parse_precision(argument, &settings->text.duration_precision, error);
}

// Also tells whether the complement has any member.
static bool parse_complement(struct syscall_set *set, const char *text, bool *any,
                             struct error *error) {
    if (!syscall_set_parse(set, text, error))
        return false;
    *any = false;
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++)
            *any |= set->members[abi][number] = !set->members[abi][number];
    return true;
}

bool handle_abbrev(struct settings *settings, const char *argument, struct error *error) {
    return parse_complement(&settings->text.unabbreviated, argument, &settings->any_unabbreviated,
                            error);
}

bool handle_verbose(struct settings *settings, const char *argument, struct error *error) {
    return parse_complement(&settings->text.shallow, argument, &(bool){false}, error);
}

bool handle_no_abbrev(struct settings *settings, const char *, struct error *error) {
    return handle_abbrev(settings, "none", error);
}

const struct keyword hex_keywords[] = {{"none", HEX_NEVER},
                                       {"non-ascii-chars", HEX_ESCAPES},
                                       {"non-ascii", HEX_NON_ASCII_STRINGS},
                                       {"all", HEX_ALL_STRINGS},
                                       {}};

bool handle_strings_in_hex(struct settings *settings, const char *argument, struct error *error) {
    unsigned style = HEX_ALL_STRINGS;
    bool valid = !argument || parse_keyword(argument, hex_keywords, &style, error);
    settings->text.style.hex = style;
    return valid;
}

bool handle_hex(struct settings *settings, const char *, struct error *error) {
    return handle_strings_in_hex(settings, settings->hex_level++ ? "all" : "non-ascii", error);
}

const struct keyword constant_keywords[] = {
    {"raw", CONSTANTS_RAW}, {"abbrev", CONSTANTS_NAMED}, {"verbose", CONSTANTS_VERBOSE}, {}};

bool handle_constant_style(struct settings *settings, const char *argument, struct error *error) {
    unsigned style = 0;
    bool valid = parse_keyword(argument, constant_keywords, &style, error);
    settings->text.style.constants = style;
    return valid;
}

const struct keyword descriptor_keywords[] = {{"path", SHOW_PATH},
                                              {"socket", SHOW_SOCKET},
                                              {"dev", SHOW_DEVICE},
                                              {"eventfd", SHOW_EVENTFD},
                                              {"pidfd", SHOW_PIDFD},
                                              {"signalfd", SHOW_SIGNALFD},
                                              {}};

bool handle_decode_fds(struct settings *settings, const char *argument, struct error *error) {
    if (!argument)
        argument = settings->descriptor_level++ ? "all" : "path";
    unsigned bits = 0;
    bool valid = parse_keyword_set(argument, descriptor_keywords, &bits, error);
    settings->text.style.descriptors = (uint8_t)bits;
    return valid;
}

bool handle_raw(struct settings *settings, const char *argument, struct error *error) {
    return syscall_set_parse(&settings->text.raw, argument, error);
}

bool handle_read(struct settings *settings, const char *argument, struct error *error) {
    settings->text.dumps = true;
    return number_set_parse_descriptors(&settings->text.dumped_reads, argument, error);
}

bool handle_write(struct settings *settings, const char *argument, struct error *error) {
    settings->text.dumps = true;
    return number_set_parse_descriptors(&settings->text.dumped_writes, argument, error);
}

// Replaces those of the identity details that are in `scope`.
static bool parse_identities(struct settings *settings, const char *text,
                             const struct keyword *kinds, unsigned scope, struct error *error) {
    unsigned bits = 0;
    bool valid = parse_keyword_set(text, kinds, &bits, error);
    uint8_t *identities = &settings->text.style.identities;
    *identities = (uint8_t)((*identities & ~scope) | (bits & scope));
    return valid;
}

const struct keyword pid_keywords[] = {
    {"comm", IDENTIFY_NAMES}, {"pidns", IDENTIFY_OUTER_PIDS}, {}};

bool handle_decode_pids(struct settings *settings, const char *argument, struct error *error) {
    return parse_identities(settings, argument, pid_keywords, IDENTIFY_NAMES | IDENTIFY_OUTER_PIDS,
                            error);
}

bool handle_task_names(struct settings *settings, const char *, struct error *) {
    settings->text.style.identities |= IDENTIFY_NAMES;
    return true;
}

bool handle_pid_translation(struct settings *settings, const char *, struct error *) {
    settings->text.style.identities |= IDENTIFY_OUTER_PIDS;
    return true;
}

bool handle_namespace(struct settings *settings, const char *argument, struct error *error) {
    static const struct keyword kinds[] = {{"new", IDENTIFY_NAMESPACES}, {}};
    return parse_identities(settings, argument, kinds, IDENTIFY_NAMESPACES, error);
}

// Frames always have both their symbol and their source line.
bool handle_stacks(struct settings *settings, const char *argument, struct error *error) {
    static const struct keyword kinds[] = {{"symbol", 0}, {"source", 0}, {}};
    settings->text.stacks = true;
    return !argument || parse_keyword(argument, kinds, &(unsigned){}, error);
}

bool handle_frame_limit(struct settings *settings, const char *argument, struct error *error) {
    return parse_size(argument, 1, INT32_MAX, &settings->text.frame_limit, error);
}

const struct keyword colour_keywords[] = {
    {"auto", COLOUR_AUTO}, {"always", COLOUR_ALWAYS}, {"never", COLOUR_NEVER}, {}};

bool handle_colour(struct settings *settings, const char *argument, struct error *error) {
    unsigned choice = COLOUR_AUTO;
    bool valid = !argument || parse_keyword(argument, colour_keywords, &choice, error);
    settings->colour = choice;
    return valid;
}

static bool choose_colour(const struct settings *settings) {
    if (settings->colour != COLOUR_AUTO)
        return settings->colour == COLOUR_ALWAYS;
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !settings->output && !(no_colour && *no_colour) && terminal &&
           strcmp(terminal, "dumb") != 0 && isatty(STDERR_FILENO);
}

static enum pid_style choose_pid_style(const struct settings *settings) {
    const struct tracer_config *tracer = &settings->tracer;
    if (settings->always_show_pid)
        return PID_ALWAYS;
    if (settings->separate_files)
        return PID_NEVER;
    bool several =
        settings->follow_given || tracer->attach_count + (tracer->program != nullptr) > 1;
    return settings->output && several ? PID_ALWAYS : PID_WHEN_SEVERAL;
}

bool settle_output(struct settings *settings, struct error *error) {
    settings->separate_files &= settings->output != nullptr;
    if (settings->separate_files && output_is_command(settings->output))
        return fail(error, "-ff writes files, and cannot pipe to a command");

    struct text_options *text = &settings->text;
    text->messages_only = !settings_show_calls(settings);
    text->pids = choose_pid_style(settings);
    text->json = settings->json;
    text->colour = choose_colour(settings);
    if (text->colour)
        palette_load(&text->palette, getenv("STRACE_COLORS"));
    text->call_limit = settings->tracer.call_limit;
    text->attach = settings->attach;
    text->hidden_signals = &settings->selection.hidden_signals;
    if (!settings->quiet_given && settings->output &&
        (settings->tracer.program || settings->save.load))
        text->quiet = QUIET_ATTACHING | QUIET_PERSONALITY;
    // Messages would break up the JSON.
    if (!settings->quiet_given && settings->json && !settings->output)
        text->quiet = QUIET_ATTACHING;
    if (saves_or_exports(&settings->save) && text->messages_only)
        text->quiet |= QUIET_PERSONALITY;
    if (!settings->follow_given)
        text->quiet |= QUIET_CHILD_ATTACH;
    return true;
}
