/* Arrow IPC. A stream is a series of messages; a file is
 * a stream between two magic strings, with an index of its batches at the end. Each piece is one
 * batch. Numbers are those of Arrow's format/File.fbs.
 *
 * In a stream, each batch follows its own dictionaries. A file may have only one for each column,
 * so its pieces get their final codes when they are committed, and the dictionaries come last. */
#include <errno.h>
#include <stdlib.h>

#include "write/arrow/ipc_message.h"

enum {
    FOOTER_VERSION,
    FOOTER_SCHEMA,
    FOOTER_DICTIONARIES,
    FOOTER_BATCHES,
    FOOTER_END
};

static const char magic[] = "ARROW1";

/* Where a batch lies in the file. */
struct ipc_block {
    uint64_t offset, metadata_size, body_size;
};

struct ipc_file {
    struct write_buffer blocks;      /* each a struct ipc_block */
    struct dictionary *dictionaries; /* by column; NULL if there are no categories */
};

static void encode_for_stream(const struct write_job *job, struct write_encoder *encoder,
                              struct write_piece *piece)
{
    csvjet_ipc_make_codes(piece, &job->table, encoder->cells);
    if (piece->codes.failed)
        return;
    for (size_t i = 0, position = 0; i < job->table.column_count; i++)
        if (job->table.columns[i].is_category)
            csvjet_ipc_put_dictionary(job, encoder, i,
                                      csvjet_ipc_next_codes(piece, &position).texts, &piece->bytes);
    csvjet_ipc_put_rows(job, encoder, piece, false);
}

static void encode_for_file(const struct write_job *job, struct write_encoder *encoder,
                            struct write_piece *piece)
{
    csvjet_ipc_make_codes(piece, &job->table, encoder->cells);
    if (!piece->codes.failed)
        csvjet_ipc_put_rows(job, encoder, piece, true);
}

static void begin_stream(struct write_job *job, struct write_file *file)
{
    struct flatbuffer builder = {0};
    const uint64_t position = file_position(file);
    csvjet_ipc_build_schema_message(&builder, job->table.columns, job->table.column_count);
    announce_message(&file->pending);
    csvjet_ipc_put_message(&file->pending, &builder, position);
    announce_message(&file->pending);
    free(builder.data);
}

static void commit_to_stream(struct write_job *job, struct write_file *file,
                             struct write_piece *piece)
{
    csvjet_output_give(job->output, file, &piece->bytes);
}

static void end_stream(struct write_job *job, struct write_file *file)
{
    (void)job;
    put_size(&file->pending, 0);
}

static void begin_file(struct write_job *job, struct write_file *file)
{
    csvjet_bytes_put(&file->pending, magic, strlen(magic));
    put_zeros(&file->pending, WORD - strlen(magic));
    begin_stream(job, file);
    struct ipc_file *state = file->state;
    for (size_t i = 0; !state->dictionaries && i < job->table.column_count; i++)
        if (job->table.columns[i].is_category &&
            !(state->dictionaries = calloc(job->table.column_count, sizeof *state->dictionaries)))
            file->pending.failed = true;
}

/* `position` is that of `message` in the file, after its marker. */
static void add_block(struct write_buffer *blocks, uint64_t position, const uint8_t *message,
                      size_t size)
{
    const uint64_t metadata_size = 2 * PREFIX + load32(message);
    const struct ipc_block block = {position - PREFIX, metadata_size, size - metadata_size};
    csvjet_bytes_put(blocks, &block, sizeof block);
}

static void refuse_categories(struct write_job *job, const struct write_file *file, size_t column,
                              int status)
{
    if (status == CSVJET_ERROR_MEMORY) {
        output_fail(job->output, ENOMEM);
        return;
    }
    job->encoder->refusal =
        (struct write_refusal){.is_set = true,
                               .row = file->rows + 1,
                               .column = column,
                               .reason = "from about here its categories have over 2 GiB of text; "
                                         "declare it string, or write arrows"};
}

