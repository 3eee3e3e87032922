/* What the options and the output's name ask of the writer. */
#ifndef CSVJET_WRITE_CHOICES_H
#define CSVJET_WRITE_CHOICES_H

#include "base/error.h"
#include "write/codec.h"
#include "write/column.h"

struct settings;

/* What CSV does with text that a spreadsheet would take for a formula. */
enum formulas {
    FORMULAS_KEEP,
    FORMULAS_ESCAPE,
    FORMULAS_REFUSE
};

/* Its text is borrowed from the settings. */
struct write_choices {
    const struct write_format *format;
    const struct speller *speller;
    struct codec_choice codec;
    struct cell_text delimiter, null;
    bool has_header;
    bool is_for_postgres; /* CSV for its COPY FROM */
    enum formulas formulas;
};

/* The extension of `name` counts unless the options say otherwise. `leads_to_program` is true of a
 * pipe or a device, and `may_default` lets a name with no known extension stand for CSV. */
int csvjet_make_write_choices(struct write_choices *choices, const struct settings *settings,
                              const char *name, bool leads_to_program, bool may_default,
                              csvjet_error *error);

/* The same for a table in PostgreSQL, which takes none of the options of files. */
int csvjet_make_postgres_choices(struct write_choices *choices, const struct settings *settings,
                                 csvjet_error *error);

#endif
