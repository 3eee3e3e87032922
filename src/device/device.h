/* The one interface to the CPU and to OpenCL: a worker turns a chunk of whole records into a batch,
 * a list of bad records and evidence about types. */
#ifndef CSVJET_DEVICE_DEVICE_H
#define CSVJET_DEVICE_DEVICE_H

#include "base/pool.h"
#include "base/timeline.h"
#include "options/type_names.h"
#include "schema/parse_plan.h"
#include "simd/stages.h"

#define NOWHERE UINT32_MAX

/* The offsets of a column's buffers in the arena, which is the one block of memory that holds a
 * whole batch. For text, `values` holds the 32-bit offsets into `data`. Bitmaps are padded to 64
 * bits. */
struct batch_column {
    size_t validity, values, data;
};

/* What a chunk's rows, not counting rejected ones, showed about one column's type. */
struct findings {
    uint64_t evidence;
    uint32_t misfits;      /* values that do not fit what the column is `watched` for */
    uint32_t first_misfit; /* where the first such value's record starts in the chunk */
};

/* A record that was rejected or repaired. */
struct flagged {
    uint32_t start; /* in the chunk; line ends before the record may be included */
    uint32_t rows_before;
};

/* A flagged record as a device sends it back, for a host that may not have the chunk's text. */
struct excerpt {
    struct flagged record;
    uint32_t line;         /* from 0, in the chunk */
    uint32_t offset, size; /* where its text and line end are, in bytes from the first excerpt */
};

/* Where a batch goes. */
enum destination {
    TO_NOWHERE, /* no Arrow batch is made; the caller uses struct parsed as it is */
    TO_STREAM,  /* the host, where it will probably be released soon */
    TO_TABLE,   /* the host, where it will be kept */
    TO_DEVICE   /* it stays on an OpenCL device that parsed it */
};

/* The result of parsing a chunk. The caller allocates `columns` and `findings`, with an element for
 * each of the plan's columns. A worker may reuse an arena that it finds here. */
struct parsed {
    enum destination destination; /* these four are set by the caller */
    struct timeline *timeline;    /* may be NULL */
    bool may_refuse;
    /* For the CPU only: the text of categories goes into `passing_text`, not the arena. It is
     * needed only until it has become codes, so the batch need not keep it, and the next parse
     * reuses it. */
    bool has_passing_text;

    /* The worker declined the chunk, because the result would be far larger than the text. Nothing
     * else is set, and the caller must divide the chunk. Only if `may_refuse`. */
    bool is_refused;
    /* A device declined it because one of its work-items would have to walk a long record or decode
     * a numeric escape. Nothing else is set, and the CPU must parse the chunk. */
    bool needs_cpu;
    struct block arena, passing_text;
    uint32_t rows;
    struct batch_column *columns;
    struct findings *findings;

    /* In file order. Under ON_ERROR_FAIL a worker may stop soon after the first, and then only the
     * rows before that one count. */
    struct flagged *flagged;
    size_t flagged_count, flagged_capacity;
    const struct excerpt *excerpts; /* one for each flagged record, until the next parse; or NULL */

    uint32_t line_ends;
    /* Where the first record with text after a closing quote starts, or NOWHERE. */
    uint32_t first_stray_text;
    /* SAW_ bits for what the scan met in the text. Callers may rely only on SAW_EMPTY_LINE. */
    uint32_t sightings;
};

static inline bool is_passing_text(const struct parsed *parsed, struct type type)
{
    return parsed->has_passing_text && is_category(type);
}

/* What the `data` of a column of that type counts from. */
static inline uint8_t *text_memory(const struct parsed *parsed, struct type type)
{
    return is_passing_text(parsed, type) ? parsed->passing_text.data : parsed->arena.data;
}

/* One thread uses a worker at a time. */
struct worker {
    /* `text` is whole records, the last with its line end, and has TEXT_PADDING on either side. */
    int (*parse)(struct worker *worker, const struct parse_plan *plan, const uint8_t *text,
                 size_t size, struct parsed *parsed, csvjet_error *error);

    /* Uploads a piece of a chunk to `offset` in the device's copy. A later `parse` with a `text` of
     * NULL parses that copy, and reports any failure of the upload. Text in `staging` must stay
     * unchanged until the next `send` returns, so end with a `send` of size 0. NULL for the CPU. */
    void (*send)(struct worker *worker, const uint8_t *text, size_t size, size_t offset,
                 size_t expected_total);

    /* Copies up to `*size` bytes to the device from a source that is on the device or pinned, and
     * lowers `*size` to the end of the last whole record. A record must start at `offset`. A later
     * `parse` with a `text` of NULL parses those records. NULL for the CPU. */
    int (*take_records)(struct worker *worker, const struct grammar *grammar,
                        const struct source *source, uint64_t offset, size_t *size,
                        csvjet_error *error);

    void (*release)(struct worker *worker);

    const char *name;
    size_t device;        /* 0 for the CPU, or an OpenCL device's number plus 1 */
    uint64_t memory_size; /* of an OpenCL device */

    /* Memory from which the device reads text fastest, or NULL if any will do. */
    uint8_t *staging;
    size_t staging_size;
};

/* NULL if memory ran out. */
struct worker *csvjet_cpu_worker(const struct stages *stages, struct pool *pool);

/* The bytes of a column's bitmap, and of its values or offsets, for that many rows. */
static inline size_t bitmap_size(size_t rows)
{
    return align_block(mask_count(rows) * sizeof(uint64_t));
}

static inline size_t values_size(const struct column *column, size_t rows)
{
    return is_text_type(column->type.id) ? align_block((rows + 1) * sizeof(int32_t))
           : column->width               ? align_block(rows * column->width)
                                         : bitmap_size(rows);
}

enum {
    /* Up to this many values may always be filled in, however little text a chunk has. */
    MOST_FILLED_VALUES = 2 << 20,
    /* A device may refuse a chunk with more bad records than this. It is the most that a CPU's
     * usual chunk of 1 MiB can have, at two bytes each. */
    MOST_FLAGGED = 512 << 10
};

/* Whether a batch would be far larger than its text. Under on-error=null, short records are padded
 * with nulls, so a little text can make a vast batch. */
static inline bool is_mostly_filling(const struct parse_plan *plan, uint64_t records, size_t size)
{
    return plan->on_error == ON_ERROR_NULL &&
           records * plan->column_count > MAX(size + size / 4, MOST_FILLED_VALUES);
}

static inline bool add_flagged(struct parsed *parsed, struct flagged record)
{
    if (!csvjet_grow(&parsed->flagged, &parsed->flagged_capacity, parsed->flagged_count + 1,
                     sizeof record))
        return false;
    parsed->flagged[parsed->flagged_count++] = record;
    return true;
}

#endif
