/* Chooses threads, backends and claim sizes from the size of the input, from where it is and where
 * the result must go, and from whether a device is open. */
#include "base/threads.h"
#include "load/budget.h"
#include "load/lanes.h"

enum {
    /* A claim of this size and its columns stay in a core's share of the cache. */
    CPU_CLAIM = 1 << 20,
    SMALLEST_CPU_CLAIM = 128 << 10,
    /* A GPU's claims. The driver spends about 0.5 ms on each chunk, in which the link could move 24
     * MiB, so large claims are best if no batch comes back (ONE_WAY_CLAIM). A batch that comes back
     * needs pinned memory (STREAMED_CLAIM), and one that is also copied into a table is better
     * smaller still (OPENCL_CLAIM). */
    OPENCL_CLAIM = 8 << 20,
    STREAMED_CLAIM = 16 << 20,
    ONE_WAY_CLAIM = 64 << 20,
    /* What relay.c uploads at a time. Two pieces stay in a core's share of the cache, and smaller
     * ones would mean too many calls to the driver. */
    PIECE = 2 << 20,
    PIECE_MARGIN = 64 << 10,
    /* A pump's segments. Large ones mean fewer launches, but the lanes' buffers take several times
     * their size, so they are only for wide tables, and inputs of 32 such segments or more. */
    SEGMENT = 32 << 20,
    LARGE_SEGMENT = 64 << 20,
    /* Enough pinned memory that the link has work queued while the next packets are filled. */
    PACKET = 8 << 20,
    PACKETS = 6,
    PUMPED_PIECE = 1 << 20,
    /* With a pump: one lane waits for text, while the others' kernels and launches overlap. */
    LANES_BEHIND_A_PUMP = 3,
    MOST_LANES_BEHIND_A_PUMP = 6,
    /* The host's work for each column of each batch would hold up a table with more fields. */
    MOST_FIELDS_FOR_SEGMENT = 256,
    /* For text that the device cuts itself. The host has no reading to share among lanes, so fewer
     * and larger launches are best. */
    RESIDENT_CLAIM = 256 << 20,
    /* A lane's buffers take about six times its claim, and most of a device is left for results. */
    DEVICE_MEMORY_PER_CLAIMED_BYTE = 24,
    /* More lanes than this would only queue for the link to the GPU. */
    MOST_OPENCL_LANES = 16,
    /* A lane is idle while it waits for a server, so up to this many cores get a second lane. */
    MOST_SPARE_LANES = 16,
    /* Each column of a batch has a fixed cost, here and for whoever imports it, so a wide table
     * gets larger claims: the first size, or up to the second if each lane then still has many. */
    CLAIM_PER_FIELD = 1 << 10,
    AMPLE_CLAIM_PER_FIELD = 4 << 10,
    MANY_CLAIMS = 8,
    /* The input bytes for each thread at which a GPU pays off. Opening and closing one take half a
     * second, however short the load. If batches must come back, the gain is smaller, and pinning
     * their memory takes longer still. A GPU that is already open needs only enough for a few
     * claims. */
    THREAD_SHARE_TO_OPEN_GPU = 500 << 20,
    THREAD_SHARE_TO_OPEN_GPU_FOR_BATCHES = 2000 << 20,
    THREAD_SHARE_FOR_OPEN_GPU = 2 * OPENCL_CLAIM,
    /* For each lane: how far it may run ahead in an input of its own, and what a shared input's
     * decoder may hold. */
    EARLY_MEMORY = 32 << 20,
    DECODER_MEMORY = 24 << 20,
    /* What CSV usually compresses by. */
    LIKELY_RATIO = 4,
    /* Enough for the rows that `head` shows, and within what detection has read already. */
    GLANCE = 16 << 10
};

struct input_totals {
    uint64_t size; /* UINT64_MAX if unknown */
    uint64_t likely_size;
    size_t fields;
    bool is_on_device, is_cut_on_device, is_sequential, is_remote, is_downloaded;
};

static uint64_t likely_size_of(const struct load *load, const struct pass_goal *goal, size_t index)
{
    const struct input *input = &load->inputs[index];
    const uint64_t end = input_end(load, goal, index);
    if (input->text_size != UINT64_MAX)
        return end;
    return MIN(end, input->source.raw_size * (input->source.compression ? LIKELY_RATIO : 1));
}

