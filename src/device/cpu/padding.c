/* Narrows a column's spans to its bare values, and empties those that are null tokens. This keeps
 * quotes, spaces and tokens away from the slow read_cell, and from the conversions. */
#include <string.h>

#include "device/cpu/cpu.h"
#include "values/cell.h"

enum {
    /* About five tokens, up to which a vector pass for each is the quicker way. */
    FEW_TOKEN_BYTES = 24
};

static struct spans inner_spans(const struct cpu_worker *cpu, const struct spans *raw)
{
    return (struct spans){raw->text, cpu->run.arrays[INNER_STARTS], cpu->run.arrays[INNER_ENDS],
                          raw->count};
}

/* Whether any field is quoted, and each that opens with a quote also ends with one. */
static bool has_plain_quotes(const struct row_run *run)
{
    return (run->sightings & (SAW_QUOTES | SAW_STRAY_TEXT)) == SAW_QUOTES;
}

static bool holds_byte(struct cursor text, uint32_t byte)
{
    while (text.at < text.end && *text.at != byte)
        text.at++;
    return text.at < text.end;
}

void csvjet_cpu_note_padding(struct cpu_worker *cpu, size_t column, struct cursor value)
{
    struct cpu_column *state = &cpu->columns[column];
    const struct rules *rules = &cpu->plan->rules;
    const struct cursor bare = ignores_padding(rules) ? without_spaces(value) : value;
    state->has_spaces |= cursor_size(bare) != cursor_size(value);
    if (!is_null_token(rules, bare))
        return;
    for (struct null_token token = {0}; next_null_token(rules, &token);)
        if (cursor_size(token.text) == cursor_size(bare) &&
            memcmp(token.text.at, bare.at, cursor_size(bare)) == 0)
            state->tokens |= token.bit;
}

/* Whether a span with the token's bytes is sure to be that token, once it is read and trimmed. */
static bool is_its_own_text(const struct dialect *dialect, struct cursor token)
{
    return token.at < token.end && *token.at != ' ' && token.end[-1] != ' ' &&
           !holds_byte(token, dialect->quote) && !holds_byte(token, dialect->escape);
}

struct spans csvjet_cpu_bare_values(struct cpu_worker *cpu, size_t index, const struct spans *raw)
{
    const struct column *column = &cpu->plan->columns[index];
    const struct cpu_column *state = &cpu->columns[index];
    const struct rules *rules = &cpu->plan->rules;
    const struct dialect *dialect = &cpu->plan->grammar.dialect;
    /* A dump's nulls are empty already, and a token in quotes or spaces is a value. */
    const uint64_t tokens = rules->database ? 0 : state->tokens | column->tokens_like_values;

    /* Where a backslash is the escape, \N is itself only without quotes or spaces around it. */
    static const uint8_t null_mark[] = {'\\', 'N'};
    const struct cursor mark = {null_mark, null_mark + sizeof null_mark};
    if (tokens && dialect->escape == '\\' && is_null_token(rules, mark))
        cpu->stages->empty_token(raw, mark);

    const struct spans inner = inner_spans(cpu, raw), *bare = raw;
    if (state->has_quotes && has_plain_quotes(&cpu->run)) {
        cpu->stages->strip_quotes(bare, (uint8_t)dialect->quote, &inner);
        bare = &inner;
    }
    /* The conversions of numbers take no spaces, but others might take a token with spaces. */
    if (state->has_spaces || (tokens && column->tokens_like_values && ignores_padding(rules) &&
                              family_of(column->type.id) != NOT_NUMBER)) {
        cpu->stages->strip_spaces(bare, &inner);
        bare = &inner;
    }
    for (struct null_token token = {0}; tokens && next_null_token(rules, &token);)
        if ((tokens & token.bit) && is_its_own_text(dialect, token.text))
            cpu->stages->empty_token(bare, token.text);
    return *bare;
}

/* Trims the spans of a text column. False if that is left to read_cell. */
static bool trim_text(struct cpu_worker *cpu, struct spans *spans)
{
    const struct row_run *run = &cpu->run;
    const struct spans inner = inner_spans(cpu, spans);
    const uint32_t quote = cpu->plan->grammar.dialect.quote;
    if (run->sightings & SAW_QUOTES) {
        /* Later stages look for the quotes, so this helps only where there is nothing to trim. */
        cpu->stages->strip_quotes(spans, (uint8_t)quote, &inner);
        return !cpu->stages->strip_spaces(&inner, &inner);
    }
    if (!cpu->stages->strip_spaces(spans, &inner))
        return true;
    /* A quote after a space is text, but would now seem to open its field. */
    for (size_t row = 0; row < inner.count; row++)
        if (inner.text[inner.starts[row]] == quote)
            return false;
    *spans = inner;
    return true;
}

/* One look at each field's first byte and size, in place of a pass for each token. */
static inline void empty_all_tokens(const struct rules *rules, uint32_t quote, struct spans spans)
{
    for (size_t row = 0; row < spans.count; row++) {
        const uint32_t start = spans.starts[row], end = spans.ends[row];
        const uint32_t quotes = quote != NO_BYTE && spans.text[start] == quote;
        const struct cursor value = {spans.text + start + quotes, spans.text + end - quotes};
        const uint32_t size = end - start - 2 * quotes;
        const bool may_be_token =
            (rules->token_starts[*value.at] >> size % 8 & 1) | (quotes & !size);
        if (__builtin_expect(may_be_token, 0) && start < end && is_null_token(rules, value))
            spans.starts[row] = end;
    }
}

bool csvjet_cpu_settle_text(struct cpu_worker *cpu, struct spans *spans)
{
    const struct rules *rules = &cpu->plan->rules;
    const uint32_t quote = cpu->plan->grammar.dialect.quote, sightings = cpu->run.sightings;
    if (sightings & (SAW_ESCAPES | SAW_STRAY_TEXT))
        return false;
    if (rules->trim && !trim_text(cpu, spans))
        return false;
    if (rules->tokens_in_text && rules->token_bytes > FEW_TOKEN_BYTES &&
        !memchr(rules->tokens, (int)quote, rules->token_bytes)) {
        if (sightings & SAW_QUOTES)
            empty_all_tokens(rules, quote, *spans);
        else
            empty_all_tokens(rules, NO_BYTE, *spans);
        return true;
    }
    for (struct null_token token = {0}; rules->tokens_in_text && next_null_token(rules, &token);) {
        const size_t size = cursor_size(token.text);
        if (holds_byte(token.text, quote))
            return false;
        if (size)
            cpu->stages->empty_token(spans, token.text);
        if (sightings & SAW_QUOTES) {
            uint8_t quoted[TOKEN_LONGEST + 2];
            quoted[0] = quoted[size + 1] = (uint8_t)quote;
            memcpy(quoted + 1, token.text.at, size);
            cpu->stages->empty_token(spans, (struct cursor){quoted, quoted + size + 2});
        }
    }
    return true;
}
