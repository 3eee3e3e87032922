/* Takes the bad rows of a run out of the batch, which is far quicker than converting it again. */
#include <string.h>

#include "device/cpu/cpu.h"

/* Removes one of `count` bits, and moves those above it down: without bit 1, 0b1101 becomes
 * 0b111. */
static void remove_bit(uint8_t *bitmap, size_t index, size_t count)
{
    uint64_t *word = (uint64_t *)bitmap + index / MASK_BITS;
    const uint64_t *last = (uint64_t *)bitmap + (count - 1) / MASK_BITS;
    for (uint64_t below = ((uint64_t)1 << index % MASK_BITS) - 1; word <= last; word++, below = 0)
        *word = (*word & below) | (*word >> 1 & ~below) | (word < last ? word[1] << 63 : 0);
}

static void remove_text(int32_t *offsets, uint8_t *data, size_t row, size_t count)
{
    int32_t size = offsets[row + 1] - offsets[row];
    memmove(data + offsets[row], data + offsets[row + 1],
            (size_t)(offsets[count] - offsets[row + 1]));
    for (; row < count; row++)
        offsets[row] = offsets[row + 1] - size;
}

static void remove_row(struct cpu_worker *cpu, size_t row, size_t count)
{
    uint8_t *arena = cpu->parsed->arena.data;
    for (size_t i = 0; i < cpu->plan->column_count; i++) {
        const struct batch_column *placed = &cpu->parsed->columns[i];
        const struct column *column = &cpu->plan->columns[i];
        uint8_t *values = arena + placed->values;
        size_t width = column->width;
        remove_bit(arena + placed->validity, row, count);
        if (is_text_type(column->type.id))
            remove_text((int32_t *)values, text_memory(cpu->parsed, column->type) + placed->data,
                        row, count);
        else if (width)
            memmove(values + row * width, values + (row + 1) * width, (count - row - 1) * width);
        else
            remove_bit(values, row, count);
    }
}

/* Whether the run added to what is known about types. A rejected row must not affect the types, and
 * evidence is not kept by row, so such a run has to be converted again without its bad rows. */
static bool showed_anything_new(const struct cpu_worker *cpu)
{
    for (size_t i = 0; i < cpu->plan->column_count; i++) {
        const struct findings *found = &cpu->columns[i].findings;
        const uint64_t earlier = cpu->parsed->findings[i].evidence;
        if (found->misfits || (join_evidence(earlier, found->evidence) != earlier &&
                               csvjet_is_news(cpu->plan, i, found->evidence)))
            return true;
    }
    return false;
}

bool csvjet_cpu_remove_bad_rows(struct cpu_worker *cpu)
{
    /* Each removal moves the rows after it, so beyond a few it is better to start again. */
    const size_t most = 16, first = cpu->parsed->rows;
    const struct row_run *run = &cpu->run;
    size_t bad = 0, count = first + run->count;
    for (size_t word = 0; word < mask_count(run->count); word++)
        bad += (size_t)__builtin_popcountll(run->bad[word]);
    if (bad > most || showed_anything_new(cpu))
        return false;
    for (size_t row = run->count; row--;)
        if (bit_at(run->bad, row))
            remove_row(cpu, first + row, count--);
    return true;
}
