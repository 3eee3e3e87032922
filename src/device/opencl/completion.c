/* What batch.c does for a batch on the host, for one that stays on a device: adds defaults, file
 * names, folders' keys, and nulls for the columns that an input lacks. */
#include <stdlib.h>

#include "device/batch.h"
#include "device/batch_keys.h"
#include "device/opencl/compose.h"
#include "device/opencl/opencl.h"

/* The host judges the fields of a key that the file has too, since they may be spelled in any way.
 * They are only read for that, and the batch stays where it is. */
static int check_key_fields(struct gpu_worker *worker, const struct parse_plan *plan,
                            const struct parsed *parsed, size_t column, csvjet_error *error)
{
    const size_t offsets_size = (parsed->rows + (size_t)1) * sizeof(int32_t);
    const size_t text_size = csvjet_gpu_text_size(worker, column);
    struct loan *pinned = NULL;
    uint8_t *offsets = csvjet_gpu_reserve_pinned(worker, &pinned, offsets_size + text_size);
    if (!offsets)
        return csvjet_gpu_check(worker, error);
    uint8_t *text = offsets + offsets_size;
    csvjet_gpu_read(worker, BUFFER_ARENA, parsed->columns[column].values, offsets, offsets_size);
    csvjet_gpu_read(worker, BUFFER_ARENA, parsed->columns[column].data, text, text_size);
    csvjet_spent(worker->timeline, DOING_DOWNLOAD);
    const struct ArrowArray fields = {.length = parsed->rows,
                                      .buffers = (const void *[]){NULL, offsets, text}};
    int status = csvjet_gpu_check(worker, error);
    if (!status)
        status = csvjet_check_key_fields(&fields, plan,
                                         plan->table[table_position(plan, column)].key, error);
    csvjet_gpu_return(pinned);
    return status;
}

/* `parsed_as` has an element for each column of the table: its number in the plan, plus 1. */
static int add_columns(struct gpu_worker *worker, const struct parse_plan *plan,
                       const struct parsed *parsed, const uint32_t *parsed_as,
                       struct composition *table, csvjet_error *error)
{
    char name[ESCAPED_NAME_BYTES];
    for (size_t i = 0; !table->is_for_host && i < plan->table_count; i++) {
        const struct schema_column *column = &plan->table[i];
        struct column_recipe from = {.origin = FROM_NOWHERE};
        if (parsed_as[i] && column->key) {
            TRY(check_key_fields(worker, plan, parsed, parsed_as[i] - 1, error));
        } else if (parsed_as[i]) {
            const struct batch_column placed = parsed->columns[parsed_as[i] - 1];
            from = (struct column_recipe){placed.validity, placed.values, placed.data,
                                          .origin = FROM_ARENA};
            if (is_text_type(column->type.id))
                from.text_size = (uint32_t)csvjet_gpu_text_size(worker, parsed_as[i] - 1);
        }
        struct constant fill;
        /* A default that does not fit is an error only if it is needed, which the host finds out.
         */
        table->is_for_host = !csvjet_column_fill(plan, column, name, &fill);
        if (!table->is_for_host)
            csvjet_composition_add(table, column->type, from, fill.text ? &fill : NULL);
    }
    return 0;
}

int csvjet_gpu_complete(struct gpu_worker *worker, const struct parse_plan *plan,
                        const struct parsed *parsed, struct composition *table, csvjet_error *error)
{
    TRY(csvjet_composition_init(table, worker->buffers[BUFFER_ARENA].memory, parsed->rows,
                                plan->table_count, error));
    uint32_t *parsed_as = calloc(plan->table_count + 1, sizeof *parsed_as);
    if (!parsed_as)
        return fail_memory(error);
    for (uint32_t i = 0; i < plan->column_count; i++)
        parsed_as[table_position(plan, i)] = i + 1;
    const int status = add_columns(worker, plan, parsed, parsed_as, table, error);
    free(parsed_as);
    return status || csvjet_batch_is_final(plan) ? status
                                                 : csvjet_gpu_compose(worker, table, error);
}

int csvjet_opencl_export_completed(struct worker *base, const struct parse_plan *plan,
                                   struct parsed *parsed, struct ArrowArray *array,
                                   csvjet_error *error)
{
    struct gpu_worker *worker = (struct gpu_worker *)base;
    struct composition table;
    int status = csvjet_gpu_complete(worker, plan, parsed, &table, error);
    const bool is_for_host = table.is_for_host;
    if (!status && !is_for_host)
        status = csvjet_gpu_export_composed(worker, &table, array, error);
    csvjet_composition_free(&table);
    if (status || !is_for_host)
        return status;
    parsed->destination = TO_STREAM;
    TRY(csvjet_gpu_deliver(worker, parsed, error));
    TRY(csvjet_export_batch(array, plan, parsed, error));
    return csvjet_opencl_upload(base, plan, array, error);
}
