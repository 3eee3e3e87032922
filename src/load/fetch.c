/* Reading a chunk's text again, where only a device has it and the host needs some after all. */
#include <string.h>

#include "load/lanes.h"

enum {
    /* What is read at first of a record whose end is not known. */
    USUAL_RECORD_ROOM = 16 << 10
};

/* The first `size` bytes of the chunk's input. */
static int read_again(struct lane *lane, size_t size, uint8_t **text, csvjet_error *error)
{
    const struct chunk *chunk = &lane->chunk;
    const struct source *source = &lane->splitter.input->source;
    const uint64_t begin = chunk->end - chunk->input_size;
    if (csvjet_is_padded_memory(source, begin, chunk->end)) {
        *text = (uint8_t *)source->memory + begin;
        return 0;
    }
    const size_t room = size + 1 + 2 * TEXT_PADDING;
    if (lane->fetched.size < room) {
        csvjet_block_free(&lane->fetched);
        lane->fetched = csvjet_pool_take(lane->pass->load->run->context->pool, room + size / 16);
    }
    if (!lane->fetched.data) {
        lane->fetched.size = 0;
        return fail_memory(error);
    }
    memset(lane->fetched.data, 0, TEXT_PADDING);
    *text = lane->fetched.data + TEXT_PADDING;
    (*text)[size] = '\n'; /* part of the chunk only if the input lacks a final line end */
    TRY(csvjet_source_read_at(source, begin, *text, size, error));
    csvjet_spent(&lane->timeline, DOING_READ);
    return 0;
}

int csvjet_fetch_text(struct lane *lane, csvjet_error *error)
{
    struct chunk *chunk = &lane->chunk;
    return chunk->text || !chunk->input_size
               ? 0
               : read_again(lane, (size_t)chunk->input_size, &chunk->text, error);
}

int csvjet_fetch_misfits(struct lane *lane, struct cursor *text, csvjet_error *error)
{
    const struct chunk *chunk = &lane->chunk;
    size_t last = 0;
    bool has_misfits = false;
    for (size_t i = 0; i < lane->plan.column_count; i++) {
        const struct findings *found = &lane->parsed.findings[i];
        has_misfits |= found->misfits != 0;
        last = found->misfits ? MAX(last, found->first_misfit) : last;
    }
    *text = (struct cursor){0};
    if (!has_misfits)
        return 0;
    for (size_t room = USUAL_RECORD_ROOM; !chunk->text && last + room < chunk->input_size;
         room *= 8) {
        uint8_t *start;
        TRY(read_again(lane, last + room, &start, error));
        *text = (struct cursor){start, start + last + room};
        struct cursor rest = from_record_at(&lane->plan.grammar, *text, last);
        if (csvjet_next_record(&lane->plan.grammar, &rest, 0, &lane->record) && rest.at < rest.end)
            return 0;
    }
    TRY(csvjet_fetch_text(lane, error));
    *text = (struct cursor){chunk->text, chunk->text + chunk->size};
    return 0;
}
