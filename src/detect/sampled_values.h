/* The values of an input's first records, column by column, without their quotes. */
#ifndef CSVJET_DETECT_SAMPLED_VALUES_H
#define CSVJET_DETECT_SAMPLED_VALUES_H

#include "detect/prefix.h"
#include "schema/misfits.h"
#include "schema/parse_plan.h"

/* Starts as {0}. It points into the prefix, which must not move. */
struct sampled_values {
    const struct parse_plan *plan;
    const struct prefix *prefix;
    size_t rows;
    bool is_whole_input;

    struct cursor
        *values; /* a row at a time, for each of the plan's columns; NULL for a dump's null */
    const uint8_t **records;
    size_t value_capacity, record_capacity;
    struct text copies; /* of the values that differ from their fields */
};

struct sample_limits {
    uint64_t records;
    size_t values, bytes;
    bool checks_every_record; /* for bad values, even though one would end the load */
};

/* Takes the first records that would be kept, in place of any that the sample had. */
int csvjet_sample_values(struct sampled_values *sample, const struct parse_plan *plan,
                         const struct prefix *prefix, struct sample_limits limits,
                         csvjet_error *error);
void csvjet_sampled_values_free(struct sampled_values *sample);

static inline struct cursor sampled_value(const struct sampled_values *sample, size_t row,
                                          size_t column)
{
    return sample->values[row * sample->plan->column_count + column];
}

/* That value, and where it is. */
struct misfits csvjet_sampled_misfit(const struct sampled_values *sample, size_t row,
                                     size_t column);

#endif
