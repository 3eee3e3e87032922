#include "write/arrow/ipc_message.h"

#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "buffers are written as they are");

enum {
    MESSAGE_VERSION,
    MESSAGE_HEADER_TAG,
    MESSAGE_HEADER,
    MESSAGE_BODY_SIZE,
    MESSAGE_END
};
enum {
    BATCH_LENGTH,
    BATCH_NODES,
    BATCH_BUFFERS,
    BATCH_COMPRESSION,
    BATCH_VARIADIC_COUNTS,
    BATCH_END
};
enum {
    DICTIONARY_ID,
    DICTIONARY_BATCH,
    DICTIONARY_END
};
enum {
    HEADER_SCHEMA = 1,
    HEADER_DICTIONARY = 2,
    HEADER_BATCH = 3
};
enum {
    COMPRESSION_CODEC,
    COMPRESSION_END
};
enum {
    COMPRESSED_WITH_ZSTD = 1
};
static uint64_t align_up(uint64_t size, unsigned alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

void csvjet_ipc_put_message(struct write_buffer *out, const struct flatbuffer *builder,
                            uint64_t position)
{
    const uint64_t start = position + 2 * PREFIX;
    const size_t size = align_up(start + builder->size, ALIGNMENT) - start;
    put_size(out, size);
    put_metadata(out, builder);
    put_zeros(out, size - builder->size);
}

static struct flatbuffer_table begin_message(struct flatbuffer *builder, unsigned header_tag)
{
    struct flatbuffer_table message =
        csvjet_flatbuffer_add_table(builder, csvjet_flatbuffer_begin(builder), MESSAGE_END);
    csvjet_flatbuffer_set(builder, message, MESSAGE_VERSION, METADATA_V5);
    csvjet_flatbuffer_set(builder, message, MESSAGE_HEADER_TAG, header_tag);
    return message;
}

/* A batch's message in the making. The metadata has its final size from the start, so the body is
 * written in its place behind it, and the metadata is filled in on the way. */
struct ipc_batch {
    struct flatbuffer builder;
    struct flatbuffer_table message;
    size_t next_node, next_buffer, next_variadic; /* positions in the builder */
    struct write_buffer *out;
    size_t start, body_start, rows;
    struct codec_choice codec;
    struct write_encoder *encoder;
};

static void begin_batch(struct ipc_batch *batch, size_t link, const struct write_column *columns,
                        size_t count)
{
    struct flatbuffer *builder = &batch->builder;
    size_t buffers = 0, views = 0;
    for (const struct write_column *column = columns; column < columns + count; column++) {
        const bool has_text = column_has_lengths(column) && !column->is_category;
        buffers += column->kind == COLUMN_NULL ? 0 : 2 + has_text;
        views += column_has_views(column);
    }
    const struct flatbuffer_table header = csvjet_flatbuffer_add_table(builder, link, BATCH_END);
    csvjet_flatbuffer_set(builder, header, BATCH_LENGTH, batch->rows);
    batch->next_node = add_words(builder, header, BATCH_NODES, count, 2);
    batch->next_buffer = add_words(builder, header, BATCH_BUFFERS, buffers, 2);
    if (views)
        batch->next_variadic = add_words(builder, header, BATCH_VARIADIC_COUNTS, views, 1);
    if (batch->codec.kind) {
        const struct flatbuffer_table compression = csvjet_flatbuffer_add_table(
            builder, csvjet_flatbuffer_field(builder, header, BATCH_COMPRESSION), COMPRESSION_END);
        csvjet_flatbuffer_set(builder, compression, COMPRESSION_CODEC, COMPRESSED_WITH_ZSTD);
    }
    batch->start = batch->out->size;
    csvjet_ipc_put_message(batch->out, builder, 0);
    batch->body_start = batch->out->size;
}

size_t csvjet_ipc_put_buffer(struct write_buffer *out, struct write_encoder *encoder,
                             struct codec_choice codec, const void *data, uint64_t size)
{
    const size_t start = out->size;
    if (size && codec.kind)
        csvjet_bytes_put(out, &size, sizeof size);
    if (size)
        csvjet_compress(&encoder->codec, codec, data, size, out);
    size = out->size - start;
    put_zeros(out, align_up(size, ALIGNMENT) - size);
    return size;
}

static void add_buffer(struct ipc_batch *batch, const void *data, uint64_t size)
{
    const size_t start = batch->out->size - batch->body_start;
    size = csvjet_ipc_put_buffer(batch->out, batch->encoder, batch->codec, data, size);
    batch->next_buffer = csvjet_flatbuffer_store(&batch->builder, batch->next_buffer, start);
    batch->next_buffer = csvjet_flatbuffer_store(&batch->builder, batch->next_buffer, size);
}

/* Memory for a buffer that the cells do not have in that form; NULL if there is none. */
static uint8_t *zeroed_scratch(struct ipc_batch *batch, size_t size)
{
    uint8_t *scratch = csvjet_bytes_reserve(&batch->encoder->scratch[0], size);
    batch->out->failed |= !scratch;
    return scratch ? memset(scratch, 0, size) : NULL;
}

static void add_zeros(struct ipc_batch *batch, size_t size)
{
    const uint8_t *zeros = zeroed_scratch(batch, size);
    add_buffer(batch, zeros, zeros ? size : 0);
}

/* Builds the offsets or views of the column's own layout, with the text starting at 0. */
static void add_text(struct ipc_batch *batch, const struct write_column *column,
                     const struct write_cells *cells)
{
    const size_t rows = batch->rows, width = column->width;
    const size_t size = column_has_views(column) ? rows * width : (rows + 1) * width;
    if (cells->is_all_null) {
        add_zeros(batch, size);
        add_buffer(batch, NULL, 0);
        return;
    }
    const size_t origin = cell_offset(cells, 0);
    const bool is_ready = width == WIDTH_OF_OFFSETS && !origin;
    uint8_t *slots = is_ready ? NULL : zeroed_scratch(batch, size);
    for (size_t row = 0; slots && row < rows; row++) {
        const struct cell_text text = text_of_cell(cells, row);
        const size_t start = text.data - cells->text - origin;
        uint8_t *slot = slots + row * width;
        if (width != WIDTH_OF_VIEWS) {
            store32(slot + width, start + text.size);
        } else if (text.size <= VIEW_INLINE_MAX) {
            store32(slot, text.size);
            memcpy(slot + 4, text.data, text.size);
        } else {
            store32(slot, text.size);
            memcpy(slot + 4, text.data, 4);
            store32(slot + 12, start);
        }
    }
    add_buffer(batch, is_ready ? cells->values : slots, is_ready || slots ? size : 0);
    add_buffer(batch, cells->text + origin, cell_offset(cells, rows) - origin);
}

/* Of a category, it leaves the codes to the caller. */
static void add_column(struct ipc_batch *batch, const struct write_column *column,
                       const struct write_cells *cells)
{
    batch->next_node = csvjet_flatbuffer_store(&batch->builder, batch->next_node, batch->rows);
    batch->next_node =
        csvjet_flatbuffer_store(&batch->builder, batch->next_node, cells->null_count);
    if (column->kind == COLUMN_NULL)
        return;
    if (column_has_views(column))
        batch->next_variadic = csvjet_flatbuffer_store(&batch->builder, batch->next_variadic, 1);
    const size_t bitmap_size = (batch->rows + 7) / 8;
    if (cells->is_all_null)
        add_zeros(batch, bitmap_size);
    else
        add_buffer(batch, cells->validity, cells->validity ? bitmap_size : 0);

    if (column->is_category)
        return;
    if (column_has_lengths(column))
        add_text(batch, column, cells);
    else if (cells->is_all_null)
        add_zeros(batch, size_of_values(column, batch->rows));
    else
        add_buffer(batch, cells->values, size_of_values(column, batch->rows));
}

/* A message starts just after a marker that lies at a multiple of ALIGNMENT, and ends so too. */
static void end_batch(struct ipc_batch *batch)
{
    struct write_buffer *out = batch->out;
    csvjet_flatbuffer_set(&batch->builder, batch->message, MESSAGE_BODY_SIZE,
                          out->size - batch->body_start);
    announce_message(out);
    if (!out->failed)
        memcpy(out->data + batch->start + PREFIX, batch->builder.data, batch->builder.size);
    free(batch->builder.data);
}

void csvjet_ipc_put_dictionary(const struct write_job *job, struct write_encoder *encoder,
                               size_t column, struct text_rows texts, struct write_buffer *out)
{
    static const struct write_column values = {.kind = COLUMN_STRING, .width = WIDTH_OF_OFFSETS};
    struct ipc_batch batch = {
        .out = out, .rows = texts.count, .codec = job->table.choices.codec, .encoder = encoder};
    struct flatbuffer *builder = &batch.builder;
    batch.message = begin_message(builder, HEADER_DICTIONARY);
    const struct flatbuffer_table header = csvjet_flatbuffer_add_table(
        builder, csvjet_flatbuffer_field(builder, batch.message, MESSAGE_HEADER), DICTIONARY_END);
    csvjet_flatbuffer_set(builder, header, DICTIONARY_ID, column);
    begin_batch(&batch, csvjet_flatbuffer_field(builder, header, DICTIONARY_BATCH), &values, 1);
    add_column(&batch, &values,
               &(struct write_cells){.values = texts.offsets, .text = (const char *)texts.data});
    end_batch(&batch);
}

void csvjet_ipc_put_rows(const struct write_job *job, struct write_encoder *encoder,
                         struct write_piece *piece, bool defers_codes)
{
    const struct write_table *table = &job->table;
    struct ipc_batch batch = {.out = &piece->bytes,
                              .rows = piece->rows,
                              .codec = table->choices.codec,
                              .encoder = encoder};
    batch.message = begin_message(&batch.builder, HEADER_BATCH);
    begin_batch(&batch, csvjet_flatbuffer_field(&batch.builder, batch.message, MESSAGE_HEADER),
                table->columns, table->column_count);
    for (size_t i = 0, position = 0; i < table->column_count; i++) {
        add_column(&batch, &table->columns[i], &encoder->cells[i]);
        if (!table->columns[i].is_category)
            continue;
        const struct ipc_codes column = csvjet_ipc_next_codes(piece, &position);
        *column.description = batch.next_buffer;
        add_buffer(&batch, column.codes, defers_codes ? 0 : piece->rows * sizeof *column.codes);
    }
    piece->body_size_place =
        csvjet_flatbuffer_field(&batch.builder, batch.message, MESSAGE_BODY_SIZE);
    end_batch(&batch);
}

void csvjet_ipc_build_schema_message(struct flatbuffer *builder, const struct write_column *columns,
                                     size_t column_count)
{
    struct flatbuffer_table message = begin_message(builder, HEADER_SCHEMA);
    csvjet_ipc_add_schema(builder, csvjet_flatbuffer_field(builder, message, MESSAGE_HEADER),
                          columns, column_count);
}
