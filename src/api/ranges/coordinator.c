/* Cutting a load's inputs into ranges. Each range carries what only a reader of all the inputs can
 * know, such as the columns and the sample's evidence about their types. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/ranges/ranges.h"

int csvjet_begin_range_call(const csvjet_reader *reader, const void *argument, enum stage latest,
                            csvjet_error *error)
{
    if (!reader || !argument)
        return fail_usage(error, "a reader or a range is missing");
    if (reader->error.code && error)
        *error = reader->error;
    TRY(reader->error.code);
    return reader->stage > latest || reader->has_stream || reader->load.confinement.is_range
               ? fail_usage(error, "the reader is used up")
               : 0;
}

int csvjet_end_range_call(csvjet_reader *reader, int status, csvjet_error *error)
{
    if (!status && reader->run.report->notices.out_of_memory)
        status = fail_memory(&reader->error);
    reader->error.code = status;
    if (status && error)
        *error = reader->error;
    return status;
}

int csvjet_prepare_to_share(csvjet_reader *reader, csvjet_error *error)
{
    if (has_sql(reader) || reader->load.settings.explain)
        return fail_usage(error, "sql and explain cannot be combined with a load by ranges");
    /* Where the load would end depends on the query's results, which summaries do not count. */
    if (reader->statement.is_query && reader->load.settings.limit != UNLIMITED)
        return fail_usage(error, "limit cannot be combined with a query in a load by ranges");
    reader->keeps_dialects = true;
    TRY(csvjet_prepare(reader, error));
    return csvjet_infers_everything(reader, false) ? 0 : csvjet_settle_types(reader, false, error);
}

static struct field_summary describe_field(const struct schema *schema, size_t field,
                                           const struct input *input)
{
    size_t position = column_of(schema, field);
    const struct folder_key *key = key_named(schema, schema->fields.items[field]);
    if (key)
        return (struct field_summary){
            .is_read = position != NOT_FOUND, .is_key = true, .key_evidence = key->evidence};
    if (position == NOT_FOUND)
        return (struct field_summary){0};
    const struct schema_column column = csvjet_column_for_input(schema, position, input);
    return (struct field_summary){
        .is_read = true,
        .sample_evidence = csvjet_evidence_for_input(schema, position, input),
        .watched = column.watched,
        .declared_modifiers = column.typing == DECLARED ? column.type.modifiers : 0};
}

uint64_t csvjet_table_fingerprint(const struct schema *schema)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < schema->fields.count; i++) {
        struct field_summary field = describe_field(schema, i, schema->inputs);
        hash = csvjet_hash(hash, schema->fields.items[i], strlen(schema->fields.items[i]) + 1);
        hash = csvjet_hash(hash, &field, sizeof field);
    }
    return hash;
}

static uint64_t nearest_cut(const struct input *input, uint64_t size, uint64_t position)
{
    return position && !input->source.is_direct ? size : MIN(position, size);
}

static int cut(csvjet_reader *reader, csvjet_range *range, csvjet_error *error)
{
    const struct schema *schema = &reader->load.schema;
    const struct input *input = &reader->load.inputs[range->input];
    struct identity identity;
    TRY(csvjet_identify_input(input, &identity, error));
    /* The work would grow as the square of the members. */
    const size_t most_together = 4;
    if (input->source.unpacked_together > most_together)
        return fail_in(error, CSVJET_ERROR_USAGE, input->source.name,
                       "every range would read this whole archive, so it may have at most %zu "
                       "inputs, not %zu; unpack it first, or use a zip",
                       most_together, input->source.unpacked_together);
    range->begin = nearest_cut(input, identity.size, range->begin);
    range->end = nearest_cut(input, identity.size, range->end);
    struct range_summary summary = {
        .head = {.options = csvjet_options_fingerprint(&reader->load.settings),
                 .table = csvjet_table_fingerprint(schema),
                 .content = identity.content,
                 .input = range->input,
                 .begin = range->begin,
                 .end = range->end,
                 .field_count = schema->fields.count,
                 .found_at = input->source.is_found ? input->source.found_at : UINT64_MAX,
                 .types_are_fixed = reader->stage == STAGE_TYPED,
                 .has_all_evidence = csvjet_infers_everything(reader, false),
                 .has_decimal_commas = schema->has_decimal_commas,
                 .effect = NO_EFFECT},
        .fields = calloc(schema->fields.count + 1, sizeof *summary.fields),
        .input_name = input->source.name};
    if (!summary.fields)
        return fail_memory(error);
    for (size_t i = 0; i < schema->fields.count; i++)
        summary.fields[i] = describe_field(schema, i, input);
    int status =
        csvjet_summary_encode(&summary, schema->fields.items, &range->data, &range->size, error);
    free(summary.fields);
    return status;
}

int csvjet_reader_input(csvjet_reader *reader, size_t index, const char **name, size_t *origin,
                        csvjet_error *error)
{
    TRY(csvjet_begin_range_call(reader, name, STAGE_USED, error));
    if (reader->stage < STAGE_READING)
        TRY(csvjet_end_range_call(reader, csvjet_prepare_to_share(reader, &reader->error), error));
    const struct input *input =
        index < reader->load.input_count ? &reader->load.inputs[index] : NULL;
    *name = input ? input->source.name : NULL;
    if (input && origin)
        *origin = input->origin;
    return 0;
}

int csvjet_reader_cut(csvjet_reader *reader, size_t input, uint64_t begin, uint64_t end,
                      csvjet_range *range, csvjet_error *error)
{
    if (range)
        *range = (csvjet_range){.input = input, .begin = begin, .end = end, .needs_summary = true};
    TRY(csvjet_begin_range_call(reader, range, STAGE_TYPED, error));
    if (begin > end)
        return fail_usage(error, "a range cannot begin at byte %" PRIu64 " and end at %" PRIu64,
                          begin, end);
    TRY(csvjet_end_range_call(reader, csvjet_prepare_to_share(reader, &reader->error), error));
    if (input >= reader->load.input_count)
        return fail_usage(error, "there is no input %zu; they go from 0 to %zu", input,
                          reader->load.input_count - 1);
    return cut(reader, range, error);
}

void csvjet_range_free(csvjet_range *range)
{
    if (!range)
        return;
    free(range->data);
    range->data = NULL;
    range->size = 0;
}
