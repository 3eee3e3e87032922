/* Sorts pairs of every shape through the public call, and checks the order and that each value
 * still has its key. It needs no Check, so it suits a GPU machine and Oclgrind. Usage: pairs [COUNT
 * [SETTING VALUE]...]; with no arguments, the CPU and then OpenCL. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/generate_random.h"
#include "csvjet.h"
#include "tests/sort/opencl.h"

enum shape {
    UNIFORM,
    FEW_BITS_SET, /* the skew of Stehle and Jacobsen */
    ALL_EQUAL,
    FOUR_VALUES,
    ASCENDING,
    DESCENDING,
    ANY_MAGNITUDE,
    ONE_BIT_CLEAR, /* the highest key is frequent */
    CLUSTERS,      /* some bins span a wide gap, so their keys crowd into one cell */
    REPEATS,       /* each key occurs too rarely for a bin of its own before the second pass */
    SHAPES
};

struct format {
    enum csvjet_key_type type;
    size_t key_size, value_size;
};

/* pocl takes seconds to build the program for each pair of sizes. So on a device, `make check`
 * gives 32-bit keys the largest values, and 64-bit keys none, as the sorter does. */
static bool has_two_formats;

union item {
    uint64_t u64;
    int64_t i64;
    double f64;
    uint32_t u32;
    int32_t i32;
    float f32;
};

static struct rng rng;
static csvjet_error error;

static uint64_t make_key(enum shape shape, size_t index, size_t count, unsigned bits)
{
    const uint64_t a = random_bits(&rng), b = random_bits(&rng), c = random_bits(&rng);
    const uint64_t keys[SHAPES] = {[UNIFORM] = a,
                                   [FEW_BITS_SET] =
                                       a & b & c & (a >> 7 ^ b << 9) & (b >> 3 ^ c << 5),
                                   [ALL_EQUAL] = 0x8123456789abcdef,
                                   [FOUR_VALUES] = a % 4 * 0x9e3779b97f4a7c15,
                                   [ASCENDING] = index,
                                   [DESCENDING] = count / 2 - index,
                                   [ANY_MAGNITUDE] = a >> b % bits >> (64 - bits),
                                   [ONE_BIT_CLEAR] = ~(b % 2 << a % bits),
                                   [CLUSTERS] = (a % 5 << (bits - 3)) + b % 3000,
                                   [REPEATS] = a % (count / 1500 + 1) * 0x9e3779b97f4a7c15};
    return keys[shape];
}

static union item item_at(const uint8_t *items, size_t size, size_t index)
{
    union item item = {0};
    memcpy(&item, items + size * index, size);
    return item;
}

static bool floats_in_order(double a, double b)
{
    return isnan(b) || a < b || (a == b && (signbit(a) || !signbit(b)));
}

static bool in_order(enum csvjet_key_type type, union item a, union item b)
{
    return type == CSVJET_KEY_FLOAT64   ? floats_in_order(a.f64, b.f64)
           : type == CSVJET_KEY_FLOAT32 ? floats_in_order(a.f32, b.f32)
           : type == CSVJET_KEY_INT64   ? a.i64 <= b.i64
           : type == CSVJET_KEY_INT32   ? a.i32 <= b.i32
                                        : a.u64 <= b.u64;
}

