/* Tells the planner what is known of a query's tables: columns, types, sizes and samples. */
#include <stdlib.h>

#include "api/each_input.h"
#include "api/reader.h"
#include "arrow/structs.h"

enum {
    PLANNING_SAMPLE_BYTES = 96 << 10, /* one claim, which one thread parses */
    LIKELY_COMPRESSION = 4,
    LIKELY_BYTES_A_FIELD = 8
};

static struct query_input describe_table(struct named_table table)
{
    if (table.held)
        return (struct query_input){.schema = csvjet_held_table_schema(table.held),
                                    .has_all_evidence = true};
    struct load *load = &table.reader->load;
    return (struct query_input){.schema = &load->schema,
                                .inputs = load->inputs,
                                .input_count = load->input_count,
                                .has_all_evidence = table.reader->has_all_evidence};
}

/* The caller frees the array. NULL if memory ran out. */
static struct query_input *describe_tables(csvjet_reader *reader)
{
    struct query_input *inputs = calloc(reader->statement.input_count + 1, sizeof *inputs);
    for (size_t i = 0; inputs && i < reader->statement.input_count; i++)
        inputs[i] = describe_table(csvjet_table_of(reader, i));
    return inputs;
}

int csvjet_resolve_query(csvjet_reader *reader, csvjet_error *error)
{
    struct query_input *inputs = describe_tables(reader);
    const int status =
        inputs ? csvjet_statement_resolve(&reader->statement, inputs, error) : fail_memory(error);
    free(inputs);
    return status;
}

uint64_t csvjet_likely_size(const struct load *load)
{
    uint64_t size = 0;
    for (const struct input *input = load->inputs; input < load->inputs + load->input_count;
         input++)
        if (input->text_size != UINT64_MAX)
            size += input->text_size - MIN(input->data_start, input->text_size);
        else if (!input->source.is_pipe)
            size += input->source.raw_size * (input->source.compression ? LIKELY_COMPRESSION : 1);
    return size;
}

/* Takes the first chunk of the first input. Bad input is left for the query's own pass. */
static int parse_first_chunk(struct load *load, struct ArrowArray *sample, uint64_t *size,
                             csvjet_error *error)
{
    const uint64_t end = load->inputs->data_start + PLANNING_SAMPLE_BYTES;
    struct consumer keeper = {.destination = TO_TABLE};
    const struct pass_goal goal = {.input_count = 1,
                                   .ends = &end,
                                   .on_error = MAX(load->settings.on_error, ON_ERROR_SKIP),
                                   .consumer = &keeper,
                                   .is_rehearsal = true};
    struct pass *pass;
    struct result *result;
    TRY(csvjet_pass_start(&pass, load, goal, error));
    int status = csvjet_pass_next(pass, &result, error);
    if (!status && result && result->status) {
        *error = result->error;
        status = result->status;
    } else if (!status && result) {
        *sample = result->parcel.batch;
        *size = result->size;
        result->parcel.batch.release = NULL;
    }
    csvjet_pass_stop(pass);
    return status;
}

static int sample_load(csvjet_reader *table, struct ArrowArray *sample, uint64_t *rows,
                       csvjet_error *error)
{
    struct load *load = &table->load;
    /* A pipe has no size. And a sample must add no evidence that inference is not to see. */
    if (load->inputs->source.is_pipe || load->inputs->source.buffer ||
        (table->stage < STAGE_TYPED && !csvjet_infers_everything(table, false))) {
        *rows = csvjet_likely_size(load) / LIKELY_BYTES_A_FIELD / MAX(load->inputs->names.count, 1);
        return 0;
    }
    /* With a run of its own, the sample is the same for any backend, threads and chunk size, and so
     * is the plan. Nor does it show in the progress or the stats. */
    struct run *shared = load->run;
    struct run *own = calloc(1, sizeof *own);
    if (!own)
        return fail_memory(error);
    own->threads = 1;
    own->backend = BACKEND_CPU;
    own->context = shared->context;
    own->stages = shared->stages;
    own->report = shared->report;
    uint64_t size = 0;
    load->run = own;
    const int status = parse_first_chunk(load, sample, &size, error);
    load->run = shared;
    free(own);
    const double bytes_a_row =
        sample->release ? (double)size / (double)sample->length
                        : (double)LIKELY_BYTES_A_FIELD * (double)MAX(load->schema.fields.count, 1);
    *rows = MAX((uint64_t)((double)csvjet_likely_size(load) / bytes_a_row), 1);
    return status;
}

/* The arrays have an item for each input of the statement. */
struct sampling {
    csvjet_reader *reader;
    struct query_input *inputs;
    struct ArrowArray *samples;
};

static int sample_table(void *user, size_t number, csvjet_error *error)
{
    const struct sampling *sampling = user;
    const struct named_table table = csvjet_table_of(sampling->reader, number);
    struct query_input *input = &sampling->inputs[number];
    struct ArrowArray *sample = &sampling->samples[number];
    if (table.held)
        input->rows = MAX(csvjet_held_table_rows(table.held), 1);
    TRY(table.held ? csvjet_held_table_sample(table.held, sample, error)
                   : sample_load(table.reader, sample, &input->rows, error));
    input->sample = sample->release ? sample : NULL;
    return 0;
}

int csvjet_plan_query(csvjet_reader *reader, csvjet_error *error)
{
    const size_t count = reader->statement.input_count;
    struct query_input *inputs = describe_tables(reader);
    struct ArrowArray *samples = calloc(count + 1, sizeof *samples);
    int status = inputs && samples ? 0 : fail_memory(error);
    /* The keys make no join, so their plan has no choice to make. */
    if (!status && has_sql(reader))
        status = csvjet_visit_inputs(&reader->load, count, sample_table,
                                     &(struct sampling){reader, inputs, samples}, NULL, error);
    if (!status)
        status = csvjet_query_build(&reader->querying.query, &reader->statement, inputs,
                                    reader->load.settings.fuse, error);
    for (size_t i = 0; samples && i < count; i++)
        release_array(&samples[i]);
    free(samples);
    free(inputs);
    return status;
}

bool csvjet_plan_holds(csvjet_reader *reader)
{
    for (size_t i = 0; i < reader->statement.input_count; i++)
        if (describe_table(csvjet_table_of(reader, i)).schema->type_version !=
            reader->querying.query.inputs[i].type_version)
            return false;
    return true;
}
