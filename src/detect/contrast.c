/* Cells are sorted into kinds by their characters alone. That is far quicker than parsing them, and
 * enough to tell a name from a value. */
#include "detect/contrast.h"

#include <string.h>
#include <strings.h>

#include "values/cell.h"

enum {
    COLUMNS_COMPARED = 64,
    ROWS_COMPARED = 12,
    LONGEST_TYPED = 48,
    FIRST_YEAR = 1800,
    LAST_YEAR = 2200
};

enum cell_kind {
    KIND_NULL,
    KIND_WORD,
    KIND_CODE, /* has both digits and letters */
    /* The rest are typed. */
    KIND_BOOL,
    KIND_MOMENT,
    KIND_INTEGER,
    KIND_FRACTION
};

static enum cell_kind kind_of_text(struct cursor text)
{
    uint64_t truth;
    if (cursor_size(text) > LONGEST_TYPED)
        return KIND_WORD;
    if (!read_true_or_false(text, &truth))
        return KIND_BOOL;
    size_t digits = 0, points = 0, joints = 0, others = 0;
    for (const uint8_t *at = text.at; at < text.end; at++) {
        const bool follows_digit = at > text.at && is_digit(at[-1]);
        if (is_digit(*at))
            digits++;
        else if (*at == '.' || *at == ',' || (follows_digit && (*at | 0x20) == 'e'))
            points++;
        else if (follows_digit && *at && strchr("-/:TZ", *at))
            joints++;
        else
            others += *at != '-' && *at != '+' && !(*at == ' ' && joints);
    }
    return !digits  ? KIND_WORD
           : others ? KIND_CODE
           : joints ? KIND_MOMENT
           : points ? KIND_FRACTION
                    : KIND_INTEGER;
}

bool csvjet_looks_typed(struct cursor text)
{
    return kind_of_text(text) >= KIND_BOOL;
}

static enum cell_kind kind_of(const struct rules *rules, struct cursor text)
{
    if (!cursor_size(text) || is_null_token(rules, text))
        return KIND_NULL;
    uint64_t truth;
    const enum cell_kind kind = kind_of_text(text);
    return kind < KIND_BOOL && !read_bool(rules, text, &truth) ? KIND_BOOL : kind;
}

/* Of an integer; of a fraction, its whole part. */
static int64_t magnitude_of(struct cursor text)
{
    int64_t value = 0;
    for (; text.at < text.end && is_digit(*text.at) && value < INT32_MAX; text.at++)
        value = 10 * value + (*text.at - '0');
    return value;
}

static bool is_year(enum cell_kind kind, struct cursor text)
{
    return kind == KIND_INTEGER && magnitude_of(text) >= FIRST_YEAR &&
           magnitude_of(text) <= LAST_YEAR;
}

/* In thousandths, which is fine enough to see whether labels such as 1.1 and 1.2 ascend. */
static int64_t rank_of(struct cursor text)
{
    int64_t rank = magnitude_of(text);
    while (is_digit(peek(&text)))
        text.at++;
    const bool has_fraction = take(&text, '.');
    for (int place = 0; place < 3; place++)
        rank = 10 * rank + (has_fraction && is_digit(peek(&text)) ? *text.at++ - '0' : 0);
    return rank;
}

