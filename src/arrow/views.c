#include "arrow/views.h"

#include <string.h>

#include "arrow/structs.h"

int csvjet_make_views(struct ArrowArray *child, csvjet_error *error)
{
    const size_t rows = (size_t)child->length;
    const int32_t *offsets = child->buffers[1];
    const uint8_t *data = child->buffers[2];
    struct view *views = csvjet_array_allocate(child, (rows + 1) * sizeof *views);
    if (!views)
        return fail_memory(error);
    for (size_t row = 0; row < rows; row++) {
        const int32_t size = offsets[row + 1] - offsets[row];
        views[row] =
            (struct view){.size = size, .offset = size > LONGEST_IN_VIEW ? offsets[row] : 0};
        memcpy((uint8_t *)&views[row] + sizeof size, data + offsets[row],
               size > LONGEST_IN_VIEW ? sizeof views->prefix : (size_t)size);
    }
    const int64_t data_size = offsets[rows];
    child->buffers[1] = views;
    child->buffers[3] = memcpy(views + rows, &data_size, sizeof data_size);
    child->n_buffers = 4;
    return 0;
}
