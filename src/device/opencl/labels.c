#include "device/opencl/labels.h"

#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"
#include "base/hash.h"
#include "cl/labels.h"
#include "device/opencl/pipeline.h"

enum {
    SLOTS_PER_ROW = 2,
    /* These bound the scratch memory, unless one column alone has more. */
    MOST_CELLS_AT_ONCE = 10 << 20,
    MOST_TEXT_AT_ONCE = 64 << 20
};

enum {
    VALIDITY,
    OFFSETS,
    TEXT
};

/* Neighbouring columns that one launch takes, since their buffers lie in the same memory. */
struct round {
    struct gpu_worker *worker;
    struct ArrowArray *batch;
    const struct labelled_column *columns;
    size_t lines, rows, text_size;
    cl_mem memory[TEXT + 1], code_memory;
    struct loan *sent, *received; /* pinned */
};

/* Takes as many of the columns as can go together. Those with shared offsets go alone, since their
 * codes need memory of their own. */
static void begin_round(struct round *round, const struct labelled_column *columns, size_t count)
{
    const size_t largest = round->worker->gpu->largest_buffer;
    const size_t most_cells = MIN(MOST_CELLS_AT_ONCE, largest / sizeof(struct listed_text));
    const struct ArrowArray *first = round->batch->children[columns->position];
    round->columns = columns;
    round->text_size = 0;
    for (int64_t i = 0; i < first->n_buffers; i++)
        round->memory[i] = span_of(first, (size_t)i)->memory;
    round->code_memory = round->memory[OFFSETS];
    for (round->lines = 0; round->lines < count; round->lines++) {
        const struct ArrowArray *child = round->batch->children[columns[round->lines].position];
        const size_t text_size = child->n_buffers > TEXT ? span_of(child, TEXT)->size : 0;
        bool fits = (round->lines + 1) * round->rows <= most_cells &&
                    round->text_size + text_size <= MIN(MOST_TEXT_AT_ONCE, largest) &&
                    !span_of(first, OFFSETS)->is_shared && !span_of(child, OFFSETS)->is_shared;
        for (int64_t i = 0; i < child->n_buffers; i++)
            fits &= span_of(child, (size_t)i)->memory == round->memory[i];
        if (round->lines && !fits)
            return;
        round->text_size += text_size;
    }
}

static void send_places(struct round *round)
{
    const size_t size = round->lines * sizeof(struct labelled_places);
    struct labelled_places *places = csvjet_gpu_reserve_pinned(round->worker, &round->sent, size);
    for (size_t line = 0; places && line < round->lines; line++) {
        const struct ArrowArray *child = round->batch->children[round->columns[line].position];
        const struct device_span *offsets = span_of(child, OFFSETS);
        places[line] =
            (struct labelled_places){span_of(child, VALIDITY)->offset, offsets->offset,
                                     child->n_buffers > TEXT ? span_of(child, TEXT)->offset : 0,
                                     offsets->memory == round->code_memory ? offsets->offset : 0};
    }
    csvjet_gpu_write(round->worker, BUFFER_LABELLED_PLACES, places, size);
}

#define COLUMNS BUFFER(LABELLED_PLACES), NUMBER(round->lines), NUMBER(round->rows)

static void run_kernels(struct round *round, uint32_t earlier)
{
    struct gpu_worker *worker = round->worker;
    const size_t groups = divide_up(round->rows, worker->gpu->group_size);
    const size_t cells = round->lines * round->rows, slots = round->rows * SLOTS_PER_ROW;
    send_places(round);
    csvjet_gpu_reserve(worker, BUFFER_LABEL_TABLES, round->lines * slots * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_LABEL_LINKS, cells * sizeof(uint32_t));
    csvjet_gpu_reserve(worker, BUFFER_LISTED_TOTALS, sizeof(struct listed_totals));
    csvjet_gpu_reserve(worker, BUFFER_LISTED_TEXTS, cells * sizeof(struct listed_text));
    csvjet_gpu_reserve(worker, BUFFER_LISTED_BYTES, round->text_size);
    csvjet_gpu_zero(worker, BUFFER_LABEL_TABLES, 0, round->lines * slots * sizeof(uint32_t));
    csvjet_gpu_zero(worker, BUFFER_LISTED_TOTALS, 0, sizeof(struct listed_totals));
    LAUNCH(KERNEL_find_equal_texts, groups, round->lines, COLUMNS, HANDLE(round->memory[VALIDITY]),
           HANDLE(round->memory[OFFSETS]), HANDLE(round->memory[TEXT]), BUFFER(LABEL_TABLES),
           NUMBER(slots), NUMBER(csvjet_hash_seed()), BUFFER(LABEL_LINKS));
    LAUNCH(KERNEL_list_first_rows, groups, round->lines, COLUMNS, HANDLE(round->memory[OFFSETS]),
           HANDLE(round->memory[TEXT]), BUFFER(LABEL_TABLES), NUMBER(slots), BUFFER(LABEL_LINKS),
           BUFFER(LISTED_TOTALS), BUFFER(LISTED_TEXTS), BUFFER(LISTED_BYTES));
    LAUNCH(KERNEL_write_labels, groups, round->lines, COLUMNS, BUFFER(LABEL_LINKS), NUMBER(earlier),
           HANDLE(round->code_memory));
}

