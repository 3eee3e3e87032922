/* The calling thread's side of a pass: starts the lanes, takes their results in order, and stops
 * them. */
#include <stdlib.h>
#include <time.h>

#include "base/threads.h"
#include "load/lanes.h"

enum {
    /* How often a waiting caller looks for a cancellation, which may come from a signal handler. */
    PATIENCE_NS = 50 * 1000 * 1000
};

static void *run_lane(void *argument)
{
    struct lane *lane = argument;
    if (!csvjet_lane_is_wanted(lane))
        return NULL;
    csvjet_lane_start(lane);
    while (csvjet_lane_step(lane))
        continue;
    return NULL;
}

/* Says what will be read, so that downloads can run ahead of the lanes. */
static void tell_sources(struct load *load, const struct pass_goal *goal)
{
    atomic_store(&load->commons.purpose, goal->is_rehearsal ? READING_TO_REHEARSE
                                         : goal->is_last    ? READING_FINALLY
                                                            : READING_TENTATIVELY);
    for (size_t i = 0; !goal->wants_few_rows && i < goal->input_count; i++) {
        struct input *input = &load->inputs[i];
        /* A position in decoded text is nearly always further than that in the raw bytes. */
        const uint64_t begin = input->source.is_direct ? input->data_start : 0;
        const uint64_t end = input_end(load, goal, i);
        if (input->data_start < end && !input->source.replay.is_whole)
            csvjet_source_expect(&input->source, begin, end);
    }
}

/* How many claims may be open at once. A lane stands still if all are, which happens whenever the
 * calling thread waits a few milliseconds for a core. So there are more where that costs no memory:
 * if the rows are kept in any case, or none come back. */
static size_t count_slots(const struct load *load, const struct pass_goal *goal,
                          const struct policy *policy)
{
    if (policy->lanes == 1)
        return 1;
    /* Each open claim holds a batch in the memory of the device, beside the table that is made. */
    if (policy->first_lanes < policy->lanes)
        return policy->lanes + 1;
    /* A CPU lane must be able to run ahead of a GPU's much larger claim. */
    if (policy->opencl_lanes)
        return (policy->opencl_lanes < policy->lanes ? 16 : 2) * policy->lanes + 2;
    const bool returns_no_rows =
        destination_of(goal) == TO_NOWHERE && !(goal->consumer && goal->consumer->next);
    const bool may_run_far = (returns_no_rows || fills_table(goal)) && !load->run->memory_limit &&
                             load->settings.limit == UNLIMITED;
    return (may_run_far ? 8 : 2) * policy->lanes + 2;
}

int csvjet_pass_start(struct pass **out, struct load *load, struct pass_goal goal,
                      csvjet_error *error)
{
    struct policy policy = csvjet_choose_policy(load, &goal);
    const size_t slot_count = count_slots(load, &goal, &policy);
    struct pass *pass = malloc(sizeof *pass);
    struct lane *lanes = calloc(policy.lanes, sizeof *lanes);
    struct claim_slot *slots = calloc(slot_count, sizeof *slots);
    if (!pass || !lanes || !slots) {
        free(pass);
        free(lanes);
        free(slots);
        return fail_memory(error);
    }
    *pass = (struct pass){.load = load,
                          .goal = goal,
                          .policy = policy,
                          .lanes = lanes,
                          .slots = slots,
                          .slot_count = slot_count,
                          .working_lanes = policy.first_lanes};
    pthread_mutex_init(&pass->cursor_lock, NULL);
    pthread_mutex_init(&pass->lock, NULL);
    pthread_cond_init(&pass->order_advanced, NULL);
    pthread_cond_init(&pass->room_made, NULL);
    pthread_cond_init(&pass->result_ready, NULL);
    pthread_cond_init(&pass->lanes_wanted, NULL);
    for (size_t i = 0; i < policy.lanes; i++) {
        lanes[i].pass = pass;
        lanes[i].index = i;
        lanes[i].timeline = csvjet_timeline_branch(&load->run->usage.timeline, (uint32_t)i + 1);
    }
    load->run->usage.passes++;
    load->run->usage.most_lanes = MAX(load->run->usage.most_lanes, policy.lanes);
    load->run->usage.most_pump_threads =
        MAX(load->run->usage.most_pump_threads, policy.pump_threads);
    load->run->usage.reason = policy.reason;
    tell_sources(load, &goal);
    /* A thread that fails to start is no error: the other lanes, or the caller, do its work. */
    while (policy.lanes > 1 && pass->threads_started < policy.lanes &&
           csvjet_thread_start(&lanes[pass->threads_started].thread, run_lane,
                               &lanes[pass->threads_started]))
        pass->threads_started++;
    if (!pass->threads_started)
        csvjet_lane_start(lanes);
    *out = pass;
    return 0;
}

