/* The inner loop reads and writes past its ends, and matches need the text before them. So input
 * and text both pass through buffers of the inflater's own. */
#include "source/decode/inflater.h"

#include <stdlib.h>

#include "source/decode/deflate/words.h"

enum {
    INPUT_BYTES = 16 << 10,
    LEAST_INPUT = 1 << 10, /* holds any header of a block */
    PADDING = 64,
    TEXT_BYTES = DEFLATE_WINDOW + (128 << 10)
};

struct inflater {
    enum {
        AT_BLOCK,
        IN_STORED_BLOCK,
        IN_CODED_BLOCK,
        AFTER_LAST_BLOCK
    } place;
    bool is_last_block;
    size_t stored_left;
    const char *fault; /* reported once the text before it is out */

    struct word_run run;
    const uint8_t *unread; /* the text from here to `run.out` */
    struct block_tables tables;
    uint8_t input[INPUT_BYTES + PADDING];
    /* The first part is never touched. It keeps the address of a match that is too far valid. */
    uint8_t memory[DEFLATE_WINDOW + TEXT_BYTES + OUTPUT_MARGIN];
};

struct inflater *csvjet_inflater_new(void)
{
    struct inflater *self = malloc(sizeof *self); /* too large to clear for each small file */
    if (self) {
        self->tables.are_fixed = false;
        csvjet_inflater_start(self, 0, NULL, 0);
    }
    return self;
}

void csvjet_inflater_start(struct inflater *self, unsigned skipped_bits, const uint8_t *window,
                           size_t window_size)
{
    uint8_t *text = self->memory + DEFLATE_WINDOW;
    if (window_size)
        memmove(text, window, window_size);
    self->place = AT_BLOCK;
    self->fault = NULL;
    self->run = (struct word_run){.tables = &self->tables,
                                  .input = {self->input, skipped_bits, 0},
                                  .text = text,
                                  .out = text + window_size};
    self->unread = self->run.out;
}

static void end_block(struct inflater *self)
{
    self->place = self->is_last_block ? AFTER_LAST_BLOCK : AT_BLOCK;
}

/* Each of these three returns false if it needs more input. */

static bool start_block(struct inflater *self)
{
    struct bit_input input = self->run.input;
    self->is_last_block = take_bits(&input, 1);
    const unsigned type = take_bits(&input, 2);
    const bool is_valid = type == STORED_BLOCK ? take_stored_size(&input, &self->stored_left)
                                               : csvjet_prepare_tables(&self->tables, &input, type);
    if (input.at > input.end)
        return false;
    self->run.input = input;
    self->place = type == STORED_BLOCK ? IN_STORED_BLOCK : IN_CODED_BLOCK;
    self->fault = is_valid ? NULL : "invalid block header";
    return true;
}

static bool copy_stored(struct inflater *self)
{
    struct word_run *run = &self->run;
    const size_t most =
                     MIN((run->input.end - run->input.at) / 8, (size_t)(run->out_limit - run->out)),
                 size = MIN(self->stored_left, most);
    memcpy(run->out, self->input + run->input.at / 8, size);
    run->input.at += 8 * size;
    run->out += size;
    self->stored_left -= size;
    if (!self->stored_left)
        end_block(self);
    return !self->stored_left || run->out == run->out_limit;
}

static bool decode_coded(struct inflater *self)
{
    const enum word_result result = csvjet_words_to_bytes(&self->run);
    if (result == WORD_ENDS_BLOCK)
        end_block(self);
    else if (result)
        self->fault = result == WORD_TOO_FAR ? "invalid distance too far back" : "invalid code";
    return result || self->run.out >= self->run.out_limit;
}

/* Moves the bits that are not used yet to the front, and adds `size` bytes after them. */
static void add_input(struct inflater *self, const uint8_t *bytes, size_t size)
{
    struct bit_input *input = &self->run.input;
    const size_t used = input->at / 8, held = input->end / 8 - used;
    memmove(self->input, self->input + used, held);
    memcpy(self->input + held, bytes, size);
    memset(self->input + held + size, 0, PADDING);
    *input = (struct bit_input){self->input, input->at % 8, 8 * (held + size)};
}

/* Decodes about `wanted` bytes, or what one portion of the input gives. Only when it needs more
 * input does it hold any back, so it never takes what follows the last block. */
static void decode_some(struct inflater *self, struct flow *flow, size_t wanted)
{
    struct word_run *run = &self->run;
    uint8_t *text = self->memory + DEFLATE_WINDOW;
    if (run->out >= text + TEXT_BYTES) {
        memcpy(text, run->out - DEFLATE_WINDOW, DEFLATE_WINDOW);
        self->unread = run->out = text + DEFLATE_WINDOW;
    }
    wanted = MIN(wanted, (size_t)(text + TEXT_BYTES - run->out));
    run->out_limit = run->out + wanted;
    const size_t added = MIN((size_t)(flow->in_end - flow->in),
                             MIN(wanted / 2 + LEAST_INPUT, INPUT_BYTES - LEAST_INPUT));
    add_input(self, flow->in, added);
    flow->in += added;

    while (run->out < run->out_limit && !self->fault && self->place != AFTER_LAST_BLOCK)
        if (!(self->place == AT_BLOCK          ? start_block
              : self->place == IN_STORED_BLOCK ? copy_stored
                                               : decode_coded)(self))
            return;
    const size_t unused = MIN((run->input.end - run->input.at) / 8, added);
    run->input.end -= 8 * unused;
    flow->in -= unused;
}

const char *csvjet_inflater_step(struct inflater *self, struct flow *flow, bool *ended)
{
    for (bool is_starved = false;;) {
        const size_t size = (size_t)MIN(self->run.out - self->unread, flow->out_end - flow->out);
        memcpy(flow->out, self->unread, size);
        self->unread += size;
        flow->out += size;
        const bool is_all_out = self->unread == self->run.out;
        *ended = is_all_out && self->place == AFTER_LAST_BLOCK;
        if (is_all_out && self->fault)
            return self->fault;
        if (*ended || is_starved || flow->out == flow->out_end)
            return NULL;
        decode_some(self, flow, (size_t)(flow->out_end - flow->out));
        is_starved = flow->in == flow->in_end && self->run.out < self->run.out_limit;
    }
}

bool csvjet_inflater_is_at_block(const struct inflater *self, unsigned spare_bits)
{
    return self->place == AT_BLOCK && self->unread == self->run.out &&
           self->run.input.at + spare_bits == self->run.input.end;
}
