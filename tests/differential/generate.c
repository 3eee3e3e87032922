#include "generate.h"
#include "reference.h"

enum {
    MOST_CELLS = 80000,
    /* Several default chunks, and within the 16 MiB from which a stream over a pipe infers. */
    MOST_BYTES = 2 << 20
};

/* Odds are those of one_in. */
struct column_plan {
    struct recipe usual, late;
    size_t late_row; /* the one row that takes the late recipe, if the table reaches it */
    size_t null_odds, quote_odds, space_odds;
    size_t filled_odds; /* 1 unless the column is mostly null */
    bool has_bytea;
};

struct writer {
    struct scenario *scenario;
    struct text out;
    struct column_plan *columns;
    size_t width, rows;
    const char *line_end; /* NULL for a mix */
    size_t filler_odds, fault_odds, trailing_odds;
    size_t lookalike_odds; /* in a dump, of text such as NA in place of a null */
};

static void add(struct writer *writer, const char *text)
{
    text_add(&writer->out, slice_of(text));
}

static void end_line(struct writer *writer)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    add(writer, writer->line_end ? writer->line_end : PICK(line_ends));
}

static void add_soup(struct text *out, const struct dialect *dialect, size_t pieces)
{
    size_t plain_odds = random_size(4);
    while (pieces--) {
        if (one_in(plain_odds + 1))
            text_byte(out, random_byte_of("ab11"));
        else
            add_special(out, dialect);
    }
}

/* A line that would upset a parser that looked inside it. */
static void add_ignored_line(struct writer *writer)
{
    struct text soup = {0};
    add_soup(&soup, &writer->scenario->dialect, random_size(one_in(20) ? 300 : 12));
    for (size_t i = 0; i < soup.size; i++)
        if (soup.data[i] != '\n' && soup.data[i] != '\r')
            text_byte(&writer->out, soup.data[i]);
    add(writer, one_in(2) ? "x" : "\"");
    end_line(writer);
}

/* Lines that are no records: comments, empty lines and lines of spaces. */
static void add_filler(struct writer *writer, bool allow_spaces)
{
    const struct dialect *dialect = &writer->scenario->dialect;
    for (size_t lines = random_size(one_in(30) ? 200 : 2); lines; lines--) {
        if (dialect->comment[0] && one_in(2)) {
            add(writer, dialect->comment);
            add_ignored_line(writer);
            continue;
        }
        if (allow_spaces && dialect->delimiter[0] != ' ' && one_in(3))
            text_format(&writer->out, "%*s", (int)random_size(100), "");
        end_line(writer);
    }
}

static void add_header(struct writer *writer, bool plain)
{
    static const char *const names[] = {"",    "a",   "a",        " a ",  "a_2",    "a_3",
                                        "b b", "x,y", "\xc3\xa9", "q\"q", "l1\nl2", "12"};
    const struct dialect *dialect = &writer->scenario->dialect;
    bool quoted = one_in(4);
    for (size_t i = 0; i < writer->width; i++) {
        const char *name =
            plain || i > 20 || one_in(3) ? formatted(PLAIN_NAME, i + 1) : PICK(names);
        add(writer, i ? dialect->delimiter : "");
        write_field(&writer->out, slice_of(name), dialect, quoted || writer->width == 1);
    }
    end_line(writer);
}

static struct slice generate_null(const struct scenario *scenario)
{
    static const char *const tokens[] = {"NA", "N/A", "n/a", "NULL", "null", "#N/A", "\\N"};
    if (!one_in(3))
        return slice_of("");
    if (scenario->null_value_count)
        return slice_of(scenario->null_values[random_below(scenario->null_value_count)]);
    return slice_of(PICK(tokens));
}

/* Spells some values as only a database does. */
static struct slice respell_for_dump(const struct writer *writer, const struct column_plan *column,
                                     struct slice value)
{
    const bool is_mysql = writer->scenario->dialect.database == MYSQL;
    if (column->has_bytea) {
        struct text hex = {0};
        text_add(&hex, slice_of("\\x"));
        for (size_t at = 0; at < value.size; at++)
            text_format(&hex, at % 7 ? "%02x" : "%02X", (unsigned char)value.data[at]);
        return text_slice(&hex);
    }
    if (column->usual.type.kind == KIND_BOOL && !one_in(10))
        return slice_copy(&(char){random_byte_of(is_mysql ? "10" : "tf")}, 1);
    if (type_has_date(column->usual.type) && !is_mysql && one_in(column->null_odds))
        return slice_of(one_in(2) ? "infinity" : "-infinity");
    return value;
}

