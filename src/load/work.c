/* Takes one claim through split, a worker, and the consumer. A chunk is parsed again if the guess
 * at its start state was wrong, or if the column types have changed. */
#include <string.h>

#include "device/batch.h"
#include "load/lanes.h"

static int run_parser(struct lane *lane, csvjet_error *error)
{
    struct parsed *parsed = &lane->parsed;
    if (lane->parser == lane->cpu)
        TRY(csvjet_fetch_text(lane, error));
    parsed->destination = destination_of(&lane->pass->goal);
    if (parsed->destination == TO_DEVICE && lane->parser == lane->cpu)
        parsed->destination = TO_STREAM; /* to be finished on the host, and sent up */
    else if (parsed->destination == TO_DEVICE && !csvjet_batch_is_final(&lane->plan))
        parsed->destination = TO_NOWHERE; /* to be completed where it is */
    const struct consumer *consumer = lane->pass->goal.consumer;
    parsed->has_passing_text = lane->parser == lane->cpu && consumer && consumer->makes_codes;
    parsed->rows = parsed->line_ends = parsed->sightings = 0;
    parsed->is_refused = parsed->needs_cpu = false;
    parsed->flagged_count = 0;
    parsed->excerpts = NULL;
    parsed->first_stray_text = NOWHERE;
    memset(parsed->findings, 0, lane->plan.column_count * sizeof *parsed->findings);
    return lane->chunk.size ? lane->parser->parse(lane->parser, &lane->plan, lane->chunk.text,
                                                  lane->chunk.size, parsed, error)
                            : 0;
}

/* If a GPU has failed and the CPU may take over, switches the lane to the CPU and returns true. */
static bool falls_back(struct lane *lane, int status, const csvjet_error *error)
{
    if (status != CSVJET_ERROR_DEVICE || lane->pass->policy.needs_opencl)
        return false;
    lane->error = *error;
    lane->has_news = true;
    lane->parser = lane->cpu;
    return true;
}

static int parse(struct lane *lane, csvjet_error *error)
{
    int status = run_parser(lane, error);
    if (!status && lane->parsed.needs_cpu) {
        lane->parser = lane->cpu;
        lane->returns_to_gpu = true;
        return run_parser(lane, error);
    }
    return falls_back(lane, status, error) ? run_parser(lane, error) : status;
}

/* Adds the last parse's evidence about types to the schema, if `shares`, and then brings the lane's
 * parse plan up to date with the schema. */
static int exchange_evidence(struct lane *lane, bool shares, csvjet_error *error)
{
    struct pass *pass = lane->pass;
    struct load *load = pass->load;
    pthread_mutex_lock(&pass->lock);
    bool learned = false;
    for (size_t i = 0; shares && i < lane->plan.column_count; i++)
        learned |= csvjet_schema_learn(&load->schema, table_position(&lane->plan, i),
                                       lane->plan.input, lane->parsed.findings[i].evidence);
    if (learned)
        csvjet_schema_retype(&load->schema);
    int status = csvjet_parse_plan_update(&lane->plan, lane->splitter.input, &load->schema,
                                          &load->settings, pass->goal.on_error, error);
    pthread_mutex_unlock(&pass->lock);
    return status;
}

static int parse_by_newest_plan(struct lane *lane, csvjet_error *error)
{
    csvjet_spent(&lane->timeline, DOING_SPLIT);
    TRY(exchange_evidence(lane, false, error));
    return parse(lane, error);
}

/* For a whole claim, which the worker may refuse as too large. It may not refuse a part. */
static int parse_fresh_chunk(struct lane *lane, csvjet_error *error)
{
    lane->parsed.may_refuse = true;
    int status = parse_by_newest_plan(lane, error);
    lane->parsed.may_refuse = false;
    return status;
}

/* The automaton's state at a range's start depends on all the ranges before it, and another lane
 * may still be reading one of them. So a lane parses on a guess, which is nearly always right, then
 * waits for the true state, and parses again if the two differ. */
static int parse_range(struct lane *lane, const struct claim *claim, csvjet_error *error)
{
    struct splitter *splitter = &lane->splitter;
    const bool is_first = claim->begin == splitter->input->data_start;
    const bool relays = csvjet_relays(lane, claim);
    bool is_sure = is_first;
    uint32_t state = AT_RECORD_START;
    uint64_t effect = NO_EFFECT;
    int status = relays ? csvjet_relay_range(lane, claim, &is_sure, &state, &effect, error)
                        : csvjet_read_range(splitter, claim->begin, claim->end, &effect, error);
    csvjet_give_effect(lane->pass, claim,
                       is_first ? effect_ending_in(for_state(effect, AT_RECORD_START)) : effect);
    TRY(status);
    const uint32_t relayed_state = state;
    is_sure = is_sure || csvjet_start_state(lane->pass, claim, false, &state) ||
              (!relays && csvjet_guess_state(splitter, claim->begin, &state));
    for (;;) {
        if (!relays)
            csvjet_cut_range(splitter, claim->begin, claim->end, state, effect, &lane->chunk);
        else if (state != relayed_state)
            TRY(csvjet_relay_range(lane, claim, &is_sure, &state, &effect, error));
        status = parse_fresh_chunk(lane, error);
        uint32_t guess = state;
        if (!is_sure)
            csvjet_start_state(lane->pass, claim, true, &state);
        csvjet_spent(&lane->timeline, DOING_WAIT);
        if (state == guess)
            return status;
        is_sure = true;
    }
}

