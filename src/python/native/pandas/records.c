#include "python/native/pandas/records.h"

#include <errno.h>
#include <string.h>

#include "values/grammar.h"

enum line_kind {
    LINE_IS_ROW,
    LINE_IS_IGNORED,
    LINE_IS_UNFINISHED,
    LINE_ENDS_IN_QUOTES,
    LINE_ENDS_IN_ESCAPE
};

/* What a byte does outside quotes. */
enum role {
    IS_TEXT,
    IS_TEXT_TO_QUOTE, /* it means nothing in the input, but would in the output */
    IS_DELIMITER,
    IS_TERMINATOR,
    IS_ESCAPE,
    IS_COMMENT
};

struct line {
    const struct rewriter *rules;
    const uint8_t *roles;
    struct cursor rest;
    bool is_last_text, has_lost_quote;
    uint8_t *out;
    uint8_t *end_of_width; /* in the output: the end of the last field that a row has room for */
    uint64_t fields;
};

typedef uint8_t byte_lanes __attribute__((vector_size(16)));
typedef uint64_t word_lanes __attribute__((vector_size(16)));

/* A field of one quote and its delimiter become five bytes, and an empty line becomes three. */
enum {
    MOST_GROWTH = 3
};

static void assign_roles(const struct rewriter *rules, uint8_t roles[NO_BYTE + 1])
{
    memset(roles, IS_TEXT, NO_BYTE + 1);
    roles['"'] = roles['\n'] = roles['\r'] = roles[rules->out_delimiter] = IS_TEXT_TO_QUOTE;
    roles[rules->comment] = IS_COMMENT;
    roles[rules->delimiter] = IS_DELIMITER;
    if (rules->delimiter == NO_BYTE)
        roles[' '] = roles['\t'] = IS_DELIMITER;
    roles[rules->escape] = IS_ESCAPE;
    roles[rules->terminator] = IS_TERMINATOR;
    if (rules->terminator == NO_BYTE)
        roles['\n'] = roles['\r'] = IS_TERMINATOR;
}

static bool is_at(const struct line *line, enum role role)
{
    return line->rest.at < line->rest.end && line->roles[*line->rest.at] == role;
}

static bool is_at_line_end(const struct line *line)
{
    return line->rest.at == line->rest.end || is_at(line, IS_TERMINATOR);
}

/* Passes over the rest of the line. Its end is certain only once the byte after a CR is known. */
static enum line_kind finish_line(struct line *line, enum line_kind kind)
{
    struct cursor *rest = &line->rest;
    while (!is_at_line_end(line))
        rest->at++;
    const bool has_return = line->rules->terminator == NO_BYTE && take(rest, '\r');
    if (rest->at == rest->end)
        return line->is_last_text ? kind : LINE_IS_UNFINISHED;
    rest->at += !has_return || *rest->at == '\n';
    return kind;
}

/* Puts quotes around the output from `start` on, and doubles those within it. */
static void quote_output(struct line *line, uint8_t *start)
{
    size_t quotes = 2;
    for (const uint8_t *at = start; at < line->out; at++)
        quotes += *at == '"';
    const uint8_t *from = line->out;
    uint8_t *to = line->out += quotes;
    *--to = '"';
    while (from > start)
        if ((*--to = *--from) == '"')
            *--to = '"';
    *start = '"';
}

