/* A matrix is written a tile of rows at a time, column by column, so that the lines being filled
 * stay in the cache. The processor's own conversions take a column's run of values where they are
 * sure to be right. Any other run goes through the kernel's exact arithmetic. */
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/float_mode.h"
#include "device/dense/dense.h"
#include "device/dense/exact.h"
#include "device/dense/matrix_rules.h"

enum {
    /* A column writes to one cache line in each row of the tile, and these all fit in L1. */
    TILE_ROWS = 256
};

/* A double holds every whole number up to this. */
#define LARGEST_EXACT ((uint64_t)1 << 53)

struct dense_source {
    struct matrix_column stored;
    size_t index;
    atomic_size_t first_misfit; /* SIZE_MAX for none */
};

struct dense_matrix {
    const struct segment *segments;
    const struct dtype *dtype;
    struct dense_source *sources;
    size_t count;
    struct block *out;
};

/* The values of one column in one tile, and where their elements go. */
struct value_run {
    const struct matrix_column *stored;
    const uint8_t *values, *validity;
    size_t first, count;
    uint8_t *to;
    size_t stride; /* in elements */
};

/* These copy the run's members, which for all the compiler knows each store could change. */
#define LOAD(into, type)                                                                           \
    for (size_t i = 0, first = run->first, count = run->count; i < count; i++)                     \
    (into)[i] = ((const type *)run->values)[first + i]

#define STORE(from, type)                                                                          \
    do {                                                                                           \
        const struct value_run own = *run;                                                         \
        for (size_t i = 0; i < own.count; i++)                                                     \
            ((type *)own.to)[i * own.stride] = (type)(from)[i];                                    \
    } while (0)

/* False for a column that int64 may not hold. */
static bool load_integers(int64_t *integers, const struct value_run *run)
{
    const uint32_t width = run->stored->width, stored_as = run->stored->stored_as;
    if (stored_as == AS_BITS)
        for (size_t i = 0; i < run->count; i++)
            integers[i] = is_bit_set(run->values, run->first + i);
    else if (stored_as == AS_SIGNED && width == sizeof(int64_t))
        LOAD(integers, int64_t);
    else if (stored_as == AS_SIGNED && width == sizeof(int32_t))
        LOAD(integers, int32_t);
    else if (stored_as == AS_SIGNED && width == sizeof(int16_t))
        LOAD(integers, int16_t);
    else if (stored_as == AS_SIGNED)
        LOAD(integers, int8_t); /* NOLINT(bugprone-signed-char-misuse): it is a number */
    else if (stored_as == AS_UNSIGNED && width == sizeof(uint32_t))
        LOAD(integers, uint32_t);
    else if (stored_as == AS_UNSIGNED && width == sizeof(uint16_t))
        LOAD(integers, uint16_t);
    else if (stored_as == AS_UNSIGNED && width == sizeof(uint8_t))
        LOAD(integers, uint8_t);
    else
        return false;
    return true;
}

static bool store_integers(const int64_t *integers, const struct value_run *run,
                           const struct dtype *dtype)
{
    if (dtype->fraction_bits && dtype->width == sizeof(float))
        STORE(integers, float);
    else if (dtype->fraction_bits)
        STORE(integers, double);
    else if (dtype->width == sizeof(int64_t))
        STORE(integers, int64_t);
    else if (dtype->width == sizeof(int32_t))
        STORE(integers, int32_t);
    else
        STORE(integers, uint8_t);
    /* Each range has a power of two of values, so one outside it leaves a higher bit set. */
    uint64_t bits = 0;
    for (size_t i = 0; !dtype->fraction_bits && i < run->count; i++)
        bits |= (uint64_t)integers[i] + dtype->most_negative;
    return bits <= dtype->most_negative + dtype->most_positive;
}

/* The quotient of two exact doubles is the nearest double. Rounding that again gives the nearest
 * float too, unless the first rounding has landed halfway between two floats. */
static bool load_decimals(double *reals, const struct value_run *run, bool is_rounded_again)
{
    const uint64_t unit = run->stored->unit_low, halfway = (uint64_t)1 << (52 - 23 - 1);
    bool is_sure = !run->stored->unit_high && unit <= LARGEST_EXACT;
    for (size_t i = 0; i < run->count; i++) {
        int64_t halves[2];
        uint64_t bits;
        memcpy(halves, run->values + (run->first + i) * sizeof halves, sizeof halves);
        reals[i] = (double)halves[0] / (double)unit;
        memcpy(&bits, &reals[i], sizeof bits);
        is_sure &= halves[1] == -(halves[0] < 0) &&
                   (uint64_t)halves[0] + LARGEST_EXACT <= 2 * LARGEST_EXACT &&
                   !(is_rounded_again && bits % (2 * halfway) == halfway);
    }
    return is_sure;
}

static bool convert_reals(const struct value_run *run, const struct dtype *dtype)
{
    double reals[TILE_ROWS];
    const bool is_single = dtype->width == sizeof(float);
    if (run->stored->stored_as == AS_FLOAT && run->stored->width == sizeof(double))
        LOAD(reals, double);
    else if (run->stored->stored_as == AS_FLOAT)
        LOAD(reals, float);
    else if (run->stored->stored_as != AS_DECIMAL || !load_decimals(reals, run, is_single))
        return false;
    if (!is_single) {
        STORE(reals, double);
        return true;
    }
    bool are_finite = true;
    for (size_t i = 0; i < run->count; i++) {
        const float element = (float)reals[i];
        ((float *)run->to)[i * run->stride] = element;
        are_finite &= !isinf(element);
    }
    return are_finite;
}

