/* Sorting a tile in local memory. Splitters from a sample of the tile cut it into bins of a few
 * keys, and each bin's range is cut evenly into cells. The keys are staged by cell, and each then
 * compares itself with the rest of its cell, which is usually one key or none.
 *
 * Every work-item must call each function here that has a barrier. */

#define CELL_BITS 4
#define CELLS_A_BIN (1 << CELL_BITS)
#define CELLS (BINS * CELLS_A_BIN)
/* Set in the number of a cell whose range is a single key, so that it needs no comparisons. */
#define IS_ONE_KEY 0x8000
#define COMPARED_AT_ONCE 4

struct tile_memory {
    /* The extra words are for comparisons that run past the last key. */
    ulong stage[STAGE_WORDS + COMPARED_AT_ONCE];
    /* 16 bits for each cell: first its size, and then where it starts. In the end the same memory
     * has a link for each staged key. The first key of a cell links to the cell's end, and the
     * others to its start. */
    union {
        uint4 vectors[CELLS / 8];
        uint words[CELLS / 2];
        ushort starts[CELLS + 1];
        ushort links[TILE];
    } cells;
    KEY splitters[SPLITTER_SLOTS];
    /* For each bin, its first cell << 8 | the log2 of its cells' width. It is in the slot before
     * the bin's splitter, where the search ends. */
    KEY bin_cells[SPLITTER_SLOTS];
    uint slots[SCAN_SLOTS];
};

/* A bitonic sort of one key from each work-item. Returns the one that is in this one's place. */
INLINE KEY sort_across(KEY key, __local KEY *scratch)
{
    uint turn = 0;
    UNROLLED
    for (uint run = 2; run <= GROUP_SIZE; run *= 2) {
        UNROLLED
        for (uint distance = run / 2; distance; distance /= 2) {
            /* The first step of a merge compares its two halves back to front. */
            const KEY other =
                key_across(key, distance == run / 2 ? run - 1 : distance, scratch, &turn);
            key = (other < key) != (bool)(get_local_id(0) & distance) ? other : key;
        }
    }
    return key;
}

