/* New York yellow taxi trips of January 2019, and the unfriendly spellings of the same table. */
#include "generate_prose.h"
#include "generate_shape.h"

enum {
    TAXI_COLUMNS = 18,
    FLAG_COLUMN = 6,
    TRIP_ROOM = 256,
    JANUARY_2019 = 1546300800
};

static const struct column taxi_columns[TAXI_COLUMNS + 1] = {
    {"vendor_id", "int64"},
    {"pickup_datetime", "timestamp"},
    {"dropoff_datetime", "timestamp"},
    {"passenger_count", "int64"},
    {"trip_distance", "float64"},
    {"rate_code_id", "int64"},
    {"store_and_fwd_flag", "string"},
    {"pickup_location_id", "int64"},
    {"dropoff_location_id", "int64"},
    {"payment_type", "int64"},
    {"fare_amount", "float64"},
    {"extra", "float64"},
    {"mta_tax", "float64"},
    {"tip_amount", "float64"},
    {"tolls_amount", "float64"},
    {"improvement_surcharge", "float64"},
    {"total_amount", "float64"},
    {"congestion_surcharge", "float64"},
    {0},
};

/* Repeats give each value its share. */
static const uint8_t passenger_counts[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                           1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 4, 5, 6, 0};
static const uint8_t rare_rate_codes[] = {2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 5, 5, 5, 3, 4, 99};
static const uint8_t extra_cents[] = {0, 0, 0, 0, 0, 0, 50, 50, 50, 100, 100};

/* With one decimal place where that is enough, as in the published files: 6.0, 6.5, 6.55. */
static char *put_amount(char *out, uint32_t hundredths, bool negative)
{
    if (negative && hundredths != 0)
        *out++ = '-';
    out = put_hundredths(out, hundredths) - (hundredths % 10 == 0);
    return put_char(out, ',');
}

static char *put_code(char *out, uint32_t code)
{
    return put_char(put_integer(out, code), ',');
}

/* Most trips stay among the Manhattan zones, which mostly have three digits. */
static uint32_t random_zone(struct rng *rng)
{
    uint32_t lowest = one_in(rng, 2) ? 1 : 100;
    return random_between(rng, lowest, 265);
}

static char *put_charges(char *out, struct rng *rng, uint32_t distance)
{
    enum {
        CARD = 1,
        CASH = 2,
        NO_CHARGE = 3,
        MTA_TAX = 50,
        IMPROVEMENT_SURCHARGE = 30
    };
    bool refund = one_in(rng, 1000);
    uint32_t payment = refund ? NO_CHARGE : random_below(rng, 100) < 28 ? CASH : CARD;
    uint32_t fare = 250 + 50 * (distance / 19 + random_below(rng, 6));
    uint32_t extra = PICK(rng, extra_cents);
    uint32_t tolls = one_in(rng, 22) ? 576 : 0;
    uint32_t charged = fare + extra + MTA_TAX + tolls + IMPROVEMENT_SURCHARGE;
    uint32_t tip = 0;
    if (payment == CARD)
        tip = one_in(rng, 4) ? 100 * random_below(rng, 4) : charged / 5;

    out = put_code(out, payment);
    const uint32_t amounts[] = {fare,         extra, MTA_TAX, tip, tolls, IMPROVEMENT_SURCHARGE,
                                charged + tip};
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        out = put_amount(out, amounts[i], refund);
    return out;
}

static char *put_trip(char *out, struct generator *generator)
{
    /* The congestion surcharge was first recorded late in the month, and is empty before. */
    const uint32_t first_congestion_record = JANUARY_2019 + 20 * SECONDS_PER_DAY;
    struct rng *rng = &generator->rng;
    uint32_t vendor = one_in(rng, 80) ? 4 : 1 + (random_below(rng, 100) < 58);
    uint32_t pickup = JANUARY_2019 + random_below(rng, 31 * SECONDS_PER_DAY);
    uint32_t distance = 30 + random_skewed(rng, one_in(rng, 8) ? 5000 : 1400);
    if (vendor == 1)
        distance -= distance % 10; /* this vendor's meters count tenths of a mile */

    out = put_code(out, vendor);
    out = put_char(put_timestamp(out, pickup), ',');
    out = put_char(put_timestamp(out, pickup + 2 * distance + random_below(rng, 500)), ',');
    out = put_code(out, PICK(rng, passenger_counts));
    out = put_amount(out, distance, false);
    out = put_code(out, one_in(rng, 33) ? PICK(rng, rare_rate_codes) : 1);
    out = put_char(put_char(out, one_in(rng, 170) ? 'Y' : 'N'), ',');
    out = put_code(out, random_zone(rng));
    out = put_code(out, random_zone(rng));
    out = put_charges(out, rng, distance);
    if (pickup < first_congestion_record)
        return put_char(out, '\n');
    return put_char(put_amount(out, 0, false) - 1, '\n');
}

