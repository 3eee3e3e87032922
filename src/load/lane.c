/* A lane's life: its workers and buffers, and one claim after another. */
#include <stdlib.h>

#include "load/lanes.h"

enum {
    /* Bytes a nanosecond, a little over what PCIe 5 carries. */
    LINK_PACE = 60
};

bool csvjet_lane_is_wanted(const struct lane *lane)
{
    struct pass *pass = lane->pass;
    pthread_mutex_lock(&pass->lock);
    while (lane->index >= pass->working_lanes && !pass->is_stopping && !pass->is_exhausted)
        pthread_cond_wait(&pass->lanes_wanted, &pass->lock);
    const bool is_wanted = lane->index < pass->working_lanes;
    pthread_mutex_unlock(&pass->lock);
    return is_wanted;
}

/* A few lanes keep a GPU busy, and each holds much of its memory. More are needed only if the host
 * has work to do on the chunks, such as explaining bad records. They take their cores from the
 * pump, since a thread that loses its core inside the driver holds up all the others. */
static void call_for_lanes(const struct lane *lane, uint64_t bytes)
{
    struct pass *pass = lane->pass;
    if (bytes < pass->policy.inlet.segment_size / 2)
        return;
    const uint64_t more = (csvjet_now() - lane->parsed_at) * LINK_PACE / MAX(bytes, 1);
    const size_t wanted = (size_t)MIN(pass->policy.first_lanes + more, pass->policy.lanes);
    pthread_mutex_lock(&pass->lock);
    const size_t added = wanted - MIN(wanted, pass->working_lanes);
    pass->working_lanes += added;
    if (added)
        pthread_cond_broadcast(&pass->lanes_wanted);
    pthread_mutex_unlock(&pass->lock);
    if (added && pass->pump)
        csvjet_pump_spare_threads(pass->pump, added);
}

static void reset_buffer(struct lane *lane)
{
    if (lane->opencl && lane->opencl->staging)
        csvjet_buffer_borrow(&lane->splitter.buffer, lane->opencl->staging,
                             lane->opencl->staging_size);
    else
        csvjet_buffer_free(&lane->splitter.buffer);
    lane->splitter.is_staging = lane->splitter.buffer.is_borrowed;
}

static void open_device(struct lane *lane)
{
    const struct pass *pass = lane->pass;
    const struct policy *policy = &pass->policy;
    bool parses = lane->index < policy->opencl_lanes,
         uploads = destination_of(&pass->goal) == TO_DEVICE;
    if (!parses && !uploads)
        return;
    int status =
        csvjet_opencl_worker(pass->load->run->context->opencl, policy->devices, lane->index,
                             parses ? policy->staged_size : 0, &lane->opencl, &lane->error);
    csvjet_spent(&lane->timeline, DOING_OPEN);
    lane->parser = parses && !status ? lane->opencl : lane->cpu;
    if (policy->needs_opencl || uploads)
        lane->status = status;
    else /* having no GPU needs no notice, but a GPU that fails to open does */
        lane->has_news =
            status && csvjet_opencl_has_device(pass->load->run->context->opencl, policy->devices);
    reset_buffer(lane);
}

void csvjet_lane_start(struct lane *lane)
{
    const struct load *load = lane->pass->load;
    const struct policy *policy = &lane->pass->policy;
    size_t columns = load->schema.names.count + 1;
    lane->splitter = (struct splitter){.scanner = {load->run->stages, &lane->grammar},
                                       .max_record_size = load->settings.max_record_size,
                                       .timeline = &lane->timeline};
    lane->parser = lane->cpu = csvjet_cpu_worker(load->run->stages, load->run->context->pool);
    lane->parsed.timeline = &lane->timeline;
    lane->parsed.columns = calloc(columns, sizeof *lane->parsed.columns);
    lane->parsed.findings = calloc(columns, sizeof *lane->parsed.findings);
    if (!lane->cpu || !lane->parsed.columns || !lane->parsed.findings)
        lane->status = fail_memory(&lane->error);
    else if (lane->index && lane->index < policy->opencl_lanes && !policy->needs_opencl)
        lane->awaits_gpu = true;
    else
        open_device(lane);
}

void csvjet_lane_finish(struct lane *lane)
{
    csvjet_sequence_close(&lane->sequence);
    csvjet_buffer_free(&lane->splitter.buffer);
    csvjet_block_free(&lane->fetched);
    if (lane->cpu)
        lane->cpu->release(lane->cpu);
    if (lane->opencl)
        lane->opencl->release(lane->opencl);
    csvjet_parse_plan_free(&lane->plan);
    csvjet_block_free(&lane->parsed.arena);
    csvjet_block_free(&lane->parsed.passing_text);
    free(lane->parsed.columns);
    free(lane->parsed.findings);
    free(lane->parsed.flagged);
    csvjet_record_free(&lane->record);
    csvjet_text_free(&lane->scratch);
}

