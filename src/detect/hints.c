#include "detect/hints.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plan/evidence.h"
#include "values/cell.h"

/* Other spellings that a text column may turn out to have. */
static const struct spelling {
    const char *thousands, *format, *setting;
    char point;
} spellings[] = {
    {"", "", "decimal=.", '.'},
    {"", "", "decimal=,", ','},
    {" ", "", "thousands=\\x20", '.'},
    {" ", "", "thousands=\\x20 with decimal=,", ','},
    {"\xc2\xa0", "", "thousands=\\xc2\\xa0", '.'},
    {"\xc2\xa0", "", "thousands=\\xc2\\xa0 with decimal=,", ','},
    {"\xe2\x80\xaf", "", "thousands=\\xe2\\x80\\xaf", '.'},
    {"\xe2\x80\xaf", "", "thousands=\\xe2\\x80\\xaf with decimal=,", ','},
    {"'", "", "thousands='", '.'},
    {"", "%d %b %Y", NULL, 0},
    {"", "%d-%b-%Y", NULL, 0},
    {"", "%d-%b-%y", NULL, 0},
    {"", "%b %d, %Y", NULL, 0},
    {"", "%b %d %Y", NULL, 0},
    {"", "%m/%d/%y", NULL, 0},
    {"", "%d/%m/%y", NULL, 0},
    {"", "%m/%d/%Y", NULL, 0}, /* with AM and PM */
};

static const char *const clocks[] = {"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"};

enum {
    FULL_WIDTH_DIGITS = COUNT_OF(spellings),
    FEWEST_VALUES = 5 /* for one odd row to stand out among */
};

/* Of a column that the sample made text. */
struct clues {
    uint32_t spellings; /* a bit for each that every value has */
    uint32_t clock;
    uint32_t values;
    uint32_t first, middle,
        last; /* evidence: of the first record, the last so far, and the others */
};

struct observer {
    const struct plan *plan;
    const struct prefix *prefix;
    struct notices *notices;
    struct rules rules;
    struct clues *clues;
    struct record record;
    struct text scratch;
    const uint8_t *first_record, *last_record, *empty_record;
    size_t spaced, unspaced; /* fields after a delimiter, by whether a space starts them */
    bool last_field_is_empty;
};

static bool has_spelling(struct observer *observer, size_t index, struct cursor text,
                         uint32_t *clock)
{
    if (index == FULL_WIDTH_DIGITS)
        return cursor_size(text) >= 3 && text.end[-3] == 0xef && text.end[-2] == 0xbc &&
               text.end[-1] - 0x90U < 10 && (*text.at == 0xef || *text.at == '-');
    const struct spelling *spelling = &spellings[index];
    if (spelling->setting) {
        struct number number;
        observer->rules.point = (uint8_t)spelling->point;
        observer->rules.thousands_size = (uint8_t)strlen(spelling->thousands);
        memcpy(observer->rules.thousands, spelling->thousands, observer->rules.thousands_size);
        return !(scan_number(&observer->rules, text, false, &number) &
                 (NOT_NUMBER | SAW_GROUPING | SAW_CODE | SAW_OUT_OF_RANGE));
    }
    for (uint32_t i = 0; i < COUNT_OF(clocks); i++) {
        char format[FORMAT_BYTES];
        struct moment moment = {0};
        stpcpy(stpcpy(format, spelling->format), clocks[i]);
        if (scan_formatted((const uint8_t *)format, text, &moment)) {
            *clock = i;
            return true;
        }
    }
    return false;
}

static void observe_value(struct observer *observer, struct clues *clues, struct cursor field)
{
    const struct plan *plan = observer->plan;
    struct cursor text =
        without_spaces(csvjet_field_value(&plan->grammar, field, &observer->scratch));
    clues->middle |= clues->last;
    clues->last = 0;
    if (!clues->spellings && !(~clues->middle & ALL_FAMILIES))
        return;
    uint32_t evidence = csvjet_value_evidence(&plan->rules, text);
    *(observer->record.text.at == observer->first_record ? &clues->first : &clues->last) = evidence;
    clues->values += evidence != 0;
    for (size_t i = 0; evidence && i <= FULL_WIDTH_DIGITS; i++)
        if (clues->spellings >> i & 1 && !has_spelling(observer, i, text, &clues->clock))
            clues->spellings &= ~(1U << i);
}

