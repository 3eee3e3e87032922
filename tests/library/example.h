/* An input and what it must give, on every target, by every way in and at several chunk sizes. */
#ifndef LIBRARY_EXAMPLE_H
#define LIBRARY_EXAMPLE_H

#include "load.h"

struct example {
    const char *title;
    const char *input;
    const char *body; /* follows the input `times` times, and `tail` follows that */
    size_t times;
    const char *tail;
    const char *second, *third; /* further inputs */
    const char *options;        /* as for apply_settings */

    const char *table;      /* as spell.h has it */
    const char *notices[3]; /* patterns for `mentions`; there may be no other notice */
    const char *rejects;    /* lines of "FILE:LINE-LAST COLUMN kept|rejected: RAW" */

    uint64_t kept; /* the rows that a query reads, if not as many as its table has */

    const char *error; /* a pattern for `mentions`, instead of the three above */
    int code;          /* of the error; 0 for CSVJET_ERROR_DATA */

    /* The ways in which all this holds; 0 for every way. Those that use a device run on the CPU's
     * targets too only if this is exactly ON_DEVICE. */
    unsigned ways;
    bool spares_opencl;  /* since every query costs it a build */
    bool is_left_to_cpu; /* by a device, one of whose work-items would have to walk a long record */
};

void check_example(const struct example *example);
/* For input that a C string cannot hold. */
void check_bytes(struct slice input, const struct example *example);
/* Puts the end of a chunk at every byte of the input. */
void check_at_every_boundary(const struct example *example);

/* Makes a test of each. */
void add_examples(TCase *test_case, const struct example *examples, size_t count);
#define ADD_EXAMPLES(suite, examples)                                                              \
    add_examples(add_case(suite, #examples), examples, COUNT_OF(examples))

#endif
