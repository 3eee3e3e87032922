#include "query/sql/statement.h"

#include <stdlib.h>

bool csvjet_add_item(struct clause *clause, struct clause_item item)
{
    if (!csvjet_grow(&clause->items, &clause->capacity, clause->count + 1, sizeof item)) {
        free(item.name);
        return false;
    }
    clause->items[clause->count++] = item;
    return true;
}

uint32_t csvjet_add_table(struct statement *statement, struct table table)
{
    if (!csvjet_grow(&statement->tables, &statement->table_capacity, statement->table_count + 1,
                     sizeof table)) {
        free(table.name);
        return NO_TABLE;
    }
    statement->tables[statement->table_count] = table;
    return (uint32_t)statement->table_count++;
}

bool csvjet_add_select(struct statement *statement, struct select *select)
{
    if (!csvjet_grow(&statement->selects, &statement->select_capacity, statement->select_count + 1,
                     sizeof *select)) {
        csvjet_select_free(select);
        return false;
    }
    statement->selects[statement->select_count++] = *select;
    return true;
}

void csvjet_clause_free(struct clause *clause)
{
    for (size_t i = 0; i < clause->count; i++)
        free(clause->items[i].name);
    free(clause->items);
}

void csvjet_select_free(struct select *select)
{
    csvjet_clause_free(&select->items);
    csvjet_clause_free(&select->group_by);
    csvjet_clause_free(&select->sort_by);
    csvjet_clause_free(&select->renames);
    csvjet_names_free(&select->names);
}

void csvjet_statement_free(struct statement *statement)
{
    csvjet_syntax_free(&statement->syntax);
    for (size_t i = 0; i < statement->select_count; i++)
        csvjet_select_free(&statement->selects[i]);
    for (size_t i = 0; i < statement->table_count; i++)
        free(statement->tables[i].name);
    for (size_t i = 0; i < statement->input_count; i++)
        free(statement->inputs[i].name);
    free(statement->selects);
    free(statement->tables);
    free(statement->inputs);
    *statement = (struct statement){0};
}

bool csvjet_stops_early(const struct statement *statement)
{
    const struct select *root = &statement->selects[statement->root];
    const bool reads_one_table = statement->select_count == 1 && statement->table_count == 1;
    return !root->limit || (root->limit != UNLIMITED && reads_one_table && !root->is_grouped &&
                            !root->sort_by.count);
}

bool csvjet_needs_all_rows(const struct statement *statement)
{
    const struct select *root = &statement->selects[statement->root];
    return root->is_grouped || root->is_distinct || root->sort_by.count;
}
