/* The pump: threads that do nothing but read the inputs and upload them, for a pass whose rows stay
 * on a GPU.
 *
 * Reading is the slowest stage of such a pass, and needs nearly every core to keep up with the
 * link. A lane that read its own claim would also have to find its records, and would then stand
 * still during its kernels. So the pump's threads fill a ring of segments on the device, in file
 * order and with no regard for records. A few lanes take chunks from there, which the device itself
 * cuts.
 *
 * The driver serves one call at a time, and an upload costs it as long as the link takes for 1 MiB.
 * So threads do not upload their own pieces: several fill one packet, and the last to finish sends
 * it. */
#include <stdlib.h>
#include <string.h>

#include "device/opencl/opencl.h"
#include "load/lanes.h"

enum {
    /* A long record is scanned again with each segment that is added to it, so one of more segments
     * than this is left to the host. */
    MOST_SEGMENTS_A_RECORD = 8
};

/* The bytes from `begin` to `end` of one input. */
struct segment {
    size_t input;
    uint64_t begin, end;
    uint64_t packed,
        arrived; /* bytes that packets have been opened for, and that are on the device */
};

struct packet {
    struct segment *segment;
    size_t offset, size;
    size_t taken, filled; /* bytes that threads have started to read, and have read */
    bool is_sent;
};

struct pump_thread {
    struct pump *pump;
    pthread_t thread;
    struct timeline timeline;
};

struct pump {
    struct pass *pass;
    struct inlet *inlet;
    struct inlet_shape shape;
    struct pump_thread *threads;
    size_t threads_started;

    pthread_mutex_t lock; /* guards the members below */
    pthread_cond_t room_made, text_arrived;
    struct segment *ring;
    uint64_t opened, retired; /* counts of segments; those between are in the ring */
    struct packet *packets;
    uint64_t packets_opened, packets_arrived;
    bool is_awaiting; /* a thread is waiting for the oldest packet */
    size_t input;     /* with `position`: where the next segment starts */
    uint64_t position;
    size_t claim_input; /* with `claim_begin`: no lane needs the text before this */
    uint64_t claim_begin;
    size_t threads_wanted; /* those with a higher index end */
    bool is_stopping;
    csvjet_error failure; /* the first, which stops the pump */
};

static struct segment *segment_numbered(const struct pump *pump, uint64_t number)
{
    return &pump->ring[number % pump->shape.segments];
}

static bool ends_before_claim(const struct pump *pump, size_t input, uint64_t end)
{
    return input < pump->claim_input || (input == pump->claim_input && end <= pump->claim_begin);
}

/* A segment can be used again once no lane needs it and no thread is still filling it. */
static void retire_segments(struct pump *pump)
{
    for (; pump->retired < pump->opened; pump->retired++) {
        const struct segment *oldest = segment_numbered(pump, pump->retired);
        if (!ends_before_claim(pump, oldest->input, oldest->end) ||
            oldest->arrived < oldest->packed)
            return;
        pthread_cond_broadcast(&pump->room_made);
    }
}

/* False if the inputs are used up. The ring has room. */
static bool open_segment(struct pump *pump)
{
    const struct pass *pass = pump->pass;
    if (ends_before_claim(pump, pump->input, pump->position)) { /* as after a very long record */
        pump->input = pump->claim_input;
        pump->position = pump->claim_begin;
    }
    for (; pump->input < pass->goal.input_count; pump->input++, pump->position = 0) {
        const uint64_t begin = MAX(pump->position, pass->load->inputs[pump->input].data_start);
        const uint64_t end = input_end(pass->load, &pass->goal, pump->input);
        if (begin >= end)
            continue;
        pump->position = MIN(begin + pump->shape.segment_size, end);
        *segment_numbered(pump, pump->opened++) =
            (struct segment){.input = pump->input, .begin = begin, .end = pump->position};
        return true;
    }
    return false;
}

static struct packet *packet_numbered(const struct pump *pump, uint64_t number)
{
    return &pump->packets[number % pump->shape.packets];
}