/* Waits up to PATIENCE_NS for the next result. True if it has come, or if none is left. Without
 * threads, the caller first works a claim itself. */
static bool wait_for_result(struct pass *pass, struct result **result)
{
    if (!pass->threads_started) {
        csvjet_spent(&pass->lanes->timeline, DOING_WAIT);
        csvjet_lane_step(pass->lanes);
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += PATIENCE_NS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;

    return csvjet_await_result(pass, &deadline, result);
}

static void count_result(struct pass *pass, const struct result *result)
{
    struct share *share = &pass->load->run->usage.shares[result->parser];
    share->name = result->parser_name;
    share->bytes += result->size;
    share->chunks += result->size != 0;
    pass->bytes_done += result->size;
}

int csvjet_pass_next(struct pass *pass, struct result **result, csvjet_error *error)
{
    struct load *load = pass->load;
    csvjet_release_result(pass);
    for (bool is_settled = false; !is_settled;) {
        if (atomic_load(&load->run->cancelled))
            return fail_cancelled(error);
        is_settled = wait_for_result(pass, result);
        if (*result)
            count_result(pass, *result);
        if (csvjet_run_progress(load->run, pass->bytes_done, pass->policy.total_size,
                                *result || !is_settled))
            return fail_cancelled(error);
    }
    return 0;
}

void csvjet_pass_stop(struct pass *pass)
{
    if (!pass)
        return;
    struct load *load = pass->load;
    pthread_mutex_lock(&pass->lock);
    pass->is_stopping = true;
    pthread_cond_broadcast(&pass->order_advanced);
    pthread_cond_broadcast(&pass->room_made);
    pthread_cond_broadcast(&pass->lanes_wanted);
    pthread_mutex_unlock(&pass->lock);
    atomic_store(&load->run->interrupted, true);
    for (size_t i = 0; i < pass->threads_started; i++)
        pthread_join(pass->lanes[i].thread, NULL);
    csvjet_pump_stop(pass->pump);
    /* A decoder's thread may be waiting for a pipe, which only the flag ends. */
    csvjet_sequence_close(&pass->sequence);
    /* Clear the flag first and check `cancelled` second, so that a concurrent cancellation is not
     * lost. */
    atomic_store(&load->run->interrupted, false);
    if (atomic_load(&load->run->cancelled))
        atomic_store(&load->run->interrupted, true);

    /* The last worker to be released is the first to be taken again. So the first lanes, which
     * always work, go last, and find their device buffers again in the next pass. */
    for (size_t i = pass->policy.lanes; i--;) {
        csvjet_timeline_merge(&load->run->usage.timeline, &pass->lanes[i].timeline);
        csvjet_lane_finish(&pass->lanes[i]);
    }
    csvjet_clear_results(pass);
    for (size_t i = 0; i < pass->goal.input_count; i++)
        csvjet_source_expect(&load->inputs[i].source, 0, 0);
    atomic_store(&load->commons.purpose, READING_TO_DETECT);
    pthread_mutex_destroy(&pass->cursor_lock);
    pthread_mutex_destroy(&pass->lock);
    pthread_cond_destroy(&pass->order_advanced);
    pthread_cond_destroy(&pass->room_made);
    pthread_cond_destroy(&pass->result_ready);
    pthread_cond_destroy(&pass->lanes_wanted);
    free(pass->lanes);
    free(pass->slots);
    free(pass);
}
