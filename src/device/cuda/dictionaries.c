/* The dictionaries of a table's category columns, as text columns in CUDA's memory. They share one
 * allocation. The tables of a stream share it too, and each appends only its new texts. */
#include <stdlib.h>

#include "device/cuda/parts.h"

struct cuda_dictionaries {
    size_t count;
    struct cuda_column columns[];
};

void csvjet_cuda_dictionaries_free(struct cuda_dictionaries *copies)
{
    if (copies)
        csvjet_cuda_release(copies->columns->memory);
    free(copies);
}

static uint64_t text_size_of(struct text_rows texts)
{
    return (uint64_t)texts.offsets[texts.count];
}

static bool has_room(const struct cuda_dictionaries *copies, const struct cuda_category *categories)
{
    for (size_t i = 0; i < copies->count; i++) {
        const struct text_rows texts = csvjet_dictionary_rows(categories[i].dictionary);
        const struct cuda_column *column = &copies->columns[i];
        if (texts.count > column->row_room || text_size_of(texts) > column->text_room)
            return false;
    }
    return true;
}

/* Empty copies with `growth` times the room that the dictionaries need. */
static int new_copies(struct cuda_dictionaries **out, struct bridge bridge,
                      const struct cuda_category *categories, size_t count, uint64_t growth,
                      csvjet_error *error)
{
    struct cuda_dictionaries *copies = *out =
        calloc(1, sizeof *copies + count * sizeof *copies->columns);
    if (!copies)
        return fail_memory(error);
    copies->count = count;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const struct text_rows texts = csvjet_dictionary_rows(categories[i].dictionary);
        copies->columns[i] = csvjet_empty_column(FORM_TEXT, 0);
        size = csvjet_lay_out_column(&copies->columns[i], texts.count * growth,
                                     MIN(text_size_of(texts) * growth, INT32_MAX), size);
        copies->columns[i].places[VALIDITY] = NO_BUFFER;
    }
    struct cuda_memory *memory;
    TRY(csvjet_cuda_allocate(bridge, size, &memory, error));
    for (size_t i = 0; i < count; i++)
        copies->columns[i].memory = memory;
    return 0;
}

/* Bytes on their way to the copies, and the pieces that will put them there. */
struct delivery {
    struct text bytes;
    struct text pieces;
};

static void add_bytes(struct delivery *delivery, const void *buffer, uint64_t start, uint64_t end,
                      uint64_t to)
{
    static const char padding[sizeof(uint64_t)];
    const struct piece piece = {.kind = PIECE_BYTES,
                                .from = delivery->bytes.size,
                                .to = to,
                                .position = start,
                                .count = end - start};
    if (!piece.count)
        return;
    csvjet_text_append(&delivery->pieces, &piece, sizeof piece);
    csvjet_text_append(&delivery->bytes, (const uint8_t *)buffer + start, piece.count);
    csvjet_text_append(&delivery->bytes, padding, -piece.count % sizeof padding);
}

static int deliver(const struct delivery *delivery, const struct cuda_memory *memory,
                   csvjet_error *error)
{
    struct gpu *gpu = memory->bridge.gpu;
    const struct text *bytes = &delivery->bytes;
    if (bytes->failed || delivery->pieces.failed)
        return fail_memory(error);
    if (!bytes->size)
        return 0;
    cl_int status;
    struct loan *loan = csvjet_gpu_borrow(gpu, bytes->size, false, &status);
    if (loan)
        status = gpu->cl->EnqueueWriteBuffer(gpu->queue, loan->buffer, CL_TRUE, 0, bytes->size,
                                             bytes->data, 0, NULL, NULL);
    struct pieces pieces = {0};
    const struct piece *listed = (const struct piece *)delivery->pieces.data;
    for (size_t i = 0; loan && !status && i < delivery->pieces.size / sizeof *listed; i++) {
        csvjet_pieces_add(&pieces, loan->buffer, memory->buffer, listed[i]);
        csvjet_pieces_share(&pieces, memory->buffer);
    }
    const int code = status ? csvjet_cl_fail(error, gpu->name, "uploading categories", status)
                            : csvjet_pieces_run(&pieces, gpu, NULL, 0, error);
    csvjet_gpu_return(loan);
    return code;
}

static int append_news(struct cuda_dictionaries *copies, const struct cuda_category *categories,
                       csvjet_error *error)
{
    struct delivery delivery = {0};
    if (!copies->count)
        return 0;
    for (size_t i = 0; i < copies->count; i++) {
        const struct text_rows texts = csvjet_dictionary_rows(categories[i].dictionary);
        struct cuda_column *column = &copies->columns[i];
        const uint64_t offsets_there = column->rows ? column->rows + 1 : 0;
        add_bytes(&delivery, texts.offsets, offsets_there * column->width,
                  (texts.count + 1) * column->width, column->places[VALUES]);
        add_bytes(&delivery, texts.data, column->text_size, text_size_of(texts),
                  column->places[TEXT]);
        column->rows = texts.count;
        column->text_size = text_size_of(texts);
    }
    const int status = deliver(&delivery, copies->columns->memory, error);
    csvjet_text_free(&delivery.bytes);
    csvjet_text_free(&delivery.pieces);
    return status;
}

int csvjet_cuda_attach_dictionaries(struct cuda_dictionaries **copies, struct bridge bridge,
                                    const struct cuda_category *categories, size_t count,
                                    struct ArrowArray *table, csvjet_error *error)
{
    if (!count)
        return 0;
    if (!*copies || !has_room(*copies, categories)) {
        const uint64_t growth = *copies ? 2 : 1;
        csvjet_cuda_dictionaries_free(*copies);
        TRY(new_copies(copies, bridge, categories, count, growth, error));
    }
    TRY(append_news(*copies, categories, error));
    for (size_t i = 0; i < count; i++)
        TRY(csvjet_cuda_give_dictionary(table->children[categories[i].position],
                                        &(*copies)->columns[i], categories[i].dictionary, error));
    return 0;
}
