#include "base/hash.h"

#include <stdatomic.h>

#include "base/timeline.h"

uint64_t csvjet_hash_seed(void)
{
    static atomic_uint_fast64_t calls;
    const uint64_t call = atomic_fetch_add(&calls, 1);
    return mix_hash(mix_hash(csvjet_now(), (uintptr_t)&call), call);
}
