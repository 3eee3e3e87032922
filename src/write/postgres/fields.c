/* The forms are those that the server's functions such as date_recv read. */
#include "write/postgres/fields.h"

#include <strings.h>

#include "write/text/scalar.h"

#define MICROSECONDS_PER_DAY 86400000000
/* PostgreSQL counts from 2000, and not from 1970. Its calendar starts in 4714 BC. Dates end in the
 * year 5874897, and timestamps in 294276. */
#define DAYS_TO_2000 10957
#define FIRST_DAY (-2451545)
#define END_OF_DATES 2145031949
#define END_OF_TIMESTAMPS 9223371331200000000

static const char outside_calendar[] = "cannot hold a year this far off";

static uint8_t *put_nothing(uint8_t *out, const struct postgres_field *field,
                            const struct write_cells *cells, size_t row, const char **reason)
{
    (void)out;
    (void)cells;
    (void)row;
    const enum column_kind from = field->from->kind;
    const bool lacks_zone = field->to.kind == POSTGRES_TIMESTAMP_TZ &&
                            (from == COLUMN_TIMESTAMP || from == COLUMN_DATE);
    return refuse_field(
        reason, field->to.kind == POSTGRES_OTHER
                    ? "is not a type that csvjet writes; leave the column out, or load it into a "
                      "column of text"
                : lacks_zone ? "needs a time zone, and this column has none; if it is in UTC, cast "
                               "it to timestamp_tz with select"
                             : "does not take values of this column's type; declare the column in "
                               "types, or cast it with select");
}

/* ---- Booleans and numbers of the same kind ---- */

static uint8_t *put_bool(uint8_t *out, const struct postgres_field *field,
                         const struct write_cells *cells, size_t row, const char **reason)
{
    const struct write_column *from = field->from;
    const uint64_t value = from->kind == COLUMN_BOOL
                               ? bitmap_get(cells->values, row)
                               : load_unsigned(cells->values, from->width, row);
    return value <= 1 ? put_big_endian(out, value, 1)
                      : refuse_field(reason, "takes no numbers but 0 and 1");
}

/* The words that the server takes, false and true in turn. */
static uint8_t *put_spelled_bool(uint8_t *out, const struct postgres_field *field,
                                 const struct write_cells *cells, size_t row, const char **reason)
{
    static const char *const words[] = {"f",  "t",   "false", "true", "n", "y",
                                        "no", "yes", "off",   "on",   "0", "1"};
    (void)field;
    const struct cell_text text = text_of_cell(cells, row);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text.size == strlen(words[i]) && strncasecmp(text.data, words[i], text.size) == 0)
            return put_big_endian(out, i % 2, 1);
    return refuse_field(
        reason, "does not know this word; true-values and false-values give more spellings");
}

static uint8_t *put_same_8_bytes(uint8_t *out, const struct postgres_field *field,
                                 const struct write_cells *cells, size_t row, const char **reason)
{
    (void)field;
    (void)reason;
    return put_big_endian(out, load_unsigned(cells->values, 8, row), 8);
}

static uint8_t *put_same_bytes(uint8_t *out, const struct postgres_field *field,
                               const struct write_cells *cells, size_t row, const char **reason)
{
    (void)reason;
    return put_big_endian(out, load_unsigned(cells->values, field->to.width, row), field->to.width);
}

static uint8_t *put_integer(uint8_t *out, const struct postgres_field *field,
                            const struct write_cells *cells, size_t row, const char **reason)
{
    const struct write_column *from = field->from;
    const int64_t value = from->kind == COLUMN_INT
                              ? load_signed(cells->values, from->width, row)
                              : (int64_t)load_unsigned(cells->values, from->width, row);
    return put_checked_integer(out, value, field->to.width, reason);
}

/* ---- Dates and times ---- */

/* Of any such cell, counted as Arrow counts it. Returns the reason for a refusal, or NULL. */
static const char *find_microseconds(int64_t *value, const struct postgres_field *field,
                                     const struct write_cells *cells, size_t row)
{
    static const int64_t powers[] = {1,      10,      100,      1000,      10000,
                                     100000, 1000000, 10000000, 100000000, 1000000000};
    const struct write_column *from = field->from;
    const int scale = (int)from->scale;
    *value = load_signed(cells->values, from->width, row);
    if (scale > field->to.scale && *value % powers[scale - field->to.scale])
        return field->to.scale < 6 ? "would round this value's seconds"
                                   : "would round this value's nanoseconds; make the column text, "
                                     "or cast it to microseconds";
    if (scale > 6) {
        *value /= powers[scale - 6];
        return NULL;
    }
    const int64_t factor = from->kind == COLUMN_DATE ? MICROSECONDS_PER_DAY : powers[6 - scale];
    return __builtin_mul_overflow(*value, factor, value) ? "cannot hold a value this far from zero"
                                                         : NULL;
}

