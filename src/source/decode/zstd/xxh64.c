#include "source/decode/zstd/xxh64.h"

#define PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define PRIME_3 UINT64_C(0x165667b19e3779f9)
#define PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define PRIME_5 UINT64_C(0x27d4eb2f165667c5)

static uint64_t rotate(uint64_t value, unsigned bits)
{
    return value << bits | value >> (64 - bits);
}

static uint64_t mix(uint64_t lane, uint64_t input)
{
    return rotate(lane + input * PRIME_2, 31) * PRIME_1;
}

static void add_stripes(struct xxh64 *hash, const uint8_t *bytes, size_t count)
{
    uint64_t lanes[COUNT_OF(hash->lanes)];
    memcpy(lanes, hash->lanes, sizeof lanes);
    for (; count; count--, bytes += XXH64_STRIPE)
#pragma GCC unroll 4
        for (size_t i = 0; i < COUNT_OF(lanes); i++) {
            lanes[i] = mix(lanes[i], load_bits(bytes + 8 * i));
            __asm__("" : "+r"(lanes[i])); /* in vectors, these multiplications are slower */
        }
    memcpy(hash->lanes, lanes, sizeof lanes);
}

void csvjet_xxh64_start(struct xxh64 *hash)
{
    *hash = (struct xxh64){.lanes = {PRIME_1 + PRIME_2, PRIME_2, 0, -PRIME_1}};
}

void csvjet_xxh64_add(struct xxh64 *hash, const uint8_t *bytes, size_t size)
{
    const size_t held = hash->size % XXH64_STRIPE, first = MIN(size, XXH64_STRIPE - held);
    hash->size += size;
    memcpy(hash->partial + held, bytes, first);
    if (held + first < XXH64_STRIPE)
        return;
    add_stripes(hash, hash->partial, 1);
    add_stripes(hash, bytes + first, (size - first) / XXH64_STRIPE);
    const size_t rest = (size - first) % XXH64_STRIPE;
    memcpy(hash->partial, bytes + size - rest, rest);
}

uint64_t csvjet_xxh64_result(const struct xxh64 *hash)
{
    const uint64_t *lanes = hash->lanes;
    uint64_t result = PRIME_5;
    if (hash->size >= XXH64_STRIPE) {
        result =
            rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
        for (size_t i = 0; i < COUNT_OF(hash->lanes); i++)
            result = (result ^ mix(0, lanes[i])) * PRIME_1 + PRIME_4;
    }
    result += hash->size;
    const uint8_t *at = hash->partial, *const end = at + hash->size % XXH64_STRIPE;
    for (; end - at >= 8; at += 8)
        result = rotate(result ^ mix(0, load_bits(at)), 27) * PRIME_1 + PRIME_4;
    for (; end - at >= 4; at += 4)
        result = rotate(result ^ little_endian(at, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; at < end; at++)
        result = rotate(result ^ *at * PRIME_5, 11) * PRIME_1;
    result = (result ^ result >> 33) * PRIME_2;
    result = (result ^ result >> 29) * PRIME_3;
    return result ^ result >> 32;
}
