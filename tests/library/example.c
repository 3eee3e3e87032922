#include "example.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "spell.h"

enum {
    MOST_EXAMPLES = 1000,
    /* Above this many bytes, an example that lists no ways takes only the first three trials. */
    LARGE_INPUT = 1 << 20
};

enum reject_column {
    REJECT_FILE,
    REJECT_LINE,
    REJECT_LAST_LINE,
    REJECT_COLUMN,
    REJECT_REASON,
    REJECT_RAW,
    REJECT_KEPT,
    REJECT_WIDTH
};

static const struct trial {
    const char *name;
    enum way way;
    int threads;
    size_t chunks; /* 0 leaves their size to the library */
} trials[] = {
    {"a table from memory", TABLE_FROM_MEMORY, 2, 0},
    {"a stream from a file", STREAM_FROM_FILE, 2, 3},
    {"a table from a pipe", TABLE_FROM_PIPE, 3, 7},
    {"a stream from a pipe", STREAM_FROM_PIPE, 2, 2},
    {"a table from a file", TABLE_FROM_FILE, 4, 50},
    {"a stream from memory", STREAM_FROM_MEMORY, 1, 5},
    {"a device stream from a buffer", DEVICE_STREAM_FROM_BUFFER, 2, 4},
    {"a device stream from a file", DEVICE_STREAM_FROM_FILE, 2, 0},
    {"a table from a buffer", TABLE_FROM_BUFFER, 3, 2},
};

static const char *difference(const char *what, const char *actual, const char *expected)
{
    if (strcmp(actual, expected) == 0)
        return NULL;
    return formatted("%s\n%.800s\ninstead of\n%.800s", what, actual, expected);
}

static const char *error_fault(const struct example *example, const csvjet_error *error)
{
    if (!example->error || !mentions(error->message, example->error) ||
        error->code != (example->code ? example->code : CSVJET_ERROR_DATA))
        return formatted("error %d: %s", error->code, error->message);
    const char *place = error->line ? formatted("%s:%" PRIu64 ": ", error->file, error->line) : "";
    if (error->column[0])
        place = formatted("%scolumn \"%s\": ", place, error->column);
    bool agree = mentions(error->message, place) &&
                 mentions(error->message, ".csv:[0-9]") == (error->line != 0) &&
                 mentions(error->message, ": column \"") == (error->column[0] != 0);
    return agree ? NULL : formatted("the members say '%s' beside: %s", place, error->message);
}

static const char *notices_fault(const struct example *example, const struct load *load)
{
    size_t expected = 0, found = 0;
    for (; expected < COUNT_OF(example->notices) && example->notices[expected]; expected++) {
        bool is_there = false;
        for (size_t i = 0; i < load->notice_count; i++)
            is_there |= mentions(load->notices[i], example->notices[expected]);
        found += is_there;
    }
    if (found == expected && load->notice_count == expected)
        return NULL;
    struct text fault = {0};
    text_format(&fault, "%zu of %zu expected notices among these:", found, expected);
    for (size_t i = 0; i < load->notice_count; i++)
        text_format(&fault, "\n%.300s", load->notices[i]);
    return fault.data;
}

/* Also checks the counters against the rows and the rejects. */
static const char *rejects_fault(const struct example *example, const struct load *load)
{
    const struct table *rejects = &load->rejects;
    struct text lines = {0};
    uint64_t rejected = 0, repaired = 0;
    const char *previous = "";
    for (size_t start = 0; start < rejects->cell_count; start += REJECT_WIDTH) {
        const char *cells[REJECT_WIDTH];
        for (size_t i = 0; i < REJECT_WIDTH; i++)
            cells[i] = spell_cell(rejects->cells[start + i], rejects->columns[i].format);
        const char *place = formatted("%s:%s", cells[REJECT_FILE], cells[REJECT_LINE]);
        bool is_kept = strcmp(cells[REJECT_KEPT], "true") == 0;
        rejected += !is_kept;
        repaired += is_kept && strcmp(place, previous) != 0;
        previous = place;
        text_format(&lines, "%s%s-%s %s %s: %s", start ? "\n" : "", place, cells[REJECT_LAST_LINE],
                    cells[REJECT_COLUMN], is_kept ? "kept" : "rejected", cells[REJECT_RAW]);
    }
    const uint64_t kept = load->counts[CSVJET_ROWS_KEPT];
    if ((example->kept ? kept != example->kept
                       : kept * load->rows.column_count != load->rows.cell_count) ||
        load->counts[CSVJET_ROWS_REJECTED] != rejected ||
        load->counts[CSVJET_ROWS_REPAIRED] != repaired)
        return "the counters disagree with the rows or the rejects";
    return difference("the rejects are", lines.data ? lines.data : "",
                      example->rejects ? example->rejects : "");
}