/* Copies what follows an opening quote. The roles of the bytes are ORed into `met`. */
static enum line_kind copy_quoted(struct line *line, uint32_t *met)
{
    const uint32_t quote = line->rules->quote, escape = line->rules->escape;
    const bool doubles_quotes = line->rules->doubles_quotes;
    struct cursor rest = line->rest;
    uint8_t *out = line->out;
    bool has_line_break = false;
    for (;;) {
        if (rest.at == rest.end)
            return LINE_ENDS_IN_QUOTES;
        uint8_t byte = *rest.at++;
        if (byte == escape && byte != quote) {
            if (rest.at == rest.end)
                return LINE_ENDS_IN_QUOTES;
            byte = *rest.at++;
        } else if (byte == quote && !(doubles_quotes && take(&rest, quote))) {
            break;
        }
        *met |= line->roles[byte];
        has_line_break |= line->roles[byte] == IS_TERMINATOR;
        *out++ = byte;
    }
    line->rest = rest;
    line->out = out;
    if (doubles_quotes && !is_at_line_end(line) && !is_at(line, IS_DELIMITER)) {
        line->has_lost_quote |= has_line_break;
        /* pandas takes the byte after a closing quote as text, even a comment's mark. */
        *met |= line->roles[*line->out++ = *line->rest.at++];
    }
    return LINE_IS_ROW;
}

static enum line_kind copy_unquoted(struct line *line, uint32_t *met)
{
    const uint8_t *roles = line->roles;
    struct cursor rest = line->rest;
    uint8_t *out = line->out;
    for (; rest.at < rest.end; rest.at++) {
        const uint8_t role = roles[*rest.at];
        if (role > IS_TEXT_TO_QUOTE && role != IS_ESCAPE)
            break;
        if (role == IS_ESCAPE && ++rest.at == rest.end)
            return LINE_ENDS_IN_ESCAPE;
        *met |= role;
        *out++ = *rest.at;
    }
    line->rest = rest;
    line->out = out;
    return LINE_IS_ROW;
}

static enum line_kind copy_field(struct line *line)
{
    uint8_t *start = line->out;
    uint32_t met = 0;
    while (line->rules->skips_spaces && take(&line->rest, ' '))
        continue;
    enum line_kind kind = LINE_IS_ROW;
    if (line->rules->quote != NO_BYTE && take(&line->rest, line->rules->quote))
        kind = copy_quoted(line, &met);
    if (kind == LINE_IS_ROW)
        kind = copy_unquoted(line, &met);
    /* In a table of one column, an empty field would make an empty line. */
    if (met || (line->out == start && line->rules->width == 1))
        quote_output(line, start);
    if (++line->fields == line->rules->width)
        line->end_of_width = line->out;
    return kind;
}

static void skip_whitespace(struct line *line)
{
    while (line->rules->delimiter == NO_BYTE && is_at(line, IS_DELIMITER))
        line->rest.at++;
}

static bool is_blank(struct line line)
{
    while ((peek(&line.rest) == ' ' || peek(&line.rest) == '\t') &&
           *line.rest.at != line.rules->delimiter && !is_at_line_end(&line))
        line.rest.at++;
    return is_at_line_end(&line);
}

static enum line_kind copy_line(struct line *line)
{
    if (line->rules->skips_blank_lines && is_blank(*line))
        return finish_line(line, LINE_IS_IGNORED);
    skip_whitespace(line);
    if (is_at(line, IS_COMMENT))
        return finish_line(line, LINE_IS_IGNORED);
    for (;;) {
        const enum line_kind kind = copy_field(line);
        if (kind != LINE_IS_ROW)
            return line->is_last_text ? kind : LINE_IS_UNFINISHED;
        if (!is_at(line, IS_DELIMITER))
            break;
        line->rest.at++;
        skip_whitespace(line);
        if (line->rules->delimiter == NO_BYTE && (is_at_line_end(line) || is_at(line, IS_COMMENT)))
            break;
        *line->out++ = (uint8_t)line->rules->out_delimiter;
    }
    return finish_line(line, LINE_IS_ROW);
}

/* The bytes that copy_plain_line looks for, each in every lane. All but the last two stop it. */
struct marks {
    byte_lanes escape, comment, terminator, space, other_quotes[2], quote, delimiter;
};

static byte_lanes in_every_lane(uint32_t byte)
{
    return (byte_lanes){0} + (uint8_t)(byte == NO_BYTE ? '\n' : byte);
}

