/* Parquet. Batches are gathered into a ring of row groups. The crew encodes the full ones, a column
 * to a thread, while the parser fills the next, and they are written in order as their places are
 * needed again. A row group ends by its values alone, so the file does not depend on the batches
 * or the threads. */
#include <errno.h>
#include <stdlib.h>

#include "sinks/parquet/metadata.h"
#include "sinks/sink.h"

enum {
    GROUP_ROWS_MAX = 1 << 20,
    /* Of PLAIN values. A wide table gets more, or its footer would rival its data. */
    GROUP_BYTES_LEAST = 16 << 20,
    GROUP_BYTES_PER_COLUMN = 32 << 10,
    GROUP_BYTES_MOST = 128 << 20,
    /* Two groups keep a few threads busy. More threads than columns need more. */
    RING_LEAST = 2,
    THREADS_PER_GROUP = 3,
    RING_MOST = 16,
    /* Copying less than this takes less time than waking threads to help. */
    SHARED_GATHER_MIN = 256 << 10
};

static const char magic[] = "PAR1";

struct group {
    const struct sink *sink;
    struct chunk *chunks;
    size_t rows;
    uint64_t bytes;
    struct job job;
};

struct parquet {
    struct encoders encoders;
    struct group ring[RING_MOST];
    size_t ring_size;
    size_t submitted, written; /* counts of groups */
    uint64_t group_bytes;
    struct footer footer;
};

/* Some rows of a batch, on their way into a group. */
struct gathering {
    struct group *group;
    const struct ArrowArray *batch;
    size_t first, rows;
};

static void fail_with(struct sink *sink, int error)
{
    if (!sink->writer.error)
        sink->writer.error = error;
}

static void begin(struct sink *sink)
{
    struct parquet *parquet = sink->state;
    size_t wanted = sink->column_count * GROUP_BYTES_PER_COLUMN;
    parquet->group_bytes =
        wanted < GROUP_BYTES_LEAST ? GROUP_BYTES_LEAST : smaller(wanted, GROUP_BYTES_MOST);
    parquet->footer = (struct footer){.columns = sink->columns, .column_count = sink->column_count};

    bool is_alone = sink->options.threads == 1;
    parquet->encoders.crew = crew_new(is_alone ? 0 : sink->options.threads);
    parquet->encoders.workspaces = calloc(sink->options.threads + 1, sizeof(struct workspace));
    bool fitted = parquet->encoders.crew && parquet->encoders.workspaces;

    parquet->ring_size =
        is_alone ? 1 : smaller(RING_LEAST + sink->options.threads / THREADS_PER_GROUP, RING_MOST);
    for (size_t i = 0; fitted && i < parquet->ring_size; i++) {
        parquet->ring[i].sink = sink;
        parquet->ring[i].chunks = calloc(sink->column_count + 1, sizeof(struct chunk));
        fitted = parquet->ring[i].chunks;
    }
    if (!fitted)
        fail_with(sink, ENOMEM);
    writer_put_text(&sink->writer, magic);
}

static struct group *group_at(struct parquet *parquet, size_t number)
{
    return &parquet->ring[number % parquet->ring_size];
}

static void write_oldest(struct sink *sink)
{
    struct parquet *parquet = sink->state;
    struct group *group = group_at(parquet, parquet->written++);

    crew_wait(parquet->encoders.crew, &group->job);
    for (size_t i = 0; i < sink->column_count; i++) {
        if (group->chunks[i].failed) {
            fail_with(sink, ENOMEM);
            return;
        }
    }
    metadata_add_group(&parquet->footer, group->chunks, writer_position(&sink->writer));
    for (size_t i = 0; i < sink->column_count; i++) {
        struct chunk *chunk = &group->chunks[i];
        for (size_t page = 0; page < chunk->page_count; page++)
            writer_lend(&sink->writer, chunk->pages[page].bytes.data,
                        chunk->pages[page].bytes.size);
    }
    writer_flush(&sink->writer);
    for (size_t i = 0; i < sink->column_count; i++)
        chunk_recycle(&group->chunks[i]);
    group->rows = group->bytes = 0;
}

static void encode_column(void *context, size_t column, size_t member)
{
    struct group *group = context;
    const struct parquet *parquet = group->sink->state;
    chunk_encode(&group->chunks[column], &group->sink->columns[column], &parquet->encoders, member);
}