static void add_claim(struct pace *pace, uint64_t bytes, uint64_t nanoseconds)
{
    /* The first claim is left out, since its time includes allocations. Earlier claims fade by a
     * quarter each time, so that recent ones count most. */
    if (pace->claims++) {
        pace->bytes = pace->bytes - pace->bytes / 4 + bytes;
        pace->nanoseconds = pace->nanoseconds - pace->nanoseconds / 4 + nanoseconds;
    }
}

/* Feeding a GPU occupies a thread too. If the link to the GPU is saturated, or the text is quick to
 * parse, the thread gets more done by parsing on the CPU. So a lane whose GPU pace falls below the
 * pace of the CPU's lanes switches to the CPU for the rest of the pass. */
static void compare_paces(struct lane *lane, uint64_t bytes, uint64_t nanoseconds)
{
    struct pass *pass = lane->pass;
    const struct pace *cpu = &pass->cpu_pace, *gpu = &lane->gpu_pace;
    pthread_mutex_lock(&pass->lock);
    add_claim(lane->parser == lane->cpu ? &pass->cpu_pace : &lane->gpu_pace, bytes, nanoseconds);
    if ((double)cpu->bytes * (double)gpu->nanoseconds >
        (double)gpu->bytes * (double)cpu->nanoseconds)
        lane->parser = lane->cpu;
    pthread_mutex_unlock(&pass->lock);
}

static bool find_work(struct lane *lane)
{
    const struct pass *pass = lane->pass;
    if (is_amid_claim(lane))
        return csvjet_reclaim(lane->pass, &lane->claim);
    if (lane->awaits_gpu && !lane->status &&
        csvjet_opencl_is_open(pass->load->run->context->opencl, pass->policy.devices)) {
        lane->awaits_gpu = false;
        open_device(lane);
    }
    return csvjet_claim(lane, &lane->claim);
}

/* Frees buffers that a very long record has enlarged, so that they are not held for the whole
 * pass. */
static void trim_buffers(struct lane *lane)
{
    const struct policy *policy = &lane->pass->policy;
    const size_t usual = lane->parser == lane->cpu ? policy->cpu_claim : policy->opencl_claim;
    const size_t held = lane->splitter.buffer.is_borrowed ? 0 : lane->splitter.buffer.capacity;
    if (MAX(held, lane->fetched.size) > 2 * usual + (4 << 20)) {
        reset_buffer(lane);
        csvjet_block_free(&lane->fetched);
        csvjet_block_free(&lane->parsed.arena);
        csvjet_block_free(&lane->parsed.passing_text);
    } else if (lane->splitter.is_staging) {
        reset_buffer(lane);
    }
}

bool csvjet_lane_step(struct lane *lane)
{
    const struct policy *policy = &lane->pass->policy;
    const struct claim *claim = &lane->claim;
    if (!find_work(lane))
        return false;
    struct result *result = &slot_of(lane->pass, claim->number)->result;
    uint64_t start = csvjet_now();
    result->input = claim->input;
    if (lane->status) {
        csvjet_give_effect(lane->pass, claim, NO_EFFECT);
        result->status = lane->status;
        result->error = lane->error;
    } else {
        result->status = csvjet_work(lane, claim, result, &result->error);
    }
    /* A failure may have left the consumer's state for this lane half changed. */
    if (result->status && !lane->status) {
        lane->status = result->status;
        lane->error = result->error;
        lane->has_news = false;
    }
    if (result->status) {
        lane->has_parts = false;
        csvjet_sequence_close(&lane->sequence);
    }
    if (policy->opencl_lanes && !policy->needs_opencl)
        compare_paces(lane, result->size, csvjet_now() - start);
    if (lane->returns_to_gpu && !lane->has_parts) {
        lane->returns_to_gpu = false;
        lane->parser = lane->opencl;
    }
    if (policy->first_lanes < policy->lanes && !result->status)
        call_for_lanes(lane, result->size);
    if (lane->has_news && !atomic_exchange(&lane->pass->load->run->reported_gpu_failure, true))
        csvjet_notice(&result->notices, (struct place){0}, "the CPU took over from a GPU: %s",
                      lane->error.message);
    lane->has_news = false;
    csvjet_publish_result(lane);
    if (!lane->has_parts)
        trim_buffers(lane);
    csvjet_spent(&lane->timeline, DOING_EXPORT);
    return true;
}
