#include "cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double quiet_seconds = 0.5, redraw_seconds = 0.1;

static struct {
    double next_draw;
    uint64_t done;
    int pass;
    int width; /* columns in use; spaces erase them on any terminal, however dumb */
} line;

double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int draw(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    line.pass += done < line.done;
    line.done = done;

    double now = monotonic_seconds();
    if (now < line.next_draw)
        return 0;
    line.next_draw = now + redraw_seconds;

    char text[96];
    int length = snprintf(text, sizeof text, "csvjet: %.1f MB", (double)done / 1e6);
    if (total && done <= total)
        length += snprintf(text + length, sizeof text - length, " of %.1f MB, %.0f%%",
                           (double)total / 1e6, 100 * (double)done / (double)total);
    if (line.pass > 1)
        length += snprintf(text + length, sizeof text - length, " (pass %d)", line.pass);
    if (length > line.width)
        line.width = length;
    fprintf(stderr, "\r%-*s", line.width, text);
    fflush(stderr);
    return 0;
}

void progress_enable(csvjet_options *options)
{
    if (!isatty(STDERR_FILENO))
        return;
    line.next_draw = monotonic_seconds() + quiet_seconds;
    line.pass = 1;
    csvjet_options_set_progress(options, draw, NULL);
}

void progress_clear(void)
{
    if (!line.width)
        return;
    fprintf(stderr, "\r%*s\r", line.width, "");
    fflush(stderr);
    line.width = 0;
}
