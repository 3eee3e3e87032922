#include "load/categories.h"

#include <stdlib.h>

#include "arrow/structs.h"
#include "options/type_names.h"

/* What a column has as its dictionary until it is complete, so that this is released with it. */
struct draft {
    struct ArrowArray array;
    struct new_texts unknown;
    int32_t *final_codes; /* by code in `unknown`, once they are numbered */
};

void csvjet_categories_free(struct categories *categories)
{
    for (size_t i = 0; i < categories->count; i++) {
        csvjet_dictionary_free(&categories->columns[i].dictionary);
        csvjet_dictionary_free(&categories->columns[i].published);
        pthread_mutex_destroy(&categories->columns[i].lock);
    }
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

struct dictionary csvjet_category_snapshot(struct category_column *column)
{
    pthread_mutex_lock(&column->lock);
    const struct dictionary snapshot = csvjet_dictionary_snapshot(&column->published);
    pthread_mutex_unlock(&column->lock);
    return snapshot;
}

int csvjet_category_add(struct category_column *column, struct text_rows texts, int32_t *codes,
                        csvjet_error *error)
{
    TRY(csvjet_dictionary_add(&column->dictionary, texts, codes, column->name, error));
    struct dictionary old = column->published;
    pthread_mutex_lock(&column->lock);
    column->published = csvjet_dictionary_snapshot(&column->dictionary);
    pthread_mutex_unlock(&column->lock);
    csvjet_dictionary_free(&old);
    return 0;
}

static void release_draft(struct ArrowArray *array)
{
    struct draft *draft = (struct draft *)array;
    csvjet_new_texts_free(&draft->unknown);
    free(draft->final_codes);
    array->release = NULL;
}

/* The codes take the place of the offsets, unless those are an earlier column's too. */
static int look_up_column(struct category_column *column, struct ArrowArray *batch,
                          struct draft *draft, csvjet_error *error)
{
    struct ArrowArray *child = batch->children[column->position];
    const struct text_rows rows = {child->null_count ? child->buffers[0] : NULL, child->buffers[1],
                                   child->buffers[2], (size_t)child->length};
    draft->array.release = release_draft;
    child->dictionary = &draft->array;
    child->n_buffers = 2;
    if (is_all_null(child)) /* its offsets are zeros, and serve as codes */
        return 0;
    if (csvjet_array_original(batch, column->position) != column->position &&
        !(child->buffers[1] = csvjet_array_allocate(batch, rows.count * sizeof(int32_t))))
        return fail_memory(error);
    struct dictionary known = csvjet_category_snapshot(column);
    const int status = csvjet_dictionary_look_up(&known, rows, (int32_t *)child->buffers[1],
                                                 &draft->unknown, error);
    csvjet_dictionary_free(&known);
    return status;
}

int csvjet_categories_look_up(struct categories *categories, struct ArrowArray *batch,
                              csvjet_error *error)
{
    struct draft *drafts = csvjet_array_allocate(batch, categories->count * sizeof *drafts);
    if (!drafts)
        return fail_memory(error);
    /* From the last, so that shared offsets are overwritten only when all have used them. */
    for (size_t i = categories->count; i--;)
        TRY(look_up_column(&categories->columns[i], batch, &drafts[i], error));
    return 0;
}

/* Forgets the listed rows that the column has lost since, and returns the others' texts. */
static struct text_rows texts_still_wanted(const struct ArrowArray *child,
                                           struct new_texts *unknown)
{
    struct text_rows texts = csvjet_dictionary_rows(&unknown->distinct);
    const int32_t *codes = child->buffers[1];
    const size_t listed = unknown->row_count;
    while (unknown->row_count && unknown->rows[unknown->row_count - 1] >= child->length)
        unknown->row_count--;
    if (unknown->row_count == listed)
        return texts;
    texts.count = 0;
    for (size_t i = 0; i < unknown->row_count; i++)
        texts.count = MAX(texts.count, (size_t)codes[unknown->rows[i]] + 1);
    return texts;
}

static int number_column(struct category_column *column, struct ArrowArray *child,
                         csvjet_error *error)
{
    struct draft *draft = (struct draft *)child->dictionary;
    const struct text_rows texts = texts_still_wanted(child, &draft->unknown);
    if (!texts.count)
        return 0;
    if (!(draft->final_codes = malloc(texts.count * sizeof *draft->final_codes)))
        return fail_memory(error);
    TRY(csvjet_category_add(column, texts, draft->final_codes, error));
    csvjet_dictionary_free(&draft->unknown.distinct);
    return 0;
}

int csvjet_categories_number(struct categories *categories, struct ArrowArray *batch,
                             csvjet_error *error)
{
    for (size_t i = 0; i < categories->count; i++) {
        struct ArrowArray *child = batch->children[categories->columns[i].position];
        if (!child->dictionary)
            TRY(csvjet_categories_look_up(categories, batch, error));
        TRY(number_column(&categories->columns[i], child, error));
    }
    return 0;
}

void csvjet_categories_complete(const struct categories *categories, struct ArrowArray *batch)
{
    for (size_t i = 0; i < categories->count; i++) {
        struct ArrowArray *child = batch->children[categories->columns[i].position];
        const struct draft *draft = (struct draft *)child->dictionary;
        const uint32_t *rows = draft->unknown.rows;
        int32_t *codes = (int32_t *)child->buffers[1];
        for (size_t listed = 0; listed < draft->unknown.row_count; listed++)
            codes[rows[listed]] = draft->final_codes[codes[rows[listed]]];
        release_draft(child->dictionary);
        csvjet_dictionary_export(&categories->columns[i].dictionary, child->dictionary);
    }
}
