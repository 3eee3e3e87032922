/* Making the Arrow C structs of a flat table. Any child may be moved out and released on its own.
 */
#ifndef CSVJET_ARROW_STRUCTS_H
#define CSVJET_ARROW_STRUCTS_H

#include "base/error.h"
#include "base/pool.h"

enum {
    MOST_BUFFERS = 4
};

/* A struct array whose children each have `rows` rows and room for MOST_BUFFERS buffers. On success
 * it owns the arena, and `arena` is emptied. */
int csvjet_array_new(struct ArrowArray *array, size_t columns, size_t rows, struct block *arena,
                     csvjet_error *error);

/* Zeroed, aligned memory that lives as long as any part of the array. NULL if memory ran out. */
void *csvjet_array_allocate(struct ArrowArray *array, size_t size);

/* Gives a child the buffers and null count of `original`, an earlier child of the same array that
 * does not itself share. */
void csvjet_array_share(struct ArrowArray *child, const struct ArrowArray *original);

/* The index of the child that owns the buffers of child `column`: `column` itself, unless it
 * shares. */
size_t csvjet_array_original(const struct ArrowArray *array, size_t column);

typedef void release_handle_fn(const struct block *arena, const void *handle);

/* Makes the children's buffers handles to device memory, to be let go through `release_handle`. */
void csvjet_array_hold_handles(struct ArrowArray *array, release_handle_fn *release_handle);
bool csvjet_array_holds_handles(const struct ArrowArray *array);

/* A batch on a device says what its columns' types are, since it is used before they are final. */
struct type;
void csvjet_array_set_types(struct ArrowArray *array, const struct type *types);
const struct type *csvjet_array_types(const struct ArrowArray *array);

/* Sets a child's null count from its validity buffer, which it drops if there are no nulls. */
void csvjet_array_count_nulls(struct ArrowArray *child);

/* Keeps only the first `rows` rows. */
void csvjet_array_truncate(struct ArrowArray *array, size_t rows);

/* A struct schema, whose children csvjet_arrow_schema_set then fills in. */
int csvjet_arrow_schema_new(struct ArrowSchema *schema, size_t columns, csvjet_error *error);

/* Copies both strings. After a failure, the whole schema has been released. */
int csvjet_arrow_schema_set(struct ArrowSchema *schema, size_t column, const char *name,
                            const char *format, csvjet_error *error);

/* Makes a column that has been set a dictionary of text, with int32 codes. It fails likewise. */
int csvjet_arrow_schema_make_category(struct ArrowSchema *schema, size_t column,
                                      csvjet_error *error);

/* What a stream is made from. The functions return an enum csvjet_code. */
struct stream_source {
    int (*schema)(void *state, struct ArrowSchema *schema, csvjet_error *error);
    int (*next)(void *state, struct ArrowArray *batch, csvjet_error *error);
    void (*release)(void *state);
};

/* The stream owns `state`, which is released at once after a failure. */
int csvjet_arrow_stream_new(struct ArrowArrayStream *stream, const struct stream_source *source,
                            void *state, csvjet_error *error);

static inline bool is_all_null(const struct ArrowArray *child)
{
    return child->length && child->null_count == child->length;
}

static inline void release_array(struct ArrowArray *array)
{
    if (array->release)
        array->release(array);
}

#endif
