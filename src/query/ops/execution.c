#include "query/ops/execution.h"

#include <stdlib.h>

#include "query/ops/stage.h"
#include "query/ops/uploader.h"

/* Passes on the first rows, up to the query's limit. */
struct limiter {
    struct consumer consumer;
    uint64_t rows_wanted;
};

/* How far the running stage has come through all that feeds it. */
struct stage_progress {
    bool awaits_input;
    size_t feeders_begun;
    const struct query_step *step; /* whose join's rounds are next, in pipeline `stage.resumed` */
};

/* When a stage began, when it had all its rows, and when its sinks were complete. */
struct stage_times {
    uint64_t begun, fed, ended;
};

struct execution {
    struct plan_state plan;
    size_t *last_users;        /* by pipeline: the last one of the last stage that needs its sink */
    struct stage_times *times; /* by the first pipeline of each stage */
    struct running_stage stage;
    struct stage_progress progress;
    struct feeder *feeder; /* NULL between feeders */
    bool *is_read;         /* by column of the held rows that it gives */
    struct producer one_row;
    struct limiter limiter;
    struct uploader uploader;
};

static int apply_limit(struct consumer *consumer, struct parcel *parcel, csvjet_error *error)
{
    (void)error;
    struct limiter *limiter = (struct limiter *)consumer;
    csvjet_parcel_shorten(parcel, limiter->rows_wanted);
    if (parcel->batch.release)
        limiter->rows_wanted -= (uint64_t)parcel->batch.length;
    return 0;
}

static int give_one_row(struct producer *producer, struct parcel *parcel, bool *exists,
                        csvjet_error *error)
{
    static const struct vectors no_columns = {.rows = 1};
    (void)producer;
    (void)error;
    parcel->vectors = &no_columns;
    *exists = !parcel->number;
    return 0;
}

/* The number of the last pipeline of this one's stage. */
static size_t end_of_stage(const struct query *query, size_t number)
{
    const struct pipeline *first = query->pipelines[number];
    while (first->source == FROM_INPUT && number + 1 < query->pipeline_count &&
           query->pipelines[number + 1]->source == FROM_INPUT &&
           query->pipelines[number + 1]->input == first->input)
        number++;
    return number;
}

static void find_last_users(const struct query *query, size_t *last_users)
{
    for (size_t i = 0; i < query->pipeline_count; i++) {
        const struct pipeline *user = query->pipelines[i];
        const size_t end = last_users[i] = end_of_stage(query, i);
        for (size_t feeder = 0; feeder < user->feeder_count; feeder++)
            last_users[user->feeders[feeder]->number] = end;
        for (const struct query_step *step = user->first; step; step = step->next) {
            if (step->join)
                last_users[step->join->builder->number] = end;
            for (size_t use = 0; use < step->key_filter_count; use++)
                last_users[step->key_filters[use].join->builder->number] = end;
        }
    }
}

/* The sinks that exist at one time share the memory equally. */
static size_t most_sinks_at_once(const struct query *query, const size_t *last_users)
{
    size_t most = 1;
    for (size_t now = 0; now < query->pipeline_count; now++) {
        size_t count = 0;
        for (size_t i = 0; i <= now; i++) {
            const struct pipeline *pipeline = query->pipelines[i];
            count +=
                last_users[i] >= now && (pipeline->sink != INTO_OUTPUT || pipeline->first->next);
        }
        most = MAX(most, count);
    }
    return most;
}

static bool is_last_stage(const struct execution *execution)
{
    return execution->stage.pipelines[0]->sink == INTO_OUTPUT;
}

static int begin_stage(struct execution *execution, size_t number, csvjet_error *error)
{
    const struct query *query = execution->plan.query;
    const struct pipeline *first = query->pipelines[number];
    const size_t end = end_of_stage(query, number) + 1;
    struct running_stage *stage = &execution->stage;
    execution->times[number].begun = csvjet_now();
    csvjet_stage_init(stage, &execution->plan, &query->pipelines[number], end - number);
    execution->progress =
        (struct stage_progress){.awaits_input = first->source == FROM_INPUT, .step = first->first};
    for (size_t i = number; i < end; i++)
        TRY(csvjet_sink_open(&execution->plan, query->pipelines[i], error));
    if (first->sink == INTO_SORT)
        stage->consumer.next = csvjet_sorter_consumer(sink_of(&execution->plan, first)->sorter);
    if (first->sink == INTO_OUTPUT)
        stage->consumer.next = &execution->limiter.consumer;
    if (first->sink == INTO_OUTPUT || query->stops_early)
        stage->rows_wanted = &execution->limiter.rows_wanted;
    return 0;
}

