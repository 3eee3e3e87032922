/* A grammar file may drop any byte from a value. So once a run's rows are known, its text is copied
 * without the dropped bytes, and the index is moved to the copy, where every value is contiguous.
 * Most grammars drop only a quote or bracket at either end of a field, and then no copy is
 * needed. */
#include <string.h>

#include "device/cpu/cpu.h"

bool csvjet_cpu_reserve_masks(struct cpu_worker *cpu)
{
    struct custom_memory *memory = &cpu->custom;
    const size_t count = mask_count(cursor_size(cpu->text)) + ARRAY_PADDING;
    if (!csvjet_grow(&memory->dropped, &memory->mask_capacity, count,
                     2 * sizeof(uint64_t) + sizeof(uint32_t)))
        return false;
    memory->invalid = memory->dropped + count;
    memory->kept_before = (uint32_t *)(memory->invalid + count);
    return true;
}

void csvjet_cpu_strip_run(struct cpu_worker *cpu, size_t start, size_t finished, size_t indexed)
{
    struct custom_memory *memory = &cpu->custom;
    struct row_run *run = &cpu->run;
    const size_t first = start / MASK_BITS, end = mask_count(cpu->indexed);
    if (!csvjet_grow(&memory->stripped, &memory->stripped_capacity,
                     (end - first) * MASK_BITS + 2 * TEXT_PADDING, 1)) {
        cpu->out_of_memory = true;
        return;
    }
    memset(memory->stripped, 0, TEXT_PADDING);
    const struct stripping copy = {memory->dropped, memory->kept_before,
                                   memory->stripped + TEXT_PADDING};
    uint32_t *padded = cpu->field_ends + indexed; /* the copies that rows.c made of short records */
    run->stride = 0; /* in the copy, a field may end where the one before does */
    run->values = copy.text;
    run->value_starts = run->arrays[STRIPPED_STARTS];
    cpu->stages->strip(cpu->text.at, first, end, &copy);
    cpu->stages->relocate(&copy, cpu->field_ends, cpu->field_ends, finished);
    cpu->stages->relocate(&copy, padded, padded, cpu->field_count - indexed);
    cpu->stages->relocate(&copy, run->starts, run->value_starts, run->count);
}
