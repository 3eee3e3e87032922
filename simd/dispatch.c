#include "options/settings.h"
#include "simd/stages.h"

#ifdef __x86_64__
/* __builtin_cpu_supports also checks that the system saves the wide registers. */
#define HAS(feature) __builtin_cpu_supports(feature)

static const struct stages *vector_stages(unsigned isa)
{
    bool sse42 = HAS("sse4.2") && HAS("popcnt");
    bool avx2 = sse42 && HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("pclmul");
    /* Chips without VBMI2 lack the byte compress that makes this level pay, and slow their clocks
     * for wide vectors. */
    bool avx512 = avx2 && HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") &&
                  HAS("avx512vbmi") && HAS("avx512vbmi2");
    return isa == ISA_AVX512 && avx512 ? &csvjet_stages_avx512
           : isa == ISA_AVX2 && avx2   ? &csvjet_stages_avx2
           : isa == ISA_SSE42 && sse42 ? &csvjet_stages_sse42
                                       : NULL;
}
#elif defined __aarch64__
static const struct stages *vector_stages(unsigned isa)
{
    return isa == ISA_NEON ? &csvjet_stages_neon : NULL;
}
#else
static const struct stages *vector_stages(unsigned isa)
{
    (void)isa;
    return NULL;
}
#endif

const struct stages *csvjet_stages(unsigned isa)
{
    if (isa == ISA_BEST) {
        do
            isa--;
        while (isa != ISA_SCALAR && !vector_stages(isa));
    }
    return isa == ISA_SCALAR ? &csvjet_stages_scalar : vector_stages(isa);
}

bool csvjet_thins_quickly(const struct stages *stages)
{
#ifdef __x86_64__
    /* Before Zen 3, AMD's processors deposit bits one at a time. */
    if (__builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h"))
        return false;
#endif
    return stages->thin;
}