int csvjet_execution_new(struct execution **out, const struct query *query, struct run *run,
                         csvjet_error *error)
{
    struct execution *execution = *out = calloc(1, sizeof *execution);
    if (!execution)
        return fail_memory(error);
    execution->plan = (struct plan_state){
        query, run, .sinks = calloc(query->pipeline_count, sizeof *execution->plan.sinks)};
    execution->last_users = calloc(query->pipeline_count, sizeof *execution->last_users);
    execution->times = calloc(query->pipeline_count, sizeof *execution->times);
    execution->one_row.next = give_one_row;
    execution->limiter.consumer.commit = apply_limit;
    execution->limiter.rows_wanted = query->limit;
    csvjet_uploader_init(&execution->uploader, run, &query->result, query->result_types);
    if (!execution->plan.sinks || !execution->last_users || !execution->times)
        return fail_memory(error);
    find_last_users(query, execution->last_users);
    execution->plan.memory =
        csvjet_run_row_memory(run) / most_sinks_at_once(query, execution->last_users);
    /* With the keys, the load itself sees the limit, and its pass is still wanted for the report.
     */
    const bool needs_no_rows = !query->limit && query->statement->is_sql;
    TRY(begin_stage(execution, needs_no_rows ? query->pipeline_count - 1 : 0, error));
    execution->progress.awaits_input &= !needs_no_rows;
    return 0;
}

void csvjet_execution_stop(struct execution *execution)
{
    csvjet_feeder_free(execution->feeder);
    execution->feeder = NULL;
}

void csvjet_execution_free(struct execution *execution)
{
    if (!execution)
        return;
    const struct plan_state *plan = &execution->plan;
    csvjet_execution_stop(execution);
    csvjet_consumer_free_locals(&execution->stage.consumer);
    for (size_t i = 0; plan->sinks && i < plan->query->pipeline_count; i++)
        csvjet_sink_free(plan, plan->query->pipelines[i]);
    csvjet_uploader_free(&execution->uploader);
    free(plan->sinks);
    free(execution->last_users);
    free(execution->times);
    free(execution->is_read);
    free(execution);
}

void csvjet_execution_set_output(struct execution *execution, struct consumer *output)
{
    execution->uploader.consumer.next = output;
    execution->limiter.consumer.next =
        output && output->destination == TO_DEVICE ? &execution->uploader.consumer : output;
}

bool csvjet_execution_is_before_output(const struct execution *execution)
{
    return !is_last_stage(execution);
}

struct consumer *csvjet_execution_input(struct execution *execution, size_t *input)
{
    struct consumer *chain = &execution->stage.consumer;
    *input = execution->stage.pipelines[0]->input;
    if (!execution->progress.awaits_input)
        return NULL;
    if (execution->stage.pipelines[0]->keeps_batches && csvjet_ends_on_device(chain))
        chain->destination = TO_DEVICE;
    return chain;
}

static int read_sink(struct execution *execution, const struct pipeline *feeder,
                     struct producer **producer, csvjet_error *error)
{
    const struct query_step *reader = execution->stage.pipelines[0]->first;
    const struct sink *sink = sink_of(&execution->plan, feeder);
    if (feeder->sink != INTO_HELD) {
        *producer = sink->grouper ? csvjet_grouper_producer(sink->grouper)
                                  : csvjet_sorter_producer(sink->sorter);
        return 0;
    }
    TRY(csvjet_sink_gather_held(&execution->plan, feeder, error));
    free(execution->is_read);
    execution->is_read = calloc(feeder->last->layout.count + 1, sizeof *execution->is_read);
    if (!execution->is_read)
        return fail_memory(error);
    for (size_t i = 0; i < reader->input_count; i++)
        execution->is_read[i] = reads_input_column(reader, i);
    *producer = csvjet_row_store_producer(sink->rows, execution->is_read);
    return 0;
}

/* A round's rows go through the joins after its own, so the joins take their turns in order. */
static int find_round(struct execution *execution, struct producer **producer, csvjet_error *error)
{
    struct running_stage *stage = &execution->stage;
    const struct query_step **step = &execution->progress.step;
    stage->feed = FEED_ROUND;
    while (*step) {
        stage->join = (*step)->join;
        if (stage->join)
            TRY(csvjet_join_next_round(sink_of(&execution->plan, stage->join->builder)->join,
                                       producer, error));
        if (*producer)
            break;
        *step = (*step)->next;
        if (!*step && stage->resumed + 1 < stage->count)
            *step = stage->pipelines[++stage->resumed]->first;
    }
    return 0;
}