static void add_cell(struct writer *writer, const struct column_plan *column, size_t row)
{
    const struct dialect *dialect = &writer->scenario->dialect;
    const bool is_late = row == column->late_row;
    const bool is_null = !is_late && (one_in(column->null_odds) || !one_in(column->filled_odds));
    if (is_null && dialect->database && !one_in(writer->lookalike_odds)) {
        add(writer, writer->scenario->null_value_count  ? writer->scenario->null_values[0]
                    : dialect->database == POSTGRES_CSV ? ""
                                                        : "\\N");
        return;
    }
    struct slice value = is_null
                             ? generate_null(writer->scenario)
                             : generate_value(is_late ? &column->late : &column->usual, dialect);
    if (dialect->database && !is_late && !is_null)
        value = respell_for_dump(writer, column, value);
    if (one_in(column->space_odds)) {
        struct text padded = {0};
        text_format(&padded, "%*s", (int)random_size(one_in(10) ? 70 : 3) - 1, "");
        text_add(&padded, value);
        text_format(&padded, "%*s", (int)random_below(3), "");
        value = text_slice(&padded);
    }
    write_field(&writer->out, value, dialect, one_in(column->quote_odds));
}

static void add_row(struct writer *writer, size_t row)
{
    const struct dialect *dialect = &writer->scenario->dialect;
    size_t fields = writer->width, damaged = SIZE_MAX;
    if (one_in(writer->fault_odds)) {
        if (one_in(2))
            damaged = random_below(fields);
        else if (one_in(2))
            fields = 1 + random_below(fields);
        else
            fields += random_size(one_in(10) ? 300 : 2);
    }
    for (size_t i = 0; i < fields; i++) {
        add(writer, i ? dialect->delimiter : "");
        if (i == damaged && one_in(3))
            add(writer, dialect->quote);
        add_cell(writer, &writer->columns[i % writer->width], row);
        if (i == damaged)
            add_soup(&writer->out, dialect, random_below(4));
    }
    if (writer->trailing_odds && (row == 0 || one_in(writer->trailing_odds)))
        add(writer, dialect->delimiter);
}

static void add_rows(struct writer *writer)
{
    for (size_t row = 0; row < writer->rows && writer->out.size < MOST_BYTES; row++) {
        if (row)
            end_line(writer);
        if (one_in(writer->filler_odds))
            add_filler(writer, writer->width > 1 && (row || writer->scenario->header));
        add_row(writer, row);
    }
    if (!one_in(4))
        end_line(writer);
    if (writer->filler_odds && one_in(4))
        add_filler(writer, writer->width > 1 && writer->rows);
    if (writer->fault_odds && one_in(4))
        add_soup(&writer->out, &writer->scenario->dialect, random_size(4));
}

static void choose_shape(struct writer *writer)
{
    writer->width = random_size(one_in(25) ? 700 : one_in(4) ? 40 : 7);
    if (one_in(40))
        writer->rows = 2000 + random_below(50000);
    else if (one_in(10)) /* at the edge of a tile of rows */
        writer->rows = ((size_t)32 << random_below(6)) - 1;
    else
        writer->rows = random_size(one_in(8) ? 3000 : one_in(2) ? 200 : 12) - 1;
    writer->rows += random_below(3);
    if (writer->scenario->dialect.database && one_in(4)) /* so that empty lines are rows */
        writer->width = 1;
    if (writer->rows * writer->width > MOST_CELLS)
        writer->rows = MOST_CELLS / writer->width;
}

static void plan_columns(struct writer *writer, bool clean)
{
    static const size_t odds[] = {0, 0, 0, 0, 0, 2, 10, 100};
    static const size_t declared_odds[] = {0, 0, 1, 1, 2};
    struct scenario *scenario = writer->scenario;
    size_t declared = PICK(declared_odds);
    size_t spoiled = clean ? 0 : random_size(writer->width);
    bool all_quoted = one_in(10), plain = one_in(4);

    writer->columns = scratch(writer->width * sizeof *writer->columns);
    for (size_t i = 0; i < writer->width; i++) {
        struct column_plan *column = &writer->columns[i];
        bool is_declared = one_in(declared);
        column->usual = generate_recipe(is_declared, !one_in(spoiled));
        column->null_odds = one_in(40) ? 1 : PICK(odds);
        column->filled_odds = one_in(6) ? random_size(100) : 1;
        column->quote_odds = all_quoted ? 1 : plain ? 0 : PICK(odds);
        column->space_odds = one_in(20) ? 1 : plain || one_in(2) ? 0 : PICK(odds);
        if (plain)
            column->usual.rare_odds = column->usual.special_odds = 0;
        column->has_bytea = scenario->dialect.database && scenario->dialect.database != MYSQL &&
                            (is_declared ? column->usual.type.kind == KIND_BINARY : one_in(8));
        column->late = widen_recipe(column->usual);
        column->late_row = SIZE_MAX;
        if (!is_declared && writer->rows && one_in(4))
            column->late_row = writer->rows - random_size(writer->rows);

        struct type type = is_declared ? column->usual.type : (struct type){0};
        if (clean && writer->width < 8 && one_in(4)) { /* left for the first records to settle */
            type.order = ORDER_OPEN;
            type.comma = false;
        }
        PUSH(scenario->types, scenario->type_count, type);
    }
    scenario->all_text = one_in(12);
    if ((declared == 1 || scenario->all_text) && one_in(6))
        scenario->limit = 1 + random_below(writer->rows + 2);
}

