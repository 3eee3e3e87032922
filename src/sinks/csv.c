/* RFC 4180 with LF line ends, quoted so that csvjet reads the same values back. */
#include "sinks/scalar.h"
#include "sinks/sink.h"

enum {
    NOTICE_LONE_NULL,
    NOTICE_FORMULA
};

static bool text_needs_quotes(struct bytes text)
{
    /* Bare, empty text would be null, and 'this' could be taken for single-quoting. */
    if (!text.size || text.data[0] == '\'')
        return true;
    static const bool special[256] = {[','] = true, ['"'] = true, ['\n'] = true, ['\r'] = true};
    for (size_t i = 0; i < text.size; i++) {
        if (special[(unsigned char)text.data[i]])
            return true;
    }
    return false;
}

/* Readers guess the dialect from the header, so it must show no other delimiter, comment
 * prefix or byte-order mark. A space passes for a delimiter only where no comma does. */
static bool name_misleads_detection(const char *name, bool alone)
{
    return strpbrk(name, alone ? "\t;|: " : "\t;|") || name[0] == '#' ||
           strncmp(name, "\xEF\xBB\xBF", 3) == 0 || strncmp(name, "sep=", 4) == 0;
}

/* Some spreadsheets trim a cell first, and some take the full-width signs for the ASCII ones. */
static bool may_run_as_formula(struct bytes text)
{
    static const char *const starts[] = {
        "=", "+", "-", "@", "\t", "\r", "\n", u8"\uFF1D", u8"\uFF0B", u8"\uFF0D", u8"\uFF20", NULL,
    };
    for (; text.size && *text.data == ' '; text.size--)
        text.data++;
    for (const char *const *start = starts; *start; start++) {
        if (text.size >= strlen(*start) && memcmp(text.data, *start, strlen(*start)) == 0)
            return true;
    }
    return false;
}

static void put_text(struct sink *sink, struct bytes text, bool always_quote)
{
    struct writer *writer = &sink->writer;
    const bool is_escaped = sink->options.escape_formulas && may_run_as_formula(text);
    if (!always_quote && !is_escaped && !text_needs_quotes(text)) {
        writer_put(writer, text.data, text.size);
        return;
    }
    writer_put_char(writer, '"');
    if (is_escaped) {
        writer_put_char(writer, '\'');
        sink->notices[NOTICE_FORMULA] = "text that looks like a formula now starts with '";
    }
    const char *end = text.data + text.size;
    for (const char *quote; (quote = memchr(text.data, '"', end - text.data));) {
        writer_put(writer, text.data, quote + 1 - text.data);
        writer_put_char(writer, '"');
        text.data = quote + 1;
    }
    writer_put(writer, text.data, end - text.data);
    writer_put_char(writer, '"');
}

static void end_field(struct sink *sink, size_t index)
{
    writer_put_char(&sink->writer, index + 1 < sink->column_count ? ',' : '\n');
}

static void write_header(struct sink *sink)
{
    for (size_t i = 0; i < sink->column_count; i++) {
        const char *name = sink->columns[i].name;
        put_text(sink, (struct bytes){name, strlen(name)},
                 name_misleads_detection(name, sink->column_count == 1));
        end_field(sink, i);
    }
}

/* Readers skip an empty line, and the row with it. "" is still null outside text columns. */
static void put_lone_null(struct sink *sink)
{
    writer_put_text(&sink->writer, "\"\"");
    if (column_holds_bytes(&sink->columns[0]))
        sink->notices[NOTICE_LONE_NULL] =
            "nulls in the only column were written as \"\", like empty text, because "
            "readers skip empty lines; the other output formats keep the two apart";
}

static void write_rows(struct sink *sink, const struct ArrowArray *batch)
{
    struct writer *writer = &sink->writer;

    for (int64_t row = 0; row < batch->length && !writer->error; row++) {
        for (size_t i = 0; i < sink->column_count; i++) {
            const struct column *column = &sink->columns[i];
            const struct ArrowArray *array = batch->children[i];

            if (cell_is_null(array, row)) {
                if (sink->column_count == 1)
                    put_lone_null(sink);
            } else if (column_holds_bytes(column)) {
                /* Some readers skip a line of spaces as they do an empty one. */
                struct bytes text = cell_bytes(column, array, row);
                put_text(sink, text, sink->column_count == 1 && text.size && *text.data == ' ');
            } else {
                char *out = writer_reserve(writer, SCALAR_TEXT_MAX);
                writer_advance(writer, scalar_text(out, column, array, row));
            }
            end_field(sink, i);
        }
    }
}

const struct sink_format sink_csv = {
    .name = "csv",
    .description = "comma-separated UTF-8 with a header",
    .begin = write_header,
    .write = write_rows,
};