/* Leaves `*producer` NULL if the stage has had all its rows. */
static int find_producer(struct execution *execution, struct producer **producer,
                         csvjet_error *error)
{
    struct running_stage *stage = &execution->stage;
    const struct pipeline *first = stage->pipelines[0];
    const size_t begun = execution->progress.feeders_begun++;
    if (begun < first->feeder_count)
        return read_sink(execution, first->feeders[begun], producer, error);
    if (first->source == FROM_NOTHING && !begun)
        *producer = &execution->one_row;
    if (*producer || stage->feed == FEED_SURPLUS)
        return 0;
    TRY(find_round(execution, producer, error));
    struct row_store *surplus = sink_of(&execution->plan, first)->rows;
    if (*producer || !makes_batches(first) || !surplus)
        return 0;
    stage->feed = FEED_SURPLUS;
    TRY(csvjet_row_store_seal(surplus, error));
    *producer = csvjet_row_store_producer(surplus, NULL);
    return 0;
}

static int end_stage(struct execution *execution, bool *is_done, csvjet_error *error)
{
    const struct plan_state *plan = &execution->plan;
    struct running_stage *stage = &execution->stage;
    const size_t last = stage->pipelines[stage->count - 1]->number;
    struct stage_times *times = &execution->times[stage->pipelines[0]->number];
    times->fed = csvjet_now();
    csvjet_consumer_free_locals(&stage->consumer);
    for (size_t i = 0; i < stage->pipelines[0]->number; i++)
        if (execution->last_users[i] == last)
            csvjet_sink_free(plan, plan->query->pipelines[i]);
    for (size_t i = 0; i < stage->count; i++)
        TRY(csvjet_sink_complete(plan, stage->pipelines[i], error));
    TRY(csvjet_combine_and_finish(stage->consumer.next, error));
    times->ended = csvjet_now();
    *is_done = is_last_stage(execution);
    return *is_done ? 0 : begin_stage(execution, last + 1, error);
}

static bool wants_rows(const struct execution *execution)
{
    return !is_last_stage(execution) || execution->limiter.rows_wanted;
}

int csvjet_execution_advance(struct execution *execution, bool *is_done, csvjet_error *error)
{
    /* The stats and the trace show the calling thread's part in the combining and the feeding. */
    struct timeline *timeline = &execution->plan.run->usage.timeline;
    struct running_stage *stage = &execution->stage;
    struct producer *producer = NULL;
    timeline->last = csvjet_now();
    const bool has_read_input = execution->progress.awaits_input;
    *is_done = execution->progress.awaits_input = false;
    TRY(csvjet_stage_check(stage, error));
    if (has_read_input)
        TRY(csvjet_stage_leave_devices(stage, error));
    if (execution->feeder) {
        bool is_fed = false;
        TRY(csvjet_feeder_step(execution->feeder, &is_fed, error));
        csvjet_spent(timeline, is_last_stage(execution) ? DOING_EXPORT : DOING_QUERY);
        if (!is_fed && wants_rows(execution))
            return 0;
        csvjet_execution_stop(execution);
    }
    if (wants_rows(execution))
        TRY(find_producer(execution, &producer, error));
    if (!producer)
        TRY(end_stage(execution, is_done, error));
    csvjet_spent(timeline, DOING_QUERY);
    if (!producer)
        return 0;
    stage->first_number = atomic_load(&stage->end_number);
    stage->is_admitted = false;
    execution->feeder =
        csvjet_feeder_new(execution->plan.run, execution->plan.memory, producer, &stage->consumer);
    return execution->feeder ? 0 : fail_memory(error);
}

void csvjet_execution_describe_times(const struct execution *execution, struct text *out)
{
    const struct query *query = execution->plan.query;
    for (size_t first = 0; first < query->pipeline_count; first++) {
        const struct stage_times *times = &execution->times[first];
        const size_t last = end_of_stage(query, first);
        if (!times->ended)
            continue;
        if (first == last)
            csvjet_text_printf(out, "pipeline %zu", first + 1);
        else
            csvjet_text_printf(out, "pipelines %zu to %zu", first + 1, last + 1);
        csvjet_text_printf(out, ": %.2f ms elapsed, and %.2f ms after the last row\n",
                           (double)(times->fed - times->begun) / 1e6,
                           (double)(times->ended - times->fed) / 1e6);
    }
}
