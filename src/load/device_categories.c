/* The steps of categories.h for a batch on a device. The device finds each column's distinct texts,
 * and those take the place of the rows in the steps on the host. */
#include <stdlib.h>

#include "arrow/structs.h"
#include "load/category_draft.h"

static struct category_draft *drafts_of(const struct categories *categories,
                                        const struct ArrowArray *batch)
{
    return (struct category_draft *)batch->children[categories->columns->position]->dictionary;
}

static bool has_unknown_texts(const struct category_draft *drafts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (drafts[i].unknown.row_count)
            return true;
    return false;
}

int csvjet_categories_look_up_on_device(struct categories *categories, struct worker *worker,
                                        struct ArrowArray *batch, csvjet_error *error)
{
    const size_t count = categories->count;
    struct labelled_column *labelled = csvjet_array_allocate(batch, count * sizeof *labelled);
    struct category_draft *drafts = csvjet_add_drafts(categories, batch);
    if (!labelled || !drafts)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        labelled[i].position = categories->columns[i].position;
    TRY(csvjet_opencl_label(worker, batch, labelled, count, error));
    for (size_t i = 0; i < count; i++) {
        drafts[i].labelled = &labelled[i];
        TRY(csvjet_draft_look_up(&drafts[i], &categories->columns[i], labelled[i].texts,
                                 labelled[i].codes, error));
    }
    /* Once the dictionaries have stopped growing, the calling thread is left nothing to do. */
    return has_unknown_texts(drafts, count)
               ? 0
               : csvjet_opencl_replace_labels(worker, batch, labelled, count, error);
}

static int find_worker(struct categories *categories, const struct ArrowArray *batch,
                       csvjet_error *error)
{
    return categories->worker ? 0 : csvjet_opencl_worker_beside(batch, &categories->worker, error);
}

static int number_and_replace(struct categories *categories, struct category_draft *drafts,
                              struct ArrowArray *batch, csvjet_error *error)
{
    for (size_t i = 0; i < categories->count; i++) {
        const struct labelled_column *labelled = drafts[i].labelled;
        size_t wanted = labelled->texts.count;
        while (wanted && labelled->first_rows[wanted - 1] >= batch->length)
            wanted--;
        TRY(csvjet_draft_number(&drafts[i], &categories->columns[i], wanted, error));
        csvjet_draft_correct(&drafts[i]);
    }
    TRY(find_worker(categories, batch, error));
    return csvjet_opencl_replace_labels(categories->worker, batch, drafts->labelled,
                                        categories->count, error);
}

int csvjet_categories_number_on_device(struct categories *categories, struct ArrowArray *batch,
                                       csvjet_error *error)
{
    if (!drafts_of(categories, batch)) {
        TRY(find_worker(categories, batch, error));
        TRY(csvjet_categories_look_up_on_device(categories, categories->worker, batch, error));
    }
    struct category_draft *drafts = drafts_of(categories, batch);
    if (has_unknown_texts(drafts, categories->count))
        TRY(number_and_replace(categories, drafts, batch, error));
    for (size_t i = 0; i < categories->count; i++) {
        release_array(&drafts[i].array);
        batch->children[categories->columns[i].position]->dictionary = NULL;
    }
    return 0;
}

int csvjet_categories_attach_opencl(struct categories *categories, struct ArrowArray *batch,
                                    csvjet_error *error)
{
    for (size_t i = 0; i < categories->count; i++) {
        struct category_column *column = &categories->columns[i];
        TRY(csvjet_opencl_attach_dictionary(&column->on_device, &column->dictionary,
                                            batch->children[column->position], error));
    }
    return 0;
}

int csvjet_categories_attach_cuda(struct categories *categories, struct bridge bridge,
                                  struct ArrowArray *table, csvjet_error *error)
{
    struct cuda_category *listed = calloc(categories->count + 1, sizeof *listed);
    if (!listed)
        return fail_memory(error);
    for (size_t i = 0; i < categories->count; i++)
        listed[i] = (struct cuda_category){categories->columns[i].position,
                                           &categories->columns[i].dictionary};
    const int status = csvjet_cuda_attach_dictionaries(&categories->in_cuda, bridge, listed,
                                                       categories->count, table, error);
    free(listed);
    return status;
}
