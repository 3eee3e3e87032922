/* The distinct values of a column chunk, and each value's index among them. */
#ifndef CSVJET_SINKS_PARQUET_DICTIONARY_H
#define CSVJET_SINKS_PARQUET_DICTIONARY_H

#include "sinks/parquet/plain.h"

/* All zeros is ready for use, and one dictionary's memory serves the next. */
struct dictionary {
    struct buffer entries; /* PLAIN, in order of first appearance */
    size_t entry_count;
    struct buffer indices; /* a uint32_t for each value */
    struct buffer slots, spare_slots, window;
};

/* Returns false, as early as it can, where the values are better left PLAIN. If that is for lack
 * of memory, dictionary_failed says so. */
bool dictionary_build(struct dictionary *dictionary, const struct plain *plain, unsigned width);

bool dictionary_failed(const struct dictionary *dictionary);
void dictionary_free(struct dictionary *dictionary);

#endif