static bool is_inferred_text(const struct plan *plan, size_t column)
{
    return !plan->columns[column].declared && is_text_type(plan->columns[column].type.id);
}

static void observe_record(struct observer *observer)
{
    const struct plan *plan = observer->plan;
    const struct record *record = &observer->record;
    size_t delimiters = (record->field_count - 1) * plan->grammar.dialect.delimiter_size;
    observer->last_record = record->text.at;
    if (!observer->first_record)
        observer->first_record = record->text.at;
    if (!observer->empty_record && record->field_count > 2 &&
        cursor_size(record->text) == delimiters)
        observer->empty_record = record->text.at;
    observer->last_field_is_empty &= !cursor_size(record->fields[plan->field_count - 1]);
    for (size_t i = 0; i < plan->column_count; i++) {
        struct cursor field = record->fields[plan->columns[i].field];
        if (!is_inferred_text(plan, i))
            continue;
        observe_value(observer, &observer->clues[i], field);
        if (plan->columns[i].field && cursor_size(field) && !is_quoted(&plan->grammar, field))
            ++*(*field.at == ' ' ? &observer->spaced : &observer->unspaced);
    }
}

static struct place place_of(const struct observer *observer, const uint8_t *record,
                             const char *column)
{
    struct cursor before = {prefix_text(observer->prefix).at, record};
    return (struct place){observer->plan->input->source.name,
                          record ? observer->prefix->line + csvjet_count_line_ends(before) : 0,
                          column};
}

static void hint_at_spelling(struct observer *observer, const struct clues *clues, const char *name)
{
    size_t index = (size_t)__builtin_ctz(clues->spellings);
    struct place place = place_of(observer, NULL, name);
    if (index == FULL_WIDTH_DIGITS)
        csvjet_notice(observer->notices, place, "kept as text, since its digits are full-width");
    else if (spellings[index].setting)
        csvjet_notice(observer->notices, place, "kept as text; %s would read it as numbers",
                      spellings[index].setting);
    else if (observer->plan->rules.formats[0][0] || observer->plan->rules.formats[1][0])
        csvjet_notice(
            observer->notices, place,
            "kept as text, since date-format and timestamp-format do not give its spelling");
    else
        csvjet_notice(observer->notices, place,
                      "kept as text; %s=\"%s%s\" is one way to read it as dates",
                      clues->clock ? "timestamp-format" : "date-format", spellings[index].format,
                      clocks[clues->clock]);
}

static bool is_typed(uint32_t evidence)
{
    return !is_text_type(csvjet_infer_type(csvjet_merge_evidence(0, evidence), false).id);
}

static void hint_at_columns(struct observer *observer, bool saw_last_record)
{
    const struct plan *plan = observer->plan;
    bool has_odd_row = false;
    for (size_t i = 0; i < plan->column_count; i++) {
        const struct clues *clues = &observer->clues[i];
        const char *name = plan->input->names.items[plan->columns[i].field];
        uint32_t all = clues->first | clues->middle | clues->last;
        uint32_t evidence = plan->table[table_position(plan, i)].evidence;
        if (is_float_type(plan->columns[i].type.id) && plan->rules.comma_may_be_point &&

            (evidence & (SAW_POINT | SAW_SURE_POINT)) == SAW_POINT)
            csvjet_notice(observer->notices, place_of(observer, NULL, name),
                          "its points are read as decimal marks, but could group digits; decimal "
                          "and thousands say which");
        /* A column that some family admits is text for a reason that has a notice of its own. */
        if (!clues->values || (~all & ALL_FAMILIES))
            continue;
        if (clues->spellings) {
            hint_at_spelling(observer, clues, name);
        } else if (has_odd_row || clues->values <= FEWEST_VALUES) {
            continue;
        } else if (is_typed(clues->middle | clues->last)) {
            has_odd_row = true;
            csvjet_notice(observer->notices, place_of(observer, observer->first_record, name),
                          "only this first row makes the column text; if it holds names or units, "
                          "set header-rows=2");
        } else if (saw_last_record && is_typed(clues->first | clues->middle)) {
            has_odd_row = true;
            csvjet_notice(
                observer->notices, place_of(observer, observer->last_record, name),
                "only this last row makes the column text; if it is a total, set skip-footer=1");
        }
    }
}

