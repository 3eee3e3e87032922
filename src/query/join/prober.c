/* Turns the pairs of rows that have equal keys into the result that a kind of join asks for. */
#include <stdlib.h>

#include "query/join/lookup.h"
#include "query/join/state.h"

enum {
    /* Beside a probe row's findings: another row with its key is marking the build rows. */
    FOUND_BY_ANOTHER = 8
};

struct prober {
    struct join *join;
    enum join_kind kind;
    size_t block_rows;
    join_test_fn *test;
    void *test_state;

    /* In a round: the rows of the parcel that are left, and the parcel's probe rows if it has any.
     */
    size_t next_row, end_row;
    const struct vectors *given;
    uint8_t *given_findings; /* may be NULL */

    /* The block of probe rows that is being joined. */
    const struct vector *probe;
    size_t rows;
    size_t settled;    /* the rows before this one have given all that they will */
    uint8_t *findings; /* by row: `own_findings`, or a part of `given_findings` */
    struct lookup lookup;
    struct row_pairs pairs;
    size_t next_pair; /* the first that an outer join has not yet given */

    struct matches matches;
    struct row_pairs result;
    uint32_t each_row[MOST_BLOCK_ROWS]; /* 0, 1, 2 and so on */
    int64_t truths[MOST_BLOCK_ROWS];
    uint8_t truth_marks[MOST_BLOCK_ROWS], own_findings[MOST_BLOCK_ROWS];
    struct vector columns[]; /* of a block of `given` */
};

struct prober *csvjet_prober_new(struct join *join, size_t block_rows, join_test_fn *test,
                                 void *test_state)
{
    struct prober *self = calloc(1, sizeof *self + join->goal.probe.count * sizeof *self->columns);
    if (!self)
        return NULL;
    self->join = join;
    self->kind = join->goal.kind;
    self->block_rows = block_rows;
    self->test = test;
    self->test_state = test_state;
    for (uint32_t row = 0; row < MOST_BLOCK_ROWS; row++)
        self->each_row[row] = row;
    return self;
}

void csvjet_prober_free(struct prober *self)
{
    free(self);
}

static void start_block(struct prober *self, const struct vector *columns, size_t rows,
                        uint8_t *earlier_findings)
{
    const struct join_goal *goal = &self->join->goal;
    self->probe = columns;
    self->rows = rows;
    self->settled = self->next_pair = self->pairs.count = 0;
    self->findings = earlier_findings ? earlier_findings : memset(self->own_findings, 0, rows);
    csvjet_start_lookup(&self->lookup, &self->join->built.table,
                        (struct key_columns){goal->build.types, columns, goal->key_count}, rows);
}

void csvjet_prober_begin(struct prober *self, const struct vector *columns, size_t rows)
{
    self->next_row = self->end_row = 0;
    start_block(self, columns, rows, NULL);
}

void csvjet_prober_resume(struct prober *self, const struct parcel *parcel)
{
    const struct join *join = self->join;
    self->rows = self->settled = 0;
    self->probe = self->columns;
    if (join->stage == GIVING_BUILD_ROWS) {
        self->given = NULL;
        self->next_row = parcel->number * BUILD_ROWS_A_PARCEL;
        self->end_row = MIN(self->next_row + BUILD_ROWS_A_PARCEL, join->built.table.row_count);
        return;
    }
    self->given = parcel->vectors;
    self->next_row = 0;
    self->end_row = self->given->rows;
    self->given_findings = join->probe_findings;
    if (self->given_findings)
        self->given_findings += csvjet_slices(join->part.probe)[parcel->number].row;
}

/* ---- Results --------------------------------------------------------------------------------- */

static struct matches describe(struct prober *self, const struct row_pairs *pairs)
{
    return (struct matches){.count = pairs->count,
                            .probe = self->probe,
                            .build = self->join->built.table.columns,
                            .probe_rows = pairs->probe,
                            .build_rows = pairs->build,
                            .truths = {self->truth_marks, self->truths}};
}

/* This and the functions that call it return NULL if they have nothing to give. */
static const struct matches *give(struct prober *self, const struct row_pairs *pairs)
{
    self->matches = describe(self, pairs);
    self->matches.is_whole_block =
        pairs->count == self->rows &&
        memcmp(pairs->probe, self->each_row, self->rows * sizeof *self->each_row) == 0;
    return pairs->count ? &self->matches : NULL;
}

static const struct matches *give_fault(struct prober *self, enum join_fault fault)
{
    self->matches = (struct matches){.fault = fault};
    return &self->matches;
}

static inline bool is_undecided(uint8_t findings)
{
    return (findings & (FOUND_MATCH | FOUND_OVERFLOW)) == FOUND_OVERFLOW;
}

