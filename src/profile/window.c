#include "profile/window.h"

#include <stdlib.h>

#include "profile/blocks.h"

enum {
    FIRST_SIZE = 16
};

/* Widens the window towards the value, by at least its own size while that is allowed, so that a
 * run of rising values does not copy it each time. It is left as it is if the value is too far off.
 */
static bool widen(struct count_window *window, size_t most_size, uint64_t value, bool *covers)
{
    const uint64_t first = window->size ? window->first : value;
    const bool is_below = (int64_t)(value - first) < 0;
    const uint64_t needed = is_below ? first - value + window->size : value - first + 1;
    *covers = needed <= most_size;
    if (!*covers)
        return true;
    const size_t size = MIN(MAX(MAX((size_t)needed, 2 * window->size), FIRST_SIZE), most_size);
    const size_t added_below = is_below ? size - window->size : 0;
    uint64_t *counts = calloc(size * WINDOW_WAYS, sizeof *counts);
    if (!counts)
        return false;
    if (window->size)
        memcpy(counts + added_below * WINDOW_WAYS, window->counts,
               window->size * WINDOW_WAYS * sizeof *counts);
    free(window->counts);
    *window = (struct count_window){counts, first - added_below, size};
    return true;
}

/* Returns the slot at which it stopped, and sets `*outside` if that is before `end`. It is inlined
 * for the commonest columns, so that its loops do not ask for the type. */
static inline __attribute__((always_inline)) int64_t
count_slots(struct count_window window, enum column_kind kind, unsigned width,
            const struct ArrowArray *array, int64_t slot, int64_t end, uint64_t *outside)
{
    const uint8_t *validity = array->null_count ? array->buffers[0] : NULL;
    const void *values = array->buffers[1];
    while (slot < end) {
        /* Up to 64 slots at a time: a whole word of the validity, or else a single bit of it. */
        const bool is_word = slot % 8 == 0 && end - slot >= 64;
        uint64_t valid = !validity ? UINT64_MAX >> (64 - MIN(end - slot, 64))
                         : is_word ? load_unsigned(validity + slot / 8, 8, 0)
                                   : bitmap_get(validity, slot);
        for (; valid; valid &= valid - 1) {
            const int64_t at = slot + __builtin_ctzll(valid);
            const uint64_t value = (uint64_t)integer_of_slot(kind, width, values, at);
            if (__builtin_expect(value - window.first >= window.size, 0)) {
                *outside = value;
                return at;
            }
            window.counts[(value - window.first) * WINDOW_WAYS + (uint64_t)at % WINDOW_WAYS]++;
        }
        slot += !validity || is_word ? 64 : 1;
    }
    return end;
}

bool csvjet_count_in_window(struct count_window *window, size_t most_size,
                            const struct write_column *column, const struct ArrowArray *array,
                            size_t *row, size_t rows)
{
    const int64_t end = array->offset + (int64_t)rows;
    int64_t slot = array->offset + (int64_t)*row;
    for (bool covers = true; covers;) {
        uint64_t outside = 0;
        slot = column->width == 8
                   ? count_slots(*window, COLUMN_INT, 8, array, slot, end, &outside)
                   : count_slots(*window, column->kind, column->width, array, slot, end, &outside);
        if (slot == end)
            break;
        if (!widen(window, most_size, outside, &covers))
            return false;
    }
    *row = (size_t)(slot - array->offset);
    return true;
}
