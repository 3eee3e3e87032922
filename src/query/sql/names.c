/* What a statement's names mean. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "query/sql/statement.h"

struct resolver {
    struct statement *statement;
    const struct query_input *inputs;
    bool *is_listed; /* by term, for those that were written */
    size_t selected_columns;
    csvjet_error *error;
};

/* The names that an expression can see. */
struct name_scope {
    uint32_t tables;                /* the root of a FROM, or of one join in it; or NO_TABLE */
    const struct clause *aliases;   /* NULL in the select list itself */
    const struct name_scope *outer; /* of a subquery */
};

#define refuse(resolver, term, ...)                                                                \
    csvjet_fail_in_term((resolver)->error, CSVJET_ERROR_USAGE, term, __VA_ARGS__)

static bool is_name(const struct term *term)
{
    return term->kind == TERM_NAME || term->kind == TERM_QUOTED_NAME;
}

static bool is_named(const struct term *term, const char *name)
{
    return (term->kind == TERM_NAME ? strcasecmp : strcmp)(term->text, name) == 0;
}

/* The column with exactly this name; or for an unquoted name, the only one that differs just in
 * case. */
static size_t find_column(const struct names *columns, const struct term *term)
{
    size_t found = csvjet_names_find(columns, term->text);
    if (found != NOT_FOUND)
        return found;
    for (size_t i = 0; i < columns->count; i++) {
        if (is_named(term, columns->items[i]) && found != NOT_FOUND)
            return NOT_FOUND;
        if (is_named(term, columns->items[i]))
            found = i;
    }
    return found;
}

static uint32_t find_alias(const struct clause *items, const struct term *term)
{
    for (size_t i = 0; items && !term->qualifier && i < items->count; i++)
        if (items->items[i].name && is_named(term, items->items[i].name))
            return items->items[i].term;
    return NO_TERM;
}

static const struct names *columns_of(const struct resolver *resolver, uint32_t number)
{
    const struct table *table = &resolver->statement->tables[number];
    return table->kind == TABLE_INPUT ? &resolver->inputs[table->source].schema->names
                                      : &resolver->statement->selects[table->source].names;
}

struct table_list {
    size_t count;
    uint32_t items[MOST_JOINED_TABLES];
};

/* Adds those under `root` that the term's qualifier allows, in the order of the text. */
static void list_tables(const struct statement *statement, uint32_t root, const struct term *term,
                        struct table_list *list)
{
    if (root == NO_TABLE)
        return;
    const struct table *table = &statement->tables[root];
    if (table->kind >= TABLE_INNER_JOIN) {
        list_tables(statement, table->left, term, list);
        list_tables(statement, table->right, term, list);
    } else if (!term->qualifier ||
               (table->name && (term->is_qualifier_quoted ? strcmp : strcasecmp)(
                                   term->qualifier, table->name) == 0)) {
        list->items[list->count++] = root;
    }
}

static int fail_unknown(const struct resolver *resolver, const struct name_scope *scope,
                        const struct term *term)
{
    struct table_list tables = {0};
    const char *nearest = NULL;
    for (; scope && !tables.count; scope = scope->outer)
        list_tables(resolver->statement, scope->tables, term, &tables);
    if (!tables.count && term->qualifier)
        return refuse(resolver, term, "no table here is called \"%s\"", term->qualifier);
    if (!tables.count)
        return refuse(resolver, term, "this select has no `from`, and so no columns");
    for (size_t i = 0; i < tables.count; i++) {
        const struct names *columns = columns_of(resolver, tables.items[i]);
        const char *name = columns->count ? csvjet_nearest_name(columns, term->text) : NULL;
        if (!nearest || (name && csvjet_edit_distance(name, term->text) <
                                     csvjet_edit_distance(nearest, term->text)))
            nearest = name;
    }
    if (!nearest)
        return refuse(resolver, term, "the input has no columns");
    return refuse(resolver, term, "no column has this name; the nearest is \"%s\"%s", nearest,
                  term->kind == TERM_QUOTED_NAME ? ", and text goes in single quotes" : "");
}

static void point_at(struct term *term, enum term_kind kind, size_t a, uint32_t b)
{
    term->kind = kind;
    term->a = (uint32_t)a;
    term->b = b;
}

/* A column comes before an alias, and both before a column of an outer select. */
static int resolve_name(const struct resolver *resolver, const struct name_scope *innermost,
                        struct term *term)
{
    for (const struct name_scope *scope = innermost; scope; scope = scope->outer) {
        struct table_list tables = {0};
        size_t found = NOT_FOUND;
        uint32_t owner = NO_TABLE;
        list_tables(resolver->statement, scope->tables, term, &tables);
        for (size_t i = 0; i < tables.count; i++) {
            const size_t column = find_column(columns_of(resolver, tables.items[i]), term);
            if (column != NOT_FOUND && found != NOT_FOUND)
                return refuse(resolver, term,
                              "two tables have this column; give each a name of its own, and put "
                              "that before the column's");
            if (column != NOT_FOUND) {
                found = column;
                owner = tables.items[i];
            }
        }
        const uint32_t alias = scope == innermost ? find_alias(scope->aliases, term) : NO_TERM;
        if (found != NOT_FOUND)
            point_at(term, TERM_COLUMN, found, owner);
        else if (alias != NO_TERM)
            point_at(term, TERM_ALIAS, alias, alias);
        if (!is_name(term))
            return 0;
    }
    return fail_unknown(resolver, innermost, term);
}

