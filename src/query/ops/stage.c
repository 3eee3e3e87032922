#include "query/ops/stage.h"

#include <stdlib.h>

#include "arrow/structs.h"
#include "device/batch.h"
#include "query/expr/evaluator.h"
#include "query/opencl/query.h"

/* A parcel has one only if the query overflowed in it, or may stop early. */
struct stage_note {
    struct parcel_note note;
    struct answer fault;         /* with no batch */
    struct ArrowArray positions; /* in the chunk, of each of the batch's rows; may be released */
};

static void release_note(struct parcel_note *note)
{
    if (note)
        release_array(&((struct stage_note *)note)->positions);
    free(note);
}

static bool reads_input(const struct running_stage *stage)
{
    return stage->pipelines[0]->source == FROM_INPUT && stage->feed == FEED_SOURCE;
}

static bool can_stop_early(const struct running_stage *stage)
{
    return stage->plan->query->stops_early && reads_input(stage);
}

struct stage_local {
    size_t thread, count;
    int status; /* of leaving the device */
    csvjet_error error;
    struct pipeline_local {
        struct chain *chain;
        struct device_lane *device; /* NULL until a device has parsed a chunk for this thread */
        struct device_answer made;
    } pipelines[];
};

static void free_local(void *state)
{
    struct stage_local *local = state;
    for (size_t i = 0; i < local->count; i++) {
        csvjet_chain_free(local->pipelines[i].chain);
        csvjet_device_lane_free(local->pipelines[i].device);
    }
    free(local);
}

static void *new_local(struct consumer *consumer, size_t thread)
{
    const struct running_stage *stage = (struct running_stage *)consumer;
    struct stage_local *local = calloc(1, sizeof *local + stage->count * sizeof *local->pipelines);
    if (local)
        local->thread = thread;
    for (; local && local->count < stage->count; local->count++) {
        local->pipelines[local->count].chain =
            csvjet_chain_new(stage->plan, stage->pipelines[local->count], thread);
        if (!local->pipelines[local->count].chain) {
            free_local(local);
            return NULL;
        }
    }
    return local;
}

/* ---- In parallel ----------------------------------------------------------------------------- */

static uint64_t number_parcel(struct running_stage *stage, const struct parcel *parcel)
{
    const uint64_t number = stage->first_number + parcel->number;
    uint64_t end = atomic_load(&stage->end_number);
    while (end <= number && !atomic_compare_exchange_weak(&stage->end_number, &end, number + 1))
        continue;
    return number;
}

/* Says in which form the chains get the parcel's rows. That may be its batch. */
static int prepare_input(const struct running_stage *stage, struct parcel *parcel,
                         struct chain_input *input, csvjet_error *error)
{
    if (stage->feed == FEED_ROUND) {
        input->round = parcel;
        input->join = stage->join;
        return 0;
    }
    if (parcel->parsed && !csvjet_batch_is_final(parcel->plan))
        TRY(csvjet_export_batch(&parcel->batch, parcel->plan, parcel->parsed, error));
    if (parcel->batch.release)
        input->batch = &parcel->batch;
    else if (parcel->parsed)
        input->chunk = parcel;
    else
        input->vectors = parcel->vectors;
    return 0;
}

static int leave_note(const struct running_stage *stage, struct parcel *parcel,
                      const struct answer *answer, csvjet_error *error)
{
    struct ArrowArray *batch = &parcel->batch;
    const bool has_positions =
        can_stop_early(stage) && makes_batches(stage->pipelines[0]) && batch->release;
    if (!answer->overflow && !has_positions)
        return 0;
    struct stage_note *note = malloc(sizeof *note);
    if (!note)
        return fail_memory(error);
    *note = (struct stage_note){{.author = &stage->consumer, .release = release_note},
                                .fault = *answer};
    note->fault.batch = (struct ArrowArray){0};
    if (has_positions) {
        struct ArrowArray *last = batch->children[--batch->n_children];
        note->positions = *last;
        last->release = NULL;
    }
    csvjet_parcel_add_note(parcel, &note->note);
    return 0;
}

