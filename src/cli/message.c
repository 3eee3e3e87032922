#include "cli/message.h"

#include <stdarg.h>
#include <string.h>

#include "cli/glyph.h"
#include "cli/progress.h"

void say(const char *format, ...)
{
    char line[8192];
    va_list arguments;

    va_start(arguments, format);
    size_t length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    progress_clear();
    fputs("csvjet: ", stderr);
    print_escaped(stderr, line, strlen(line));
    fputs(length < sizeof line ? "\n" : "...\n", stderr);
}

enum status library_error(const csvjet_error *error)
{
    /* Only a signal cancels a load, and whoever sent it knows. */
    if (error->code != CSVJET_ERROR_CANCELLED)
        say("%s", error->message);
    return error->code == CSVJET_ERROR_USAGE ? STATUS_USAGE : STATUS_FAILED;
}

enum status write_error(const char *path, int number)
{
    say("cannot write %s: %s", path ? path : "standard output", strerror(number));
    return STATUS_FAILED;
}

enum status out_of_memory(void)
{
    say("out of memory");
    return STATUS_FAILED;
}