/* Gives those of `count` rows that the kind keeps, by their findings. `rows` is the result's list
 * for their side, and the first of them has the number `first`. */
static const struct matches *give_by_findings(struct prober *self, const uint8_t *findings,
                                              size_t count, uint32_t *rows, size_t first)
{
    const enum join_kind kind = self->kind;
    const bool marks = kind == JOIN_PROBE_MARK || kind == JOIN_BUILD_MARK || kind == JOIN_IN;
    const uint8_t wanted = kind == JOIN_PROBE_SEMI || kind == JOIN_BUILD_SEMI ? FOUND_MATCH : 0;
    bool has_fault = false;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        has_fault |= is_undecided(findings[i]);
        rows[kept] = (uint32_t)(first + i);
        kept += marks | ((findings[i] & FOUND_MATCH) == wanted);
    }
    for (size_t i = 0; marks && i < count; i++) {
        self->truths[i] = (findings[i] & FOUND_MATCH) != 0;
        self->truth_marks[i] = kind == JOIN_IN && findings[i] == FOUND_NULL ? MARK_NULL : 0;
    }
    self->result.count = kept;
    return has_fault ? give_fault(self, JOIN_TEST_OVERFLOWED) : give(self, &self->result);
}

/* ---- Pairs ----------------------------------------------------------------------------------- */

static inline uint8_t findings_of_build_row(const struct prober *self, uint32_t row)
{
    return atomic_load_explicit(&self->join->built.table.findings[row], memory_order_relaxed);
}

/* Keeps the pairs that pass. The marks of the other truths become findings of the rows that the
 * kind is about. Returns the OR of those marks. */
static uint8_t apply_test(struct prober *self)
{
    struct row_pairs *pairs = &self->pairs;
    if (!self->test || !pairs->count)
        return 0;
    const struct matches asked = describe(self, pairs);
    const struct vector truths = self->test(self->test_state, &asked);
    const uint8_t marks = csvjet_merge_marks(truths.marks, pairs->count);
    for (size_t i = 0; marks && !gives_pairs(self->kind) && i < pairs->count; i++) {
        if (settles_probe_rows(self->kind))
            self->findings[pairs->probe[i]] |= truths.marks[i];
        else if (truths.marks[i] & MARK_OVERFLOW)
            atomic_fetch_or_explicit(&self->join->built.table.findings[pairs->build[i]],
                                     FOUND_OVERFLOW, memory_order_relaxed);
    }
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        pairs->probe[kept] = pairs->probe[i];
        pairs->build[kept] = pairs->build[i];
        kept += !truths.marks[i] & (AT(truths, integer, i) != 0);
    }
    pairs->count = kept;
    return marks;
}

/* A row that is marked already is not written, so threads can share the line that holds it. */
static void mark_build_rows(struct prober *self)
{
    atomic_uchar *findings = self->join->built.table.findings;
    for (size_t i = 0; findings && i < self->pairs.count; i++) {
        atomic_uchar *own = &findings[self->pairs.build[i]];
        if (!(atomic_load_explicit(own, memory_order_relaxed) & FOUND_MATCH))
            atomic_store_explicit(own, FOUND_MATCH, memory_order_relaxed);
    }
}

/* Returns whether any of them had a match before. */
static bool mark_probe_rows(struct prober *self)
{
    uint8_t *findings = self->findings, before = 0;
    const size_t count = self->pairs.count;
    for (size_t i = 0; i < count; i++) {
        before |= findings[self->pairs.probe[i]];
        findings[self->pairs.probe[i]] |= FOUND_MATCH;
    }
    return before & FOUND_MATCH;
}

/* Puts the probe rows that have no match among the pairs, so that the result is in their order. */
static const struct matches *give_outer_rows(struct prober *self)
{
    const struct lookup *lookup = &self->lookup;
    const struct row_pairs *pairs = &self->pairs;
    struct row_pairs *result = &self->result;
    const size_t end = lookup->next < lookup->count ? lookup->rows[lookup->next] : self->rows;
    const bool is_last = is_last_table(self->join);
    size_t count = 0, row = self->settled, pair = self->next_pair;
    while (count < self->block_rows) {
        result->probe[count] = (uint32_t)row;
        if (pair < pairs->count && pairs->probe[pair] == row) {
            result->build[count++] = pairs->build[pair++];
            if (row < end && (pair == pairs->count || pairs->probe[pair] != row))
                row++;
        } else if (row < end) {
            result->build[count] = NO_ROW;
            count += is_last & !self->findings[row++];
        } else {
            break;
        }
    }
    self->settled = row;
    self->next_pair = pair;
    result->count = count;
    return give(self, result);
}

