/* Moves a result to the consumer that a call has made the reader's output. */
#include "api/reader.h"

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

/* Fills the output using the sample's types, while inference goes on. Those are nearly always the
 * final types, and then one pass does both jobs. `*has_held` says whether they were. */
static int guess_types_and_fill(csvjet_reader *reader, bool *has_held, csvjet_error *error)
{
    struct schema *schema = &reader->load.schema;
    const uint64_t guessed_version = schema->type_version;
    TRY(csvjet_start_output(reader, error));
    TRY(csvjet_begin_reading(reader, reader->output, false, error));
    TRY(csvjet_read_to_end(reader, error));
    csvjet_accept_inferred_types(reader);
    *has_held = schema->type_version == guessed_version;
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