/* A plain trip has no quotes, so every comma in it is a delimiter. */
static char *field_start(char *trip, uint32_t column)
{
    while (column > 0)
        column -= *trip++ == ',';
    return trip;
}

static char *put_crlf_trip(char *out, struct generator *generator)
{
    return put_char(put_char(put_trip(out, generator) - 1, '\r'), '\n');
}

static char *put_quoted_trip(char *out, struct generator *generator)
{
    char trip[TRIP_ROOM];
    const char *line_end = put_trip(trip, generator) - 1;
    *out++ = '"';
    for (const char *byte = trip; byte < line_end; byte++) {
        bool is_delimiter = *byte == ',';
        out[0] = is_delimiter ? '"' : *byte;
        out[1] = ',';
        out[2] = '"';
        out += 1 + 2 * is_delimiter;
    }
    return put_char(put_char(out, '"'), '\n');
}

static char *put_half_empty_trip(char *out, struct generator *generator)
{
    const char *line_end = put_trip(out, generator) - 1;
    uint64_t kept_fields = random_bits(&generator->rng);
    for (const char *next = out; next < line_end; next++) {
        char byte = *next;
        bool is_delimiter = byte == ',';
        *out = byte;
        out += is_delimiter | (kept_fields & 1);
        kept_fields >>= is_delimiter;
    }
    return put_char(out, '\n');
}

static char *put_trip_or_bad_row(char *out, struct generator *generator)
{
    char *end = put_trip(out, generator);
    switch (random_below(&generator->rng, 400)) {
    case 0: /* a field too few */
        return put_char(field_start(out, TAXI_COLUMNS - 1) - 1, '\n');
    case 1: /* a field too many */
        return put_char(put_char(put_char(end - 1, ','), '1'), '\n');
    case 2:
    case 3: { /* a value that starts with a letter, in any column but the text one */
        uint32_t column = random_below(&generator->rng, TAXI_COLUMNS - 1);
        char *value = field_start(out, column + (column >= FLAG_COLUMN));
        memmove(value + 1, value, (size_t)(end - value));
        *value = 'x';
        return end + 1;
    }
    default:
        return end;
    }
}

/* From 45% to 55% of the file is one trip, whose flag is a quoted text with line breaks. */
static char *put_trip_or_giant_piece(char *out, struct generator *generator)
{
    const uint64_t start = generator->size / 20 * 9;
    const uint64_t stop = generator->size / 20 * 11;
    const uint64_t longest_piece = RECORD_ROOM / 2;
    bool inside = generator->written >= start && generator->written < stop;

    if (inside && generator->record_is_open) {
        uint64_t left = stop - generator->written;
        uint64_t length = left < longest_piece ? left : longest_piece;
        return put_char(put_prose(out, &generator->rng, (uint32_t)length, '"'), ' ');
    }
    char *end = put_trip(out, generator);
    if (inside) {
        generator->record_is_open = true;
        return put_char(field_start(out, FLAG_COLUMN), '"');
    }
    if (generator->record_is_open) {
        generator->record_is_open = false;
        const char *after_flag = field_start(out, FLAG_COLUMN + 1) - 1;
        size_t length = (size_t)(end - after_flag);
        memmove(put_char(out, '"'), after_flag, length);
        return out + 1 + length;
    }
    return end;
}

#define TAXI_TABLE .columns = taxi_columns, .delimiter = ','

const struct shape shape_taxi = {
    .name = "taxi",
    .summary = "New York taxi trips: 18 columns, about 90 bytes a row",
    .put_record = put_trip,
    TAXI_TABLE,
};

const struct shape shape_crlf = {
    .name = "crlf",
    .summary = "taxi with CRLF line ends",
    .put_record = put_crlf_trip,
    .crlf_header = true,
    TAXI_TABLE,
};

const struct shape shape_quoted = {
    .name = "quoted",
    .summary = "taxi with every field quoted",
    .put_record = put_quoted_trip,
    .quoted_header = true,
    TAXI_TABLE,
};

const struct shape shape_nulls = {
    .name = "nulls",
    .summary = "taxi with half the values empty",
    .put_record = put_half_empty_trip,
    TAXI_TABLE,
};

const struct shape shape_giant = {
    .name = "giant",
    .summary = "taxi with one record a tenth of the file's size in the middle",
    .put_record = put_trip_or_giant_piece,
    .extra_job_lines = "max-record-size = 1G\n",
    TAXI_TABLE,
};

const struct shape shape_bad = {
    .name = "bad",
    .summary = "taxi with 1% bad rows: half a wrong field count, half a bad value",
    .put_record = put_trip_or_bad_row,
    .extra_job_lines = "on-error = skip\n",
    TAXI_TABLE,
};
