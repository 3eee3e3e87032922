/* RFC 4180 with LF line ends, quoted so that csvjet reads the same values back. */
#include "sinks/scalar.h"
#include "sinks/sink.h"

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

static void put_text(struct writer *writer, struct bytes text, bool always_quote)
{
    if (!always_quote && !text_needs_quotes(text)) {
        writer_put(writer, text.data, text.size);
        return;
    }
    const char *end = text.data + text.size;
    /* Each piece follows a quote: the opening one, or the twin of the one before it. */
    for (const char *quote; (quote = memchr(text.data, '"', end - text.data));) {
        writer_put_char(writer, '"');
        writer_put(writer, text.data, quote + 1 - text.data);
        text.data = quote + 1;
    }
    writer_put_char(writer, '"');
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
        put_text(&sink->writer, (struct bytes){name, strlen(name)},
                 name_misleads_detection(name, sink->column_count == 1));
        end_field(sink, i);
    }
}

/* Readers skip an empty line, and the row with it. "" is still null outside text columns. */
static void put_lone_null(struct sink *sink)
{
    writer_put_text(&sink->writer, "\"\"");
    if (column_holds_bytes(&sink->columns[0]))
        sink->notice = "nulls in the only column were written as \"\", like empty text, because "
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
                put_text(writer, text, sink->column_count == 1 && text.size && *text.data == ' ');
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