/* A value is its pair's first position, in each half if it has two. */
static const char *fault_in_sorting(const csvjet_options *options, struct format format,
                                    enum shape shape, size_t count, uint8_t *memory)
{
    const size_t size = format.key_size;
    uint8_t *keys = memory, *values = keys + 8 * count, *original = values + 8 * count,
            *is_seen = memset(original + 8 * count, 0, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(keys + size * i, &(uint64_t){make_key(shape, i, count, 8 * size)}, size);
        memcpy(values + format.value_size * i, &(uint64_t){i | (uint64_t)i << 32},
               format.value_size);
    }
    memcpy(original, keys, size * count);
    if (csvjet_sort_pairs(keys, format.type, values, format.value_size, count, options, &error))
        return error.message;
    uint64_t balance = 0;
    for (size_t i = 0; i < count; i++) {
        const union item key = item_at(keys, size, i),
                         value = item_at(values, format.value_size, i);
        if (i && !in_order(format.type, item_at(keys, size, i - 1), key))
            return "the keys are out of order";
        balance += random_bits(&(struct rng){key.u64}) -
                   random_bits(&(struct rng){item_at(original, size, i).u64});
        if (!format.value_size)
            continue;
        if (value.u32 >= count || is_seen[value.u32]++ ||
            (format.value_size == 8 && value.u64 >> 32 != value.u32))
            return "a value is lost";
        if (item_at(original, size, value.u32).u64 != key.u64)
            return "a value has another's key";
    }
    return balance ? "a key is lost" : NULL;
}

/* Each shape from `first` on gets both key sizes, and the types and value sizes take turns. */
static bool sorts_shapes(const csvjet_options *options, size_t count, enum shape first)
{
    static size_t turn;
    uint8_t *memory = malloc(25 * count + 1);
    const char *fault = memory ? NULL : "out of memory";
    turn++;
    for (size_t i = 2 * (size_t)first; !fault && i < 2 * SHAPES; i++) {
        const size_t is_wide = i % 2, key_size = is_wide ? 8 : 4,
                     value_size = has_two_formats ? (is_wide ? 0 : 8) : (i / 6 + turn) % 3 * 4;
        const struct format format = {(is_wide ? CSVJET_KEY_UINT64 : CSVJET_KEY_UINT32) +
                                          (i / 2 + turn) % 3,
                                      key_size, value_size};
        fault = fault_in_sorting(options, format, (enum shape)(i / 2), count, memory);
        if (fault)
            printf("%zu keys of type %d and shape %zu: %s\n", count, format.type, i / 2, fault);
    }
    free(memory);
    return !fault;
}

static bool sorts_every_shape(const csvjet_options *options, size_t count)
{
    return sorts_shapes(options, count, UNIFORM);
}

static bool set(csvjet_options *options, const char *key, const char *value)
{
    if (!csvjet_options_set(options, key, value, &error))
        return true;
    puts(error.message);
    return false;
}

/* Around the sizes of an insertion sort, a device's tile and strip, and a thread's share. */
static bool sorts_every_count(const csvjet_options *options)
{
    static const size_t counts[] = {0, 1, 2, 24, 25, 300, 4095, 4096, 4097, 16385, 20011, 70001};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (!sorts_every_shape(options, counts[i]))
            return false;
    return true;
}

static bool sorts_on_each_backend(csvjet_options *options, csvjet_context *context)
{
    if (!set(options, "threads", "3") || !sorts_every_count(options))
        return false;
    if (!tests_opencl(context))
        return true;
    has_two_formats = true;
    /* More than 256 tiles, for a second pass. Then an odd and an even number of merges, the latter
     * with runs that cross a thread's slice. */
    return set(options, "backend", "opencl") && sorts_every_count(options) &&
           sorts_shapes(options, 1200000, CLUSTERS) && set(options, "chunk-size", "60000") &&
           sorts_every_shape(options, 9001) && set(options, "chunk-size", "300000") &&
           sorts_every_shape(options, 70001);
}

int main(int count, char **arguments)
{
    csvjet_context *context = csvjet_context_new();
    csvjet_options *options = csvjet_options_new();
    bool passes = context && options;
    if (passes)
        csvjet_options_set_context(options, context);
    for (int i = 2; passes && i + 1 < count; i += 2)
        passes = set(options, arguments[i], arguments[i + 1]);
    passes = passes && (count > 1 ? sorts_every_shape(options, strtoull(arguments[1], NULL, 10))
                                  : sorts_on_each_backend(options, context));
    csvjet_options_free(options);
    csvjet_context_free(context);
    return !passes;
}