static const char *load_fault(const struct example *example, const struct load *load,
                              bool on_opencl)
{
    if (load->error.code)
        return error_fault(example, &load->error);
    if (load->malformed)
        return load->malformed;
    if (load->rows.cell_count && !example->is_left_to_cpu &&
        (load->counts[CSVJET_BYTES_ON_OPENCL] > 0) != on_opencl)
        return "another backend did the work";
    const char *fault = difference("the table is", spell_table(&load->rows),
                                   example->error ? "an error" : example->table);
    fault = fault ? fault : notices_fault(example, load);
    return fault ? fault : rejects_fault(example, load);
}

/* The way in and out is the same code for every instruction set, so the narrower ones take only the
 * first trial. So does OpenCL with a large input, on which pocl is slow. */
static bool is_spared(size_t target, const struct trial *trial, size_t input_size)
{
    if (trial == trials || (trial->way & ON_DEVICE))
        return false;
    if (strcmp(targets[target], OPENCL_TARGET) == 0)
        return input_size > LARGE_INPUT / 16;
    return target + 1 < target_count && strcmp(targets[target + 1], OPENCL_TARGET) != 0;
}

static void run_trial(const struct example *example, const struct slice inputs[MOST_INPUTS],
                      const struct trial *trial, size_t chunk_size)
{
    const bool is_thorough = getenv("CSVJET_LARGE");
    for (size_t i = 0; i < target_count; i++) {
        bool is_opencl = strcmp(targets[i], OPENCL_TARGET) == 0;
        if (is_opencl ? example->spares_opencl
                      : (trial->way & ON_DEVICE) && example->ways != ON_DEVICE)
            continue;
        if (!is_thorough && is_spared(i, trial, inputs[0].size))
            continue;
        void *mark = scratch_mark();
        const char *running = formatted("%s & threads=%d", targets[i], trial->threads);
        if (chunk_size)
            running = formatted("%s & chunk-size=%zu", running, chunk_size);
        csvjet_options *options = options_with(running);
        if (trial->way & ON_DEVICE)
            csvjet_options_set_context(options, borrowing_context);
        apply_settings(options, example->options);
        struct load load = load_inputs(inputs, options, trial->way);
        csvjet_options_free(options);
        const char *fault = load_fault(example, &load, is_opencl);
        ck_assert_msg(!fault, "%s (%s, %s): %s", example->title, trial->name, running, fault);
        scratch_release(mark);
    }
}

void check_bytes(struct slice input, const struct example *example)
{
    const struct slice inputs[MOST_INPUTS] = {
        input, example->second ? slice_of(example->second) : (struct slice){0},
        example->third ? slice_of(example->third) : (struct slice){0}};
    size_t count = input.size > LARGE_INPUT && !example->ways ? 3 : COUNT_OF(trials);
    for (const struct trial *trial = trials; trial < trials + count; trial++)
        if (!example->ways || (example->ways & trial->way))
            run_trial(example, inputs, trial, trial->chunks ? input.size / trial->chunks + 1 : 0);
}

static struct slice input_of(const struct example *example)
{
    return repeated(example->input, example->body ? example->body : "", example->times,
                    example->tail ? example->tail : "");
}

void check_example(const struct example *example)
{
    check_bytes(input_of(example), example);
}

void check_at_every_boundary(const struct example *example)
{
    const struct slice inputs[MOST_INPUTS] = {input_of(example)};
    for (size_t size = 1; size <= inputs[0].size; size++) {
        run_trial(example, inputs, &trials[0], size);
        run_trial(example, inputs, &trials[3], size);
        run_trial(example, inputs, &trials[6], size);
    }
}

/* A loop test gets nothing but an index, so all examples share one numbering. */
static const struct example *all_examples[MOST_EXAMPLES];
static int example_count;

START_TEST(example_holds)
{
    check_example(all_examples[_i]);
}
END_TEST

void add_examples(TCase *test_case, const struct example *examples, size_t count)
{
    int first = example_count;
    if ((size_t)first + count > MOST_EXAMPLES)
        give_up("MOST_EXAMPLES is too low");
    for (size_t i = 0; i < count; i++)
        all_examples[example_count++] = &examples[i];
    tcase_add_loop_test(test_case, example_holds, first, example_count);
}