/* A packet that still has text to be read, or NULL if there is no room or no more text. */
static struct packet *find_packet(struct pump *pump)
{
    const uint64_t under_way = pump->packets_opened - pump->packets_arrived;
    struct packet *packet = packet_numbered(pump, pump->packets_opened - 1);
    if (under_way && packet->taken < packet->size)
        return packet;
    if (under_way == pump->shape.packets)
        return NULL;
    struct segment *last = segment_numbered(pump, pump->opened - 1);
    if (pump->retired == pump->opened || last->packed == last->end - last->begin) {
        if (pump->opened - pump->retired == pump->shape.segments || !open_segment(pump))
            return NULL;
        last = segment_numbered(pump, pump->opened - 1);
    }
    packet = packet_numbered(pump, pump->packets_opened++);
    *packet = (struct packet){
        .segment = last,
        .offset = (size_t)last->packed,
        .size = (size_t)MIN(last->end - last->begin - last->packed, pump->shape.packet_size)};
    last->packed += packet->size;
    return packet;
}

/* This and the next are called with the lock held, and let go of it while they work. */
static int fill_some(struct pump_thread *self, struct packet *packet, csvjet_error *error)
{
    struct pump *pump = self->pump;
    const struct segment *segment = packet->segment;
    const size_t number = (size_t)(packet - pump->packets), offset = packet->taken;
    const size_t size = MIN(packet->size - offset, pump->pass->policy.piece_size);
    const struct inlet_text to = {(size_t)(segment - pump->ring), packet->offset, packet->size};
    packet->taken += size;
    pthread_mutex_unlock(&pump->lock);
    csvjet_spent(&self->timeline, DOING_WAIT);
    int status = csvjet_source_read_at(
        &pump->pass->load->inputs[segment->input].source, segment->begin + to.offset + offset,
        csvjet_inlet_packet(pump->inlet, number) + offset, size, error);
    csvjet_spent(&self->timeline, DOING_READ);
    pthread_mutex_lock(&pump->lock);
    if (status || (packet->filled += size) < packet->size)
        return status;
    pthread_mutex_unlock(&pump->lock);
    status = csvjet_inlet_send(pump->inlet, number, to, error);
    csvjet_spent(&self->timeline, DOING_UPLOAD);
    pthread_mutex_lock(&pump->lock);
    packet->is_sent = !status;
    return status;
}

static int await_oldest(struct pump_thread *self, csvjet_error *error)
{
    struct pump *pump = self->pump;
    const struct packet *packet = packet_numbered(pump, pump->packets_arrived);
    pump->is_awaiting = true;
    pthread_mutex_unlock(&pump->lock);
    csvjet_spent(&self->timeline, DOING_WAIT);
    const int status = csvjet_inlet_await(pump->inlet, (size_t)(packet - pump->packets), error);
    csvjet_spent(&self->timeline, DOING_UPLOAD);
    pthread_mutex_lock(&pump->lock);
    TRY(status);
    struct segment *segment = packet->segment;
    if ((segment->arrived += packet->size) == segment->end - segment->begin)
        pthread_cond_signal(&pump->text_arrived);
    pump->is_awaiting = false;
    pump->packets_arrived++;
    retire_segments(pump);
    pthread_cond_broadcast(&pump->room_made);
    return 0;
}

/* Whether a thread may wait for the oldest packet, and that many from there on have been sent. */
static bool can_await(const struct pump *pump, uint64_t sent)
{
    const uint64_t last = pump->packets_arrived + sent - 1;
    return !pump->is_awaiting && last < pump->packets_opened &&
           packet_numbered(pump, pump->packets_arrived)->is_sent &&
           packet_numbered(pump, last)->is_sent;
}

/* Once the last packet is open, other threads may have ended, and rely on this one to see to it. */
static bool is_wanted(const struct pump_thread *self)
{
    const struct pump *pump = self->pump;
    return (size_t)(self - pump->threads) < pump->threads_wanted ||
           pump->input == pump->pass->goal.input_count;
}

