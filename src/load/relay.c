/* Relaying: uploading a claim to a GPU without keeping its text on the host.
 *
 * A GPU's claim is far larger than a core's cache. If it were read whole, it would spill to main
 * memory and be fetched from there for the upload, which halves the rate of reading. So a lane
 * reads and uploads it in small pieces, alternating between the two halves of its pinned memory. In
 * the rare case that the host needs a chunk's text after all, it reads the text again. */
#include "load/lanes.h"

enum {
    /* How far a piece's last record is followed past the piece's end before the rest of it is sent
     * separately. What is read by then must fit in PIECE_MARGIN (policy.c). */
    PATIENCE = 24 << 10
};

bool csvjet_relays(const struct lane *lane, const struct claim *claim)
{
    const size_t piece_size = lane->pass->policy.piece_size;
    return lane->parser != lane->cpu && piece_size && claim->end - claim->begin > piece_size;
}

struct relay {
    struct lane *lane;
    size_t expected; /* the chunk's size, not counting the overhang of its last record */
    size_t side;     /* the half of the pinned memory that no upload is reading */
};

static void take_free_half(const struct relay *relay)
{
    const struct worker *gpu = relay->lane->opencl;
    const size_t half = gpu->staging_size / 2;
    if (gpu->staging)
        csvjet_buffer_borrow(&relay->lane->splitter.buffer, gpu->staging + relay->side * half,
                             half);
}

static void send_piece(struct relay *relay, const struct chunk *piece)
{
    struct lane *lane = relay->lane;
    struct chunk *chunk = &lane->chunk;
    csvjet_spent(&lane->timeline, DOING_SPLIT);
    lane->opencl->send(lane->opencl, piece->text, piece->size, chunk->size, relay->expected);
    csvjet_spent(&lane->timeline, DOING_UPLOAD);
    relay->side ^= 1;
    chunk->size += piece->size;
    chunk->input_size += piece->input_size;
    chunk->end = MAX(chunk->end, piece->end);
    chunk->sequel = piece->sequel;
    chunk->sequel_size = piece->sequel_size;
    if (piece->sequel == SEQUEL_FAILURE)
        chunk->failure = piece->failure;
}

/* Sends a piece, and then the rest of its last record if that is unfinished. Returns false, with
 * the chunk as it was, if the record cannot be read to its end or may be over max-record-size. */
static bool send_records(struct relay *relay, struct chunk *piece)
{
    struct lane *lane = relay->lane;
    struct chunk *chunk = &lane->chunk;
    const uint64_t size_before = chunk->size, end_before = chunk->end;
    send_piece(relay, piece);
    while (piece->sequel == SEQUEL_UNFINISHED) {
        take_free_half(relay);
        csvjet_cut_onward(&lane->splitter, lane->pass->policy.piece_size, piece);
        if (!piece->size ||
            chunk->size + piece->size - size_before > lane->splitter.max_record_size) {
            *chunk = (struct chunk){
                .size = (size_t)size_before, .input_size = size_before, .end = end_before};
            return false;
        }
        send_piece(relay, piece);
    }
    return true;
}

static int read_piece(struct relay *relay, uint64_t begin, uint64_t end, uint64_t *effect,
                      csvjet_error *error)
{
    take_free_half(relay);
    return csvjet_read_range(&relay->lane->splitter, begin, end, effect, error);
}

/* Cuts and sends the piece that has just been read. If its last record cannot be sent bit by bit,
 * the piece is read again and cut with that record whole, which also finds what is wrong. */
static int cut_and_send(struct relay *relay, uint64_t begin, uint64_t end, uint32_t state,
                        uint64_t effect, csvjet_error *error)
{
    struct splitter *splitter = &relay->lane->splitter;
    struct chunk piece;
    splitter->patience = MIN(relay->lane->pass->policy.piece_size, PATIENCE);
    csvjet_cut_range(splitter, begin, end, state, effect, &piece);
    splitter->patience = 0;
    if (send_records(relay, &piece))
        return 0;
    TRY(read_piece(relay, begin, end, &effect, error));
    csvjet_cut_range(splitter, begin, end, state, effect, &piece);
    send_piece(relay, &piece);
    return 0;
}

int csvjet_relay_range(struct lane *lane, const struct claim *claim, bool *is_sure, uint32_t *state,
                       uint64_t *effect, csvjet_error *error)
{
    struct relay relay = {lane, (size_t)(claim->end - claim->begin), 0};
    int status = 0;
    lane->chunk = (struct chunk){0};
    *effect = NO_EFFECT;
    for (uint64_t begin = claim->begin, end; !status && begin < claim->end; begin = end) {
        uint64_t own = NO_EFFECT;
        end = MIN(begin + lane->pass->policy.piece_size, claim->end);
        status = read_piece(&relay, begin, end, &own, error);
        if (!status && begin == claim->begin && !*is_sure)
            *is_sure = csvjet_guess_state(&lane->splitter, begin, state);
        /* A piece that lies inside a record already sent, or that follows a bad sequel, is needed
         * only for its effect. */
        if (!status && !lane->chunk.sequel && end > lane->chunk.end)
            status = cut_and_send(&relay, begin, end, for_state(*effect, *state), own, error);
        *effect = compose_effects(*effect, own);
    }
    lane->opencl->send(lane->opencl, NULL, 0, lane->chunk.size, relay.expected);
    csvjet_spent(&lane->timeline, DOING_UPLOAD);
    return status;
}
