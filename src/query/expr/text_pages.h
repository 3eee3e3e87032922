/* Memory for the text of groups: many short pieces that never move, and are all freed at once. */
#ifndef CSVJET_QUERY_EXPR_TEXT_PAGES_H
#define CSVJET_QUERY_EXPR_TEXT_PAGES_H

#include "query/expr/vectors.h"

/* Starts as {pool}. */
struct text_pages {
    struct pool *pool;
    struct text_page *newest;
    size_t size;    /* of all the pages */
    size_t longest; /* of the texts */
};

/* Copies one text, or several that lie end to end, of which the longest has that size. NULL if
 * memory ran out. */
const uint8_t *csvjet_keep_text(struct text_pages *pages, struct cursor text, size_t longest);

/* Room for a text of that size, which does not count towards `longest`. NULL if memory ran out. */
uint8_t *csvjet_text_room(struct text_pages *pages, size_t size);

/* Leaves the pages as they started. */
void csvjet_text_pages_free(struct text_pages *pages);

#endif
