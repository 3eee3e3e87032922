#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/load.h"
#include "cli/message.h"
#include "cli/profile_table.h"
#include "cli/progress.h"

/* As POSIX has it, COLUMNS overrides the terminal. A file or a pipe has no limit. */
static int output_width(void)
{
    const char *given = getenv("COLUMNS");
    const long width = given ? strtol(given, NULL, 10) : 0;
    struct winsize size;
    if (width > 0 && width < INT_MAX)
        return (int)width;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : INT_MAX;
}

static void print_json(const csvjet_profile *const *profiles, size_t count)
{
    putchar('[');
    for (size_t i = 0; i < count; i++)
        printf("\n%s%c", profiles[i]->json, i + 1 < count ? ',' : '\n');
    puts("]");
}

/* The reader has made the profiles, so asking for them cannot fail. */
static bool print_profiles(csvjet_reader *reader, bool as_json)
{
    size_t count = 0;
    for (const csvjet_profile *profile;
         !csvjet_reader_profile(reader, count, &profile, NULL) && profile;)
        count++;
    const csvjet_profile **profiles = calloc(count + 1, sizeof(csvjet_profile *));
    if (!profiles)
        return false;
    for (size_t i = 0; i < count; i++)
        csvjet_reader_profile(reader, i, &profiles[i], NULL);
    if (as_json)
        print_json(profiles, count);
    else
        profile_table_print(profiles, count, output_width());
    free(profiles);
    return true;
}

static enum status run(struct request *request)
{
    struct command_load load = {0};
    const csvjet_profile *first;
    bool had_memory = true;

    progress_enable(request->options);
    if (!load_open(&load, request) && !csvjet_reader_profile(load.reader, 0, &first, &load.error)) {
        load_say_counts(&load, request);
        had_memory = print_profiles(load.reader, request->flag_values[FLAG_JSON]);
    }
    const enum status status = load_close(&load);
    return had_memory ? status : out_of_memory();
}

const struct command command_profile = {
    .name = "profile",
    .summary = "Show each column's type, nulls, range, distinct values and histogram.",
    .description = "It reads every row. A count of distinct values that starts with ~ is an "
                   "estimate, which is off by about 2%. Text shows its commonest values, or else a "
                   "histogram of its lengths.",
    .example = "--where 'price > 0' sales.csv",
    .flags = 1 << FLAG_JSON,
    .reads_input = true,
    .run = run,
};
