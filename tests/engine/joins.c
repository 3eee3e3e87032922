/* Seeded random joins of every kind, in memory and spilled, against plain lists of the rows that
 * have each key. `joins FIRST COUNT` runs other cases. */
#include <math.h>

#include "query/join/key_filter.h"
#include "query/join/row_store.h"
#include "require.h"

enum {
    MOST_KEYS = 2,
    THREADS = 3,
    KINDS = JOIN_BUILD_MARK + 1,
    TEXT_ROOM = 40,
    NULL_KEY = -1
};

/* The columns are the keys, which all stand for the row's `code`, and then the row's number. */
struct side {
    struct vectors rows;
    int64_t *codes;
    char *texts;
};

/* The count of some rows of a result, and the sum of their hashes. */
struct tally {
    uint64_t rows, sum;
    enum join_fault fault;
};

struct trial {
    struct consumer consumer;
    struct join_goal goal;
    struct type types[MOST_KEYS + 1];
    struct side build, probe;
    int64_t key_range, spacing;
    bool has_test;
    int64_t overflowing_row; /* of the probe side */
    size_t block_rows;
    struct join *join;
};

struct visitor {
    const struct trial *trial;
    size_t thread;
    struct prober *prober;
    struct tally tally;
    int64_t last_probe; /* the number of the latest probe row in the result */
    int64_t ids[2][MOST_BLOCK_ROWS], truths[MOST_BLOCK_ROWS];
    uint8_t id_marks[2][MOST_BLOCK_ROWS], truth_marks[MOST_BLOCK_ROWS];
};

static uint64_t random_state;

static uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 31) * 0xbf58476d1ce4e5b9;
    return (value ^ value >> 29) * 0x94d049bb133111eb >> 1;
}

static int64_t below(int64_t limit)
{
    return (int64_t)((scramble(++random_state) >> 16) % (uint64_t)limit);
}

/* ---- Inputs ---------------------------------------------------------------------------------- */

static void set_key(struct vector key, enum value_form form, size_t row, int64_t value, char *text)
{
    if (form == FORM_integer) {
        AT(key, integer, row) = value;
    } else if (form == FORM_real) { /* both zeros are one key, and so are both NaNs */
        const double sign = below(2) ? 1 : -1;
        AT(key, real, row) = !value ? sign * 0 : value == 1 ? copysign(NAN, sign) : (double)value;
    } else if (form == FORM_wide) {
        AT(key, wide, row) = value % 700 == 699 ? make_wide(7, (uint64_t)value) : wide_of(value);
    } else {
        const int size =
            snprintf(text, TEXT_ROOM, "%.*lld", abs((int)(value % 30)), (long long)value);
        AT(key, text, row) = (struct cursor){(uint8_t *)text, (uint8_t *)text + size};
    }
}

static void make_side(struct side *side, const struct trial *trial, size_t rows)
{
    const size_t keys = trial->goal.key_count;
    const int64_t order = below(4), range = trial->key_range;
    const bool has_nulls = keys && below(2);
    side->rows = (struct vectors){.count = keys + 1, .types = trial->types, .rows = rows};
    side->codes = calloc(rows + 1, sizeof *side->codes);
    side->texts = malloc((rows + 1) * MOST_KEYS * TEXT_ROOM);
    require(csvjet_vectors_reserve(&side->rows, rows + 1) && side->codes && side->texts, "memory");
    for (size_t row = 0; row < rows; row++) {
        const int64_t ascending = (int64_t)row * range / (int64_t)rows;
        const int64_t code = order == 0                              ? ascending
                             : order == 1                            ? range - 1 - ascending
                             : order == 2 && rows < 2000 && below(2) ? range / 2
                                                                     : below(range);
        const size_t null_key = has_nulls && !below(9) ? (size_t)below((int64_t)keys) : keys;
        side->codes[row] = null_key < keys ? NULL_KEY : code;
        for (size_t i = 0; i < keys; i++) {
            const int64_t part = keys == 1 ? code : i ? code % 5 : code / 5;
            set_key(side->rows.columns[i], form_of(trial->types[i]), row,
                    (part - 2) * trial->spacing, side->texts + (row * MOST_KEYS + i) * TEXT_ROOM);
            side->rows.columns[i].marks[row] = i == null_key ? MARK_NULL : 0;
        }
        side->rows.columns[keys].marks[row] = 0;
        AT(side->rows.columns[keys], integer, row) = (int64_t)row;
    }
}

