/* The stages that find nulls in a column, and those that pack its text. */
#include "checks.h"
#include "inputs.h"
#include "schema/automaton.h"
#include "values/cell.h"

enum {
    MOST_ROWS = 200,
    TIMED_ROWS = 4096
};

static void check_measure(const struct trial *trial)
{
    static const char *const patterns[] = {"(|@{1,3}|@{256,256})", "@{2,9}", "@{120,130}", "@@@"};
    const struct spans spans = draw_spans(PICK(patterns), trial_size(MOST_ROWS, TIMED_ROWS));
    uint64_t *masks = guarded(mask_count(spans.count) * sizeof *masks);
    struct sizes sizes = {0};
    TIMED (spans.count, "field")
        sizes = trial->stages->measure(&spans, masks);
    observe("the masks", masks, mask_count(spans.count) * sizeof *masks);
    observe_number("the total", sizes.total);
    observe_number("the filled", sizes.filled);
    observe_number("the shortest", sizes.shortest);
    observe_number("the longest", sizes.longest);
}

static void check_empty_nulls(const struct trial *trial)
{
    const struct spans spans =
        draw_spans(one_in(4) ? "-{2,3}" : "(-|-|@|){1,2}", trial_size(MOST_ROWS, TIMED_ROWS));
    const uint32_t *starts = padded_positions(spans.starts, spans.count);
    TIMED (spans.count, "field") {
        memcpy(spans.starts, starts, spans.count * sizeof *starts);
        trial->stages->empty_nulls(&spans, '-');
    }
    observe("the starts", spans.starts, spans.count * sizeof *starts);
}

static void check_empty_token(const struct trial *trial)
{
    static const char *const tokens[] = {"-9999", "0",        "NA",
                                         "-999",  "9999.999", "1900-01-01 00:00:00"};
    const char *token = campaign.is_timed ? tokens[0] : PICK(tokens);
    const struct spans spans =
        draw_spans(formatted("(%s|%s|#%s|%s#|#%s|%.*s#|#{0,9})", token, token, token, token,
                             token + 1, (int)strlen(token) - 1, token),
                   trial_size(MOST_ROWS, TIMED_ROWS));
    const uint32_t *starts = padded_positions(spans.starts, spans.count);
    TIMED (spans.count, "field") {
        memcpy(spans.starts, starts, spans.count * sizeof *starts);
        trial->stages->empty_token(&spans, (struct cursor){(const uint8_t *)token,
                                                           (const uint8_t *)token + strlen(token)});
    }
    observe("the starts", spans.starts, spans.count * sizeof *starts);
}

static struct spans room_for(const struct spans *spans)
{
    return (struct spans){spans->text, guarded_array(spans->count, sizeof(uint32_t)),
                          guarded_array(spans->count, sizeof(uint32_t)), spans->count};
}

static void check_strip_quotes(const struct trial *trial)
{
    const struct spans spans =
        draw_spans("(\"#{0,6}\"|#{0,6}|\")", trial_size(MOST_ROWS, TIMED_ROWS));
    const struct spans inner = room_for(&spans);
    TIMED (spans.count, "field")
        trial->stages->strip_quotes(&spans, '"', &inner);
    observe("the starts", inner.starts, spans.count * sizeof *inner.starts);
    observe("the ends", inner.ends, spans.count * sizeof *inner.ends);
}

static void check_strip_spaces(const struct trial *trial)
{
    static const char *const patterns[] = {" {0,6}#{1,6}", "#{0,3}", " {0,40}(|#|# #) {0,40}"};
    const char *pattern = campaign.is_timed ? patterns[0] : PICK(patterns);
    const struct spans spans = draw_spans(pattern, trial_size(MOST_ROWS, TIMED_ROWS));
    const struct spans inner = campaign.is_timed || one_in(2) ? room_for(&spans) : spans;
    bool had_spaces = false;
    TIMED (spans.count, "field")
        had_spaces = trial->stages->strip_spaces(&spans, &inner);
    observe_number("the verdict", had_spaces);
    /* A field of only spaces may become empty at either end. */
    for (size_t row = 0; row < spans.count; row++)
        if (inner.starts[row] == inner.ends[row])
            inner.starts[row] = inner.ends[row] = 0;
    observe("the starts", inner.starts, spans.count * sizeof *inner.starts);
    observe("the ends", inner.ends, spans.count * sizeof *inner.ends);
}

static void check_null_mark(const struct trial *trial)
{
    const struct spans spans = draw_spans("@{0,4}", trial_size(MOST_ROWS, TIMED_ROWS));
    const size_t row = random_below(spans.count);
    if (!campaign.is_timed && spans.ends[row] - spans.starts[row] >= 2)
        memcpy((uint8_t *)spans.text + spans.starts[row], (const uint8_t[]){'\\', 'N'}, 2);
    bool may_hold = false;
    TIMED (spans.count, "field")
        may_hold = trial->stages->may_hold_null_mark(&spans);
    observe_at_least("the verdict", may_hold);
}

