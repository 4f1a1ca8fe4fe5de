// The table of options, which parsing and help both follow.
#pragma once

#include "cli/settings.h"

// `argument` is NULL if there is none. The parser puts the option's name in front of the error.
typedef bool option_handler(struct settings *settings, const char *argument, struct error *error);

enum { OPTION_MAX_NAMES = 3, OPTION_MAX_QUALIFIERS = 4 };

struct option_row {
    char letter;                         // 0 if none
    const char *names[OPTION_MAX_NAMES]; // long names; help shows the first
    // "FILE" if required. "[WHEN]" if optional, and then only the long names take it.
    const char *argument;
    const char *help; // NULL for a rare option, which help only names
    option_handler *handle;
    const char *qualifiers[OPTION_MAX_QUALIFIERS]; // spellings as in "-e NAME=ARGUMENT"
    size_t flag;       // without a handler: the offset of a bool in the settings, to set
    const char *group; // a row with only this starts a group
};

extern const struct option_row option_rows[];
extern const size_t option_row_count;

static inline bool option_argument_is_optional(const struct option_row *row) {
    return row->argument && row->argument[0] == '[';
}

// Also takes the command that follows the options.
bool options_parse(struct settings *settings, int argc, char **argv, struct error *error);

void help_render(struct buffer *out);
void version_render(struct buffer *out);