static int resolve_select(struct resolver *resolver, uint32_t number,
                          const struct name_scope *outer);

static int resolve_term(struct resolver *resolver, const struct name_scope *scope, uint32_t index)
{
    struct statement *statement = resolver->statement;
    struct term *term = &statement->syntax.terms[index];
    if (is_name(term))
        return resolve_name(resolver, scope, term);
    if (term->kind != TERM_SUBQUERY && term->kind != TERM_EXISTS)
        return 0;
    const struct term copy = *term; /* the terms may move */
    TRY(resolve_select(resolver, copy.a, scope));
    const size_t columns = statement->selects[copy.a].items.count;
    return copy.kind == TERM_EXISTS || columns == 1
               ? 0
               : refuse(resolver, &copy, "this subquery must have one column, not %zu", columns);
}

static int resolve_expression(struct resolver *resolver, const struct name_scope *scope,
                              uint32_t root)
{
    struct term_list terms = {0};
    int status = csvjet_list_terms(&resolver->statement->syntax, root, resolver->is_listed, &terms)
                     ? 0
                     : fail_memory(resolver->error);
    for (size_t i = 0; !status && i < terms.count; i++)
        status = resolve_term(resolver, scope, terms.items[i]);
    free(terms.items);
    return status;
}

static int resolve_clause(struct resolver *resolver, const struct name_scope *scope,
                          const struct clause *clause)
{
    for (size_t i = 0; i < clause->count; i++)
        TRY(resolve_expression(resolver, scope, clause->items[i].term));
    return 0;
}

static int resolve_table(struct resolver *resolver, uint32_t number, const struct name_scope *outer)
{
    const struct table *table = &resolver->statement->tables[number];
    if (table->kind == TABLE_INPUT)
        return 0;
    /* A table of WITH means the same wherever it is named, so it sees no outer select. */
    if (table->kind == TABLE_SELECT)
        return resolve_select(resolver, table->source, table->is_of_with ? NULL : outer);
    TRY(resolve_table(resolver, table->left, outer));
    TRY(resolve_table(resolver, table->right, outer));
    return resolve_expression(resolver, &(struct name_scope){number, NULL, outer},
                              table->condition);
}

/* Adds an item with a copy of its alias, if it has one, and a name that no other has. */
static int add_selected(struct resolver *resolver, struct select *select, uint32_t index,
                        const char *alias)
{
    if (index == NO_TERM)
        return fail_memory(resolver->error);
    const struct term *term = &resolver->statement->syntax.terms[index];
    const size_t position = select->items.count;
    if (++resolver->selected_columns > MOST_SELECTED_COLUMNS)
        return refuse(resolver, term, "a statement's selects may have only %d columns in all",
                      MOST_SELECTED_COLUMNS);
    struct text name = {0};
    if (position < select->renames.count)
        csvjet_text_add(&name, select->renames.items[position].name);
    else if (alias || term->kind == TERM_COLUMN)
        csvjet_text_add(&name, alias ? alias : columns_of(resolver, term->b)->items[term->a]);
    else
        csvjet_text_append(&name, term->start, (size_t)(term->end - term->start));
    const size_t plain_size = name.size;
    size_t added = name.failed ? NOT_FOUND : csvjet_names_add(&select->names, text_string(&name));
    for (const size_t first = added; added < position;) {
        name.size = plain_size;
        csvjet_text_printf(&name, "_%u", 2 + select->items.items[first].repeats++);
        added = name.failed ? NOT_FOUND : csvjet_names_add(&select->names, name.data);
    }
    csvjet_text_free(&name);
    const struct clause_item item = {.term = index, .name = alias ? strdup(alias) : NULL};
    return csvjet_add_item(&select->items, item) && added == position && (item.name || !alias)
               ? 0
               : fail_memory(resolver->error);
}

static int expand_star(struct resolver *resolver, struct select *select, struct term star)
{
    struct table_list tables = {0};
    list_tables(resolver->statement, select->from, &star, &tables);
    if (!tables.count)
        return fail_unknown(resolver, NULL, &star);
    star.qualifier = NULL;
    for (size_t i = 0; i < tables.count; i++) {
        for (size_t column = 0; column < columns_of(resolver, tables.items[i])->count; column++) {
            point_at(&star, TERM_COLUMN, column, tables.items[i]);
            TRY(add_selected(resolver, select, csvjet_add_term(&resolver->statement->syntax, star),
                             NULL));
        }
    }
    return 0;
}

