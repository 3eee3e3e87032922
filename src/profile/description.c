#include "profile/description.h"

#include <inttypes.h>
#include <math.h>

#include "base/json.h"
#include "write/text/scalar.h"

static const char ellipsis[] = "\xE2\x80\xA6";

/* ---- Spelling ---- */

struct spelling {
    struct text *values;
    const struct profiled_column *column;
};

/* The caller has reserved room for all the values, so that they do not move. */
static csvjet_value keep(struct text *values, const char *text, size_t size, const char *ending)
{
    const size_t start = values->size;
    csvjet_text_append(values, text, size);
    csvjet_text_append(values, ending, strlen(ending) + 1);
    return (csvjet_value){values->data + start, values->size - start - 1};
}

static csvjet_value spell_text(struct spelling spelling, struct cell_text text)
{
    size_t size = MIN(text.size, SHOWN_TEXT_MAX);
    const bool is_cut = size < text.size, is_binary = spelling.column->column.kind == COLUMN_BINARY;
    while (is_cut && !is_binary && size && (text.data[size] & 0xc0) == 0x80)
        size--;
    return keep(spelling.values, text.data, size, is_cut ? ellipsis : "");
}

static csvjet_value spell_as(struct text *values, const struct write_column *column,
                             const void *slot)
{
    char text[SCALAR_TEXT_MAX];
    return keep(values, text, (size_t)(csvjet_scalar_text(text, column, slot, 0) - text), "");
}

/* A number in the column's form. A narrower slot is the start of a wider one. */
static csvjet_value spell_number(struct spelling spelling, struct wide number)
{
    const struct write_column *column = &spelling.column->column;
    if (column->kind != COLUMN_FLOAT || column->width == 8)
        return spell_as(spelling.values, column, &number);
    double widened;
    memcpy(&widened, &number.low, sizeof widened);
    return spell_as(spelling.values, column, &(float){(float)widened});
}

static csvjet_value spell_end(struct spelling spelling, struct wide number, const struct text *text)
{
    const enum profile_form form = spelling.column->form;
    if (form == FORM_TEXT)
        return spell_text(spelling, (struct cell_text){text_string(text), text->size});
    return spell_number(spelling,
                        form == FORM_FLOAT ? wide_of(ordered_float((int64_t)number.low)) : number);
}

static csvjet_value spell_start_of_bin(struct spelling spelling, const struct histogram *histogram,
                                       size_t bin)
{
    static const struct write_column sizes = {.kind = COLUMN_INT, .width = 8},
                                     doubles = {.kind = COLUMN_FLOAT, .width = 8};
    const int64_t scaled = histogram->first + (int64_t)bin;
    if (spelling.column->form == FORM_FLOAT)
        return spell_as(spelling.values, &doubles,
                        &(double){ldexp((double)scaled, histogram->shift)});
    struct wide start = wide_of(scaled);
    for (int i = 0; i < histogram->shift; i++)
        start = wrapping_sum(start, start);
    return spelling.column->form == FORM_TEXT ? spell_as(spelling.values, &sizes, &start)
                                              : spell_number(spelling, start);
}

/* ---- The commonest values ---- */

static struct wide number_of(const struct profiled_column *column,
                             const struct counted_value *value)
{
    return column->form == FORM_WIDE ? make_wide((uint64_t)value->number, (uint64_t)value->high)
                                     : wide_of(value->number);
}

/* Of two that are equally common, the lesser comes first. */
static bool ranks_before(const struct profiled_column *column, const struct column_summary *summary,
                         const struct counted_value *a, const struct counted_value *b)
{
    const uint64_t count = occurrences_of(summary, a), other = occurrences_of(summary, b);
    if (count != other)
        return count > other;
    if (column->form == FORM_TEXT)
        return csvjet_compare_kept_text(counted_text(summary, a), counted_text(summary, b)) < 0;
    return column->form == FORM_FLOAT
               ? ordered_float(a->number) < ordered_float(b->number)
               : compare_wides(number_of(column, a), number_of(column, b)) < 0;
}

static void find_commonest(struct column_description *description, struct spelling spelling,
                           const struct column_summary *summary)
{
    const struct profiled_column *column = spelling.column;
    const struct counted_value *best[COMMONEST_MAX + 1];
    size_t count = 0;
    for (size_t i = 0; i < summary->distinct.count; i++) {
        size_t place = count;
        for (; place && ranks_before(column, summary, &summary->counted[i], best[place - 1]);
             place--)
            best[place] = best[place - 1];
        best[place] = &summary->counted[i];
        count += count < COMMONEST_MAX;
    }
    description->profile.commonest_count = count;
    for (size_t i = 0; i < count; i++)
        description->commonest[i] = (csvjet_tally){
            column->form == FORM_TEXT ? spell_text(spelling, counted_text(summary, best[i]))
                                      : spell_number(spelling, number_of(column, best[i])),
            occurrences_of(summary, best[i])};
}

/* ---- JSON ---- */

