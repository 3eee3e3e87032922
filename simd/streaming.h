/* Stores that go past the cache, for results that are far larger than it. An ordinary store first
 * reads the line that it is about to overwrite, which is a third of a copy's traffic to memory. */
#ifndef CSVJET_SIMD_STREAMING_H
#define CSVJET_SIMD_STREAMING_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint64_t word_pair __attribute__((vector_size(16)));

/* The bytes from `to` up to an address that stream_pair takes. */
static inline size_t bytes_before_pair(const void *to)
{
    return -(uintptr_t)to % sizeof(word_pair);
}

static inline void stream_pair(void *to, word_pair pair)
{
#ifdef __SSE2__
    _mm_stream_si128(to, (__m128i)pair);
#else
    memcpy(to, &pair, sizeof pair);
#endif
}

/* Other threads may not see what was streamed until this has been called. */
static inline void end_streaming(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}

static inline void stream_bytes(uint8_t *to, const uint8_t *from, size_t size)
{
    enum {
        LINE = 64,
        AHEAD = 16 * LINE
    };
    const size_t before_line = -(uintptr_t)to % LINE;
    size_t done = before_line < size ? before_line : size;
    memcpy(to, from, done);
    for (; done + LINE <= size; done += LINE) {
        __builtin_prefetch(from + (done + AHEAD < size ? done + AHEAD : done));
#pragma GCC unroll 4
        for (size_t i = 0; i < LINE; i += sizeof(word_pair)) {
            word_pair pair;
            memcpy(&pair, from + done + i, sizeof pair);
            stream_pair(to + done + i, pair);
        }
    }
    memcpy(to + done, from + done, size - done);
}

#endif