/* Expands `*`, and names every item. Without a select, the keys of group-by are the result. */
static int complete_items(struct resolver *resolver, struct select *select)
{
    struct clause written = select->items;
    const struct clause *items = written.count ? &written : &select->group_by;
    int status = 0;
    select->items = (struct clause){0};
    for (size_t i = 0; !status && i < items->count; i++) {
        const struct clause_item *item = &items->items[i];
        const struct term *term = &resolver->statement->syntax.terms[item->term];
        status = term->kind == TERM_STAR ? expand_star(resolver, select, *term)
                                         : add_selected(resolver, select, item->term, item->name);
    }
    csvjet_clause_free(&written);
    if (!status && select->renames.count > select->items.count)
        return refuse(resolver, &select->mention, "there are %zu names for only %zu columns",
                      select->renames.count, select->items.count);
    return status;
}

/* A key that is only a whole number means the result's column at that position, from 1. */
static int resolve_positions(const struct resolver *resolver, const struct select *select,
                             struct clause *clause)
{
    for (size_t i = 0; i < clause->count; i++) {
        const struct term *term = &resolver->statement->syntax.terms[clause->items[i].term];
        if (term->kind == TERM_STRING)
            return refuse(resolver, term, "this is text; a column's name goes in double quotes");
        if (term->kind != TERM_NUMBER)
            continue;
        char *end;
        const uint64_t position = strtoull(term->text, &end, 10) - 1;
        if (*end || position >= select->items.count)
            return refuse(resolver, term, "the result's columns go from 1 to %zu",
                          select->items.count);
        clause->items[i].term = select->items.items[position].term;
    }
    return 0;
}

/* As in SQL, a sort key that is only a name means a column of the result, if there is one, rather
 * than a column of the input. */
static void resolve_result_names(struct resolver *resolver, const struct select *select)
{
    for (size_t i = 0; i < select->sort_by.count; i++) {
        const uint32_t index = select->sort_by.items[i].term;
        struct term *term = &resolver->statement->syntax.terms[index];
        if (!is_name(term) || term->qualifier)
            continue;
        const size_t column = term->is_in_statement ? find_column(&select->names, term) : NOT_FOUND;
        uint32_t item = find_alias(&select->items, term);
        if (item == NO_TERM && column < select->items.count)
            item = select->items.items[column].term;
        if (item != NO_TERM)
            point_at(term, TERM_ALIAS, item, item);
        resolver->is_listed[index] = item != NO_TERM;
    }
}

static int resolve_operator(struct resolver *resolver, struct select *select,
                            const struct name_scope *outer)
{
    const struct select *left = &resolver->statement->selects[select->left],
                        *right = &resolver->statement->selects[select->right];
    TRY(resolve_select(resolver, select->left, outer));
    TRY(resolve_select(resolver, select->right, outer));
    if (left->items.count != right->items.count)
        return refuse(resolver, &select->mention,
                      "the left side has %zu columns, and the right side %zu", left->items.count,
                      right->items.count);
    for (size_t i = 0; i < left->items.count; i++)
        if (csvjet_names_add(&select->names, left->names.items[i]) == NOT_FOUND ||
            !csvjet_add_item(&select->items, (struct clause_item){.term = NO_TERM}))
            return fail_memory(resolver->error);
    return 0;
}

static int resolve_select(struct resolver *resolver, uint32_t number,
                          const struct name_scope *outer)
{
    struct select *select = &resolver->statement->selects[number];
    if (select->is_resolved)
        return 0;
    select->is_resolved = true;
    if (select->kind != SELECT_PLAIN)
        return resolve_operator(resolver, select, outer);
    struct name_scope scope = {select->from, NULL, outer};
    if (select->from != NO_TABLE)
        TRY(resolve_table(resolver, select->from, outer));
    TRY(resolve_clause(resolver, &scope, &select->items));
    scope.aliases = &select->items;
    TRY(resolve_expression(resolver, &scope, select->where));
    TRY(resolve_clause(resolver, &scope, &select->group_by));
    TRY(resolve_expression(resolver, &scope, select->having));
    TRY(complete_items(resolver, select));
    resolve_result_names(resolver, select);
    TRY(resolve_clause(resolver, &scope, &select->sort_by));
    TRY(resolve_positions(resolver, select, &select->group_by));
    return resolve_positions(resolver, select, &select->sort_by);
}

int csvjet_statement_resolve(struct statement *statement, const struct query_input *inputs,
                             csvjet_error *error)
{
    struct resolver resolver = {
        statement, inputs, calloc(statement->syntax.term_count + 1, sizeof(bool)), .error = error};
    const int status =
        resolver.is_listed ? resolve_select(&resolver, statement->root, NULL) : fail_memory(error);
    free(resolver.is_listed);
    return status ? status : csvjet_drop_unused_columns(statement, inputs, error);
}