/* What people and programs write for a value that they do not have. */
static bool is_missing_mark(struct cursor text)
{
    static const char *const marks[] = {"?", "-", "--", ".", "na", "n/a", "nan", "null", "none"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (cursor_size(text) == strlen(marks[i]) &&
            strncasecmp((const char *)text.at, marks[i], cursor_size(text)) == 0)
            return true;
    return false;
}

static bool starts_with_capital(struct cursor text)
{
    return peek(&text) - 'A' < 26;
}

/* What the rows have in one column. */
struct column_profile {
    uint32_t kinds; /* a bit for each enum cell_kind */
    uint32_t values, typed, with_digits, capitalised, years;
    size_t shortest, longest;
    struct cursor first;
    bool varies;
};

static void tally_cell(struct column_profile *tally, const struct rules *rules, struct cursor text)
{
    const enum cell_kind kind = kind_of(rules, text);
    if (kind == KIND_NULL)
        return;
    if (!tally->values++)
        *tally = (struct column_profile){.values = 1, .shortest = SIZE_MAX, .first = text};
    tally->kinds |= 1U << kind;
    tally->typed += kind >= KIND_BOOL;
    tally->with_digits += kind != KIND_WORD;
    tally->capitalised += starts_with_capital(text);
    tally->years += is_year(kind, text);
    tally->shortest = MIN(tally->shortest, cursor_size(text));
    tally->longest = MAX(tally->longest, cursor_size(text));
    tally->varies |= !is_same_text(text, tally->first);
}

/* A row of units, or a few odd values, leave a column typed. */
static bool is_typed(const struct column_profile *tally)
{
    return tally->typed && 4 * tally->typed >= 3 * tally->values;
}

struct row_profile {
    struct column_profile columns[COLUMNS_COMPARED];
    struct cursor first_fields[ROWS_COMPARED];
    size_t count;
};

static void tally_rows(struct row_profile *rows, struct outline *outline,
                       const struct record_shape *above, size_t first_row, uint32_t width,
                       const struct rules *rules)
{
    const size_t end = MIN(outline->top_count, first_row + 4 * ROWS_COMPARED);
    for (size_t i = first_row; i < end && rows->count < ROWS_COMPARED; i++) {
        const struct record_shape *shape = &outline->shapes[i];
        if (shape->is_comment || is_same_text(shape->text, above->text) ||
            (shape->width != width && shape->width - shape->ends_in_delimiter != width))
            continue;
        const struct record *record = csvjet_fields_of(outline, shape);
        if (!record->kept)
            return;
        for (size_t column = 0; column < MIN(record->kept, COLUMNS_COMPARED); column++)
            tally_cell(&rows->columns[column], rules,
                       bare_text(&outline->grammar, record->fields[column]));
        rows->first_fields[rows->count++] = record->fields[0];
    }
}

/* What the cells of the record say, one column at a time. */
struct votes {
    size_t names, labels, years, faint, values;
    size_t missing; /* marks of a missing value, above numbers or dates */
    size_t echoes;  /* text that the first row has in the same column */
    size_t unlike;  /* numbers above numbers of another size or sort */
    /* Of its numbers. */
    size_t numbers;
    int64_t first, last, last_rank;
    bool ascends, counts;
    bool starts_empty, starts_with_word, starts_with_value;
};

static void vote_as_number(struct votes *votes, enum cell_kind kind, struct cursor text,
                           const struct column_profile *below)
{
    const int64_t value = magnitude_of(text);
    if (!votes->numbers++)
        votes->first = value;
    votes->ascends &= votes->numbers == 1 || rank_of(text) > votes->last_rank;
    votes->last_rank = rank_of(text);
    votes->counts &= kind == KIND_INTEGER && is_digit(*text.at) &&
                     (votes->numbers == 1 || value == votes->last + 1);
    votes->last = value;
    votes->unlike +=
        below->values && (!(below->kinds >> kind & 1) || cursor_size(text) + 1 < below->shortest ||
                          cursor_size(text) > below->longest + 1);
}

static void vote(struct votes *votes, enum cell_kind kind, struct cursor text,
                 const struct column_profile *below)
{
    const uint32_t numbers = 1 << KIND_INTEGER | 1 << KIND_FRACTION;
    if (kind >= KIND_INTEGER)
        vote_as_number(votes, kind, text, below);
    const bool is_missing = is_typed(below) && is_missing_mark(text);
    votes->missing += is_missing;
    if (kind == KIND_NULL || is_missing)
        return;
    votes->echoes += below->values && !is_typed(below) && is_same_text(text, below->first);
    if (!below->values) {
        votes->values += kind >= KIND_BOOL && !is_year(kind, text);
    } else if (is_typed(below)) {
        const bool is_alike = below->kinds & (kind >= KIND_INTEGER ? numbers : 1U << kind);
        /* Names start with letters. Other text, such as 2031Q1 or <0.5, may be an odd value. */
        if (kind < KIND_BOOL && ((peek(&text) | 0x20) - 'a' < 26 || kind == KIND_WORD))
            votes->names++;
        else if (kind < KIND_BOOL || !is_alike)
            votes->labels++;
        else
            ++*(is_year(kind, text) && 2 * below->years < below->values ? &votes->years
                                                                        : &votes->values);
    } else if (kind == KIND_WORD && below->values > 1) {
        votes->faint += below->with_digits == below->values ||
                        below->capitalised == (starts_with_capital(text) ? 0 : below->values);
    }
}

static enum contrast_kind count_votes(const struct votes *votes, size_t width)
{
    /* A word above numbers may be an odd value too, if the record starts as the rows do. */
    if (votes->names && votes->starts_with_value && votes->values >= votes->names && !votes->labels)
        return DOUBTFUL;
    if (votes->names || votes->labels)
        return votes->names && !votes->values ? NAMES : LABELS;
    if (votes->years && !votes->values && !votes->echoes &&
        (votes->years > 1 || votes->starts_with_word || votes->starts_empty))
        return LABELS;
    if (!votes->values && !votes->years)
        return votes->faint ? FAINT_CONTRAST : votes->missing ? DOUBTFUL : NO_CONTRAST;
    /* pandas numbers unnamed columns from 0, after an empty name for its index. */
    const bool counts_from_zero = votes->numbers && votes->counts && !votes->first &&
                                  votes->numbers + votes->starts_empty == width;
    if (counts_from_zero)
        return width > 2 || votes->starts_empty ? LABELS : DOUBTFUL;
    const bool is_series = votes->numbers > 1 && votes->ascends;
    const bool has_corner = votes->starts_empty || votes->starts_with_word;
    const bool is_telling = votes->numbers > 2 || (votes->counts && votes->first > 9);
    if (is_series && has_corner && is_telling &&
        (votes->unlike == votes->numbers || (votes->counts && votes->starts_empty)))
        return LABELS;
    return is_series && (votes->unlike || (has_corner && (votes->counts || is_telling))) ? DOUBTFUL
                                                                                         : VALUES;
}

static bool all_differ(const struct cursor *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (is_same_text(texts[i], texts[j]))
                return false;
    return true;
}

struct contrast csvjet_contrast(struct outline *outline, size_t index, size_t first_row,
                                uint32_t width, int shift, const struct rules *rules)
{
    struct row_profile rows = {0};
    tally_rows(&rows, outline, &outline->shapes[index], first_row, width, rules);
    struct contrast contrast = {.first_is_typed = is_typed(rows.columns),
                                .first_fields_differ = all_differ(rows.first_fields, rows.count)};
    struct votes votes = {.ascends = true, .counts = true};
    const struct record *record = csvjet_fields_of(outline, &outline->shapes[index]);
    const size_t columns = MIN(width, COLUMNS_COMPARED);
    for (size_t column = 0; column < columns; column++) {
        const struct column_profile *below = &rows.columns[column];
        const size_t field = column - (size_t)shift;
        contrast.typed_columns += is_typed(below);
        contrast.text_columns += below->values && !is_typed(below);
        contrast.has_constant_text |= below->values > 1 && !below->varies && !is_typed(below);
        if (field >= record->kept)
            continue;
        const struct cursor text = bare_text(&outline->grammar, record->fields[field]);
        const enum cell_kind kind = kind_of(rules, text);
        votes.starts_empty |= !column && !cursor_size(text);
        votes.starts_with_word |= !column && kind == KIND_WORD;
        vote(&votes, kind, text, below);
        votes.starts_with_value |= !column && votes.values;
    }
    contrast.kind = count_votes(&votes, columns);
    return contrast;
}
