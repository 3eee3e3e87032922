#include "query/ops/execution.h"

#include <stdlib.h>

#include "query/ops/step.h"
#include "query/ops/uploader.h"
#include "query/sort/sorter.h"

/* Passes on the first rows, up to the query's limit. */
struct limiter {
    struct consumer consumer;
    uint64_t rows_wanted;
};

struct execution {
    const struct query *query;
    struct run *run;
    uint64_t memory; /* for each grouping or sort */
    struct step_consumer steps[MOST_STEPS];
    struct sorter *sorter; /* may be NULL */
    struct limiter limiter;
    struct uploader uploader;

    /* The chain that is being given rows, and what gives them, unless that is the pass. Each chain
     * starts at the step of its number, but for the one after a sort. */
    size_t chain;
    struct feeder *feeder;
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

static const struct layout *last_layout(const struct query *query)
{
    return &query->steps[query->step_count - 1].layout;
}

static int add_sorter(struct execution *execution, csvjet_error *error)
{
    const struct query *query = execution->query;
    const struct sort_goal goal = {.run = execution->run,
                                   .types = last_layout(query)->types,
                                   .column_count = last_layout(query)->count,
                                   .kept = query->result.names.count,
                                   .keys = query->sort_keys,
                                   .key_count = query->syntax->sort_by.count,
                                   .limit = execution->limiter.rows_wanted,
                                   .memory = execution->memory};
    TRY(csvjet_sorter_new(&execution->sorter, &goal, error));
    execution->steps[query->step_count - 1].consumer.next =
        csvjet_sorter_consumer(execution->sorter);
    return 0;
}

int csvjet_execution_new(struct execution **out, const struct query *query, struct run *run,
                         uint64_t limit, csvjet_error *error)
{
    const bool sorts = query->syntax->sort_by.count;
    const size_t holders = query->step_count - 1 + sorts; /* all steps but the last one group */
    struct execution *execution = *out = calloc(1, sizeof *execution);
    if (!execution)
        return fail_memory(error);
    execution->query = query;
    execution->run = run;
    execution->memory = holders ? csvjet_run_row_memory(run) / holders : 0;
    execution->limiter.consumer.commit = apply_limit;
    execution->limiter.rows_wanted = limit;
    csvjet_uploader_init(&execution->uploader, run, &query->result, last_layout(query)->types);
    for (size_t i = 0; i < query->step_count; i++)
        TRY(csvjet_step_consumer_init(&execution->steps[i], query, i, run, execution->memory,
                                      error));
    if (sorts)
        return add_sorter(execution, error);
    struct step_consumer *last = &execution->steps[query->step_count - 1];
    last->consumer.next = &execution->limiter.consumer;
    last->rows_wanted = &execution->limiter.rows_wanted;
    if (query->stops_early)
        execution->steps->rows_wanted = last->rows_wanted;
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
    csvjet_execution_stop(execution);
    for (size_t i = 0; i < MOST_STEPS; i++)
        csvjet_step_consumer_free(&execution->steps[i]);
    csvjet_sorter_free(execution->sorter);
    csvjet_uploader_free(&execution->uploader);
    free(execution);
}

void csvjet_execution_set_output(struct execution *execution, struct consumer *output)
{
    execution->uploader.consumer.next = output;
    execution->limiter.consumer.next =
        output && output->destination == TO_DEVICE ? &execution->uploader.consumer : output;
    if (execution->query->keeps_batches && csvjet_ends_on_device(&execution->steps->consumer))
        execution->steps->consumer.destination = TO_DEVICE;
}

static struct consumer *head_of(struct execution *execution, size_t chain)
{
    return chain < execution->query->step_count ? &execution->steps[chain].consumer
                                                : &execution->limiter.consumer;
}

struct consumer *csvjet_execution_input(struct execution *execution)
{
    return head_of(execution, 0);
}

/* What the chain has left for the next one to read, or NULL if the chain leads to the output. */
static struct producer *result_of(const struct execution *execution, size_t chain)
{
    if (chain + 1 < execution->query->step_count)
        return csvjet_grouper_producer(execution->steps[chain].grouper);
    return chain + 1 == execution->query->step_count && execution->sorter
               ? csvjet_sorter_producer(execution->sorter)
               : NULL;
}

int csvjet_execution_advance(struct execution *execution, bool *is_done, csvjet_error *error)
{
    /* The stats and the trace show the calling thread's part in the combining and the feeding. */
    struct timeline *timeline = &execution->run->usage.timeline;
    timeline->last = csvjet_now();
    *is_done = false;
    if (execution->feeder) {
        bool is_fed = false;
        if (execution->limiter.rows_wanted)
            TRY(csvjet_feeder_step(execution->feeder, &is_fed, error));
        csvjet_spent(timeline, DOING_EXPORT);
        if (!is_fed && execution->limiter.rows_wanted)
            return 0;
        csvjet_execution_stop(execution);
        csvjet_step_consumer_free(&execution->steps[execution->chain - 1]);
    }
    TRY(csvjet_combine_and_finish(head_of(execution, execution->chain), error));
    csvjet_spent(timeline, DOING_QUERY);
    struct producer *result = result_of(execution, execution->chain);
    *is_done = !result;
    if (*is_done)
        return 0;
    execution->feeder = csvjet_feeder_new(execution->run, execution->memory, result,
                                          head_of(execution, ++execution->chain));
    return execution->feeder ? 0 : fail_memory(error);
}
