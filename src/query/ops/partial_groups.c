#include "query/ops/partial_groups.h"

#include "query/ops/duplicates.h"
#include "query/ops/integer_keys.h"

enum {
    /* A table of fewer groups is quick enough, whatever it reduces. */
    SMALLEST_TABLE_TO_PASS_BY = 64 << 10,
    SMALLEST_TABLE_TO_PASS_BY_RISING = 8 << 10,
    ROWS_BETWEEN_REVIEWS = 8 << 10,
    APPENDED_ROWS = 32 << 10,
    /* Between these sizes, a table grows eightfold. */
    SMALLEST_TO_LEAP = 2 << 20,
    LARGEST_TO_LEAP = 32 << 20,
    MOST_ZEROS = 39
};

/* The sketch is a HyperLogLog. A hash picks a cell by its top bits, and the cell keeps the longest
 * run of zeros that any such hash has ended in, plus 1. A run of n takes about 2^n keys to find. */
static void add_to_sketch(uint8_t *sketch, const uint64_t *hashes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t hash = mix_hash(hashes[i], 0); /* hashes of 1, 2, 3 are too regular */
        const uint8_t rank = (uint8_t)(__builtin_ctzll(hash | (uint64_t)1 << MOST_ZEROS) + 1);
        uint8_t *cell = &sketch[hash >> (64 - SKETCH_BITS)];
        *cell = MAX(*cell, rank);
    }
}

/* With m cells, this is 0.72 m^2 over the sum of 2^-cell, here in fixed point. From some thousands
 * of keys up, its standard error is 3%. */
static uint64_t estimate_keys(const uint8_t *sketch)
{
    const uint64_t one = (uint64_t)1 << (MOST_ZEROS + 1);
    uint64_t sum = 0;
    for (size_t i = 0; i < 1 << SKETCH_BITS; i++)
        sum += one >> sketch[i];
    return (one << 2 * SKETCH_BITS) / 100 * 72 / sum;
}

/* Judging by all the rows so far keeps memory in proportion to the groups: once a fifth of the rows
 * have been duplicates, the table takes over again. */
static void review(struct partial_groups *self)
{
    self->next_review = self->rows_seen + ROWS_BETWEEN_REVIEWS;
    self->is_appending = !self->always_hashes && self->table &&
                         self->table->groups.count >= SMALLEST_TABLE_TO_PASS_BY &&
                         estimate_keys(self->sketch) > self->rows_seen / 5 * 4;
}

void csvjet_partial_groups_begin(struct partial_groups *self, uint64_t parcel_number)
{
    self->next_serial = MAX(self->next_serial, parcel_number << SERIAL_BITS_IN_PARCEL);
}

/* Lists the segment's groups from `first` on. */
static bool list_new_groups(struct partial_groups *self, struct group_segment *segment,
                            size_t first)
{
    const size_t count = segment->groups.count - first;
    if (!count)
        return true;
    if (self->has_fallen) /* until then, the table is passed by in any case */
        add_to_sketch(self->sketch, segment->groups.hashes + first, count);
    self->next_serial += count;
    return csvjet_group_list_add(&self->list,
                                 (struct group_stretch){.segment = segment,
                                                        .first = (uint32_t)first,
                                                        .count = (uint32_t)count,
                                                        .serial = self->next_serial - count});
}

static bool append(struct partial_groups *self, const struct vector *columns, size_t rows)
{
    if (self->appended && self->appended->groups.count + rows > APPENDED_ROWS) {
        self->full_memory += csvjet_groups_memory(&self->appended->groups);
        csvjet_segment_release(self->appended);
        self->appended = NULL;
    }
    if (!self->appended)
        self->appended =
            csvjet_segment_new(self->layout, NO_EXTRA_COLUMN, self->seed, self->append_pool);
    if (!self->appended || !csvjet_groups_reserve(&self->appended->groups, APPENDED_ROWS))
        return false;
    const size_t first = self->appended->groups.count;
    return (self->has_fallen ? csvjet_groups_append
                             : csvjet_groups_add_rising)(&self->appended->groups, columns, rows) &&
           list_new_groups(self, self->appended, first);
}

static bool keys_fall(struct partial_groups *self, struct vector keys, size_t rows)
{
    if (csvjet_merge_marks(keys.marks, rows))
        return true;
    int64_t previous = self->rows_seen ? self->last_key : INT64_MIN;
    bool falls = false;
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; previous = AT(keys, integer, row++))
        falls |= AT(keys, integer, row) < previous;
    self->last_key = previous;
    return falls;
}

/* A table that grows is copied into fresh pages, which are slow to touch. In the tables' pool a
 * large block has a mapping to itself, so room that is never used costs only addresses. */
static bool make_room(struct groups *table, size_t rows)
{
    return table->count + rows < table->capacity || table->memory.size < SMALLEST_TO_LEAP ||
           table->memory.size > LARGEST_TO_LEAP ||
           csvjet_groups_reserve(table, 8 * table->capacity);
}

bool csvjet_partial_groups_add(struct partial_groups *self, const struct vector *columns,
                               size_t rows)
{
    if (rows && !self->has_fallen)
        self->has_fallen = self->always_hashes || !has_one_integer_key(&self->layout) ||
                           keys_fall(self, columns[0], rows);
    if (self->rows_seen >= self->next_review)
        review(self);
    self->rows_seen += rows;
    const bool is_rising = !self->has_fallen && self->table &&
                           self->table->groups.count >= SMALLEST_TABLE_TO_PASS_BY_RISING;
    if (rows && (self->is_appending || is_rising))
        return append(self, columns, rows);
    if (!self->table && !(self->table = csvjet_segment_new(self->layout, NO_EXTRA_COLUMN,
                                                           self->seed, self->table_pool)))
        return false;
    const size_t first = self->table->groups.count;
    return make_room(&self->table->groups, rows) &&
           csvjet_groups_add(&self->table->groups, columns, rows) &&
           list_new_groups(self, self->table, first);
}

uint64_t csvjet_partial_groups_memory(const struct partial_groups *self)
{
    /* While the table doubles, it has both its old memory and its new. */
    const uint64_t table = self->table ? 3 * csvjet_groups_memory(&self->table->groups) : 0;
    const uint64_t appended = self->appended ? csvjet_groups_memory(&self->appended->groups) : 0;
    return table + appended + self->full_memory + self->list.total * COMBINING_BYTES_A_GROUP +
           self->list.count * sizeof *self->list.stretches;
}

void csvjet_partial_groups_clear(struct partial_groups *self)
{
    csvjet_group_list_free(&self->list);
    csvjet_segment_release(self->table);
    csvjet_segment_release(self->appended);
    *self = (struct partial_groups){self->layout,        self->table_pool,
                                    self->append_pool,   self->seed,
                                    self->always_hashes, .next_serial = self->next_serial};
}
