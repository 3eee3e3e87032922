/* The csvjet command: finds the subcommand and runs it. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/message.h"

static const struct command *const commands[] = {
    &command_head,    &command_schema,  &command_check,
    &command_profile, &command_convert, &command_query,
    &command_devices, &command_serve,   NULL,
};

static enum status run_command(const struct command *command, char **arguments)
{
    struct request request;
    enum status status = request_parse(&request, command, arguments);

    if (status == STATUS_OK && request.wants_help)
        help_command(stdout, command);
    else if (status == STATUS_OK)
        status = command->run(&request);
    request_free(&request);
    return status;
}

static bool asks_for_help(const char *argument)
{
    return strcmp(argument, "help") == 0 || strcmp(argument, "--help") == 0 ||
           strcmp(argument, "-h") == 0;
}

static enum status dispatch(char **arguments)
{
    if (!arguments[0]) {
        help_overview(stderr, commands);
        return STATUS_USAGE;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        printf("csvjet %s\n", csvjet_version());
        return STATUS_OK;
    }

    bool help = asks_for_help(arguments[0]);
    const char *name = arguments[help];
    if (!name || asks_for_help(name)) {
        help_overview(stdout, commands);
        return STATUS_OK;
    }
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) != 0)
            continue;
        if (!help)
            return run_command(*command, arguments + 1);
        help_command(stdout, *command);
        return STATUS_OK;
    }
    return usage_error("'%s' is not a command; 'csvjet --help' lists them", without_secrets(name));
}

/* Were standard error closed, the output file would take its number, and get the notices.
 * Each stand-in is opened the wrong way round, so that using it still fails. */
static bool occupy_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 1 || !occupy_standard_descriptors())
        return STATUS_FAILED;
    /* One write per message, so that parallel commands do not mix their lines. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    interrupt_install();

    enum status status = dispatch(argv + 1);
    interrupt_finish();
    int error = fflush(stdout) != 0 ? errno : ferror(stdout) ? EIO : 0;
    return error && status == STATUS_OK ? (int)output_error(error) : (int)status;
}
