/* Opens and identifies a load's inputs on all its threads, and opens those that are archives. */
#include <stdlib.h>
#include <string.h>

#include "api/each_input.h"
#include "api/reader.h"
#include "api/verdicts.h"
#include "source/archive/archive.h"

enum {
    SAMPLED_BYTES = 8 << 20,
    HEAD_START_BYTES = 32 << 20,
    /* With more inputs than these, a file is open only while it is read. */
    MOST_OPEN_FILES = 32,
    DETECTED_BYTES = 64 << 10,
    UNPACKING_BYTES_PER_THREAD = 32 << 20
};

static int open_source(const struct load *load, struct source *source, csvjet_error *error)
{
    if (source->encoding)
        return 0;
    TRY(csvjet_source_open(source, load->input_count <= MOST_OPEN_FILES, error));
    TRY(csvjet_source_identify(source, load->settings.encoding.data, error));
    if (source->pick && !source->archive_format)
        return fail_in(error, CSVJET_ERROR_IO, source->name,
                       "this is neither a folder nor an archive, so it holds no \"%s\"",
                       source->pick);
    return 0;
}

static int open_input(void *user, size_t number, csvjet_error *error)
{
    struct load *load = user;
    struct input *input = &load->inputs[number];
    return csvjet_set_aside(load, input, open_source(load, &input->source, error), error);
}

/* Those that are identified already are left alone. */
static int open_all(csvjet_reader *reader, csvjet_error *error)
{
    struct load *load = &reader->load;
    for (size_t i = 0; i < load->input_count; i++)
        if (!load->inputs[i].source.encoding)
            csvjet_source_expect(&load->inputs[i].source, 0, DETECTED_BYTES);
    /* Detection reads its sample in steps, each of which would wait for a server in turn. If
     * all the rows are wanted, the lanes should find enough to last until their own requests are
     * answered. */
    const struct settings *settings = &load->settings;
    if (load->input_count == 1 && !load->inputs->source.encoding && !load->inputs->source.pick &&
        settings->limit == UNLIMITED && !settings->given[KEY_INFER_ROWS] &&
        !load->confinement.is_range)
        csvjet_source_expect(&load->inputs->source, 0,
                             reader->output ? HEAD_START_BYTES : SAMPLED_BYTES);
    return csvjet_visit_inputs(load, load->input_count, open_input, load, NULL, error);
}

struct archive_opening {
    struct load *load;
    struct source_list *lists;
    struct unpacking unpacking;
};

static int open_archive(void *user, size_t number, csvjet_error *error)
{
    struct archive_opening *opening = user;
    struct input *input = &opening->load->inputs[number];
    if (!input->source.archive_format)
        return 0;
    /* Opening takes the source away, and a verdict needs its name. */
    const struct source named = {.name = strdup(input->source.name),
                                 .commons = input->source.commons,
                                 .found_at = input->source.found_at,
                                 .is_found = input->source.is_found};
    const int status = named.name ? csvjet_open_archive(&opening->lists[number], &input->source,
                                                        &opening->unpacking, error)
                                  : fail_memory(error);
    if (!csvjet_is_inputs_fault(opening->load, status)) {
        free(named.name);
        return status;
    }
    csvjet_source_list_free(&opening->lists[number]);
    input->source = named;
    return csvjet_set_aside(opening->load, input, status, error);
}

static int open_archives(csvjet_reader *reader, size_t archive_count, csvjet_error *error)
{
    struct load *load = &reader->load;
    const size_t threads = csvjet_load_threads(load), at_once = MIN(threads, archive_count);
    uint64_t memory = (uint64_t)threads * UNPACKING_BYTES_PER_THREAD;
    if (load->settings.memory_limit)
        memory = MIN(memory, load->settings.memory_limit / 2);
    struct archive_opening opening = {
        .load = load,
        .lists = calloc(load->input_count, sizeof *opening.lists),
        .unpacking = {.threads = threads / at_once, .memory = memory / at_once}};
    if (!opening.lists)
        return fail_memory(error);
    const int status =
        csvjet_visit_inputs(load, load->input_count, open_archive, &opening, NULL, error);
    return csvjet_replace_inputs(reader, opening.lists, status, error);
}

/* Each level of nesting could multiply the size by a thousand. */
static int refuse_inner_archives(struct load *load, csvjet_error *error)
{
    for (struct input *input = load->inputs; input < load->inputs + load->input_count; input++) {
        if (!input->source.archive_format)
            continue;
        const int status =
            csvjet_refuse_format(&input->source, "an archive inside an archive", error);
        TRY(csvjet_set_aside(load, input, status, error));
    }
    return 0;
}

int csvjet_open_inputs(csvjet_reader *reader, csvjet_error *error)
{
    struct load *load = &reader->load;
    TRY(csvjet_apply_partitions(load, false, error));
    TRY(open_all(reader, error));
    size_t archive_count = 0;
    for (size_t i = 0; i < load->input_count; i++)
        archive_count += load->inputs[i].source.archive_format != NO_ARCHIVE;
    if (archive_count)
        TRY(open_archives(reader, archive_count, error));
    TRY(csvjet_apply_partitions(load, true, error));
    if (!archive_count)
        return 0;
    TRY(open_all(reader, error));
    return refuse_inner_archives(load, error);
}
