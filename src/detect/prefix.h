/* The start of an input's text, read as far as detection needs. */
#ifndef CSVJET_DETECT_PREFIX_H
#define CSVJET_DETECT_PREFIX_H

#include "options/settings.h"
#include "schema/records.h"
#include "source/source.h"

enum {
    SAMPLE_RECORDS = 1000,
    DIALECT_BYTES = 32 << 10, /* by which a dialect is chosen, where they hold a table */
    DIALECT_RECORDS = 500,    /* and at most this many of their records, for each candidate */

    SAMPLE_BYTES = 1 << 20,
    LARGEST_SAMPLE = 16 << 20, /* where fewer bytes would hold hardly a record */
    MOST_FIELDS_KEPT = MOST_COLUMNS + 1
};

/* Starts as {0}. */
struct prefix {
    struct stream *stream;
    struct text buffer;
    size_t consumed;   /* within the buffer */
    uint64_t position; /* in the text, of what is not consumed */
    uint64_t line;     /* there */
    bool ended;
    bool is_brief; /* set before it is opened, so that it starts with BRIEF_BYTES */
};

static inline size_t dialect_bytes(const struct prefix *prefix)
{
    return prefix->is_brief ? BRIEF_BYTES : DIALECT_BYTES;
}

static inline struct cursor prefix_text(const struct prefix *prefix)
{
    const uint8_t *data = (const uint8_t *)text_string(&prefix->buffer);
    return (struct cursor){data + prefix->consumed, data + prefix->buffer.size};
}

/* Starts over, if it was open. */
int csvjet_prefix_open(struct prefix *prefix, struct source *source, csvjet_error *error);
/* The same, and consumes the text before `position`. */
int csvjet_prefix_open_at(struct prefix *prefix, struct source *source, uint64_t position,
                          csvjet_error *error);
void csvjet_prefix_close(struct prefix *prefix);

/* These two move the text, so cursors into it end with them. */
int csvjet_prefix_read_more(struct prefix *prefix, csvjet_error *error);
int csvjet_prefix_read_sample(struct prefix *prefix, csvjet_error *error);

/* Whether the text has that many whole lines that are not empty. */
bool csvjet_has_lines(struct cursor text, size_t count);

/* Consumes the text before `end`, which is not within a CRLF. */
void csvjet_prefix_consume(struct prefix *prefix, const uint8_t *end);
/* The same, for a caller with no use for `line`, which falls behind. */
void csvjet_prefix_pass_over(struct prefix *prefix, const uint8_t *end);
int csvjet_prefix_skip_lines(struct prefix *prefix, uint64_t count, csvjet_error *error);

/* The next record, read as far as it takes but not consumed; `after` follows its line end. With
 * `skips_spaces`, lines of spaces are passed over. If there is none, its field count is 0. One over
 * `max_size` may be cut short. */
int csvjet_prefix_peek_record(struct prefix *prefix, const struct grammar *grammar,
                              bool skips_spaces, uint64_t max_size, struct record *record,
                              const uint8_t **after, csvjet_error *error);

/* Like csvjet_next_record, but false for a record that may go on beyond `rest`. */
static inline bool next_whole_record(const struct grammar *grammar, struct cursor *rest, bool ended,
                                     struct record *record)
{
    return csvjet_next_record(grammar, rest, MOST_FIELDS_KEPT, record) &&
           (ended || record->ending == ENDS_WITH_LINE);
}

#endif
