/* The CPU worker. It indexes a *run* of records, small enough for the L1 cache, and then converts
 * that run a column at a time. (This has nothing to do with the struct run of a job.) */
#ifndef CSVJET_DEVICE_CPU_CPU_H
#define CSVJET_DEVICE_CPU_CPU_H

#include "device/device.h"
#include "schema/records.h"

/* What the worker remembers about a column, from run to run and chunk to chunk. */
struct cpu_column {
    struct findings findings; /* of the current run, until it is known to hold no bad row */
    uint32_t place;           /* among the fields of a record in the index */
    size_t data_capacity;
    double data_per_byte; /* the bytes of text that it stores, for each byte of a chunk */
    /* What read_cell has met, and so is taken out of the spans before the fast path. */
    bool has_quotes, has_spaces;
    uint64_t tokens; /* bits of struct null_token */
};

/* The scratch arrays of a run, each with one text position for each row. A span is the start and
 * end of one field. */
enum span_array {
    STRIPPED_STARTS,
    SPAN_ENDS,
    INNER_STARTS, /* within quotes and spaces */
    INNER_ENDS,
    WINDOW_STARTS,
    WINDOW_ENDS = WINDOW_STARTS + TRANSPOSED_FIELDS,
    SPAN_ARRAYS = WINDOW_ENDS + TRANSPOSED_FIELDS
};

/* A run of rows. The arrays all have `capacity` elements, and ARRAY_PADDING. */
struct row_run {
    size_t count, capacity;
    uint32_t *first_fields; /* each row's position in the index of field ends */
    uint32_t *starts;       /* each row's position in the text */
    uint32_t stride;        /* as in struct indexed_rows */
    /* The text that the index points into, and each row's position in that text. It is the chunk's
     * text, or after SAW_INNER_DROP a copy without the bytes that a grammar file drops
     * (custom.c). */
    const uint8_t *values;
    uint32_t *value_starts;
    uint32_t *arrays[SPAN_ARRAYS];
    /* A bit for each row. In the current column: not null; left by the fast path to read_cell; the
     * value of a boolean. In any column: has a bad value. */
    uint64_t *valid, *deferred, *truths, *bad;
    uint64_t *own_valid; /* what `valid` is unless it points into the batch */
    uint64_t *not_null;  /* in a dump's current column, unless read_cell finds otherwise */
    uint32_t sightings;  /* SAW_ bits for what the scan met in the run's text */
    bool check_utf8;
    bool has_bad_rows;
};

/* For a grammar file: bit masks of the chunk's dropped and invalid bytes, and a run's text without
 * its dropped bytes. */
struct custom_memory {
    uint64_t *dropped, *invalid;
    uint32_t *kept_before;
    size_t mask_capacity;
    uint8_t *stripped;
    size_t stripped_capacity;
};

/* Columns that are this far apart share their layouts of dates, which bounds the memory for them.
 */
enum {
    LAYOUT_SETS = 251
};

enum {
    EVIDENCE_CACHE_BITS = 10
};

/* The evidence of short texts. A column of codes such as 09 and 27L repeats a few of them. */
struct evidence_cache {
    uint64_t plan_serial;
    struct cached_evidence {
        uint64_t key, evidence;
        uint32_t column, is_misfit;
    } entries[1 << EVIDENCE_CACHE_BITS];
};

struct cpu_worker {
    struct worker worker;
    const struct stages *stages;
    struct pool *pool;

    /* Of the call in progress. */
    const struct parse_plan *plan;
    struct cursor text;
    struct parsed *parsed;
    size_t indexed; /* bytes of text, to the end of the current run */
    bool out_of_memory;

    /* The index: the positions in the text where fields and records end. */
    uint32_t *field_ends, *record_ends;
    size_t field_count, field_capacity, record_count, record_capacity;
    uint32_t width; /* how many fields a good record has there; fewer than in the text if thinned */
    struct thinning thinning;
    struct end_pattern *patterns;
    size_t pattern_capacity;
    struct row_run run;
    struct text scratch;
    struct custom_memory custom;
    struct time_layouts *layouts[LAYOUT_SETS]; /* each allocated on first use */

    struct cpu_column *columns;
    size_t column_capacity, row_capacity;
    double rows_per_byte; /* 0 until a run of these columns has been seen */
    bool has_uneven_rows; /* some batch has outgrown its guess */
    const struct input *input;
    uint64_t type_version;
    struct evidence_cache evidence_cache;
};

static inline bool bit_at(const uint64_t *bits, size_t index)
{
    return bits[index / MASK_BITS] >> index % MASK_BITS & 1;
}

