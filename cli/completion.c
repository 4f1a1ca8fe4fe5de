#include "cli/completion.h"

#include "base/alloc.h"
#include "base/parse.h"
#include "cli/options.h"
#include "inject/family.h"
#include "inject/rule.h"
#include "syscalls/names.h"

#include <signal.h>

struct answer {
    struct buffer *out;
    const char *word; // the one under the cursor
    const char *rest; // its end, which is being completed
};

static void begin(struct answer *answer, const char *kind, const char *rest) {
    answer->rest = rest;
    buffer_printf(answer->out, "%s %.*s\n", kind, (int)(rest - answer->word), answer->word);
}

// Starts on the last item of a list. Shells need a backslash before the `!` that inverts a set.
static void begin_list(struct answer *answer, const char *list) {
    const char *comma = strrchr(list, ',');
    const char *item = comma ? comma + 1 : list;
    begin(answer, "words", item + strspn(item, "\\!?"));
}

static void offer_described(const struct answer *answer, const char *name, const char *suffix,
                            const char *description) {
    if (!name || strncmp(name, answer->rest, strlen(answer->rest)) != 0)
        return;
    buffer_printf(answer->out, "%s%s%s%s\n", name, suffix, description ? "\t" : "",
                  description ? description : "");
}

static void offer(const struct answer *answer, const char *name, const char *suffix) {
    offer_described(answer, name, suffix, nullptr);
}

static void offer_keywords(const struct answer *answer, const struct keyword *keywords,
                           const char *suffix) {
    for (; keywords && keywords->name; keywords++)
        offer(answer, keywords->name, suffix);
}

static void offer_syscalls(const struct answer *answer, const char *suffix) {
    for (size_t i = 0; syscall_set_word(i); i++)
        offer(answer, syscall_set_word(i), suffix);
}

// Those from ERESTARTSYS up never reach a program.
static void offer_errnos(const struct answer *answer) {
    for (int number = 1; number < ERESTARTSYS; number++)
        offer(answer, errno_name(number), "");
}

static void offer_signals(const struct answer *answer) {
    for (int number = 1; number < NSIG; number++)
        offer(answer, signal_name(number), "");
}

// What follows `prefix`, or null.
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : nullptr;
}

// "SET:KEY=VALUE:..."
static void complete_rule(struct answer *answer, const char *rule, enum inject_syntax syntax) {
    const char *setting = strrchr(rule, ':');
    const char *value;
    if (!setting) {
        begin_list(answer, rule);
        offer_syscalls(answer, syntax == SYNTAX_INJECT ? ":" : "");
        offer_keywords(answer, family_keywords, syntax == SYNTAX_INJECT ? ":" : "");
    } else if ((value = after(setting, ":error="))) {
        begin(answer, "words", value);
        offer(answer, "any", "");
        offer_errnos(answer);
    } else if ((value = after(setting, ":signal="))) {
        begin(answer, "words", value);
        offer_signals(answer);
    } else if ((value = after(setting, ":path="))) {
        begin(answer, "files", value);
    } else {
        begin(answer, "words", setting + 1);
        for (size_t i = 0; inject_key_name(i, syntax); i++)
            offer(answer, inject_key_name(i, syntax), "=");
    }
}

// `row` is any but that of -e.
static void complete_value(struct answer *answer, const struct option_row *row, const char *text) {
    static const char *const known_to_shell[] = {
        [OFFER_FILES] = "files", [OFFER_PIDS] = "pids", [OFFER_USERS] = "users"};
    const char *colon = strchr(text, ':');
    switch (row->offers) {
    case OFFER_FILES:
    case OFFER_PIDS:
    case OFFER_USERS:
        begin(answer, known_to_shell[row->offers], text);
        break;
    case OFFER_EXPORT:
        begin(answer, colon ? "files" : "words", colon ? colon + 1 : text);
        offer_keywords(answer, colon ? nullptr : row->keywords, ":");
        break;
    case OFFER_INJECT_RULE:
    case OFFER_FAULT_RULE:
        complete_rule(answer, text, row->offers == OFFER_FAULT_RULE ? SYNTAX_FAULT : SYNTAX_INJECT);
        break;
    default:
        begin_list(answer, text);
        offer_keywords(answer, row->keywords, "");
        if (row->offers == OFFER_SYSCALLS)
            offer_syscalls(answer, "");
        if (row->offers == OFFER_ERRNOS)
            offer_errnos(answer);
        if (row->offers == OFFER_SIGNALS)
            offer_signals(answer);
    }
}

