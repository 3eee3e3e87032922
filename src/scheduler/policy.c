/* Chooses threads, backends and claim sizes from the size of the input. */
#include "scheduler/lanes.h"
#include "scheduler/threads.h"

enum {
    /* With its columns, this stays in a core's share of the cache. */
    CPU_CLAIM = 1 << 20,
    SMALLEST_CPU_CLAIM = 128 << 10,
    /* Below this, a kernel's launch takes as long as its work. */
    OPENCL_CLAIM = 8 << 20,
    /* More lanes than these only queue for the link. */
    MOST_OPENCL_LANES = 8,
    /* Keeps the batches of a wide table from being a few rows each. */
    CLAIM_PER_FIELD = 1 << 10,
    /* Opening a GPU occupies a thread for up to a second, so each must have more than that to do.
     * An open one needs only enough for a few claims. */
    THREAD_SHARE_TO_OPEN_GPU = 2000 << 20,
    THREAD_SHARE_FOR_OPEN_GPU = 4 * OPENCL_CLAIM
};

static size_t count_opencl_lanes(const struct load *load, const struct policy *policy)
{
    const struct settings *settings = &load->settings;
    if (settings->backend != BACKEND_AUTO)
        return settings->backend == BACKEND_OPENCL ? policy->lanes : 0;
    uint64_t share = policy->total_size / policy->lanes;
    bool repays = share >= THREAD_SHARE_TO_OPEN_GPU ||
                  (share >= THREAD_SHARE_FOR_OPEN_GPU &&
                   csvjet_opencl_is_open(load->context->opencl, device_choice_of(settings)));
    return repays ? MIN(policy->lanes / 2, MOST_OPENCL_LANES) : 0;
}

struct policy csvjet_choose_policy(const struct load *load, const struct pass_goal *goal)
{
    const struct settings *settings = &load->settings;
    struct policy policy = {0};
    bool is_known = true;
    size_t fields = 0;
    for (size_t i = 0; i < goal->input_count; i++) {
        uint64_t end = input_end(load, goal, i);
        is_known &= end != UINT64_MAX;
        policy.total_size += end - MIN(end, load->inputs[i].data_start);
        fields = MAX(fields, load->inputs[i].names.count);
    }
    policy.total_size = is_known ? policy.total_size : 0;

    uint64_t smallest = settings->chunk_size ? settings->chunk_size : SMALLEST_CPU_CLAIM;
    uint64_t most_claims = is_known ? policy.total_size / smallest : UINT64_MAX;
    policy.lanes = most_claims < 2     ? 1
                   : settings->threads ? settings->threads
                                       : csvjet_usable_cores();
    if (settings->backend == BACKEND_OPENCL && !settings->threads && most_claims >= 2)
        policy.lanes = MIN(MAX(policy.lanes, 2), MOST_OPENCL_LANES);
    policy.lanes = (size_t)MIN(policy.lanes, MAX(most_claims, 1));
    policy.opencl_lanes = count_opencl_lanes(load, &policy);

    uint64_t share =
        is_known ? policy.total_size / (policy.lanes > 1 ? 2 * policy.lanes : 1) + 1 : UINT64_MAX;
    size_t largest = MIN(MAX(CPU_CLAIM, fields * CLAIM_PER_FIELD), OPENCL_CLAIM);
    policy.cpu_claim = (size_t)MIN(MAX(share, SMALLEST_CPU_CLAIM), largest);
    policy.opencl_claim = (size_t)MIN(MAX(share, CPU_CLAIM), OPENCL_CLAIM);
    if (settings->chunk_size)
        policy.cpu_claim = policy.opencl_claim = (size_t)settings->chunk_size;
    return policy;
}
