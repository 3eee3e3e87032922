#include "spell.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *spell_type(const char *format)
{
    static const char *const names[][2] = {
        {"b", "bool"},
        {"c", "int8"},
        {"s", "int16"},
        {"i", "int32"},
        {"l", "int64"},
        {"C", "uint8"},
        {"S", "uint16"},
        {"I", "uint32"},
        {"L", "uint64"},
        {"f", "float32"},
        {"g", "float64"},
        {"u", "string"},
        {"vu", "string_view"},
        {"z", "binary"},
        {"tdD", "date"},
        {"ttu", "time"},
        {"ttn", "time(ns)"},
        {"tsu:", "timestamp"},
        {"tsn:", "timestamp(ns)"},
        {"tsu:UTC", "timestamp_tz"},
        {"tsn:UTC", "timestamp_tz(ns)"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(format, names[i][0]) == 0)
            return names[i][1];
    if (format[0] == 'w')
        return formatted("fixed(%s)", format + strlen("w:"));
    return format[0] == 'd' ? formatted("decimal(%s)", format + strlen("d:")) : format;
}

static const char *spell_bytes(struct slice bytes, bool is_binary)
{
    struct text text = {0};
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        if (byte < ' ' || byte == '|' || (is_binary && byte > '~'))
            text_format(&text, "<%02x>", byte);
        else
            text_byte(&text, byte);
    }
    return text.data ? text.data : "";
}

static __int128 integer_of(struct slice cell, bool is_signed)
{
    __int128 value = is_signed && (cell.data[cell.size - 1] & 0x80) ? -1 : 0;
    memcpy(&value, cell.data, cell.size);
    return value;
}

static const char *spell_fixed_point(__int128 value, int scale)
{
    char digits[48], *start = digits + sizeof digits - 1;
    *start = '\0';
    __int128 rest = value < 0 ? -value : value;
    for (int place = 0; rest || place <= scale; place++, rest /= 10) {
        if (place && place == scale)
            *--start = '.';
        *--start = (char)('0' + rest % 10);
    }
    return formatted("%s%s", value < 0 ? "-" : "", start);
}

/* With enough digits to tell the value from its neighbours. */
static const char *spell_float(struct slice cell)
{
    union {
        float narrow;
        double wide;
    } bits = {0};
    memcpy(&bits, cell.data, cell.size);
    bool is_narrow = cell.size == sizeof(float);
    double value = is_narrow ? bits.narrow : bits.wide;
    if (isnan(value))
        return "nan";
    for (int digits = is_narrow ? FLT_DIG : DBL_DIG;; digits++) {
        const char *text = formatted("%.*g", digits, value);
        if ((is_narrow ? strtof(text, NULL) : strtod(text, NULL)) == value)
            return text;
    }
}

static const char *spell_moment(int64_t value, const char *format)
{
    bool is_date = format[1] == 'd', in_nanoseconds = format[2] == 'n';
    int64_t per_second = is_date ? 1 : in_nanoseconds ? 1000000000 : 1000000;
    int64_t fraction = (value % per_second + per_second) % per_second;
    time_t seconds = is_date ? value * 86400 : value / per_second - (value % per_second < 0);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    const char *date =
        formatted("%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    const char *clock = formatted("%02d:%02d:%02d", parts.tm_hour, parts.tm_min, parts.tm_sec);
    if (fraction)
        clock = formatted("%s.%0*" PRId64, clock, in_nanoseconds ? 9 : 6, fraction);
    bool is_time_of_day = format[1] == 't' && seconds >= 0 && seconds < 86400;
    return is_date ? date : is_time_of_day ? clock : formatted("%s %s", date, clock);
}

const char *spell_cell(struct slice cell, const char *format)
{
    if (!cell.data)
        return "~";
    if (strchr("uvwz", format[0]))
        return spell_bytes(cell, format[0] == 'z');
    if (format[0] == 'b')
        return cell.data[0] ? "true" : "false";
    if (strchr("fg", format[0]))
        return spell_float(cell);
    __int128 value = integer_of(cell, !strchr("CSIL", format[0]));
    if (format[0] == 't')
        return spell_moment((int64_t)value, format);
    const char *scale = strchr(format, ',');
    return spell_fixed_point(value, scale ? (int)strtol(scale + 1, NULL, 10) : 0);
}

static bool are_equal_rows(const struct slice *a, const struct slice *b, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (!a[i].data != !b[i].data || !slice_equal(a[i], b[i]))
            return false;
    return true;
}

const char *spell_table(const struct table *table)
{
    struct text text = {0};
    size_t width = table->column_count;
    for (size_t i = 0; i < width; i++)
        text_format(&text, "%s%s:%s", i ? "|" : "",
                    spell_bytes(slice_of(table->columns[i].name), false),
                    spell_type(table->columns[i].format));
    for (size_t start = 0, run; start < table->cell_count; start += run * width) {
        const struct slice *row = table->cells + start;
        for (size_t i = 0; i < width; i++)
            text_format(&text, "%c%s", i ? '|' : '\n',
                        spell_cell(row[i], table->columns[i].format));
        run = 1;
        while (start + run * width < table->cell_count &&
               are_equal_rows(row, row + run * width, width))
            run++;
        if (run > 1)
            text_format(&text, " x%zu", run);
    }
    return text.data ? text.data : "";
}

const char *spell_stream(struct ArrowArrayStream *stream)
{
    struct table table = {0};
    const char *fault = take_stream(&table, stream);
    return fault ? fault : spell_table(&table);
}