static void choose_picks(struct scenario *scenario, size_t width)
{
    size_t *picks = scratch(width * sizeof *picks);
    for (size_t i = 0; i < width; i++) {
        size_t other = random_below(i + 1);
        picks[i] = picks[other];
        picks[other] = i;
    }
    scenario->picks = picks;
    scenario->pick_count = random_size(width);
}

static void choose_null_values(struct scenario *scenario)
{
    static const char *const tokens[] = {
        "NA",           "-",   "?",     "0",          "-999",
        "true",         "n a", "\\N",   "1970-01-01", "not recorded at all",
        "0.0",          "nan", "-9999", "-999.000",   "-9.99e+02",
        "999999999999", "1"};
    size_t first = random_below(COUNT_OF(tokens));
    for (size_t count = random_size(4); count; count--)
        PUSH(scenario->null_values, scenario->null_value_count,
             tokens[(first + 3 * count) % COUNT_OF(tokens)]);
}

static void write_table(struct writer *writer)
{
    struct scenario *scenario = writer->scenario;
    bool clean = one_in(2), plain_header = !one_in(4);
    choose_shape(writer);
    plan_columns(writer, clean);
    if (one_in(6))
        choose_null_values(scenario);
    if (one_in(5))
        choose_picks(scenario, writer->width);
    if (one_in(scenario->header ? 12 : 2))
        scenario->name_count = writer->width;
    scenario->by_name = (scenario->name_count || (scenario->header && plain_header)) && one_in(2);
    scenario->by_name &= scenario->dialect.database != MYSQL; /* a CR may join the last name */
    if ((scenario->header || scenario->name_count) && one_in(10))
        writer->trailing_odds = random_size(2);
    if (scenario->dialect.database && one_in(3))
        writer->lookalike_odds = random_size(100);
    if (one_in(4))
        writer->filler_odds = random_size(100);
    if (!clean && !one_in(3))
        writer->fault_odds = random_size(writer->rows + 1);

    if (one_in(writer->filler_odds))
        add_filler(writer, false);
    if (scenario->header)
        add_header(writer, plain_header);
    add_rows(writer);
}

static void write_soup(struct writer *writer)
{
    struct scenario *scenario = writer->scenario;
    writer->width = random_size(3);
    scenario->all_text = one_in(2);
    if (scenario->header && !one_in(4))
        add_header(writer, true);
    else if (!scenario->header && !one_in(4))
        scenario->name_count = writer->width;
    if (scenario->on_error == ON_ERROR_FAIL && !one_in(4))
        scenario->on_error = ON_ERROR_NULL; /* to see past the first fault */
    add_soup(&writer->out, &scenario->dialect, random_size(one_in(10) ? 30000 : 200) - 1);
}

static void write_walk(struct writer *writer)
{
    struct scenario *scenario = writer->scenario;
    scenario->grammar = generate_grammar();
    scenario->dialect.comment = one_in(3) ? "#" : "";
    scenario->header = false;
    scenario->name_count = random_size(6);
    scenario->all_text = one_in(2);
    scenario->on_error = one_in(8) ? scenario->on_error : ON_ERROR_NULL;
    add_walk(&writer->out, &scenario->grammar, random_size(one_in(5) ? 100000 : 2000));
}

struct scenario generate_scenario(void)
{
    static const char *const line_ends[] = {"\n", "\n", "\n", "\n", "\r\n", "\r\n", "\r", NULL};
    use_formats(&(struct scenario){0}); /* so that no case depends on the one before */
    if (one_in(6))
        return generate_time_scenario();
    struct scenario scenario = {.dialect =
                                    one_in(5) ? generate_dump_dialect() : generate_dialect()};
    struct writer writer = {.scenario = &scenario, .line_end = PICK(line_ends)};
    scenario.header = !one_in(4);
    scenario.trim = one_in(6);
    scenario.on_error = (enum on_error)random_below(3);
    scenario.skip_rows = one_in(10) ? random_size(4) : 0;

    if (one_in(30))
        add(&writer, "\xef\xbb\xbf");
    for (size_t i = 0; i < scenario.skip_rows; i++)
        add_ignored_line(&writer);
    if (!scenario.dialect.database && one_in(10))
        write_walk(&writer);
    else if (one_in(4))
        write_soup(&writer);
    else
        write_table(&writer);
    for (size_t count = scenario.dialect.database && one_in(4) ? random_size(2) : 0; count;
         count--) {
        add(&writer, "\\.");
        for (size_t lines = random_below(4); lines; lines--)
            end_line(&writer);
    }
    if (one_in(40))
        add(&writer, "\x1a");
    if (!scenario.grammar.count && !scenario.dialect.database && !scenario.dialect.skips_spaces &&
        !scenario.dialect.escapes_in_quotes && one_in(5))
        scenario.grammar = grammar_like(&scenario.dialect);
    scenario.input = text_slice(&writer.out);
    return scenario;
}
