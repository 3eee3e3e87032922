/* Batches that a device makes from columns that it has: see cl/compose.cl. */
#ifndef CSVJET_DEVICE_OPENCL_COMPOSE_H
#define CSVJET_DEVICE_OPENCL_COMPOSE_H

#include "cl/recipe.h"
#include "device/constants.h"
#include "device/opencl/gpu.h"

/* The columns of a batch, each as a recipe. Once it has been composed, the recipes describe the new
 * columns, which are all FROM_ARENA, and have no fills left. */
struct composition {
    size_t rows;
    cl_mem arena, computed; /* the two origins */
    uint64_t kept_rows; /* where `computed` lists the arena's rows, in 8 bytes each; or NO_PLACE */
    struct loan *made;  /* the arena, if it was composed */
    bool is_for_host;   /* the device cannot make this batch */

    size_t column_count, recipe_count; /* equal constant columns share a recipe */
    uint32_t *recipe_numbers;          /* by column */
    struct column_recipe *recipes;
    struct text fills;
    struct constants constants;
    uint32_t recipe_of_constant[COUNT_OF(((struct constants *)0)->known)];
};

static inline const struct column_recipe *recipe_of(const struct composition *batch, size_t column)
{
    return &batch->recipes[batch->recipe_numbers[column]];
}

/* compose.c */

/* Makes room for that many columns. The composition must be freed even after a failure. */
int csvjet_composition_init(struct composition *batch, cl_mem arena, size_t rows, size_t columns,
                            csvjet_error *error);
void csvjet_composition_free(struct composition *batch);

/* Adds the next column. Of `from`, only the origin, the places in it and `from_width` count, and
 * `text_size` as an upper bound. `fill` may be NULL, and its text must last as long as columns are
 * added. */
void csvjet_composition_add(struct composition *batch, struct type type, struct column_recipe from,
                            const struct constant *fill);

/* Adds a column that shares the buffers of an earlier one. */
void csvjet_composition_repeat(struct composition *batch, size_t column);

/* Runs the kernels and waits for them, unless the batch is or turns out to be for the host. */
int csvjet_gpu_compose(struct gpu_worker *worker, struct composition *batch, csvjet_error *error);

/* completion.c: gives all the table's columns for the batch that the worker has just parsed
 * TO_NOWHERE. They are composed only if the parser's are not final. The composition must be freed
 * even after a failure. */
int csvjet_gpu_complete(struct gpu_worker *worker, const struct parse_plan *plan,
                        const struct parsed *parsed, struct composition *table,
                        csvjet_error *error);

/* device_array.c: moves the arena of a composed batch into an array. */
int csvjet_gpu_export_composed(struct gpu_worker *worker, struct composition *batch,
                               struct ArrowArray *array, csvjet_error *error);

#endif
