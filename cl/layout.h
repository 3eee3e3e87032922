/* What the host and the kernels exchange. This is C11 as well as OpenCL C. */
#ifndef CSVJET_CL_LAYOUT_H
#define CSVJET_CL_LAYOUT_H

#include "values/portable.h"

enum {
    /* A work-item scans this many bytes, a bit for each in a mask; a work-group scans a tile. */
    WORD_BYTES = 64,
    /* The local memory in which shuffle holds a run of rows and their index. With the rest, that
     * stays within the 32 KiB that every device has. */
    STAGE_BYTES = 24 << 10,
    /* Work-items that convert neighbouring rows of one column, and share a word of its bitmaps. */
    BITMAP_ROWS = 32,
    /* Arenas are addressed in these units, so that 32 bits reach any of them. */
    ARENA_UNIT = 64,
    /* A work-item gathers this many values of its row, so that their loads overlap. */
    GATHERED_COLUMNS = 6,
    MEASURED_TILES = 8, /* for each work-group of measure_text */
    /* One work-group would take half a millisecond over this much text. */
    LONG_TILE_BYTES = 1 << 20,
    /* One work-item takes some milliseconds over this much, and reads no more: see long_runs.cl. It
     * is several tiles, and more than any fixed column holds. */
    LONGEST_WALK = 64 << 10,
    /* One work-item copies a bad record for the host, up to this size. */
    LONGEST_EXCERPT = 16 << 10,
    /* A launch for each of many columns counts them in two dimensions, since each has a limit. */
    LINES_A_PLANE = 1 << 15
};

/* What scan counts in each tile. Each is a line of a matrix with a column for each tile. */
enum count {
    COUNT_FIELDS,
    COUNT_RECORDS,
    COUNT_DROPPED,
    COUNT_LINE_ENDS,
    /* The rest are 1 for a tile that has any. */
    COUNT_STRAY_TEXT, /* also quotes that were guessed to be text, and a grammar's invalid records
                       */
    COUNT_DOUBTS,     /* any other reason to look for flaws */
    COUNT_EMPTY_LINES,
    COUNT_KINDS
};

/* A record's status. */
enum {
    IS_KEPT = 1,
    IS_FLAGGED = 2
};

/* Starts zeroed, so the least of some positions is kept as the greatest of their complements. */
struct summary {
    uint32_t counts[COUNT_KINDS];
    uint32_t has_non_ascii, has_invalid_utf8, has_dump_escapes;
    uint32_t is_irregular; /* a record lacks the usual number of fields */
    uint32_t needs_cpu;    /* some work-item has declined a long record or a numeric escape */
    uint32_t first_stray_text;
    uint32_t rows, flagged;
    uint32_t last_cut;         /* the position after the last whole record */
    uint32_t last_aligned_cut; /* the same, where the next chunk could be parsed in place */
    uint32_t excerpt_bytes;
    /* From here on, each shuffle starts afresh. A struct column_summary for each column follows. */
    uint32_t has_bad_values;
    uint32_t long_tiles;
    uint32_t text_units; /* all the columns' text */
};

static inline bool may_have_flaws(GLOBAL const struct summary *summary)
{
    return summary->counts[COUNT_STRAY_TEXT] || summary->counts[COUNT_DOUBTS];
}

struct column_summary {
    uint32_t evidence, digit_counts; /* the two halves of the evidence */
    uint32_t misfits, first_misfit;
    uint32_t has_deferred;
    uint32_t text_size, text_unit; /* where its text goes, after the fixed part of the arena */
};

static inline uint64_t evidence_in(const struct column_summary *found)
{
    return found->evidence | (uint64_t)found->digit_counts << 32;
}

enum {
    POINT_MAY_GROUP = 1 << 0,
    IS_DECLARED = 1 << 1,
    MUST_BE_UTF8 = 1 << 2,
    IS_BYTEA = 1 << 3
};

/* All that the fast path needs to know of most columns, in one load. It does not depend on the
 * chunk, so it is uploaded once: an arena is a series of bitmaps, then of byte-wide strips, then
 * the text. */
struct placement {
    uint8_t fast_path, width, point, flags;
    uint32_t field;
    uint32_t values;   /* its first strip; a bool's values are the bitmap after its validity */
    uint32_t validity; /* its bitmap */
};

struct text_placement {
    uint64_t deferred_sizes;
    uint32_t number; /* among the text columns */
    uint32_t column; /* in element n: which column has number n */
};

/* Shuffle takes a fixed column for text, whose number follows those of the text columns. Its sizes
 * go to strips past the last, which the text overwrites once they have been used. */
struct fixed_placement {
    uint32_t column;
    uint32_t values; /* its own first strip */
};

/* How rows lie in the index of field ends. */
struct table_shape {
    uint32_t rows, columns;
    uint32_t stride;    /* the fields of every record, or 0 if the rows are listed */
    uint32_t tile_rows; /* to a work-group of shuffle */
    uint32_t stages_tiles;
    uint32_t delimiter_size, quote, escape;
    uint32_t has_markers; /* some field may start with a quote or an escape */
    uint32_t bitmap_units, strip_units, first_strip_unit, first_text_unit;
    uint32_t check_utf8, drops_bad_rows;
    uint32_t is_dump, keeps_empty_text;
};

#endif
