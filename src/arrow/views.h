/* Arrow's string views, for a column whose long values are all in one buffer. */
#ifndef CSVJET_ARROW_VIEWS_H
#define CSVJET_ARROW_VIEWS_H

#include "base/error.h"
#include "values/portable.h"

struct view {
    int32_t size;
    uint8_t prefix[4];
    int32_t buffer, offset; /* for a value of up to 12 bytes, these hold the rest of it */
};

enum {
    LONGEST_IN_VIEW = sizeof(struct view) - sizeof(int32_t)
};

static inline struct cursor text_of_view(const struct view *view, const uint8_t *data)
{
    const uint8_t *start = view->size > LONGEST_IN_VIEW ? data + view->offset
                                                        : (const uint8_t *)view + sizeof(int32_t);
    return (struct cursor){start, start + view->size};
}

/* The views of `rows` strings, with `data` as their buffer of that number. False if none of them
 * needs it. */
bool csvjet_fill_views(struct view *views, const int32_t *offsets, const uint8_t *data, size_t rows,
                       int32_t buffer);

/* Replaces a child's offsets by views. */
int csvjet_make_views(struct ArrowArray *child, csvjet_error *error);

#endif
