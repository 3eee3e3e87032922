/* The meaning of one field in one column. Fast paths take common spellings; this takes them all,
 * and is what the fast paths must agree with. */
#ifndef CSVJET_VALUES_CELL_H
#define CSVJET_VALUES_CELL_H

#include "values/decimal.h"
#include "values/grammar.h"
#include "values/postgres.h"
#include "values/round_trip.h"
#include "values/utf8.h"

enum cell_status {
    CELL_VALUE,
    CELL_NULL,
    CELL_BAD
};

struct cell {
    uint64_t low, high; /* a fixed-width value, little-endian; zero unless CELL_VALUE */
    struct cursor text; /* the value of a text or fixed column; of bytea, its digits */
    uint64_t evidence;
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

/* Whether trimmed text such as "-" or "unknown" stands for a missing value, and so says nothing
 * about the kind of values that its column has. */
static inline bool is_placeholder(struct cursor text)
{
    /* Each word ends at a space. The last two are the en dash and the em dash. */
    LITERAL char *word = "unknown missing none nil null na n/a #n/a n.a. n/d tbd pending error "
                         "\xe2\x80\x93 \xe2\x80\x94 ";
    const int64_t longest = 7, size = text.end - text.at;
    if (size > longest)
        return false;
    int marks = 0;
    for (int i = 0; i < size; i++)
        marks += text.at[i] == '-' || text.at[i] == '?' || text.at[i] == '.' || text.at[i] == '*' ||
                 text.at[i] == '_';
    while (marks < size && *word) {
        int same = 0;
        while (same < size && word[same] != ' ' &&
               (uint8_t)word[same] == (text.at[same] | ((uint32_t)text.at[same] - 'A' < 26) << 5))
            same++;
        if (same == size && word[same] == ' ')
            return true;
        while (*word++ != ' ')
            continue;
    }
    return marks == size;
}

static inline uint32_t read_true_or_false(struct cursor text, uint64_t *value)
{
    *value = take_word(&text, "true", 4);
    return (*value || take_word(&text, "false", 5)) && text.at == text.end ? 0 : NOT_BOOL;
}

static inline uint32_t read_bool(GLOBAL const struct rules *rules, struct cursor text,
                                 uint64_t *value)
{
    for (uint32_t i = 0; i < rules->bool_word_count; i++) {
        GLOBAL const struct bool_word *word = &rules->bool_words[i];
        if (word->size == text.end - text.at && starts_with(text, word->text, word->size)) {
            *value = word->truth;
            return 0;
        }
    }
    return read_true_or_false(text, value);
}

static inline uint64_t read_number(GLOBAL const struct rules *rules,
                                   GLOBAL const struct column *column, struct cursor text,
                                   uint64_t *low, uint64_t *high)
{
    struct type type = column->type;
    struct number number;
    uint32_t evidence = scan_number(rules, text, type.modifiers & DECIMAL_COMMA, &number);
    if (evidence & NOT_NUMBER)
        return evidence;

    /* A column of any type may yet widen to float64, so what that would do is evidence too. */
    const bool is_integer = spells_integer(evidence), is_finite = number.kind == NUMBER_FINITE;
    const bool tests_float = !column->declared && is_finite && (!is_integer || number.dropped);
    if (is_float_type(type.id) || tests_float)
        *low = float_bits(rules, &number, type.id == TYPE_FLOAT32, &evidence);
    if (tests_float && type.id != TYPE_FLOAT32 && !(evidence & SAW_OUT_OF_RANGE))
        evidence |= changed_digits(rules, &number, is_integer, *low, column->skipped_checks);

    if (type.id == TYPE_DECIMAL && !decimal_bits(&number, type, low, high))
        evidence |= DOES_NOT_FIT;
    if (is_integer_type(type.id)) {
        *low = number.negative ? 0 - number.significand : number.significand;
        uint64_t most = number.negative ? column->most_negative : column->most_positive;
        if (!is_finite || number.dropped || number.significand > most)
            evidence |= DOES_NOT_FIT;
    }
    return evidence | (column->declared ? 0 : counts_of_number(&number, evidence));
}

/* Why a fixed column cannot hold this text, or 0 if it can. */
static inline uint32_t fixed_fault(struct type type, struct cursor text)
{
    const uint32_t size = (uint32_t)(text.end - text.at);
    if (type.characters && size > type.characters && count_characters(text) > type.characters)
        return TOO_MANY_CHARACTERS;
    return size > type.bytes ? TOO_MANY_BYTES : size && !text.end[-1] ? ENDS_IN_ZERO : 0;
}

static inline uint32_t read_any_date(GLOBAL const struct rules *rules, struct cursor text,
                                     GLOBAL const struct column *column, uint64_t *value)
{
    const uint32_t evidence = read_date(rules, text, column, value);
    return evidence == NOT_DATE && is_postgres(rules->database)
               ? read_postgres_date(text, column->type, value)
               : evidence;
}

/* Tries the column's families on trimmed text that is not null. */
static inline uint64_t examine(GLOBAL const struct rules *rules, GLOBAL const struct column *column,
                               struct cursor text, struct cell *cell)
{
    const uint32_t own = family_of(column->type.id);
    uint64_t evidence = SAW_VALUE;
    for (uint32_t left = column->families; left; left &= left - 1) {
        uint32_t family = left & (0 - left);
        uint64_t low = 0, high = 0;
        if (family == NOT_NUMBER)
            evidence |= read_number(rules, column, text, &low, &high);
        else if (family == NOT_DATE)
            evidence |= read_any_date(rules, text, column, &low);
        else if (family == NOT_TIME)
            evidence |= read_time(text, column->type, &low);
        else if (rules->needs_bool_declared && own != NOT_BOOL)
            evidence |= NOT_BOOL;
        else
            evidence |= read_bool(rules, text, &low);
        if (family == own) {
            cell->low = low;
            cell->high = high;
        }
    }
    return evidence;
}

static inline bool ignores_padding(GLOBAL const struct rules *rules)
{
    return !rules->padding_makes_text || rules->trim;
}

/* Whether it matters to the column that a value is bytea. */
static inline bool may_meet_bytea(GLOBAL const struct rules *rules,
                                  GLOBAL const struct column *column)
{
    return is_postgres(rules->database) && (column->is_bytea || column->families);
}

static inline bool is_null_text(GLOBAL const struct rules *rules, struct cursor text,
                                bool is_marked)
{
    if (text.at == text.end && !is_marked)
        return true;
    if (rules->tokens_in_text)
        return is_null_token(rules, text);
    return rules->null_mark_in_text && !is_marked && text.end - text.at == 2 &&
           is_null_mark(text.at[0], text.at[1]);
}

/* `text` is the field without its quotes and escapes, and `is_marked` says that it started with
 * a quote or an escape that may give a backslash. `check_utf8` may be false where the surrounding
 * text is known to be valid. The evidence of a bad cell says why it is bad.
 *
 * While a type may still widen, a value that does not fit it is not bad: its evidence changes the
 * type, and the chunk is converted again. */
static inline uint32_t read_cell(GLOBAL const struct rules *rules,
                                 GLOBAL const struct column *column, struct cursor text,
                                 bool is_marked, bool check_utf8, struct cell *cell)
{
    struct cursor trimmed = without_spaces(text);
    bool is_text = is_verbatim_type(column->type.id);
    bool is_padded_text =
        !ignores_padding(rules) && (trimmed.at != text.at || trimmed.end != text.end);
    /* A database's null is exactly its token, and any value like it is quoted or escaped. */
    const bool is_dump = rules->database, is_empty = trimmed.at == trimmed.end;
    const bool is_blank = is_dump ? !is_marked && is_null_token(rules, text)
                                  : !is_padded_text && (is_empty || is_null_token(rules, trimmed));
    cell->low = cell->high = 0;
    cell->evidence = 0;
    cell->text = rules->trim ? trimmed : text;

    if (is_text && !is_dump ? is_null_text(rules, cell->text, is_marked) : is_blank)
        return CELL_NULL;
    if (check_utf8 && (column->type.id != TYPE_BINARY || column->is_bytea) &&
        !is_valid_utf8(text)) {
        cell->evidence = INVALID_TEXT;
        return CELL_BAD;
    }
    if (column->type.id == TYPE_FIXED) {
        cell->evidence = fixed_fault(column->type, cell->text);
    } else if (may_meet_bytea(rules, column) && is_bytea(cell->text)) {
        cell->evidence = ONLY_BYTEA;
        cell->text.at += column->is_bytea ? BYTEA_PREFIX : 0;
    } else if (!is_blank && !((column->watched & SPARES_PLACEHOLDERS) && is_placeholder(trimmed))) {
        cell->evidence = is_padded_text || is_empty ? SAW_VALUE | column->families
                                                    : examine(rules, column, trimmed, cell);
    }
    if (cell->evidence & column->forbidden) {
        cell->low = cell->high = 0;
        return CELL_BAD;
    }
    cell->evidence &= ~(uint64_t)DOES_NOT_FIT;
    return CELL_VALUE;
}

#endif
