// Turns the command line into calls of the table's handlers.
#include "base/alloc.h"
#include "base/parse.h"
#include "cli/handlers.h"

#include <getopt.h>
#include <stdlib.h>

// getopt_long returns a letter, or this plus the index of a long option's row.
enum { FIRST_LONG_CODE = 256 };

bool handle_ignored(struct settings *, const char *, struct error *) {
    return true;
}

static bool apply(struct settings *settings, const struct option_row *row, const char *argument,
                  struct error *error) {
    if (row->handle == handle_ignored && !settings->as_strace)
        diag("--%s has no effect", row->names[0]);
    if (row->handle)
        return row->handle(settings, argument, error);
    *(bool *)((char *)settings + row->flag) = true;
    return true;
}

const struct option_row *option_by_letter(char letter) {
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++)
        if (row->letter == letter)
            return row;
    return nullptr;
}

const struct option_row *option_by_qualifier(const char *name) {
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++)
        for (size_t i = 0; i < OPTION_MAX_QUALIFIERS && row->qualifiers[i]; i++)
            if (strcmp(name, row->qualifiers[i]) == 0)
                return row;
    return nullptr;
}

static bool reject_qualifier(const char *name, struct error *error) {
    AUTO_FREE const char **known = nullptr;
    size_t count = 0;
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++)
        for (size_t i = 0; i < OPTION_MAX_QUALIFIERS && row->qualifiers[i]; i++)
            APPEND(known, count, row->qualifiers[i]);
    return fail_unknown(error, "qualifier", name, known, count);
}

bool handle_expression(struct settings *settings, const char *argument, struct error *error) {
    size_t length = strspn(argument, "abcdefghijklmnopqrstuvwxyz-");
    if (argument[length] != '=')
        return handle_trace(settings, argument, error);

    AUTO_FREE char *name = xstrndup(argument, length);
    const struct option_row *row = option_by_qualifier(name);
    return row ? apply(settings, row, argument + length + 1, error) : reject_qualifier(name, error);
}

static struct option *list_long_options(void) {
    struct option *options = xcalloc(option_row_count * OPTION_MAX_NAMES + 1, sizeof *options);
    struct option *next = options;
    for (size_t i = 0; i < option_row_count; i++) {
        const struct option_row *row = &option_rows[i];
        int has_arg = row->argument ? required_argument : no_argument;
        if (option_argument_is_optional(row))
            has_arg = optional_argument;
        for (size_t name = 0; name < OPTION_MAX_NAMES && row->names[name]; name++)
            *next++ = (struct option){row->names[name], has_arg, nullptr, FIRST_LONG_CODE + (int)i};
    }
    return options;
}

static char *list_letters(void) {
    struct buffer letters = {};
    buffer_append_text(&letters, "+:"); // stop at the command, and leave the messages to us
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++) {
        if (!row->letter)
            continue;
        buffer_append_char(&letters, row->letter);
        if (option_needs_argument(row))
            buffer_append_char(&letters, ':');
    }
    return buffer_text(&letters);
}

static const struct option_row *row_for(int code) {
    return code < FIRST_LONG_CODE ? option_by_letter((char)code)
                                  : &option_rows[code - FIRST_LONG_CODE];
}

static char *spell(int code) {
    return code < FIRST_LONG_CODE ? xasprintf("-%c", code)
                                  : xasprintf("--%s", row_for(code)->names[0]);
}

static bool reject_long_option(const char *word, const struct option *options,
                               struct error *error) {
    AUTO_FREE char *given = xstrndup(word, strcspn(word, "="));
    AUTO_FREE char **spellings = nullptr;
    size_t count = 0;
    AUTO_BUFFER struct buffer completions = {};
    for (; options->name; options++) {
        char *spelling = xasprintf("--%s", options->name);
        APPEND(spellings, count, spelling);
        if (strncmp(spelling, given, strlen(given)) == 0)
            buffer_printf(&completions, " %s", spelling);
    }
    if (completions.length)
        fail(error, "option '%s' could be any of:%s", given, buffer_text(&completions));
    else
        fail_unknown(error, "option", given, (const char *const *)spellings, count);
    for (size_t i = 0; i < count; i++)
        free(spellings[i]);
    return false;
}

// Explains a `:` or `?` from getopt_long.
static bool reject(int code, const char *word, const struct option *options, struct error *error) {
    if (!optopt)
        return reject_long_option(word, options, error);
    AUTO_FREE char *spelling = spell(optopt);
    if (code == ':')
        return fail(error, "%s needs an argument: %s", spelling, row_for(optopt)->argument);
    if (optopt >= FIRST_LONG_CODE)
        return fail(error, "%s takes no argument", spelling);
    return fail(error, "unknown option '%s'; --help lists the options", spelling);
}

bool options_parse(struct settings *settings, int argc, char **argv, struct error *error) {
    AUTO_FREE struct option *options = list_long_options();
    AUTO_FREE char *letters = list_letters();
    optind = 0; // start afresh
    for (int code; (code = getopt_long(argc, argv, letters, options, nullptr)) != -1;) {
        if (code == ':' || code == '?')
            return reject(code, argv[optind - 1], options, error);
        struct error cause;
        if (!apply(settings, row_for(code), optarg, &cause)) {
            AUTO_FREE char *spelling = spell(code);
            return fail(error, "%s: %s", spelling, cause.message);
        }
    }
    settings->tracer.command = argv + MIN(optind, argc);
    return true;
}
