#include "source/commons.h"

#include "options/settings.h"
#include "source/web/web.h"

enum {
    REPLAY_MEMORY = 256 << 20, /* enough for the tops of a thousand gzip files */
    UNPACKED_MEMORY = 32 << 20
};

void csvjet_commons_init(struct source_commons *commons, const struct settings *settings,
                         const atomic_bool *interrupted, struct pool *pool)
{
    const uint64_t limit = settings->memory_limit;
    *commons = (struct source_commons){.interrupted = interrupted,
                                       .threads = settings->threads,
                                       .memory_limit = limit,
                                       .pool = pool,
                                       .footer_lines = settings->skip_footer,
                                       .drops_end_marker = is_postgres(settings->dialect.database),
                                       .replay_memory.limit =
                                           limit ? MIN(limit / 16, REPLAY_MEMORY) : REPLAY_MEMORY,
                                       .unpacked_memory.limit = UNPACKED_MEMORY};
    csvjet_spool_init(&commons->spool, settings->spool_limit);
}

void csvjet_commons_free(struct source_commons *commons)
{
    csvjet_web_close(commons);
    csvjet_spool_free(&commons->spool);
}