static void free_side(struct side *side)
{
    csvjet_vectors_free(&side->rows);
    free(side->codes);
    free(side->texts);
}

/* ---- What is expected ------------------------------------------------------------------------ */

/* In the order in which they win an OR. */
enum truth {
    IS_FALSE,
    IS_NULL,
    IS_OVERFLOW,
    IS_TRUE
};

static enum truth test_of(const struct trial *trial, int64_t probe, int64_t build)
{
    if (probe == trial->overflowing_row && build % 2)
        return IS_OVERFLOW;
    const uint64_t hash = scramble((uint64_t)(probe * 31 + build)) >> 20;
    return hash % 3 == 0 ? IS_TRUE : hash % 7 == 0 ? IS_NULL : IS_FALSE;
}

/* A side that the row lacks is -1. */
static void count_row(struct tally *tally, int64_t probe, int64_t build, enum truth truth)
{
    tally->rows++;
    tally->sum += scramble(scramble((uint64_t)probe + 9) + (uint64_t)build * 3 + truth);
}

static void expect_probe_row(struct tally *tally, enum join_kind kind, int64_t row, enum truth best)
{
    const bool is_kept_alone = kind == JOIN_PROBE_OUTER || kind == JOIN_FULL ||
                               kind == JOIN_SINGLE || kind == JOIN_PROBE_ANTI;
    if (best == IS_OVERFLOW && kind < JOIN_BUILD_SEMI)
        tally->fault = JOIN_TEST_OVERFLOWED;
    if (kind == JOIN_IN || kind == JOIN_PROBE_MARK)
        count_row(tally, row, -1, kind == JOIN_IN || best == IS_TRUE ? best : IS_FALSE);
    else if (best == IS_TRUE ? kind == JOIN_PROBE_SEMI : is_kept_alone)
        count_row(tally, row, -1, IS_FALSE);
}

static void expect_build_row(struct tally *tally, enum join_kind kind, int64_t row, enum truth best)
{
    const bool has_match = best == IS_TRUE;
    if (best == IS_OVERFLOW && kind >= JOIN_BUILD_SEMI)
        tally->fault = JOIN_TEST_OVERFLOWED;
    const bool is_kept_alone =
        kind == JOIN_BUILD_OUTER || kind == JOIN_FULL || kind == JOIN_BUILD_ANTI;
    if (kind == JOIN_BUILD_MARK)
        count_row(tally, -1, row, has_match ? IS_TRUE : IS_FALSE);
    else if (has_match ? kind == JOIN_BUILD_SEMI : is_kept_alone)
        count_row(tally, -1, row, IS_FALSE);
}

static struct tally expect(const struct trial *trial)
{
    const enum join_kind kind = trial->goal.kind;
    const int64_t rows = (int64_t)trial->build.rows.rows;
    /* For each code, and for nulls before them, a list of its build rows, each counted from 1. */
    int64_t *heads = calloc((size_t)trial->key_range + 1, sizeof *heads);
    int64_t *links = calloc((size_t)rows + 1, sizeof *links);
    enum truth *bests = calloc((size_t)rows + 1, sizeof *bests);
    struct tally tally = {0};
    require(heads && links && bests, "memory");
    for (int64_t row = 0; row < rows; row++) {
        links[row + 1] = heads[trial->build.codes[row] + 1];
        heads[trial->build.codes[row] + 1] = row + 1;
    }
    for (int64_t row = 0; row < (int64_t)trial->probe.rows.rows; row++) {
        const int64_t code = trial->probe.codes[row];
        const bool meets_null = rows && !trial->has_test && (code == NULL_KEY || heads[0]);
        enum truth best = meets_null ? IS_NULL : IS_FALSE;
        for (int64_t at = code == NULL_KEY ? 0 : heads[code + 1]; at; at = links[at]) {
            const enum truth truth = trial->has_test ? test_of(trial, row, at - 1) : IS_TRUE;
            if (truth == IS_TRUE && best == IS_TRUE && kind == JOIN_SINGLE)
                tally.fault = JOIN_SECOND_MATCH;
            if (truth == IS_TRUE && kind <= JOIN_SINGLE)
                count_row(&tally, row, at - 1, IS_FALSE);
            if (truth == IS_OVERFLOW && kind <= JOIN_SINGLE)
                tally.fault = JOIN_TEST_OVERFLOWED;
            bests[at - 1] = MAX(bests[at - 1], truth);
            best = MAX(best, truth);
        }
        expect_probe_row(&tally, kind, row, best);
    }
    for (int64_t row = 0; row < rows; row++)
        expect_build_row(&tally, kind, row, bests[row]);
    free(heads);
    free(links);
    free(bests);
    return tally;
}

