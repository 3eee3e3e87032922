/* The shapes that are mostly text. */
#include "generate_prose.h"
#include "generate_shape.h"

static char *put_recent_timestamp(char *out, struct rng *rng)
{
    const uint32_t year_2010 = 1262304000;
    const uint32_t year_2022 = 1640995200;
    return put_timestamp(out, random_between(rng, year_2010, year_2022));
}

static const struct column review_columns[] = {
    {"review_id", "string"},   {"user_id", "string"},
    {"business_id", "string"}, {"stars", "int64"},
    {"useful", "int64"},       {"funny", "int64"},
    {"cool", "int64"},         {"text", "string"},
    {"date", "timestamp"},     {0},
};

/* 22 characters of URL-safe base 64. */
static char *put_identifier(char *out, struct rng *rng)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    uint64_t bits = 0;
    for (int i = 0; i < 22; i++, bits >>= 6) {
        if (i % 10 == 0)
            bits = random_bits(rng);
        *out++ = alphabet[bits & 63];
    }
    return out;
}

static char *put_review(char *out, struct generator *generator)
{
    static const struct phrase between_fields = PHRASE("\",\"");
    static const uint8_t vote_bounds[] = {16, 5, 7};
    struct rng *rng = &generator->rng;

    *out++ = '"';
    for (int i = 0; i < 3; i++)
        out = put_phrase(put_identifier(out, rng), &between_fields);
    out = put_phrase(put_integer(out, 5 - random_skewed(rng, 13) % 5), &between_fields);
    for (size_t i = 0; i < COUNT_OF(vote_bounds); i++)
        out = put_phrase(put_integer(out, random_skewed(rng, vote_bounds[i])), &between_fields);
    out = put_prose(out, rng, 40 + random_skewed(rng, 4050), '"');
    out = put_recent_timestamp(put_phrase(out, &between_fields), rng);
    return put_char(put_char(out, '"'), '\n');
}

const struct shape shape_reviews = {
    .name = "reviews",
    .summary = "business reviews: 9 quoted columns, about 700 bytes a row, with line breaks",
    .columns = review_columns,
    .delimiter = ',',
    .quoted_header = true,
    .put_record = put_review,
};

static const struct column part_columns[] = {
    {"part_id", "int64"},  {"description", "string"}, {"length", "string"}, {"supplier", "string"},
    {"in_stock", "int64"}, {"price", "float64"},      {"updated", "date"},  {0},
};

static const struct phrase fractions[] = {
    PHRASE("1/2"), PHRASE("1/4"), PHRASE("3/4"), PHRASE("3/8"), PHRASE("5/8"), PHRASE("5/16"),
};

static const struct phrase materials[] = {
    PHRASE("steel"),  PHRASE("brass"), PHRASE("galvanized"), PHRASE("stainless steel"),
    PHRASE("copper"), PHRASE("PVC"),   PHRASE("nylon"),      PHRASE("zinc-plated"),
};

static const struct phrase part_kinds[] = {
    PHRASE("bolt"),       PHRASE("hex nut"),       PHRASE("washer"), PHRASE("wood screw"),
    PHRASE("pipe elbow"), PHRASE("hose clamp"),    PHRASE("hinge"),  PHRASE("threaded rod"),
    PHRASE("ball valve"), PHRASE("shelf bracket"),
};

/* Some are really quoted, so that turning quotes off is no way to read the file. */
static const struct phrase suppliers[] = {
    PHRASE("Northfield Supply"), PHRASE("Orrin Tools"),        PHRASE("Baxley"),
    PHRASE("Tern Fasteners"),    PHRASE("Millrace Hardware"),  PHRASE("KDL"),
    PHRASE("\"Haldane, Inc.\""), PHRASE("\"Pike, Roe & Co\""),
};

/* Such as 3", 5/8" or 2-1/4". */
static char *put_inches(char *out, struct rng *rng)
{
    uint32_t whole = random_skewed(rng, 60);
    if (whole > 0) {
        out = put_integer(out, whole);
        if (!one_in(rng, 3))
            return put_char(out, '"');
        *out++ = '-';
    }
    return put_char(put_phrase(out, &PICK(rng, fractions)), '"');
}

static char *put_part(char *out, struct generator *generator)
{
    const uint32_t year_2020_in_days = 18262;
    struct rng *rng = &generator->rng;

    out = put_char(put_integer(out, ++generator->key), ',');
    if (!one_in(rng, 3))
        out = put_char(put_inches(out, rng), ' ');
    out = put_char(put_phrase(out, &PICK(rng, materials)), ' ');
    out = put_char(put_phrase(out, &PICK(rng, part_kinds)), ',');
    if (!one_in(rng, 3))
        out = put_inches(out, rng);
    *out++ = ',';
    out = put_char(put_phrase(out, &PICK(rng, suppliers)), ',');
    out = put_char(put_integer(out, random_skewed(rng, 5000)), ',');
    out = put_char(put_hundredths(out, 5 + random_skewed(rng, 20000)), ',');
    return put_char(put_date(out, year_2020_in_days + random_below(rng, 2000)), '\n');
}

const struct shape shape_inches = {
    .name = "inches",
    .summary = "a parts list with inch marks in unquoted fields",
    .columns = part_columns,
    .delimiter = ',',
    .put_record = put_part,
};

static const struct column message_columns[] = {
    {"message_id", "int64"}, {"sent", "timestamp"}, {"login", "string"}, {"text", "string"}, {0},
};

static const struct phrase domains[] = {
    PHRASE("SALES\\\\user"),
    PHRASE("HQ\\\\staff"),
    PHRASE("SUPPORT\\\\agent"),
    PHRASE("guest"),
};

static char *put_message(char *out, struct generator *generator)
{
    struct rng *rng = &generator->rng;
    out = put_char(put_integer(out, ++generator->key), ',');
    out = put_char(put_recent_timestamp(out, rng), ',');
    out = put_phrase(put_char(out, '"'), &PICK(rng, domains));
    out = put_integer(out, random_skewed(rng, 100000));
    out = put_char(put_char(put_char(out, '"'), ','), '"');
    out = put_prose(out, rng, random_skewed(rng, 600), '\\');
    return put_char(put_char(out, '"'), '\n');
}

const struct shape shape_escaped = {
    .name = "escaped",
    .summary = "short messages, with a backslash before each quote or backslash in them",
    .columns = message_columns,
    .delimiter = ',',
    .extra_job_lines = "escape = \\\n",
    .put_record = put_message,
};
