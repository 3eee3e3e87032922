#include "detect/hints.h"

#include <inttypes.h>
#include <string.h>

#include "schema/evidence.h"
#include "values/cell.h"

enum {
    FEWEST_VALUES = 5 /* for one odd row to stand out among */
};

static const struct number_spelling {
    const char *thousands, *setting;
    uint8_t point;
} number_spellings[] = {
    {"", "decimal=.", '.'},
    {"", "decimal=,", ','},
    {" ", "thousands=\\x20", '.'},
    {" ", "thousands=\\x20 with decimal=,", ','},
    {"\xc2\xa0", "thousands=\\xc2\\xa0", '.'},
    {"\xc2\xa0", "thousands=\\xc2\\xa0 with decimal=,", ','},
    {"\xe2\x80\xaf", "thousands=\\xe2\\x80\\xaf", '.'},
    {"\xe2\x80\xaf", "thousands=\\xe2\\x80\\xaf with decimal=,", ','},
    {"'", "thousands='", '.'},
    {"\xe2\x80\x99", "thousands=\\xe2\\x80\\x99", '.'},
};

/* Each starts with a number, which its third byte follows. */
static const char *const date_formats[] = {"%d %b %y", "%d-%b-%y", "%m/%d/%y", "%d/%m/%y",
                                           "%Y.%m.%d"};
static const char *const clocks[] = {"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"};

void csvjet_hinter_open(struct hinter *hinter, const struct sampled_values *sample,
                        const struct schema *schema, const struct settings *settings,
                        struct notices *notices)
{
    *hinter = (struct hinter){.sample = sample,
                              .settings = settings,
                              .notices = notices,
                              .has_one_input = schema->orders.input_count == 1,
                              .rules = settings->rules};
    hinter->rules.thousands_is_given = true;
    for (size_t i = 0; i < schema->names.count; i++)
        if (!is_text_type(schema->columns[i].type.id))
            hinter->typed_evidence |= schema->columns[i].evidence;
}

/* `spelling` is the test's own. */
typedef bool spelling_fn(const void *spelling, struct cursor value);

static bool all_have(const struct sampled_values *sample, size_t column, spelling_fn *has,
                     const void *spelling)
{
    for (size_t row = 0; row < sample->rows; row++) {
        const struct cursor value = without_spaces(sampled_value(sample, row, column));
        const bool is_null =
            sample->plan->rules.database
                ? !value.at
                : !cursor_size(value) || is_null_token(&sample->plan->rules, value);
        if (!is_null && !has(spelling, value))
            return false;
    }
    return true;
}

static bool is_number(const void *rules, struct cursor value)
{
    struct number number;
    return !(scan_number(rules, value, false, &number) & (NOT_NUMBER | SAW_CODE));
}

static bool is_date(const void *format, struct cursor value)
{
    return scan_formatted(format, value, &(struct moment){0});
}

/* The full-width digits are U+FF10 to U+FF19. */
static bool has_full_width_digits(const void *unused, struct cursor value)
{
    (void)unused;
    return cursor_size(value) >= 3 && value.end[-3] == 0xef && value.end[-2] == 0xbc &&
           value.end[-1] - 0x90U < 10 && (*value.at == 0xef || *value.at == '-');
}

/* Such as $1,234.50, -3,25 € or 12%. */
static bool has_unit(const void *rules, struct cursor value)
{
    static const char *const units[] = {"$", "%", "\u20ac", "\u00a3", "\u00a5"};
    take(&value, '-');
    if (!cursor_size(value) || (is_digit(*value.at) && is_digit(value.end[-1])) ||
        (peek(&value) | 0x20) - (uint32_t)'a' < 26)
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const size_t size = strlen(units[i]);
        if (cursor_size(value) <= size)
            continue;
        if (memcmp(value.at, units[i], size) == 0)
            return is_number(rules, without_spaces((struct cursor){value.at + size, value.end}));
        if (memcmp(value.end - size, units[i], size) == 0)
            return is_number(rules, without_spaces((struct cursor){value.at, value.end - size}));
    }
    return false;
}

/* Options hold for every column, and another may need the marks as they are. */
static bool spoils_numbers(const struct hinter *hinter, const struct number_spelling *spelling)
{
    return (hinter->typed_evidence & SAW_GROUPING) ||
           (spelling->point != hinter->settings->rules.point &&
            (hinter->typed_evidence & (SAW_SURE_POINT | SAW_OPEN_POINT)));
}

static bool hint_at_numbers(struct hinter *hinter, size_t row, size_t column, uint32_t joint)
{
    struct rules *rules = &hinter->rules;
    for (size_t i = 0; i < COUNT_OF(number_spellings); i++) {
        const struct number_spelling *spelling = &number_spellings[i];
        if (joint != (uint8_t)*spelling->thousands && joint != spelling->point)
            continue;
        rules->point = spelling->point;
        rules->thousands_size = (uint8_t)strlen(spelling->thousands);
        memcpy(rules->thousands, spelling->thousands, rules->thousands_size);
        if (!all_have(hinter->sample, column, is_number, rules))
            continue;
        const struct misfits misfit = csvjet_sampled_misfit(hinter->sample, row, column);
        csvjet_notice(hinter->notices, misfit.first,
                      "kept as text; %s would read it as numbers, such as \"%s\"%s",
                      spelling->setting, misfit.first_value,
                      spoils_numbers(hinter, spelling)
                          ? ", but other columns are spelled otherwise, so load it on its own "
                            "with columns"
                          : "");
        return true;
    }
    return false;
}

