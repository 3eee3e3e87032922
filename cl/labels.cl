/* Reduces the text of category columns to their distinct values, so that only those go to the host
 * for their codes. Each gets a *label*, a number from 1 in no fixed order; a null has label 0.
 * Every kernel has a line for each column and a work-item for each row, and none waits for another.
 *
 *     texts           b a b - a
 *     first rows      0 1 0 - 1     find_equal_texts, list_first_rows
 *     labels          2 1 2 0 1     write_labels; the host is given {row 1, "a"} and {row 0, "b"}
 *     codes           0 1 0 0 1     replace_labels, with the host's table {0, 1, 0} */

/* In `links`, a word with this bit is a label. One without is a slot at first, and then a row. */
#define IS_LABEL 0x80000000u

INLINE bool equals_row(__global const uint *offsets, __global const uchar *text, uint start,
                       uint size, uint other)
{
    const uint other_start = offsets[other];
    if (offsets[other + 1] - other_start != size)
        return false;
    uint done = 0;
    while (done < size && text[start + done] == text[other_start + done])
        done++;
    return done == size;
}

/* Most rows come after the one that a slot holds, and this spares them an atomic operation on a
 * word that many want. An outdated value is harmless: it is an equal text's row, or 0. */
INLINE uint glance_at(volatile __global uint *slot)
{
#ifdef DETECTING_RACES
    return atomic_or(slot, 0u);
#else
    return *slot;
#endif
}

/* Each column has a hash table of `slots` words, which starts as zeros. A slot comes to hold the
 * complement of the first row that has its text, so that an earlier row is a greater number. */
KERNEL find_equal_texts(__global const struct labelled_places *columns, uint lines, uint rows,
                        __global const uchar *bitmaps, __global const uchar *offset_memory,
                        __global const uchar *text_memory, volatile __global uint *tables,
                        uint slots, uint seed, __global uint *links)
{
    const uint line = launch_line(), row = get_global_id(0);
    if (line >= lines || row >= rows)
        return;
    if (!(bitmaps[columns[line].validity + row / 8] >> (row % 8) & 1)) {
        links[line * rows + row] = IS_LABEL;
        return;
    }
    __global const uint *offsets = (__global const uint *)(offset_memory + columns[line].offsets);
    __global const uchar *text = text_memory + columns[line].text;
    volatile __global uint *table = tables + (ulong)line * slots;
    const uint start = offsets[row], size = offsets[row + 1] - start;
    uint hash = seed;
    for (uint i = 0; i < size; i++) {
        hash = (hash ^ text[start + i]) * 0x9e3779b1u;
        hash ^= hash >> 15;
    }
    uint slot = mul_hi(hash * 0x9e3779b1u, slots), held;
    for (;;) {
        held = glance_at(table + slot);
        if (!held)
            held = atomic_cmpxchg(table + slot, 0u, ~row);
        if (!held || equals_row(offsets, text, start, size, ~held))
            break;
        slot = slot + 1 < slots ? slot + 1 : 0;
    }
    if (held && ~row > held)
        atomic_max(table + slot, ~row);
    links[line * rows + row] = slot;
}

/* A text's first row takes the next label, and copies the text for the host. The others link to
 * that row. `totals` is a struct listed_totals, and starts as zeros. */
KERNEL list_first_rows(__global const struct labelled_places *columns, uint lines, uint rows,
                       __global const uchar *offset_memory, __global const uchar *text_memory,
                       __global const uint *tables, uint slots, __global uint *links,
                       volatile __global uint *totals, __global struct listed_text *list,
                       __global uchar *copies)
{
    const uint line = launch_line(), row = get_global_id(0), cell = line * rows + row;
    if (line >= lines || row >= rows || links[cell] == IS_LABEL)
        return;
    const uint first_row = ~tables[(ulong)line * slots + links[cell]];
    if (first_row != row) {
        links[cell] = first_row;
        return;
    }
    __global const uint *offsets = (__global const uint *)(offset_memory + columns[line].offsets);
    __global const uchar *text = text_memory + columns[line].text + offsets[row];
    const uint size = offsets[row + 1] - offsets[row];
    const uint number = atomic_inc(totals), start = atomic_add(totals + 1, size);
    for (uint i = 0; i < size; i++)
        copies[start + i] = text[i];
    list[number].first_cell = cell;
    list[number].start = start;
    list[number].size = size;
    links[cell] = IS_LABEL | (number + 1);
}

/* `earlier` counts the labels that the batch's other launches have given out. */
KERNEL write_labels(__global const struct labelled_places *columns, uint lines, uint rows,
                    __global const uint *links, uint earlier, __global uchar *code_memory)
{
    const uint line = launch_line(), row = get_global_id(0);
    if (line >= lines || row >= rows)
        return;
    const uint link = links[line * rows + row];
    const uint label = ((link & IS_LABEL) ? link : links[line * rows + link]) & ~IS_LABEL;
    ((__global uint *)(code_memory + columns[line].codes))[row] = label ? earlier + label : 0;
}

KERNEL replace_labels(__global const struct labelled_places *columns, uint lines, uint rows,
                      __global const uint *code_of_label, __global uchar *code_memory)
{
    const uint line = launch_line(), row = get_global_id(0);
    if (line >= lines || row >= rows)
        return;
    __global uint *codes = (__global uint *)(code_memory + columns[line].codes);
    codes[row] = code_of_label[codes[row]];
}
