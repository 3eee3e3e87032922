/* A column's finished summary in its public form, with every value as text. */
#ifndef CSVJET_PROFILE_DESCRIPTION_H
#define CSVJET_PROFILE_DESCRIPTION_H

#include "profile/summary.h"

enum {
    COMMONEST_MAX = 5
};

/* Starts as {0}, and must not move, since `profile` points into it. */
struct column_description {
    csvjet_profile profile;
    csvjet_tally bins[HISTOGRAM_BINS], commonest[COMMONEST_MAX];
    struct text values; /* end to end, each with its NUL */
    struct text json;
};

/* The name and the type's name are borrowed from `column`. False if memory ran out. */
bool csvjet_describe_summary(struct column_description *description,
                             const struct profiled_column *column,
                             const struct column_summary *summary, uint64_t rows);
void csvjet_description_free(struct column_description *description);

#endif
