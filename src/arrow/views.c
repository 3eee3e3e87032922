#include "arrow/views.h"

#include <string.h>

#include "arrow/structs.h"

typedef uint32_t quads __attribute__((vector_size(sizeof(struct view))));

enum {
    SIZE_BYTES = sizeof(int32_t),
    BLOCK_ROWS = 16
};

/* For each size of a short value, and then for any long one: the bytes that its view keeps of the
 * 16 that start SIZE_BYTES before its text, and the rest of a short one's view. */
#define BYTES(count) ((count) <= 0 ? 0 : (count) >= 4 ? UINT32_MAX : (1U << 8 * ((count)&3)) - 1)
#define SHAPE(size)                                                                                \
    {                                                                                              \
        {0, BYTES(size), BYTES((size)-4), BYTES((size)-8)},                                        \
        {                                                                                          \
            size                                                                                   \
        }                                                                                          \
    }
static const struct {
    quads kept, rest;
} shapes[LONGEST_IN_VIEW + 2] = {SHAPE(0),  SHAPE(1),  SHAPE(2),  SHAPE(3), SHAPE(4),
                                 SHAPE(5),  SHAPE(6),  SHAPE(7),  SHAPE(8), SHAPE(9),
                                 SHAPE(10), SHAPE(11), SHAPE(12), SHAPE(4)};

static quads load_quads(const void *from)
{
    quads loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

/* For a value at either end of the data, around which nothing may be read. */
static struct view view_at_edge(const uint8_t *data, int32_t start, int32_t size, int32_t buffer)
{
    const bool is_long = size > LONGEST_IN_VIEW;
    struct view view = {size, {0}, is_long ? buffer : 0, is_long ? start : 0};
    if (size)
        memcpy((uint8_t *)&view + SIZE_BYTES, data + start,
               is_long ? sizeof view.prefix : (size_t)size);
    return view;
}

static bool has_long_value(const int32_t *offsets)
{
    typedef int32_t sizes __attribute__((vector_size(sizeof(quads))));
    sizes found = {0};
#pragma GCC unroll 4
    for (size_t row = 0; row < BLOCK_ROWS; row += 4)
        found |=
            (sizes)(load_quads(offsets + row + 1) - load_quads(offsets + row)) > LONGEST_IN_VIEW;
    uint64_t halves[2];
    memcpy(halves, &found, sizeof halves);
    return halves[0] | halves[1];
}

/* Fills BLOCK_ROWS views of values that are not at an edge. */
static inline void fill_block(struct view *views, const int32_t *offsets, const uint8_t *data,
                              uint32_t buffer, bool may_be_long)
{
    size_t start = (uint32_t)offsets[0];
#pragma GCC unroll 16
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        const size_t end = (uint32_t)offsets[row + 1], size = end - start;
        const size_t shape = may_be_long && size > LONGEST_IN_VIEW ? LONGEST_IN_VIEW + 1 : size;
        quads view = load_quads(data + start - SIZE_BYTES) & shapes[shape].kept;
        if (may_be_long) {
            __builtin_prefetch(data + start + 2048);
            const uint64_t place = (start << 32 | buffer) & -(uint64_t)(size > LONGEST_IN_VIEW);
            typedef uint64_t pair __attribute__((vector_size(sizeof(quads))));
            view |= (quads)(pair){size, place};
        } else {
            view |= shapes[shape].rest;
        }
        if (row % 4 == 0)
            __builtin_prefetch((const uint8_t *)&views[row] + 2048, 1);
        memcpy(&views[row], &view, sizeof view);
        start = end;
    }
}

bool csvjet_fill_views(struct view *views, const int32_t *offsets, const uint8_t *data, size_t rows,
                       int32_t buffer)
{
    const int32_t last_inner_start = offsets[rows] - LONGEST_IN_VIEW;
    bool uses_data = false;
    for (size_t row = 0; row < rows;) {
        const int32_t *own = offsets + row;
        __builtin_prefetch(own + 256);
        if (rows - row < BLOCK_ROWS) {
            views[row++] = view_at_edge(data, own[0], own[1] - own[0], buffer);
            uses_data |= own[1] - own[0] > LONGEST_IN_VIEW;
            continue;
        }
        const bool has_long = has_long_value(own);
        uses_data |= has_long;
        if (own[0] == own[BLOCK_ROWS])
            memset(views + row, 0, BLOCK_ROWS * sizeof *views);
        else if (own[0] < SIZE_BYTES || own[BLOCK_ROWS - 1] > last_inner_start)
            for (size_t i = 0; i < BLOCK_ROWS; i++)
                views[row + i] = view_at_edge(data, own[i], own[i + 1] - own[i], buffer);
        else if (has_long)
            fill_block(views + row, own, data, (uint32_t)buffer, true);
        else
            fill_block(views + row, own, data, 0, false);
        row += BLOCK_ROWS;
    }
    return uses_data;
}

int csvjet_make_views(struct ArrowArray *child, csvjet_error *error)
{
    const size_t rows = (size_t)child->length;
    const int32_t *offsets = child->buffers[1];
    const uint8_t *data = child->buffers[2];
    struct view *views = csvjet_array_allocate(child, (rows + 1) * sizeof *views);
    if (!views)
        return fail_memory(error);
    csvjet_fill_views(views, offsets, data, rows, 0);
    const int64_t data_size = offsets[rows];
    child->buffers[1] = views;
    child->buffers[3] = memcpy(views + rows, &data_size, sizeof data_size);
    child->n_buffers = 4;
    return 0;
}
