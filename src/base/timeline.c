#include "base/timeline.h"

#include <time.h>

const char *const csvjet_activity_names[ACTIVITY_COUNT] = {
    "detect", "open device", "wait",     "read",  "split", "parse",
    "upload", "kernels",     "download", "query", "export"};

uint64_t csvjet_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

struct timeline csvjet_timeline_branch(const struct timeline *from, uint32_t thread)
{
    return (struct timeline){.is_on = from->is_on,
                             .keeps_spans = from->keeps_spans,
                             .thread = thread,
                             .last = csvjet_now()};
}

void csvjet_spent(struct timeline *timeline, enum activity activity)
{
    /* Shorter spans would only clutter a trace. */
    const uint64_t shortest = 2000;
    if (!timeline || !timeline->is_on)
        return;
    struct span span = {timeline->last, csvjet_now(), timeline->thread, activity};
    timeline->last = span.end;
    timeline->totals[activity] += span.end - span.start;
    if (timeline->keeps_spans && span.end - span.start >= shortest)
        csvjet_text_append(&timeline->spans, &span, sizeof span);
}

void csvjet_timeline_merge(struct timeline *into, struct timeline *from)
{
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        into->totals[i] += from->totals[i];
    if (from->spans.size)
        csvjet_text_append(&into->spans, from->spans.data, from->spans.size);
    into->spans.failed |= from->spans.failed;
    csvjet_text_free(&from->spans);
    *from = (struct timeline){0};
}