/* Lets the device that has parsed the chunk start on each pipeline. */
static int run_on_device(const struct running_stage *stage, struct stage_local *local,
                         const struct parcel *parcel, csvjet_error *error)
{
    bool is_for_host = false;
    for (size_t i = 0; i < local->count; i++) {
        struct pipeline_local *own = &local->pipelines[i];
        const struct device_goal goal = {stage->plan, stage->pipelines[i],
                                         makes_batches(stage->pipelines[i]) &&
                                             csvjet_ends_on_device(&stage->consumer),
                                         !groups_in_order(stage->plan->query, stage->pipelines[i])};
        if (!own->device && !(own->device = csvjet_device_lane_new(&goal, local->thread)))
            return fail_memory(error);
        TRY(csvjet_device_run(own->device, parcel, &own->made, error));
        is_for_host |= own->made.is_for_host;
    }
    return is_for_host ? csvjet_device_deliver(parcel, error) : 0;
}

/* Sets each pipeline's `made`, and `input` if any is for the host. No sink is given any of the
 * parcel's rows before the last call that a device can fail. */
static int share_work(const struct running_stage *stage, struct stage_local *local,
                      struct parcel *parcel, struct chain_input *input, csvjet_error *error)
{
    bool is_for_host = false;
    for (size_t i = 0; i < local->count; i++)
        local->pipelines[i].made = (struct device_answer){.is_for_host = true};
    if (parcel->parsed && parcel->parser->device)
        TRY(run_on_device(stage, local, parcel, error));
    for (struct pipeline_local *own = local->pipelines; own < local->pipelines + local->count;
         own++) {
        if (own->device)
            TRY(csvjet_device_commit(own->device, parcel, &own->made, error));
        is_for_host |= own->made.is_for_host;
    }
    return is_for_host ? prepare_input(stage, parcel, input, error) : 0;
}

static int run_chains(struct running_stage *stage, struct stage_local *local, struct parcel *parcel,
                      csvjet_error *error)
{
    struct chain_input whole = {.number = number_parcel(stage, parcel)};
    int status = share_work(stage, local, parcel, &whole, error);
    struct answer answer = {.batch = local->pipelines->made.batch};
    for (size_t i = 0; !status && !answer.overflow && i < local->count; i++) {
        const struct device_answer *made = &local->pipelines[i].made;
        const struct chain_input rest = {whole.number, .computed = made->rows, .step = made->step};
        if ((made->is_for_host || made->rows) &&
            (stage->feed == FEED_SOURCE || i == stage->resumed))
            status = csvjet_chain_run(local->pipelines[i].chain, made->rows ? &rest : &whole,
                                      &answer, error);
    }
    release_array(&parcel->batch);
    parcel->batch = answer.batch;
    return status ? status : leave_note(stage, parcel, &answer, error);
}

static void leave_device(void *state, size_t index)
{
    struct stage_local *local = ((struct stage_local **)state)[index];
    for (struct pipeline_local *own = local->pipelines; own < local->pipelines + local->count;
         own++) {
        if (own->device && !local->status)
            local->status = csvjet_device_finish(own->device, &local->error);
        csvjet_device_lane_free(own->device);
        own->device = NULL;
    }
}

int csvjet_stage_leave_devices(struct running_stage *stage, csvjet_error *error)
{
    struct stage_local *locals[MOST_THREADS];
    size_t count = 0;
    for (size_t i = 0; i < MOST_THREADS; i++)
        if ((locals[count] = stage->consumer.locals[i]) && locals[count]->pipelines->device)
            count++;
    if (!count)
        return 0;
    struct crew crew;
    csvjet_run_init_crew(stage->plan->run, &crew, stage->plan->memory);
    int status = csvjet_crew_for_each(&crew, count, leave_device, locals, error);
    csvjet_crew_stop(&crew);
    for (size_t i = 0; !status && i < count; i++)
        status = status_of_task(locals[i]->status, &locals[i]->error, error);
    return status;
}

static int consume(struct consumer *consumer, void *local, struct parcel *parcel,
                   csvjet_error *error)
{
    struct running_stage *stage = (struct running_stage *)consumer;
    const struct plan_state *plan = stage->plan;
    const struct pipeline *first = stage->pipelines[0];
    if (reads_input(stage) &&
        parcel->type_version != plan->query->inputs[first->input].type_version) {
        /* A type has changed, so the query will be built and run again. */
        csvjet_parcel_clear(parcel);
        return 0;
    }
    if (first->keeps_batches)
        return 0;
    if (stage->feed == FEED_SURPLUS)
        return csvjet_vectors_export(parcel->vectors, parcel->vectors->count, 0,
                                     parcel->vectors->rows, plan->run->context->pool,
                                     &parcel->batch, error);
    const int status = run_chains(stage, local, parcel, error);
    if (parcel->parsed)
        csvjet_spent(parcel->parsed->timeline, DOING_QUERY);
    return status;
}

