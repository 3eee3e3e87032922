/* The steps that any thread may take: from rows of a batch to pieces. */
#include <stdio.h>
#include <stdlib.h>

#include "base/float_mode.h"
#include "write/partition_keys.h"
#include "write/state.h"

enum {
    BORROWING_ROWS_MIN = 64 /* a smaller piece would hold a large buffer for nothing */
};

/* One call of csvjet_writer_encode. */
struct piece_making {
    struct writer *writer;
    struct write_encoder *encoder;
    size_t origin; /* the first row of the call, from which refusals count */
    struct write_piece *first, **end;
};

struct write_encoder *csvjet_encoder_new(void)
{
    return calloc(1, sizeof(struct write_encoder));
}

static void free_columns(struct write_encoder *encoder)
{
    for (size_t i = 0; i < encoder->column_capacity; i++)
        csvjet_cells_memory_free(&encoder->memory[i]);
    free(encoder->memory);
    free(encoder->cells);
}

void csvjet_encoder_free(struct write_encoder *encoder)
{
    if (!encoder)
        return;
    free_columns(encoder);
    csvjet_bytes_free(&encoder->slots);
    for (size_t i = 0; i < COUNT_OF(encoder->scratch); i++)
        csvjet_bytes_free(&encoder->scratch[i]);
    csvjet_codec_free(&encoder->codec);
    free(encoder);
}

static bool make_room(struct write_encoder *encoder, size_t columns)
{
    if (columns <= encoder->column_capacity)
        return true;
    free_columns(encoder);
    encoder->cells = calloc(columns, sizeof *encoder->cells);
    encoder->memory = calloc(columns, sizeof *encoder->memory);
    encoder->column_capacity = encoder->cells && encoder->memory ? columns : 0;
    return encoder->column_capacity;
}

/* Makes the cells of the columns from `begin` up to `end`. A refusal is left in the encoder. */
static enum cells_outcome make_cells(struct piece_making *making, size_t begin, size_t end,
                                     struct write_rows rows)
{
    static const char *const reasons[] = {
        [CELLS_TOO_LARGE] = "the value is larger than 1.5 GiB",
        [CELLS_BAD_INDEX] = "its index lies outside the dictionary",
        [CELLS_DO_NOT_FIT] = "the value is out of range, or is a date64 with a time of day",
    };
    struct write_encoder *encoder = making->encoder;
    for (size_t i = begin; i < end; i++) {
        size_t row = 0;
        const enum cells_outcome outcome =
            csvjet_make_cells(&encoder->cells[i], &making->writer->job.table, i, rows,
                              &encoder->memory[i], &encoder->slots, &row);
        if (outcome >= CELLS_TOO_LARGE) {
            if (outcome == CELLS_TOO_LARGE && rows.chosen)
                row = *rows.chosen;
            encoder->refusal = (struct write_refusal){.is_set = true, .row = row, .column = i};
            snprintf(encoder->refusal.reason, sizeof encoder->refusal.reason, "%s",
                     reasons[outcome]);
        }
        if (outcome != CELLS_MADE)
            return outcome;
    }
    return CELLS_MADE;
}

static struct write_piece *add_piece(struct piece_making *making)
{
    struct write_piece *piece = *making->end = calloc(1, sizeof *piece);
    if (piece)
        making->end = &piece->next;
    return piece;
}

/* Moves the encoder's refusal, if it has one, to the piece. False if memory ran out. */
static bool keep_refusal(struct piece_making *making, struct write_piece *piece, size_t first)
{
    struct write_refusal *refusal = &making->encoder->refusal;
    if (!refusal->is_set)
        return true;
    if ((piece->refusal = malloc(sizeof *refusal))) {
        *piece->refusal = *refusal;
        piece->refusal->row += first - making->origin;
    }
    refusal->is_set = false;
    return piece->refusal;
}

static struct write_rows half_of(struct write_rows rows, bool is_second)
{
    const size_t middle = rows.count / 2;
    if (is_second && rows.chosen)
        rows.chosen += middle;
    else if (is_second)
        rows.first += middle;
    rows.count = is_second ? rows.count - middle : middle;
    return rows;
}

