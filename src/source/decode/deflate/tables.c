#include "source/decode/deflate/tables.h"

/* Makes a table of `bits - 1` index bits into one of `bits`. What it decoded does not depend on the
 * new bit, so the second half is a copy of the first. */
static void double_table(void *table, size_t entry_size, unsigned bits)
{
    const size_t half = entry_size << (bits - 1);
    memcpy((uint8_t *)table + half, table, half);
}

/* An entry, and the input that stands for it. */
struct table_item {
    struct table_entry entry;
    uint32_t index;
};

/* Items in the order of their `word_bits`. Those of n bits are from `ends[n - 1]` up to `ends[n]`.
 */
struct item_list {
    struct table_item *items;
    unsigned ends[INDEX_BITS + 1];
};

static struct table_entry slow_entry(unsigned word_bits, unsigned lone_length)
{
    return (struct table_entry){
        .word_bits = (uint8_t)word_bits, .length = NOT_QUICK, .lone_length = (uint16_t)lone_length};
}

static void add_item(struct item_list *list, unsigned index, struct table_entry entry)
{
    list->items[list->ends[entry.word_bits]++] = (struct table_item){entry, index};
}

static unsigned symbol_of(const struct huffman_code *code, unsigned bits, unsigned rank)
{
    return code->symbols[code->first_index[bits] + rank];
}

static unsigned index_of(const struct huffman_code *code, unsigned bits, unsigned rank)
{
    return reverse_word(code->first_word[bits] + rank, bits);
}

static void build_distances(struct block_tables *tables, struct item_list *distances)
{
    const struct huffman_code *code = &tables->codes.distances;
    tables->distances[0] = 0;
    for (unsigned bits = 1; bits <= DISTANCE_INDEX_BITS; bits++) {
        double_table(tables->distances, sizeof *tables->distances, bits);
        distances->ends[bits] = distances->ends[bits - 1];
        for (unsigned rank = 0; rank < code->count_of_length[bits]; rank++) {
            const unsigned symbol = symbol_of(code, bits, rank), index = index_of(code, bits, rank);
            const struct symbol_range range = distance_range(symbol);
            tables->distances[index] = (uint16_t)(symbol << 4 | bits);
            if (symbol < DISTANCE_SYMBOLS)
                add_item(distances, index,
                         (struct table_entry){.bits = (uint8_t)(bits + range.extra_bits),
                                              .word_bits = (uint8_t)bits,
                                              .least_distance = (uint16_t)range.least});
        }
    }
}

/* The lists grow by one number of bits at a time, along with the table. */
struct table_builder {
    struct table_entry *table;
    const struct huffman_code *code;
    struct item_list literals, lengths, distances, matches;
};

/* Enters the words of this many bits, and lists those that are literals. */
static void enter_words(struct table_builder *self, unsigned bits)
{
    self->literals.ends[bits] = self->literals.ends[bits - 1];
    for (unsigned rank = 0; rank < self->code->count_of_length[bits]; rank++) {
        const unsigned symbol = symbol_of(self->code, bits, rank),
                       index = index_of(self->code, bits, rank);
        struct table_entry entry = slow_entry(bits, 0);
        if (symbol < END_OF_BLOCK) {
            entry = (struct table_entry){(uint8_t)bits,       (uint8_t)bits, 1, 0,
                                         {{(uint8_t)symbol}}, IDLE_DISTANCE};
            add_item(&self->literals, index, entry);
        }
        self->table[index] = entry;
    }
}

