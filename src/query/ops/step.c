#include "query/ops/step.h"

#include <stdlib.h>

#include "arrow/structs.h"
#include "device/batch.h"
#include "query/opencl/query.h"
#include "query/ops/runner.h"

/* A parcel has one only if the query overflowed in it, or may stop early. */
struct step_note {
    struct parcel_note note;
    const struct term *overflow;
    uint32_t overflow_row;
    struct ArrowArray positions; /* in the chunk, of each of the batch's rows; may be released */
};

static void release_note(struct parcel_note *note)
{
    if (note)
        release_array(&((struct step_note *)note)->positions);
    free(note);
}

static bool is_first(const struct step_consumer *self)
{
    return self->step == self->query->steps;
}

/* Distinct rows with a limit end the reading once there are enough, which only a count in file
 * order can tell. So a lane groups each chunk alone, and the calling thread merges them. */
static bool groups_in_order(const struct step_consumer *self)
{
    return is_first(self) && self->query->stops_early;
}

struct step_local {
    size_t thread;
    struct runner *runner;
};

static void *new_local(struct consumer *consumer, size_t thread)
{
    const struct step_consumer *self = (struct step_consumer *)consumer;
    struct step_local *local = malloc(sizeof *local);
    if (!local)
        return NULL;
    local->thread = thread;
    local->runner =
        csvjet_runner_new(self->query, self->step, self->run->stages, self->run->context->pool);
    if (local->runner)
        return local;
    free(local);
    return NULL;
}

static void free_local(void *local)
{
    csvjet_runner_free(((struct step_local *)local)->runner);
    free(local);
}

/* ---- In parallel ----------------------------------------------------------------------------- */

static int run_on_host(struct runner *runner, const struct parse_plan *plan, struct parsed *parsed,
                       struct answer *answer, csvjet_error *error)
{
    if (!csvjet_batch_is_final(plan)) {
        struct ArrowArray batch;
        TRY(csvjet_export_batch(&batch, plan, parsed, error));
        return csvjet_runner_run_batch(runner, &batch, answer, error);
    }
    /* The columns are read where the parser left them, which is in this core's cache. */
    const uint8_t *arena = parsed->arena.data;
    for (size_t i = 0; i < plan->column_count; i++) {
        const struct batch_column *placed = &parsed->columns[i];
        csvjet_runner_inputs(runner)[table_position(plan, i)] = (struct arrow_column){
            arena + placed->validity, arena + placed->values, arena + placed->data};
    }
    return csvjet_runner_run(runner, parsed->rows, answer, error);
}

static int run_on_chunk(const struct step_consumer *self, struct runner *runner,
                        const struct parcel *parcel, struct answer *answer, csvjet_error *error)
{
    struct worker *parser = parcel->parser;
    struct device_answer made = {.is_for_host = true};
    if (parser->device)
        TRY(csvjet_gpu_query(parser, self->query,
                             !self->step->groups && csvjet_ends_on_device(&self->consumer),
                             parcel->plan, parcel->parsed, &made, error));
    if (made.is_for_host)
        return run_on_host(runner, parcel->plan, parcel->parsed, answer, error);
    *answer = (struct answer){.batch = made.batch};
    return made.computed ? csvjet_runner_adopt(runner, made.computed, answer, error) : 0;
}

static int leave_note(const struct step_consumer *self, struct parcel *parcel,
                      const struct answer *answer, csvjet_error *error)
{
    struct ArrowArray *batch = &parcel->batch;
    const bool has_positions = self->query->stops_early && !self->step->groups && is_first(self);
    if (!answer->overflow && !(has_positions && batch->release))
        return 0;
    struct step_note *note = malloc(sizeof *note);
    if (!note)
        return fail_memory(error);
    *note = (struct step_note){.note = {.author = &self->consumer, .release = release_note},
                               .overflow = answer->overflow,
                               .overflow_row = answer->overflow_row};
    if (has_positions && batch->release) {
        struct ArrowArray *last = batch->children[--batch->n_children];
        note->positions = *last;
        last->release = NULL;
    }
    csvjet_parcel_add_note(parcel, &note->note);
    return 0;
}

static bool add_to_groups(void *groups, const struct vector *columns, size_t rows)
{
    return csvjet_partial_groups_add(groups, columns, rows);
}

static int run_step(const struct step_consumer *self, struct runner *runner, struct parcel *parcel,
                    csvjet_error *error)
{
    struct answer answer;
    TRY(parcel->parsed    ? run_on_chunk(self, runner, parcel, &answer, error)
        : parcel->vectors ? csvjet_runner_run_groups(runner, parcel->vectors, &answer, error)
                          : csvjet_runner_run_batch(runner, &parcel->batch, &answer, error));
    parcel->batch = answer.batch;
    return leave_note(self, parcel, &answer, error);
}

