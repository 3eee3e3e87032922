/* Text that is on a device but not on the host.
 *
 * A GPU's claim is far larger than a core's cache. Read whole, it would go out to memory and be
 * fetched back by the link, which halves the rate of reading. So a lane relays it in pieces,
 * through the two halves of its pinned memory, and keeps none. The rare chunk whose text the host
 * turns out to need is read again. */
#include <string.h>

#include "scheduler/lanes.h"

bool csvjet_relays(const struct lane *lane, const struct claim *claim)
{
    const size_t piece_size = lane->pass->policy.piece_size;
    return lane->parser != lane->cpu && piece_size && claim->end - claim->begin > piece_size;
}

static void append_piece(struct chunk *chunk, const struct chunk *piece)
{
    chunk->size += piece->size;
    chunk->input_size += piece->input_size;
    chunk->end = MAX(chunk->end, piece->end);
    chunk->sequel = piece->sequel;
    chunk->sequel_size = piece->sequel_size;
    if (piece->sequel == SEQUEL_FAILURE)
        chunk->failure = piece->failure;
}

int csvjet_relay_range(struct lane *lane, const struct claim *claim, bool *is_sure, uint32_t *state,
                       uint64_t *effect, csvjet_error *error)
{
    struct splitter *splitter = &lane->splitter;
    struct worker *gpu = lane->opencl;
    struct chunk *chunk = &lane->chunk, piece;
    const size_t half = gpu->staging_size / 2, expected = (size_t)(claim->end - claim->begin);
    int status = 0;
    *chunk = (struct chunk){0};
    *effect = NO_EFFECT;
    for (uint64_t begin = claim->begin, end, own, side = 0; begin < claim->end; begin = end) {
        end = MIN(begin + lane->pass->policy.piece_size, claim->end);
        if (gpu->staging)
            csvjet_buffer_borrow(&splitter->buffer, gpu->staging + side * half, half);
        status = csvjet_read_range(splitter, begin, end, &own, error);
        if (status)
            break;
        if (begin == claim->begin && !*is_sure)
            *is_sure = csvjet_guess_state(splitter, begin, state);
        /* After trouble, the rest matters only for its effect. */
        if (!chunk->sequel) {
            csvjet_cut_range(splitter, begin, end, for_state(*effect, *state), own, &piece);
            csvjet_spent(&lane->timeline, DOING_SPLIT);
            gpu->send(gpu, piece.text, piece.size, chunk->size, expected);
            csvjet_spent(&lane->timeline, DOING_UPLOAD);
            append_piece(chunk, &piece);
            side ^= 1;
        }
        *effect = compose_effects(*effect, own);
    }
    gpu->send(gpu, NULL, 0, chunk->size, expected);
    csvjet_spent(&lane->timeline, DOING_UPLOAD);
    return status;
}

int csvjet_fetch_text(struct lane *lane, csvjet_error *error)
{
    struct chunk *chunk = &lane->chunk;
    if (chunk->text || !chunk->input_size)
        return 0;
    const struct source *source = &lane->splitter.input->source;
    const uint64_t begin = chunk->end - chunk->input_size;
    if (csvjet_is_padded_memory(source, begin, chunk->end)) {
        chunk->text = (uint8_t *)source->memory + begin;
        return 0;
    }
    const size_t size = (size_t)chunk->input_size, room = size + 1 + 2 * TEXT_PADDING;
    if (lane->fetched.size < room) {
        csvjet_block_free(&lane->fetched);
        lane->fetched = csvjet_pool_take(lane->pass->load->context->pool, room + size / 16);
    }
    if (!lane->fetched.data) {
        lane->fetched.size = 0;
        return fail_memory(error);
    }
    memset(lane->fetched.data, 0, TEXT_PADDING);
    chunk->text = lane->fetched.data + TEXT_PADDING;
    chunk->text[size] = '\n'; /* part of the chunk if the input lacks its last */
    TRY(csvjet_source_read_at(source, begin, chunk->text, size, error));
    csvjet_spent(&lane->timeline, DOING_READ);
    return 0;
}
