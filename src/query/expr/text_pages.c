#include "query/expr/text_pages.h"

#include <string.h>

#include "schema/records.h"

enum {
    SMALLEST_PAGE = 4 << 10,
    LARGEST_PAGE = 512 << 10
};

/* It lies at the start of its own block. */
struct text_page {
    struct block block;
    struct text_page *next;
    size_t used;
};

/* Pages double in size, so a little text takes little memory. */
uint8_t *csvjet_text_room(struct text_pages *pages, size_t size)
{
    struct text_page *page = pages->newest;
    if (!page || page->block.size - page->used < size) {
        const size_t usual = MIN(MAX(pages->size, SMALLEST_PAGE), LARGEST_PAGE);
        const struct block block = csvjet_pool_take(pages->pool, MAX(sizeof *page + size, usual));
        if (!block.data)
            return NULL;
        page = (struct text_page *)block.data;
        *page = (struct text_page){block, pages->newest, sizeof *page};
        pages->newest = page;
        pages->size += block.size;
    }
    page->used += size;
    return page->block.data + page->used - size;
}

const uint8_t *csvjet_keep_text(struct text_pages *pages, struct cursor text, size_t longest)
{
    const size_t size = cursor_size(text);
    uint8_t *copy = csvjet_text_room(pages, size);
    if (copy && size)
        memcpy(copy, text.at, size);
    pages->longest = MAX(pages->longest, longest);
    return copy;
}

void csvjet_text_pages_free(struct text_pages *pages)
{
    for (struct text_page *page = pages->newest, *next; page; page = next) {
        struct block block = page->block;
        next = page->next;
        csvjet_block_free(&block);
    }
    *pages = (struct text_pages){.pool = pages->pool};
}
