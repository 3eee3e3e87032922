#include "source/spool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/crew.h"

void csvjet_spool_init(struct spool *spool, uint64_t limit)
{
    *spool = (struct spool){
        .space.limit = limit, .lock = PTHREAD_MUTEX_INITIALIZER, .file.skips_memory = true};
}

void csvjet_spool_free(struct spool *spool)
{
    csvjet_tape_free(&spool->file);
}

/* With the lock held. */
static int append(struct spool *spool, const void *bytes, size_t size, uint64_t *offset)
{
    *offset = spool->file.size;
    return spool->failure.code ? spool->failure.code
                               : csvjet_tape_append(&spool->file, bytes, size, &spool->failure);
}

int csvjet_spool_write(struct spool *spool, const void *bytes, size_t size, uint64_t *offset,
                       csvjet_error *error)
{
    pthread_mutex_lock(&spool->lock);
    const int status = status_of_task(append(spool, bytes, size, offset), &spool->failure, error);
    pthread_mutex_unlock(&spool->lock);
    return status;
}

bool csvjet_spool_offer(struct spool *spool, const void *bytes, size_t size, uint64_t *offset)
{
    /* A file that grew past the process's limit would raise SIGXFSZ. */
    struct rlimit largest;
    if (getrlimit(RLIMIT_FSIZE, &largest) != 0 || !take_quota(&spool->space, size))
        return false;
    pthread_mutex_lock(&spool->lock);
    const bool is_kept =
        spool->file.size + size <= largest.rlim_cur && !append(spool, bytes, size, offset);
    pthread_mutex_unlock(&spool->lock);
    if (!is_kept)
        return_quota(&spool->space, size);
    return is_kept;
}

bool csvjet_keep_in_memory(struct kept_bytes *kept, struct quota *quota, const void *bytes)
{
    if (!take_quota(quota, kept->size))
        return false;
    kept->memory = malloc(kept->size);
    if (kept->memory)
        memcpy(kept->memory, bytes, kept->size);
    else
        return_quota(quota, kept->size);
    return kept->memory;
}

void csvjet_kept_free(struct kept_bytes *kept, struct quota *quota)
{
    if (kept->memory)
        return_quota(quota, kept->size);
    free(kept->memory);
}

int csvjet_kept_read(const struct kept_bytes *kept, const struct spool *spool, size_t within,
                     void *out, size_t size, csvjet_error *error)
{
    if (!kept->memory)
        return csvjet_tape_read(&spool->file, kept->offset + within, out, size, error);
    memcpy(out, kept->memory + within, size);
    return 0;
}
