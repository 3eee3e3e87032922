/* The stages that work on masks and lists of positions. */
#include "checks.h"
#include "inputs.h"

enum {
    MOST_MASKS = 150,
    MOST_ROWS = 200,
    MOST_WIDTH = 40
};

/* Runs of masks of any density, from empty to full. */
static uint64_t *draw_masks(size_t count)
{
    uint64_t *masks = guarded_array(count, sizeof *masks);
    for (size_t i = 0, halvings = 0, is_inverted = 0; i < count; i++) {
        if (!i || one_in(40)) {
            halvings = campaign.is_timed ? 5 : random_below(10);
            is_inverted = !campaign.is_timed && one_in(4);
        }
        masks[i] = UINT64_MAX;
        for (size_t left = halvings; left; left--)
            masks[i] &= random_bits();
        masks[i] ^= is_inverted ? UINT64_MAX : 0;
    }
    return masks;
}

static void check_compact(const struct trial *trial)
{
    const size_t count = trial_size(MOST_MASKS, MOST_MASKS);
    const uint64_t *masks = draw_masks(count);
    uint32_t *list = guarded_array(count * MASK_BITS, sizeof *list);
    const uint32_t *end = trial->stages->compact(masks, count, (uint32_t)random_below(999), list);
    observe("the list", list, (size_t)(end - list) * sizeof *list);
}

/* Most records have the usual width, and the others are a little or far shorter or longer. */
static void check_thin(const struct trial *trial)
{
    const size_t count = trial_size(MOST_MASKS, MOST_MASKS), width = MASK_BITS + random_below(70);
    uint64_t *ends = draw_masks(count), *record_ends = guarded_array(count, sizeof *ends);
    memset(record_ends, 0, count * sizeof *record_ends);
    for (size_t i = 0, left = width; i < count; i++) {
        for (uint64_t rest = ends[i]; rest; rest &= rest - 1) {
            if (--left)
                continue;
            record_ends[i] |= rest & -rest;
            left = !one_in(5)  ? width
                   : one_in(2) ? width - 1 + random_below(3)
                               : 1 + random_below(300);
        }
    }
    struct end_pattern *patterns = guarded_array(width, sizeof *patterns);
    memset(patterns, 0, width * sizeof *patterns);
    for (size_t end = 0; end < width; end++) {
        const uint64_t is_last = end + 1 == width, is_needed = is_last || one_in(9);
        for (size_t before = 0; before < MASK_BITS; before++) {
            patterns[(end + width - before) % width].needed |= is_needed << before;
            patterns[(end + width - before) % width].last |= is_last << before;
        }
    }
    struct thinning thinning = {.width = (uint32_t)width, .patterns = patterns};
    (trial->stages->thin ? trial->stages : &csvjet_stages_scalar)
        ->thin(&thinning, ends, record_ends, count);
    observe("the ends", ends, count * sizeof *ends);
    observe("the next end's number", &thinning.next, sizeof thinning.next);
}

/* Strips some blocks of a text, and returns the size of the copy. */
static size_t draw_and_strip(const struct stages *stages, size_t first, size_t end,
                             struct stripping *out)
{
    struct draft drawn = {0};
    while (drawn.size < end * MASK_BITS)
        add_pattern(&drawn, "@{64,64}");
    const uint8_t *text = padded_text(text_slice(&drawn));
    *out = (struct stripping){draw_masks(end), guarded_array(end, sizeof(uint32_t)),
                              guarded((end - first) * MASK_BITS + TEXT_PADDING)};
    TIMED ((end - first) * MASK_BITS, "byte")
        stages->strip(text, first, end, out);
    return out->kept_before[end - 1] + (size_t)__builtin_popcountll(~out->dropped[end - 1]);
}

static void check_strip(const struct trial *trial)
{
    const size_t first = random_below(4), end = first + trial_size(MOST_MASKS, 1024);
    struct stripping out;
    const size_t size = draw_and_strip(trial->stages, first, end, &out);
    observe("kept_before", out.kept_before + first, (end - first) * sizeof(uint32_t));
    observe("the copy", out.text, size);
}

static void check_relocate(const struct trial *trial)
{
    const size_t masks = trial_size(MOST_MASKS, MOST_MASKS), count = trial_size(MOST_ROWS, 4096);
    struct stripping stripping;
    draw_and_strip(&csvjet_stages_scalar, 0, masks, &stripping);
    uint32_t *from = guarded_array(count, sizeof *from), *to = guarded_array(count, sizeof *to);
    for (size_t i = 0; i < count; i++)
        from[i] = (uint32_t)random_below(masks * MASK_BITS);
    TIMED (count, "position")
        trial->stages->relocate(&stripping, from, to, count);
    observe("the positions", to, count * sizeof *to);
}

static uint32_t *draw_ascending(size_t count)
{
    uint32_t *positions = scratch(count * sizeof *positions);
    for (size_t i = 0; i < count; i++)
        positions[i] = (i ? positions[i - 1] : 0) + 1 + (uint32_t)random_below(9);
    return padded_positions(positions, count);
}

