#include "python/native/pandas/gather.h"

#include <stdlib.h>
#include <string.h>

#include "base/crew.h"
#include "base/float_mode.h"
#include "device/dense/dense.h"
#include "load/context.h"
#include "simd/streaming.h"

enum {
    /* Starting a thread costs as much as copying a good part of this many. */
    VALUES_FOR_A_THREAD = 1 << 17,
    ROWS_AHEAD = 128 /* that are asked for from memory */
};

typedef uint32_t offset_pair __attribute__((vector_size(8)));
typedef double float_pair __attribute__((vector_size(16)));

#define NAN_BITS 0x7ff8000000000000

struct gathering {
    struct dense_table table;
    struct gathered_column *columns;
    size_t column_count;
    size_t *text_starts; /* by column, then segment */
};

static enum array_form form_of(const struct ArrowSchema *column)
{
    static const char formats[] = "lLgbui";
    const char *found = column->format[1] ? NULL : strchr(formats, column->format[0]);
    return found ? (enum array_form)(found - formats) : FORM_OTHER;
}

void csvjet_python_survey(const struct held_table *table, struct gathered_column *columns)
{
    const struct ArrowSchema *schema = csvjet_python_table_schema(table);
    for (int64_t i = 0; i < schema->n_children; i++)
        columns[i].form = form_of(schema->children[i]);
    const struct ArrowArray *batch;
    for (size_t number = 0; (batch = csvjet_python_table_batch(table, number)); number++) {
        for (int64_t i = 0; batch->length && i < batch->n_children; i++) {
            const int32_t *offsets = batch->children[i]->buffers[1];
            columns[i].nulls += (uint64_t)batch->children[i]->null_count;
            if (columns[i].form == FORM_TEXT)
                columns[i].text_size += (uint64_t)(offsets[batch->length] - offsets[0]);
        }
    }
}

/* Adding an integer of up to 51 bits to the bits of 1.5 * 2^52 gives the double that is their sum.
 * `faults` gets bits where an integer was larger. */
static inline word_pair as_floats(word_pair integers, word_pair *faults)
{
    const word_pair sum = integers + 0x4338000000000000;
    *faults |= (sum ^ 0x4330000000000000) >> 52;
    return (word_pair)((float_pair)sum - 0x1.8p52);
}

static inline word_pair as_they_are(word_pair floats, word_pair *faults)
{
    *faults |= ~(word_pair)((float_pair)floats <= __builtin_inf()); /* only NaN is not */
    return floats;
}

/* Copies eight rows at a time from `first` on, with no branch on which of them are null. Returns
 * the row after them, or `first` if some need a closer look. */
static inline size_t copy_eights(uint64_t *to, const uint64_t *from, const uint8_t *validity,
                                 size_t first, size_t count, bool are_integers)
{
    static const word_pair kept[4] = {
        {0, 0}, {UINT64_MAX, 0}, {0, UINT64_MAX}, {UINT64_MAX, UINT64_MAX}};
    word_pair faults = {0};
    size_t row = first;
    for (; row + 8 <= count; row += 8) {
        const unsigned valid =
            validity ? (unsigned)(validity[row / 8] | validity[(row + 7) / 8] << 8) >> row % 8
                     : 0xff;
        __builtin_prefetch(from + MIN(row + ROWS_AHEAD, count));
#pragma GCC unroll 4
        for (size_t i = 0; i < 8; i += 2) {
            const word_pair mask = kept[valid >> i & 3];
            word_pair pair;
            memcpy(&pair, from + row + i, sizeof pair);
            pair =
                are_integers ? as_floats(pair & mask, &faults) : as_they_are(pair & mask, &faults);
            stream_pair(to + row + i, pair | (~mask & NAN_BITS));
        }
    }
    return faults[0] | faults[1] ? first : row;
}

/* The rows from `row` up to `end`, one by one. This and the next return whether one was odd. */
static bool copy_singly(uint64_t *to, const uint64_t *from, const uint8_t *validity, size_t row,
                        size_t end, bool are_integers)
{
    bool is_odd = false;
    for (; row < end; row++) {
        double value;
        memcpy(&value, from + row, sizeof value);
        if (!is_bit_set(validity, row)) {
            value = __builtin_nan("");
        } else if (are_integers) {
            value = (double)(int64_t)from[row];
            is_odd |= value == 0x1p63 || (int64_t)value != (int64_t)from[row];
        } else {
            is_odd |= __builtin_isnan(value);
        }
        memcpy(to + row, &value, sizeof value);
    }
    return is_odd;
}

static bool copy_floats(const struct gathered_column *column, const struct segment *segment,
                        size_t index)
{
    const uint64_t *from = (const uint64_t *)segment_buffer(segment, index, 1) + segment->first;
    const uint8_t *validity = segment_validity(segment, index);
    uint64_t *to = (uint64_t *)column->values + segment->position;
    validity = validity ? validity + segment->first / 8 : NULL; /* segments start on whole bytes */
    const bool are_integers = column->form == FORM_INT64_AS_FLOAT64;
    const size_t count = segment->count, first = MIN(bytes_before_pair(to) / sizeof *to, count);
    const size_t row = are_integers ? copy_eights(to, from, validity, first, count, true)
                                    : copy_eights(to, from, validity, first, count, false);
    const bool is_odd = copy_singly(to, from, validity, 0, first, are_integers);
    return copy_singly(to, from, validity, row, count, are_integers) || is_odd;
}

