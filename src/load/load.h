/* A load is the reading of one table, from one or more inputs, on behalf of a run. */
#ifndef CSVJET_LOAD_LOAD_H
#define CSVJET_LOAD_LOAD_H

#include "load/run.h"
#include "load/split/split.h"

/* Set when a load reads only one range of a load that several processes share (api/ranges). The
 * coordinator has then already taken the sample and given the notices. */
struct confinement {
    bool is_range;
    /* Its input's name, and `found_at` for that or SIZE_MAX. The name lasts only while the load is
     * prepared. */
    const char *input_name;
    size_t found_at;
    /* Whether an earlier pass has summarised the range. The three totals below are then known, and
     * different totals mean that the input has changed. */
    bool is_summarised;
    uint64_t size, line_ends, rejected;
};

/* How far the load has come in file order. Only the calling thread uses it: see load/ledger.h. */
struct ledger {
    struct load *load;
    csvjet_report *report; /* the load's; NULL until the first pass that counts rows */
    size_t input;
    uint64_t line;           /* where the next chunk starts */
    struct misfits *misfits; /* by column */
    uint64_t most_rows;      /* the load ends after this many rows; starts as the limit option */
    bool is_full;            /* the load has `most_rows` rows */
};

/* Inputs that `where` has ruled out by their folders, or that are not a range's own. */
struct skipped_inputs {
    struct input *items;
    size_t count, capacity;
};

/* All the passes of a load share it. Lanes add to the schema's evidence while a pass runs. */
struct load {
    struct run *run;
    csvjet_report *report; /* the run's, or a part of that if the run has several loads */
    struct settings settings;
    struct source_commons commons;
    struct input *inputs;
    size_t input_count;
    struct skipped_inputs skipped;
    struct folder_keys keys;
    const char *sql;  /* the statement that reads the load as it is, or NULL */
    size_t sql_input; /* which of its inputs the load is */
    struct schema schema;
    struct confinement confinement;
    struct ledger ledger;
    bool gives_verdicts; /* a bad input ends only its own reading: see api/verdicts.h */
};

/* For a walk through the inputs that are read, and then those that are skipped. NULL past the last.
 */
static inline struct input *any_input(const struct load *load, size_t number)
{
    const size_t beyond = number - load->input_count;
    return number < load->input_count     ? &load->inputs[number]
           : beyond < load->skipped.count ? &load->skipped.items[beyond]
                                          : NULL;
}

#endif
