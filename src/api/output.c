/* Moves a result to the consumer that a call has made the reader's output. */
#include "api/reader.h"

enum {
    /* Bounds on the reading that is thrown away to start the output again at once. */
    EARLY_RESTARTS_MAX = 4,
    EARLY_SHARE = 8 /* of the input: an eighth */
};

int csvjet_begin_stream(csvjet_reader *reader, csvjet_error *error)
{
    return reader->statement.is_query ? csvjet_begin_query(reader, error)
                                      : csvjet_settle_types(reader, true, error);
}

static int advance_load(csvjet_reader *reader, bool *is_done, csvjet_error *error)
{
    struct result *result;
    if (!reader->pass)
        TRY(csvjet_begin_reading(reader, reader->output, true, error));
    reader->stage = STAGE_READING;
    TRY(csvjet_read_result(reader, &result, error));
    *is_done = !result;
    return *is_done ? csvjet_combine_and_finish(reader->output, error) : 0;
}

int csvjet_advance(csvjet_reader *reader, csvjet_error *error)
{
    bool is_done;
    TRY(reader->statement.is_query ? csvjet_advance_query(reader, &is_done, error)
                                   : advance_load(reader, &is_done, error));
    reader->stage = is_done ? STAGE_ENDED : STAGE_READING;
    return 0;
}

int csvjet_start_output(csvjet_reader *reader, csvjet_error *error)
{
    struct consumer *output = reader->output;
    return output && output->start ? output->start(output, error) : 0;
}

/* Reads to the end, unless a type changes within the first `budget` bytes. */
static int read_unless_types_change(csvjet_reader *reader, uint64_t version, uint64_t budget,
                                    bool *has_ended, csvjet_error *error)
{
    const uint64_t *counts = reader->load.report->counts;
    struct result *result;
    do
        TRY(csvjet_read_result(reader, &result, error));
    while (result &&
           (result->parcel.type_version <= version || counts[CSVJET_BYTES_READ] > budget));
    *has_ended = !result;
    csvjet_end_pass(reader);
    return 0;
}

/* Fills the output using the sample's types, while inference goes on. Those are nearly always the
 * final types, and then one pass does both jobs. Most other changes come soon after the sample, and
 * then it is cheaper to guess again than to read the rest in vain. `*has_held` says whether the
 * last guess was right. */
static int guess_types_and_fill(csvjet_reader *reader, bool *has_held, csvjet_error *error)
{
    struct load *load = &reader->load;
    uint64_t guessed_version = 0, budget = csvjet_likely_size(load) / EARLY_SHARE;
    bool has_ended = false;
    for (int restarts = 0; !has_ended; restarts++) {
        guessed_version = load->schema.type_version;
        TRY(csvjet_start_output(reader, error));
        TRY(csvjet_begin_reading(reader, reader->output, false, error));
        TRY(read_unless_types_change(reader, guessed_version,
                                     restarts < EARLY_RESTARTS_MAX ? budget : 0, &has_ended,
                                     error));
        budget -= MIN(budget, load->report->counts[CSVJET_BYTES_READ]);
    }
    csvjet_accept_inferred_types(reader);
    *has_held = load->schema.type_version == guessed_version;
    return 0;
}

static int fill_from_load(csvjet_reader *reader, csvjet_error *error)
{
    const bool may_start_over = reader->output->may_start_over;
    bool is_filled = false;
    int status = 0;
    for (bool goes_on = may_start_over && reader->stage < STAGE_TYPED; goes_on;
         goes_on = csvjet_revise(reader, &status, error)) {
        is_filled = false;
        status = csvjet_prepare(reader, error);
        if (!status && csvjet_infers_everything(reader, false) &&
            csvjet_schema_is_inferring(&reader->load.schema))
            status = guess_types_and_fill(reader, &is_filled, error);
    }
    TRY(status);
    if (!is_filled) {
        TRY(csvjet_settle_types(reader, !may_start_over, error));
        TRY(csvjet_start_output(reader, error));
        TRY(csvjet_begin_reading(reader, reader->output, true, error));
        TRY(csvjet_read_to_end(reader, error));
    }
    return csvjet_combine_and_finish(reader->output, error);
}

int csvjet_fill_output(csvjet_reader *reader, csvjet_error *error)
{
    return reader->statement.is_query ? csvjet_run_query(reader, error)
                                      : fill_from_load(reader, error);
}

void csvjet_detach_output(csvjet_reader *reader)
{
    csvjet_end_pass(reader);
    csvjet_querying_stop(&reader->querying);
    reader->output = NULL;
}