/* Whether the header left this field's name empty. */
static bool is_unnamed(const struct plan *plan, size_t field)
{
    char generated[32];
    snprintf(generated, sizeof generated, "column_%zu", field + 1);
    return strcmp(plan->input->names.items[field], generated) == 0;
}

static void hint_at_layout(struct observer *observer, const struct settings *settings)
{
    const struct plan *plan = observer->plan;
    struct place file = place_of(observer, NULL, NULL);
    size_t unnamed = 0;
    while (settings->header && unnamed < plan->field_count &&
           is_unnamed(plan, plan->field_count - 1 - unnamed))
        unnamed++;
    if (unnamed > observer->last_field_is_empty && unnamed + 1 >= plan->field_count &&
        !settings->given[KEY_SKIP_ROWS])
        csvjet_notice(observer->notices, file,
                      "the header has no names after its first; if it is a title, set skip-rows");
    else if (unnamed && observer->last_field_is_empty && observer->first_record &&
             !settings->columns.count)
        csvjet_notice(
            observer->notices, file,
            "the lines end in a delimiter, which makes the empty column_%u; columns leaves it out",
            plan->field_count);
    const char *first_name = plan->input->names.items[0];
    if (settings->header && strncmp(first_name, "# ", 2) == 0 && !settings->given[KEY_COMMENT])
        csvjet_notice(observer->notices, file,
                      "the header starts with #; if it is a comment, set comment=#");
    const char *other = plan->field_count == 1 ? strpbrk(first_name, "\t;,|") : NULL;
    if (other && settings->header && settings->given[KEY_DELIMITER] &&
        (uint8_t)*other != plan->grammar.dialect.delimiter[0])
        csvjet_notice(observer->notices, file,
                      "there is one column, and its name holds \"%c\"; check the delimiter",
                      *other);
    if (observer->spaced > 1 && !observer->unspaced && !settings->given[KEY_TRIM])
        csvjet_notice(observer->notices, file,
                      "text starts with a space after each delimiter; trim removes it");
    if (observer->empty_record)
        csvjet_notice(observer->notices, place_of(observer, observer->empty_record, NULL),
                      "a line of only delimiters is a row of nulls, here and perhaps further on");
}

int csvjet_give_hints(const struct plan *plan, const struct prefix *prefix,
                      const struct settings *settings, struct notices *notices, csvjet_error *error)
{
    struct observer observer = {
        .plan = plan, .prefix = prefix, .notices = notices, .last_field_is_empty = true};
    observer.clues = calloc(plan->column_count + 1, sizeof *observer.clues);
    if (!observer.clues)
        return fail_memory(error);
    bool infers = false;
    for (size_t i = 0; i < plan->column_count; i++) {
        infers |= !plan->columns[i].declared;
        observer.clues[i].spellings = (2U << FULL_WIDTH_DIGITS) - 1;
    }
    struct cursor rest = prefix_text(prefix);
    size_t count = 0;
    for (; infers && count < SAMPLE_RECORDS &&
           next_whole_record(&plan->grammar, &rest, prefix->ended, &observer.record);
         count++)
        if (observer.record.kept - plan->field_count <= plan->trailing_delimiter)
            observe_record(&observer);
    if (infers) {
        hint_at_columns(&observer, prefix->ended && count < SAMPLE_RECORDS);
        hint_at_layout(&observer, settings);
    }
    bool failed = observer.record.out_of_memory || observer.scratch.failed;
    free(observer.clues);
    csvjet_record_free(&observer.record);
    csvjet_text_free(&observer.scratch);
    return failed ? fail_memory(error) : 0;
}
