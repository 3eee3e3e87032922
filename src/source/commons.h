/* What the sources of one load share. Any thread may use it. */
#ifndef CSVJET_SOURCE_COMMONS_H
#define CSVJET_SOURCE_COMMONS_H

#include "source/spool.h"

struct pool;
struct settings;

/* Why the inputs are being read, which says whether the same bytes will be wanted again. */
enum reading_purpose {
    READING_TO_DETECT,   /* or for anything else outside a pass, which then reads them again */
    READING_TO_REHEARSE, /* only for their types, so they will be */
    READING_TENTATIVELY, /* they will be if a late value changes a type */
    READING_FINALLY
};

struct source_commons {
    /* Ends any wait for a pipe or a server. It is also set for a moment whenever a pass stops, so a
     * source must stay usable after it. */
    const atomic_bool *interrupted;
    uint64_t threads, memory_limit; /* the options of those names; 0 to choose */
    uint64_t footer_lines;
    bool drops_end_marker; /* PostgreSQL's, a last line of \. */
    struct pool *pool;     /* the context's */
    _Atomic enum reading_purpose purpose;

    /* Kept bytes go to the spool once the memory for their kind is used up. */
    struct quota replay_memory;   /* for decoded text and waiting decoders */
    struct quota unpacked_memory; /* for archives */
    struct spool spool;

    struct web_client *web; /* made for the first URL */
};

void csvjet_commons_init(struct source_commons *commons, const struct settings *settings,
                         const atomic_bool *interrupted, struct pool *pool);

/* The sources must be closed. */
void csvjet_commons_free(struct source_commons *commons);

#endif
