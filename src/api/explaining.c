/* The explain option: a query's result is its plan, as a column of lines. */
#include <stdlib.h>

#include "api/reader.h"
#include "query/expr/vectors.h"

static const struct type line_type = {.id = TYPE_STRING};

int csvjet_begin_explaining(csvjet_reader *reader, csvjet_error *error)
{
    struct schema *schema = &reader->querying.explanation;
    if (reader->destination == TO_DEVICE)
        return fail_usage(error, "explain gives its lines on the host, not on a device");
    schema->columns = calloc(1, sizeof *schema->columns);
    if (!schema->columns || csvjet_names_add(&schema->names, "plan") == NOT_FOUND)
        return fail_memory(error);
    schema->columns->type = line_type;
    reader->querying.is_typed = true;
    reader->stage = STAGE_TYPED;
    return 0;
}

static bool split_lines(struct vectors *lines, const struct text *text)
{
    for (const char *at = text_string(text); *at;) {
        const size_t size = strcspn(at, "\n");
        if (!csvjet_vectors_reserve(lines, lines->rows + 1))
            return false;
        lines->columns->marks[lines->rows] = 0;
        AT(*lines->columns, text, lines->rows++) =
            (struct cursor){(const uint8_t *)at, (const uint8_t *)at + size};
        at += size + (at[size] != '\0');
    }
    return !text->failed;
}

static int make_batch(const csvjet_reader *reader, struct ArrowArray *batch, csvjet_error *error)
{
    struct text text = {0};
    struct vectors lines = {.count = 1, .types = &line_type};
    csvjet_query_explain(&reader->querying.query, &text);
    int status = split_lines(&lines, &text) ? 0 : fail_memory(error);
    if (!status && lines.rows)
        status = csvjet_vectors_export(&lines, 1, 0, lines.rows, reader->load.run->context->pool,
                                       batch, error);
    csvjet_vectors_free(&lines);
    csvjet_text_free(&text);
    return status;
}

int csvjet_give_explanation(csvjet_reader *reader, csvjet_error *error)
{
    struct parcel parcel = {0};
    int status = make_batch(reader, &parcel.batch, error);
    if (!status)
        status = csvjet_consume(reader->output, 0, &parcel, error);
    if (!status)
        status = csvjet_commit(reader->output, &parcel, error);
    csvjet_parcel_clear(&parcel);
    reader->querying.is_done = true;
    return status ? status : csvjet_combine_and_finish(reader->output, error);
}
