#include "syscalls/set.h"

#include "base/alloc.h"
#include "base/parse.h"
#include "base/suggest.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned bits;
    bool bare; // also known without its percent sign
} classes[] = {
    {"%file", CLASS_FILE, true},
    {"%desc", CLASS_DESC, true},
    {"%process", CLASS_PROCESS, true},
    {"%network", CLASS_NETWORK, true},
    {"%net", CLASS_NETWORK, false},
    {"%signal", CLASS_SIGNAL, true},
    {"%ipc", CLASS_IPC, true},
    {"%memory", CLASS_MEMORY, true},
    {"%creds", CLASS_CREDS, false},
    {"%clock", CLASS_CLOCK, false},
    {"%pure", CLASS_PURE, false},
    {"%stat", CLASS_STAT, false},
    {"%lstat", CLASS_LSTAT, false},
    {"%fstat", CLASS_FSTAT, false},
    {"%%stat", CLASS_STAT | CLASS_LSTAT | CLASS_FSTAT, false},
    {"%statfs", CLASS_STATFS, false},
    {"%fstatfs", CLASS_FSTATFS, false},
    {"%%statfs", CLASS_STATFS | CLASS_FSTATFS | CLASS_OTHER_STATFS, false},
};

static const char *const abi_names[ABI_COUNT] = {"64", "32", "x32"};

// One item of a list, on its way into a set.
struct selection {
    struct syscall_set *set;
    enum abi first_abi, last_abi;
    bool matched;
};

void syscall_set_fill(struct syscall_set *set) {
    memset(set->members, true, sizeof set->members);
}

static void select_id(struct selection *selection, enum syscall_id id) {
    for (enum abi abi = selection->first_abi; abi <= selection->last_abi; abi++) {
        int number = syscall_number(abi, id);
        if (number >= 0)
            selection->set->members[abi][number] = selection->matched = true;
    }
}

void syscall_set_add(struct syscall_set *set, enum syscall_id id) {
    select_id(&(struct selection){.set = set, .last_abi = ABI_COUNT - 1}, id);
}

void syscall_set_merge(struct syscall_set *set, const struct syscall_set *other) {
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++)
            set->members[abi][number] |= other->members[abi][number];
}

void syscall_set_intersect(struct syscall_set *set, const struct syscall_set *other) {
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++)
            set->members[abi][number] &= other->members[abi][number];
}

static void select_numbers(struct selection *selection, size_t first, size_t count) {
    for (enum abi abi = selection->first_abi; abi <= selection->last_abi; abi++)
        memset(&selection->set->members[abi][first], true, count);
    selection->matched = true;
}

static bool select_pattern(struct selection *selection, const char *pattern, struct error *error) {
    regex_t regex;
    int status = regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB);
    if (status != 0) {
        char reason[128];
        regerror(status, &regex, reason, sizeof reason);
        return fail(error, "invalid regular expression '%s': %s", pattern, reason);
    }
    for (enum syscall_id id = 0; id < SYSCALL_UNKNOWN; id++)
        if (regexec(&regex, syscall_by_id(id)->name, 0, nullptr, 0) == 0)
            select_id(selection, id);
    regfree(&regex);
    return true;
}

static unsigned class_bits(const char *word) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcmp(word, classes[i].name) == 0 ||
            (classes[i].bare && strcmp(word, classes[i].name + 1) == 0))
            return classes[i].bits;
    return 0;
}

static void select_word(struct selection *selection, const char *word) {
    unsigned bits = class_bits(word);
    for (enum syscall_id id = 0; id < SYSCALL_UNKNOWN; id++) {
        const struct syscall *syscall = syscall_by_id(id);
        if (bits ? (syscall->classes & bits) != 0 : strcmp(word, syscall->name) == 0)
            select_id(selection, id);
    }
}

const char *syscall_set_word(size_t index) {
    if (index-- == 0)
        return "all";
    if (index < SYSCALL_UNKNOWN)
        return syscall_by_id((enum syscall_id)index)->name;
    index -= SYSCALL_UNKNOWN;
    return index < COUNT_OF(classes) ? classes[index].name : nullptr;
}

static bool refuse(const char *word, const char *abi, struct error *error) {
    const char *names[1 + SYSCALL_UNKNOWN + COUNT_OF(classes)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = syscall_set_word(i);
    const char *nearest = *word == '/' ? nullptr : nearest_name(word, names, COUNT_OF(names));
    if (abi && nearest && strcmp(nearest, word) == 0)
        return fail(error, "invalid system call '%s@%s': that ABI lacks it", word, abi);
    return fail_suggesting(error, "invalid system call", word, nearest);
}

static bool add_item(void *set, const char *text, struct error *error) {
    struct selection selection = {.set = set, .last_abi = ABI_COUNT - 1};
    bool optional = *text == '?';
    AUTO_FREE char *item = xstrdup(text + strspn(text, "?"));
    char *abi = strrchr(item, '@');
    if (abi) {
        *abi++ = '\0';
        while (strcmp(abi, abi_names[selection.first_abi]) != 0)
            if (++selection.first_abi == ABI_COUNT)
                return fail(error, "invalid ABI '%s' in '%s@%s': use 64, 32 or x32", abi, item,
                            abi);
        selection.last_abi = selection.first_abi;
    }
    if (*item == '/') {
        if (!select_pattern(&selection, item + 1, error))
            return false;
    } else if (*item && !item[strspn(item, "0123456789")]) {
        unsigned long number = strtoul(item, nullptr, 10);
        if (number < SYSCALL_NUMBER_LIMIT)
            select_numbers(&selection, number, 1);
    } else if (strcmp(item, "all") == 0) {
        select_numbers(&selection, 0, SYSCALL_NUMBER_LIMIT + 1);
    } else {
        select_word(&selection, item);
    }
    return selection.matched || optional || refuse(item, abi, error);
}

bool syscall_set_parse(struct syscall_set *set, const char *text, struct error *error) {
    size_t negations = strspn(text, "!");
    const char *list = text + negations;
    if (!list[strspn(list, ",")])
        return fail(error, "invalid system call '%s'", text);
    struct syscall_set parsed = {};
    if (strcmp(list, "none") != 0 && !parse_list(list, ",", add_item, &parsed, error))
        return false;
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++)
            set->members[abi][number] = parsed.members[abi][number] != (negations % 2 == 1);
    return true;
}