/* Waiting for a packet spins, so one thread at a time does it, and only once the next has been sent
 * too or nothing can be read. Where reading is slower than the link, the packet has arrived by
 * then, and no core is lost. */
static void *run_pump_thread(void *argument)
{
    struct pump_thread *self = argument;
    struct pump *pump = self->pump;
    csvjet_error error;
    int status = 0;
    pthread_mutex_lock(&pump->lock);
    while (!status && !pump->is_stopping && is_wanted(self)) {
        struct packet *packet = can_await(pump, 2) ? NULL : find_packet(pump);
        if (packet)
            status = fill_some(self, packet, &error);
        else if (can_await(pump, 1))
            status = await_oldest(self, &error);
        else if (pump->input == pump->pass->goal.input_count)
            break; /* the threads that are at work see to the last packets */
        else
            pthread_cond_wait(&pump->room_made, &pump->lock);
    }
    if (status && !pump->is_stopping) {
        pump->failure = error;
        pump->is_stopping = true;
        pthread_cond_signal(&pump->text_arrived);
    }
    pthread_cond_broadcast(&pump->room_made); /* this thread may leave a packet to be waited for */
    pthread_mutex_unlock(&pump->lock);
    return NULL;
}

int csvjet_pump_start(struct pass *pass, const struct worker *worker, csvjet_error *error)
{
    struct pump *pump = pass->pump = calloc(1, sizeof *pump);
    if (!pump)
        return fail_memory(error);
    *pump = (struct pump){.pass = pass,
                          .shape = pass->policy.inlet,
                          .threads_wanted = pass->policy.pump_threads,
                          .is_stopping = true};
    pthread_mutex_init(&pump->lock, NULL);
    pthread_cond_init(&pump->room_made, NULL);
    pthread_cond_init(&pump->text_arrived, NULL);
    const size_t most = csvjet_opencl_most_text(worker) / 2;
    pump->shape.segment_size = MIN(pump->shape.segment_size, most);
    pump->ring = calloc(pump->shape.segments, sizeof *pump->ring);
    pump->threads = calloc(pass->policy.pump_threads, sizeof *pump->threads);
    pump->packets = calloc(pump->shape.packets, sizeof *pump->packets);
    if (!pump->ring || !pump->threads || !pump->packets)
        return fail_memory(error);
    TRY(csvjet_inlet_new(&pump->inlet, worker, pump->shape, error));
    pump->is_stopping = false;
    for (; pump->threads_started < pass->policy.pump_threads; pump->threads_started++) {
        struct pump_thread *thread = &pump->threads[pump->threads_started];
        const size_t number = pass->policy.lanes + 1 + pump->threads_started;
        *thread = (struct pump_thread){
            .pump = pump,
            .timeline = csvjet_timeline_branch(&pass->lanes->timeline, (uint32_t)number)};
        if (!csvjet_thread_start(&thread->thread, run_pump_thread, thread))
            break;
    }
    if (!pump->threads_started) /* no error: the lanes then read the text themselves */
        pump->is_stopping = true;
    return 0;
}

void csvjet_pump_spare_threads(struct pump *pump, size_t count)
{
    pthread_mutex_lock(&pump->lock);
    pump->threads_wanted -= MIN(count, pump->threads_wanted / 2);
    pthread_mutex_unlock(&pump->lock);
}

void csvjet_pump_stop(struct pump *pump)
{
    if (!pump)
        return;
    pthread_mutex_lock(&pump->lock);
    pump->is_stopping = true;
    pthread_cond_broadcast(&pump->room_made);
    pthread_mutex_unlock(&pump->lock);
    for (size_t i = 0; i < pump->threads_started; i++) {
        pthread_join(pump->threads[i].thread, NULL);
        csvjet_timeline_merge(&pump->pass->load->run->usage.timeline, &pump->threads[i].timeline);
    }
    csvjet_inlet_free(pump->inlet);
    pthread_mutex_destroy(&pump->lock);
    pthread_cond_destroy(&pump->room_made);
    pthread_cond_destroy(&pump->text_arrived);
    free(pump->threads);
    free(pump->packets);
    free(pump->ring);
    free(pump);
}

