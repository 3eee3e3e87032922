/* There are two jobs: to outline and decode the next block of input, and to add the next decoded
 * block to the window. A reader that has no text does them too, so the same code serves one thread.
 * Where there are enough workers, one does nothing but add, and so keeps the window in its cache.
 */
#include "source/decode/zstd/pipeline.h"

#include <stdlib.h>

#include "base/crew.h"
#include "base/pool.h"
#include "base/threads.h"
#include "source/decode/decoder.h"
#include "source/decode/zstd/window.h"

enum {
    /* More would wait for the one that adds. */
    MOST_WORKERS = 7,
    WORKERS_FOR_AN_ADDER = 3,
    BLOCKS_PER_THREAD = 3,
    MOST_BLOCKS = BLOCKS_PER_THREAD * (MOST_WORKERS + 1),
    /* Less input than this is decoded in the time that it takes to wake a thread. */
    SMALL_BLOCK = 512
};

struct zstd_pipeline {
    struct pool *pool;
    struct block memory;
    size_t window_size, kept;

    /* For the thread that has set `is_outlining`. */
    struct lookahead *input;
    struct zstd_codes codes;

    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t may_decode, may_add, may_read;
    pthread_t threads[MOST_WORKERS];
    size_t started, running;
    bool is_stopping;

    /* Blocks are numbered in order. Those from `first` up to `next` are in the slots. */
    struct block_slot {
        struct zstd_block *block;
        bool is_decoded;
        const char *fault;
    } slots[MOST_BLOCKS];
    uint64_t first, next;
    struct zstd_block *spares[MOST_BLOCKS];
    size_t spare_count;

    bool is_outlining, is_all_outlined;
    bool has_small_blocks; /* which are left to the reader */
    int status;            /* of the input, for when the blocks before its failure are out */
    csvjet_error failure;

    bool is_adding;
    struct zstd_window window;
    size_t unread;
    const char *fault; /* of the first block */
};

static bool has_adder(const struct zstd_pipeline *self)
{
    return self->started >= WORKERS_FOR_AN_ADDER;
}

static bool can_add(const struct zstd_pipeline *self)
{
    return !self->is_adding && !self->fault && self->first < self->next &&
           self->slots[self->first % MOST_BLOCKS].is_decoded && self->unread <= self->kept;
}

static bool can_decode(const struct zstd_pipeline *self)
{
    return !self->is_outlining && !self->is_all_outlined && !self->status && self->spare_count;
}

static bool holds_a_block(const struct lookahead *input)
{
    return held_size(input) >= BLOCK_HEADER_BYTES &&
           held_size(input) >= BLOCK_HEADER_BYTES + read_block_header(held_bytes(input)).input_size;
}

static int outline(struct zstd_pipeline *self, struct zstd_block *block,
                   struct block_header *header, csvjet_error *error)
{
    struct lookahead *input = self->input;
    TRY(csvjet_lookahead_fill(input, BLOCK_HEADER_BYTES, error));
    if (held_size(input) < BLOCK_HEADER_BYTES)
        return fail_truncated(error, &input->stream, "zstd");
    *header = read_block_header(held_bytes(input));
    if (header->type == RESERVED_BLOCK || header->size > largest_block(self->window_size))
        return fail_corrupt(error, &input->stream, "zstd", "invalid block header");
    TRY(csvjet_lookahead_fill(input, BLOCK_HEADER_BYTES + header->input_size, error));
    if (!holds_a_block(input))
        return fail_truncated(error, &input->stream, "zstd");
    const char *fault = csvjet_zstd_outline(block, *header, held_bytes(input) + BLOCK_HEADER_BYTES,
                                            self->window_size, &self->codes);
    input->taken += BLOCK_HEADER_BYTES + header->input_size;
    return fault ? fail_corrupt(error, &input->stream, "zstd", fault) : 0;
}

/* ---- These are called with the lock held, and the jobs release it while they work. ---- */

static void wake_decoder(struct zstd_pipeline *self)
{
    if (can_decode(self) && !self->has_small_blocks)
        pthread_cond_signal(&self->may_decode);
}

static void wake_adder(struct zstd_pipeline *self)
{
    if (can_add(self) && !self->has_small_blocks)
        pthread_cond_signal(has_adder(self) ? &self->may_add : &self->may_decode);
}

static bool reader_works(const struct zstd_pipeline *self)
{
    return !has_adder(self) || self->has_small_blocks;
}

static void decode_next(struct zstd_pipeline *self)
{
    struct zstd_block *block = self->spares[--self->spare_count];
    struct block_header header;
    self->is_outlining = true;
    pthread_mutex_unlock(&self->lock);
    const int status = outline(self, block, &header, &self->failure);
    pthread_mutex_lock(&self->lock);
    self->is_outlining = false;
    self->status = status;
    if (status) {
        self->spares[self->spare_count++] = block;
        pthread_cond_signal(&self->may_read);
        return;
    }
    struct block_slot *slot = &self->slots[self->next++ % MOST_BLOCKS];
    *slot = (struct block_slot){.block = block};
    self->is_all_outlined = header.is_last;
    self->has_small_blocks = header.input_size < SMALL_BLOCK;
    wake_decoder(self);
    if (reader_works(self))
        pthread_cond_signal(&self->may_read);
    pthread_mutex_unlock(&self->lock);
    const char *fault = csvjet_zstd_decode(block);
    pthread_mutex_lock(&self->lock);
    slot->fault = fault;
    slot->is_decoded = true;
    wake_adder(self);
    if (reader_works(self))
        pthread_cond_signal(&self->may_read);
}