static const struct matches *next_pairs(struct prober *self)
{
    struct lookup *lookup = &self->lookup;
    const bool is_outer = settles_probe_rows(self->kind);
    if (!is_outer || self->next_pair == self->pairs.count) {
        csvjet_find_pairs(lookup, &self->pairs, self->block_rows, NO_QUOTA);
        self->next_pair = 0;
        if (apply_test(self) & MARK_OVERFLOW)
            return give_fault(self, JOIN_TEST_OVERFLOWED);
        mark_build_rows(self);
        if (is_outer && mark_probe_rows(self) && self->kind == JOIN_SINGLE)
            return give_fault(self, JOIN_SECOND_MATCH);
    }
    if (is_outer)
        return give_outer_rows(self);
    if (lookup->next == lookup->count)
        self->settled = self->rows;
    return give(self, &self->pairs);
}

/* ---- Whether there is a match ---------------------------------------------------------------- */

/* With no test, all probe rows with one key match the same build rows, in the same order. A probe
 * row that finds the first of them marked can leave the rest to the row that marked it. */
static void mark_build_rows_once(struct prober *self)
{
    atomic_uchar *marked = self->join->built.table.findings;
    const size_t count = self->pairs.count;
    for (size_t i = 0; i < count; i++) {
        uint8_t *findings = &self->findings[self->pairs.probe[i]];
        atomic_uchar *own = &marked[self->pairs.build[i]];
        const bool was_marked = atomic_load_explicit(own, memory_order_relaxed);
        if (!*findings)
            *findings = was_marked ? FOUND_BY_ANOTHER : FOUND_MATCH;
        if (!was_marked)
            atomic_store_explicit(own, FOUND_MATCH, memory_order_relaxed);
    }
}

static void drop_marked_build_rows(struct prober *self)
{
    struct row_pairs *pairs = &self->pairs;
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        pairs->probe[kept] = pairs->probe[i];
        pairs->build[kept] = pairs->build[i];
        kept += !(findings_of_build_row(self, pairs->build[i]) & FOUND_MATCH);
    }
    pairs->count = kept;
}

/* Most rows need only their first pair or two, so each turn takes twice as many as the last. */
static void seek_matches(struct prober *self)
{
    struct lookup *lookup = &self->lookup;
    const bool is_for_probe = settles_probe_rows(self->kind);
    size_t quota = self->test && !is_for_probe ? NO_QUOTA : 1;
    while (lookup->count) {
        csvjet_find_pairs(lookup, &self->pairs, self->block_rows, quota);
        if (is_for_probe) {
            apply_test(self);
            mark_probe_rows(self);
        } else if (self->test) {
            drop_marked_build_rows(self);
            apply_test(self);
            mark_build_rows(self);
        } else {
            mark_build_rows_once(self);
        }
        if (lookup->next < lookup->count)
            continue;
        csvjet_drop_finished_rows(lookup, self->findings,
                                  is_for_probe ? FOUND_MATCH : FOUND_BY_ANOTHER);
        quota = MIN(2 * quota, MOST_BLOCK_ROWS);
    }
}

static const struct matches *settle_block(struct prober *self)
{
    const struct join *join = self->join;
    seek_matches(self);
    self->settled = self->rows;
    if (!settles_probe_rows(self->kind) || !is_last_table(join))
        return NULL;
    if (self->kind == JOIN_IN && !self->test && join->build_row_count)
        for (size_t row = 0; row < self->rows; row++)
            self->findings[row] |= join->has_null_key | self->probe->marks[row] ? FOUND_NULL : 0;
    return give_by_findings(self, self->findings, self->rows, self->result.probe, 0);
}

/* ---- Rounds ---------------------------------------------------------------------------------- */

static const struct matches *give_build_rows(struct prober *self, size_t first, size_t count)
{
    /* No thread writes findings during this round. */
    const uint8_t *findings = (const uint8_t *)self->join->built.table.findings + first;
    memset(self->result.probe, 0xff, count * sizeof *self->result.probe); /* NO_ROW */
    return give_by_findings(self, findings, count, self->result.build, first);
}

static void start_given_block(struct prober *self, size_t first, size_t count)
{
    for (size_t i = 0; i < self->given->count; i++)
        self->columns[i] = vector_from(self->given, i, first);
    start_block(self, self->columns, count,
                self->given_findings ? self->given_findings + first : NULL);
}

const struct matches *csvjet_prober_next(struct prober *self)
{
    const struct matches *found = NULL;
    while (!found) {
        if (self->settled < self->rows) {
            found = gives_pairs(self->kind) ? next_pairs(self) : settle_block(self);
            continue;
        }
        const size_t first = self->next_row, count = MIN(self->end_row - first, self->block_rows);
        if (!count)
            return NULL;
        self->next_row += count;
        if (self->given)
            start_given_block(self, first, count);
        else
            found = give_build_rows(self, first, count);
    }
    return found;
}
