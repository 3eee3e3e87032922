#include "profile/spread.h"

enum {
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023
};

#define INFINITE_FLOAT 0x7ff0000000000000

static void find_ends(struct scaled_values *scaled)
{
    /* Two of each, so that the comparisons overlap. */
    const int64_t *values = scaled->values;
    int64_t least = values[0], greatest = least, other_least = least, other_greatest = least;
    for (size_t i = scaled->count % 2; i < scaled->count; i += 2) {
        least = MIN(least, values[i]);
        greatest = MAX(greatest, values[i]);
        other_least = MIN(other_least, values[i + 1]);
        other_greatest = MAX(other_greatest, values[i + 1]);
    }
    scaled->least = MIN(least, other_least);
    scaled->greatest = MAX(greatest, other_greatest);
}

/* Call it before the histogram gets the values. */
static void widen_range(struct value_spread *spread, struct wide least, struct wide greatest)
{
    const bool is_first = !spread->histogram.bin_count;
    if (is_first || compare_wides(least, spread->least) < 0)
        spread->least = least;
    if (is_first || compare_wides(greatest, spread->greatest) > 0)
        spread->greatest = greatest;
}

/* ---- Numbers of 64 bits ---- */

/* The values beyond these are infinite or NaN. For dates and timestamps, the largest count and its
 * negative stand for the infinities. */
static void find_finite_range(const struct profiled_column *column, int64_t *least,
                              int64_t *greatest)
{
    const enum column_kind kind = column->column.kind;
    const bool is_stamp = kind == COLUMN_TIMESTAMP || kind == COLUMN_TIMESTAMP_TZ;
    *greatest = kind == COLUMN_FLOAT  ? INFINITE_FLOAT - 1
                : kind == COLUMN_DATE ? INT32_MAX - 1
                                      : INT64_MAX - is_stamp;
    *least = kind == COLUMN_DATE || is_stamp ? -*greatest : -*greatest - 1;
}

/* Takes them out of the block, and finds the ends of the rest. */
static void count_not_finite(struct value_spread *spread, const struct profiled_column *column,
                             struct scaled_values *scaled, int64_t *values, uint64_t *weights)
{
    int64_t least, greatest;
    find_finite_range(column, &least, &greatest);
    find_ends(scaled);
    if (scaled->least >= least && scaled->greatest <= greatest)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < scaled->count; i++) {
        if (values[i] < least || values[i] > greatest) {
            spread->not_finite += weights ? weights[i] : 1;
            continue;
        }
        if (weights)
            weights[kept] = weights[i];
        values[kept++] = values[i];
    }
    scaled->count = kept;
    if (kept)
        find_ends(scaled);
}

static int exponent_field(int64_t ordered)
{
    const int field = (int)((uint64_t)(ordered ^ ordered >> 63) >> FRACTION_BITS);
    return MAX(field, 1); /* subnormal floats have the scale of the least normal ones */
}

/* The float, in units of the last bit of a float whose exponent field is `largest`; rounded down.
 */
static int64_t scale_float(int64_t ordered, int largest)
{
    const int64_t sign = ordered >> 63, size = ordered ^ sign;
    const int field = exponent_field(ordered);
    /* Taking 1 less than the exponent away leaves the leading 1, which a normal float omits. */
    const int64_t significand = size - ((int64_t)(field - 1) << FRACTION_BITS);
    return floor_shift((significand ^ sign) - sign, largest - field);
}

static void add_numbers(struct value_spread *spread, const struct profiled_column *column,
                        struct value_block *block, uint64_t *weights)
{
    int64_t *values = block->numbers;
    struct scaled_values scaled = {.values = values, .weights = weights, .count = block->count};
    for (size_t i = 0, count = column->form == FORM_FLOAT ? scaled.count : 0; i < count; i++)
        values[i] = ordered_float(values[i]);
    count_not_finite(spread, column, &scaled, values, weights);
    if (!scaled.count)
        return;
    widen_range(spread, wide_of(scaled.least), wide_of(scaled.greatest));
    if (column->form == FORM_FLOAT) {
        const int largest = MAX(exponent_field(scaled.least), exponent_field(scaled.greatest));
        for (size_t i = 0, count = scaled.count; i < count; i++)
            values[i] = scale_float(values[i], largest);
        scaled.least = scale_float(scaled.least, largest);
        scaled.greatest = scale_float(scaled.greatest, largest);
        scaled.shift = largest - EXPONENT_BIAS - FRACTION_BITS;
    }
    csvjet_histogram_add(&spread->histogram, &scaled);
}

/* ---- Numbers of 128 bits ---- */

/* For `bits` from 0 to 64. */
static struct wide shift_down(struct wide value, int bits)
{
    const uint64_t high = (uint64_t)floor_shift((int64_t)value.high, bits);
    return !bits       ? value
           : bits < 64 ? make_wide(value.low >> bits | value.high << (64 - bits), high)
                       : make_wide(value.high, high);
}

