/* The kernel's conversions to a matrix's elements, compiled as C, so that the host has the same
 * answers. These are the words of OpenCL C that they use. */
#ifndef CSVJET_DEVICE_DENSE_EXACT_H
#define CSVJET_DEVICE_DENSE_EXACT_H

#include "base/text.h"
#include "cl/matrix/layout.h"

#define ulong uint64_t
#define uint uint32_t
#define INLINE static inline
#define max MAX
#define min MIN

static inline uint64_t clz(uint64_t value)
{
    return value ? (uint64_t)leading_zeros(value) : 64;
}

static inline uint64_t low_bits(uint32_t count)
{
    return count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

#include "cl/narrow.cl"
/* This one uses the other. */
#include "cl/matrix/exact.cl"

#endif