/* Returns the list, which the copies of the texts follow; or NULL after a failure. */
static const struct listed_text *receive_list(struct round *round, struct listed_totals *totals)
{
    struct gpu_worker *worker = round->worker;
    uint8_t *pinned = csvjet_gpu_reserve_pinned(worker, &round->received, sizeof *totals);
    csvjet_gpu_read(worker, BUFFER_LISTED_TOTALS, 0, pinned, sizeof *totals);
    if (worker->status)
        return NULL;
    memcpy(totals, pinned, sizeof *totals);
    const size_t list_size = totals->texts * sizeof(struct listed_text);
    if (!(pinned = csvjet_gpu_reserve_pinned(worker, &round->received, list_size + totals->bytes)))
        return NULL;
    csvjet_gpu_read(worker, BUFFER_LISTED_TEXTS, 0, pinned, list_size);
    csvjet_gpu_read(worker, BUFFER_LISTED_BYTES, 0, pinned + list_size, totals->bytes);
    return worker->status ? NULL : (const struct listed_text *)pinned;
}

/* Sets `order` to the positions in the list by first cell. No two texts have the same, so a text's
 * rank is the count of bits before its own in a bitmap of the first cells. */
static bool order_list(uint32_t *order, const struct listed_text *list, size_t count, size_t cells)
{
    struct {
        uint64_t bits, before;
    } *words = calloc(cells / 64 + 1, sizeof *words);
    if (!words)
        return false;
    for (size_t i = 0; i < count; i++)
        words[list[i].first_cell / 64].bits |= (uint64_t)1 << list[i].first_cell % 64;
    for (size_t i = 0; i < cells / 64; i++)
        words[i + 1].before = words[i].before + (uint64_t)__builtin_popcountll(words[i].bits);
    for (size_t i = 0; i < count; i++) {
        const uint32_t cell = list[i].first_cell;
        const uint64_t lower = words[cell / 64].bits & (((uint64_t)1 << cell % 64) - 1);
        order[words[cell / 64].before + (uint64_t)__builtin_popcountll(lower)] = (uint32_t)i;
    }
    free(words);
    return true;
}

/* Gives the round's columns their texts. False if memory ran out. */
static bool share_out(const struct round *round, struct labelled_column *columns,
                      const struct listed_text *list, struct listed_totals totals, uint32_t earlier)
{
    const size_t count = totals.texts;
    const uint8_t *copies = (const uint8_t *)(list + count);
    uint32_t *labels =
        csvjet_array_allocate(round->batch, (4 * count + 1) * sizeof *labels + totals.bytes);
    if (!labels || !order_list(labels, list, count, round->lines * round->rows))
        return false;
    uint32_t *first_rows = labels + count;
    int32_t *codes = (int32_t *)(first_rows + count), *offsets = codes + count;
    uint8_t *data = (uint8_t *)(offsets + count + 1);
    for (size_t line = 0, i = 0; line < round->lines; line++) {
        const size_t first = i, first_cell = line * round->rows;
        for (; i < count && list[labels[i]].first_cell < first_cell + round->rows; i++) {
            const struct listed_text text = list[labels[i]];
            memcpy(data + offsets[i], copies + text.start, text.size);
            offsets[i + 1] = offsets[i] + (int32_t)text.size;
            first_rows[i] = (uint32_t)(text.first_cell - first_cell);
            labels[i] += earlier + 1;
        }
        columns[line] = (struct labelled_column){columns[line].position,
                                                 {NULL, offsets + first, data, i - first},
                                                 first_rows + first,
                                                 labels + first,
                                                 codes + first};
    }
    return true;
}

static void release_if_whole(const struct device_span *span)
{
    if (span->is_whole)
        span->gpu->cl->ReleaseMemObject(span->memory);
}

