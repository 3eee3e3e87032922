/* The host may have changed the rounding mode, or turned on floating-point traps. */
#ifndef CSVJET_BASE_FLOAT_MODE_H
#define CSVJET_BASE_FLOAT_MODE_H

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum {
    NEAREST_WITHOUT_TRAPS = 0x1f80
};

/* Returns the mode to go back to. */
static inline unsigned swap_float_mode(unsigned mode)
{
#ifdef __x86_64__
    unsigned previous = _mm_getcsr();
    _mm_setcsr(mode);
    return previous;
#else
    return mode;
#endif
}

#endif
