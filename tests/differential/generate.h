/* Random cases. The generator only aims at a table: the reference says what its bytes mean. */
#ifndef DIFFERENTIAL_GENERATE_H
#define DIFFERENTIAL_GENERATE_H

#include "scenario.h"

/* generate.c: options and the table around the values. */
struct scenario generate_scenario(void);

/* generate_times.c: a table of dates and times, perhaps with formats. */
struct scenario generate_time_scenario(void);

/* generate_dialect.c: dialects, and text written in them. */

struct dialect generate_dialect(void);
struct dialect generate_dump_dialect(void);
/* A few bytes or pieces that mean something to the dialect, or nearly do. */
void add_special(struct text *out, const struct dialect *dialect);
/* Writes `value` so that it reads back, as far as the dialect allows. */
void write_field(struct text *out, struct slice value, const struct dialect *dialect, bool quoted);

/* generate_grammar.c: grammar files. */

/* One that reads much what the dialect does; none if its delimiter or comment is too long. */
struct grammar grammar_like(const struct dialect *dialect);
/* Any automaton, and text that mostly follows it. */
struct grammar generate_grammar(void);
void add_walk(struct text *out, const struct grammar *grammar, size_t steps);
struct slice spell_grammar(const struct grammar *grammar, const char *comment);

/* generate_values.c: what one column holds. */

enum float_style {
    FLOAT_UNSTYLED,
    FLOAT_SCIENTIFIC,
    FLOAT_SHORT_OR_LONG,
    FLOAT_NEAR_MIDPOINT,
    FLOAT_OFTEN_NAMED,
    FLOAT_AT_EDGES
};

/* Odds are those of one_in. */
struct recipe {
    struct type type;
    bool declared;
    int digits;        /* the most in a number, or in a fraction of a second */
    bool fixed_length; /* always that many */
    int places;        /* of every usual float, if not 0 */
    bool ambiguous;    /* dates fit both orders, and marks could be digit grouping */
    int date_style;    /* 0 for digits, or one of the spellings with a month name */
    enum float_style float_style;
    bool shows_plus; /* before every styled float that is not negative */
    bool twelve_hour;
    bool printed_doubles; /* floats are doubles, printed to `digits` digits and perhaps spoiled */
    bool wide_years;      /* from 1 to 9999 */
    char date_joint;      /* - / or . */
    size_t longest_text;  /* in bytes */
    size_t minus_odds, rare_odds, special_odds, unicode_odds;
    size_t miss_odds; /* of a value that may not fit */
};

struct recipe generate_recipe(bool declared, bool clean);
/* A recipe whose values, coming late, widen the column or make it text. */
struct recipe widen_recipe(struct recipe recipe);
struct slice generate_value(const struct recipe *recipe, const struct dialect *dialect);

/* generate_numbers.c: adds a float of the recipe's style, after any sign that `out` has. */
void add_styled_float(struct text *out, const struct recipe *recipe, char mark);

#endif
