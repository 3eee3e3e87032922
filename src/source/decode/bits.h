/* What the inner loops of csvjet's own decoders share. */
#ifndef CSVJET_SOURCE_DECODE_BITS_H
#define CSVJET_SOURCE_DECODE_BITS_H

#include <string.h>

#include "base/text.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Defines `name` as the inline function `name##_inline`, which takes one pointer. On x86-64 that is
 * compiled a second time for processors with AVX2 and BMI2, whose shifts are much cheaper. */
#ifdef __x86_64__
#define DEFINE_FOR_EACH_PROCESSOR(result, name, pointer)                                           \
    __attribute__((target("avx2,bmi,bmi2"), noinline)) static result name##_avx2(pointer argument) \
    {                                                                                              \
        return name##_inline(argument);                                                            \
    }                                                                                              \
    static result name(pointer argument)                                                           \
    {                                                                                              \
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&                  \
                       __builtin_cpu_supports("bmi2")                                              \
                   ? name##_avx2(argument)                                                         \
                   : name##_inline(argument);                                                      \
    }
#else
#define DEFINE_FOR_EACH_PROCESSOR(result, name, pointer)                                           \
    static result name(pointer argument)                                                           \
    {                                                                                              \
        return name##_inline(argument);                                                            \
    }
#endif

/* Eight bytes, of which the first is lowest. */
static inline uint64_t load_bits(const uint8_t *bytes)
{
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bits = __builtin_bswap64(bits);
#endif
    return bits;
}

/* The same for up to eight, and reads no others. */
static inline uint64_t little_endian(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    while (size)
        value = value << 8 | bytes[--size];
    return value;
}

static inline uint64_t low_bits(uint64_t bits, unsigned count)
{
    return bits & (((uint64_t)1 << count) - 1);
}

/* The place of the highest set bit, of which there must be one. */
static inline unsigned highest_bit(uint32_t value)
{
    return 31 - (unsigned)__builtin_clz(value);
}

/* Bits that are packed from the low end of each byte. At least 32 readable bytes follow `end`. */
struct bit_input {
    const uint8_t *bytes;
    size_t at, end; /* in bits */
};

/* The next 57 bits or more. */
static inline uint64_t peek_bits(const struct bit_input *input)
{
    return load_bits(input->bytes + input->at / 8) >> input->at % 8;
}

static inline unsigned take_bits(struct bit_input *input, unsigned count)
{
    const uint64_t bits = peek_bits(input);
    input->at += count;
    return (unsigned)low_bits(bits, count);
}

enum {
    /* Copies move this many bytes at once, and may read and write that far past their ends. */
    COPY_BYTES = 32
};

/* Reads them all before it writes any. */
ALWAYS_INLINE void copy_vector(uint8_t *to, const uint8_t *from)
{
    typedef uint8_t vector __attribute__((vector_size(COPY_BYTES), aligned(1), may_alias));
    const vector bytes = *(const vector *)from;
    *(vector *)to = bytes;
}

/* Copies the text that starts `distance` before `out`. A match longer than its distance repeats
 * itself, so each of the first copies doubles the repeats, until they are a vector long. */
ALWAYS_INLINE void copy_match(uint8_t *out, size_t distance, size_t length)
{
    const uint8_t *const end = out + length;
    for (; distance < COPY_BYTES && out < end; out += distance, distance *= 2)
        copy_vector(out, out - distance);
    for (; out < end; out += COPY_BYTES)
        copy_vector(out, out - distance);
}

#endif
