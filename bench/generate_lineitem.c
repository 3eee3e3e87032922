/* A table with the columns, value ranges and spellings of TPC-H's lineitem at scale factor 1. */
#include "generate_shape.h"

/* Days since 1970. */
enum {
    FIRST_ORDER_DAY = 8035, /* 1992-01-01 */
    LAST_ORDER_DAY = 10440, /* 1998-08-02 */
    TODAY = 9298            /* 1995-06-17 */
};

/* clang-format off */
#define LINEITEM_COLUMNS(TEXT) {                                                                   \
    {"l_orderkey", "int64"}, {"l_partkey", "int64"}, {"l_suppkey", "int64"},                       \
    {"l_linenumber", "int64"}, {"l_quantity", "int64"}, {"l_extendedprice", "float64"},            \
    {"l_discount", "float64"}, {"l_tax", "float64"}, {"l_returnflag", TEXT(1)},                    \
    {"l_linestatus", TEXT(1)}, {"l_shipdate", "date"}, {"l_commitdate", "date"},                   \
    {"l_receiptdate", "date"}, {"l_shipinstruct", TEXT(25)}, {"l_shipmode", TEXT(10)},             \
    {"l_comment", TEXT(44)}, {0}}
/* clang-format on */
#define AS_STRING(width) "string"
#define AS_FIXED(width) "fixed(" #width ")"

static const struct column lineitem_columns[] = LINEITEM_COLUMNS(AS_STRING);
static const struct column fixed_columns[] = LINEITEM_COLUMNS(AS_FIXED);

static const struct phrase ship_instructions[] = {
    PHRASE("DELIVER IN PERSON"),
    PHRASE("COLLECT COD"),
    PHRASE("NONE"),
    PHRASE("TAKE BACK RETURN"),
};

static const struct phrase ship_modes[] = {
    PHRASE("REG AIR"), PHRASE("AIR"),  PHRASE("RAIL"), PHRASE("SHIP"),
    PHRASE("TRUCK"),   PHRASE("MAIL"), PHRASE("FOB"),
};

static const struct phrase comment_words[] = {
    PHRASE("the"),      PHRASE("pallets"),   PHRASE("crates."), PHRASE("invoices"),
    PHRASE("promptly"), PHRASE("late"),      PHRASE("sealed"),  PHRASE("among"),
    PHRASE("cartons,"), PHRASE("freight"),   PHRASE("wait"),    PHRASE("partial"),
    PHRASE("orders."),  PHRASE("slowly"),    PHRASE("beside"),  PHRASE("damaged"),
    PHRASE("urgent"),   PHRASE("refunds:"),  PHRASE("move"),    PHRASE("of"),
    PHRASE("heavy"),    PHRASE("shipments"), PHRASE("arrive"),  PHRASE("routine"),
};

/* A piece cut from running text, so it may start or end inside a word or with a space. */
static char *put_comment(char *out, struct rng *rng)
{
    uint32_t skipped = random_below(rng, 4);
    uint32_t length = random_between(rng, 10, 43);
    for (char *end = out; end < out + skipped + length;)
        end = put_char(put_phrase(end, &PICK(rng, comment_words)), ' ');
    memmove(out, out + skipped, length);
    return out + length;
}

static void start_order(struct generator *generator)
{
    /* Only the first 8 of every 32 order keys are used. */
    generator->key += generator->key % 8 == 7 ? 25 : 1;
    generator->group_position = 0;
    generator->group_length = random_between(&generator->rng, 1, 7);
    generator->group_day = random_between(&generator->rng, FIRST_ORDER_DAY, LAST_ORDER_DAY);
}

static char *put_line_item(char *out, struct generator *generator)
{
    struct rng *rng = &generator->rng;
    if (generator->group_position == generator->group_length)
        start_order(generator);
    uint32_t line_number = ++generator->group_position;
    uint32_t part = random_between(rng, 1, 200000);
    uint32_t supplier = random_between(rng, 1, 10000);
    uint32_t quantity = random_between(rng, 1, 50);
    uint32_t unit_cents = random_between(rng, 90100, 209900);
    uint32_t shipped = generator->group_day + random_between(rng, 1, 121);
    uint32_t committed = generator->group_day + random_between(rng, 30, 90);
    uint32_t received = shipped + random_between(rng, 1, 30);
    char returned_or_accepted = one_in(rng, 2) ? 'R' : 'A';

    const uint32_t integers[] = {generator->key, part, supplier, line_number, quantity};
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        out = put_char(put_integer(out, integers[i]), '|');
    out = put_char(put_hundredths(out, quantity * unit_cents), '|');
    out = put_char(put_hundredths(out, random_between(rng, 0, 10)), '|');
    out = put_char(put_hundredths(out, random_between(rng, 0, 8)), '|');
    out = put_char(put_char(out, received > TODAY ? 'N' : returned_or_accepted), '|');
    out = put_char(put_char(out, shipped > TODAY ? 'O' : 'F'), '|');
    out = put_char(put_date(out, shipped), '|');
    out = put_char(put_date(out, committed), '|');
    out = put_char(put_date(out, received), '|');
    out = put_char(put_phrase(out, &PICK(rng, ship_instructions)), '|');
    out = put_char(put_phrase(out, &PICK(rng, ship_modes)), '|');
    return put_char(put_comment(out, rng), '\n');
}

const struct shape shape_lineitem = {
    .name = "lineitem",
    .summary = "TPC-H line items: 16 columns, separated by |",
    .columns = lineitem_columns,
    .delimiter = '|',
    .put_record = put_line_item,
};

const struct shape shape_fixed = {
    .name = "fixed",
    .summary = "lineitem, with its text columns fixed at TPC-H's widths",
    .columns = fixed_columns,
    .delimiter = '|',
    .put_record = put_line_item,
};
