/* One input and the layout of its table. */
#ifndef CSVJET_SCHEMA_INPUT_H
#define CSVJET_SCHEMA_INPUT_H

#include "base/notices.h"
#include "source/source.h"
#include "values/grammar.h"

#define NOT_READ UINT32_MAX

/* How the header stands to the rows. */
struct header_layout {
    bool has_header;
    bool header_is_comment;     /* the last of those at the top */
    bool starts_with_mark;      /* a comment mark, which names no column */
    bool has_closing_delimiter; /* after its last name */
    bool has_row_names;         /* the rows start with a field that it does not name */
    bool has_rule;              /* a line of dashes follows it */
};

/* What the sample showed that an error's advice needs. */
struct sample_facts {
    uint64_t likelier_start; /* a line from which it would be an even table, or 0 */
    uint64_t last_line;      /* of its last record */
    bool has_sound_rows, is_mostly_sound, has_quoted_fields;
};

struct input {
    struct source source;
    size_t origin; /* the number of the public call that added it, or its folder or archive */
    struct key_value *key_values; /* from its key=value folders; the load's keys own them */
    size_t key_count;

    /* Set by detection. */
    struct dialect dialect;
    struct guesses guesses;
    struct header_layout layout;
    struct sample_facts facts;
    const struct grammar *automaton; /* from a grammar file, or NULL */
    uint64_t names_hash;             /* of the comment that gave the names, or 0 */
    struct names names;              /* one for each field */
    uint64_t skipped_lines;          /* above the header, by option or as titles */
    uint64_t data_start;             /* the position in the text after the header */
    uint64_t data_line;              /* the line there */
    uint64_t text_size; /* of the whole text where that is known; otherwise UINT64_MAX */
    uint64_t data_end;  /* only records that start before this are read; 0 for all */
    bool trailing_delimiter;
    bool saw_stray_text; /* so its notice has been given */
    struct notices notices;

    /* Bad records, one of each kind, for detection to judge by if it runs again. Each is a uint32_t
     * size and then its text. */
    struct text witnesses;
    uint64_t witnessed_kinds;
    bool has_new_witness;

    struct input_failure *failure; /* see api/verdicts.h */

    uint32_t *column_of_field; /* a position in the schema, or NOT_READ */
};

#endif
