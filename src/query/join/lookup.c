/* Each loop here makes one cache miss a row at most, and has no branch that depends on it, so the
 * misses of many rows overlap. */
#include "query/join/lookup.h"

/* These four list rows with their buckets in `at`, and return how many. */

/* If the table has every key in its range, each key's rank is its place. */
static size_t list_gapless(struct lookup *restrict self, size_t rows)
{
    const struct vector keys = self->keys.columns[0];
    const uint64_t least = (uint64_t)self->table->least, span = self->table->span;
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; row++) {
        const uint64_t place = (uint64_t)AT(keys, integer, row) - least;
        self->rows[count] = (uint32_t)row;
        self->at[count] = (uint32_t)place;
        count += (place <= span) & !keys.marks[row];
    }
    return count;
}

static size_t list_ranked(struct lookup *restrict self, size_t rows)
{
    const struct vector keys = self->keys.columns[0];
    const struct rank_word *ranks = self->table->ranks;
    const uint64_t least = (uint64_t)self->table->least, span = self->table->span;
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; row++) {
        const uint64_t place = (uint64_t)AT(keys, integer, row) - least;
        const uint32_t is_within = (place <= span) & !keys.marks[row];
        self->rows[count] = (uint32_t)row;
        count += ranks[MIN(place, span) / 32].bits >> place % 32 & is_within;
    }
    for (size_t i = 0; i < count; i++)
        self->at[i] = ranked_bucket(ranks, (int64_t)least, span, AT(keys, integer, self->rows[i]));
    return count;
}

static size_t list_hashed(struct lookup *restrict self, size_t rows)
{
    const uint32_t *starts = self->table->starts, bucket_count = self->table->bucket_count;
    size_t count = 0;
    csvjet_hash_keys(&self->hashed, self->keys, self->table->seed, 0, rows);
    for (size_t row = 0; row < rows; row++) {
        const uint32_t bucket = hashed_bucket(self->hashed.hashes[row], bucket_count);
        __builtin_prefetch(&starts[bucket], 0, 2);
        self->rows[count] = (uint32_t)row;
        self->at[count] = bucket;
        count += !self->hashed.marks[row];
    }
    return count;
}

static size_t list_all(struct lookup *self, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        self->rows[row] = (uint32_t)row;
    memset(self->at, 0, rows * sizeof *self->at);
    return rows;
}

void csvjet_start_lookup(struct lookup *restrict self, const struct join_table *table,
                         struct key_columns keys, size_t rows)
{
    self->table = table;
    self->keys = keys;
    self->next = 0;
    const bool is_gapless = table->ranks && table->bucket_count == table->span + 1;
    const size_t listed = is_gapless      ? list_gapless(self, rows)
                          : table->ranks  ? list_ranked(self, rows)
                          : table->hashes ? list_hashed(self, rows)
                                          : list_all(self, rows);
    const uint32_t *starts = table->starts;
    size_t count = starts ? 0 : listed;
    for (size_t i = 0; starts && i < listed; i++) {
        const uint32_t at = starts[self->at[i]], end = starts[self->at[i] + 1];
        self->rows[count] = self->rows[i];
        self->at[count] = at;
        self->end[count] = end;
        count += at != end;
    }
    self->count = count;
    for (size_t i = 0; table->hashes && i < count; i++)
        __builtin_prefetch(&table->hashes[self->at[i]], 0, 2);
}

/* These two give entries in place of build rows. */

static void take_only_entries(struct lookup *self, struct row_pairs *pairs)
{
    pairs->count = self->count;
    memcpy(pairs->probe, self->rows, self->count * sizeof *self->rows);
    memcpy(pairs->build, self->at, self->count * sizeof *self->at);
    self->count = 0;
}

/* `hashes` is NULL if every entry matches. */
static inline __attribute__((always_inline)) void take_entries(struct lookup *restrict self,
                                                               struct row_pairs *restrict pairs,
                                                               size_t room, size_t quota,
                                                               const uint64_t *hashes)
{
    size_t count = 0, next = self->next;
    for (; next < self->count && count < room; next++) {
        const uint32_t row = self->rows[next], end = self->end[next];
        const size_t enough = MIN(count + quota, room);
        uint32_t at = self->at[next];
        /* Most buckets have one entry or two, and one match at most. The processor could not
         * predict the loop below for them. */
        if (hashes) {
            const uint64_t hash = self->hashed.hashes[row];
            const uint32_t second = at + (at + 1 < end);
            const bool is_first = hashes[at] == hash, is_second = hashes[second] == hash;
            if (__builtin_expect((end - at <= 2) & ((second == at) | !(is_first & is_second)), 1)) {
                pairs->probe[count] = row;
                pairs->build[count] = second - (second - at) * is_first;
                count += is_first | is_second;
                self->at[next] = end;
                continue;
            }
        }
        do {
            pairs->probe[count] = row;
            pairs->build[count] = at;
            count += !hashes || hashes[at] == self->hashed.hashes[row];
        } while (++at < end && count < enough);
        self->at[next] = at;
        if (at < end && quota == NO_QUOTA)
            break;
    }
    self->next = next;
    pairs->count = count;
}

void csvjet_find_pairs(struct lookup *self, struct row_pairs *pairs, size_t room, size_t quota)
{
    const struct join_table *table = self->table;
    if (!table->starts)
        take_only_entries(self, pairs);
    else if (table->hashes)
        take_entries(self, pairs, room, quota, table->hashes);
    else
        take_entries(self, pairs, room, quota, NULL);
    for (size_t i = 0; table->rows && i < pairs->count; i++)
        pairs->build[i] = table->rows[pairs->build[i]];
    if (table->hashes)
        csvjet_keep_equal_keys(pairs, self->keys, table->columns);
}

void csvjet_drop_finished_rows(struct lookup *restrict self, const uint8_t *findings, uint8_t bit)
{
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        const uint32_t row = self->rows[count] = self->rows[i];
        const uint32_t at = self->at[count] = self->at[i], end = self->end[count] = self->end[i];
        count += (at < end) & !(findings[row] & bit);
    }
    self->count = count;
    self->next = 0;
}
