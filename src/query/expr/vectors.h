/* Columns in the form that operations take, and the way to and from Arrow's. */
#ifndef CSVJET_QUERY_EXPR_VECTORS_H
#define CSVJET_QUERY_EXPR_VECTORS_H

#include <string.h>

#include "base/pool.h"
#include "query/copy_text.h"
#include "query/query.h"

enum {
    /* Capacities are multiples of this, so that vector loops need no remainder. */
    ROW_STRIDE = 64,
    MOST_BLOCK_ROWS = 512
};

struct vector {
    uint8_t *marks;
    void *values; /* text points into memory that is someone else's */
};

#define AT(vector, form, row) (((form##_form *)(vector).values)[row])

/* Starts as {count, types}. */
struct vectors {
    size_t count;
    const struct type *types;
    size_t rows, capacity;
    struct vector *columns;
    const bool *is_all_null; /* by column, or NULL if none is; such a column has no memory */
};

static inline bool is_stored(const struct vectors *vectors, size_t column)
{
    return !vectors->is_all_null || !vectors->is_all_null[column];
}

static inline struct vector rows_from(struct vector whole, struct type type, size_t first)
{
    return (struct vector){whole.marks + first, (uint8_t *)whole.values + first * value_size(type)};
}

static inline struct vector vector_from(const struct vectors *vectors, size_t column, size_t first)
{
    return rows_from(vectors->columns[column], vectors->types[column], first);
}

static inline void copy_rows(struct vector out, struct type type, struct vector in, size_t rows)
{
    if (!rows)
        return;
    memcpy(out.marks, in.marks, rows);
    memcpy(out.values, in.values, rows * value_size(type));
}

/* Texts that came from one Arrow column often lie end to end, and can be copied as one. Returns the
 * row after those that do so from `first` on, which is not null. */
static inline size_t end_of_adjacent_texts(struct vector texts, size_t first, size_t rows)
{
    size_t end = first + 1;
    while (end < rows && !texts.marks[end] &&
           AT(texts, text, end).at == AT(texts, text, end - 1).end)
        end++;
    return end;
}

/* The bytes of one row's values and marks, without its text. */
size_t csvjet_row_size(const struct vectors *vectors);

/* One product gathers the lowest bit of each of eight bytes. */
static inline uint8_t lowest_bits(uint64_t bytes)
{
    return (uint8_t)((bytes & 0x0101010101010101) * 0x0102040810204080 >> 56);
}

/* The OR of them all. */
uint8_t csvjet_merge_marks(const uint8_t *marks, size_t count);

/* False if memory ran out. */
bool csvjet_vectors_reserve(struct vectors *vectors, size_t rows);
void csvjet_vectors_free(struct vectors *vectors);

/* The rows in a block: as many as keep that many vectors in a core's cache. */
size_t csvjet_block_rows(size_t vector_count);

/* arrow.c */

struct arrow_column {
    const uint8_t *validity; /* may be NULL */
    const uint8_t *values, *data;
};

struct arrow_column csvjet_arrow_column(const struct ArrowArray *child);

/* `rows` ascend, and `count` is not 0. */
void csvjet_vector_load(struct vector out, struct type type, struct arrow_column column,
                        const uint32_t *rows, size_t count);

/* Copies some rows of the first `columns` columns. */
int csvjet_vectors_export(const struct vectors *vectors, size_t columns, size_t first, size_t rows,
                          struct pool *pool, struct ArrowArray *batch, csvjet_error *error);

#endif
