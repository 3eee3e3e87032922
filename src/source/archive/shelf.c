#include "source/archive/shelf.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    BLOCK_BYTES = 1 << 20
};

int csvjet_copy_begin(struct shelved_copy *copy, struct source_commons *commons,
                      csvjet_error *error)
{
    copy->commons = commons;
    copy->open_block = malloc(BLOCK_BYTES);
    return copy->open_block ? 0 : fail_memory(error);
}

static int shelve_block(struct shelved_copy *copy, size_t size, csvjet_error *error)
{
    struct source_commons *commons = copy->commons;
    if (!csvjet_grow(&copy->blocks, &copy->block_capacity, copy->block_count + 1,
                     sizeof *copy->blocks))
        return fail_memory(error);
    struct kept_bytes *block = &copy->blocks[copy->block_count++];
    *block = (struct kept_bytes){.size = size};
    return !size || csvjet_keep_in_memory(block, &commons->unpacked_memory, copy->open_block)
               ? 0
               : csvjet_spool_write(&commons->spool, copy->open_block, size, &block->offset, error);
}

int csvjet_copy_append(struct shelved_copy *copy, struct stream *stream, csvjet_error *error)
{
    struct source_commons *commons = copy->commons;
    for (;;) {
        const size_t held = copy->size % BLOCK_BYTES;
        size_t count;
        if (atomic_load(commons->interrupted))
            return fail_cancelled(error);
        TRY(stream->read(stream, copy->open_block + held, BLOCK_BYTES - held, &count, error));
        if (!count)
            return 0;
        if (!take_quota(&commons->spool.space, count))
            return fail_in(
                error, CSVJET_ERROR_DATA, stream->name,
                "reading it takes more temporary space than spool-limit, which is %" PRIu64
                " bytes",
                commons->spool.space.limit);
        copy->size += count;
        if (held + count == BLOCK_BYTES)
            TRY(shelve_block(copy, BLOCK_BYTES, error));
    }
}

int csvjet_copy_end(struct shelved_copy *copy, csvjet_error *error)
{
    const int status = shelve_block(copy, copy->size % BLOCK_BYTES, error);
    free(copy->open_block);
    copy->open_block = NULL;
    return status;
}

int csvjet_copy_read(const struct shelved_copy *copy, uint64_t offset, uint8_t *out, size_t size,
                     csvjet_error *error)
{
    for (size_t done = 0, count; done < size; done += count) {
        const uint64_t block = (offset + done) / BLOCK_BYTES, skip = (offset + done) % BLOCK_BYTES;
        count = MIN(size - done, BLOCK_BYTES - skip);
        TRY(csvjet_kept_read(&copy->blocks[block], &copy->commons->spool, (size_t)skip, out + done,
                             count, error));
    }
    return 0;
}

void csvjet_copy_free(struct shelved_copy *copy)
{
    while (copy->block_count)
        csvjet_kept_free(&copy->blocks[--copy->block_count], &copy->commons->unpacked_memory);
    free(copy->blocks);
    free(copy->open_block);
}
