/* What the host and a query's kernels exchange. This is C11 as well as OpenCL C. */
#ifndef CSVJET_CL_QUERY_LAYOUT_H
#define CSVJET_CL_QUERY_LAYOUT_H

#include "query/expr/operations.h"

enum {
    /* A work-group aggregates this many rows for each of its work-items. */
    SPAN_ROUNDS = 8,
    MOST_CHAIN_STEPS = 12,
    MOST_CHAIN_FILTERS = 16
};

/* By node. A column's parts in the arena; or a constant's offset, in `values`, and size. */
struct node_place {
    uint64_t validity, values, data, size;
};

/* Why the host must run a chunk. These share their bits with the marks. */
enum fault {
    FAULT_IN_A_ROW = MARK_OVERFLOW, /* which the host must find, to report it */
    FAULT_TOO_MANY_PAIRS = 8,
    FAULT_TOO_MUCH_TEXT = 16
};

/* Starts zeroed. Prefix sums leave their totals in the first four, by position. */
struct query_report {
    uint32_t rows, text_size;
    uint32_t matches;
    uint32_t new_groups, new_text_size;
    uint32_t faults;
};

/* What a kind of join does with a probe row. */
enum probe_rule {
    SEEKS_EVERY_MATCH = 1,
    KEEPS_MATCHED = 2,
    KEEPS_UNMATCHED = 4,
    MARKS_BUILD_ROWS = 8,
    ALLOWS_ONE_MATCH = 16,
    NULL_TEST_IS_UNKNOWN = 32, /* these two are for `in` */
    NULL_KEY_IS_UNKNOWN = 64
};

/* The start of the buffer that has a chain's join tables and key filters. An array is its offset
 * in that buffer, or 0 if there is none. join/table.h and join/key_filter.h describe the rest. */
struct device_joins {
    struct device_table {
        uint64_t starts, rows, ranks, hashes;
        uint64_t columns;         /* of struct table_column */
        uint64_t text, host_text; /* the second is where the columns' cursors have it */
        uint64_t findings;        /* an offset in a lane's own buffer */
        int64_t least;
        uint64_t span, seed;
        uint32_t bucket_count, entry_count, row_count, padding;
    } tables[MOST_CHAIN_STEPS];
    struct device_filter {
        uint64_t words;
        int64_t least;
        uint64_t span, seed;
        uint32_t word_count, is_bitmap;
        uint64_t key; /* for sift_rows: the column that it tests */
    } filters[MOST_CHAIN_FILTERS];
};

struct table_column {
    uint64_t marks, values;
};

/* One of a chunk's partial groups, on its way into the lane's groups. */
struct group_link {
    uint32_t slot;
    uint32_t next; /* with the same keys */
    uint32_t starts_group, folds_group;
};

/* One aggregate of one span's group. Text is an offset in the arena, and a size. */
struct partial {
    struct wide value;
    uint64_t mark;
};

/* The output is each column's values and then its marks, and after all those the text. A text value
 * is an offset in that, and a size. A lane's groups have the same form, with their text apart. */
static inline uint64_t output_values_size(uint32_t form, uint64_t rows)
{
    return rows * (form == FORM_wide || form == FORM_text ? sizeof(struct wide) : sizeof(uint64_t));
}

static inline uint64_t output_column_size(uint32_t form, uint64_t rows)
{
    return output_values_size(form, rows) + (rows + 7) / 8 * 8;
}

#endif
