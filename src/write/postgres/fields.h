/* One value in the binary form of a PostgreSQL type. A value arrives unchanged, or is refused. */
#ifndef CSVJET_WRITE_POSTGRES_FIELDS_H
#define CSVJET_WRITE_POSTGRES_FIELDS_H

#include "write/cells.h"
#include "write/postgres/types.h"

struct postgres_field;

/* Writes a cell that is not null, without the size that goes before it, and returns the end. Or
 * returns NULL, and sets `*reason` to the words that follow the type's name in the error. */
typedef uint8_t *postgres_put_fn(uint8_t *out, const struct postgres_field *field,
                                 const struct write_cells *cells, size_t row, const char **reason);

/* How one column's values reach the table's column. */
struct postgres_field {
    const struct write_column *from;
    struct postgres_type to;
    postgres_put_fn *put;
    size_t size_max; /* of a field, not counting the text of a cell that has some */
};

/* Sets the last two. Where the types do not go together, `put` refuses every value, so nulls still
 * pass. */
void csvjet_postgres_choose_put(struct postgres_field *field);

/* The field's `put`, or a quicker one if a look at all these cells shows that it can do. */
postgres_put_fn *csvjet_postgres_put_for(const struct postgres_field *field,
                                         const struct write_cells *cells, size_t rows);

/* numbers.c: for any number, and for text that spells one. */
postgres_put_fn csvjet_postgres_put_numeric, csvjet_postgres_put_as_integer,
    csvjet_postgres_put_as_float;

static inline uint8_t *refuse_field(const char **reason, const char *words)
{
    *reason = words;
    return NULL;
}

/* Writes the low `width` bytes, with the highest first. It may overwrite eight. */
static inline uint8_t *put_big_endian(uint8_t *out, uint64_t value, unsigned width)
{
    store64(out, __builtin_bswap64(value << (64 - 8 * width)));
    return out + width;
}

static inline uint8_t *put_checked_integer(uint8_t *out, int64_t value, unsigned width,
                                           const char **reason)
{
    return load_signed(&value, width, 0) == value
               ? put_big_endian(out, (uint64_t)value, width)
               : refuse_field(reason, "cannot hold a value this far from zero");
}

#endif
