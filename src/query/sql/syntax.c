#include "query/sql/syntax.h"

#include <stdlib.h>

uint32_t csvjet_add_term(struct syntax *syntax, struct term term)
{
    if (!csvjet_grow(&syntax->terms, &syntax->term_capacity, syntax->term_count + 1, sizeof term)) {
        free(term.text);
        free(term.qualifier);
        return NO_TERM;
    }
    term.next = NO_TERM;
    syntax->terms[syntax->term_count] = term;
    return (uint32_t)syntax->term_count++;
}

bool csvjet_add_item(struct clause *clause, struct clause_item item)
{
    if (item.term == NO_TERM ||
        !csvjet_grow(&clause->items, &clause->capacity, clause->count + 1, sizeof item)) {
        free(item.name);
        return false;
    }
    clause->items[clause->count++] = item;
    return true;
}

void csvjet_syntax_free(struct syntax *syntax)
{
    for (size_t i = 0; i < syntax->term_count; i++) {
        free(syntax->terms[i].text);
        free(syntax->terms[i].qualifier);
    }
    for (size_t i = 0; i < syntax->select.count; i++)
        free(syntax->select.items[i].name);
    free(syntax->terms);
    free(syntax->select.items);
    free(syntax->where.items);
    free(syntax->group_by.items);
    free(syntax->sort_by.items);
}