/* ---- In order -------------------------------------------------------------------------------- */

/* Sets `*position` to the place in its chunk of the row that completes the result, if the parcel
 * has that row. */
static int find_last_wanted(const struct running_stage *stage, struct parcel *parcel,
                            const struct stage_note *note, const int64_t **position,
                            csvjet_error *error)
{
    struct grouper *grouper = sink_of(stage->plan, stage->pipelines[0])->grouper;
    const uint64_t wanted = *stage->rows_wanted;
    if (grouper)
        return csvjet_grouper_add_in_order(grouper, &parcel->batch, wanted, position, error);
    if (note && wanted && wanted <= (uint64_t)parcel->batch.length)
        *position = (const int64_t *)note->positions.buffers[1] + wanted - 1;
    return 0;
}

/* The batch ends before the overflow, and an overflow in a row that the limit leaves out is none.
 */
static bool is_cut_off(const struct running_stage *stage, const struct parcel *parcel)
{
    return stage->rows_wanted &&
           *stage->rows_wanted <= (parcel->batch.release ? (uint64_t)parcel->batch.length : 0);
}

static int admit(struct consumer *consumer, struct parcel *parcel, uint64_t *rows_needed,
                 csvjet_error *error)
{
    struct running_stage *stage = (struct running_stage *)consumer;
    if (stage->fault.overflow || stage->is_complete) {
        csvjet_parcel_clear(parcel);
        return 0;
    }
    struct stage_note *note = (struct stage_note *)csvjet_parcel_take_note(parcel, consumer);
    const int64_t *position = NULL;
    const int status = can_stop_early(stage) && parcel->batch.release
                           ? find_last_wanted(stage, parcel, note, &position, error)
                           : 0;
    if (position) {
        *rows_needed = (uint64_t)*position + 1;
        stage->is_complete = true;
    } else if (note && note->fault.overflow && !is_cut_off(stage, parcel)) {
        stage->fault = note->fault;
        if (can_stop_early(stage))
            *rows_needed = note->fault.overflow_row + 1;
    }
    release_note((struct parcel_note *)note);
    stage->is_admitted = parcel->batch.release || parcel->notes;
    return status;
}

/* A feeder does not admit its parcels, and has no bad records to wait for. */
static int commit(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    struct running_stage *stage = (struct running_stage *)consumer;
    const bool is_fed = !stage->is_admitted;
    uint64_t rows_needed;
    if (is_fed)
        TRY(admit(consumer, parcel, &rows_needed, error));
    stage->is_admitted = false;
    return is_fed && !reads_input(stage) ? csvjet_stage_check(stage, error) : 0;
}

int csvjet_stage_check(const struct running_stage *stage, csvjet_error *error)
{
    const struct answer *fault = &stage->fault;
    if (fault->is_second_match)
        return csvjet_fail_in_term(error, CSVJET_ERROR_DATA, fault->overflow,
                                   "this subquery gives more than one row, where one value is "
                                   "needed; an aggregate such as min makes it one");
    return fault->overflow ? csvjet_fail_in_value(fault->overflow, error) : 0;
}

void csvjet_stage_init(struct running_stage *stage, const struct plan_state *plan,
                       struct pipeline *const *pipelines, size_t count)
{
    const struct pipeline *first = pipelines[0];
    *stage = (struct running_stage){
        .consumer = {.local_new = first->keeps_batches ? NULL : new_local,
                     .local_free = free_local,
                     .consume = consume,
                     .admit = admit,
                     .commit = commit,
                     .destination = first->keeps_batches ? TO_TABLE : TO_NOWHERE,
                     .copies_defaults = !first->keeps_batches || first->sink == INTO_SORT},
        .plan = plan,
        .pipelines = pipelines,
        .count = count};
    for (size_t i = 0; i < count; i++)
        if (pipelines[i]->first->next || !makes_batches(pipelines[i]))
            stage->consumer.dense_columns += pipelines[i]->first->layout.count;
}