static struct marks marks_of(const struct rewriter *rules)
{
    const bool quotes_as_output = rules->quote == '"' && rules->doubles_quotes;
    return (struct marks){in_every_lane(rules->escape),
                          in_every_lane(rules->comment),
                          in_every_lane(rules->terminator),
                          in_every_lane(rules->skips_spaces ? ' ' : NO_BYTE),
                          {in_every_lane(quotes_as_output ? NO_BYTE : rules->quote),
                           in_every_lane(quotes_as_output ? NO_BYTE : '"')},
                          in_every_lane('"'),
                          in_every_lane(rules->delimiter)};
}

/* A bit for each lane of a comparison. Multiplying adds a word's bytes up in its top byte. */
static inline uint32_t mask_of(word_lanes matches)
{
    const uint64_t bit_of_each_byte = 0x8040201008040201, ones = 0x0101010101010101;
    matches &= bit_of_each_byte;
    return (uint32_t)(matches[0] * ones >> 56 | matches[1] * ones >> 56 << 8);
}

/* Given the quotes, it marks the bytes from each opening one up to its closing one. */
static inline uint32_t prefix_xor_16(uint32_t mask)
{
    mask ^= mask << 1;
    mask ^= mask << 2;
    mask ^= mask << 4;
    return (mask ^ mask << 8) & 0xffff;
}

static inline uint32_t count_bits(uint32_t mask)
{
    mask -= mask >> 1 & 0x5555;
    mask = (mask & 0x3333) + (mask >> 2 & 0x3333);
    mask = (mask + (mask >> 4)) & 0x0f0f;
    return (mask + (mask >> 8)) & 0xff;
}

/* Most lines have the right width, and mean the same in the output's dialect. They are copied as
 * they are, 16 bytes at a time. False for any other, and near the end of the text. */
static bool copy_plain_line(struct line *line, const struct marks *marks)
{
    const uint8_t *at = line->rest.at;
    uint8_t *out = line->out;
    uint64_t fields = 1;
    uint32_t stops = 0, quoted = 0;
    /* A quote may open a field, or follow a closing quote, with which it makes a doubled one. */
    for (uint32_t may_open = 1; !stops; may_open >>= 16) {
        byte_lanes bytes;
        if ((size_t)(line->rest.end - at) <= sizeof bytes)
            return false;
        memcpy(&bytes, at, sizeof bytes);
        memcpy(out, &bytes, sizeof bytes);
        stops = mask_of((word_lanes)((bytes == '\n') | (bytes == '\r') | (bytes == marks->escape) |
                                     (bytes == marks->comment) | (bytes == marks->terminator) |
                                     (bytes == marks->space) | (bytes == marks->other_quotes[0]) |
                                     (bytes == marks->other_quotes[1])));
        const uint32_t before_stop = (stops - 1) & ~stops & 0xffff;
        uint32_t field_ends = mask_of((word_lanes)(bytes == marks->delimiter)) & before_stop;
        const word_lanes quote_lanes = (word_lanes)(bytes == marks->quote);
        const uint32_t quotes =
            quote_lanes[0] | quote_lanes[1] ? mask_of(quote_lanes) & before_stop : 0;
        if (quotes | quoted) {
            quoted = prefix_xor_16(quotes ^ quoted >> 15);
            field_ends &= ~quoted;
        }
        may_open |= (field_ends | (quotes & ~quoted)) << 1;
        if (quotes & quoted & ~may_open)
            return false;
        fields += count_bits(field_ends);
        at += sizeof bytes;
        out += sizeof bytes;
    }
    const size_t excess = sizeof(byte_lanes) - (size_t)__builtin_ctz(stops);
    at -= excess;
    out -= excess;
    if ((quoted >> 15) || fields != line->rules->width || line->roles[*at] != IS_TERMINATOR)
        return false;
    line->rest.at = at;
    line->out = out;
    line->fields = fields;
    return true;
}