static struct input_totals survey_inputs(const struct load *load, const struct pass_goal *goal)
{
    struct input_totals survey = {0};
    for (size_t i = 0; i < goal->input_count; i++) {
        const struct input *input = &load->inputs[i];
        uint64_t end = input_end(load, goal, i);
        if (survey.size != UINT64_MAX)
            survey.size = end == UINT64_MAX ? end : survey.size + end - MIN(end, input->data_start);
        survey.likely_size += likely_size_of(load, goal, i);
        survey.is_downloaded |= is_downloaded(&input->source);
        survey.fields = MAX(survey.fields, input->names.count);
        survey.is_on_device |= input->source.buffer && input->source.is_direct;
        survey.is_cut_on_device |= is_cut_on_device(&input->source, goal);
        survey.is_sequential |= !input->source.is_direct;
        survey.is_remote |= input->source.kind->makes_lanes_wait && input->source.is_direct;
    }
    return survey;
}

/* Sets `needs_opencl` or `opencl_lanes`, and returns the reason. */
static const char *choose_backend(const struct load *load, const struct pass_goal *goal,
                                  struct input_totals survey, struct policy *policy)
{
    const struct run *run = load->run;
    if (run->backend == BACKEND_CPU)
        return "the CPU, as backend says";
    policy->needs_opencl = true;
    if (run->backend == BACKEND_OPENCL)
        return "OpenCL, as backend says";
    if (csvjet_ends_on_device(goal->consumer))
        return "OpenCL, since the result must be on the device";
    if (survey.is_on_device)
        return "OpenCL, since the input is on the device";
    policy->needs_opencl = false;
    policy->devices.gpus_only = true;

    if (survey.is_sequential)
        return "the CPU, since a pipe or a decoder delivers text slower than that parses it";
    uint64_t share = survey.size / policy->lanes;
    if (share < THREAD_SHARE_FOR_OPEN_GPU || survey.size / goal->input_count < OPENCL_CLAIM)
        return "the CPU, since the input is too small to keep a GPU busy";
    bool is_open = csvjet_opencl_is_open(run->context->opencl, policy->devices);
    if (!is_open &&
        share < (destination_of(goal) == TO_NOWHERE ? THREAD_SHARE_TO_OPEN_GPU
                                                    : THREAD_SHARE_TO_OPEN_GPU_FOR_BATCHES))
        return "the CPU, since the input is too small to repay opening a GPU";
    if (!is_open && policy->lanes == 1)
        return "the CPU, since its one thread would stand still while a GPU opens";
    const size_t cpu_lanes = MAX(policy->lanes / (destination_of(goal) == TO_TABLE ? 4 : 8), 1);
    policy->opencl_lanes = MIN(MAX(policy->lanes - cpu_lanes, 1), MOST_OPENCL_LANES);
    return is_open ? "the CPU and a GPU, since the input is large and the GPU is open"
                   : "the CPU at once and any GPU when ready, since the input is large";
}

/* Whether the device both cuts the text and keeps or discards the batches. */
static bool is_resident(struct input_totals survey, enum destination destination)
{
    return survey.is_cut_on_device && (destination == TO_DEVICE || destination == TO_NOWHERE);
}

static void size_opencl_claims(struct policy *policy, struct input_totals survey,
                               enum destination destination, uint64_t most, size_t chunk_size)
{
    const bool relays = !survey.is_sequential && !survey.is_remote;
    size_t largest = STREAMED_CLAIM;
    if (is_resident(survey, destination))
        largest = RESIDENT_CLAIM;
    else if (destination == TO_TABLE || policy->lanes < 4)
        largest = OPENCL_CLAIM;
    else if (relays && destination != TO_STREAM)
        largest = ONE_WAY_CLAIM;
    policy->opencl_claim = chunk_size ? chunk_size : (size_t)MIN(most, largest);
    policy->staggers = policy->opencl_claim > STREAMED_CLAIM && !is_resident(survey, destination);
    /* Even a small chunk-size makes several pieces, so that tests reach the boundaries of
     * pieces. */
    policy->piece_size = relays ? MIN(chunk_size ? chunk_size / 3 + 1 : PIECE, PIECE) : 0;
    policy->staged_size = is_resident(survey, destination) ? 0
                          : relays
                              ? 2 * (MIN(policy->piece_size, policy->opencl_claim) + PIECE_MARGIN)
                              : policy->opencl_claim;
}

/* A pump pays where one device keeps the rows, several threads read, and the files are large enough
 * to fill its segments. */
