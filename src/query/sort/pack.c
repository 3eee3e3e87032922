/* From columns to rows, a tile at a time. */
#include <stdlib.h>

#include "query/copy_text.h"
#include "query/sort/sparse.h"

enum {
    MOST_FETCHED = 64 << 10
};

/* The rows of a tile that are wanted. */
struct tile_to_pack {
    size_t count;
    size_t picks[TILE_ROWS]; /* their numbers in the batch */
    size_t sizes[TILE_ROWS];
    uint8_t *fields[TILE_ROWS], *texts[TILE_ROWS];
};

static inline void pack_values(const struct tile_to_pack *tile, const uint8_t *values,
                               size_t offset, size_t width)
{
    for (size_t i = 0, count = tile->count; i < count; i++)
        memcpy(tile->fields[i] + offset, values + tile->picks[i] * width, width);
}

static void pack_column(struct tile_to_pack *tile, struct row_field field,
                        const struct ArrowArray *column)
{
    const uint8_t *values = column->buffers[1];
    if (varies_in_size(&field)) {
        for (size_t i = 0, count = tile->count; i < count; i++) {
            const struct bytes text = text_at(column, field.form, tile->picks[i]);
            uint8_t *to = tile->texts[i];
            tile->texts[i] = to + text.size;
            memcpy(tile->fields[i] + field.offset, &(uint32_t){(uint32_t)text.size}, 4);
            copy_text(to, text.data, text.size);
        }
    } else if (field.form == FORM_BIT) {
        for (size_t i = 0; i < tile->count; i++)
            tile->fields[i][field.offset] = bit_at(values, tile->picks[i]);
    } else if (field.width == 8) {
        pack_values(tile, values, field.offset, 8);
    } else if (field.width == 4) {
        pack_values(tile, values, field.offset, 4);
    } else if (field.width == 16) {
        pack_values(tile, values, field.offset, 16);
    } else {
        pack_values(tile, values, field.offset, field.width);
    }
}

static void pack_validity(const struct tile_to_pack *tile, size_t index, const void *validity)
{
    for (size_t i = 0; index % 8 == 0 && i < tile->count; i++)
        tile->fields[i][index / 8] = 0xff;
    for (size_t i = 0; validity && i < tile->count; i++)
        tile->fields[i][index / 8] ^= (uint8_t)(!bit_at(validity, tile->picks[i]) << index % 8);
}

/* A tie with the cutoff loses, since that row came earlier. */
static void pick_rows(struct tile_to_pack *tile, const struct packing *packing,
                      const struct tile_keys *keys, size_t first, size_t count)
{
    const uint8_t *cutoff = packing->cutoff;
    const uint64_t last_word = cutoff ? key_word(cutoff, 0) : 0;
    const size_t least_size = fields_start(packing->layout);
    size_t picked = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = (size_t)(keys->ends[i] - keys->starts[i]);
        if (cutoff &&
            (word_of(keys->starts[i], size, 0) > last_word ||
             memcmp(keys->starts[i], cutoff + ROW_HEADER, MIN(size, key_size(cutoff))) >= 0))
            continue;
        tile->picks[picked] = first + i;
        tile->sizes[picked++] = least_size + size;
    }
    tile->count = picked;
}

