/* The cursor that lanes claim from, and the steps that they must take in file order. */
#include "load/lanes.h"
#include "schema/automaton.h"

/* While only a few lanes work, few results may wait, since each holds an arena of the GPU's. */
static size_t most_claims_open(const struct pass *pass)
{
    const size_t few = MIN(pass->working_lanes + 2, pass->slot_count);
    return pass->working_lanes < pass->policy.lanes ? few : pass->slot_count;
}

static bool wait_for_room(struct pass *pass)
{
    pthread_mutex_lock(&pass->lock);
    while (!pass->is_stopping && pass->claimed - pass->delivered >= most_claims_open(pass))
        pthread_cond_wait(&pass->room_made, &pass->lock);
    bool has_room = !pass->is_stopping;
    pthread_mutex_unlock(&pass->lock);
    return has_room;
}

static void next_input(struct pass *pass)
{
    csvjet_sequence_close(&pass->sequence);
    pass->input++;
    pass->position = 0;
}

static int take_records(struct lane *lane, const struct claim *claim, size_t *size,
                        csvjet_error *error)
{
    struct pass *pass = lane->pass;
    if (!pass->policy.pump_threads)
        return lane->parser->take_records(lane->parser, &lane->grammar,
                                          &lane->splitter.input->source, claim->begin, size, error);
    if (!pass->pump)
        TRY(csvjet_pump_start(pass, lane->parser, error));
    return csvjet_pump_take_records(lane, claim, size, error);
}

/* Lets the device find where the claim's last whole record ends. For text that is on the device, or
 * pumped or pinned and bound for it, that is faster than reading the text on the host. Claims are
 * then cut one after another, and the host cuts only if no record ends within the claim. Returns
 * the position after the cut, or UINT64_MAX if the input can be read no further. */
static uint64_t cut_on_device(struct lane *lane, const struct claim *claim)
{
    struct splitter *splitter = &lane->splitter;
    struct chunk *chunk = &lane->chunk;
    size_t size = (size_t)MIN(claim->end - claim->begin, splitter->max_record_size);
    /* If the host must cut, give it a range of some size, or each of a run of empty lines would
     * take a claim. */
    const uint64_t host_end = MIN(claim->end, claim->begin + lane->pass->policy.cpu_claim);
    uint64_t effect;
    *chunk = (struct chunk){.sequel = SEQUEL_FAILURE};
    if (take_records(lane, claim, &size, &chunk->failure))
        return UINT64_MAX;
    csvjet_spent(&lane->timeline, DOING_UPLOAD);
    if (size)
        *chunk = (struct chunk){.size = size, .input_size = size, .end = claim->begin + size};
    else if (!csvjet_read_range(splitter, claim->begin, host_end, &effect, &chunk->failure))
        csvjet_cut_range(splitter, claim->begin, host_end, AT_RECORD_START, effect, chunk);
    return chunk->sequel ? UINT64_MAX : chunk->end;
}

/* Lets the shared input's decoder work ahead on threads of its own. It does so from the second
 * claim on, and not for the few megabytes that give a stream its types, since a decoder that has
 * spread cannot wait for the next pass. */
static void spread_decoder(struct pass *pass, uint64_t end)
{
    struct sequence *sequence = &pass->sequence;
    const bool is_brief = pass->goal.is_rehearsal && pass->goal.ends && end <= INFERENCE_BYTES;
    if (!sequence->stream || sequence->is_spread || pass->policy.decoder_threads < 2 || is_brief)
        return;
    csvjet_stream_spread(sequence->stream, pass->policy.decoder_threads,
                         pass->policy.decoder_memory);
    sequence->is_spread = true;
}

/* Makes `claim` the next `size` bytes or so, moving on to the next input if this one is used up.
 * False if no input is left. */
static bool move_cursor(struct lane *lane, size_t size, struct claim *claim)
{
    struct pass *pass = lane->pass;
    for (; pass->input < pass->goal.input_count; next_input(pass)) {
        struct input *input = &pass->load->inputs[pass->input];
        uint64_t begin = MAX(pass->position, input->data_start);
        uint64_t end = input_end(pass->load, &pass->goal, pass->input);
        if (begin >= end || pass->sequence.ended)
            continue;
        *claim = (struct claim){
            .input = pass->input, .begin = begin, .end = begin + MIN(size, end - begin)};
        pass->position = claim->end;
        lane->splitter.input = input;
        csvjet_input_grammar(&lane->grammar, input);
        csvjet_spent(&lane->timeline, DOING_WAIT);
        if ((pass->policy.pump_threads || is_cut_on_device(&input->source, &pass->goal)) &&
            pass->policy.needs_opencl && lane->parser != lane->cpu) {
            claim->kind = CLAIM_CUT;
            pass->position = cut_on_device(lane, claim);
        } else if (input->source.is_direct) {
            claim->kind = CLAIM_RANGE;
        } else if (begin == input->data_start &&
                   (claim->end == end || csvjet_is_for_one_lane(pass, pass->input))) {
            claim->kind = CLAIM_WHOLE_INPUT;
            pass->position = claim->end = end;
        } else {
            claim->kind = CLAIM_CUT;
            spread_decoder(pass, end);
            csvjet_cut_next(&lane->splitter, &pass->sequence, (size_t)(claim->end - begin),
                            &lane->chunk);
            pass->position = pass->sequence.position;
        }
        return true;
    }
    return false;
}

bool csvjet_claim(struct lane *lane, struct claim *claim)
{
    struct pass *pass = lane->pass;
    pthread_mutex_lock(&pass->cursor_lock);
    bool found = wait_for_room(pass) && move_cursor(lane, csvjet_claim_size(lane), claim);
    pthread_mutex_lock(&pass->lock);
    if (found) {
        claim->number = pass->claimed++;
        pass->bytes_claimed += claim->kind == CLAIM_WHOLE_INPUT ? 0 : claim->end - claim->begin;
        struct claim_slot *slot = slot_of(pass, claim->number);
        slot->has_effect = slot->is_done = false;
    } else {
        pass->is_exhausted = true;
        pthread_cond_broadcast(&pass->lanes_wanted);
        pthread_cond_signal(&pass->result_ready);
    }
    pthread_mutex_unlock(&pass->lock);
    pthread_mutex_unlock(&pass->cursor_lock);
    return found;
}

void csvjet_give_effect(struct pass *pass, const struct claim *claim, uint64_t effect)
{
    struct claim_slot *own = slot_of(pass, claim->number);
    pthread_mutex_lock(&pass->lock);
    own->effect = effect;
    own->has_effect = true;
    if (pass->folded == claim->number)
        pthread_cond_broadcast(&pass->order_advanced);
    for (; pass->folded < pass->claimed && slot_of(pass, pass->folded)->has_effect;
         pass->folded++) {
        struct claim_slot *slot = slot_of(pass, pass->folded);
        slot->start_state = pass->folded_state;
        pass->folded_state = for_state(slot->effect, pass->folded_state);
    }
    pthread_mutex_unlock(&pass->lock);
}

bool csvjet_start_state(struct pass *pass, const struct claim *claim, bool waits, uint32_t *state)
{
    pthread_mutex_lock(&pass->lock);
    while (waits && !pass->is_stopping && pass->folded <= claim->number)
        pthread_cond_wait(&pass->order_advanced, &pass->lock);
    bool is_known = pass->folded > claim->number;
    if (is_known)
        *state = slot_of(pass, claim->number)->start_state;
    pthread_mutex_unlock(&pass->lock);
    return is_known;
}
