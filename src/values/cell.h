/* The meaning of one field in one column. Fast paths take common spellings; this takes them all,
 * and is what the fast paths must agree with. */
#ifndef CSVJET_VALUES_CELL_H
#define CSVJET_VALUES_CELL_H

#include "values/decimal.h"
#include "values/temporal.h"
#include "values/utf8.h"

enum cell_status {
    CELL_VALUE,
    CELL_NULL,
    CELL_BAD
};

struct cell {
    uint64_t low, high; /* a fixed-width value, little-endian; zero unless CELL_VALUE */
    struct cursor text; /* the value of a text or fixed column */
    uint32_t evidence;
};

static inline bool is_null_token(GLOBAL const struct rules *rules, struct cursor text)
{
    uint64_t size = (uint64_t)(text.end - text.at);
    if (size > TOKEN_LONGEST || !(rules->token_sizes >> size & 1))
        return false;
    for (uint32_t at = 0; at < rules->token_bytes; at += 1U + rules->tokens[at])
        if (rules->tokens[at] == size && starts_with(text, rules->tokens + at + 1, (uint32_t)size))
            return true;
    return false;
}

static inline uint32_t read_bool(struct cursor text, uint64_t *value)
{
    *value = take_word(&text, "true", 4);
    return (*value || take_word(&text, "false", 5)) && text.at == text.end ? 0 : NOT_BOOL;
}

static inline uint32_t read_number(GLOBAL const struct rules *rules,
                                   GLOBAL const struct column *column, struct cursor text,
                                   uint64_t *low, uint64_t *high)
{
    struct type type = column->type;
    struct number number;
    bool comma_is_point = rules->comma_may_be_point || (type.modifiers & DECIMAL_COMMA);
    uint32_t evidence = scan_number(rules, text, comma_is_point, &number);
    if (evidence & (NOT_NUMBER | SAW_GROUPING))
        return evidence;

    if (type.id == TYPE_DECIMAL)
        return evidence | (decimal_bits(&number, type, low, high) ? 0 : DOES_NOT_FIT);
    if (is_integer_type(type.id)) {
        *low = number.negative ? 0 - number.significand : number.significand;
        uint64_t most = number.negative ? column->most_negative : column->most_positive;
        if (number.dropped || number.significand > most)
            evidence |= DOES_NOT_FIT;
    }
    /* A fraction in an integer or text column may widen it, so its range is evidence too. */
    if (is_float_type(type.id) || (evidence & SAW_FRACTION))
        *low = float_bits(rules, &number, type.id == TYPE_FLOAT32, &evidence);
    return evidence;
}

/* Why a fixed column cannot hold this text, or 0 if it can. */
static inline uint32_t fixed_fault(struct type type, struct cursor text)
{
    const uint32_t size = (uint32_t)(text.end - text.at);
    if (type.characters && size > type.characters && count_characters(text) > type.characters)
        return TOO_MANY_CHARACTERS;
    return size > type.bytes ? TOO_MANY_BYTES : size && !text.end[-1] ? ENDS_IN_ZERO : 0;
}

/* Tries the column's families on trimmed text that is not null. */
static inline uint32_t examine(GLOBAL const struct rules *rules, GLOBAL const struct column *column,
                               struct cursor text, struct cell *cell)
{
    uint32_t evidence = SAW_VALUE, own = family_of(column->type.id);
    for (uint32_t left = column->families; left; left &= left - 1) {
        uint32_t family = left & (0 - left);
        uint64_t low = 0, high = 0;
        if (family == NOT_NUMBER)
            evidence |= read_number(rules, column, text, &low, &high);
        else if (family == NOT_DATE)
            evidence |= read_date(rules, text, column, &low);
        else if (family == NOT_TIME)
            evidence |= read_time(text, column->type, &low);
        else
            evidence |= read_bool(text, &low);
        if (family == own) {
            cell->low = low;
            cell->high = high;
        }
    }
    return evidence;
}

/* `text` is the field without its quotes and escapes. `check_utf8` may be false where the
 * surrounding text is known to be valid. The evidence of a bad cell says why it is bad.
 *
 * While a type may still widen, a value that does not fit it is not bad: its evidence changes the
 * type, and the chunk is converted again. */
static inline uint32_t read_cell(GLOBAL const struct rules *rules,
                                 GLOBAL const struct column *column, struct cursor text,
                                 bool quoted, bool check_utf8, struct cell *cell)
{
    struct cursor trimmed = without_spaces(text);
    bool is_text = is_verbatim_type(column->type.id);
    bool is_blank = trimmed.at == trimmed.end || is_null_token(rules, trimmed);
    cell->low = cell->high = 0;
    cell->evidence = 0;
    cell->text = rules->trim ? trimmed : text;

    if (!is_text ? is_blank
                 : (cell->text.at == cell->text.end && !quoted) ||
                       (rules->tokens_in_text && is_null_token(rules, cell->text)))
        return CELL_NULL;
    if (check_utf8 && column->type.id != TYPE_BINARY && !is_valid_utf8(text)) {
        cell->evidence = INVALID_TEXT;
        return CELL_BAD;
    }
    if (column->type.id == TYPE_FIXED)
        cell->evidence = fixed_fault(column->type, cell->text);
    else if (!is_blank)
        cell->evidence = examine(rules, column, trimmed, cell);
    if (cell->evidence & column->forbidden) {
        cell->low = cell->high = 0;
        return CELL_BAD;
    }
    cell->evidence &= ~(uint32_t)DOES_NOT_FIT;
    return CELL_VALUE;
}

#endif
