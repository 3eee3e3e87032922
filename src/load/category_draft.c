#include "load/category_draft.h"

#include <stdlib.h>

#include "arrow/structs.h"

static void release(struct ArrowArray *array)
{
    struct category_draft *draft = (struct category_draft *)array;
    csvjet_new_texts_free(&draft->unknown);
    free(draft->final_codes);
    array->release = NULL;
}

struct category_draft *csvjet_add_drafts(const struct categories *categories,
                                         struct ArrowArray *batch)
{
    struct category_draft *drafts =
        csvjet_array_allocate(batch, categories->count * sizeof *drafts);
    for (size_t i = 0; drafts && i < categories->count; i++) {
        drafts[i].array.release = release;
        batch->children[categories->columns[i].position]->dictionary = &drafts[i].array;
    }
    return drafts;
}

int csvjet_draft_look_up(struct category_draft *draft, struct category_column *column,
                         struct text_rows rows, int32_t *codes, csvjet_error *error)
{
    pthread_mutex_lock(&column->lock);
    struct dictionary known = csvjet_dictionary_snapshot(&column->published);
    pthread_mutex_unlock(&column->lock);
    draft->codes = codes;
    const int status = csvjet_dictionary_look_up(&known, rows, codes, &draft->unknown, error);
    csvjet_dictionary_free(&known);
    return status;
}

/* Forgets the listed rows from `rows` on, and returns the others' texts. */
static struct text_rows texts_still_wanted(struct category_draft *draft, size_t rows)
{
    struct new_texts *unknown = &draft->unknown;
    struct text_rows texts = csvjet_dictionary_rows(&unknown->distinct);
    const size_t listed = unknown->row_count;
    while (unknown->row_count && unknown->rows[unknown->row_count - 1] >= rows)
        unknown->row_count--;
    if (unknown->row_count == listed)
        return texts;
    texts.count = 0;
    for (size_t i = 0; i < unknown->row_count; i++)
        texts.count = MAX(texts.count, (size_t)draft->codes[unknown->rows[i]] + 1);
    return texts;
}

static void publish(struct category_column *column)
{
    struct dictionary old = column->published;
    pthread_mutex_lock(&column->lock);
    column->published = csvjet_dictionary_snapshot(&column->dictionary);
    pthread_mutex_unlock(&column->lock);
    csvjet_dictionary_free(&old);
}

int csvjet_draft_number(struct category_draft *draft, struct category_column *column, size_t rows,
                        csvjet_error *error)
{
    const struct text_rows texts = texts_still_wanted(draft, rows);
    if (!texts.count)
        return 0;
    if (!(draft->final_codes = malloc(texts.count * sizeof *draft->final_codes)))
        return fail_memory(error);
    TRY(csvjet_dictionary_add(&column->dictionary, texts, draft->final_codes, column->name, error));
    publish(column);
    csvjet_dictionary_free(&draft->unknown.distinct);
    return 0;
}

void csvjet_draft_correct(const struct category_draft *draft)
{
    const uint32_t *rows = draft->unknown.rows;
    for (size_t i = 0; i < draft->unknown.row_count; i++)
        draft->codes[rows[i]] = draft->final_codes[draft->codes[rows[i]]];
}
