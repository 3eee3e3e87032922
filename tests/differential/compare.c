#include "product.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static double float_value(struct slice cell)
{
    float narrow;
    double wide;
    if (cell.size == sizeof narrow) {
        memcpy(&narrow, cell.data, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, cell.data, sizeof wide);
    return wide;
}

static bool is_float(const char *format)
{
    return format[0] == 'f' || format[0] == 'g';
}

static bool cells_agree(struct slice expected, struct slice actual, const char *format)
{
    if (!expected.data)
        return expected.size == ANY_CELL.size || !actual.data;
    if (!actual.data)
        return false;
    return slice_equal(expected, actual) ||
           (is_float(format) && isnan(float_value(expected)) && isnan(float_value(actual)));
}

/* Text is shown from shortly before `from`, where it starts to differ. */
static const char *show_cell(struct slice cell, const char *format, size_t from)
{
    if (!cell.data)
        return "null";
    if (is_float(format))
        return formatted("%.17g", float_value(cell));
    if (strchr("uvwz", format[0])) {
        size_t skipped = from > 60 ? from - 20 : 0;
        struct slice shown = {cell.data + skipped, cell.size - skipped};
        return formatted("%s[%s]", skipped ? formatted("from byte %zu ", skipped) : "",
                         excerpt(shown, 100));
    }
    if (cell.size == sizeof(int64_t)) {
        int64_t value;
        memcpy(&value, cell.data, sizeof value);
        return formatted("%" PRId64, value);
    }
    struct text bytes = {0};
    for (size_t i = 0; i < cell.size; i++)
        text_format(&bytes, " %02x", (unsigned char)cell.data[i]);
    return formatted("bytes%s", bytes.data);
}

static const char *cell_difference(struct slice expected, struct slice actual, const char *format)
{
    size_t same = 0;
    while (expected.data && same < expected.size && same < actual.size &&
           expected.data[same] == actual.data[same])
        same++;
    return formatted("expected %s, got %s", show_cell(expected, format, same),
                     show_cell(actual, format, same));
}

static const char *table_difference(const char *what, const struct table *expected,
                                    const struct table *actual)
{
    size_t width = expected->column_count;
    if (actual->column_count != width)
        return formatted("%s: expected %zu columns, got %zu", what, width, actual->column_count);
    for (size_t i = 0; i < width; i++) {
        struct column want = expected->columns[i], got = actual->columns[i];
        if (strcmp(want.name, got.name) != 0 || strcmp(want.format, got.format) != 0)
            return formatted("%s: column %zu: expected [%s] of format %s, got [%s] of format %s",
                             what, i + 1, excerpt(slice_of(want.name), 100), want.format,
                             excerpt(slice_of(got.name), 100), got.format);
    }
    if (width == 0)
        return NULL;
    for (size_t i = 0; i < expected->cell_count && i < actual->cell_count; i++) {
        struct column column = expected->columns[i % width];
        if (!cells_agree(expected->cells[i], actual->cells[i], column.format))
            return formatted("%s: row %zu, column %zu [%s] of format %s: %s", what, i / width + 1,
                             i % width + 1, excerpt(slice_of(column.name), 100), column.format,
                             cell_difference(expected->cells[i], actual->cells[i], column.format));
    }
    if (expected->cell_count != actual->cell_count)
        return formatted("%s: expected %zu rows, got %zu", what, expected->cell_count / width,
                         actual->cell_count / width);
    return NULL;
}

/* A name that csvjet_error could only hold cut short or escaped is not compared. */
static bool error_columns_agree(const char *expected, const char *actual)
{
    if (strlen(expected) >= sizeof((csvjet_error){0}.column) || strpbrk(expected, "\r\n\t\x01"))
        return actual[0] != '\0';
    return strcmp(expected, actual) == 0;
}

static const char *show_ending(const struct outcome *outcome)
{
    if (!outcome->code)
        return "success";
    return formatted("error %d at line %" PRIu64 ", column [%s]", outcome->code,
                     outcome->error_line, excerpt(slice_of(outcome->error_column), 100));
}

static const char *show_counters(const struct outcome *outcome)
{
    return formatted("%" PRIu64 " kept, %" PRIu64 " rejected, %" PRIu64 " repaired", outcome->kept,
                     outcome->rejected, outcome->repaired);
}

const char *first_difference(const struct outcome *expected, const struct outcome *actual)
{
    if (actual->malformed)
        return actual->malformed;
    if (expected->code != actual->code ||
        (expected->code && (expected->error_line != actual->error_line ||
                            !error_columns_agree(expected->error_column, actual->error_column))))
        return formatted("expected %s, got %s %s", show_ending(expected), show_ending(actual),
                         actual->error_message);
    if (expected->code)
        return NULL;

    /* A wrong reject shifts every later row, so it is the more telling difference. */
    const char *difference = table_difference("rejects", &expected->rejects, &actual->rejects);
    if (!difference)
        difference = table_difference("table", &expected->rows, &actual->rows);
    if (!difference && strcmp(show_counters(expected), show_counters(actual)) != 0)
        difference =
            formatted("expected %s, got %s", show_counters(expected), show_counters(actual));
    return difference;
}