static int run_into_groups(const struct step_consumer *self, const struct step_local *local,
                           struct parcel *parcel, csvjet_error *error)
{
    struct partial_groups *groups;
    TRY(csvjet_grouper_begin_parcel(self->grouper, local->thread, parcel->number, &groups, error));
    csvjet_runner_send_to(local->runner, add_to_groups, groups);
    TRY(run_step(self, local->runner, parcel, error));
    return csvjet_grouper_end_parcel(self->grouper, local->thread, error);
}

static int consume(struct consumer *consumer, void *state, struct parcel *parcel,
                   csvjet_error *error)
{
    const struct step_consumer *self = (struct step_consumer *)consumer;
    if (is_first(self) && parcel->type_version != self->query->type_version) {
        /* A type has changed, so the query will be built and run again. */
        csvjet_parcel_clear(parcel);
        return 0;
    }
    if (is_first(self) && self->query->keeps_batches)
        return 0;
    const struct step_local *local = state;
    const int status = self->grouper && !groups_in_order(self)
                           ? run_into_groups(self, local, parcel, error)
                           : run_step(self, local->runner, parcel, error);
    if (parcel->parsed)
        csvjet_spent(parcel->parsed->timeline, DOING_QUERY);
    return status;
}

/* ---- In order -------------------------------------------------------------------------------- */

static int fail_overflow(const struct term *term, csvjet_error *error)
{
    return csvjet_fail_in_term(
        error, CSVJET_ERROR_DATA, term,
        "overflow: a value is beyond int64, 38 decimal digits or the calendar; types can "
        "make a column a wider decimal or a float");
}

/* Sets `*position` to the place in its chunk of the row that completes the result, if the parcel
 * has that row. */
static int find_last_wanted(const struct step_consumer *self, struct parcel *parcel,
                            const struct step_note *note, const int64_t **position,
                            csvjet_error *error)
{
    const uint64_t wanted = *self->rows_wanted;
    if (self->grouper)
        return csvjet_grouper_add_in_order(self->grouper, &parcel->batch, wanted, position, error);
    if (note && wanted <= (uint64_t)parcel->batch.length)
        *position = (const int64_t *)note->positions.buffers[1] + wanted - 1;
    return 0;
}

static int admit(struct consumer *consumer, struct parcel *parcel, uint64_t *rows_needed,
                 csvjet_error *error)
{
    struct step_consumer *self = (struct step_consumer *)consumer;
    const bool stops_early = self->query->stops_early;
    if (self->overflow) {
        csvjet_parcel_clear(parcel);
        return 0;
    }
    struct step_note *note = (struct step_note *)csvjet_parcel_take_note(parcel, consumer);
    const int64_t *position = NULL;
    const int status = stops_early && parcel->batch.release
                           ? find_last_wanted(self, parcel, note, &position, error)
                           : 0;
    if (position) { /* the batch ends before any overflow, so the limit leaves that out */
        *rows_needed = (uint64_t)*position + 1;
    } else if (note && note->overflow) {
        self->overflow = note->overflow;
        if (stops_early)
            *rows_needed = note->overflow_row + 1;
    }
    release_note((struct parcel_note *)note);
    return status;
}

static int commit(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    const struct step_consumer *self = (struct step_consumer *)consumer;
    struct step_note *note = (struct step_note *)csvjet_parcel_take_note(parcel, consumer);
    /* An overflow in a row that the limit leaves out is none. */
    const int status = note && (!self->rows_wanted || note->overflow_row < *self->rows_wanted)
                           ? fail_overflow(note->overflow, error)
                           : 0;
    release_note((struct parcel_note *)note);
    return status;
}

static int combine(struct consumer *consumer, csvjet_error *error)
{
    struct step_consumer *self = (struct step_consumer *)consumer;
    csvjet_consumer_free_locals(consumer);
    if (self->overflow)
        return fail_overflow(self->overflow, error);
    return self->grouper ? csvjet_grouper_combine(self->grouper, error) : 0;
}

int csvjet_step_consumer_init(struct step_consumer *self, const struct query *query, size_t step,
                              struct run *run, uint64_t memory, csvjet_error *error)
{
    const struct query_step *own = &query->steps[step];
    const bool keeps_batches = !step && query->keeps_batches;
    *self = (struct step_consumer){
        .consumer = {.local_new = keeps_batches ? NULL : new_local,
                     .local_free = free_local,
                     .consume = consume,
                     .admit = step ? NULL : admit,
                     .commit = commit,
                     .combine = combine,
                     .destination = keeps_batches ? TO_TABLE : TO_NOWHERE,
                     .dense_columns = own->groups ? own->layout.count : 0,
                     .copies_defaults = !keeps_batches || query->syntax->sort_by.count},
        .query = query,
        .step = own,
        .run = run};
    if (own->groups && !(self->grouper = csvjet_grouper_new(own->layout, run, memory)))
        return fail_memory(error);
    return 0;
}

void csvjet_step_consumer_free(struct step_consumer *self)
{
    csvjet_consumer_free_locals(&self->consumer);
    csvjet_grouper_free(self->grouper);
    self->grouper = NULL;
}
