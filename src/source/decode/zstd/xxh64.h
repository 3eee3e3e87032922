/* XXH64 with a seed of 0, which is the checksum of a zstd frame. libzstd does not export its own.
 */
#ifndef CSVJET_SOURCE_DECODE_ZSTD_XXH64_H
#define CSVJET_SOURCE_DECODE_ZSTD_XXH64_H

#include "source/decode/bits.h"

enum {
    XXH64_STRIPE = 32
};

struct xxh64 {
    uint64_t lanes[XXH64_STRIPE / 8], size;
    uint8_t partial[XXH64_STRIPE]; /* the bytes after the last whole stripe */
};

void csvjet_xxh64_start(struct xxh64 *hash);
void csvjet_xxh64_add(struct xxh64 *hash, const uint8_t *bytes, size_t size);
uint64_t csvjet_xxh64_result(const struct xxh64 *hash);

#endif