/* `sample` is any key of this work-item's choice; the nearer to random, the more even the bins. */
INLINE void lay_out_cells(__local struct tile_memory *memory, KEY sample)
{
    __local KEY *sorted = (__local KEY *)memory->stage;
    const uint bin = get_local_id(0);
    UNROLLED
    for (uint i = 0; i < CELLS_A_BIN / 8; i++)
        memory->cells.vectors[i * BINS + bin] = 0;
    sorted[bin] = sort_across(sample, sorted + GROUP_SIZE);
    barrier(CLK_LOCAL_MEM_FENCE);

    const KEY low = bin ? splitter_from(sorted, 1, bin - 1) + 1 : 0,
              high = splitter_from(sorted, 1, bin);
    const uint shift = KEY_BITS - CELL_BITS - (uint)clz((high - low) | (CELLS_A_BIN - 1));
    set_splitter(memory->splitters, high);
    memory->bin_cells[SLOT_OF(bin) - 1] =
        (bin * CELLS_A_BIN + (shift ? 0 : IS_ONE_KEY)) << 8 | shift;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint find_cell(__local const struct tile_memory *memory, KEY key)
{
    const uint offset = search_splitters(memory->splitters, key),
               cells = AT_BYTE(uint, memory->bin_cells, offset);
    const KEY above_low = key - 1 - AT_BYTE(KEY, memory->splitters, offset);
    return (cells >> 8) + (uint)(above_low >> cells % KEY_BITS);
}

/* Adds `count` to a cell's size, and returns the size before in the high half of a word. */
INLINE uint add_to_cell(__local struct tile_memory *memory, uint cell, uint count)
{
    const uint shift = cell % 2 * 16;
    return atomic_add(memory->cells.words + cell % IS_ONE_KEY / 2, count << shift) >> shift << 16;
}

/* Turns the cells' sizes into their starts, two to a word. */
INLINE void scan_cells(__local struct tile_memory *memory, uint count)
{
    /* Multiplying by this copies a word's low half into its high half, on top of what is there. */
    const uint twice = 0x10001;
    __local uint4 *own = memory->cells.vectors + get_local_id(0) * (CELLS_A_BIN / 8);
    uint4 sizes[CELLS_A_BIN / 8];
    uint sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint i = 0; i < CELLS_A_BIN / 8; i++) {
        sizes[i] = own[i];
        sum += sizes[i].x + sizes[i].y + sizes[i].z + sizes[i].w;
    }
    uint start = sum_of_earlier(sum * twice >> 16, memory->slots) * twice;
    UNROLLED
    for (uint i = 0; i < CELLS_A_BIN / 8; i++) {
        const uint4 both = (sizes[i] * twice >> 16) * twice;
        own[i] = start + (uint4)(0, both.x, both.x + both.y, both.x + both.y + both.z) +
                 (sizes[i] << 16);
        start += both.x + both.y + both.z + both.w;
    }
    if (get_local_id(0) == 0)
        memory->cells.starts[CELLS] = (ushort)count;
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Puts the keys on the stage in the order of their cells. Each of `places` gets its key's place in
 * the low half, and its link in the high half. */
INLINE void stage_by_cell(uint *places, __local struct tile_memory *memory, KEY *keys, KEY sample,
                          uint count, uint kind)
{
    __local KEY *staged = (__local KEY *)memory->stage;
    lay_out_cells(memory, ordered(sample, kind));
    FOR_ALL_OWN (k) {
        keys[k] = ordered(keys[k], kind);
        places[k] = 0;
    }
    FOR_EACH_QUAD (quad, count) {
        FOR_ALL_IN (k, quad)
            places[k] = find_cell(memory, keys[k]);
        FOR_ALL_IN (k, quad)
            places[k] |= add_to_cell(memory, places[k], HAS(k, count));
    }
    scan_cells(memory, count);
    FOR_EACH_QUAD (quad, count) {
        FOR_ALL_IN (k, quad) {
            const uint cell = places[k] % IS_ONE_KEY, start = memory->cells.starts[cell],
                       place = start + (places[k] >> 16);
            /* Equal keys are linked as if each had a cell to itself. */
            uint link = places[k] & IS_ONE_KEY ? place + 1 : start;
            if (link == place)
                link = memory->cells.starts[cell + 1];
            places[k] = link << 16 | place;
        }
        FOR_ALL_IN (k, quad)
            if (HAS(k, count))
                staged[(ushort)places[k]] = keys[k];
    }
    if (get_local_id(0) < COMPARED_AT_ONCE)
        staged[count + get_local_id(0)] = HIGHEST_KEY;
}

INLINE void link_cells(__local struct tile_memory *memory, const uint *places, uint count)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_QUAD (quad, count)
        FOR_ALL_IN (k, quad)
            if (HAS(k, count))
                memory->cells.links[(ushort)places[k]] = (ushort)(places[k] >> 16);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* Where the staged key at `place` belongs, once the cells are linked. Comparing past the end of its
 * cell does no harm, since no key there comes before it. */
INLINE uint sorted_place(__local const struct tile_memory *memory, uint place)
{
    __local const KEY *staged = (__local const KEY *)memory->stage;
    const KEY key = staged[place];
    const uint start = min((uint)memory->cells.links[place], place),
               end = memory->cells.links[start];
    uint next = start, minus_rank = 0;
    ROLLED
    do {
        UNROLLED
        for (uint i = 0; i < COMPARED_AT_ONCE; i++)
            minus_rank = less_if_before(minus_rank, staged[next + i], next + i, key, place);
        next += COMPARED_AT_ONCE;
    } while (next < end);
    return start - minus_rank;
}