/* This and the next return false if memory ran out. */
static bool encode_for_file(struct piece_making *making, struct write_rows rows, const char *folder)
{
    struct writer *writer = making->writer;
    struct write_encoder *encoder = making->encoder;
    const enum cells_outcome outcome = make_cells(making, 0, writer->job.table.column_count, rows);
    if (outcome == CELLS_TOO_LARGE && rows.count > 1) {
        encoder->refusal.is_set = false;
        return encode_for_file(making, half_of(rows, false), folder) &&
               encode_for_file(making, half_of(rows, true), folder);
    }
    struct write_piece *piece = outcome == CELLS_NO_MEMORY ? NULL : add_piece(making);
    if (!piece || (folder && !(piece->folder = strdup(folder))))
        return false;
    piece->rows = rows.count;
    if (outcome == CELLS_MADE) {
        if (!folder && rows.count >= BORROWING_ROWS_MIN)
            piece->bytes = csvjet_output_borrow(&writer->output);
        writer->job.table.choices.format->encode(&writer->job, encoder, piece);
        if (encoder->refusal.is_set && rows.chosen)
            encoder->refusal.row = rows.chosen[encoder->refusal.row];
    }
    return keep_refusal(making, piece, rows.first) && !piece->bytes.failed &&
           !piece->first_row.failed && !piece->codes.failed;
}

static bool encode_for_folders(struct piece_making *making, struct write_rows rows)
{
    const struct write_table *table = &making->writer->job.table;
    struct write_encoder *encoder = making->encoder;
    const enum cells_outcome outcome =
        rows.count > UINT32_MAX
            ? CELLS_TOO_LARGE
            : make_cells(making, table->column_count, table->column_count + table->key_count, rows);
    if (outcome == CELLS_TOO_LARGE && rows.count > 1) {
        encoder->refusal.is_set = false;
        return encode_for_folders(making, half_of(rows, false)) &&
               encode_for_folders(making, half_of(rows, true));
    }
    struct partition_rows groups = {0};
    bool fits = outcome != CELLS_NO_MEMORY;
    if (outcome == CELLS_MADE)
        fits = csvjet_group_by_folder(&groups, table, encoder, rows.count,
                                      making->writer->folder.ignores_case);
    if (fits && encoder->refusal.is_set) {
        struct write_piece *piece = add_piece(making);
        fits = piece && keep_refusal(making, piece, rows.first);
    }
    for (size_t i = 0; fits && groups.rows && i < groups.folders.count; i++) {
        const uint32_t start = i ? groups.ends[i - 1] : 0;
        const struct write_rows chosen = {rows.batch, rows.first, groups.ends[i] - start,
                                          groups.rows + start};
        fits = encode_for_file(making, chosen, groups.folders.items[i]);
    }
    csvjet_partition_rows_free(&groups);
    return fits;
}

struct write_piece *csvjet_writer_encode(struct writer *writer, struct write_encoder *encoder,
                                         const struct ArrowArray *batch, size_t first, size_t count)
{
    const struct write_table *table = &writer->job.table;
    struct piece_making making = {writer, encoder, first, NULL, &making.first};
    if (!count || !table->column_count)
        return add_piece(&making);
    if (!encoder || !make_room(encoder, table->column_count + table->key_count))
        return NULL;

    const struct write_rows rows = {batch, first, count, NULL};
    const unsigned float_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    encoder->refusal.is_set = false;
    const bool fits =
        table->key_count ? encode_for_folders(&making, rows) : encode_for_file(&making, rows, NULL);
    swap_float_mode(float_mode);
    if (fits)
        return making.first;
    csvjet_writer_discard(writer, making.first);
    return NULL;
}

void csvjet_writer_discard(struct writer *writer, struct write_piece *piece)
{
    while (piece) {
        struct write_piece *next = piece->next;
        csvjet_output_return(&writer->output, &piece->bytes);
        csvjet_bytes_free(&piece->first_row);
        csvjet_bytes_free(&piece->codes);
        free(piece->folder);
        free(piece->refusal);
        free(piece);
        piece = next;
    }
}
