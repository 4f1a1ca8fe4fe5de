// The table of options, which parsing, help and completion all follow.
#pragma once

#include "base/parse.h"
#include "cli/settings.h"

// `argument` is null if there is none. The parser puts the option's name in front of the error.
typedef bool option_handler(struct settings *settings, const char *argument, struct error *error);

enum { OPTION_MAX_NAMES = 3, OPTION_MAX_QUALIFIERS = 4 };

// What a shell completes an option's argument with.
enum offer {
    OFFER_KEYWORDS, // the row's, if it has any
    OFFER_FILES,    // on a row without an argument: in place of the command
    OFFER_PIDS,
    OFFER_USERS,
    OFFER_SYSCALLS,
    OFFER_ERRNOS,
    OFFER_SIGNALS,
    OFFER_EXPRESSION,
    OFFER_INJECT_RULE,
    OFFER_FAULT_RULE,
    OFFER_EXPORT,
};

struct option_row {
    char letter;                         // 0 if none
    const char *names[OPTION_MAX_NAMES]; // long names; help shows the first
    // "FILE" if required. "[WHEN]" if optional, and then only the long names take it.
    const char *argument;
    const char *help;
    option_handler *handle;
    const char *qualifiers[OPTION_MAX_QUALIFIERS]; // spellings as in "-e NAME=ARGUMENT"
    size_t flag; // without a handler: the offset of a bool in the settings, to set
    bool rare;   // help only names it
    enum offer offers;
    const struct keyword *keywords;
    const char *group; // a row with only this starts a group
};

extern const struct option_row option_rows[];
extern const size_t option_row_count;

static inline bool option_argument_is_optional(const struct option_row *row) {
    return row->argument && row->argument[0] == '[';
}

static inline bool option_needs_argument(const struct option_row *row) {
    return row->argument && !option_argument_is_optional(row);
}

// Null if there is none.
const struct option_row *option_by_letter(char letter);
const struct option_row *option_by_qualifier(const char *name);

// Also takes the command that follows the options.
bool options_parse(struct settings *settings, int argc, char **argv, struct error *error);

struct buffer help_text(void);
struct buffer version_text(void);
