/* A checksum comes after its text, so damage to a compressed file often shows first as a bad
 * record, whose advice would mislead. */
#include <stdlib.h>
#include <string.h>

#include "api/reader.h"

enum {
    MOST_TEXT = 1 << 30, /* keeps the error quick */
    STEP = 256 << 10
};

/* What precedes a cut is sound, so only corruption can be the cause, and not truncation. */
static bool finds_corruption(struct source *source, csvjet_error *error)
{
    struct stream *stream;
    uint8_t *scratch = malloc(STEP);
    if (!scratch)
        return false;
    int status = csvjet_source_decode(source, &stream, error);
    for (size_t count = 1, total = 0;
         !status && count && total < MOST_TEXT && !atomic_load(source->commons->interrupted);
         total += count)
        status = stream->read(stream, scratch, STEP, &count, error);
    bool is_corrupt = false;
    for (struct stream *layer = stream; layer; layer = layer->inner)
        is_corrupt |= atomic_load(&layer->is_corrupt);
    csvjet_stream_close(stream);
    free(scratch);
    return status && is_corrupt;
}

void csvjet_blame_damage(struct load *load, csvjet_error *error)
{
    for (size_t i = 0; error->line && i < load->input_count; i++) {
        struct source *source = &load->inputs[i].source;
        if (strcmp(source->name, error->file) != 0)
            continue;
        csvjet_error found;
        const bool is_packed = source->compression || source->kind->stream;
        if (is_packed && !source->is_pipe && !is_downloaded(source) &&
            source->raw_size < MOST_TEXT / 2 && finds_corruption(source, &found))
            *error = found;
        return;
    }
}
