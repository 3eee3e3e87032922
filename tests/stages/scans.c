/* The stages that read whole text: the scans, compact, and the validation of UTF-8. */
#include <stdio.h>

#include "checks.h"
#include "inputs.h"

enum {
    SLICE_BYTES = 16 << 10, /* as a worker's */
    MOST_BYTES = 10000,
    /* Too much for a branch predictor to learn, and yet within a core's cache. */
    TIMED_BYTES = 256 << 10
};

#define CSV "delimiter=, & quote=\" & header=false"

static const struct shape {
    const char *name, *options;
    const char *record; /* a pattern; NULL for the campaign's file */
} shapes[] = {
    {"plain", CSV, "(#{1,6},|@{2,12},|#.##,|,){12,12}#\n"},
    {"one-digit", CSV, "(#,){300,300}#\n"},
    {"sparse", CSV, "(,|,|,|,|,|,|,|#.#{1,5},){200,200}\n"},
    {"prose", CSV, "#{5,5},(@{1,9} ){5,60},#\n"},
    {"crlf", CSV, "(#{1,6},|@{2,12},){8,8}#(\r\n|\r\n|\r\n|\r\n\r\n)"},
    {"all-quoted", CSV, "(\"(#{1,6}|@{2,12}|)\",){12,12}\"#\"\r\n"},
    {"json", CSV, "#{4,4},\"(\"\"@{2,8}\"\": #{1,4},(| |\n)){1,9}\",@{3,3}\n"},
    {"inches", CSV, "#{4,4},@{3,9} #(\"|||||||),\"@{1,9},@\"\n"},
    {"cjk", CSV, "#{5,5},(\xe6\x97\xa5|\xe8\xaa\x9e|\xe3\x81\xae|\xed\x95\x9c){2,40},#\n"},
    {"accents", CSV, "#{5,5},(@{1,30}(\xc3\xa9||||\xf0\x9f\x98\x80|\xf4\x8f\xbf\xbf)){1,4},#\n"},
    {"no-quote", "delimiter=\t & quote=none & header=false", "(#{1,6}\t|@{2,12}(|\")\t){8,8}#\n"},
    {"escapes", CSV " & escape=\\", "(#{1,6},|@{2,12},|\"@{1,9}(|||||\\\")\",){8,8}(#|#|#|\\N)\n"},
    {"mysql", "dialect=mysql", "(#{1,6}\t|@{2,12}(||||\r|\r\\\n|\\0|\\\t)\t){8,8}(#|\\N|\r)\n"},
    {"comments", CSV " & comment=%", "(|||||||%)(#{1,6},|\"@{2,12}\",){8,8}#\n"},
    {"spaces", CSV " & skip-spaces=true", "( {0,3}(#{1,6}|\"@{2,12}\"),){8,8}#\n"},
    {"whitespace", "delimiter=whitespace & header=false", "(#{1,6}( |\t){1,4}){8,8}(#|)\n"},
    {"long-delimiter", "delimiter=:: & header=false", "(#{1,6}::|@{2,12}(|:@)::){8,8}#\n"},
    {"common-log", "grammar=common-log",
     "[1-255].[1-255].0.1 - (-|@{3,8}) ~[10/Oct/2026:13:55:36 -0700] "
     "\"GET /@{1,40}(|||\\\"@) HTTP/1.1\" 200 #{1,5}\n"},
    {"w3c-log", "grammar=w3c-log & names=a,b",
     "(@{1,12} {1,2}|\"@{1,9}(|\"\")@\" ){8,8}-(\n|\r\n)"},
    {"file", CSV, NULL}};

static struct slice start_of_file(size_t size)
{
    FILE *file = fopen(campaign.file, "rb");
    char *data = scratch(size);
    if (!file || !(size = fread(data, 1, size, file)))
        give_up("cannot read the file");
    fclose(file);
    return (struct slice){data, size};
}

static struct slice draw_text(const struct shape *shape, const char *damaging_bytes)
{
    const size_t size = trial_size(MOST_BYTES, TIMED_BYTES), odds = damage_odds();
    if (!shape->record)
        return start_of_file(size);
    struct draft text = {0};
    while (text.size < size) {
        const size_t start = text.size;
        add_pattern(&text, shape->record);
        for (int left = 4; left && one_in(odds); left--)
            damage(&text, start, damaging_bytes);
    }
    return (struct slice){text.data, size};
}

struct scanned {
    const uint8_t *text;
    size_t size, mask_count;
    bool is_custom;
    struct masks masks;
    struct scan scan;
};

static void scan_slices(const struct stages *stages, const struct grammar *grammar, size_t slice,
                        struct scanned *out)
{
    const struct masks all = out->masks;
    out->scan = (struct scan){.state = AT_RECORD_START};
    for (size_t at = 0; at < out->size; at += slice) {
        const size_t size = MIN(out->size - at, slice), mask = at / MASK_BITS;
        if (grammar->is_custom)
            stages->scan_custom(grammar, out->text + at, size, &out->scan,
                                (struct masks){all.field_ends + mask, all.record_ends + mask,
                                               all.dropped + mask, all.invalid + mask});
        else
            stages->scan(grammar, out->text + at, size, &out->scan, all.field_ends + mask,
                         all.record_ends + mask);
    }
}

