/* The cursor that lanes claim from, and the steps that they must take in file order. */
#include "plan/automaton.h"
#include "scheduler/lanes.h"

static bool wait_for_room(struct pass *pass)
{
    pthread_mutex_lock(&pass->lock);
    while (!pass->is_stopping && pass->claimed - pass->delivered >= pass->slot_count)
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
        csvjet_grammar_build(&lane->grammar, &input->dialect);
        if (input->source.is_direct) {
            claim->kind = CLAIM_RANGE;
        } else if (begin == input->data_start && claim->end == end) {
            claim->kind = CLAIM_WHOLE_INPUT;
        } else {
            claim->kind = CLAIM_CUT;
            csvjet_cut_next(&lane->splitter, &pass->sequence, (size_t)(claim->end - begin),
                            &lane->chunk);
            pass->position = pass->sequence.position;
        }
        return true;
    }
    return false;
}

bool csvjet_claim(struct lane *lane, size_t size, struct claim *claim)
{
    struct pass *pass = lane->pass;
    pthread_mutex_lock(&pass->cursor_lock);
    bool found = wait_for_room(pass) && move_cursor(lane, size, claim);
    pthread_mutex_lock(&pass->lock);
    if (found) {
        claim->number = pass->claimed++;
        struct slot *slot = slot_of(pass, claim->number);
        slot->has_effect = slot->knows_encoding = slot->is_done = false;
    } else {
        pass->is_exhausted = true;
        pthread_cond_signal(&pass->result_ready);
    }
    pthread_mutex_unlock(&pass->lock);
    pthread_mutex_unlock(&pass->cursor_lock);
    return found;
}

void csvjet_fold_effect(struct pass *pass, const struct claim *claim, uint64_t effect,
                        uint32_t *state)
{
    struct slot *own = slot_of(pass, claim->number);
    pthread_mutex_lock(&pass->lock);
    own->effect = effect;
    own->has_effect = true;
    if (pass->folded == claim->number)
        pthread_cond_broadcast(&pass->order_advanced);
    for (; pass->folded < pass->claimed && slot_of(pass, pass->folded)->has_effect;
         pass->folded++) {
        struct slot *slot = slot_of(pass, pass->folded);
        slot->start_state = pass->folded_state;
        pass->folded_state = for_state(slot->effect, pass->folded_state);
    }
    if (state) {
        while (!pass->is_stopping && pass->folded <= claim->number)
            pthread_cond_wait(&pass->order_advanced, &pass->lock);
        *state = pass->is_stopping ? AT_RECORD_START : own->start_state;
    }
    pthread_mutex_unlock(&pass->lock);
}

static void pass_encoding_gate(struct pass *pass, const struct claim *claim)
{
    slot_of(pass, claim->number)->knows_encoding = true;
    if (pass->encodings_known == claim->number)
        pthread_cond_broadcast(&pass->order_advanced);
    while (pass->encodings_known < pass->claimed &&
           slot_of(pass, pass->encodings_known)->knows_encoding)
        pass->encodings_known++;
}

const char *csvjet_agree_encoding(struct pass *pass, const struct claim *claim,
                                  const char *suggested)
{
    struct input *input = &pass->load->inputs[claim->input];
    pthread_mutex_lock(&pass->lock);
    while (suggested && !input->late_encoding && !pass->is_stopping &&
           pass->encodings_known < claim->number)
        pthread_cond_wait(&pass->order_advanced, &pass->lock);
    if (!input->late_encoding && !pass->is_stopping)
        input->late_encoding = suggested;
    const char *encoding = input->late_encoding;
    pass_encoding_gate(pass, claim);
    pthread_mutex_unlock(&pass->lock);
    return encoding;
}

void csvjet_publish_result(struct pass *pass, const struct claim *claim)
{
    pthread_mutex_lock(&pass->lock);
    pass_encoding_gate(pass, claim);
    slot_of(pass, claim->number)->is_done = true;
    if (claim->number == pass->delivered)
        pthread_cond_signal(&pass->result_ready);
    pthread_mutex_unlock(&pass->lock);
}
