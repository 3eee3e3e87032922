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

void csvjet_syntax_free(struct syntax *syntax)
{
    for (size_t i = 0; i < syntax->term_count; i++) {
        free(syntax->terms[i].text);
        free(syntax->terms[i].qualifier);
    }
    free(syntax->terms);
}

int csvjet_compare_indexes(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static bool list_term(uint32_t term, bool *is_listed, struct term_list *list)
{
    if (term == NO_TERM || is_listed[term])
        return true;
    if (!csvjet_grow(&list->items, &list->capacity, list->count + 1, sizeof term))
        return false;
    is_listed[term] = true;
    list->items[list->count++] = term;
    return true;
}

bool csvjet_list_terms(const struct syntax *syntax, uint32_t root, bool *is_listed,
                       struct term_list *list)
{
    const size_t first = list->count;
    bool has_memory = list_term(root, is_listed, list);
    for (size_t i = first; has_memory && i < list->count; i++) {
        const struct term *term = &syntax->terms[list->items[i]];
        if (term->kind == TERM_ALIAS || term->kind >= TERM_NEGATE)
            has_memory = list_term(term->a, is_listed, list);
        for (uint32_t other = term->kind >= TERM_NEGATE ? term->b : NO_TERM;
             has_memory && other != NO_TERM;
             other = term->kind == TERM_IN ? syntax->terms[other].next : NO_TERM)
            has_memory = list_term(other, is_listed, list);
    }
    if (list->count > first)
        qsort(list->items + first, list->count - first, sizeof root, csvjet_compare_indexes);
    return has_memory;
}