/* As JSON Lines has it. */
static void add_json_value(struct text *json, enum column_kind kind, csvjet_value value)
{
    const bool is_finite = value.size && (uint8_t)(value.text[value.size - 1] - '0') < 10;
    char hex[2 * (SHOWN_TEXT_MAX + sizeof ellipsis)];
    if (!value.text) {
        csvjet_text_add(json, "null");
    } else if (kind == COLUMN_BOOL || kind == COLUMN_INT || kind == COLUMN_UINT ||
               (kind == COLUMN_FLOAT && is_finite)) {
        csvjet_text_add(json, value.text);
    } else if (kind == COLUMN_BINARY) {
        const size_t size = MIN(value.size, SHOWN_TEXT_MAX);
        csvjet_text_printf(json, "\"%.*s%s\"", (int)(csvjet_hex(hex, value.text, size) - hex), hex,
                           value.text + size);
    } else {
        csvjet_json_add_printable(json, value.text, value.size);
    }
}

static void add_json_tallies(struct text *json, const char *key, enum column_kind kind,
                             const csvjet_tally *tallies, size_t count)
{
    csvjet_text_add(json, "[");
    for (size_t i = 0; i < count; i++) {
        csvjet_text_printf(json, "%s{\"%s\":", i ? "," : "", key);
        add_json_value(json, kind, tallies[i].value);
        csvjet_text_printf(json, ",\"count\":%" PRIu64 "}", tallies[i].count);
    }
    csvjet_text_add(json, "]");
}

static void add_json(struct text *json, const csvjet_profile *profile, enum column_kind kind)
{
    csvjet_text_add(json, "{\"name\":");
    csvjet_json_add_printable(json, profile->name, strlen(profile->name));
    csvjet_text_printf(json,
                       ",\"type\":\"%s\",\"rows\":%" PRIu64 ",\"nulls\":%" PRIu64
                       ",\"not_finite\":%" PRIu64 ",\"distinct\":%" PRIu64
                       ",\"is_exact\":%s,\"least\":",
                       profile->type, profile->rows, profile->nulls, profile->not_finite,
                       profile->distinct, profile->is_exact ? "true" : "false");
    add_json_value(json, kind, profile->least);
    csvjet_text_add(json, ",\"greatest\":");
    add_json_value(json, kind, profile->greatest);
    csvjet_text_printf(json, ",\"%s\":", profile->holds_text ? "lengths" : "histogram");
    add_json_tallies(json, "from", profile->holds_text ? COLUMN_INT : kind, profile->bins,
                     profile->bin_count);
    csvjet_text_add(json, ",\"commonest\":");
    add_json_tallies(json, "value", kind, profile->commonest, profile->commonest_count);
    csvjet_text_add(json, "}");
}

/* An estimate may pass the bounds that are known for certain. */
static uint64_t count_distinct(const struct column_summary *summary)
{
    const struct distinct_hashes *distinct = &summary->distinct;
    const uint64_t estimate = (uint64_t)distinct->count << distinct->level;
    return distinct->level ? MIN(MAX(estimate, DISTINCT_KEPT_MAX + 1), summary->values) : estimate;
}

bool csvjet_describe_summary(struct column_description *description,
                             const struct profiled_column *column,
                             const struct column_summary *summary, uint64_t rows)
{
    const struct value_spread *spread = &summary->spread;
    const struct histogram *histogram = &spread->histogram;
    const struct spelling spelling = {&description->values, column};
    const size_t longest =
        column->form == FORM_TEXT ? SHOWN_TEXT_MAX + sizeof ellipsis : SCALAR_TEXT_MAX + 1;
    if (!csvjet_text_reserve(spelling.values, (2 + COMMONEST_MAX) * longest +
                                                  HISTOGRAM_BINS * (size_t)(SCALAR_TEXT_MAX + 1)))
        return false;

    csvjet_profile *profile = &description->profile;
    *profile = (csvjet_profile){.name = column->column.name,
                                .type = column->column.type_name,
                                .holds_text = column->form == FORM_TEXT,
                                .rows = rows,
                                .nulls = rows - summary->values,
                                .not_finite = spread->not_finite,
                                .distinct = count_distinct(summary),
                                .is_exact = !summary->distinct.level,
                                .bins = description->bins,
                                .bin_count = histogram->bin_count,
                                .commonest = description->commonest};
    if (histogram->bin_count) {
        profile->least = spell_end(spelling, spread->least, &spread->least_text);
        profile->greatest = spell_end(spelling, spread->greatest, &spread->greatest_text);
    }
    /* The first bin's own start may lie outside the column's type. */
    for (size_t i = 0; i < histogram->bin_count; i++)
        description->bins[i] = (csvjet_tally){
            i || profile->holds_text ? spell_start_of_bin(spelling, histogram, i) : profile->least,
            histogram->counts[i]};
    if (profile->is_exact)
        find_commonest(description, spelling, summary);
    add_json(&description->json, profile, column->column.kind);
    profile->json = description->json.data;
    return !description->json.failed;
}

void csvjet_description_free(struct column_description *description)
{
    csvjet_text_free(&description->values);
    csvjet_text_free(&description->json);
}
