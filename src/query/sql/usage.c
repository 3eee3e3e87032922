/* Which selects and columns the result depends on, and so which columns must be read. */
#include <stdlib.h>

#include "query/sql/statement.h"

struct usage_search {
    struct statement *statement;
    bool *is_used;          /* by term */
    struct term_list terms; /* those that are used, in the order in which they were found */
    bool is_out_of_memory;
};

static void use_term(struct usage_search *search, uint32_t term)
{
    search->is_out_of_memory |=
        !csvjet_list_terms(&search->statement->syntax, term, search->is_used, &search->terms);
}

static void use_item(struct usage_search *search, uint32_t number, size_t position)
{
    const struct select *select = &search->statement->selects[number];
    struct clause_item *item = &select->items.items[position];
    if (item->is_used)
        return;
    item->is_used = true;
    use_term(search, item->term);
    if (select->kind != SELECT_PLAIN) {
        use_item(search, select->left, position);
        use_item(search, select->right, position);
    }
}

static void use_items(struct usage_search *search, uint32_t select)
{
    for (size_t i = 0; i < search->statement->selects[select].items.count; i++)
        use_item(search, select, i);
}

static void use_select(struct usage_search *search, uint32_t number);

static void use_table(struct usage_search *search, uint32_t number)
{
    const struct table *table = &search->statement->tables[number];
    if (table->kind == TABLE_SELECT) {
        search->statement->selects[table->source].readers++;
        use_select(search, table->source);
    } else if (table->kind != TABLE_INPUT) {
        use_table(search, table->left);
        use_table(search, table->right);
        use_term(search, table->condition);
    }
}

/* Uses what decides which rows the select has. */
static void use_select(struct usage_search *search, uint32_t number)
{
    struct select *select = &search->statement->selects[number];
    if (select->is_used)
        return;
    select->is_used = true;
    if (select->is_distinct || select->kind > SELECT_UNION)
        use_items(search, number);
    if (select->kind != SELECT_PLAIN) {
        use_select(search, select->left);
        use_select(search, select->right);
    }
    use_term(search, select->where);
    for (size_t i = 0; i < select->group_by.count; i++)
        use_term(search, select->group_by.items[i].term);
    use_term(search, select->having);
    for (size_t i = 0; i < select->sort_by.count; i++)
        use_term(search, select->sort_by.items[i].term);
    if (select->from != NO_TABLE)
        use_table(search, select->from);
}

static void find_used_terms(struct usage_search *search)
{
    const struct statement *statement = search->statement;
    use_items(search, statement->root);
    use_select(search, statement->root);
    for (size_t i = 0; i < search->terms.count; i++) {
        const struct term *term = &statement->syntax.terms[search->terms.items[i]];
        if (term->kind == TERM_SUBQUERY || term->kind == TERM_EXISTS)
            use_select(search, term->a);
        if (term->kind == TERM_SUBQUERY)
            use_items(search, term->a);
        if (term->kind == TERM_COLUMN && statement->tables[term->b].kind == TABLE_SELECT)
            use_item(search, statement->tables[term->b].source, term->a);
    }
}

/* The columns go in the order in which they were found, which starts with the selected ones, so a
 * batch may need no change to be the result. */
static int keep_columns(const struct usage_search *search, size_t input, struct schema *kept,
                        const struct schema *all, csvjet_error *error)
{
    const struct statement *statement = search->statement;
    kept->columns = calloc(all->names.count + 1, sizeof *kept->columns);
    if (!kept->columns)
        return fail_memory(error);
    for (size_t i = 0; i < search->terms.count; i++) {
        struct term *term = &statement->syntax.terms[search->terms.items[i]];
        if (term->kind != TERM_COLUMN || statement->tables[term->b].kind != TABLE_INPUT ||
            statement->tables[term->b].source != input)
            continue;
        const size_t position = csvjet_names_add(&kept->names, all->names.items[term->a]);
        if (position == NOT_FOUND)
            return fail_memory(error);
        kept->columns[position] = all->columns[term->a];
        term->a = (uint32_t)position;
    }
    return 0;
}

static int narrow_schema(const struct usage_search *search, size_t number,
                         const struct query_input *load, csvjet_error *error)
{
    struct schema *schema = load->schema, all = *schema;
    schema->names = all.fields = (struct names){0};
    /* `schema` keeps these two, so they must not be freed with `all`. */
    all.orders = (struct date_orders){0};
    all.delimiters = (struct delimiters){0};
    const int status = keep_columns(search, number, schema, &all, error);
    for (size_t i = 0; !status && i < load->input_count; i++) {
        const struct input *input = &load->inputs[i];
        for (size_t field = 0; field < input->names.count; field++) {
            uint32_t *column = &input->column_of_field[field];
            if (*column != NOT_READ) /* the cast turns NOT_FOUND into NOT_READ */
                *column = (uint32_t)csvjet_names_find(&schema->names, all.names.items[*column]);
        }
    }
    csvjet_schema_free(&all);
    return status;
}

int csvjet_drop_unused_columns(struct statement *statement, const struct query_input *inputs,
                               csvjet_error *error)
{
    struct usage_search search = {
        .statement = statement, .is_used = calloc(statement->syntax.term_count + 1, sizeof(bool))};
    if (search.is_used)
        find_used_terms(&search);
    int status = search.is_used && !search.is_out_of_memory ? 0 : fail_memory(error);
    for (size_t i = 0; !status && i < statement->input_count; i++)
        status = narrow_schema(&search, i, &inputs[i], error);
    free(search.is_used);
    free(search.terms.items);
    return status;
}