/* Leaves the next place in the ring free. */
static void submit(struct sink *sink, struct group *group)
{
    struct parquet *parquet = sink->state;
    group->job = (struct job){.run = encode_column, .context = group, .count = sink->column_count};
    crew_submit(parquet->encoders.crew, &group->job);
    if (++parquet->submitted - parquet->written == parquet->ring_size)
        write_oldest(sink);
}

static uint64_t measure(const struct sink *sink, const struct gathering *gathering, size_t rows)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < sink->column_count; i++)
        bytes +=
            plain_measure(&sink->columns[i], gathering->batch->children[i], gathering->first, rows);
    return bytes;
}

/* Drops the rows after the one that fills `room`, and returns the bytes of the rest. */
static uint64_t fit(const struct sink *sink, struct gathering *gathering, uint64_t room)
{
    uint64_t bytes = measure(sink, gathering, gathering->rows);
    for (size_t too_few = 0; bytes > room && too_few + 1 < gathering->rows;) {
        size_t middle = (too_few + gathering->rows) / 2;
        uint64_t middle_bytes = measure(sink, gathering, middle);
        if (middle_bytes < room) {
            too_few = middle;
        } else {
            gathering->rows = middle;
            bytes = middle_bytes;
        }
    }
    return bytes;
}

static void gather_column(void *context, size_t column, size_t member)
{
    (void)member;
    const struct gathering *gathering = context;
    struct group *group = gathering->group;
    plain_append(&group->chunks[column].plain, &group->sink->columns[column],
                 gathering->batch->children[column], gathering->first, gathering->rows);
}

static void write_batch(struct sink *sink, const struct ArrowArray *batch)
{
    struct parquet *parquet = sink->state;
    size_t length = sink->column_count ? batch->length : 0;

    for (size_t done = 0; done < length && !sink->writer.error;) {
        struct group *group = group_at(parquet, parquet->submitted);
        struct gathering gathering = {group, batch, done,
                                      smaller(length - done, GROUP_ROWS_MAX - group->rows)};
        uint64_t bytes = fit(sink, &gathering, parquet->group_bytes - group->bytes);

        struct job job = {.run = gather_column, .context = &gathering, .count = sink->column_count};
        if (bytes >= SHARED_GATHER_MIN) {
            crew_run(parquet->encoders.crew, &job, 0);
        } else {
            for (size_t i = 0; i < sink->column_count; i++)
                gather_column(&gathering, i, 0);
        }
        done += gathering.rows;
        group->rows += gathering.rows;
        group->bytes += bytes;
        if (group->rows == GROUP_ROWS_MAX || group->bytes >= parquet->group_bytes)
            submit(sink, group);
    }
}

static void end(struct sink *sink)
{
    struct parquet *parquet = sink->state;
    struct group *last = group_at(parquet, parquet->submitted);
    if (last->rows)
        submit(sink, last);
    while (parquet->written < parquet->submitted && !sink->writer.error)
        write_oldest(sink);

    struct buffer footer = {0};
    metadata_put_footer(&footer, &parquet->footer);
    if (footer.failed || footer.size > INT32_MAX)
        fail_with(sink, footer.failed ? ENOMEM : EFBIG);
    uint32_t size = footer.size;
    writer_put(&sink->writer, footer.data, footer.size);
    writer_put(&sink->writer, &size, sizeof size);
    writer_put_text(&sink->writer, magic);
    buffer_free(&footer);
}

static void release(struct sink *sink)
{
    struct parquet *parquet = sink->state;
    crew_free(parquet->encoders.crew);
    for (size_t i = 0; parquet->encoders.workspaces && i <= sink->options.threads; i++)
        workspace_free(&parquet->encoders.workspaces[i]);
    free(parquet->encoders.workspaces);
    for (size_t i = 0; i < parquet->ring_size; i++) {
        struct chunk *chunks = parquet->ring[i].chunks;
        for (size_t column = 0; chunks && column < sink->column_count; column++)
            chunk_free(&chunks[column]);
        free(chunks);
    }
    buffer_free(&parquet->footer.groups);
}

const struct sink_format sink_parquet = {
    .name = "parquet",
    .description = "Parquet",
    .binary = true,
    .state_size = sizeof(struct parquet),
    .begin = begin,
    .write = write_batch,
    .end = end,
    .release = release,
};
