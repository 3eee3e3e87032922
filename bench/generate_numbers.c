/* The shapes that are only numbers. */
#include "generate_shape.h"

enum {
    FLOAT_COLUMNS = 8,
    WIDE_COLUMNS = 2000
};

static const struct column one_integer[] = {{"n", "int64"}, {0}};
static const struct column one_float[] = {{"x", "float64"}, {0}};
static const struct column integer_then_float[] = {{"count", "int64"}, {"level", "float64"}, {0}};

static char *put_three_integers(char *out, struct generator *generator)
{
    for (int column = 0; column < 3; column++)
        out = put_char(put_digits(out, random_between(&generator->rng, 1000, 9999), 4), ',');
    return put_char(out - 1, '\n');
}

const struct shape shape_int444 = {
    .name = "int444",
    .summary = "three 4-digit integers",
    .columns = one_integer,
    .numbered_columns = 3,
    .delimiter = ',',
    .put_record = put_three_integers,
};

static char *put_17_digits(char *out, struct rng *rng)
{
    out = put_digits(out, random_between(rng, 100000000, 999999999), 9);
    return put_digits(out, random_below(rng, 100000000), 8);
}

/* The three forms that printf's %.17g gives: 0.0123, 12.3 and 1.23e-07. */
static char *put_long_float(char *out, struct rng *rng)
{
    *out = '-';
    out += one_in(rng, 2);
    uint32_t form = random_below(rng, 16);
    if (form < 6) {
        out = put_char(put_char(out, '0'), '.');
        return put_17_digits(put_digits(out, 0, (int)random_skewed(rng, 4)), rng);
    }

    bool has_exponent = form == 6;
    uint32_t whole_digits = has_exponent ? 1 : 1 + random_skewed(rng, 8);
    char *end = put_17_digits(out + 1, rng);
    memmove(out, out + 1, whole_digits);
    out[whole_digits] = '.';
    if (!has_exponent)
        return end;
    return put_digits(put_char(put_char(end, 'e'), '-'), random_between(rng, 5, 12), 2);
}

static char *put_long_floats(char *out, struct generator *generator)
{
    for (int column = 0; column < FLOAT_COLUMNS; column++)
        out = put_char(put_long_float(out, &generator->rng), ',');
    return put_char(out - 1, '\n');
}

const struct shape shape_floats = {
    .name = "floats",
    .summary = "8 columns of signed floats with 17 significant digits",
    .columns = one_float,
    .numbered_columns = FLOAT_COLUMNS,
    .delimiter = ',',
    .put_record = put_long_floats,
};

static char *put_wide_record(char *out, struct generator *generator)
{
    for (int column = 0; column < WIDE_COLUMNS; column += 2) {
        out = put_char(put_integer(out, random_skewed(&generator->rng, 20000)), ',');
        out = put_char(put_hundredths(out, random_skewed(&generator->rng, 50000)), ',');
    }
    return put_char(out - 1, '\n');
}

const struct shape shape_wide = {
    .name = "wide",
    .summary = "2,000 columns of short integers and floats",
    .columns = integer_then_float,
    .numbered_columns = WIDE_COLUMNS,
    .delimiter = ',',
    .put_record = put_wide_record,
};