static void add_wides(struct value_spread *spread, struct value_block *block,
                      const uint64_t *weights)
{
    struct wide least = make_wide((uint64_t)block->numbers[0], (uint64_t)block->highs[0]);
    struct wide greatest = least;
    for (size_t i = 1; i < block->count; i++) {
        const struct wide value = make_wide((uint64_t)block->numbers[i], (uint64_t)block->highs[i]);
        if (compare_wides(value, least) < 0)
            least = value;
        if (compare_wides(value, greatest) > 0)
            greatest = value;
    }
    widen_range(spread, least, greatest);
    int shift = 0;
    while (!fits_integer(shift_down(least, shift)) || !fits_integer(shift_down(greatest, shift)))
        shift++;
    for (size_t i = 0; shift && i < block->count; i++) {
        const struct wide value = make_wide((uint64_t)block->numbers[i], (uint64_t)block->highs[i]);
        block->numbers[i] = (int64_t)shift_down(value, shift).low;
    }
    const struct scaled_values scaled = {block->numbers,
                                         weights,
                                         block->count,
                                         shift,
                                         (int64_t)shift_down(least, shift).low,
                                         (int64_t)shift_down(greatest, shift).low};
    csvjet_histogram_add(&spread->histogram, &scaled);
}

/* ---- Text ---- */

int csvjet_compare_kept_text(struct cell_text a, struct cell_text b)
{
    const int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static struct cell_text view_of(const struct text *text)
{
    return (struct cell_text){text_string(text), text->size};
}

static bool widen_text_range(struct value_spread *spread, struct cell_text text, bool is_first)
{
    struct text *ends[] = {&spread->least_text, &spread->greatest_text};
    for (int end = 0; end < 2; end++) {
        const int order = csvjet_compare_kept_text(text, view_of(ends[end]));
        if (is_first || (end ? order > 0 : order < 0)) {
            ends[end]->size = 0;
            csvjet_text_append(ends[end], text.data, text.size);
        }
    }
    return !ends[0]->failed && !ends[1]->failed;
}

/* The first eight bytes, or all and then zeros, as a number that sorts as they do. */
static inline uint64_t start_of_text(const char *text, size_t size)
{
    uint64_t word = 0;
    if (size >= 8)
        return __builtin_bswap64(load_unsigned(text, 8, 0));
    if (size >= 4) /* the two halves overlap */
        return __builtin_bswap64(load_unsigned(text, 4, 0) | load_unsigned(text + size - 4, 4, 0)
                                                                 << 8 * (size - 4));
    for (size_t i = 0; i < size; i++)
        word |= (uint64_t)(uint8_t)text[i] << (56 - 8 * i);
    return word;
}

static bool add_texts(struct value_spread *spread, const struct value_block *block,
                      const uint64_t *weights)
{
    uint64_t least = UINT64_MAX, greatest = 0; /* so the block's first text is compared in full */
    for (size_t i = 0; i < block->count; i++) {
        const struct cell_text text = {block->texts[i],
                                       MIN((size_t)block->numbers[i], KEPT_TEXT_MAX)};
        const uint64_t start = start_of_text(text.data, text.size);
        if (start > least && start < greatest)
            continue;
        if (!widen_text_range(spread, text, !i && !spread->histogram.bin_count))
            return false;
        least = start_of_text(spread->least_text.data, spread->least_text.size);
        greatest = start_of_text(spread->greatest_text.data, spread->greatest_text.size);
    }
    struct scaled_values sizes = {
        .values = block->numbers, .weights = weights, .count = block->count};
    find_ends(&sizes);
    csvjet_histogram_add(&spread->histogram, &sizes);
    return true;
}

bool csvjet_spread_add(struct value_spread *spread, const struct profiled_column *column,
                       struct value_block *block, uint64_t *weights)
{
    if (!block->count)
        return true;
    if (column->form == FORM_TEXT)
        return add_texts(spread, block, weights);
    if (column->form == FORM_WIDE)
        add_wides(spread, block, weights);
    else
        add_numbers(spread, column, block, weights);
    return true;
}

bool csvjet_spread_merge(struct value_spread *spread, const struct profiled_column *column,
                         const struct value_spread *other)
{
    spread->not_finite += other->not_finite;
    if (!other->histogram.bin_count)
        return true;
    if (column->form == FORM_TEXT &&
        (!widen_text_range(spread, view_of(&other->least_text), !spread->histogram.bin_count) ||
         !widen_text_range(spread, view_of(&other->greatest_text), false)))
        return false;
    widen_range(spread, other->least, other->greatest);
    csvjet_histogram_merge(&spread->histogram, &other->histogram);
    return true;
}

void csvjet_spread_free(struct value_spread *spread)
{
    csvjet_text_free(&spread->least_text);
    csvjet_text_free(&spread->greatest_text);
}