/* The segment's text goes to `start`, and the end of each row to its offset. */
static void copy_text(const struct gathered_column *column, const struct segment *segment,
                      size_t index, size_t start)
{
    const uint32_t *ends = (const uint32_t *)segment_buffer(segment, index, 1) + segment->first + 1;
    uint64_t *to = (uint64_t *)column->values + segment->position + 1;
    const uint64_t shift = start - ends[-1];
    const size_t count = segment->count;
    size_t row = 0;
    if (count && bytes_before_pair(to))
        to[row++] = ends[0] + shift;
    for (; row + 2 <= count; row += 2) {
        offset_pair pair;
        memcpy(&pair, ends + row, sizeof pair);
        stream_pair(to + row, __builtin_convertvector(pair, word_pair) + shift);
    }
    if (row < count)
        to[row] = ends[row] + shift;
    const struct cursor text = csvjet_segment_text(segment, index);
    if (cursor_size(text))
        stream_bytes(column->text + start, text.at, cursor_size(text));
}

static void mark_missing(uint8_t *missing, const struct segment *segment, size_t index)
{
    csvjet_spread_bitmap(missing, segment_validity(segment, index), segment->first, segment->count);
    size_t row = 0;
    for (word_pair pair; row + sizeof pair <= segment->count; row += sizeof pair) {
        memcpy(&pair, missing + row, sizeof pair);
        pair ^= 0x0101010101010101;
        memcpy(missing + row, &pair, sizeof pair);
    }
    for (; row < segment->count; row++)
        missing[row] ^= 1;
}

/* A segment has a few kilobytes of each column, too few for the processor to foresee them. */
static void prefetch_column(const struct segment *segment, size_t index)
{
    const struct ArrowArray *child = segment->batch->children[index];
    const size_t line = 64;
    for (int64_t buffer = 0; buffer < child->n_buffers && !segment->first; buffer++) {
        const uintptr_t start = (uintptr_t)child->buffers[buffer];
        const size_t size = !start ? 0 : buffer ? ROWS_AHEAD * sizeof(uint64_t) : 2 * line;
        for (size_t done = 0; done < size; done += line)
            __builtin_prefetch(
                (const void *)(start + done)); /* NOLINT(performance-no-int-to-ptr) */
    }
}

static void gather_segment(void *state, size_t number)
{
    const struct gathering *gathering = state;
    const struct segment *segment = &gathering->table.segments[number];
    const unsigned mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    for (size_t i = 0; i < gathering->column_count; i++) {
        struct gathered_column *column = &gathering->columns[i];
        uint8_t *to = column->values;
        if (i + 1 < gathering->column_count)
            prefetch_column(segment, i + 1);
        if (!to)
            continue;
        const uint8_t *from = segment_buffer(segment, i, 1);
        const size_t width = column->form == FORM_CODES ? sizeof(int32_t) : sizeof(int64_t);
        if (column->missing)
            mark_missing(column->missing + segment->position, segment, i);
        if (column->form == FORM_TEXT)
            copy_text(column, segment, i,
                      gathering->text_starts[i * gathering->table.segment_count + number]);
        else if (column->form == FORM_BOOL)
            csvjet_spread_bitmap(to + segment->position, from, segment->first, segment->count);
        else if (column->form != FORM_FLOAT64 && column->form != FORM_INT64_AS_FLOAT64)
            stream_bytes(to + segment->position * width, from + segment->first * width,
                         segment->count * width);
        else if (copy_floats(column, segment, i))
            column->has_odd_value = true;
    }
    swap_float_mode(mode);
    end_streaming();
}

static int place_text(struct gathering *gathering, csvjet_error *error)
{
    const size_t segments = gathering->table.segment_count;
    gathering->text_starts = malloc((gathering->column_count * segments + 1) * sizeof(size_t));
    if (!gathering->text_starts)
        return fail_memory(error);
    for (size_t i = 0; i < gathering->column_count; i++) {
        if (gathering->columns[i].form != FORM_TEXT || !gathering->columns[i].values)
            continue;
        memset(gathering->columns[i].values, 0, sizeof(int64_t));
        for (size_t number = 0, start = 0; number < segments; number++) {
            const struct cursor text = csvjet_segment_text(&gathering->table.segments[number], i);
            gathering->text_starts[i * segments + number] = start;
            start += (size_t)(text.end - text.at);
        }
    }
    return 0;
}

int csvjet_python_gather(const struct held_table *table, size_t threads,
                         struct gathered_column *columns, csvjet_error *error)
{
    struct gathering gathering = {
        .columns = columns, .column_count = (size_t)csvjet_python_table_schema(table)->n_children};
    int status = 0;
    const struct ArrowArray *batch;
    for (size_t i = 0; !status && (batch = csvjet_python_table_batch(table, i)); i++)
        status = csvjet_dense_add(&gathering.table, batch, error);
    if (!status)
        status = place_text(&gathering, error);
    if (!status) {
        const size_t worth =
            gathering.table.rows * gathering.column_count / VALUES_FOR_A_THREAD + 1;
        struct crew crew;
        csvjet_crew_init(&crew, worth > 1 ? MIN(threads, MOST_THREADS) : 1, NULL, NULL);
        crew.size = MIN(crew.size, worth);
        status = csvjet_crew_for_each(&crew, gathering.table.segment_count, gather_segment,
                                      &gathering, error);
        csvjet_crew_stop(&crew);
    }
    free(gathering.text_starts);
    free(gathering.table.segments);
    return status;
}

void csvjet_python_take_block(const csvjet_context *context, size_t size, struct block *block)
{
    *block = csvjet_pool_take(context->pool, size);
}

void csvjet_python_free_block(struct block *block)
{
    csvjet_block_free(block);
}