/* Appends to the body of the piece's message the codes that the file's dictionaries give. */
static bool add_final_codes(struct write_job *job, struct write_file *file,
                            struct write_piece *piece)
{
    struct dictionary *dictionaries = ((struct ipc_file *)file->state)->dictionaries;
    struct write_buffer *out = &piece->bytes;
    const size_t body_start = PREFIX + load32(out->data);
    out->size -= PREFIX; /* the next message's marker */
    for (size_t i = 0, position = 0; !out->failed && i < job->table.column_count; i++) {
        if (!job->table.columns[i].is_category)
            continue;
        const struct ipc_codes column = csvjet_ipc_next_codes(piece, &position);
        const int status =
            csvjet_ipc_renumber(column, piece->rows, &dictionaries[i], job->encoder->scratch);
        if (status) {
            refuse_categories(job, file, i, status);
            return false;
        }
        const size_t start = out->size;
        const size_t size = csvjet_ipc_put_buffer(out, job->encoder, job->table.choices.codec,
                                                  column.codes, piece->rows * sizeof *column.codes);
        store64(out->data + PREFIX + *column.description, start - body_start);
        store64(out->data + PREFIX + *column.description + WORD, size);
    }
    store64(out->data + PREFIX + piece->body_size_place, out->size - body_start);
    announce_message(out);
    if (out->failed)
        output_fail(job->output, ENOMEM);
    return !out->failed;
}

static void commit_to_file(struct write_job *job, struct write_file *file,
                           struct write_piece *piece)
{
    struct ipc_file *state = file->state;
    if (state->dictionaries && !add_final_codes(job, file, piece))
        return;
    add_block(&state->blocks, file_position(file), piece->bytes.data, piece->bytes.size);
    file->held = state->blocks.capacity;
    for (size_t i = 0; state->dictionaries && i < job->table.column_count; i++)
        file->held += csvjet_dictionary_memory(&state->dictionaries[i]);
    commit_to_stream(job, file, piece);
}

static void put_dictionaries(struct write_job *job, struct write_file *file,
                             struct write_buffer *blocks)
{
    const struct dictionary *dictionaries = ((struct ipc_file *)file->state)->dictionaries;
    struct write_buffer *out = &file->pending;
    for (size_t i = 0; dictionaries && i < job->table.column_count; i++) {
        if (!job->table.columns[i].is_category)
            continue;
        const uint64_t position = file_position(file);
        const size_t start = out->size;
        csvjet_ipc_put_dictionary(job, job->encoder, i, csvjet_dictionary_rows(&dictionaries[i]),
                                  out);
        if (!out->failed)
            add_block(blocks, position, out->data + start, out->size - start);
    }
}

static void list_blocks(struct flatbuffer *builder, struct flatbuffer_table footer, unsigned field,
                        const struct write_buffer *blocks)
{
    builder->failed |= blocks->failed;
    size_t word = add_words(builder, footer, field, blocks->size / sizeof(struct ipc_block), 3);
    for (size_t done = 0; done < blocks->size; done += WORD)
        word = csvjet_flatbuffer_store(builder, word, load64(blocks->data + done));
}

static void end_file(struct write_job *job, struct write_file *file)
{
    struct write_buffer dictionary_blocks = {0};
    put_dictionaries(job, file, &dictionary_blocks);
    struct flatbuffer builder = {0};
    const struct flatbuffer_table footer =
        csvjet_flatbuffer_add_table(&builder, csvjet_flatbuffer_begin(&builder), FOOTER_END);
    csvjet_flatbuffer_set(&builder, footer, FOOTER_VERSION, METADATA_V5);
    csvjet_ipc_add_schema(&builder, csvjet_flatbuffer_field(&builder, footer, FOOTER_SCHEMA),
                          job->table.columns, job->table.column_count);
    list_blocks(&builder, footer, FOOTER_DICTIONARIES, &dictionary_blocks);
    list_blocks(&builder, footer, FOOTER_BATCHES, &((struct ipc_file *)file->state)->blocks);
    csvjet_bytes_free(&dictionary_blocks);

    end_stream(job, file);
    put_metadata(&file->pending, &builder);
    put_size(&file->pending, builder.size);
    csvjet_bytes_put(&file->pending, magic, strlen(magic));
    free(builder.data);
}

static void release_file(struct write_job *job, struct write_file *file)
{
    struct ipc_file *state = file->state;
    for (size_t i = 0; state->dictionaries && i < job->table.column_count; i++)
        csvjet_dictionary_free(&state->dictionaries[i]);
    free(state->dictionaries);
    csvjet_bytes_free(&state->blocks);
}

const struct write_format csvjet_arrow_file_format = {
    .name = "arrow",
    .alias = "feather",
    .family = FAMILY_ARROW,
    .file_state_size = sizeof(struct ipc_file),
    .encode = encode_for_file,
    .begin = begin_file,
    .commit = commit_to_file,
    .end = end_file,
    .release_file = release_file,
};

const struct write_format csvjet_arrow_stream_format = {
    .name = "arrows",
    .family = FAMILY_ARROW,
    .file_state_size = sizeof(struct ipc_file),
    .encode = encode_for_stream,
    .begin = begin_stream,
    .commit = commit_to_stream,
    .end = end_stream,
    .release_file = release_file,
};
