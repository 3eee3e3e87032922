#include "device/cuda/parts.h"

enum {
    /* What cudaMalloc gives, and DLPack asks for. */
    BUFFER_ALIGNMENT = 256
};

struct part csvjet_part_of_batch(const struct ArrowArray *child)
{
    struct part part = {.first = (uint64_t)child->offset,
                        .rows = (uint64_t)child->length,
                        .width = sizeof(int32_t)};
    for (size_t i = 0; i < MIN((size_t)child->n_buffers, BUFFERS_OF_A_COLUMN); i++) {
        part.buffers[i].memory = span_of(child, i)->memory;
        part.buffers[i].offset = span_of(child, i)->offset;
    }
    part.text_size = child->n_buffers > TEXT ? span_of(child, TEXT)->size : 0;
    return part;
}

struct part csvjet_part_of_column(const struct cuda_column *column)
{
    struct part part = {.rows = column->rows,
                        .text_size = column->text_size,
                        .width = column->width,
                        .is_shared = true};
    for (size_t i = 0; column->memory && i < BUFFERS_OF_A_COLUMN; i++) {
        part.buffers[i].memory = column->memory->buffer;
        part.buffers[i].offset = column->places[i];
    }
    return part;
}

struct cuda_column csvjet_empty_column(enum form form, size_t width)
{
    return (struct cuda_column){.form = form,
                                .width = (uint32_t)(form == FORM_TEXT ? sizeof(int32_t) : width)};
}

static size_t last_buffer(const struct cuda_column *column)
{
    return column->form == FORM_TEXT ? TEXT : VALUES;
}

static uint64_t buffer_size(const struct cuda_column *column, size_t buffer)
{
    if (buffer == TEXT)
        return column->text_room;
    if (buffer == VALIDITY || column->form == FORM_BITS)
        return (column->row_room + 7) / 8;
    return (column->row_room + (column->form == FORM_TEXT)) * column->width;
}

uint64_t csvjet_lay_out_column(struct cuda_column *column, uint64_t rows, uint64_t text_size,
                               uint64_t start)
{
    column->row_room = rows;
    column->text_room = text_size;
    if (column->form == FORM_TEXT)
        column->width = text_size > INT32_MAX ? sizeof(int64_t) : sizeof(int32_t);
    /* Even an empty buffer gets an address of its own. */
    for (size_t i = 0; i <= last_buffer(column); i++) {
        column->places[i] = start;
        start += (buffer_size(column, i) / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
    }
    return start;
}

static struct piece piece_for(const struct cuda_column *column, const struct part *part,
                              size_t buffer)
{
    struct piece piece = {.kind = PIECE_BYTES,
                          .from = part->buffers[buffer].offset,
                          .to = column->places[buffer],
                          .position = column->rows,
                          .count = part->rows};
    if (buffer == VALIDITY || column->form == FORM_BITS) {
        piece.kind = PIECE_BITS;
        piece.base = part->first;
    } else if (buffer == TEXT) {
        piece.position = column->text_size;
        piece.count = part->text_size;
    } else if (column->form == FORM_TEXT) {
        piece.kind = column->width == sizeof(int64_t) ? PIECE_LARGE_OFFSETS : PIECE_OFFSETS;
        piece.base = column->text_size;
        piece.width = part->width;
        piece.from += part->first * part->width;
    } else {
        piece.from += part->first * column->width;
        piece.position *= column->width;
        piece.count *= column->width;
    }
    return piece;
}

void csvjet_append_part(struct pieces *pieces, struct cuda_column *column, struct part part)
{
    cl_mem to = column->memory->buffer;
    csvjet_pieces_share(pieces, to);
    if (!part.rows) { /* text with no rows still has one offset */
        const struct piece zero = {
            .kind = PIECE_OFFSETS, .from = NO_BUFFER, .to = column->places[VALUES]};
        if (column->form == FORM_TEXT && !column->rows)
            csvjet_pieces_add(pieces, to, to, zero);
        return;
    }
    if (part.is_shared)
        csvjet_pieces_share(pieces, part.buffers[VALUES].memory);
    for (size_t i = 0; i <= last_buffer(column); i++)
        csvjet_pieces_add(pieces, part.buffers[i].memory, to, piece_for(column, &part, i));
    column->rows += part.rows;
    column->text_size += part.text_size;
}
