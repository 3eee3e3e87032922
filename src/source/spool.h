/* The one temporary file in which a load's sources keep what they would otherwise have to fetch,
 * decode or unpack again. It only grows. Any thread may use it. */
#ifndef CSVJET_SOURCE_SPOOL_H
#define CSVJET_SOURCE_SPOOL_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/tape.h"

/* Bytes that threads draw from one allowance. */
struct quota {
    uint64_t limit;
    atomic_uint_least64_t used;
};

static inline void return_quota(struct quota *quota, uint64_t size)
{
    atomic_fetch_sub(&quota->used, size);
}

/* False, with nothing taken, if that would pass the limit. */
static inline bool take_quota(struct quota *quota, uint64_t size)
{
    if (atomic_fetch_add(&quota->used, size) + size <= quota->limit)
        return true;
    return_quota(quota, size);
    return false;
}

struct spool {
    struct quota space; /* spool-limit */
    pthread_mutex_t lock;
    struct tape file;
    csvjet_error failure; /* of a write, after which the file can take no more */
};

void csvjet_spool_init(struct spool *spool, uint64_t limit);
void csvjet_spool_free(struct spool *spool);

/* For input that cannot be read otherwise, and whose space the caller has taken. */
int csvjet_spool_write(struct spool *spool, const void *bytes, size_t size, uint64_t *offset,
                       csvjet_error *error);

/* For bytes that only save time. Takes their space, and is false if they were not kept. */
bool csvjet_spool_offer(struct spool *spool, const void *bytes, size_t size, uint64_t *offset);

/* Bytes that are in memory, or else in the spool. */
struct kept_bytes {
    uint8_t *memory;
    uint64_t offset;
    size_t size;
};

/* Copies them into memory from `quota`. False if that, or memory itself, has run out. */
bool csvjet_keep_in_memory(struct kept_bytes *kept, struct quota *quota, const void *bytes);
void csvjet_kept_free(struct kept_bytes *kept, struct quota *quota);

int csvjet_kept_read(const struct kept_bytes *kept, const struct spool *spool, size_t within,
                     void *out, size_t size, csvjet_error *error);

#endif
