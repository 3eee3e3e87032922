#include "write/arrow/ipc_codes.h"

/* It is followed by the codes, the offsets of the texts, and the texts. */
struct column_heading {
    uint64_t description, text_count, size;
};

static void put_column(struct write_buffer *out, const struct write_cells *cells, size_t rows)
{
    static const char padding[sizeof(struct column_heading)];
    const size_t start = out->size, codes_size = rows * sizeof(int32_t);
    uint8_t *heading = csvjet_bytes_reserve(out, sizeof(struct column_heading) + codes_size);
    if (!heading)
        return;
    int32_t *codes = (int32_t *)(heading + sizeof(struct column_heading));
    const struct text_rows given = {cells->validity, cells->values, (const uint8_t *)cells->text,
                                    rows};
    struct dictionary distinct = {0};
    if (cells->is_all_null)
        memset(codes, 0, codes_size);
    else if (csvjet_dictionary_add(&distinct, given, codes, NULL, NULL))
        out->failed = true;
    out->size += sizeof(struct column_heading) + codes_size;
    const struct text_rows texts = csvjet_dictionary_rows(&distinct);
    csvjet_bytes_put(out, texts.offsets, (texts.count + 1) * sizeof *texts.offsets);
    csvjet_bytes_put(out, texts.data, (size_t)texts.offsets[texts.count]);
    csvjet_bytes_put(out, padding, -out->size % sizeof(uint64_t));
    if (!out->failed)
        *(struct column_heading *)(out->data + start) =
            (struct column_heading){.text_count = texts.count, .size = out->size - start};
    csvjet_dictionary_free(&distinct);
}

void csvjet_ipc_make_codes(struct write_piece *piece, const struct write_table *table,
                           const struct write_cells *cells)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].is_category)
            put_column(&piece->codes, &cells[i], piece->rows);
}

struct ipc_codes csvjet_ipc_next_codes(const struct write_piece *piece, size_t *position)
{
    struct column_heading *heading = (struct column_heading *)(piece->codes.data + *position);
    int32_t *codes = (int32_t *)(heading + 1), *offsets = codes + piece->rows;
    const size_t count = (size_t)heading->text_count;
    *position += heading->size;
    return (struct ipc_codes){&heading->description,
                              codes,
                              {NULL, offsets, (const uint8_t *)(offsets + count + 1), count}};
}

int csvjet_ipc_renumber(struct ipc_codes column, size_t rows, struct dictionary *dictionary,
                        struct write_buffer *scratch)
{
    if (!column.texts.count)
        return 0;
    int32_t *new_codes =
        (int32_t *)csvjet_bytes_reserve(scratch, column.texts.count * sizeof(int32_t));
    if (!new_codes)
        return CSVJET_ERROR_MEMORY;
    TRY(csvjet_dictionary_add(dictionary, column.texts, new_codes, NULL, NULL));
    for (size_t row = 0; row < rows; row++)
        column.codes[row] = new_codes[column.codes[row]];
    return 0;
}