static int place_rows(struct tile_to_pack *tile, struct packing *packing,
                      const struct tile_keys *keys, size_t first, csvjet_error *error)
{
    size_t total = 0, longest_row = packing->longest_row;
    for (size_t i = 0; i < tile->count; i++) {
        total += tile->sizes[i];
        longest_row = MAX(longest_row, tile->sizes[i]);
    }
    packing->longest_row = longest_row;
    if (longest_row > UINT32_MAX)
        return fail(error, CSVJET_ERROR_DATA, "a row and its keys pass 4 GiB, too much to sort");
    uint8_t *row = csvjet_store_take(packing->store, total);
    if (!row)
        return fail_memory(error);
    /* Otherwise the scattered writes of each column would wait for their lines one by one. */
    for (size_t at = 0; at < MIN(total, MOST_FETCHED); at += CACHE_LINE)
        __builtin_prefetch(row + at, 1, 2);
    const size_t count = tile->count, start = fields_start(packing->layout);
    struct entry *entries = packing->entries + packing->count;
    size_t longest_key = packing->longest_key;
    for (size_t i = 0; i < count; row += tile->sizes[i++]) {
        const uint8_t *key = keys->starts[tile->picks[i] - first];
        const size_t size = (size_t)(keys->ends[tile->picks[i] - first] - key);
        memcpy(row, (uint32_t[]){(uint32_t)tile->sizes[i], (uint32_t)size}, ROW_HEADER);
        copy_text(row + ROW_HEADER, key, size);
        tile->fields[i] = row + size + start;
        entries[i] = (struct entry){word_of(key, size, 0), {row}};
        longest_key = MAX(longest_key, size);
    }
    packing->count += count;
    packing->longest_key = longest_key;
    return 0;
}

/* Writes the byte before the fields that says which kind of row they are in. */
static void mark_rows(const struct tile_to_pack *tile, const struct row_layout *layout,
                      bool are_sparse)
{
    for (size_t i = 0; layout->allows_sparse && i < tile->count; i++)
        tile->fields[i][-1] = are_sparse;
}

static void measure_full(struct tile_to_pack *tile, const struct row_layout *layout,
                         const struct ArrowArray *batch)
{
    for (size_t i = 0; i < tile->count; i++)
        tile->sizes[i] += layout->fixed_size;
    for (size_t c = 0; c < layout->kept; c++) {
        const struct row_field field = layout->fields[c];
        for (size_t i = 0; varies_in_size(&field) && i < tile->count; i++)
            tile->sizes[i] += text_at(batch->children[c], field.form, tile->picks[i]).size;
    }
}

static void pack_full(struct tile_to_pack *tile, const struct row_layout *layout,
                      const struct ArrowArray *batch)
{
    for (size_t i = 0; i < tile->count; i++)
        tile->texts[i] = tile->fields[i] + layout->fixed_size;
    for (size_t c = 0; c < layout->kept; c++) {
        pack_validity(tile, c, batch->children[c]->buffers[0]);
        pack_column(tile, layout->fields[c], batch->children[c]);
    }
}

/* The rows are sparse if `live` lists the batch's columns. */
static int pack_tile(struct packing *packing, const struct ArrowArray *batch, size_t first,
                     struct live_columns live, struct text *scratch, csvjet_error *error)
{
    const struct row_layout *layout = packing->layout;
    const size_t count = MIN(TILE_ROWS, (size_t)batch->length - first);
    const bool is_sparse = live.numbers;
    struct tile_keys keys;
    struct tile_to_pack tile;
    if (!csvjet_encode_keys(layout, batch, first, count, scratch, &keys))
        return fail_memory(error);
    pick_rows(&tile, packing, &keys, first, count);
    if (!tile.count)
        return 0;
    if (!is_sparse)
        measure_full(&tile, layout, batch);
    for (size_t i = 0; is_sparse && i < tile.count; i++)
        tile.sizes[i] += csvjet_pack_sparse(layout, live, batch, tile.picks[i], NULL);
    TRY(place_rows(&tile, packing, &keys, first, error));
    mark_rows(&tile, layout, is_sparse);
    if (!is_sparse)
        pack_full(&tile, layout, batch);
    for (size_t i = 0; is_sparse && i < tile.count; i++)
        csvjet_pack_sparse(layout, live, batch, tile.picks[i], tile.fields[i]);
    return 0;
}

int csvjet_pack_rows(struct packing *packing, const struct ArrowArray *batch, csvjet_error *error)
{
    struct live_columns live = {0};
    if (csvjet_sparse_size(packing->layout, batch) &&
        !csvjet_list_live_columns(&live, packing->layout, batch))
        return fail_memory(error);
    struct text scratch = {0};
    int status = 0;
    for (size_t first = 0; !status && first < (size_t)batch->length; first += TILE_ROWS)
        status = pack_tile(packing, batch, first, live, &scratch, error);
    csvjet_text_free(&scratch);
    free(live.numbers);
    return status;
}