static bool draw_and_scan(const struct shape *shape, const struct stages *stages,
                          struct scanned *out)
{
    struct planned *planned = plan_for(shape->options, slice_of("1 - - [2] 3 4 5\n"));
    if (!planned)
        return false;
    const struct slice text = draw_text(shape, ",\"\"\r\n\\%: \t[]");
    const size_t count = mask_count(text.size);
    *out = (struct scanned){.text = padded_text(text),
                            .size = text.size,
                            .mask_count = count,
                            .is_custom = planned->plan.grammar.is_custom,
                            .masks = {guarded_array(count, 8), guarded_array(count, 8),
                                      guarded_array(count, 8), guarded_array(count, 8)}};
    const size_t slice = MASK_BITS * trial_size(SLICE_BYTES / MASK_BITS, SLICE_BYTES / MASK_BITS);
    TIMED (text.size, "byte")
        scan_slices(stages, &planned->plan.grammar, slice, out);
    release_plan(planned);
    return true;
}

static bool has_inner_drop(const struct scanned *found)
{
    for (size_t at = 1; at + 1 < found->size; at++)
        if (has_bit(found->masks.dropped, at) && !has_bit(found->masks.field_ends, at - 1) &&
            !has_bit(found->masks.field_ends, at + 1))
            return true;
    return false;
}

static void check_scan(const struct trial *trial)
{
    struct scanned found;
    if (!draw_and_scan(trial->row, trial->stages, &found))
        return;
    const size_t mask_bytes = found.mask_count * sizeof(uint64_t);
    const uint32_t sightings = found.scan.sightings;
    observe("field_ends", found.masks.field_ends, mask_bytes);
    observe("record_ends", found.masks.record_ends, mask_bytes);
    observe_number("state", found.scan.state);
    observe_number("after_cr", found.scan.after_cr);
    observe_number("line_ends", found.scan.line_ends);
    observe_number("SAW_EMPTY_LINE", sightings & SAW_EMPTY_LINE);
    observe_at_least("sightings", sightings & ~(uint32_t)SAW_INNER_DROP);
    if (!found.is_custom)
        return;
    observe("dropped", found.masks.dropped, mask_bytes);
    observe("invalid", found.masks.invalid, mask_bytes);
    if (has_inner_drop(&found) && !(sightings & SAW_INNER_DROP))
        fail_trial("it missed an inner drop");
}

static void check_compact(const struct trial *trial)
{
    struct scanned found;
    if (!draw_and_scan(trial->row, &csvjet_stages_scalar, &found))
        return;
    const uint64_t *const kinds[] = {found.masks.field_ends, found.masks.record_ends};
    const uint32_t base = (uint32_t)random_below(1 << 30);
    const size_t slice = SLICE_BYTES / MASK_BITS;
    uint32_t *lists[2], *ends[2] = {0};
    for (size_t kind = 0; kind < 2; kind++) {
        size_t bits = 0;
        for (size_t i = 0; i < found.mask_count; i++)
            bits += (size_t)__builtin_popcountll(kinds[kind][i]);
        lists[kind] = guarded_array(bits, sizeof(uint32_t));
    }
    /* Each slice's lists replace the last one's, and so stay in the cache, as a worker's do. */
    TIMED (found.size, "byte")
        for (size_t at = 0; at < found.mask_count; at += slice)
            for (size_t kind = 0; kind < 2; kind++)
                ends[kind] = trial->stages->compact(
                    kinds[kind] + at, MIN(found.mask_count - at, slice), base, lists[kind]);
    for (size_t kind = 0; kind < 2; kind++)
        observe("the list", lists[kind], (size_t)(ends[kind] - lists[kind]) * sizeof(uint32_t));
}

static void check_utf8(const struct trial *trial)
{
    struct slice drawn =
        draw_text(trial->row, "\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xf0\xf4\xf5");
    if (campaign.is_timed || !one_in(4))
        while (drawn.size && drawn.data[drawn.size - 1] & 0x80)
            drawn.size--;
    const uint8_t *text = padded_text(drawn);
    bool is_valid = false;
    TIMED (drawn.size, "byte")
        is_valid = trial->stages->is_utf8(text, drawn.size);
    observe_number("the verdict", is_valid);
}

/* Sequences at the edges of what is valid, anywhere in text that is otherwise ASCII. */
static void check_utf8_edges(const struct trial *trial)
{
    enum {
        MOST_SIZE = 300,
        SEQUENCES = 200
    };
    const size_t size = 4 + random_below(MOST_SIZE);
    uint8_t *text = (uint8_t *)padded_text((struct slice){scratch(size), size});
    for (int i = 0; i < SEQUENCES; i++) {
        const size_t count = 1 + random_below(4), at = random_below(size - count + 1);
        text[at] = (uint8_t)random_byte_of("\x80\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff");
        for (size_t next = 1; next < count; next++)
            text[at + next] = (uint8_t)random_byte_of("\x80\x8f\x90\x9f\xa0\xbf\x7f\xc2");
        observe_number("the verdict", trial->stages->is_utf8(text, size));
        memset(text + at, 0, count);
    }
}

void check_scans(void)
{
    const size_t count = COUNT_OF(shapes) - !campaign.file;
    for (size_t i = 0; i < count; i++)
        run_check(formatted("scan/%s", shapes[i].name), check_scan, &shapes[i]);
    for (size_t i = 0; i < count; i++)
        if (strcmp(shapes[i].options, CSV) == 0)
            run_check(formatted("compact/%s", shapes[i].name), check_compact, &shapes[i]);
    for (size_t i = 0; i < count; i++)
        if (!shapes[i].record || strpbrk(shapes[i].record, "\xc3\xe3"))
            run_check(formatted("is_utf8/%s", shapes[i].name), check_utf8, &shapes[i]);
    run_check("is_utf8/edges", check_utf8_edges, NULL);
}
