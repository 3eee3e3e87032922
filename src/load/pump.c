/* The pump: threads that do nothing but read the inputs and upload them, for a pass whose rows stay
 * on a GPU.
 *
 * Reading is the slowest stage of such a pass, and needs nearly every core to keep up with the
 * link. A lane that read its own claim would also have to find its records, and would then stand
 * still during its kernels. So the pump's threads fill a ring of segments on the device, in file
 * order and with no regard for records. A few lanes take chunks from there, which the device itself
 * cuts. */
#include <stdlib.h>

#include "device/opencl/opencl.h"
#include "load/lanes.h"

/* The bytes from `begin` to `end` of one input. */
struct segment {
    size_t input;
    uint64_t begin, end;
    uint64_t taken, arrived; /* bytes that threads have started on, and that are on the device */
};

struct pump_thread {
    struct pump *pump;
    size_t index;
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
    size_t input;             /* with `position`: where the next segment starts */
    uint64_t position;
    size_t claim_input; /* with `claim_begin`: no lane needs the text before this */
    uint64_t claim_begin;
    bool is_stopping;
    csvjet_error failure; /* the first, which stops the pump */
};

struct piece {
    struct segment *segment; /* NULL for none */
    uint64_t offset, size;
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
        if (!ends_before_claim(pump, oldest->input, oldest->end) || oldest->arrived < oldest->taken)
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

/* The next piece to read. There is none if the pump is to end, nor if the ring is full and the
 * thread may not wait. The caller holds the lock. */
static struct piece take_piece(struct pump *pump, bool may_wait)
{
    while (!pump->is_stopping) {
        struct segment *last = segment_numbered(pump, pump->opened - 1);
        const uint64_t left =
            pump->retired < pump->opened ? last->end - last->begin - last->taken : 0;
        if (left) {
            const struct piece piece = {last, last->taken, MIN(left, pump->shape.piece_size)};
            last->taken += piece.size;
            return piece;
        }
        const bool is_full = pump->opened - pump->retired == pump->shape.segments;
        if (is_full ? !may_wait : !open_segment(pump))
            break;
        if (is_full)
            pthread_cond_wait(&pump->room_made, &pump->lock);
    }
    return (struct piece){0};
}

static int send_piece(struct pump_thread *self, struct piece piece, csvjet_error *error)
{
    struct pump *pump = self->pump;
    const struct source *source = &pump->pass->load->inputs[piece.segment->input].source;
    uint8_t *room;
    TRY(csvjet_inlet_room(pump->inlet, self->index, &room, error));
    csvjet_spent(&self->timeline, DOING_WAIT);
    TRY(csvjet_source_read_at(source, piece.segment->begin + piece.offset, room, (size_t)piece.size,
                              error));
    csvjet_spent(&self->timeline, DOING_READ);
    return csvjet_inlet_send(pump->inlet, self->index, (size_t)(piece.segment - pump->ring),
                             (size_t)piece.offset, (size_t)piece.size, error);
}

static void note_arrival(struct pump *pump, struct piece piece)
{
    struct segment *segment = piece.segment;
    if (segment && (segment->arrived += piece.size) == segment->end - segment->begin)
        pthread_cond_signal(&pump->text_arrived);
    retire_segments(pump);
}

/* A thread reads each piece while its previous one goes up. It does not sleep with a piece under
 * way, since the lanes may be waiting for word of just that one. */
static void *run_pump_thread(void *argument)
{
    struct pump_thread *self = argument;
    struct pump *pump = self->pump;
    struct piece under_way = {0}, piece;
    csvjet_error error;
    pthread_mutex_lock(&pump->lock);
    while ((piece = take_piece(pump, !under_way.segment)).segment || under_way.segment) {
        pthread_mutex_unlock(&pump->lock);
        const int status = piece.segment ? send_piece(self, piece, &error)
                                         : csvjet_inlet_settle(pump->inlet, self->index, &error);
        csvjet_spent(&self->timeline, DOING_UPLOAD);
        pthread_mutex_lock(&pump->lock);
        if (status && !pump->is_stopping) {
            pump->failure = error;
            pump->is_stopping = true;
            pthread_cond_broadcast(&pump->room_made);
            pthread_cond_signal(&pump->text_arrived);
        }
        if (!status)
            note_arrival(pump, under_way);
        under_way = status ? (struct piece){0} : piece;
    }
    pthread_mutex_unlock(&pump->lock);
    csvjet_inlet_settle(pump->inlet, self->index, &error); /* after a failure */
    return NULL;
}

int csvjet_pump_start(struct pass *pass, const struct worker *worker, csvjet_error *error)
{
    struct pump *pump = pass->pump = calloc(1, sizeof *pump);
    if (!pump)
        return fail_memory(error);
    *pump = (struct pump){.pass = pass, .shape = pass->policy.inlet, .is_stopping = true};
    pthread_mutex_init(&pump->lock, NULL);
    pthread_cond_init(&pump->room_made, NULL);
    pthread_cond_init(&pump->text_arrived, NULL);
    const size_t most = csvjet_opencl_most_text(worker) / 2;
    pump->shape.segment_size = MIN(pump->shape.segment_size, most);
    pump->ring = calloc(pump->shape.segments, sizeof *pump->ring);
    pump->threads = calloc(pump->shape.senders, sizeof *pump->threads);
    if (!pump->ring || !pump->threads)
        return fail_memory(error);
    TRY(csvjet_inlet_new(&pump->inlet, worker, pump->shape, error));
    pump->is_stopping = false;
    for (; pump->threads_started < pump->shape.senders; pump->threads_started++) {
        struct pump_thread *thread = &pump->threads[pump->threads_started];
        const size_t number = pass->policy.lanes + 1 + pump->threads_started;
        *thread = (struct pump_thread){
            .pump = pump,
            .index = pump->threads_started,
            .timeline = csvjet_timeline_branch(&pass->lanes->timeline, (uint32_t)number)};
        if (!csvjet_thread_start(&thread->thread, run_pump_thread, thread))
            break;
    }
    if (!pump->threads_started) /* no error: the lanes then read the text themselves */
        pump->is_stopping = true;
    return 0;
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
    free(pump->ring);
    free(pump);
}

/* Whether the text for a claim of at most `size` bytes has arrived; if so, fills in `parts`. A
 * claim runs to the end of a segment. Usually it starts in the last record of the one before. */
static bool find_text(const struct pump *pump, size_t size, struct inlet_text parts[2])
{
    const uint64_t end = input_end(pump->pass->load, &pump->pass->goal, pump->claim_input);
    uint64_t position = pump->claim_begin, number = pump->retired;
    while (number < pump->opened && ends_before_claim(pump, segment_numbered(pump, number)->input,
                                                      segment_numbered(pump, number)->end))
        number++;
    parts[1] = (struct inlet_text){0};
    for (size_t i = 0; i < 2 && size && position < end; i++, number++) {
        const struct segment *segment = segment_numbered(pump, number);
        if (number == pump->opened || segment->arrived < segment->end - segment->begin)
            return false;
        parts[i] =
            (struct inlet_text){(size_t)(segment - pump->ring), (size_t)(position - segment->begin),
                                (size_t)MIN(segment->end - position, size)};
        position += parts[i].size;
        size = parts[i].size > pump->shape.segment_size / 4 ? 0 : size - parts[i].size;
    }
    return true;
}

int csvjet_pump_take_records(struct lane *lane, const struct claim *claim, size_t *size,
                             csvjet_error *error)
{
    struct pump *pump = lane->pass->pump;
    struct inlet_text parts[2];
    bool has_text = false;
    pthread_mutex_lock(&pump->lock);
    pump->claim_input = claim->input;
    pump->claim_begin = claim->begin;
    retire_segments(pump);
    while (!pump->is_stopping && !(has_text = find_text(pump, *size, parts)))
        pthread_cond_wait(&pump->text_arrived, &pump->lock);
    const csvjet_error *failure = pump->failure.code == CSVJET_ERROR_DEVICE ? &pump->failure : NULL;
    pthread_mutex_unlock(&pump->lock);
    csvjet_spent(&lane->timeline, DOING_WAIT);
    if (has_text)
        return csvjet_inlet_take_records(pump->inlet, lane->parser, &lane->grammar, parts, size,
                                         error);
    /* A failure to read is left for the lane to meet, after the rows that come before it. */
    *size = 0;
    if (failure)
        *error = *failure;
    return failure ? failure->code : 0;
}
