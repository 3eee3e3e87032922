/* What a database's dump asks of the CPU worker: empty lines that are records, empty fields that
 * are text, and bytea. */
#include <string.h>

#include "device/cpu/cpu.h"
#include "schema/automaton.h"
#include "values/cell.h"

void csvjet_cpu_end_empty_lines(const struct cpu_worker *cpu, size_t start, size_t size,
                                bool starts_record, uint64_t *field_ends, uint64_t *record_ends)
{
    const struct dialect *dialect = &cpu->plan->grammar.dialect;
    const uint8_t *text = cpu->text.at + start;
    for (size_t at = 0; at < size; at++, starts_record = true) {
        for (; starts_record && at < size && ends_line(dialect, text[at]); at++) {
            const bool is_own_line = text[at] == '\r' || !(start + at) || (text + at)[-1] != '\r';
            set_bit(field_ends, at, is_own_line);
            set_bit(record_ends, at, is_own_line);
        }
        while (at < size && !(record_ends[at / MASK_BITS] >> at % MASK_BITS))
            at += MASK_BITS - at % MASK_BITS;
        if (at < size)
            at += (size_t)__builtin_ctzll(record_ends[at / MASK_BITS] >> at % MASK_BITS);
    }
}

/* Whether a raw field with the token's bytes is sure to be null. */
static bool stands_for_itself(const struct dialect *dialect, struct cursor token)
{
    const size_t size = cursor_size(token);
    return size && *token.at != dialect->quote &&
           (!holds(token.at, size, unquoted_escape(dialect)) ||
            (size == 2 && is_null_mark(token.at[0], token.at[1])));
}

/* Returns whether any span may have been emptied. */
static bool empty_tokens(const struct cpu_worker *cpu, const struct spans *spans,
                         struct sizes sizes)
{
    const struct dialect *dialect = &cpu->plan->grammar.dialect;
    bool any = false;
    for (struct null_token token = {0}; next_null_token(&cpu->plan->rules, &token);) {
        const size_t size = cursor_size(token.text);
        if (size < sizes.shortest || size > sizes.longest ||
            !stands_for_itself(dialect, token.text) ||
            (*token.text.at == unquoted_escape(dialect) && !(cpu->run.sightings & SAW_ESCAPES)))
            continue;
        cpu->stages->empty_token(spans, token.text);
        any = true;
    }
    return any;
}

/* The fields that rows.c makes up for a short record end no later than the one before. */
static void strike_missing_fields(struct cpu_worker *cpu, uint32_t field)
{
    const struct row_run *run = &cpu->run;
    for (size_t row = 0; row < run->count; row++) {
        const uint32_t *end = cpu->field_ends + run->first_fields[row] + field;
        if (end[0] <= end[-1])
            set_bit(run->not_null, row, false);
    }
}

void csvjet_cpu_find_dump_nulls(struct cpu_worker *cpu, uint32_t field, const struct spans *spans)
{
    const struct row_run *run = &cpu->run;
    const size_t masks = mask_count(run->count);
    uint64_t *was_filled = run->deferred;
    if (empty_tokens(cpu, spans, cpu->stages->measure(spans, was_filled)))
        cpu->stages->measure(spans, run->not_null);
    else
        memcpy(run->not_null, was_filled, masks * sizeof *was_filled);
    if (!keeps_empty_text(&cpu->plan->rules))
        return;
    for (size_t i = 0; i < masks; i++)
        run->not_null[i] |= ~was_filled[i];
    run->not_null[masks - 1] &= UINT64_MAX >> (masks * MASK_BITS - run->count);
    if (field && !run->stride && cpu->plan->on_error == ON_ERROR_NULL)
        strike_missing_fields(cpu, field);
}

/* Writes a byte for each two hex digits, and up to 8 more. False if some is no such digit. */
static bool decode_hex(uint8_t *out, struct cursor digits)
{
    typedef uint8_t vector __attribute__((vector_size(16)));
    typedef uint16_t pairs __attribute__((vector_size(16)));
    typedef uint8_t half_vector __attribute__((vector_size(8)));
    typedef uint64_t halves __attribute__((vector_size(16)));
    const vector places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    vector others = {0}, text;
    for (; digits.at < digits.end; digits.at += sizeof text, out += sizeof(half_vector)) {
        memcpy(&text, digits.at, sizeof text);
        const vector is_letter = (vector)((vector)((text | 0x20) - 'a') < 6);
        const vector is_present = (vector)(places < (uint8_t)MIN(cursor_size(digits), sizeof text));
        others |= is_present & ~(is_letter | (vector)((vector)(text - '0') < 10));
        /* The low four bits of a digit are its value, and those of a letter 9 less. */
        const pairs values = (pairs)((text + (is_letter & 9)) & 15);
        const half_vector joined = __builtin_convertvector(values << 4 | values >> 8, half_vector);
        memcpy(out, &joined, sizeof joined);
    }
    return !(((halves)others)[0] | ((halves)others)[1]);
}

/* The digits of a raw field that starts as PostgreSQL writes bytea, with any quotes. */
static bool find_digits(const struct dialect *dialect, struct cursor *field)
{
    if (take(field, dialect->quote) && (field->at == field->end || *--field->end != dialect->quote))
        return false;
    if (dialect->escape == '\\' && !take(field, '\\'))
        return false;
    return take(field, '\\') && take(field, 'x') && cursor_size(*field) % 2 == 0;
}

/* Whether a field that find_digits and decode_hex take has no other meaning. */
static bool is_plain_bytea(const struct parse_plan *plan)
{
    const struct dialect *dialect = &plan->grammar.dialect;
    return !plan->rules.tokens_in_text &&
           (dialect->escape == NO_BYTE || has_escape_codes(dialect)) &&
           hex_digit(dialect->quote) == NO_HEX_DIGIT;
}

void csvjet_cpu_pack_bytea(struct cpu_worker *cpu, size_t index, const struct spans *spans,
                           const struct text_column *out)
{
    const bool is_plain = is_plain_bytea(cpu->plan);
    for (size_t row = 0; row < spans->count; row++) {
        uint8_t *to = out->data + out->offsets[row];
        struct cell cell = {
            .text = {spans->text + spans->starts[row], spans->text + spans->ends[row]}};
        size_t size = 0;
        if (!bit_at(cpu->run.valid, row)) {
            /* A null has no bytes. */
        } else if (is_plain && find_digits(out->dialect, &cell.text) && decode_hex(to, cell.text)) {
            size = cursor_size(cell.text) / 2;
            cpu->columns[index].findings.evidence |= ONLY_BYTEA;
        } else {
            const bool is_value = csvjet_cpu_read_field(cpu, index, spans, row, &cell);
            note_findings(cpu, index, row, cell.evidence);
            set_bit(cpu->run.valid, row, is_value);
            /* The value may be in scratch memory, which a vector must not read beyond. */
            for (const uint8_t *at = cell.text.at; is_value && cell.text.end - at > 1; at += 2)
                to[size++] = (uint8_t)(hex_digit(at[0]) << 4 | hex_digit(at[1]));
        }
        out->offsets[row + 1] = out->offsets[row] + (int32_t)size;
    }
}
