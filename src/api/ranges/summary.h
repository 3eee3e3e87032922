/* The summary of one range, and the byte string in which it travels between processes: a head, an
 * entry for each field of the load, the fields' names, the input's name, and a checksum. Every
 * number has 64 bits, so there is no padding, and a machine of the other byte order sees a wrong
 * magic number. */
#ifndef CSVJET_API_RANGES_SUMMARY_H
#define CSVJET_API_RANGES_SUMMARY_H

#include "schema/misfits.h"

enum range_stage {
    RANGE_CUT,   /* not summarised yet */
    RANGE_STALE, /* summarised on a wrong assumption; only its effect can be trusted */
    RANGE_SUMMARISED,
    RANGE_READY /* the fold is complete, so the range can be read */
};

/* What a range inherits from the ranges before it. A range's first summary guesses the state, and
 * takes the counts to be 0. */
struct legacy {
    uint64_t state; /* of the automaton, at the range's first byte */
    uint64_t lines; /* in this input, since its header */
    uint64_t rows, bad_records;
};

/* What parsing the range's records showed. */
struct sighted {
    uint64_t start, size; /* of those records, in the text */
    uint64_t line_ends, rows, rejected, repaired;
    uint64_t stray_text_line; /* from 0 at `start` */
    uint64_t has_stray_text, saw_empty_line, saw_dump_escapes, rejects_for_values;
    uint64_t failed; /* parsing met an error, so the other members are incomplete */
};

struct summary_head {
    uint64_t magic, release;
    uint64_t options, table, content; /* fingerprints */
    uint64_t input, begin, end, field_count;
    /* Of the input, since its worker may name it directly; UINT64_MAX if it was not found. */
    uint64_t found_at;
    uint64_t types_are_fixed, has_all_evidence, has_decimal_commas;

    uint64_t stage;
    uint64_t effect;
    /* Whether all of `legacy` is known to be true. Only then is an error in this range certain to
     * be the load's first error. */
    uint64_t is_placed;
    struct legacy legacy;
    struct sighted sighted;
};

struct field_summary {
    uint64_t is_read, sample_evidence, watched, declared_modifiers;
    uint64_t evidence;             /* of the range; from RANGE_READY on, of the whole load */
    uint64_t is_key, key_evidence; /* for a key of folders, whether or not it is read */
    uint64_t misfits, first_misfit_line, out_of_range;
    char first_misfit[MISFIT_TEXT_BYTES];
};

struct range_summary {
    struct summary_head head;
    struct field_summary *fields;
    const char *names;      /* each ends in NUL; points into the string that was decoded */
    const char *input_name; /* and so does this */
};

/* A new string, for the caller to free. */
int csvjet_summary_encode(const struct range_summary *summary, char *const *names, void **data,
                          size_t *size, csvjet_error *error);

/* After a success, the caller frees `summary->fields`. */
int csvjet_summary_decode(struct range_summary *summary, const void *data, size_t size,
                          csvjet_error *error);

/* Writes a summary back over the string that it came from. */
void csvjet_summary_update(const struct range_summary *summary, void *data, size_t size);

#endif