static inline void set_bit(uint64_t *bits, size_t index, bool value)
{
    uint64_t bit = (uint64_t)1 << index % MASK_BITS;
    bits[index / MASK_BITS] = (bits[index / MASK_BITS] & ~bit) | (value ? bit : 0);
}

static inline void flag_record(struct cpu_worker *cpu, uint32_t start)
{
    cpu->out_of_memory |= !add_flagged(cpu->parsed, (struct flagged){start, 0});
}

/* Notes what one field of the run showed. */
static inline void note_findings(struct cpu_worker *cpu, size_t column, size_t row,
                                 uint64_t evidence)
{
    struct findings *findings = &cpu->columns[column].findings;
    const bool misfits = is_misfit(evidence, cpu->plan->columns[column].watched);
    findings->evidence = join_evidence(findings->evidence, evidence);
    if (!findings->misfits && misfits)
        findings->first_misfit = cpu->run.starts[row];
    findings->misfits += misfits;
}

/* thinning.c: decides which field ends the index lists, and so `width` and each column's `place`.
 * False if memory ran out. */
bool csvjet_cpu_place_columns(struct cpu_worker *cpu);

/* rows.c: makes a run of the indexed records, which start at `start`, and flags the malformed. */
void csvjet_cpu_find_rows(struct cpu_worker *cpu, uint32_t start);

/* custom.c: reduces a grammar file's fields to plain bytes, so that columns.c need not know the
 * grammar. */
bool csvjet_cpu_reserve_masks(struct cpu_worker *cpu);

/* Copies the run's text, from `start`, without its dropped bytes, and points the index at the copy.
 * The entries of `field_ends` from `finished` up to `indexed` belong to a later run, and stay as
 * they are. */
void csvjet_cpu_strip_run(struct cpu_worker *cpu, size_t start, size_t finished, size_t indexed);

/* Whether a grammar file's only null token is a single byte, as "-" is in web logs. Most such lines
 * have several, so their spans are emptied before a column is converted, which keeps them away from
 * the slow read_cell. */
static inline bool has_null_byte(const struct parse_plan *plan)
{
    return plan->grammar.is_custom && plan->rules.token_sizes == 1 << 1 &&
           plan->rules.token_bytes == 2;
}

/* dump.c: adds the empty lines of a slice to its masks, as records. `starts_record` says that the
 * slice does. */
void csvjet_cpu_end_empty_lines(const struct cpu_worker *cpu, size_t start, size_t size,
                                bool starts_record, uint64_t *field_ends, uint64_t *record_ends);

/* Sets the run's `not_null`, and empties the spans of null tokens. */
void csvjet_cpu_find_dump_nulls(struct cpu_worker *cpu, uint32_t field, const struct spans *spans);

/* Decodes the fields that the run's `valid` has. */
void csvjet_cpu_pack_bytea(struct cpu_worker *cpu, size_t index, const struct spans *spans,
                           const struct text_column *out);

/* fields.c: reads one raw field the slow way. True if the result is a value. A bad one marks its
 * row, and has no evidence. */
struct cell;
bool csvjet_cpu_read_field(struct cpu_worker *cpu, size_t index, const struct spans *spans,
                           size_t row, struct cell *cell);

/* Notes the findings of the text fields that the run's `valid` has. */
void csvjet_cpu_examine_text(struct cpu_worker *cpu, size_t index, const struct spans *spans);

/* padding.c: notes the spaces or the null token of a value that was left to read_cell. */
void csvjet_cpu_note_padding(struct cpu_worker *cpu, size_t column, struct cursor value);

/* The spans for a column's fast path. Null tokens are empty there, and perhaps in `raw` too. */
struct spans csvjet_cpu_bare_values(struct cpu_worker *cpu, size_t index, const struct spans *raw);

/* Applies `trim` and the null tokens to the spans of a text column. False if some of that is left
 * to read_cell. */
bool csvjet_cpu_settle_text(struct cpu_worker *cpu, struct spans *spans);

/* columns.c: appends the run to the batch, less any rows that it finds bad and flags. */
void csvjet_cpu_convert_run(struct cpu_worker *cpu);

/* The total size of a column's fields in the run. */
size_t csvjet_cpu_column_size(struct cpu_worker *cpu, size_t column);

/* removal.c: takes the run's bad rows out of the batch. False, with nothing done, if the run must
 * instead be converted again without them. */
bool csvjet_cpu_remove_bad_rows(struct cpu_worker *cpu);

/* arena.c: the batch's memory. These make room for the run, or set `out_of_memory`. */
void csvjet_cpu_reserve_rows(struct cpu_worker *cpu);
void csvjet_cpu_grow_text(struct cpu_worker *cpu);

/* Notes the sizes of the finished batch, to size the next one. */
void csvjet_cpu_remember_sizes(struct cpu_worker *cpu);

#endif