static void add_first(struct zstd_pipeline *self)
{
    const struct block_slot slot = self->slots[self->first % MOST_BLOCKS];
    struct zstd_window window = self->window; /* a copy, since the reader looks at it meanwhile */
    self->is_adding = true;
    pthread_mutex_unlock(&self->lock);
    const bool is_added = !slot.fault && csvjet_window_add(&window, slot.block);
    pthread_mutex_lock(&self->lock);
    self->is_adding = false;
    if (is_added) {
        self->window = window;
        self->unread += slot.block->text_size;
        self->spares[self->spare_count++] = slot.block;
        self->first++;
    } else {
        self->fault = slot.fault ? slot.fault : "a match reaches back too far";
    }
    wake_decoder(self);
    wake_adder(self);
    pthread_cond_signal(&self->may_read);
}

static void *work(void *argument)
{
    struct zstd_pipeline *self = argument;
    pthread_mutex_lock(&self->lock);
    const bool is_adder = !self->running++ && has_adder(self);
    while (!self->is_stopping)
        if ((is_adder || !has_adder(self)) && can_add(self))
            add_first(self);
        else if (!is_adder && !self->has_small_blocks && can_decode(self))
            decode_next(self);
        else
            pthread_cond_wait(is_adder ? &self->may_add : &self->may_decode, &self->lock);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* Returns once there is text, or there can be none. */
static void make_text(struct zstd_pipeline *self)
{
    /* An interruption that came before this call may be over, so the input is asked again. */
    if (self->status == CSVJET_ERROR_CANCELLED) {
        self->status = 0;
        wake_decoder(self);
    }
    while (!self->unread && !self->fault) {
        const bool is_empty = self->first == self->next;
        if (is_empty && (self->is_all_outlined || self->status))
            return;
        /* The reader waits for input only if that holds up no earlier text. */
        if (reader_works(self) && can_add(self))
            add_first(self);
        else if (reader_works(self) && can_decode(self) && (is_empty || holds_a_block(self->input)))
            decode_next(self);
        else
            pthread_cond_wait(&self->may_read, &self->lock);
    }
}

/* ---- These take the lock. ---- */

int csvjet_pipeline_read(struct zstd_pipeline *self, uint8_t *out, size_t size, size_t *count,
                         csvjet_error *error)
{
    pthread_mutex_lock(&self->lock);
    make_text(self);
    *count = self->unread;
    const uint8_t *text = last_text(&self->window, count);
    const int status = *count ? 0
                       : self->fault
                           ? fail_corrupt(error, &self->input->stream, "zstd", self->fault)
                           : status_of_task(self->status, &self->failure, error);
    pthread_mutex_unlock(&self->lock);

    *count = MIN(*count, size);
    memcpy(out, text, *count);

    pthread_mutex_lock(&self->lock);
    self->unread -= *count;
    wake_adder(self);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static bool add_spare(struct zstd_pipeline *self)
{
    struct zstd_block *block = csvjet_zstd_block_new();
    if (block)
        self->spares[self->spare_count++] = block;
    return block;
}

void csvjet_pipeline_spread(struct zstd_pipeline *self, size_t threads, uint64_t memory)
{
    const size_t blocks = (size_t)MIN(BLOCKS_PER_THREAD * MIN(threads, MOST_WORKERS + 1),
                                      memory / sizeof(struct zstd_block));
    if (threads < 2)
        return;
    pthread_mutex_lock(&self->lock);
    size_t made = 1;
    while (made < blocks && add_spare(self))
        made++;
    while (self->started + 1 < MIN(threads, made) && self->started < MOST_WORKERS &&
           csvjet_thread_start(&self->threads[self->started], work, self))
        self->started++;
    pthread_mutex_unlock(&self->lock);
}

struct zstd_pipeline *csvjet_pipeline_new(struct lookahead *input, size_t window, size_t lead)
{
    struct zstd_pipeline *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->input = input;
    self->kept = MAX(window, lead);
    self->window_size = window;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->may_decode, NULL);
    pthread_cond_init(&self->may_add, NULL);
    pthread_cond_init(&self->may_read, NULL);
    const size_t size = window_memory(self->kept, window);
    self->pool = csvjet_pool_new();
    if (self->pool) {
        csvjet_pool_limit_slabs(self->pool, size);
        self->memory = csvjet_pool_take(self->pool, size);
    }
    if (self->memory.data && add_spare(self)) {
        self->window = start_window(self->memory.data, size);
        return self;
    }
    csvjet_pipeline_free(self);
    return NULL;
}

void csvjet_pipeline_free(struct zstd_pipeline *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->is_stopping = true;
    pthread_cond_broadcast(&self->may_decode);
    pthread_cond_signal(&self->may_add);
    pthread_mutex_unlock(&self->lock);
    for (size_t i = 0; i < self->started; i++)
        pthread_join(self->threads[i], NULL);
    for (; self->first < self->next; self->first++)
        free(self->slots[self->first % MOST_BLOCKS].block);
    while (self->spare_count)
        free(self->spares[--self->spare_count]);
    csvjet_block_free(&self->memory);
    csvjet_pool_close(self->pool);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->may_decode);
    pthread_cond_destroy(&self->may_add);
    pthread_cond_destroy(&self->may_read);
    free(self);
}