static void cut_own_input(struct lane *lane, const struct claim *claim)
{
    struct sequence *sequence = &lane->sequence;
    const uint64_t left = claim->end - MAX(sequence->position, claim->begin);
    const size_t size = csvjet_claim_size(lane);
    csvjet_cut_next(&lane->splitter, sequence, (size_t)MIN(size, left), &lane->chunk);
    if (sequence->ended || sequence->position >= claim->end)
        csvjet_sequence_close(sequence);
}

static int parse_claim(struct lane *lane, const struct claim *claim, csvjet_error *error)
{
    if (claim->kind == CLAIM_RANGE)
        return parse_range(lane, claim, error);
    if (!lane->sequence.stream)
        csvjet_give_effect(lane->pass, claim, NO_EFFECT);
    if (claim->kind == CLAIM_WHOLE_INPUT)
        cut_own_input(lane, claim);
    return parse_fresh_chunk(lane, error);
}

static int parse_next(struct lane *lane, const struct claim *claim, csvjet_error *error)
{
    if (!lane->has_parts) {
        TRY(parse_claim(lane, claim, error));
        TRY(csvjet_consider_parts(lane, error));
        if (!lane->has_parts)
            return 0;
    }
    csvjet_take_part(lane);
    return parse_by_newest_plan(lane, error);
}

static int settle_first_values(struct lane *lane, const struct claim *claim, csvjet_error *error)
{
    TRY(parse(lane, error));
    TRY(csvjet_watch_first_values(lane, claim, error));
    TRY(exchange_evidence(lane, true, error));
    return parse(lane, error);
}

static int export(struct lane *lane, struct ArrowArray *batch, csvjet_error *error)
{
    if (lane->parsed.destination == TO_DEVICE)
        return csvjet_opencl_export(lane->opencl, &lane->plan, &lane->parsed, batch, error);
    if (lane->parsed.destination == TO_NOWHERE)
        return csvjet_opencl_export_completed(lane->opencl, &lane->plan, &lane->parsed, batch,
                                              error);
    TRY(csvjet_export_batch(batch, &lane->plan, &lane->parsed, error));
    return destination_of(&lane->pass->goal) == TO_DEVICE
               ? csvjet_opencl_upload(lane->opencl, &lane->plan, batch, error)
               : 0;
}

static int make_and_consume_parcel(struct lane *lane, struct parcel *parcel, csvjet_error *error)
{
    struct consumer *consumer = lane->pass->goal.consumer;
    if (consumer->destination == TO_NOWHERE) {
        parcel->parsed = &lane->parsed;
        parcel->plan = &lane->plan;
        parcel->parser = lane->parser;
    } else {
        TRY(export(lane, &parcel->batch, error));
    }
    return csvjet_consume(consumer, lane->index, parcel, error);
}

/* The consumer may do its work on the lane's device. If that fails, the CPU takes over. */
static int consume(struct lane *lane, struct parcel *parcel, csvjet_error *error)
{
    const int status = make_and_consume_parcel(lane, parcel, error);
    if (lane->parser == lane->cpu || !falls_back(lane, status, error))
        return status;
    csvjet_parcel_clear(parcel);
    TRY(run_parser(lane, error));
    return make_and_consume_parcel(lane, parcel, error);
}

/* A column that was text from the start keeps its type at a misfit, but is watched from then on. */
static size_t count_watched(const struct parse_plan *plan)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->column_count; i++)
        count += plan->columns[i].watched != 0;
    return count;
}

int csvjet_work(struct lane *lane, const struct claim *claim, struct result *result,
                csvjet_error *error)
{
    const struct pass_goal *goal = &lane->pass->goal;
    TRY(parse_next(lane, claim, error));
    if (csvjet_seek_first_values(lane))
        TRY(settle_first_values(lane, claim, error));
    for (;;) {
        const uint64_t parsed_with = lane->plan.type_version;
        const size_t watched = count_watched(&lane->plan);
        TRY(exchange_evidence(lane, true, error));
        if (lane->plan.type_version == parsed_with && count_watched(&lane->plan) <= watched)
            break;
        TRY(parse(lane, error));
    }

    lane->parsed_at = csvjet_now();
    result->end = lane->chunk.end;
    result->size = lane->chunk.input_size;
    result->rows = lane->parsed.rows;
    result->line_ends = lane->parsed.line_ends + lane->chunk.sequel_lines;
    result->saw_empty_line = lane->parsed.sightings & SAW_EMPTY_LINE;
    result->saw_dump_escapes = lane->parsed.sightings & SAW_DUMP_ESCAPES;
    result->parser = lane->parser->device;
    result->parser_name = lane->parser->name;
    result->parcel = (struct parcel){.number = claim->number,
                                     .input = claim->input,
                                     .end = result->end,
                                     .type_version = lane->plan.type_version,
                                     .holder = lane->opencl ? lane->opencl->device : 0,
                                     .holding_worker = lane->opencl};
    if (goal->explains)
        TRY(csvjet_explain_chunk(lane, result, error));
    if (goal->consumer && result->rows)
        TRY(consume(lane, &result->parcel, error));
    result->sequel = lane->chunk.sequel;
    if (result->sequel == SEQUEL_FAILURE)
        *error = lane->chunk.failure;
    return 0;
}