/* ---- What the join gives --------------------------------------------------------------------- */

static void gather_ids(struct visitor *self, const struct matches *matches, bool probe, bool build)
{
    const size_t id = self->trial->goal.key_count;
    require(matches->count && matches->count <= self->trial->block_rows, "blocks are bounded");
    for (int side = 0; side < 2; side++) {
        const struct vector out = {self->id_marks[side], self->ids[side]};
        const bool is_given = side ? build : probe;
        if (is_given)
            csvjet_gather(out, self->trial->types[id], (side ? matches->build : matches->probe)[id],
                          side ? matches->build_rows : matches->probe_rows, matches->count);
        for (size_t i = 0; i < matches->count; i++)
            if (!is_given || out.marks[i])
                self->ids[side][i] = -1;
    }
}

static struct vector test_pairs(void *state, const struct matches *pairs)
{
    struct visitor *self = state;
    gather_ids(self, pairs, true, true);
    for (size_t i = 0; i < pairs->count; i++) {
        const enum truth truth = test_of(self->trial, self->ids[0][i], self->ids[1][i]);
        self->truths[i] = truth != IS_FALSE;
        self->truth_marks[i] = truth == IS_NULL       ? MARK_NULL
                               : truth == IS_OVERFLOW ? MARK_OVERFLOW
                                                      : 0;
    }
    return (struct vector){self->truth_marks, self->truths};
}

static void drain(struct visitor *self)
{
    const enum join_kind kind = self->trial->goal.kind;
    const bool marks = kind == JOIN_PROBE_MARK || kind == JOIN_BUILD_MARK || kind == JOIN_IN;
    const bool has_spilled = csvjet_join_has_spilled(self->trial->join);
    for (const struct matches *found;
         !self->tally.fault && (found = csvjet_prober_next(self->prober));) {
        if ((self->tally.fault = found->fault))
            break;
        gather_ids(self, found, kind < JOIN_BUILD_SEMI,
                   kind <= JOIN_SINGLE || kind >= JOIN_BUILD_SEMI);
        for (size_t i = 0; i < found->count; i++) {
            const int64_t probe = self->ids[0][i];
            require(!found->is_whole_block || found->probe_rows[i] == i, "a whole block");
            require(has_spilled || probe < 0 || probe >= self->last_probe, "probe rows' order");
            self->last_probe = probe;
            count_row(&self->tally, probe, self->ids[1][i],
                      !marks                          ? IS_FALSE
                      : found->truths.marks[i]        ? IS_NULL
                      : AT(found->truths, integer, i) ? IS_TRUE
                                                      : IS_FALSE);
        }
    }
}

static void *new_visitor(struct consumer *consumer, size_t thread)
{
    struct trial *trial = (struct trial *)consumer;
    struct visitor *self = calloc(1, sizeof *self);
    require(self, "memory");
    self->trial = trial;
    self->thread = thread;
    self->prober = csvjet_prober_new(trial->join, trial->block_rows,
                                     trial->has_test ? test_pairs : NULL, self);
    require(self->prober, "memory");
    return self;
}

static void free_visitor(void *local)
{
    csvjet_prober_free(((struct visitor *)local)->prober);
    free(local);
}

static size_t cut_block(struct vector *columns, const struct vectors *all, size_t first,
                        size_t most)
{
    for (size_t i = 0; i < all->count; i++)
        columns[i] = vector_from(all, i, first);
    return MIN(most, all->rows - first);
}

