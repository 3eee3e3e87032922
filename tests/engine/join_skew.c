/* With one key in every row, a join that only asks for a match does work in proportion to its rows,
 * not to their pairs, even if it spills. The work is counted in pairs tested and rows probed. */
#include "query/join/join.h"
#include "require.h"

enum {
    BLOCKS = 400,
    ROWS = BLOCKS * MOST_BLOCK_ROWS
};

static int64_t ones[MOST_BLOCK_ROWS];
static uint8_t no_marks[MOST_BLOCK_ROWS];
static const struct vector all_ones = {no_marks, ones};

struct counter {
    struct consumer consumer;
    struct prober *prober;
    uint64_t work, given;
    enum join_fault fault;
    struct run *run_to_cancel; /* at the first test; may be NULL */
};

static struct vector pass_all(void *state, const struct matches *pairs)
{
    struct counter *self = state;
    self->work += pairs->count;
    if (self->run_to_cancel)
        csvjet_run_cancel(self->run_to_cancel);
    return all_ones;
}

static void drain(struct counter *self)
{
    for (const struct matches *found; !self->fault && (found = csvjet_prober_next(self->prober));) {
        self->given += found->count;
        self->fault = found->fault;
    }
}

static int resume(struct consumer *consumer, void *local, struct parcel *parcel,
                  csvjet_error *error)
{
    (void)local, (void)error;
    struct counter *self = (struct counter *)consumer;
    self->work += parcel->vectors->rows;
    csvjet_prober_resume(self->prober, parcel);
    drain(self);
    return 0;
}

static void run_rounds(struct counter *self, struct join *join, struct run *run)
{
    for (;;) {
        struct producer *producer;
        require(!csvjet_join_next_round(join, &producer, NULL), "a round");
        if (!producer)
            return;
        struct feeder *feeder = csvjet_feeder_new(run, 0, producer, &self->consumer);
        require(feeder, "memory");
        for (bool is_done = false; !is_done;)
            require(!csvjet_feeder_step(feeder, &is_done, NULL), "feeding");
        csvjet_feeder_free(feeder);
    }
}

static void check(enum join_kind kind, uint64_t memory, bool cancels)
{
    struct run run = {.threads = 1};
    const struct type type = {.id = TYPE_INT64};
    struct join *join =
        csvjet_join_new(&(struct join_goal){kind, 1, {&type, 1}, {&type, 1}, &run, memory});
    require(join, "memory");
    for (size_t i = 0; i < BLOCKS; i++)
        require(!csvjet_join_add(join, 0, i, &all_ones, MOST_BLOCK_ROWS, NULL), "adding");
    require(!csvjet_join_build(join, NULL), "building");
    require(csvjet_join_has_spilled(join) == (memory != UINT64_MAX), "it spills if it must");
    struct counter self = {.consumer.consume = resume, .run_to_cancel = cancels ? &run : NULL};
    self.prober = csvjet_prober_new(join, MOST_BLOCK_ROWS, pass_all, &self);
    require(self.prober, "memory");
    for (size_t i = 0; i < BLOCKS; i++) {
        if (csvjet_join_has_spilled(join)) {
            require(!csvjet_join_defer(join, 0, i, &all_ones, MOST_BLOCK_ROWS, NULL), "deferring");
            continue;
        }
        csvjet_prober_begin(self.prober, &all_ones, MOST_BLOCK_ROWS);
        drain(&self);
    }
    if (cancels) {
        require(self.fault == JOIN_CANCELLED && self.work <= MOST_BLOCK_ROWS, "it stops at once");
    } else {
        run_rounds(&self, join, &run);
        require(!self.fault && self.given == ROWS, "every row has a match");
        require(self.work <= (uint64_t)4 * ROWS, "the work is linear");
    }
    csvjet_prober_free(self.prober);
    csvjet_join_free(join);
}

int main(void)
{
    static const enum join_kind kinds[] = {JOIN_PROBE_SEMI, JOIN_IN, JOIN_BUILD_SEMI};
    for (size_t i = 0; i < MOST_BLOCK_ROWS; i++)
        ones[i] = 1;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        check(kinds[i], UINT64_MAX, false);
        check(kinds[i], 256 << 10, false);
        check(kinds[i], UINT64_MAX, true);
    }
    return 0;
}
