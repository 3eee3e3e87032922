/* The rules of docs/databases.md. */
#include <stdlib.h>
#include <string.h>

#include "reference.h"

static bool is_from_postgres(const struct dialect *dialect)
{
    return dialect->database == POSTGRES_CSV || dialect->database == POSTGRES_TEXT;
}

static size_t count_leading(struct slice text, const char *bytes, size_t most)
{
    size_t count = 0;
    while (count < most && count < text.size && slice_has(slice_of(bytes), text.data[count]))
        count++;
    return count;
}

static struct slice after(struct slice text, size_t count)
{
    return (struct slice){text.data + count, text.size - count};
}

static char byte_of_digits(struct slice text, size_t count, int base)
{
    return (char)strtol(slice_copy(text.data, count).data, NULL, base);
}

#define HEX_DIGITS "0123456789abcdefABCDEF"

size_t read_escape_code(const struct dialect *dialect, struct slice rest, char *byte)
{
    const bool is_text = dialect->database == POSTGRES_TEXT;
    const char *codes = is_text ? "bfnrtv" : dialect->database == MYSQL ? "0bnrtZ" : "";
    const char *meanings = is_text ? "\b\f\n\r\t\v" : "\0\b\n\r\t\x1a";
    const size_t octal = count_leading(rest, "01234567", 3);
    const size_t hex = rest.data[0] == 'x' ? count_leading(after(rest, 1), HEX_DIGITS, 2) : 0;
    if (is_text && (octal || hex)) {
        *byte = (char)(octal ? byte_of_digits(rest, octal, 8)
                             : byte_of_digits(after(rest, 1), hex, 16));
        return octal ? octal : 1 + hex;
    }
    *byte = rest.data[0];
    if (slice_has(slice_of(codes), *byte))
        *byte = meanings[strchr(codes, *byte) - codes];
    return 1;
}

bool is_end_marker(const struct dialect *dialect, struct slice line)
{
    return is_from_postgres(dialect) && slice_equal(line, slice_of("\\."));
}

struct slice without_end_marker(const struct dialect *dialect, struct slice input)
{
    size_t end = input.size;
    while (end && slice_has(slice_of("\r\n"), input.data[end - 1]))
        end--;
    size_t start = end;
    while (start && !slice_has(slice_of("\r\n"), input.data[start - 1]))
        start--;
    if (is_end_marker(dialect, (struct slice){input.data + start, end - start}))
        input.size = start;
    return input;
}

static bool is_null(const struct scenario *scenario, const struct field *field,
                    struct outcome *outcome)
{
    const char *usual = scenario->dialect.database == POSTGRES_CSV ? "" : "\\N";
    const char *const *tokens = scenario->null_value_count ? scenario->null_values : &usual;
    for (size_t i = 0; i < scenario->null_value_count + !scenario->null_value_count; i++) {
        if (slice_equal(field->raw, slice_of(tokens[i])))
            return true;
        if (!field->quoted && tokens[i][0] != '\\' && slice_equal(field->text, slice_of(tokens[i])))
            outcome->unclear = "a null token with a needless escape";
    }
    return false;
}

static bool is_hex(struct slice text)
{
    return slice_matches(text, 0, "\\x") && text.size % 2 == 0 &&
           count_leading(after(text, 2), HEX_DIGITS, SIZE_MAX) == text.size - 2;
}

bool is_bytea(const struct scenario *scenario, struct type type)
{
    return type.kind == KIND_BINARY && is_from_postgres(&scenario->dialect);
}

struct slice read_bytea(struct slice text)
{
    struct text bytes = {0};
    if (!is_hex(text))
        return NULL_CELL;
    for (size_t at = 2; at < text.size; at += 2)
        text_byte(&bytes, byte_of_digits(after(text, at), 2, 16));
    return text_slice(&bytes);
}

struct slice dumped_text(const struct scenario *scenario, const struct field *field,
                         struct type type, struct outcome *outcome)
{
    if (is_null(scenario, field, outcome))
        return NULL_CELL;
    const struct slice text = scenario->trim ? slice_trim(field->text) : field->text;
    const bool is_postgres = is_from_postgres(&scenario->dialect);
    if (type.kind != KIND_BOOL && (type.kind != KIND_INFERRED || !is_postgres))
        return text;
    return slice_equal(text, slice_of(is_postgres ? "t" : "1"))   ? slice_of("true")
           : slice_equal(text, slice_of(is_postgres ? "f" : "0")) ? slice_of("false")
                                                                  : text;
}

struct type infer_dumped_type(const struct scenario *scenario, struct values values,
                              struct outcome *outcome)
{
    const struct type text = {.kind = KIND_STRING};
    const bool is_postgres = is_from_postgres(&scenario->dialect);
    size_t hex = 0;
    for (size_t i = 0; i < values.count; i++) {
        if (!values.items[i].size || slice_trim(values.items[i]).size != values.items[i].size)
            return text;
        hex += is_hex(values.items[i]);
    }
    if (hex && hex == values.count && is_postgres)
        return (struct type){.kind = KIND_BINARY};
    const struct type type = infer_type(values, false, false, outcome);
    return type.grouped || type.comma || (type.kind == KIND_BOOL && !is_postgres) ? text : type;
}

int sign_of_infinity(const struct scenario *scenario, struct slice text)
{
    const int sign = take_word(&text, "-") ? -1 : 1;
    return is_from_postgres(&scenario->dialect) && slice_matches(text, 0, "i") &&
                   take_word(&text, "infinity") && !text.size
               ? sign
               : 0;
}