/* The largest count and its negative stand for the infinities, as in DuckDB. Returns 1, -1 or 0. */
static int infinity_of(const struct write_column *from, const struct write_cells *cells, size_t row)
{
    const int64_t value = load_signed(cells->values, from->width, row);
    const int64_t largest = from->kind == COLUMN_DATE ? INT32_MAX : INT64_MAX;
    return (value == largest) - (value == -largest);
}

static uint8_t *put_date(uint8_t *out, const struct postgres_field *field,
                         const struct write_cells *cells, size_t row, const char **reason)
{
    const int infinity = infinity_of(field->from, cells, row);
    if (infinity)
        return put_big_endian(out, (uint64_t)(infinity > 0 ? INT32_MAX : INT32_MIN), 4);
    int64_t days = load_signed(cells->values, field->from->width, row);
    if (field->from->kind != COLUMN_DATE) {
        if (find_microseconds(&days, field, cells, row) || days % MICROSECONDS_PER_DAY)
            return refuse_field(reason, "would drop this value's time of day");
        days /= MICROSECONDS_PER_DAY;
    }
    days -= DAYS_TO_2000;
    return days >= FIRST_DAY && days < END_OF_DATES ? put_big_endian(out, (uint64_t)days, 4)
                                                    : refuse_field(reason, outside_calendar);
}

static uint8_t *put_time(uint8_t *out, const struct postgres_field *field,
                         const struct write_cells *cells, size_t row, const char **reason)
{
    int64_t value;
    if ((*reason = find_microseconds(&value, field, cells, row)))
        return NULL;
    return value >= 0 && value <= MICROSECONDS_PER_DAY
               ? put_big_endian(out, (uint64_t)value, 8)
               : refuse_field(reason, "cannot hold a value outside one day");
}

static uint8_t *put_timestamp(uint8_t *out, const struct postgres_field *field,
                              const struct write_cells *cells, size_t row, const char **reason)
{
    const int infinity = infinity_of(field->from, cells, row);
    if (infinity)
        return put_big_endian(out, (uint64_t)(infinity > 0 ? INT64_MAX : INT64_MIN), 8);
    int64_t value;
    if ((*reason = find_microseconds(&value, field, cells, row)))
        return NULL;
    if (__builtin_sub_overflow(value, DAYS_TO_2000 * MICROSECONDS_PER_DAY, &value) ||
        value < FIRST_DAY * MICROSECONDS_PER_DAY || value >= END_OF_TIMESTAMPS)
        return refuse_field(reason, outside_calendar);
    return put_big_endian(out, (uint64_t)value, 8);
}

/* Microseconds, then days and months, which are left at 0 since their lengths vary. */
static uint8_t *put_interval(uint8_t *out, const struct postgres_field *field,
                             const struct write_cells *cells, size_t row, const char **reason)
{
    int64_t value;
    if ((*reason = find_microseconds(&value, field, cells, row)))
        return NULL;
    return put_big_endian(put_big_endian(out, (uint64_t)value, 8), 0, 8);
}

/* ---- Text and bytes ---- */

static uint8_t *put_bytes(uint8_t *out, const struct postgres_field *field,
                          const struct write_cells *cells, size_t row, const char **reason)
{
    (void)field;
    (void)reason;
    const struct cell_text text = text_of_cell(cells, row);
    return mempcpy(out, text.data, text.size);
}

