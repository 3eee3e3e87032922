/* The CPU's stages, as one table for each instruction set.
 *
 * scan finds where fields and records end, compact lists those positions, and shuffle turns one
 * column's fields into values. The scalar table is the reference for the others. */
#ifndef CSVJET_SIMD_STAGES_H
#define CSVJET_SIMD_STAGES_H

#include <stddef.h>
#include <string.h>

#include "values/column.h"
#include "values/grammar.h"

enum {
    /* Text has this many readable bytes on either side, of any value. */
    TEXT_PADDING = 128,
    /* Every array that a stage reads or writes has room for this many elements past its count. */
    ARRAY_PADDING = 64,
    MASK_BITS = 64,
    TRANSPOSED_FIELDS = 4
};

static inline size_t mask_count(size_t bits)
{
    return (bits + MASK_BITS - 1) / MASK_BITS;
}

/* What a scan met. None is ever missed, and SAW_EMPTY_LINE is never false. */
enum sighting {
    SAW_QUOTES = 1 << 0,
    SAW_ESCAPES = 1 << 1,
    SAW_STRAY_TEXT = 1 << 2,
    SAW_NON_ASCII = 1 << 3,
    SAW_EMPTY_LINE = 1 << 4,
    SAW_RETURN = 1 << 5,
    /* Under a grammar file: a dropped byte that is neither the first nor the last of its field. */
    SAW_INNER_DROP = 1 << 6,
    /* The scan's caller notes these two. */
    SAW_EXTRA_LINES = 1 << 7, /* more line ends than records */
    SAW_DUMP_ESCAPES = 1 << 8 /* see hints_at_dump */
};

/* What crosses from one call of scan to the next. */
struct scan {
    uint32_t state;
    uint32_t after_cr;
    bool met_plain_quotes; /* so the next text probably has some too */
    bool needs_all_masks;  /* likewise, after any quote or CR */
    uint32_t sightings;
    uint32_t line_ends; /* quoted or not; CRLF counts once */
};

/* What the scan of a grammar file writes. The last marks the ends of invalid records. */
struct masks {
    uint64_t *field_ends, *record_ends, *dropped, *invalid;
};

/* A copy of some text without its dropped bytes. */
struct stripping {
    const uint64_t *dropped;
    uint32_t *kept_before; /* an element for each mask */
    uint8_t *text;         /* with room for all the bytes of the masks, and TEXT_PADDING */
};

/* One column's fields in a run of rows. Past `count`, the arrays hold positions within the text. */
struct spans {
    const uint8_t *text;
    uint32_t *starts, *ends;
    size_t count;
};

enum {
    LONGEST_SIZE = INT8_MAX /* stands for any longer one */
};

/* A summary of some spans. */
struct sizes {
    uint32_t total, filled; /* bytes, and spans that have any */
    uint32_t shortest, longest;
};

/* The spans of neighbouring fields, with an array of starts and one of ends for each. */
struct window {
    uint32_t *starts[TRANSPOSED_FIELDS], *ends[TRANSPOSED_FIELDS];
};

/* Where to find a window's fields in the index. */
struct indexed_rows {
    const uint32_t *field_ends, *first_fields; /* the second has each row's place in the first */
    size_t count;
    uint32_t stride; /* if not 0, each place is this far after the last, and no field is made up */
    /* The first field of each row starts `gap` bytes after this, but not after its end. It may be
     * one of the window's arrays of ends. */
    const uint32_t *before;
    uint32_t gap;
};

/* Records that may each have `width` fields, the first of them from place `first` of the index on.
 */
struct regular_rows {
    const uint32_t *field_ends, *record_ends;
    size_t most;
    uint32_t first, width;
    uint32_t *first_fields, *starts; /* the first start is set */
};

/* Which field ends of a wide record the index needs. Those of a record are numbered from 0, and its
 * last is always needed, as is any after the one that should have been its last. */
struct thinning {
    uint32_t width; /* the usual number of fields, at least MASK_BITS */
    uint32_t next;  /* the number of the next end; `width` for any higher one */
    /* For each number: a bit for each of the 64 ends from there on, in records of `width` fields.
     */
    const struct end_pattern {
        uint64_t needed, last;
    } * patterns;
};

struct time_layouts;

/* Masks have a bit for each row. */
struct converted {
    void *values; /* of booleans, a mask */
    uint64_t *valid;
    uint64_t *deferred; /* neither empty nor converted: left to read_cell */
    const struct rules *rules;
    /* For dates and times. The layouts start as zeros, and are kept from run to run of one load. */
    const struct dialect *dialect;
    struct time_layouts *layouts;
};

/* Converts the fields that have the column's common spelling, zeroes the other values, and returns
 * the evidence of the former. */
typedef uint64_t convert_fn(const struct column *column, const struct spans *spans,
                            const struct converted *out);

struct text_column {
    int32_t *offsets; /* the offset of row 0 is set */
    uint8_t *data;    /* with room for all the spans and TEXT_PADDING */
    const struct dialect *dialect;
    uint32_t sightings;
    struct sizes sizes;      /* of all the spans */
    uint64_t deferred_sizes; /* bit n: stop at a field of n bytes, or of more for the last bit */
};

/* Its `text.data` has `type.bytes` for each row and ARRAY_PADDING rows more. It has no offsets. */
struct fixed_column {
    struct text_column text;
    struct type type;
};

struct stages {
    const char *name;

    /* Writes a mask of each kind for every 64 bytes, rounding up. */
    void (*scan)(const struct grammar *grammar, const uint8_t *text, size_t size, struct scan *scan,
                 uint64_t *field_ends, uint64_t *record_ends);

    /* The same for a grammar file. SAW_STRAY_TEXT then means an invalid record. */
    void (*scan_custom)(const struct grammar *grammar, const uint8_t *text, size_t size,
                        struct scan *scan, struct masks out);

