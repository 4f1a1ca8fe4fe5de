// The command to run: its file, arguments, environment and user.
#include "base/alloc.h"
#include "base/parse.h"
#include "cli/handlers.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Where execvp looks when PATH is unset.
static const char default_path[] = "/bin:/usr/bin";

bool handle_env(struct settings *settings, const char *argument, struct error *error) {
    if (!*argument || *argument == '=')
        return fail(error, "'%s' names no variable", argument);
    APPEND(settings->environment_changes, settings->environment_change_count, (char *)argument);
    return true;
}

bool handle_argv0(struct settings *settings, const char *argument, struct error *) {
    settings->argv0 = argument;
    return true;
}

static bool parse_ids(struct credentials *user, const char *text, struct error *error) {
    AUTO_FREE char *uid_text = xstrndup(text, strcspn(text, ":"));
    uint64_t uid;
    uint64_t gid;
    if (!parse_number(uid_text, 0, UINT32_MAX - 1, &uid, error) ||
        !parse_number(text + strlen(uid_text) + 1, 0, UINT32_MAX - 1, &gid, error))
        return false;
    *user = (struct credentials){.uid = (uid_t)uid, .gid = (gid_t)gid};
    return true;
}

static bool look_up_user(struct credentials *user, const char *name, struct error *error) {
    const struct passwd *entry = getpwnam(name);
    if (!entry)
        return fail(error, "there is no user '%s'", name);
    *user = (struct credentials){.uid = entry->pw_uid, .gid = entry->pw_gid};
    gid_t *groups = nullptr;
    int count = 1;
    do
        groups = xreallocarray(groups, (size_t)count, sizeof *groups);
    while (getgrouplist(name, user->gid, groups, &count) < 0);
    user->groups = groups;
    user->group_count = (size_t)count;
    return true;
}

bool handle_user(struct settings *settings, const char *argument, struct error *error) {
    if (geteuid() != 0)
        return fail(error, "only root can run a command as another user");
    free((void *)settings->user.groups);
    settings->user = (struct credentials){};
    settings->tracer.credentials = &settings->user;
    return strchr(argument, ':') ? parse_ids(&settings->user, argument, error)
                                 : look_up_user(&settings->user, argument, error);
}

// As putenv and unsetenv would, but on a copy: the changes are for the command alone.
static char **changed_environment(char *const *changes, size_t change_count) {
    size_t count = 0;
    while (environ[count])
        count++;
    char **variables = xcalloc(count + change_count + 1, sizeof(char *));
    memcpy((void *)variables, (void *)environ, count * sizeof(char *));
    for (size_t i = 0; i < change_count; i++) {
        size_t length = strcspn(changes[i], "=");
        bool to_add = changes[i][length] == '=';
        char **kept = variables;
        for (char **variable = variables; *variable; variable++) {
            if (strncmp(*variable, changes[i], length) != 0 || (*variable)[length] != '=') {
                *kept++ = *variable;
            } else if (to_add) {
                *kept++ = changes[i];
                to_add = false;
            }
        }
        if (to_add)
            *kept++ = changes[i];
        *kept = nullptr;
    }
    return variables;
}

// 0 if the file can be executed, and otherwise why not.
static int execution_error(const char *path) {
    struct stat status;
    if (stat(path, &status) < 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EACCES;
    return faccessat(AT_FDCWD, path, X_OK, AT_EACCESS) < 0 ? errno : 0;
}

static char *search_path(const char *name) {
    const char *directory = getenv("PATH");
    for (directory = directory ? directory : default_path;; directory++) {
        int length = (int)strcspn(directory, ":");
        char *path =
            length ? xasprintf("%.*s/%s", length, directory, name) : xasprintf("./%s", name);
        if (!execution_error(path))
            return path;
        free(path);
        directory += length;
        if (!*directory)
            return nullptr;
    }
}

static bool find_program(struct tracer_config *tracer, struct error *error) {
    const char *name = tracer->command[0];
    if (strchr(name, '/')) {
        tracer->program = name;
        int cause = execution_error(name);
        return !cause || fail(error, "cannot run '%s': %s", name, strerror(cause));
    }
    tracer->program = search_path(name);
    if (tracer->program)
        return true;
    if (!execution_error(name))
        return fail(error, "cannot find '%s' on PATH; did you mean './%s'?", name, name);
    return fail(error, "cannot find '%s' on PATH", name);
}

bool settle_command(struct settings *settings, struct error *error) {
    struct tracer_config *tracer = &settings->tracer;
    if (!tracer->command[0]) {
        if (!tracer->attach_count && !settings->save.load && !settings->summary.compares)
            return fail(error, "give a command to run, or -p PID; --help shows examples");
        if (settings->argv0 || tracer->daemon)
            return fail(error, "%s needs a command", settings->argv0 ? "--argv0" : "-D");
        return true;
    }
    if (!find_program(tracer, error))
        return false;
    if (settings->argv0) {
        // A copy, so that our own command line stays as the user typed it.
        char **command = nullptr;
        size_t count = 0;
        APPEND(command, count, (char *)settings->argv0);
        for (size_t i = 1; tracer->command[i - 1]; i++)
            APPEND(command, count, tracer->command[i]);
        tracer->command = command;
    }
    tracer->environment =
        changed_environment(settings->environment_changes, settings->environment_change_count);
    return true;
}