static int probe_parcel(struct consumer *consumer, void *local, struct parcel *parcel,
                        csvjet_error *error)
{
    const struct trial *trial = (struct trial *)consumer;
    struct visitor *self = local;
    struct vector columns[MOST_KEYS + 1];
    for (size_t first = 0; first < parcel->vectors->rows; first += trial->block_rows) {
        const size_t rows = cut_block(columns, parcel->vectors, first, trial->block_rows);
        if (csvjet_join_has_spilled(trial->join)) {
            TRY(csvjet_join_defer(trial->join, self->thread, parcel->number, columns, rows, error));
            continue;
        }
        csvjet_prober_begin(self->prober, columns, rows);
        drain(self);
    }
    return 0;
}

static int resume_parcel(struct consumer *consumer, void *local, struct parcel *parcel,
                         csvjet_error *error)
{
    (void)consumer, (void)error;
    csvjet_prober_resume(((struct visitor *)local)->prober, parcel);
    drain(local);
    return 0;
}

static void feed(struct trial *trial, struct producer *producer)
{
    struct feeder *feeder =
        csvjet_feeder_new(trial->goal.run, UINT64_MAX, producer, &trial->consumer);
    require(feeder, "memory");
    for (bool is_done = false; !is_done;)
        require(!csvjet_feeder_step(feeder, &is_done, NULL), "feeding");
    csvjet_feeder_free(feeder);
}

/* Gives both sides in blocks of random sizes, as if from several lanes. */
static void add_sides(struct trial *trial, struct row_store *store)
{
    struct vector columns[MOST_KEYS + 1];
    for (int is_build = 0; is_build < 2; is_build++) {
        const struct vectors *all = is_build ? &trial->build.rows : &trial->probe.rows;
        for (size_t first = 0, rows, parcel = 0; first < all->rows; first += rows) {
            rows = cut_block(columns, all, first, (size_t)below(MOST_BLOCK_ROWS) + 1);
            parcel += (size_t)below(2);
            const size_t thread = parcel % THREADS;
            require(is_build ? !csvjet_join_add(trial->join, thread, parcel, columns, rows, NULL)
                             : !csvjet_row_store_add(store, thread, parcel, columns, rows, NULL),
                    "adding");
        }
    }
    require(!csvjet_row_store_seal(store, NULL) && !csvjet_join_build(trial->join, NULL),
            "building");
}

static void check_key_filter(const struct trial *trial)
{
    struct key_filter *filter;
    require(!csvjet_key_filter_new(&filter, trial->join, 0, NULL), "making a filter");
    bool *is_built = calloc((size_t)trial->key_range + 1, sizeof *is_built);
    require(is_built, "memory");
    for (size_t row = 0; row < trial->build.rows.rows; row++)
        is_built[trial->build.codes[row] + 1] = trial->build.codes[row] != NULL_KEY;
    struct filter_record record = {0};
    struct vector columns[MOST_KEYS + 1];
    uint32_t kept[MOST_BLOCK_ROWS];
    for (size_t first = 0, rows; filter && first < trial->probe.rows.rows; first += rows) {
        rows = cut_block(columns, &trial->probe.rows, first, MOST_BLOCK_ROWS);
        const size_t count = csvjet_key_filter_apply(filter, &record, columns, rows, kept);
        for (size_t row = 0, at = 0; row < rows; row++) {
            const bool is_kept = at < count && kept[at] == row;
            require(is_kept || !is_built[trial->probe.codes[first + row] + 1], "a match is kept");
            require(!is_kept || trial->probe.rows.columns[0].marks[first + row] != MARK_NULL,
                    "a null is dropped");
            at += is_kept;
        }
    }
    free(is_built);
    csvjet_key_filter_free(filter);
}

