/* A reader's list of inputs, and the public calls that add to it. */
#include <stdlib.h>
#include <string.h>

#include "api/reader.h"

int csvjet_begin_input(csvjet_reader *reader, const char *name, struct source **source,
                       csvjet_error *error)
{
    if (!reader || !name)
        return fail_usage(error, "an input needs a reader and a name");
    if (reader->stage != STAGE_ADDING || reader->error.code)
        return fail_usage(error, "inputs must be added before the first read");
    struct load *load = &reader->load;
    if (!csvjet_grow(&load->inputs, &reader->input_capacity, load->input_count + 1,
                     sizeof *load->inputs))
        return fail_memory(error);
    struct input *input = &load->inputs[load->input_count];
    *input = (struct input){.source = {.name = strdup(name), .commons = &load->commons},
                            .origin = load->input_count};
    *source = &input->source;
    return input->source.name ? 0 : fail_memory(error);
}

int csvjet_end_input(csvjet_reader *reader, struct source *source, int status)
{
    if (status)
        csvjet_source_close(source);
    else
        reader->load.input_count++;
    return status;
}

void csvjet_report_search(csvjet_reader *reader)
{
    const struct notices *found = &reader->search.notices;
    struct notices *notices = &reader->load.report->notices;
    notices->out_of_memory |= found->out_of_memory;
    for (size_t i = 0; i < found->lines.count; i++)
        notices->out_of_memory |=
            csvjet_names_add(&notices->lines, found->lines.items[i]) == NOT_FOUND;
}

static int splice_inputs(csvjet_reader *reader, struct source_list *lists, csvjet_error *error)
{
    struct load *load = &reader->load;
    size_t count = 0;
    for (size_t i = 0; i < load->input_count; i++)
        count += MAX(lists[i].count, 1);
    struct input *inputs = calloc(count + 1, sizeof *inputs), *next = inputs;
    if (!inputs)
        return fail_memory(error);
    for (size_t i = 0; i < load->input_count; i++) {
        if (lists[i].count)
            csvjet_source_close(&load->inputs[i].source);
        else
            *next++ = load->inputs[i];
        for (size_t j = 0; j < lists[i].count; j++)
            *next++ = (struct input){.source = lists[i].items[j], .origin = load->inputs[i].origin};
        lists[i].count = 0;
    }
    free(load->inputs);
    load->inputs = inputs;
    load->input_count = reader->input_capacity = count;
    return 0;
}

int csvjet_replace_inputs(csvjet_reader *reader, struct source_list *lists, int status,
                          csvjet_error *error)
{
    const size_t list_count = reader->load.input_count;
    if (!status)
        status = splice_inputs(reader, lists, error);
    for (size_t i = 0; i < list_count; i++) {
        csvjet_notices_move(&reader->search.notices, &lists[i].notices);
        csvjet_source_list_free(&lists[i]);
    }
    free(lists);
    csvjet_report_search(reader);
    return status;
}

int csvjet_reader_add_path(csvjet_reader *reader, const char *path, csvjet_error *error)
{
    struct source *source;
    TRY(csvjet_begin_input(reader, path, &source, error));
    return csvjet_end_input(reader, source,
                            csvjet_source_from_name(source, path, &reader->load, error));
}

int csvjet_reader_add_fd(csvjet_reader *reader, int fd, const char *name, csvjet_error *error)
{
    struct source *source;
    TRY(csvjet_begin_input(reader, name, &source, error));
    return csvjet_end_input(reader, source, csvjet_source_from_descriptor(source, fd, error));
}

static int add_memory(csvjet_reader *reader, const void *data, size_t size, bool is_pinned,
                      const char *name, csvjet_error *error)
{
    if (!data && size)
        return fail_usage(error, "an input in memory needs its bytes");
    struct source *source;
    TRY(csvjet_begin_input(reader, name, &source, error));
    csvjet_source_from_memory(source, data, size);
    source->is_pinned = is_pinned;
    return csvjet_end_input(reader, source, 0);
}

int csvjet_reader_add_memory(csvjet_reader *reader, const void *data, size_t size, const char *name,
                             csvjet_error *error)
{
    return add_memory(reader, data, size, false, name, error);
}

int csvjet_reader_add_pinned_memory(csvjet_reader *reader, const void *data, size_t size,
                                    const char *name, csvjet_error *error)
{
    return add_memory(reader, data, size, true, name, error);
}

static int read_device_buffer(const struct source *source, uint64_t offset, void *out, size_t size,
                              csvjet_error *error)
{
    return csvjet_opencl_read_buffer(source->state, source->buffer, source->raw_start + offset, out,
                                     size, error);
}

int csvjet_reader_add_opencl_buffer(csvjet_reader *reader, void *buffer, size_t offset, size_t size,
                                    const char *name, csvjet_error *error)
{
    static const struct source_kind kind = {.read_at = read_device_buffer};
    if (!reader || !buffer)
        return fail_usage(error, "csvjet_reader_add_opencl_buffer needs a reader and a buffer");
    TRY(csvjet_opencl_check_buffer(reader->load.run->context->opencl, buffer, offset, size, error));
    struct source *source;
    TRY(csvjet_begin_input(reader, name, &source, error));
    source->kind = &kind;
    source->state = reader->load.run->context->opencl;
    source->buffer = buffer;
    source->raw_start = offset;
    source->raw_size = size;
    return csvjet_end_input(reader, source, 0);
}

int csvjet_reader_open(csvjet_reader **reader, const char *path, const csvjet_options *options,
                       csvjet_error *error)
{
    TRY(csvjet_reader_new(reader, options, error));
    int status = csvjet_reader_add_path(*reader, path, error);
    if (status) {
        csvjet_reader_close(*reader);
        *reader = NULL;
    }
    return status;
}
