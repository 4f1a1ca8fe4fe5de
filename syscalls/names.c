#include "syscalls/names.h"

#include "base/parse.h"
#include "base/suggest.h"
#include "syscalls/event.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// The kernel's own errors, from include/linux/errno.h. The C library knows none of them.
static const char *const kernel_errors[] = {
    "ERESTARTSYS",  "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD",    "ERESTART_RESTARTBLOCK",
    "EPROBE_DEFER", "EOPENSTALE",     "ENOPARAM",       nullptr,          "EBADHANDLE",
    "ENOTSYNC",     "EBADCOOKIE",     "ENOTSUPP",       "ETOOSMALL",      "ESERVERFAULT",
    "EBADTYPE",     "EJUKEBOX",       "EIOCBQUEUED",    "ERECALLCONFLICT"};

enum { NAMED_ERRNO_LIMIT = ERESTARTSYS + COUNT_OF(kernel_errors) };

static const struct {
    const char *name;
    int number;
} errno_aliases[] = {{"EWOULDBLOCK", EWOULDBLOCK}, {"EDEADLOCK", EDEADLOCK}, {"ENOTSUP", ENOTSUP}};

static const char *const signals[] = {
    nullptr,    "SIGHUP",   "SIGINT",    "SIGQUIT",  "SIGILL",   "SIGTRAP",   "SIGABRT",
    "SIGBUS",   "SIGFPE",   "SIGKILL",   "SIGUSR1",  "SIGSEGV",  "SIGUSR2",   "SIGPIPE",
    "SIGALRM",  "SIGTERM",  "SIGSTKFLT", "SIGCHLD",  "SIGCONT",  "SIGSTOP",   "SIGTSTP",
    "SIGTTIN",  "SIGTTOU",  "SIGURG",    "SIGXCPU",  "SIGXFSZ",  "SIGVTALRM", "SIGPROF",
    "SIGWINCH", "SIGIO",    "SIGPWR",    "SIGSYS",   "SIGRTMIN", "SIGRT_1",   "SIGRT_2",
    "SIGRT_3",  "SIGRT_4",  "SIGRT_5",   "SIGRT_6",  "SIGRT_7",  "SIGRT_8",   "SIGRT_9",
    "SIGRT_10", "SIGRT_11", "SIGRT_12",  "SIGRT_13", "SIGRT_14", "SIGRT_15",  "SIGRT_16",
    "SIGRT_17", "SIGRT_18", "SIGRT_19",  "SIGRT_20", "SIGRT_21", "SIGRT_22",  "SIGRT_23",
    "SIGRT_24", "SIGRT_25", "SIGRT_26",  "SIGRT_27", "SIGRT_28", "SIGRT_29",  "SIGRT_30",
    "SIGRT_31", "SIGRT_32"};

const char *errno_name(int number) {
    if (number >= ERESTARTSYS && number < NAMED_ERRNO_LIMIT)
        return kernel_errors[number - ERESTARTSYS];
    return number > 0 ? strerrorname_np(number) : nullptr;
}

const char *errno_text(int number) {
    const char *text = strerrordesc_np(number);
    if (text)
        return text;
    static _Thread_local char unknown[32];
    snprintf(unknown, sizeof unknown, "Unknown error %d", number);
    return unknown;
}

// -1 unless the text is a decimal number of at most `limit`.
static int find_number(const char *text, uint64_t limit) {
    uint64_t number;
    struct error ignored;
    return parse_number(text, 0, limit, &number, &ignored) ? (int)number : -1;
}

static int find_name(const char *text, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (names[i] && strcasecmp(text, names[i]) == 0)
            return (int)i;
    return -1;
}

bool errno_parse(const char *text, int *number, struct error *error) {
    const char *names[NAMED_ERRNO_LIMIT];
    for (int i = 0; i < NAMED_ERRNO_LIMIT; i++)
        names[i] = errno_name(i);
    int found = MAX(find_number(text, MAX_ERRNO), find_name(text, names, COUNT_OF(names)));
    for (size_t i = 0; i < COUNT_OF(errno_aliases); i++)
        if (strcasecmp(text, errno_aliases[i].name) == 0)
            found = errno_aliases[i].number;
    if (found <= 0)
        return fail_suggesting(error, "invalid error", text,
                               nearest_name(text, names, COUNT_OF(names)));
    *number = found;
    return true;
}

const char *signal_name(int number) {
    return number > 0 && (size_t)number < COUNT_OF(signals) ? signals[number] : nullptr;
}

bool signal_parse(const char *text, int *number, struct error *error) {
    char full[32];
    snprintf(full, sizeof full, "%s%s", strncasecmp(text, "SIG", 3) == 0 ? "" : "SIG", text);
    int found =
        MAX(find_number(text, COUNT_OF(signals) - 1), find_name(full, signals, COUNT_OF(signals)));
    if (found <= 0)
        return fail_suggesting(error, "invalid signal", text,
                               nearest_name(full, signals, COUNT_OF(signals)));
    *number = found;
    return true;
}
