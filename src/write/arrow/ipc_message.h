/* The messages of Arrow IPC, each of metadata and then a body. Numbers are those of Arrow's
 * format/Message.fbs. */
#ifndef CSVJET_WRITE_IPC_MESSAGE_H
#define CSVJET_WRITE_IPC_MESSAGE_H

#include "write/arrow/ipc_codes.h"
#include "write/arrow/ipc_schema.h"

enum {
    METADATA_V5 = 4
};

enum {
    ALIGNMENT = 64, /* as Arrow recommends, so that a mapped file is fit for SIMD */
    WORD = 8,
    PREFIX = 4 /* the size of a marker, and of the size that follows it */
};

static inline void put_zeros(struct write_buffer *out, size_t size)
{
    uint8_t *at = csvjet_bytes_reserve(out, size);
    if (at) {
        memset(at, 0, size);
        out->size += size;
    }
}

static inline void put_size(struct write_buffer *out, uint32_t size)
{
    csvjet_bytes_put(out, &size, sizeof size);
}

/* Every message starts with this marker and then its size, and so does the mark at the stream's
 * end, whose size is 0. Readers take a stream that stops between two messages for a complete one.
 * So each marker goes out early, with the message before it: if the load then fails, or the process
 * is killed, the reader finds half a message and fails too. */
static inline void announce_message(struct write_buffer *out)
{
    put_size(out, UINT32_MAX);
}

static inline void put_metadata(struct write_buffer *out, const struct flatbuffer *builder)
{
    out->failed |= builder->failed;
    csvjet_bytes_put(out, builder->data, builder->size);
}

static inline size_t add_words(struct flatbuffer *builder, struct flatbuffer_table table,
                               unsigned field, size_t count, size_t words_each)
{
    return csvjet_flatbuffer_add_vector(builder, csvjet_flatbuffer_field(builder, table, field),
                                        count, words_each * WORD);
}

/* Follows a marker at `position` in the file. The metadata is padded so that the body is aligned.
 */
void csvjet_ipc_put_message(struct write_buffer *out, const struct flatbuffer *builder,
                            uint64_t position);

/* Returns its size without the padding. A compressed buffer starts with its uncompressed size. */
size_t csvjet_ipc_put_buffer(struct write_buffer *out, struct write_encoder *encoder,
                             struct codec_choice codec, const void *data, uint64_t size);

/* A dictionary's id is the number of its column. */
void csvjet_ipc_put_dictionary(const struct write_job *job, struct write_encoder *encoder,
                               size_t column, struct text_rows texts, struct write_buffer *out);

/* With `defers_codes`, the buffers of codes are left empty, for the commit to append. */
void csvjet_ipc_put_rows(const struct write_job *job, struct write_encoder *encoder,
                         struct write_piece *piece, bool defers_codes);

#endif