static struct tally run_join(struct trial *trial)
{
    const struct join_goal *goal = &trial->goal;
    struct row_store *store = csvjet_row_store_new(trial->types, goal->probe.count, 40 << 10);
    trial->join = csvjet_join_new(goal);
    require(store && trial->join, "memory");
    add_sides(trial, store);
    if (goal->key_count)
        check_key_filter(trial);
    trial->consumer = (struct consumer){
        .local_new = new_visitor, .local_free = free_visitor, .consume = probe_parcel};
    struct producer *producer = csvjet_row_store_producer(store, NULL);
    while (producer) {
        feed(trial, producer);
        trial->consumer.consume = resume_parcel;
        require(!csvjet_join_next_round(trial->join, &producer, NULL), "a round");
    }
    struct tally all = {0};
    for (size_t i = 0; i < THREADS; i++) {
        const struct visitor *own = trial->consumer.locals[i];
        if (own)
            all = (struct tally){all.rows + own->tally.rows, all.sum + own->tally.sum,
                                 MAX(all.fault, own->tally.fault)};
    }
    csvjet_consumer_free_locals(&trial->consumer);
    csvjet_join_free(trial->join);
    csvjet_row_store_free(store);
    return all;
}

static void run_case(uint64_t number, struct run *run)
{
    static const enum type_id ids[] = {TYPE_INT64,  TYPE_INT64,   TYPE_INT64,
                                       TYPE_STRING, TYPE_FLOAT64, TYPE_DECIMAL};
    static const int64_t sizes[] = {1, 3, 100, 700, 700, 1900, 1900, 6000};
    random_state = number << 32;
    struct trial trial = {.goal = {.kind = (enum join_kind)(number % KINDS), .run = run}};
    trial.has_test = below(2);
    trial.overflowing_row = trial.goal.kind == JOIN_SINGLE || below(3) ? -1 : below(3);
    const size_t keys = trial.goal.kind == JOIN_IN && !trial.has_test ? 1
                        : below(12)                                   ? 1 + !below(3)
                                                                      : 0;
    for (size_t i = 0; i <= keys; i++)
        trial.types[i].id = i < keys ? ids[below(COUNT_OF(ids))] : TYPE_INT64;
    const int64_t build = below(number % 29 ? sizes[below(COUNT_OF(sizes))] : 90000);
    const int64_t probe = below(sizes[below(COUNT_OF(sizes) - (keys ? 0 : 4))]);
    trial.key_range = keys ? 1 + below(below(3) ? 4 * build + 9 : build / 40 + 3) : 1;
    trial.spacing = below(2) ? 1 : below(2) ? 40 : 1000000007;
    if (build > 20000 && keys && below(2)) { /* enough ranks for several threads to count */
        trial.key_range = build;
        trial.spacing = 40;
    }
    trial.block_rows = ROW_STRIDE * (size_t)(1 + below(MOST_BLOCK_ROWS / ROW_STRIDE));
    trial.goal.key_count = keys;
    trial.goal.build = trial.goal.probe = (struct join_side){trial.types, keys + 1};
    trial.goal.memory = below(2) ? UINT64_MAX : (uint64_t)below(60000);
    make_side(&trial.build, &trial, (size_t)build);
    make_side(&trial.probe, &trial, (size_t)probe);
    const struct tally expected = expect(&trial), given = run_join(&trial);
    if (expected.fault != given.fault ||
        (!given.fault && (expected.rows != given.rows || expected.sum != given.sum))) {
        fprintf(stderr, "case %llu: %llu rows for %llu\n", (unsigned long long)number,
                (unsigned long long)given.rows, (unsigned long long)expected.rows);
        require(false, "the result");
    }
    free_side(&trial.build);
    free_side(&trial.probe);
}

static void check_repeating(void)
{
    struct repetition at = {0};
    const int64_t counts[] = {2, 0, -1, 3, 1};
    uint32_t listed[8];
    require(csvjet_repeat_rows(&at, counts, 5, listed, 4) == 4 &&
                csvjet_repeat_rows(&at, counts, 5, listed + 4, 4) == 2 &&
                !csvjet_repeat_rows(&at, counts, 5, listed + 6, 2) &&
                memcmp(listed, (const uint32_t[]){0, 0, 3, 3, 3, 4}, 6 * sizeof *listed) == 0,
            "rows are repeated by their counts");
}

int main(int argc, char **argv)
{
    static struct run run = {.threads = THREADS};
    const uint64_t first = argc > 2 ? strtoull(argv[1], NULL, 10) : 0;
    const uint64_t count = argc > 2 ? strtoull(argv[2], NULL, 10) : 600;
    for (uint64_t number = first; number < first + count; number++)
        run_case(number, &run);
    check_repeating();
    return 0;
}