static size_t count_characters(const uint8_t *text, const uint8_t *end)
{
    size_t count = 0;
    for (; text < end; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

/* Other values become the text that CSV gives them. */
static uint8_t *put_text(uint8_t *out, const struct postgres_field *field,
                         const struct write_cells *cells, size_t row, const char **reason)
{
    uint8_t *end =
        field->from->kind == COLUMN_STRING
            ? put_bytes(out, field, cells, row, reason)
            : (uint8_t *)csvjet_scalar_text((char *)out, field->from, cells->values, (int64_t)row);
    if (memchr(out, '\0', (size_t)(end - out)))
        return refuse_field(reason, "cannot hold this value's NUL byte; make the column binary");
    const size_t most = (size_t)field->to.length;
    if (most && (size_t)(end - out) > most && count_characters(out, end) > most)
        return refuse_field(reason, "is too short for this value");
    return end;
}

static uint8_t *put_jsonb(uint8_t *out, const struct postgres_field *field,
                          const struct write_cells *cells, size_t row, const char **reason)
{
    *out = 1; /* the version of the form */
    return put_text(out + 1, field, cells, row, reason);
}

static int value_of_hex(char character)
{
    const unsigned digit = (unsigned)character - '0', letter = ((unsigned)character | 0x20) - 'a';
    return digit < 10 ? (int)digit : letter < 6 ? (int)letter + 10 : -1;
}

/* As the server does, this allows braces, and a hyphen after any group of four digits. */
static uint8_t *put_uuid(uint8_t *out, const struct postgres_field *field,
                         const struct write_cells *cells, size_t row, const char **reason)
{
    const struct cell_text text = text_of_cell(cells, row);
    if (field->from->kind == COLUMN_BINARY)
        return text.size == 16 ? mempcpy(out, text.data, text.size)
                               : refuse_field(reason, "takes exactly 16 bytes");
    const bool has_braces = text.size >= 2 && *text.data == '{' && text.data[text.size - 1] == '}';
    const char *at = text.data + has_braces, *end = text.data + text.size - has_braces;
    size_t size = 0;
    for (; size < 16 && end - at >= 2; size++) {
        const int high = value_of_hex(at[0]), low = value_of_hex(at[1]);
        if (high < 0 || low < 0)
            break;
        out[size] = (uint8_t)(high << 4 | low);
        at += 2;
        at += size % 2 && size < 15 && at < end && *at == '-';
    }
    return size == 16 && at == end
               ? out + size
               : refuse_field(reason, "takes 32 hex digits, and this is not that");
}

/* ---- Which goes with which ---- */

#define FROM(kind) (1U << COLUMN_##kind)
#define FROM_NUMBER (FROM(INT) | FROM(UINT) | FROM(FLOAT) | FROM(DECIMAL) | FROM(STRING))

void csvjet_postgres_choose_put(struct postgres_field *field)
{
    static const struct {
        unsigned sources; /* a bit for each enum column_kind */
        postgres_put_fn *put;
    } ways[POSTGRES_KINDS] = {
        [POSTGRES_BOOL] = {FROM(BOOL) | FROM(INT) | FROM(UINT), put_bool},
        [POSTGRES_INT] = {FROM_NUMBER, csvjet_postgres_put_as_integer},
        [POSTGRES_FLOAT] = {FROM_NUMBER, csvjet_postgres_put_as_float},
        [POSTGRES_NUMERIC] = {FROM_NUMBER, csvjet_postgres_put_numeric},
        [POSTGRES_DATE] = {FROM(DATE) | FROM(TIMESTAMP), put_date},
        [POSTGRES_TIME] = {FROM(TIME), put_time},
        [POSTGRES_TIMESTAMP] = {FROM(DATE) | FROM(TIMESTAMP), put_timestamp},
        [POSTGRES_TIMESTAMP_TZ] = {FROM(TIMESTAMP_TZ), put_timestamp},
        [POSTGRES_INTERVAL] = {FROM(DURATION), put_interval},
        [POSTGRES_BYTEA] = {FROM(BINARY), put_bytes},
        [POSTGRES_TEXT] = {~FROM(BINARY), put_text},
        [POSTGRES_JSONB] = {FROM(STRING), put_jsonb},
        [POSTGRES_UUID] = {FROM(STRING) | FROM(BINARY), put_uuid},
    };
    const struct write_column *from = field->from;
    const enum postgres_kind to = field->to.kind;
    const bool is_same_kind = (from->kind == COLUMN_INT && to == POSTGRES_INT) ||
                              (from->kind == COLUMN_FLOAT && to == POSTGRES_FLOAT);
    const bool fits_int64 =
        from->kind == COLUMN_INT || (from->kind == COLUMN_UINT && from->width < 8);
    if (is_same_kind && from->width == field->to.width)
        field->put = from->width == 8 ? put_same_8_bytes : put_same_bytes;
    else if (fits_int64 && to == POSTGRES_INT)
        field->put = put_integer;
    else if (from->kind == COLUMN_STRING && to == POSTGRES_BOOL)
        field->put = put_spelled_bool;
    else
        field->put = ways[to].sources >> from->kind & 1 ? ways[to].put : put_nothing;
    const bool is_spelled =
        to == POSTGRES_NUMERIC || (to == POSTGRES_TEXT && from->kind != COLUMN_STRING);
    field->size_max = is_spelled                                       ? SCALAR_TEXT_MAX
                      : to == POSTGRES_INTERVAL || to == POSTGRES_UUID ? 16
                                                                       : 8;
}

postgres_put_fn *csvjet_postgres_put_for(const struct postgres_field *field,
                                         const struct write_cells *cells, size_t rows)
{
    if (field->put != put_text || field->from->kind != COLUMN_STRING || field->to.length ||
        cells->is_all_null)
        return field->put;
    const size_t start = cell_offset(cells, 0);
    return memchr(cells->text + start, '\0', cell_offset(cells, rows) - start) ? put_text
                                                                               : put_bytes;
}