static void consider_pump(struct policy *policy, const struct load *load,
                          const struct pass_goal *goal, struct input_totals survey)
{
    const struct run *run = load->run;
    const enum destination destination = destination_of(goal);
    const uint64_t mean_size = survey.size / MAX(goal->input_count, 1);
    const uint64_t large_segments = mean_size / LARGE_SEGMENT;
    const bool is_wide = survey.fields > MOST_FIELDS_FOR_SEGMENT && large_segments >= 4;
    const uint64_t wanted =
        is_wide || (survey.size >= 32 * (uint64_t)LARGE_SEGMENT && large_segments) ? LARGE_SEGMENT
                                                                                   : SEGMENT;
    const uint64_t allowed =
        run->memory_limit ? claim_within(run->memory_limit, policy->lanes) : UINT64_MAX;
    const size_t segment = (size_t)(run->chunk_size ? run->chunk_size : MIN(wanted, allowed));
    if (!policy->needs_opencl || (destination != TO_DEVICE && destination != TO_NOWHERE) ||
        !policy->piece_size || survey.is_cut_on_device || policy->lanes <= LANES_BEHIND_A_PUMP ||
        mean_size < segment || csvjet_opencl_has_several(run->context->opencl, policy->devices))
        return;
    /* Beside the packets under way, the ring holds the segments that a claim spans, and one that is
     * ready for the next. A claim has the end of one, and then one more, or two that are small. */
    const size_t whole_segments = segment < LARGE_SEGMENT ? 2 : 1;
    const size_t packet = MIN((segment + 1) / 2, PACKET);
    policy->piece_size = MIN((packet + 1) / 2, PUMPED_PIECE);
    /* Lanes that export columns need a core or two as well, and a thread that lost its core in the
     * middle of a packet would hold up all the others. Lanes that only query or check use less than
     * one, which the policy has left free already. */
    policy->pump_threads = policy->lanes - (destination == TO_DEVICE ? policy->lanes / 6 : 0);
    policy->inlet =
        (struct inlet_shape){.segments = whole_segments + 2 + PACKETS * packet / segment,
                             .segment_size = segment,
                             .packets = PACKETS,
                             .packet_size = packet};
    policy->opencl_claim = whole_segments * segment + segment / 4;
    policy->staggers = false;
    policy->staged_size = 0;
    if (destination != TO_DEVICE)
        return;
    policy->first_lanes = LANES_BEHIND_A_PUMP;
    policy->opencl_lanes = policy->lanes = MIN(policy->lanes, MOST_LANES_BEHIND_A_PUMP);
}

static void size_decoding(struct policy *policy, struct input_totals survey, uint64_t memory_limit)
{
    const uint64_t allowed = memory_limit ? memory_for_decoding(memory_limit) : UINT64_MAX;
    policy->likely_size = survey.likely_size;
    policy->decoder_threads = policy->lanes;
    policy->decoder_memory = MIN((uint64_t)policy->lanes * DECODER_MEMORY, allowed);
    policy->early_memory = MIN((uint64_t)policy->lanes * EARLY_MEMORY, allowed);
}

struct policy csvjet_choose_policy(const struct load *load, const struct pass_goal *goal)
{
    const struct run *run = load->run;
    struct input_totals survey = survey_inputs(load, goal);
    const uint64_t chunk_size = run->chunk_size;
    struct policy policy = {
        .total_size = survey.size == UINT64_MAX ? 0 : survey.size,
        .devices = {.allowed = run->devices, .only_one = csvjet_ends_on_device(goal->consumer)}};

    uint64_t most_lanes = survey.size / (chunk_size ? chunk_size : SMALLEST_CPU_CLAIM);
    policy.lanes = most_lanes < 2 ? 1 : run->threads ? run->threads : csvjet_usable_cores();
    policy.lanes = (size_t)MIN(policy.lanes, MAX(most_lanes, 1));
    if (run->memory_limit)
        policy.lanes = (size_t)MIN(policy.lanes, lanes_within(run->memory_limit));
    const bool is_glance = goal->wants_few_rows && (survey.is_sequential || survey.is_downloaded);
    if (is_glance)
        policy.lanes = most_lanes = 1;
    size_decoding(&policy, survey, run->memory_limit);
    policy.reason = choose_backend(load, goal, survey, &policy);
    survey.is_cut_on_device &=
        policy.needs_opencl; /* lanes that share with the CPU cut as it does */
    if (survey.is_remote && !run->threads && !run->memory_limit && most_lanes > policy.lanes) {
        size_t lanes = MIN(policy.lanes + MIN(policy.lanes, MOST_SPARE_LANES), MOST_THREADS);
        policy.lanes = (size_t)MIN(lanes, most_lanes);
    }
    if (policy.needs_opencl) {
        /* Waiting lanes spin, so the driver's threads and the caller need cores of their own. */
        if (policy.lanes >= 8 && policy.lanes >= csvjet_usable_cores())
            policy.lanes -= policy.lanes / 8;
        /* Two lanes let a transfer overlap a kernel even on one core. */
        if (!run->threads)
            policy.lanes = is_resident(survey, destination_of(goal))
                               ? 2
                               : MIN(MAX(policy.lanes, 2), MOST_OPENCL_LANES);
        most_lanes = survey.size / (chunk_size ? chunk_size : CPU_CLAIM);
        policy.opencl_lanes = policy.lanes = (size_t)MIN(policy.lanes, MAX(most_lanes, 1));
    }

