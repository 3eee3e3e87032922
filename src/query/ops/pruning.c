/* Each condition in `where` that needs more than the keys is replaced by the value that favours
 * keeping a row: true, or false if an odd number of `not`s stands above it. So
 *
 *     year = 2024 and not (fare > 9 or month = 1)
 *
 * becomes
 *
 *     year = 2024 and not (false or month = 1)
 *
 * What is left is an ordinary query, on one row of keys for each input. If even that drops the
 * row, no values of the other columns could keep one. */
#include "query/ops/pruning.h"

#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"
#include "device/batch.h"
#include "query/ops/runner.h"
#include "query/plan/pipelines.h"

struct term_role {
    bool is_unknown;  /* it depends on more than the keys */
    int8_t direction; /* 1 if its being true favours a row, -1 if its being false does, else 0 */
};

/* Starts as {0}. */
struct pruner {
    struct statement statement;
    struct schema schema; /* the keys that the condition uses */
    struct query query;
    struct runner *runner;
};

/* A name that differs in case is not taken for a key, since the files may have a column of exactly
 * that name. Nor is one that `columns` leaves out, which may then be an alias. */
static bool is_usable_key(const struct folder_keys *keys, const struct settings *settings,
                          const char *name)
{
    bool is_picked = !settings->columns.count;
    for (size_t i = 0; !is_picked && i < settings->columns.count; i++)
        is_picked = strcmp(settings->columns.items[i].name, name) == 0;
    return is_picked && csvjet_names_find(&keys->names, name) != NOT_FOUND;
}

static void find_unknowns(const struct syntax *syntax, const struct folder_keys *keys,
                          const struct settings *settings, struct term_role *roles)
{
    for (size_t i = 0; i < syntax->term_count; i++) {
        const struct term *term = &syntax->terms[i];
        bool *is_unknown = &roles[i].is_unknown;
        if (term->kind == TERM_NAME || term->kind == TERM_QUOTED_NAME)
            *is_unknown = !is_usable_key(keys, settings, term->text);
        else if (term->kind >= TERM_COUNT)
            *is_unknown = true;
        else if (term->kind >= TERM_NEGATE || term->kind == TERM_ALIAS)
            *is_unknown = roles[term->a].is_unknown || roles[term->b].is_unknown;
        for (uint32_t item = term->b; term->kind == TERM_IN && item != NO_TERM;
             item = syntax->terms[item].next)
            *is_unknown |= roles[item].is_unknown;
    }
}

/* Operands come before their terms, so this goes from the top of the tree down. False if memory ran
 * out. */
static bool replace_unknowns(struct syntax *syntax, uint32_t where, struct term_role *roles)
{
    roles[where].direction = 1;
    for (size_t i = syntax->term_count; i--;) {
        struct term *term = &syntax->terms[i];
        const int8_t direction = roles[i].direction;
        if (!roles[i].is_unknown)
            continue;
        if (direction && (term->kind == TERM_AND || term->kind == TERM_OR ||
                          term->kind == TERM_NOT || term->kind == TERM_ALIAS)) {
            roles[term->a].direction = roles[term->b].direction =
                (int8_t)(term->kind == TERM_NOT ? -direction : direction);
            continue;
        }
        /* One with no direction lies within a condition that has been replaced already. */
        free(term->text);
        term->kind = TERM_TYPED;
        term->a = TYPE_BOOL;
        term->text = strdup(direction < 0 ? "false" : "true");
        if (!term->text)
            return false;
    }
    return true;
}

static int parse_condition(struct statement *statement, const struct folder_keys *keys,
                           const struct settings *settings, csvjet_error *error)
{
    static char nothing[] = "1";
    const struct settings only_where = {
        .given = {[KEY_SELECT] = nothing, [KEY_WHERE] = settings->given[KEY_WHERE]},
        .limit = UNLIMITED};
    struct syntax *syntax = &statement->syntax;
    TRY(csvjet_statement_of_keys(statement, &only_where, error));
    /* An aggregate is replaced here, and refused by the real query. */
    statement->selects->is_grouped = false;
    struct term_role *roles = calloc(syntax->term_count, sizeof *roles);
    if (roles)
        find_unknowns(syntax, keys, settings, roles);
    const bool has_memory = roles && replace_unknowns(syntax, statement->selects->where, roles);
    free(roles);
    return has_memory ? 0 : fail_memory(error);
}

static int build(struct pruner *pruner, const struct folder_keys *keys,
                 const struct settings *settings, const struct run *run, csvjet_error *error)
{
    struct schema *schema = &pruner->schema;
    TRY(parse_condition(&pruner->statement, keys, settings, error));
    schema->columns = calloc(keys->names.count, sizeof *schema->columns);
    for (size_t i = 0; i < keys->names.count; i++) {
        if (!schema->columns || csvjet_names_add(&schema->names, keys->names.items[i]) != i)
            return fail_memory(error);
        schema->columns[i] = column_of_key(&keys->items[i]);
    }
    const struct query_input input = {schema, .has_all_evidence = true};
    TRY(csvjet_statement_resolve(&pruner->statement, &input, error));
    TRY(csvjet_query_build(&pruner->query, &pruner->statement, &input, true, error));
    pruner->runner = csvjet_runner_new(&pruner->query, pruner->query.pipelines[0]->first,
                                       run->stages, run->context->pool);
    return pruner->runner ? 0 : fail_memory(error);
}

static bool has_every_key(const struct schema *schema, const struct input *input)
{
    for (size_t i = 0; i < schema->names.count; i++)
        if (!csvjet_own_key_value(schema->columns[i].key, input))
            return false;
    return true;
}

static int judge(const struct pruner *pruner, const struct input *input, bool *is_ruled_out,
                 csvjet_error *error)
{
    struct ArrowArray row;
    struct answer answer;
    TRY(csvjet_export_keys(&row, &pruner->schema, input, error));
    const int status = csvjet_runner_run_batch(pruner->runner, &row, &answer, error);
    release_array(&row);
    TRY(status);
    /* An overflow is for the real query to report, if the input has a row. */
    *is_ruled_out = !answer.batch.release && !answer.overflow;
    release_array(&answer.batch);
    return 0;
}

int csvjet_rule_out_inputs(bool *is_ruled_out, const struct input *inputs, size_t input_count,
                           bool may_gain_keys, struct folder_keys *keys,
                           const struct settings *settings, const struct run *run,
                           csvjet_error *error)
{
    struct pruner pruner = {0};
    int status = build(&pruner, keys, settings, run, error);
    for (size_t i = 0; !status && pruner.schema.names.count && i < input_count; i++)
        if (!may_gain_keys || has_every_key(&pruner.schema, &inputs[i]))
            status = judge(&pruner, &inputs[i], &is_ruled_out[i], error);
    const bool has_ruled_out = memchr(is_ruled_out, true, input_count);
    for (size_t i = 0; has_ruled_out && i < pruner.schema.names.count; i++)
        keys->items[pruner.schema.columns[i].key->number].has_ruled_out = true;
    csvjet_runner_free(pruner.runner);
    csvjet_query_free(&pruner.query);
    csvjet_schema_free(&pruner.schema);
    csvjet_statement_free(&pruner.statement);
    return status;
}