/* 1 or 0; -1 with an exception set. */
static int is_skipped(const struct rewriter *rewriter, PyObject *skips)
{
    if (rewriter->line >= rewriter->end_of_skips)
        return 0;
    PyObject *number = PyLong_FromSize_t(rewriter->line);
    PyObject *answer = number ? PyObject_CallFunctionObjArgs(skips, number, NULL) : NULL;
    const int truth = answer ? PyObject_IsTrue(answer) : -1;
    Py_DecRef(number);
    Py_DecRef(answer);
    return truth;
}

/* Gives the row the table's width, and adds it to the output. False if it is too long for that. */
static bool keep_row(struct rewriter *rewriter, struct line *line)
{
    const bool is_long = rewriter->width && line->fields > rewriter->width;
    if (is_long && rewriter->cuts_long_rows) {
        line->out = line->end_of_width;
        rewriter->long_rows++;
    } else if (line->fields < rewriter->width) {
        rewriter->short_rows +=
            line->fields > 1 || line->out > (uint8_t *)rewriter->out.data + rewriter->out.size;
        memset(line->out, (int)rewriter->out_delimiter, rewriter->width - line->fields);
        line->out += rewriter->width - line->fields;
    }
    *line->out++ = '\n';
    rewriter->row_fields = line->fields;
    rewriter->row_start = rewriter->out.size;
    rewriter->out.size = (size_t)(line->out - (uint8_t *)rewriter->out.data);
    const bool fits = !is_long || rewriter->cuts_long_rows;
    rewriter->rows += fits;
    return fits;
}

int csvjet_python_rewrite(struct rewriter *rewriter, const uint8_t *text, size_t size,
                          int is_last_text, uint64_t last_row, PyObject *skips)
{
    uint8_t roles[NO_BYTE + 1];
    assign_roles(rewriter, roles);
    const bool may_be_plain = rewriter->delimiter == rewriter->out_delimiter && rewriter->width > 1;
    const struct marks marks = marks_of(rewriter);
    while (rewriter->rows < last_row) {
        if (rewriter->line >= rewriter->end_line)
            return STOP_AT_END_LINE;
        if (rewriter->position == size)
            return STOP_FOR_TEXT;
        const size_t room = MOST_GROWTH * (size - rewriter->position + 1) + rewriter->width;
        struct line line = {rewriter,
                            roles,
                            {text + rewriter->position, text + size},
                            is_last_text,
                            .out = (uint8_t *)csvjet_text_reserve(&rewriter->out, room)};
        if (!line.out) {
            PyErr_NoMemory();
            return STOP_WITH_EXCEPTION;
        }
        const enum line_kind kind = may_be_plain && copy_plain_line(&line, &marks)
                                        ? finish_line(&line, LINE_IS_ROW)
                                        : copy_line(&line);
        if (kind >= LINE_IS_UNFINISHED)
            return kind == LINE_IS_UNFINISHED    ? STOP_FOR_TEXT
                   : kind == LINE_ENDS_IN_QUOTES ? STOP_IN_QUOTES
                                                 : STOP_IN_ESCAPE;
        const int skipped = is_skipped(rewriter, skips);
        if (skipped < 0)
            return STOP_WITH_EXCEPTION;
        if (line.has_lost_quote && !skipped)
            return STOP_AT_LOST_QUOTE;
        rewriter->position = (uint64_t)(line.rest.at - text);
        rewriter->line++;
        if (kind == LINE_IS_ROW && !skipped && !keep_row(rewriter, &line))
            return STOP_AFTER_LONG_ROW;
    }
    return STOP_AT_LAST_ROW;
}

int csvjet_python_rewriter_put(struct rewriter *rewriter, size_t kept, const char *text,
                               size_t size)
{
    rewriter->out.size = kept;
    csvjet_text_append(&rewriter->out, text, size);
    return rewriter->out.failed ? ENOMEM : 0;
}

void csvjet_python_rewriter_free(struct rewriter *rewriter)
{
    csvjet_text_free(&rewriter->out);
}
