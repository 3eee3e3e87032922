#include "profile/blocks.h"

#include "arrow/dictionary_index.h"

/* The seed is fixed, since the estimate of the distinct values depends on it. An input that is made
 * to collide gains little, since the table that the hashes go into is small. */
#define SEED 0x243f6a8885a308d3
#define NEGATIVE_ZERO INT64_MIN
#define INFINITE_BITS 0x7ff0000000000000
#define ONE_NAN 0x7ff8000000000000

static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return mix_hash(mix_hash(SEED, first), second) | 1;
}

/* A hash stands for its value here, so short text is mixed more than a dictionary needs. Nothing is
 * read from `limit` on. */
static inline uint64_t hash_of_text(struct cell_text text, const char *limit)
{
    const struct dictionary_key key =
        key_of((const uint8_t *)text.data, (uint32_t)text.size, (const uint8_t *)limit, SEED);
    return text.size > SHORT_KEY_BYTES ? key.hash | 1 : hash_pair(key.head, key.tail);
}

uint64_t csvjet_hash_of_integer(int64_t value)
{
    return hash_pair((uint64_t)value, 0);
}

/* Lists the slots from `first` up to `end` that are not null, and returns their number. */
static size_t list_valid(int64_t *slots, const uint8_t *validity, int64_t first, int64_t end)
{
    size_t count = 0;
    int64_t slot = first;
    for (; slot % 8 == 0 && slot + 64 <= end; slot += 64)
        for (uint64_t bits = word_at(validity + slot / 8); bits; bits &= bits - 1)
            slots[count++] = slot + __builtin_ctzll(bits);
    for (; slot < end; slot++)
        if (bitmap_get(validity, slot))
            slots[count++] = slot;
    return count;
}

static inline int64_t one_form_of_float(int64_t bits)
{
    return bits == NEGATIVE_ZERO ? 0 : (bits & INT64_MAX) > INFINITE_BITS ? ONE_NAN : bits;
}

static int64_t narrow_number(const struct write_column *column, const void *values, int64_t slot)
{
    if (column->kind != COLUMN_FLOAT)
        return integer_of_slot(column->kind, column->width, values, slot);
    float narrow;
    memcpy(&narrow, (const float *)values + slot, sizeof narrow);
    const double widened = narrow;
    return one_form_of_float(load_signed(&widened, 8, 0));
}

/* The block's values are in `slots`, or, if that is NULL, in those that follow `first`. It is
 * inlined for each of the two, so that the loops do not ask which. */
static inline void gather(struct value_block *block, const struct profiled_column *profiled,
                          const struct ArrowArray *array, const int64_t *slots, int64_t first)
{
#define FOR_EACH_SLOT                                                                              \
    for (int64_t i = 0, slot; i < count && (slot = slots ? slots[i] : first + i, true); i++)
    const struct write_column *column = &profiled->column;
    const void *values = array->buffers[1];
    const int64_t count = (int64_t)block->count;
    if (profiled->form == FORM_TEXT) {
        /* Short text is hashed as 16 bytes, wherever the array has that many more. */
        const bool has_offsets = column_has_lengths(column) && column->width == WIDTH_OF_OFFSETS;
        const char *data = has_offsets && array->buffers[2] ? array->buffers[2] : "";
        const char *limit =
            has_offsets ? data + load_unsigned(values, 4, array->offset + array->length) : NULL;
        FOR_EACH_SLOT
        {
            struct cell_text text;
            if (has_offsets) {
                const size_t start = load_unsigned(values, 4, slot);
                text = (struct cell_text){data + start, load_unsigned(values, 4, slot + 1) - start};
            } else {
                text = slot_text(column, array, slot);
                limit = text.data + text.size;
            }
            block->texts[i] = text.data;
            block->numbers[i] = (int64_t)text.size;
            block->hashes[i] = hash_of_text(text, limit);
        }
    } else if (profiled->form == FORM_WIDE) {
        const int64_t words = column->width / 8;
        FOR_EACH_SLOT
        {
            block->numbers[i] = load_signed(values, 8, slot * words);
            block->highs[i] = words > 1 ? load_signed(values, 8, slot * words + 1) : 0;
            block->hashes[i] =
                mix_hash(hash_pair((uint64_t)block->numbers[i], (uint64_t)block->highs[i]), 0) | 1;
        }
    } else if (column->width != 8) {
        FOR_EACH_SLOT
        {
            block->numbers[i] = narrow_number(column, values, slot);
            block->hashes[i] = hash_pair((uint64_t)block->numbers[i], 0);
        }
    } else if (profiled->form == FORM_FLOAT) {
        FOR_EACH_SLOT
        {
            block->numbers[i] = one_form_of_float(load_signed(values, 8, slot));
            block->hashes[i] = hash_pair((uint64_t)block->numbers[i], 0);
        }
    } else {
        FOR_EACH_SLOT
        {
            block->numbers[i] = load_signed(values, 8, slot);
            block->hashes[i] = hash_pair((uint64_t)block->numbers[i], 0);
        }
    }
#undef FOR_EACH_SLOT
}

__attribute__((flatten)) size_t csvjet_fill_block(struct value_block *block,
                                                  const struct profiled_column *column,
                                                  const struct ArrowArray *array, size_t first,
                                                  size_t rows)
{
    const size_t end = MIN(rows, (first / PROFILE_BLOCK + 1) * PROFILE_BLOCK);
    const int64_t slot = array->offset + (int64_t)first;
    block->count = end - first;
    if (array->null_count && array->buffers[0]) {
        int64_t slots[PROFILE_BLOCK];
        block->count = list_valid(slots, array->buffers[0], slot, array->offset + (int64_t)end);
        gather(block, column, array, slots, slot);
    } else {
        gather(block, column, array, NULL, slot);
    }
    return end;
}

size_t csvjet_row_after_values(const struct ArrowArray *array, size_t first, size_t count)
{
    size_t row = first;
    for (; count; row++)
        count -= !slot_is_null(array, array->offset + (int64_t)row);
    return row;
}