    /* A couple of claims each lets the lanes finish together. */
    uint64_t share = policy.lanes > 1 ? survey.size / (2 * policy.lanes) + 1 : survey.size;
    const uint64_t ample =
        destination_of(goal) == TO_TABLE
            ? MIN(survey.fields * AMPLE_CLAIM_PER_FIELD, survey.size / (MANY_CLAIMS * policy.lanes))
            : 0;
    const uint64_t for_width = MAX(survey.fields * CLAIM_PER_FIELD, ample);
    const uint64_t largest = MIN(MAX(CPU_CLAIM, for_width), OPENCL_CLAIM);
    policy.cpu_claim = (size_t)MIN(MAX(share, SMALLEST_CPU_CLAIM), largest);
    const uint64_t allowed =
        run->memory_limit ? claim_within(run->memory_limit, policy.lanes) : UINT64_MAX;
    policy.cpu_claim = (size_t)(chunk_size ? chunk_size : MIN(policy.cpu_claim, allowed));
    size_opencl_claims(&policy, survey, destination_of(goal), MIN(MAX(share, CPU_CLAIM), allowed),
                       (size_t)chunk_size);
    policy.first_lanes = policy.lanes;
    consider_pump(&policy, load, goal, survey);
    if (is_glance && survey.is_downloaded && !chunk_size)
        policy.cpu_claim = policy.opencl_claim = GLANCE;
    return policy;
}

bool csvjet_is_for_one_lane(const struct pass *pass, size_t input)
{
    const struct policy *policy = &pass->policy;
    const struct source *source = &pass->load->inputs[input].source;
    if (source->is_pipe || policy->lanes == 1)
        return false;
    /* An input of its own pays only if enough other lanes have theirs meanwhile: all of them, or
     * two where a shared decoder would keep to one thread anyway. */
    const uint64_t size = likely_size_of(pass->load, &pass->goal, input);
    const size_t abreast = is_deflated(source) ? policy->lanes : MIN(policy->lanes, 3);
    const bool passes_rows_on =
        pass->goal.consumer && pass->goal.consumer->commit && !fills_table(&pass->goal);
    return pass->goal.input_count > 1 && size <= policy->likely_size / abreast * 9 / 8 &&
           (!passes_rows_on || size * abreast <= policy->early_memory);
}

/* Lanes with equal claims finish their uploads together, and then leave the link idle while they
 * all run kernels. To put them out of step, claims grow from a quarter of `size` to all of it over
 * the first round of claims. They shrink again over the last round, so that the lanes finish
 * together. Sizes are whole quarters, so that device buffers can be reused. */
static size_t stagger(const struct policy *policy, size_t size, uint64_t claimed)
{
    const size_t quarter = size / 4;
    const uint64_t to_edge = MIN(claimed, policy->total_size - MIN(claimed, policy->total_size));
    size_t quarters = 1;
    while (quarters < 4 && quarters * (quarters + 1) * quarter * policy->opencl_lanes / 8 < to_edge)
        quarters++;
    return quarters * quarter;
}

static size_t opencl_claim_size(const struct lane *lane)
{
    const struct pass *pass = lane->pass;
    const struct policy *policy = &pass->policy;
    if (lane->was_refused || pass->load->run->chunk_size)
        return policy->cpu_claim;
    const uint64_t affordable =
        lane->parser->memory_size / DEVICE_MEMORY_PER_CLAIMED_BYTE / policy->opencl_lanes;
    const size_t size = (size_t)MIN(policy->opencl_claim, MAX(affordable, CPU_CLAIM));
    return policy->staggers ? stagger(policy, size, pass->bytes_claimed) : size;
}

size_t csvjet_claim_size(const struct lane *lane)
{
    if (lane->parser == lane->cpu)
        return lane->pass->policy.cpu_claim;
    const size_t wanted = opencl_claim_size(lane), most = csvjet_opencl_most_text(lane->parser);
    return MIN(wanted, most);
}