/* Whether the text for a claim of at most `size` bytes has arrived; if so, fills in `parts`. A
 * claim runs to the end of a segment. Usually it starts in the last record of the one before.
 *
 * If a further segment has arrived too, the lanes are behind. The driver's time for a chunk hardly
 * depends on its size, so they catch up by taking both. */
static bool find_text(const struct pump *pump, size_t size, struct inlet_text parts[INLET_PARTS])
{
    const uint64_t end = input_end(pump->pass->load, &pump->pass->goal, pump->claim_input);
    uint64_t position = pump->claim_begin, number = pump->retired;
    while (number < pump->opened && ends_before_claim(pump, segment_numbered(pump, number)->input,
                                                      segment_numbered(pump, number)->end))
        number++;
    memset(parts, 0, INLET_PARTS * sizeof *parts);
    for (size_t i = 0; i < INLET_PARTS && size && position < end; i++, number++) {
        const struct segment *segment = segment_numbered(pump, number);
        const bool has_enough = position - pump->claim_begin > pump->shape.segment_size / 4;
        if (number == pump->opened || segment->arrived < segment->end - segment->begin)
            return has_enough;
        if (has_enough && segment->end - position > size)
            break;
        parts[i] =
            (struct inlet_text){(size_t)(segment - pump->ring), (size_t)(position - segment->begin),
                                (size_t)MIN(segment->end - position, size)};
        position += parts[i].size;
        size -= parts[i].size;
    }
    return true;
}

/* Waits for at most `size` bytes from `begin`, and gives up the text before. False if the pump has
 * stopped, or has given up that text already, for a record that the host then found shorter. */
static bool await_text(struct pump *pump, size_t input, uint64_t begin, size_t size,
                       struct inlet_text parts[INLET_PARTS])
{
    if (ends_before_claim(pump, input, begin + 1))
        return false;
    pump->claim_input = input;
    pump->claim_begin = begin;
    retire_segments(pump);
    while (!pump->is_stopping && !find_text(pump, size, parts))
        pthread_cond_wait(&pump->text_arrived, &pump->lock);
    return !pump->is_stopping;
}

int csvjet_pump_take_records(struct lane *lane, const struct claim *claim, size_t *size,
                             csvjet_error *error)
{
    const struct pass *pass = lane->pass;
    struct pump *pump = pass->pump;
    const uint64_t left = input_end(pass->load, &pass->goal, claim->input) - claim->begin;
    const size_t step = *size, affordable = MIN(MOST_SEGMENTS_A_RECORD * pump->shape.segment_size,
                                                csvjet_opencl_most_text(lane->parser));
    const size_t most = (size_t)MIN(MIN(left, lane->splitter.max_record_size), affordable);
    struct inlet_portion portion = {0};
    for (*size = 0; !*size && portion.kept < most;) {
        pthread_mutex_lock(&pump->lock);
        const bool has_text = await_text(pump, claim->input, claim->begin + portion.kept,
                                         MIN(step, most - portion.kept), portion.parts);
        /* A failure to read is left for the lane to meet, after the rows that come before it. */
        const bool has_failed = pump->failure.code == CSVJET_ERROR_DEVICE;
        pthread_mutex_unlock(&pump->lock);
        csvjet_spent(&lane->timeline, DOING_WAIT);
        if (has_failed)
            *error = pump->failure;
        if (!has_text)
            return has_failed ? error->code : 0;
        const size_t taken = size_of_portion(&portion);
        portion.ends_input = claim->begin + taken == lane->splitter.input->text_size;
        TRY(csvjet_inlet_take_records(pump->inlet, lane->parser, &lane->grammar, &portion, size,
                                      error));
        portion.kept = taken;
    }
    return 0;
}
