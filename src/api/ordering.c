/* As text, "9" is greater than "100". So a query may not order a column that is mostly numbers,
 * dates or times, but that inference kept as text. Unless the first values show ordinary text,
 * passes of its own count its values and its misfits, so the outcome is exact. */
#include <stdlib.h>
#include <string.h>

#include "api/reader.h"
#include "schema/evidence.h"

struct census {
    struct load *load;
    size_t column;
    const uint64_t *ends; /* as for a pass */
};

static void add_remarks(const struct census *census, const struct result *result, uint64_t line,
                        struct misfits *found)
{
    for (size_t at = 0; at < result->remarks.size; at += sizeof(struct remark)) {
        struct remark remark;
        memcpy(&remark, result->remarks.data + at, sizeof remark);
        if (remark.column == census->column)
            enter_misfits(found, &remark,
                          (struct place){census->load->inputs[result->input].source.name, line, 0});
    }
}

/* Bad input ends the count, and is left for the query's own pass to report. */
static int run_pass(const struct census *census, struct misfits *found, csvjet_error *error)
{
    struct load *load = census->load;
    const struct pass_goal goal = {.input_count = load->input_count,
                                   .ends = census->ends,
                                   .on_error = MAX(load->settings.on_error, ON_ERROR_SKIP),
                                   .explains = true};
    struct pass *pass;
    struct result *result;
    size_t input = SIZE_MAX;
    uint64_t line = 0;
    int status;
    TRY(csvjet_pass_start(&pass, load, goal, error));
    while (!(status = csvjet_pass_next(pass, &result, error)) && result) {
        if (result->status) {
            *error = result->error;
            status = result->status;
            break;
        }
        line = result->input == input ? line : load->inputs[result->input].data_line;
        input = result->input;
        add_remarks(census, result, line, found);
        line += result->line_ends;
        if (result->sequel > SEQUEL_OPEN_RECORD)
            break;
    }
    csvjet_pass_stop(pass);
    return status;
}

/* Finds the values that are misfits by `watched`, which names the families to try them against. */
static int count(const struct census *census, uint32_t watched, struct misfits *found,
                 csvjet_error *error)
{
    struct schema *schema = &census->load->schema;
    struct schema_column *column = &schema->columns[census->column];
    const struct schema_column before = *column;
    *found = (struct misfits){0};
    column->watched = watched;
    column->evidence |= watched & ALL_FAMILIES; /* a watch begins once the column has shown that */
    schema->version++;
    const int status = run_pass(census, found, error);
    *column = before;
    schema->version++;
    return status;
}

static size_t input_named(const struct load *load, const char *name)
{
    size_t input = 0;
    while (input < load->input_count && load->inputs[input].source.name != name)
        input++;
    return input;
}

static bool comes_later(const struct load *load, struct place a, struct place b)
{
    return a.file == b.file ? a.line > b.line
                            : input_named(load, a.file) > input_named(load, b.file);
}

/* For a column whose values all have the family, but that is text all the same. */
static int find_obstacle(const struct census *census, uint32_t family,
                         const struct obstacle *obstacle, struct misfits *misfit,
                         csvjet_error *error)
{
    struct misfits other = {0};
    TRY(count(census, family | obstacle->shown_by, misfit, error));
    if (obstacle->and_by != SAW_VALUE || !misfit->count)
        TRY(count(census, family | obstacle->and_by, &other, error));
    if (other.count && (!misfit->count || comes_later(census->load, other.first, misfit->first)))
        *misfit = other;
    return 0;
}

/* Leaves the count of `misfit` at 0 if the column is ordinary text. */
static int find_first_misfit(const struct census *census, struct misfits *misfit,
                             csvjet_error *error)
{
    const struct schema *schema = &census->load->schema;
    const struct schema_column *column = &schema->columns[census->column];
    const struct obstacle *obstacle = csvjet_doubt(column->evidence, schema->has_decimal_commas);
    if (obstacle)
        return find_obstacle(census, column->evidence & NOT_DATE ? NOT_NUMBER : NOT_DATE, obstacle,
                             misfit, error);
    const uint32_t family = column->family ? column->family : NOT_NUMBER | NOT_DATE;
    TRY(count(census, csvjet_misfit_evidence(family), misfit, error));
    obstacle = csvjet_conflict(column->evidence, family);
    if (!misfit->count)
        return obstacle ? find_obstacle(census, family, obstacle, misfit, error) : 0;
    if (column->has_other_spelling)
        return 0;
    struct misfits values, words;
    TRY(count(census, family | SAW_VALUE | SPARES_PLACEHOLDERS, &values, error));
    if (misfit->count * 2 < values.count)
        return 0;
    TRY(count(census, csvjet_misfit_evidence(family) | SPARES_PLACEHOLDERS, &words, error));
    if (words.count * 2 >= values.count)
        misfit->count = 0;
    return 0;
}

static bool may_be_mistyped(const struct schema_column *column)
{
    if (column->key)
        return column->key->family;
    return column->typing != DECLARED && is_text_type(column->type.id) &&
           (column->evidence & SAW_VALUE) && !column->is_ordinary_text &&
           column->family != NOT_BOOL;
}

static int check_column(const struct census *census, const struct term *term, csvjet_error *error)
{
    const struct folder_key *key = census->load->schema.columns[census->column].key;
    struct misfits misfit = key ? key->misfit : (struct misfits){0};
    if (!key)
        TRY(find_first_misfit(census, &misfit, error));
    if (!key && !misfit.count)
        return 0;
    misfit.first.column = census->load->schema.names.items[census->column];
    return fail_at(error, CSVJET_ERROR_USAGE, misfit.first,
                   "\"%s\" makes this column of numbers or dates text, so %s would put it in "
                   "the wrong order; null-values or types can give it a type, and if text is "
                   "meant, declare it string in types",
                   misfit.first_value, csvjet_key_info(term->key)->key);
}

static int check_table(csvjet_reader *table, const struct term *const *ordered_by,
                       csvjet_error *error)
{
    struct load *load = &table->load;
    uint64_t *ends = NULL;
    int status = 0;
    for (size_t i = 0; !status && i < load->schema.names.count; i++) {
        if (!ordered_by[i] || !may_be_mistyped(&load->schema.columns[i]))
            continue;
        if (!ends && !table->has_all_evidence)
            status = csvjet_inference_ends(load, &ends, error);
        if (!status)
            status = check_column(&(struct census){load, i, ends}, ordered_by[i], error);
    }
    free(ends);
    return status;
}

int csvjet_check_ordering(csvjet_reader *reader, csvjet_error *error)
{
    /* The reader that folded a range has checked the whole load. */
    if (!reader->statement.is_query || reader->load.confinement.is_range)
        return 0;
    if (!reader->querying.execution)
        TRY(csvjet_plan_query(reader, error));
    for (size_t i = 0; i < reader->statement.input_count; i++) {
        const struct named_table table = csvjet_table_of(reader, i);
        if (!table.held)
            TRY(check_table(table.reader, reader->querying.query.inputs[i].ordered_by, error));
    }
    return 0;
}
