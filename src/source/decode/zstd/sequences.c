#include "source/decode/zstd/sequences.h"

enum {
    RECENT_OFFSETS = 3,
    /* The most that a word can hold. The four largest offset symbols are beyond any window that is
     * allowed, so they all stand for this. */
    LARGEST_VALUE = (1 << (64 - OFFSET_SHIFT)) - 1
};

/* What the format fixes for each field. Each symbol's values follow those of the one before. */
static const struct field_format {
    unsigned most_accuracy, most_symbols, least_value;
    uint8_t value_bits[FSE_MOST_SYMBOLS];
    struct fse_distribution predefined;
} formats[SEQUENCE_FIELDS] = {
    [LITERAL_LENGTH] = {9,
                        36,
                        0,
                        {[16] = 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
                        {6, 36, {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,  1,  2,  2,
                                 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1}}},
    [MATCH_OFFSET] = {8,
                      32,
                      1,
                      {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13,
                       14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27},
                      {5, 29, {1, 1, 1, 1, 1, 1, 2, 2, 2, 1,  1,  1,  1,  1, 1,
                               1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1}}},
    [MATCH_LENGTH] = {9,
                      53,
                      SHORTEST_MATCH,
                      {[32] = 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
                      {6, 53, {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                               1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                               1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1}}}};

static bool read_code(struct block_part *block, unsigned mode, const struct field_format *format,
                      struct fse_distribution *code)
{
    enum {
        PREDEFINED,
        ONE_SYMBOL,
        DESCRIBED
    };
    switch (mode) {
    case PREDEFINED:
        *code = format->predefined;
        return true;
    case ONE_SYMBOL:
        if (block->at == block->end || *block->at >= format->most_symbols)
            return false;
        *code = (struct fse_distribution){.symbol_count = (int16_t)(*block->at + 1)};
        code->states[*block->at++] = 1;
        return true;
    case DESCRIBED:
        return csvjet_fse_read(block, format->most_accuracy, format->most_symbols, code);
    default:
        return code->symbol_count;
    }
}

bool csvjet_find_sequences(struct block_part *block, struct sequence_codes *codes, size_t *count)
{
    const uint8_t *header = block->at;
    const size_t first = header[0];
    *count = first < 128   ? first
             : first < 255 ? (first - 128) << 8 | header[1]
                           : 0x7f00 + little_endian(header + 1, 2);
    block->at += first < 128 ? 1 : first < 255 ? 2 : 3;
    if (!*count || block->at >= block->end)
        return !*count && block->at == block->end;
    const unsigned modes = *block->at++;
    for (unsigned field = 0; field < SEQUENCE_FIELDS; field++)
        if (!read_code(block, modes >> (6 - 2 * field) & 3, &formats[field],
                       &codes->of_field[field]))
            return false;
    return !(modes & 3); /* these are reserved */
}

static void build_table(struct sequence_tables *tables, unsigned field)
{
    const struct field_format *format = &formats[field];
    const struct fse_distribution *code = &tables->codes.of_field[field];
    struct fse_state plain[1 << FSE_MOST_ACCURACY];
    uint32_t least_values[FSE_MOST_SYMBOLS] = {format->least_value};
    for (int symbol = 1; symbol < code->symbol_count; symbol++)
        least_values[symbol] =
            MIN(least_values[symbol - 1] + (1u << format->value_bits[symbol - 1]), LARGEST_VALUE);
    csvjet_fse_build(code, plain);
    const unsigned first = field << FSE_MOST_ACCURACY;
    for (unsigned i = 0; i < 1u << code->accuracy; i++) {
        const size_t state = first + i;
        tables->bits[state] = plain[i].bits;
        tables->value_bits[state] = format->value_bits[plain[i].symbol];
        tables->all_bits[state] = (uint8_t)(plain[i].bits + tables->value_bits[state]);
        tables->base[state] = (uint16_t)(first + plain[i].base);
        tables->least_value[state] = least_values[plain[i].symbol];
    }
}

struct sequence_reader {
    const struct sequence_tables *tables;
    struct backward_bits input;
    size_t states[SEQUENCE_FIELDS];
    struct sequence_list *list;
};

ALWAYS_INLINE uint64_t take_value(struct sequence_reader *self, enum sequence_field field)
{
    const size_t state = self->states[field];
    return self->tables->least_value[state] +
           take_backward(&self->input, self->tables->value_bits[state]);
}

ALWAYS_INLINE void take_state(struct sequence_reader *self, enum sequence_field field)
{
    const size_t state = self->states[field];
    self->states[field] =
        self->tables->base[state] + take_backward(&self->input, self->tables->bits[state]);
}

/* The input has a sequence's three values, and then, unless it is the last, the next states. */
ALWAYS_INLINE uint64_t take_values(struct sequence_reader *self)
{
    uint64_t word = take_value(self, MATCH_OFFSET);
    word = word << LENGTH_BITS | take_value(self, MATCH_LENGTH);
    return word << LENGTH_BITS | take_value(self, LITERAL_LENGTH);
}

/* Adds the number in the lowest `count` of `*bits` to `base`, and drops them. */
ALWAYS_INLINE uint64_t add_bits(uint64_t base, uint64_t *bits, unsigned count)
{
    base += low_bits(*bits, count);
    *bits >>= count;
    __asm__ volatile("" : "+r"(base)); /* or gcc puts the sum off, and runs out of registers */
    return base;
}

/* Nearly always one look at the input gets all six numbers, which are then taken from the last. */
ALWAYS_INLINE uint64_t read_sequence(struct sequence_reader *self)
{
    const struct sequence_tables *tables = self->tables;
    const size_t literals = self->states[LITERAL_LENGTH], offset = self->states[MATCH_OFFSET],
                 match = self->states[MATCH_LENGTH];
    const uint64_t total =
        (uint64_t)tables->all_bits[offset] + tables->all_bits[match] + tables->all_bits[literals];
    if (RARELY(total > PEEKED_BITS)) {
        const uint64_t word = take_values(self);
        take_state(self, LITERAL_LENGTH);
        take_state(self, MATCH_LENGTH);
        take_state(self, MATCH_OFFSET);
        return word;
    }
    __asm__("" ::: "memory"); /* or gcc loads all fields before the branch, and spills them */
    uint64_t bits = peek_backward(self->input) >> (-total & 63);
    self->input.left -= (ptrdiff_t)total;
    self->states[MATCH_OFFSET] = add_bits(tables->base[offset], &bits, tables->bits[offset]);
    self->states[MATCH_LENGTH] = add_bits(tables->base[match], &bits, tables->bits[match]);
    self->states[LITERAL_LENGTH] = add_bits(tables->base[literals], &bits, tables->bits[literals]);
    uint64_t word = add_bits(tables->least_value[literals], &bits, tables->value_bits[literals]);
    word |= add_bits(tables->least_value[match], &bits, tables->value_bits[match]) << LENGTH_BITS;
    return word | add_bits(tables->least_value[offset], &bits, tables->value_bits[offset])
                      << OFFSET_SHIFT;
}

/* `above` if the rank is above `limit`. Ranks are as good as random, and x86-64's compilers would
 * turn these conditions into branches. */
ALWAYS_INLINE uint64_t by_rank(uint64_t rank, uint64_t limit, uint64_t above, uint64_t otherwise)
{
#ifdef __x86_64__
    __asm__("cmp %2, %1; cmovb %3, %0"
            : "+r"(above)
            : "r"(rank), "re"(limit + 1), "r"(otherwise)
            : "cc");
    return above;
#else
    return rank > limit ? above : otherwise;
#endif
}

/* Turns a word's coded offset into a true one, and makes that the most recent. Codes 1 to 3 name
 * the recent offsets. After no literals they name the second, the third, and the first less one. */
ALWAYS_INLINE uint64_t use_offset(struct recent_offsets *recent, uint64_t word)
{
    const uint64_t code = word >> OFFSET_SHIFT, literals = low_bits(word, LENGTH_BITS),
                   rank = code + !literals;
    uint64_t offset = code - RECENT_OFFSETS;
    if (RARELY(!(offset | literals)))
        offset = recent->first - (recent->first != 0);
    offset = by_rank(rank, 3, offset, recent->third);
    offset = by_rank(rank, 2, offset, recent->second);
    offset = by_rank(rank, 1, offset, recent->first);
    recent->third = by_rank(rank, 2, recent->second, recent->third);
    recent->second = by_rank(rank, 1, recent->first, recent->second);
    return recent->first = offset;
}

ALWAYS_INLINE uint64_t resolve_word(struct recent_offsets *recent, uint64_t word)
{
    return low_bits(word, OFFSET_SHIFT) | use_offset(recent, word) << OFFSET_SHIFT;
}

static bool are_known(struct recent_offsets recent)
{
    return recent.first && recent.second && recent.third;
}

ALWAYS_INLINE bool read_sequences_inline(const struct sequence_reader *start)
{
    struct sequence_reader reader = *start;
    struct sequence_list *list = start->list;
    struct recent_offsets recent = {0}; /* 0 stands for one that is not known yet */
    uint64_t *word = list->words, *const last = word + list->count - 1;
    for (; word < last && reader.input.left >= 0 && !are_known(recent); word++)
        use_offset(&recent, *word = read_sequence(&reader));
    list->unresolved = (size_t)(word - list->words) + !are_known(recent);
    for (; word < last && reader.input.left >= 0; word++)
        *word = resolve_word(&recent, read_sequence(&reader));
    if (reader.input.left < 0)
        return false;
    *last = take_values(&reader);
    if (list->unresolved < list->count)
        *last = resolve_word(&recent, *last);
    list->recent = recent;
    return reader.input.left == 0;
}

DEFINE_FOR_EACH_PROCESSOR(bool, read_sequences, const struct sequence_reader *)

/* Checks all words at once, so that neither decoding nor copying has to check each. */
ALWAYS_INLINE bool check_words_inline(struct sequence_list *list)
{
    typedef uint64_t words __attribute__((vector_size(8 * WORDS_AT_ONCE), aligned(8), may_alias));
    const uint64_t mask = low_bits(UINT64_MAX, LENGTH_BITS);
    words literals = {0}, matches = {0}, faults = {0};
    for (size_t i = 0; i < WORDS_AT_ONCE; i++)
        list->words[list->count + i] = (uint64_t)1 << OFFSET_SHIFT;
    for (size_t i = list->unresolved; i < list->count; i += WORDS_AT_ONCE) {
        const words some = *(const words *)(list->words + i), offsets = some >> OFFSET_SHIFT;
        literals += some & mask;
        matches += some >> LENGTH_BITS & mask;
        faults |= (offsets - 1) | (list->reach - offsets); /* negative if it is out of range */
    }
    for (size_t i = 0; i < list->unresolved; i++) {
        literals[0] += list->words[i] & mask;
        matches[0] += list->words[i] >> LENGTH_BITS & mask;
    }
    for (size_t i = 0; i < WORDS_AT_ONCE; i++) {
        list->literal_total += literals[i];
        list->match_total += matches[i];
        list->leaves_window |= faults[i] >> 63;
    }
    return list->literal_total <= list->literal_count;
}

DEFINE_FOR_EACH_PROCESSOR(bool, check_words, struct sequence_list *)

bool csvjet_decode_sequences(struct block_part data, const struct sequence_codes *codes,
                             struct sequence_tables *tables, struct sequence_list *list)
{
    if (!list->count)
        return true;
    struct sequence_reader reader = {.tables = tables, .list = list};
    if (!start_backward(&reader.input, data))
        return false;
    for (unsigned field = 0; field < SEQUENCE_FIELDS; field++) {
        const struct fse_distribution *code = &codes->of_field[field];
        if (memcmp(&tables->codes.of_field[field], code, sizeof *code) != 0) {
            tables->codes.of_field[field] = *code;
            build_table(tables, field);
        }
        reader.states[field] =
            (field << FSE_MOST_ACCURACY) + take_backward(&reader.input, (unsigned)code->accuracy);
    }
    return read_sequences(&reader) && check_words(list);
}

void csvjet_resolve_offsets(struct sequence_list *list, struct recent_offsets *recent)
{
    for (size_t i = 0; i < list->unresolved; i++) {
        list->words[i] = resolve_word(recent, list->words[i]);
        list->leaves_window |= !recent->first || recent->first > list->reach;
    }
    if (list->unresolved < list->count)
        *recent = list->recent;
}