/* False if the run must be converted exactly instead. The elements of nulls are unspecified. */
static bool convert_quickly(const struct value_run *run, const struct dtype *dtype)
{
    int64_t integers[TILE_ROWS];
    if (dtype->width == sizeof(uint16_t)) /* C has no such floats */
        return false;
    if (load_integers(integers, run))
        return store_integers(integers, run, dtype);
    return dtype->fraction_bits && convert_reals(run, dtype);
}

static struct float_format format_of(const struct dtype *dtype)
{
    return format_of_element(dtype->width, dtype->fraction_bits);
}

static inline void store_element(const struct value_run *run, size_t width, size_t row,
                                 uint64_t bits)
{
    const size_t at = (row - run->first) * run->stride;
    if (width == sizeof(uint16_t))
        ((uint16_t *)run->to)[at] = (uint16_t)bits;
    else if (width == sizeof(uint32_t))
        memcpy(run->to + at * width, &(uint32_t){(uint32_t)bits}, sizeof(uint32_t));
    else if (width == sizeof(uint64_t))
        memcpy(run->to + at * width, &bits, sizeof bits);
    else
        run->to[at] = (uint8_t)bits;
}

/* Returns the first row whose value does not fit, or SIZE_MAX. */
static size_t convert_exactly(const struct value_run *run, const struct dtype *dtype)
{
    const struct dtype own = *dtype; /* which no store can change, so it stays in registers */
    const struct matrix_column stored = *run->stored;
    for (size_t row = run->first; row < run->first + run->count; row++) {
        if (!is_bit_set(run->validity, row))
            continue;
        const struct exact_value value =
            exact_value_at(&stored, run->values, row, own.fraction_bits);
        uint64_t bits;
        if (own.fraction_bits
                ? !float_element(format_of(&own), value, &bits)
                : !integer_element(own.most_negative, own.most_positive, value, &bits))
            return row;
        store_element(run, own.width, row, bits);
    }
    return SIZE_MAX;
}

static void note_misfit(struct dense_source *source, size_t row)
{
    size_t known = atomic_load(&source->first_misfit);
    while (row < known && !atomic_compare_exchange_weak(&source->first_misfit, &known, row))
        continue;
}

static void fill_tile(const struct dense_matrix *matrix, const struct segment *tile)
{
    const struct dtype *dtype = matrix->dtype;
    const size_t end = tile->first + tile->count;
    for (size_t i = 0; i < matrix->count; i++) {
        struct dense_source *source = &matrix->sources[i];
        const struct value_run run = {&source->stored,
                                      segment_buffer(tile, source->index, 1),
                                      segment_validity(tile, source->index),
                                      tile->first,
                                      tile->count,
                                      matrix->out->data +
                                          (tile->position * matrix->count + i) * dtype->width,
                                      matrix->count};
        const size_t misfit =
            convert_quickly(&run, dtype) ? SIZE_MAX : convert_exactly(&run, dtype);
        if (misfit != SIZE_MAX)
            note_misfit(source, tile->position + misfit - tile->first);
        if (!run.validity || !dtype->fraction_bits) /* integers were admitted without nulls */
            continue;
        for (size_t row = tile->first; (row = csvjet_next_clear_bit(run.validity, row, end)) < end;
             row++)
            store_element(&run, dtype->width, row, nan_of(format_of(dtype)));
    }
}

static void fill_segment(void *state, size_t index)
{
    const struct dense_matrix *matrix = state;
    const struct segment *segment = &matrix->segments[index];
    const unsigned mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    for (size_t done = 0; done < segment->count; done += TILE_ROWS)
        fill_tile(matrix, &(struct segment){segment->batch, segment->first + done,
                                            MIN(segment->count - done, TILE_ROWS),
                                            segment->position + done});
    swap_float_mode(mode);
}

static int fill_matrix(struct dense_matrix *matrix, const struct dense_table *table,
                       const size_t *columns, csvjet_error *error)
{
    struct ArrowSchema **fields = table->schema->children;
    TRY(check_matrix_columns(matrix->count, error));
    for (size_t i = 0; i < matrix->count; i++) {
        matrix->sources[i].index = columns[i];
        atomic_init(&matrix->sources[i].first_misfit, SIZE_MAX);
        TRY(csvjet_matrix_admit(&matrix->sources[i].stored, fields[columns[i]],
                                csvjet_dense_nulls(table, columns[i]), matrix->dtype, error));
    }
    const size_t row_bytes = matrix->count * matrix->dtype->width;
    if (table->rows > SIZE_MAX / 2 / row_bytes)
        return fail_memory(error);
    TRY(csvjet_dense_fill(table, table->rows * row_bytes, matrix->out, fill_segment, matrix,
                          error));
    for (size_t i = 0; i < matrix->count; i++) {
        const size_t misfit = atomic_load(&matrix->sources[i].first_misfit);
        if (misfit != SIZE_MAX) {
            csvjet_block_free(matrix->out);
            return csvjet_matrix_misfit(fields[columns[i]], misfit, false, matrix->dtype, error);
        }
    }
    return 0;
}

int csvjet_dense_matrix(const struct dense_table *table, const size_t *columns, size_t count,
                        const char *dtype, struct block *out, csvjet_error *error)
{
    struct dense_matrix matrix = {table->segments, .count = count, .out = out};
    TRY(csvjet_matrix_dtype(&matrix.dtype, dtype, error));
    matrix.sources = calloc(count + 1, sizeof *matrix.sources);
    const int status =
        matrix.sources ? fill_matrix(&matrix, table, columns, error) : fail_memory(error);
    free(matrix.sources);
    return status;
}