static void check_list_regular(const struct trial *trial)
{
    const size_t rows = trial_size(MOST_ROWS, 1024), odds = damage_odds();
    const uint32_t width = (uint32_t)trial_size(MOST_WIDTH, 12), first = (uint32_t)random_below(9);
    const uint32_t *field_ends = draw_ascending(first + rows * width);
    uint32_t *record_ends = guarded_array(rows, sizeof *record_ends);
    for (size_t row = 0; row < rows; row++)
        record_ends[row] = field_ends[first + (row + 1) * width - 1] + one_in(odds);
    const struct regular_rows in = {field_ends,
                                    record_ends,
                                    rows,
                                    first,
                                    width,
                                    guarded_array(rows, sizeof(uint32_t)),
                                    guarded_array(rows, sizeof(uint32_t))};
    in.starts[0] = 0;
    size_t taken = 0;
    TIMED (rows, "row")
        taken = trial->stages->list_regular(&in);
    observe("first_fields", in.first_fields, taken * sizeof(uint32_t));
    observe("starts", in.starts, (taken + 1) * sizeof(uint32_t));
}

/* The rows and the width of a run when timing. */
static const struct table {
    const char *name;
    size_t rows, width;
} tables[] = {{"narrow", 256, 16}, {"wide", 52, 784}};

static void check_transpose(const struct trial *trial)
{
    const struct table *table = trial->row;
    const size_t rows = trial_size(MOST_ROWS, table->rows);
    const size_t width = trial_size(MOST_WIDTH, table->width);
    uint32_t *field_ends = draw_ascending(rows * width);
    /* Made-up fields end where the one before does, and their rows may be anywhere. */
    const bool is_regular = campaign.is_timed || one_in(2);
    uint32_t *first_fields = padded_positions(field_ends, rows);
    uint32_t *before = guarded_array(rows, sizeof *before);
    for (size_t row = 0; row < rows; row++) {
        first_fields[row] = (uint32_t)((is_regular ? row : random_below(rows)) * width);
        before[row] = field_ends[first_fields[row]] - 1;
    }
    for (size_t i = 1; !is_regular && i < rows * width; i++)
        field_ends[i] = one_in(3) ? field_ends[i - 1] : field_ends[i];
    struct window window;
    for (size_t i = 0; i < TRANSPOSED_FIELDS; i++) {
        window.starts[i] = guarded_array(rows, sizeof(uint32_t));
        window.ends[i] = guarded_array(rows, sizeof(uint32_t));
    }
    const uint32_t stride = is_regular ? (uint32_t)width : 0;
    TIMED (rows *width, "field")
        for (size_t field = 0; field < width; field += TRANSPOSED_FIELDS)
            trial->stages->transpose(
                &(struct indexed_rows){field_ends + field, first_fields, rows, stride,
                                       field ? window.ends[TRANSPOSED_FIELDS - 1] : before,
                                       field != 0},
                &window);
    for (size_t i = 0; i <= (width - 1) % TRANSPOSED_FIELDS; i++) {
        observe("the starts", window.starts[i], rows * sizeof(uint32_t));
        observe("the ends", window.ends[i], rows * sizeof(uint32_t));
    }
}

/* Plain C has no such stage. */
static void trim_plainly(const uint64_t *dropped, const struct spans *spans, uint32_t *ends)
{
    for (size_t row = 0; row < spans->count; row++) {
        uint32_t *start = &spans->starts[row], end = spans->ends[row];
        *start += *start != end && has_bit(dropped, *start);
        ends[row] = end - (*start != end && has_bit(dropped, end - 1));
    }
}

static void check_trim(const struct trial *trial)
{
    const struct spans spans = draw_spans("@{0,5}", trial_size(MOST_ROWS, 4096));
    const uint64_t *dropped = draw_masks(mask_count(spans.ends[spans.count - 1] + 1));
    const uint32_t *starts = padded_positions(spans.starts, spans.count);
    uint32_t *ends = guarded_array(spans.count, sizeof *ends);
    TIMED (spans.count, "field") {
        memcpy(spans.starts, starts, spans.count * sizeof *starts);
        (trial->stages->trim ? trial->stages->trim : trim_plainly)(dropped, &spans, ends);
    }
    observe("the starts", spans.starts, spans.count * sizeof *starts);
    observe("the ends", ends, spans.count * sizeof *ends);
}

void check_index(void)
{
    run_check("compact/any-density", check_compact, NULL);
    run_check("thin", check_thin, NULL);
    run_check("strip", check_strip, NULL);
    run_check("relocate", check_relocate, NULL);
    run_check("list_regular", check_list_regular, NULL);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        run_check(formatted("transpose/%s", tables[i].name), check_transpose, &tables[i]);
    run_check("trim", check_trim, NULL);
}