static void complete_expression(struct answer *answer, const char *text) {
    size_t length = strcspn(text, "=");
    AUTO_FREE char *name = xstrndup(text, length);
    const struct option_row *qualified = text[length] ? option_by_qualifier(name) : nullptr;
    if (qualified) {
        complete_value(answer, qualified, text + length + 1);
        return;
    }
    begin_list(answer, text);
    for (size_t i = 0; answer->rest == text && i < option_row_count; i++)
        offer_described(answer, option_rows[i].qualifiers[0], "=", option_rows[i].help);
    // With nothing typed, hundreds of calls would bury the qualifiers.
    if (*text)
        offer_syscalls(answer, "");
}

static void complete_argument(struct answer *answer, const struct option_row *row,
                              const char *text) {
    if (row->offers == OFFER_EXPRESSION)
        complete_expression(answer, text);
    else
        complete_value(answer, row, text);
}

static void complete_option(struct answer *answer) {
    begin(answer, "words", answer->word);
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++) {
        if (row->letter)
            offer_described(answer, (char[]){'-', row->letter, '\0'}, "", row->help);
        for (size_t i = 0; i < OPTION_MAX_NAMES && row->names[i]; i++) {
            AUTO_FREE char *spelling = xasprintf("--%s", row->names[i]);
            offer_described(answer, spelling, option_needs_argument(row) ? "=" : "", row->help);
        }
    }
}

// By its whole name, or else by the start of one.
static const struct option_row *find_long_option(const char *name, size_t length) {
    const struct option_row *found = nullptr;
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++)
        for (size_t i = 0; i < OPTION_MAX_NAMES && row->names[i]; i++)
            if (strncmp(row->names[i], name, length) == 0 && (!found || !row->names[i][length]))
                found = row;
    return found;
}

// The option that a word ends with, or null, and its argument if the word holds that too.
static const struct option_row *read_option(const char *word, const char **argument) {
    *argument = nullptr;
    if (word[1] == '-') {
        size_t length = strcspn(word, "=");
        *argument = word[length] ? word + length + 1 : nullptr;
        return find_long_option(word + 2, length - 2);
    }
    for (const char *letter = word + 1; *letter; letter++) {
        const struct option_row *row = option_by_letter(*letter);
        if (row && option_needs_argument(row)) {
            *argument = letter[1] ? letter + 1 : nullptr;
            return row;
        }
    }
    return nullptr;
}

static void complete_line(struct buffer *out, char *const *words) {
    const struct option_row *waiting = nullptr; // for its argument
    const char *argument;
    bool takes_files = false; // in place of a command
    size_t at = 0;
    for (bool ended = false;; at++) {
        if (!waiting && !takes_files && (ended || words[at][0] != '-')) {
            buffer_printf(out, "command %zu\n", at);
            return;
        }
        if (!words[at + 1])
            break;
        ended = !waiting && strcmp(words[at], "--") == 0;
        bool is_option = !waiting && !ended && words[at][0] == '-';
        const struct option_row *row = is_option ? read_option(words[at], &argument) : nullptr;
        takes_files |= row && !row->argument && row->offers == OFFER_FILES;
        waiting = row && option_needs_argument(row) && !argument ? row : nullptr;
    }

    struct answer answer = {.out = out, .word = words[at]};
    if (waiting) {
        complete_argument(&answer, waiting, answer.word);
    } else if (answer.word[0] != '-') {
        begin(&answer, "files", answer.word);
    } else {
        const struct option_row *row = read_option(answer.word, &argument);
        if (row && row->argument && argument)
            complete_argument(&answer, row, argument);
        else
            complete_option(&answer);
    }
}

struct buffer completion_text(char *const *words) {
    struct buffer out = {};
    complete_line(&out, words);
    return out;
}