static const struct text_kind {
    const char *name, *pattern;
    uint32_t sightings;
} kinds[] = {
    {"flags", "@", 0},
    {"codes", "(@|@|@|@|@|@|@|@|@|@|@|@|@|@|@|@|@|@|@|@@|)", 0},
    {"equal", "@@@", 0},
    {"equal-quoted", "(\"@\"|@@@)", SAW_QUOTES},
    {"short", "@{0,8}", 0},
    {"words", "@{0,12}", 0},
    {"names", "(@{5,30}|@{5,30}|@{0,90})", 0},
    {"prose", "@{20,300}", 0},
    {"cjk", "(\xe6\x97\xa5|\xc3\xa9|@){0,30}", 0},
    {"all-quoted", "\"@{0,20}\"", SAW_QUOTES},
    {"some-quoted", "(@{0,20}|@{1,9}\"@|\"@{1,40},@{1,40}\")", SAW_QUOTES},
    {"sparse", "(|||||||||||||||@{1,9}|@{0,40})", 0},
    {"sparse-quoted", "(|||||||||\"@{0,9}\"|\"@{0,30}\"\"\")", SAW_QUOTES},
    {"escape-runs", "\"(@{0,20}|\\\\|\\\"|\"\"|\\@){0,40}\"", SAW_QUOTES | SAW_ESCAPES},
    {"json", "\"(\"\"@{0,8}\"\": #{1,4}(,|\"\"\"\")){0,12}\"", SAW_QUOTES},
    {"stray-text", "(@{0,9}|\"@{0,9}\"|\"@{0,9}\"@{1,3})", SAW_QUOTES | SAW_STRAY_TEXT},
    {"escapes", "(@{0,40}|\"@{0,9}\"|@{0,40}\\,@|\"@{0,40}\\\"@\")", SAW_QUOTES | SAW_ESCAPES}};

struct packing {
    struct grammar grammar;
    struct spans spans;
    struct text_column column;
    struct text value;
};

static struct packing *draw_packing(const struct text_kind *kind)
{
    struct packing *packing = scratch(sizeof *packing);
    const struct dialect dialect = {.delimiter = ",",
                                    .delimiter_size = 1,
                                    .quote = '"',
                                    .escape = kind->sightings & SAW_ESCAPES ? '\\' : NO_BYTE};
    csvjet_grammar_build(&packing->grammar, &dialect);
    packing->spans = draw_spans(kind->pattern, trial_size(MOST_ROWS, TIMED_ROWS));
    packing->column =
        (struct text_column){.dialect = &packing->grammar.dialect, .sightings = kind->sightings};
    if (!campaign.is_timed && one_in(4))
        packing->column.deferred_sizes = random_bits() & ~(uint64_t)1;
    packing->column.sizes = csvjet_stages_scalar.measure(
        &packing->spans, scratch(mask_count(packing->spans.count) * sizeof(uint64_t)));
    return packing;
}

/* Stands in for read_cell on a row that a stage stopped at. Stages differ in where they stop, but
 * all must at a deferred size, so that gives a value that no copy would. */
static struct cursor slow_value(struct packing *packing, size_t row)
{
    const struct cursor field = field_at(&packing->spans, row);
    if (is_deferred_size(&packing->column, (uint32_t)cursor_size(field)))
        return (struct cursor){field.at, field.at};
    return csvjet_field_value(&packing->grammar, field, &packing->value);
}

static void check_pack_text(const struct trial *trial)
{
    struct packing *packing = draw_packing(trial->row);
    const struct spans *spans = &packing->spans;
    struct text_column out = packing->column;
    const int32_t first_offset = random_between(0, 40);
    out.offsets = guarded_array(spans->count, sizeof *out.offsets);
    out.data = guarded((size_t)first_offset + out.sizes.total + TEXT_PADDING);
    out.offsets[0] = first_offset;
    TIMED (spans->count, "field")
        for (size_t row = 0; (row = trial->stages->pack_text(spans, row, &out)) < spans->count;
             row++) {
            const struct cursor value = slow_value(packing, row);
            memcpy(out.data + out.offsets[row], value.at, cursor_size(value));
            out.offsets[row + 1] = out.offsets[row] + (int32_t)cursor_size(value);
        }
    observe("the offsets", out.offsets, (spans->count + 1) * sizeof *out.offsets);
    observe("the text", out.data + first_offset,
            (size_t)(out.offsets[spans->count] - first_offset));
    csvjet_text_free(&packing->value);
}

static void check_pack_fixed(const struct trial *trial)
{
    struct packing *packing = draw_packing(trial->row);
    const struct spans *spans = &packing->spans;
    struct fixed_column out = {packing->column,
                               {.id = TYPE_FIXED, .bytes = (uint16_t)trial_size(150, 96)}};
    if (!campaign.is_timed && one_in(2))
        out.type.characters = (uint16_t)random_size(out.type.bytes);
    out.text.data = guarded_array(spans->count, out.type.bytes);
    TIMED (spans->count, "field")
        for (size_t row = 0; (row = trial->stages->pack_fixed(spans, row, &out)) < spans->count;
             row++) {
            const struct cursor value = slow_value(packing, row);
            pad_value(&out, row, value.at, fixed_fault(out.type, value) ? 0 : cursor_size(value));
        }
    observe("the values", out.text.data, spans->count * out.type.bytes);
    csvjet_text_free(&packing->value);
}

void check_columns(void)
{
    run_check("measure", check_measure, NULL);
    run_check("empty_nulls", check_empty_nulls, NULL);
    run_check("empty_token", check_empty_token, NULL);
    run_check("strip_quotes", check_strip_quotes, NULL);
    run_check("strip_spaces", check_strip_spaces, NULL);
    run_check("may_hold_null_mark", check_null_mark, NULL);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        run_check(formatted("pack_text/%s", kinds[i].name), check_pack_text, &kinds[i]);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        run_check(formatted("pack_fixed/%s", kinds[i].name), check_pack_fixed, &kinds[i]);
}