/* Enters the lengths that take this many bits with their extra ones, and lists the quick ones. */
static void enter_lengths(struct table_builder *self, unsigned bits)
{
    const struct huffman_code *code = self->code;
    self->lengths.ends[bits] = self->lengths.ends[bits - 1];
    for (unsigned own = bits > MOST_LENGTH_EXTRA_BITS ? bits - MOST_LENGTH_EXTRA_BITS : 1;
         own <= bits; own++)
        for (unsigned rank = code->count_of_length[own];
             rank-- && symbol_of(code, own, rank) > END_OF_BLOCK;) {
            const unsigned symbol = symbol_of(code, own, rank);
            const struct symbol_range range = length_range(symbol);
            if (symbol >= LITERAL_SYMBOLS || own + range.extra_bits != bits)
                continue;
            for (unsigned extra = 0; extra < 1u << range.extra_bits; extra++) {
                const unsigned index = index_of(code, own, rank) | extra << own;
                self->table[index] = slow_entry(bits, range.least + extra);
                if (range.least + extra <= QUICK_MATCH)
                    add_item(&self->lengths, index, self->table[index]);
            }
        }
}

/* Enters and lists the matches whose length and distance together take this many bits. */
static void enter_matches(struct table_builder *self, unsigned bits)
{
    self->matches.ends[bits] = self->matches.ends[bits - 1];
    for (unsigned i = 0; i < self->lengths.ends[bits - 1]; i++) {
        const struct table_item length = self->lengths.items[i];
        const unsigned first = length.entry.word_bits, rest = bits - first;
        for (unsigned j = self->distances.ends[rest - 1]; j < self->distances.ends[rest]; j++) {
            const struct table_item distance = self->distances.items[j];
            const struct table_entry entry = {.bits = (uint8_t)(first + distance.entry.bits),
                                              .word_bits = (uint8_t)bits,
                                              .length = (uint8_t)length.entry.lone_length,
                                              .least_distance = distance.entry.least_distance};
            const unsigned index = length.index | distance.index << first;
            self->table[index] = entry;
            add_item(&self->matches, index, entry);
        }
    }
}

/* Enters a literal and then each of the list's items that brings it to this many bits. */
static void enter_after(struct table_entry *table, struct table_item literal,
                        const struct item_list *list, unsigned bits)
{
    const unsigned first = literal.entry.bits, rest = bits - first;
    for (unsigned i = list->ends[rest - 1]; i < list->ends[rest]; i++) {
        const struct table_entry *second = &list->items[i].entry;
        table[literal.index | list->items[i].index << first] =
            (struct table_entry){(uint8_t)(first + second->bits),
                                 (uint8_t)bits,
                                 (uint8_t)(1 + second->literal_count),
                                 second->length,
                                 {{literal.entry.literals[0], second->literals[0]}},
                                 second->least_distance};
    }
}

static void build_tables(struct block_tables *tables)
{

    struct table_item literals[END_OF_BLOCK], lengths[QUICK_MATCH], distances[DISTANCE_SYMBOLS],
        matches[QUICK_MATCH * DISTANCE_SYMBOLS];
    struct table_builder self = {tables->entries,    &tables->codes.literals, {.items = literals},
                                 {.items = lengths}, {.items = distances},    {.items = matches}};
    build_distances(tables, &self.distances);
    for (unsigned bits = DISTANCE_INDEX_BITS + 1; bits <= INDEX_BITS; bits++)
        self.distances.ends[bits] = self.distances.ends[bits - 1];
    self.table[0] = slow_entry(INDEX_BITS + 1, 0);
    for (unsigned bits = 1; bits <= INDEX_BITS; bits++) {
        double_table(self.table, sizeof *self.table, bits);
        enter_words(&self, bits);
        enter_lengths(&self, bits);
        enter_matches(&self, bits);
        for (unsigned i = 0; i < self.literals.ends[bits - 1]; i++) {
            enter_after(self.table, literals[i], &self.literals, bits);
            enter_after(self.table, literals[i], &self.matches, bits);
        }
    }
}

bool csvjet_prepare_tables(struct block_tables *tables, struct bit_input *input, unsigned type)
{
    if (type == FIXED_BLOCK && tables->are_fixed)
        return true;
    tables->are_fixed = type == FIXED_BLOCK;
    if (type == FIXED_BLOCK)
        csvjet_fixed_codes(&tables->codes);
    else if (type != DYNAMIC_BLOCK || !csvjet_read_codes(input, &tables->codes))
        return false;
    build_tables(tables);
    return true;
}
