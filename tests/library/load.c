#include "load.h"

/* What must outlast the reader, for one input. */
struct holding {
    struct pipe_feed pipe;
    struct device_memory on_device;
};

static int add_input(csvjet_reader *reader, const char *name, struct slice input, enum way way,
                     struct holding *holding, csvjet_error *error)
{
    const size_t unaligned = 3;
    if (way & FROM_BUFFERS) {
        holding->on_device = device_copy(input, unaligned, false);
        return csvjet_reader_add_opencl_buffer(reader, holding->on_device.buffer, unaligned,
                                               input.size, name, error);
    }
    if (way & FROM_PIPES)
        return csvjet_reader_add_fd(reader, start_feed(&holding->pipe, input), name, error);
    if (!(way & FROM_FILES))
        return csvjet_reader_add_memory(reader, input.data, input.size, name, error);
    write_file(name, input);
    return csvjet_reader_add_path(reader, name, error);
}

static int read_rows(csvjet_reader *reader, enum way way, struct load *load)
{
    if (way & DEVICE_STREAMS)
        return take_from_device(reader, &load->rows, &load->malformed, &load->error);
    struct ArrowArrayStream stream;
    int code =
        (way & TABLES ? csvjet_reader_table : csvjet_reader_stream)(reader, &stream, &load->error);
    if (code)
        return code;
    load->malformed = take_stream(&load->rows, &stream);
    /* A stream has only a message; its reader repeats the whole error. */
    struct ArrowArray none;
    return load->malformed && !(way & TABLES) ? csvjet_reader_next(reader, &none, &load->error) : 0;
}

static int read_report(const csvjet_report *report, struct load *load)
{
    for (const char *notice; (notice = csvjet_report_notice(report, load->notice_count));)
        PUSH(load->notices, load->notice_count, formatted("%s", notice));
    for (size_t i = 0; i < COUNT_OF(load->counts); i++)
        load->counts[i] = csvjet_report_count(report, (enum csvjet_counter)i);
    const char *stats = csvjet_report_stats(report);
    load->stats = stats ? formatted("%s", stats) : NULL;
    struct ArrowArrayStream rejects;
    int code = csvjet_report_rejects(report, &rejects, &load->error);
    if (!code && !load->malformed)
        load->malformed = take_stream(&load->rejects, &rejects);
    return code;
}

struct load load_inputs(const struct slice inputs[MOST_INPUTS], const csvjet_options *options,
                        enum way way)
{
    struct load load = {0};
    struct holding holdings[MOST_INPUTS] = {0};
    csvjet_reader *reader = NULL;
    size_t added = 0;
    int code = csvjet_reader_new(&reader, options, &load.error);
    for (; !code && added < MOST_INPUTS && inputs[added].data; added++)
        code = add_input(reader, formatted("%c.csv", (int)('a' + added)), inputs[added], way,
                         &holdings[added], &load.error);
    if (!code)
        code = read_rows(reader, way, &load);
    if (!code)
        code = read_report(csvjet_reader_report(reader), &load);
    csvjet_reader_close(reader);
    for (size_t i = 0; i < added; i++) {
        if (way & FROM_PIPES)
            stop_feed(&holdings[i].pipe);
        if (way & FROM_BUFFERS)
            device_free(holdings[i].on_device);
    }
    if (code != load.error.code)
        ck_abort_msg("a call returned %d, but its error says %d", code, load.error.code);
    return load;
}

struct load load_input(struct slice input, const char *settings, enum way way)
{
    csvjet_options *options = options_with(settings);
    struct load load = load_inputs((struct slice[MOST_INPUTS]){input}, options, way);
    csvjet_options_free(options);
    return load;
}