    /* Copies the blocks of text that masks `first` up to `end` stand for. */
    void (*strip)(const uint8_t *text, size_t first, size_t end, const struct stripping *out);

    /* Turns positions within those blocks into positions in the copy. */
    void (*relocate)(const struct stripping *stripping, const uint32_t *from, uint32_t *to,
                     size_t count);

    /* Takes a dropped byte off either end of each span, and writes the new ends apart. Where there
     * is no inner drop, this spares the copy. NULL if the scan always reports one. */
    void (*trim)(const uint64_t *dropped, const struct spans *spans, uint32_t *ends);

    /* Empties the spans that are just this byte. */
    void (*empty_nulls)(const struct spans *spans, uint8_t token);

    /* The same for a token of any size but 0. */
    void (*empty_token)(const struct spans *spans, struct cursor token);

    /* Writes the spans without their first and last bytes where the first is `quote`. */
    void (*strip_quotes)(const struct spans *spans, uint8_t quote, const struct spans *inner);

    /* Writes the spans without the spaces at their ends, perhaps in place. True if any had some. */
    bool (*strip_spaces)(const struct spans *spans, const struct spans *inner);

    /* Clears the field ends that are not needed. NULL where listing them all costs no more. */
    void (*thin)(struct thinning *thinning, uint64_t *field_ends, const uint64_t *record_ends,
                 size_t count);

    /* Lists `base` plus the position of every set bit, and returns the end of the list. */
    uint32_t *(*compact)(const uint64_t *masks, size_t count, uint32_t base, uint32_t *out);

    /* Lists records up to the first with another number of fields, and returns how many. The start
     * of that one is listed too. */
    size_t (*list_regular)(const struct regular_rows *rows);

    /* Lists the spans of neighbouring fields. Each starts after the end of the one before. */
    void (*transpose)(const struct indexed_rows *rows, const struct window *out);

    bool (*is_utf8)(const uint8_t *text, size_t size);

    /* By enum fast_path; NULL where there is none. */
    convert_fn *convert[FAST_TEXT];

    /* Also sets a bit for each span that has any bytes. */
    struct sizes (*measure)(const struct spans *spans, uint64_t *masks);

    /* True if some field is \N, and perhaps if none is. */
    bool (*may_hold_null_mark)(const struct spans *spans);

    /* Copies rows from `row` on, without their quotes, up to one that needs read_cell. Returns that
     * row, or the count. */
    size_t (*pack_text)(const struct spans *spans, size_t row, const struct text_column *out);

    /* The same, padding each with zeros. It also stops at a value that does not fit. */
    size_t (*pack_fixed)(const struct spans *spans, size_t row, const struct fixed_column *out);
};

/* The table for an enum isa; NULL if this processor lacks it. */
const struct stages *csvjet_stages(unsigned isa);

/* Whether the table has `thin`, and this processor runs that quickly. */
bool csvjet_thins_quickly(const struct stages *stages);

extern const struct stages csvjet_stages_scalar, csvjet_stages_sse42, csvjet_stages_avx2,
    csvjet_stages_avx512, csvjet_stages_neon;

/* Steps the automaton over up to 64 bytes. The vector scans use it for what their masks cannot do.
 */
void csvjet_scan_block(const struct grammar *grammar, const uint8_t *text, size_t size,
                       struct scan *scan, uint64_t *field_ends, uint64_t *record_ends);

/* Thins one mask, an end at a time. */
static inline uint64_t thin_singly(struct thinning *thinning, uint64_t ends, uint64_t record_ends)
{
    uint64_t needed = record_ends;
    for (; ends; ends &= ends - 1) {
        const uint64_t end = ends & -ends;
        const bool is_surplus = thinning->next == thinning->width;
        needed |= is_surplus || (thinning->patterns[thinning->next].needed & 1) ? end : 0;
        thinning->next = end & record_ends ? 0 : thinning->next + !is_surplus;
    }
    return needed;
}

static inline size_t list_regular_from(const struct regular_rows *rows, size_t row)
{
    const struct regular_rows in = *rows;
    for (uint32_t first = in.first + (uint32_t)row * in.width;
         row < in.most && in.field_ends[first + in.width - 1] == in.record_ends[row];
         row++, first += in.width) {
        in.first_fields[row] = first;
        in.starts[row + 1] = in.record_ends[row] + 1;
    }
    return row;
}

/* Adds the spans from `row` on, which is a multiple of MASK_BITS, to `sizes`. */
static inline struct sizes measure_from(const struct spans *spans, size_t row, struct sizes sizes,
                                        uint64_t *masks)
{
    for (uint64_t mask = 0; row < spans->count; row++) {
        const uint32_t size = spans->ends[row] - spans->starts[row];
        const uint32_t capped = size < LONGEST_SIZE ? size : LONGEST_SIZE;
        mask = (row % MASK_BITS ? mask : 0) | (uint64_t)(size != 0) << row % MASK_BITS;
        masks[row / MASK_BITS] = mask;
        sizes.total += size;
        sizes.filled += size != 0;
        sizes.shortest = capped < sizes.shortest ? capped : sizes.shortest;
        sizes.longest = capped > sizes.longest ? capped : sizes.longest;
    }
    return sizes;
}

static inline bool is_deferred_size(const struct text_column *column, uint32_t size)
{
    return column->deferred_sizes >> (size < 63 ? size : 63) & 1;
}

static inline void pad_value(const struct fixed_column *column, size_t row, const uint8_t *value,
                             size_t size)
{
    uint8_t *to = column->text.data + row * column->type.bytes;
    memcpy(to, value, size);
    memset(to + size, 0, column->type.bytes - size);
}

#endif