/* Writes the first two formats that all the values have, and returns how many it found. */
static size_t find_formats(const struct sampled_values *sample, size_t column, uint32_t joint,
                           char found[2][FORMAT_BYTES])
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(date_formats); i++) {
        for (size_t clock = 0;
             joint == (uint8_t)date_formats[i][2] && clock < COUNT_OF(clocks) && count < 2;
             clock++) {
            stpcpy(stpcpy(found[count], date_formats[i]), clocks[clock]);
            count += all_have(sample, column, is_date, found[count]);
        }
    }
    return count;
}

static bool hint_at_dates(const struct hinter *hinter, size_t row, size_t column, uint32_t joint)
{
    char formats[2][FORMAT_BYTES];
    const size_t count = find_formats(hinter->sample, column, joint, formats);
    if (!count)
        return false;
    const struct misfits misfit = csvjet_sampled_misfit(hinter->sample, row, column);
    const char *key = strchr(formats[0], ':') ? "timestamp-format" : "date-format";
    if (hinter->rules.formats[0][0] || hinter->rules.formats[1][0])
        csvjet_notice(hinter->notices, misfit.first,
                      "kept as text, since date-format and timestamp-format do not give its "
                      "spelling, as in \"%s\"",
                      misfit.first_value);
    else if (count == 1)
        csvjet_notice(hinter->notices, misfit.first,
                      "kept as text; %s=\"%s\" is one way to read it as dates, such as \"%s\"", key,
                      formats[0], misfit.first_value);
    else
        csvjet_notice(hinter->notices, misfit.first,
                      "kept as text; %s=\"%s\" or %s=\"%s\" would read it as dates, such as \"%s\"",
                      key, formats[0], key, formats[1], misfit.first_value);
    return true;
}

/* Whether it is one of these letters. */
static bool is_letter_of(const void *letters, struct cursor value)
{
    return cursor_size(value) == 1 && *value.at && strchr(letters, *value.at);
}

/* Such a column is not inferred to be bool, since its letters may be codes: f may mean female. */
static bool hint_at_booleans(const struct hinter *hinter, size_t row, size_t column)
{
    const struct sampled_values *sample = hinter->sample;
    if (sample->plan->rules.database || !all_have(sample, column, is_letter_of, "tf") ||
        all_have(sample, column, is_letter_of, "f") || all_have(sample, column, is_letter_of, "t"))
        return false;
    csvjet_notice(hinter->notices, csvjet_sampled_misfit(sample, row, column).first,
                  "kept as text; true-values=t with false-values=f would read it as booleans, as "
                  "dialect=postgres-csv and dialect=postgres-text do");
    return true;
}

uint32_t csvjet_hint_at_spelling(struct hinter *hinter, size_t row, size_t column)
{
    const struct sampled_values *sample = hinter->sample;
    if (hint_at_booleans(hinter, row, column))
        return NOT_BOOL;
    const char *reason = all_have(sample, column, has_full_width_digits, NULL)
                             ? "its digits are full-width"
                         : all_have(sample, column, has_unit, &sample->plan->rules)
                             ? "its numbers have a currency or percent sign"
                             : NULL;
    if (reason) {
        const struct misfits misfit = csvjet_sampled_misfit(sample, row, column);
        csvjet_notice(hinter->notices, misfit.first, "kept as text, since %s, as in \"%s\"", reason,
                      misfit.first_value);
        return NOT_NUMBER;
    }
    /* The byte after the value's first digits picks the few spellings that are worth a try. */
    struct cursor value = without_spaces(sampled_value(sample, row, column));
    take(&value, '-');
    if (!is_digit(peek(&value)))
        return 0;
    while (is_digit(peek(&value)))
        value.at++;
    return hint_at_numbers(hinter, row, column, peek(&value)) ? NOT_NUMBER
           : hint_at_dates(hinter, row, column, peek(&value)) ? NOT_DATE
                                                              : 0;
}

bool csvjet_hint_at_odd_row(const struct hinter *hinter, size_t row, size_t fits,
                            const struct misfits *misfit)
{
    const struct sampled_values *sample = hinter->sample;
    const struct settings *settings = hinter->settings;
    if (fits < FEWEST_VALUES || settings->grammar_file || !hinter->has_one_input)
        return false;
    if (row == 0) {
        csvjet_notice(hinter->notices, misfit->first,
                      "only this first row makes the column text, with \"%s\"; if it holds names "
                      "or units, set header-rows=%" PRIu64,
                      misfit->first_value, settings->header ? settings->header_rows + 1 : 1);
        return true;
    }
    if (row + 1 < sample->rows || !sample->is_whole_input)
        return false;
    struct cursor footer = {sample->records[row], prefix_text(sample->prefix).end};
    while (is_line_end(footer.end[-1]))
        footer.end--;
    csvjet_notice(hinter->notices, misfit->first,
                  "only this last row makes the column text, with \"%s\"; if it is a total, set "
                  "skip-footer=%" PRIu64,
                  misfit->first_value, settings->skip_footer + csvjet_count_line_ends(footer) + 1);
    return true;
}
