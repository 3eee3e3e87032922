#include "load/categories.h"

#include <stdlib.h>

#include "arrow/structs.h"
#include "load/category_draft.h"
#include "options/type_names.h"

void csvjet_categories_free(struct categories *categories)
{
    for (size_t i = 0; i < categories->count; i++) {
        csvjet_dictionary_free(&categories->columns[i].dictionary);
        csvjet_dictionary_free(&categories->columns[i].published);
        csvjet_device_dictionary_free(categories->columns[i].on_device);
        pthread_mutex_destroy(&categories->columns[i].lock);
    }
    if (categories->worker)
        categories->worker->release(categories->worker);
    csvjet_cuda_dictionaries_free(categories->in_cuda);
    free(categories->columns);
    *categories = (struct categories){0};
}

int csvjet_categories_start(struct categories *categories, const struct schema *schema,
                            csvjet_error *error)
{
    size_t count = 0;
    csvjet_categories_free(categories);
    for (size_t i = 0; i < schema->names.count; i++)
        count += is_category(schema->columns[i].type);
    if (count && !(categories->columns = calloc(count, sizeof *categories->columns)))
        return fail_memory(error);
    for (size_t i = 0; categories->count < count; i++) {
        if (!is_category(schema->columns[i].type))
            continue;
        struct category_column *column = &categories->columns[categories->count++];
        column->position = i;
        column->name = schema->names.items[i];
        pthread_mutex_init(&column->lock, NULL);
    }
    return 0;
}

/* The codes take the place of the offsets, unless those are an earlier column's too. */
static int look_up_column(struct category_column *column, struct ArrowArray *batch,
                          struct category_draft *draft, csvjet_error *error)
{
    struct ArrowArray *child = batch->children[column->position];
    const struct text_rows rows = {child->null_count ? child->buffers[0] : NULL, child->buffers[1],
                                   child->buffers[2], (size_t)child->length};
    child->n_buffers = 2;
    if (is_all_null(child)) /* its offsets are zeros, and serve as codes */
        return 0;
    if (csvjet_array_original(batch, column->position) != column->position &&
        !(child->buffers[1] = csvjet_array_allocate(batch, rows.count * sizeof(int32_t))))
        return fail_memory(error);
    return csvjet_draft_look_up(draft, column, rows, (int32_t *)child->buffers[1], error);
}

int csvjet_categories_look_up(struct categories *categories, struct ArrowArray *batch,
                              csvjet_error *error)
{
    struct category_draft *drafts = csvjet_add_drafts(categories, batch);
    if (!drafts)
        return fail_memory(error);
    /* From the last, so that shared offsets are overwritten only when all have used them. */
    for (size_t i = categories->count; i--;)
        TRY(look_up_column(&categories->columns[i], batch, &drafts[i], error));
    return 0;
}

int csvjet_categories_number(struct categories *categories, struct ArrowArray *batch,
                             csvjet_error *error)
{
    for (size_t i = 0; i < categories->count; i++) {
        struct ArrowArray *child = batch->children[categories->columns[i].position];
        if (!child->dictionary)
            TRY(csvjet_categories_look_up(categories, batch, error));
        TRY(csvjet_draft_number((struct category_draft *)child->dictionary, &categories->columns[i],
                                (size_t)child->length, error));
    }
    return 0;
}

void csvjet_categories_complete(const struct categories *categories, struct ArrowArray *batch)
{
    for (size_t i = 0; i < categories->count; i++) {
        struct ArrowArray *dictionary =
            batch->children[categories->columns[i].position]->dictionary;
        csvjet_draft_correct((struct category_draft *)dictionary);
        release_array(dictionary);
        csvjet_dictionary_export(&categories->columns[i].dictionary, dictionary);
    }
}