/* For a round of one column, whose offsets another column needs too. The span is the column's from
 * when the kernels are done. NULL if memory ran out. */
static struct device_span *new_code_span(struct round *round)
{
    struct gpu *gpu = round->worker->gpu;
    struct device_span *span = csvjet_array_allocate(round->batch, sizeof *span);
    if (!span)
        return NULL;
    cl_int status;
    *span = (struct device_span){.gpu = gpu, .size = round->rows * sizeof(int32_t)};
    span->memory = round->code_memory = gpu->cl->CreateBuffer(
        gpu->context, CL_MEM_READ_WRITE, align_block(span->size), NULL, &status);
    span->is_whole = !status;
    csvjet_gpu_note(round->worker, "allocating", status);
    return span;
}

static int label_round(struct round *round, struct labelled_column *columns, uint32_t *earlier,
                       csvjet_error *error)
{
    struct ArrowArray *first = round->batch->children[columns->position];
    struct device_span *own_codes = NULL;
    if (span_of(first, OFFSETS)->is_shared && !(own_codes = new_code_span(round)))
        return fail_memory(error);
    run_kernels(round, *earlier);
    struct listed_totals totals = {0};
    const struct listed_text *list = receive_list(round, &totals);
    if (own_codes) {
        release_if_whole(span_of(first, OFFSETS));
        first->buffers[OFFSETS] = own_codes;
    }
    for (size_t line = 0; line < round->lines; line++) {
        struct ArrowArray *child = round->batch->children[columns[line].position];
        release_if_whole(span_of(child, (size_t)--child->n_buffers));
    }
    TRY(csvjet_gpu_check(round->worker, error));
    if (!list || !share_out(round, columns, list, totals, *earlier))
        return fail_memory(error);
    *earlier += totals.texts;
    return 0;
}

int csvjet_opencl_label(struct worker *worker, struct ArrowArray *batch,
                        struct labelled_column *columns, size_t count, csvjet_error *error)
{
    struct round round = {(struct gpu_worker *)worker, batch, .rows = (size_t)batch->length};
    uint32_t labels = 0;
    int status = 0;
    for (size_t done = 0; !status && done < count; done += round.lines) {
        begin_round(&round, columns + done, count - done);
        status = label_round(&round, columns + done, &labels, error);
    }
    csvjet_gpu_return(round.sent);
    csvjet_gpu_return(round.received);
    return status;
}

static void send_codes(struct gpu_worker *worker, const struct labelled_column *columns,
                       size_t count, struct loan **pinned)
{
    size_t labels = 1;
    for (size_t i = 0; i < count; i++)
        labels += columns[i].texts.count;
    int32_t *code_of_label = csvjet_gpu_reserve_pinned(worker, pinned, labels * sizeof(int32_t));
    if (!code_of_label)
        return;
    code_of_label[0] = 0;
    for (const struct labelled_column *column = columns; column < columns + count; column++)
        for (size_t i = 0; i < column->texts.count; i++)
            code_of_label[column->labels[i]] = column->codes[i];
    csvjet_gpu_write(worker, BUFFER_LABEL_LINKS, code_of_label, labels * sizeof(int32_t));
}

static void replace_in_round(struct round *round)
{
    struct gpu_worker *worker = round->worker;
    send_places(round);
    LAUNCH(KERNEL_replace_labels, divide_up(round->rows, worker->gpu->group_size), round->lines,
           COLUMNS, BUFFER(LABEL_LINKS), HANDLE(round->code_memory));
    csvjet_gpu_note(worker, "writing codes", worker->gpu->cl->Finish(worker->queue));
}

int csvjet_opencl_replace_labels(struct worker *worker, struct ArrowArray *batch,
                                 const struct labelled_column *columns, size_t count,
                                 csvjet_error *error)
{
    struct round round = {(struct gpu_worker *)worker, batch, .rows = (size_t)batch->length};
    struct loan *codes = NULL;
    send_codes(round.worker, columns, count, &codes);
    for (size_t done = 0; done < count; done += round.lines) {
        begin_round(&round, columns + done, count - done);
        replace_in_round(&round);
    }
    const int status = csvjet_gpu_check(round.worker, error);
    csvjet_gpu_return(round.sent);
    csvjet_gpu_return(codes);
    return status;
}

int csvjet_opencl_worker_beside(const struct ArrowArray *batch, struct worker **worker,
                                csvjet_error *error)
{
    return csvjet_gpu_worker(span_of(batch->children[0], VALIDITY)->gpu, 0, worker, error);
}
