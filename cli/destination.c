#include "cli/destination.h"

#include "base/alloc.h"
#include "cli/paths.h"
#include "output/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

void reserve_standard_descriptors(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR | O_CLOEXEC);
}

static bool start_command(struct destination *destination, const char *command,
                          struct error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return fail(error, "cannot make a pipe: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    int cause = posix_spawn(&destination->command, "/bin/sh", &actions, nullptr,
                            (char *[]){"sh", "-c", (char *)command, nullptr}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    destination->text.fd = ends[1];
    return !cause || fail(error, "cannot run '%s': %s", command, strerror(cause));
}

bool destination_open(struct destination *destination, const struct settings *settings,
                      struct error *error) {
    const char *output = settings->output;
    *destination = (struct destination){.text = {.fd = STDERR_FILENO, .name = "standard error"}};
    if (!output)
        return true;
    destination->text = (struct text_destination){.fd = -1, .name = output};
    if (output_is_command(output))
        return start_command(destination, output + 1, error);
    destination->text.truncate = !settings->append;
    if (settings->separate_files) {
        AUTO_FREE char *example = xasprintf("%s.PID", output);
        return check_writable(example, error);
    }
    destination->text.fd = open_for_output(output, settings->append ? O_APPEND : 0);
    return destination->text.fd >= 0 ||
           fail(error, "cannot write to '%s': %s", output, strerror(errno));
}

void destination_await(const struct destination *destination) {
    if (destination->command)
        TEMP_FAILURE_RETRY(waitpid(destination->command, nullptr, 0));
}
