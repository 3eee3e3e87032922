/* The `stats` text and the `trace` file. */
#include <inttypes.h>
#include <string.h>

#include "api/reader.h"
#include "api/side_files.h"
#include "base/json.h"
#include "base/output_file.h"

static size_t count_threads(const struct usage *usage)
{
    return usage->most_lanes + usage->most_pump_threads;
}

static void describe_device_query(const struct usage *usage, struct text *out)
{
    if (usage->device_steps)
        csvjet_text_printf(out,
                           "query on the device: %" PRIu64 " steps and %" PRIu64
                           " probes of chunks; %" PRIu64 " rows and %" PRIu64 " groups came back\n",
                           usage->device_steps, usage->device_probes, usage->rows_returned,
                           usage->groups_returned);
    for (size_t i = 0; i < COUNT_OF(usage->left_to_cpu) && usage->left_to_cpu[i]; i++)
        csvjet_text_printf(out, "left to the CPU: %s\n", usage->left_to_cpu[i]);
}

void csvjet_describe_stats(const csvjet_reader *reader, struct text *out)
{
    const struct load *load = &reader->load;
    const struct usage *usage = &load->run->usage;
    out->size = 0;
    csvjet_text_printf(out, "backend: %s\n", usage->reason ? usage->reason : "none");
    if (load->skipped.count && !load->confinement.is_range)
        csvjet_text_printf(out, "skipped: %zu of %zu inputs, by where and their folders\n",
                           load->skipped.count, load->skipped.count + load->input_count);
    for (size_t i = 0; i < COUNT_OF(usage->shares); i++) {
        const struct share *share = &usage->shares[i];
        if (!share->chunks)
            continue;
        if (i)
            csvjet_text_printf(out, "opencl %zu (%s)", i - 1, share->name);
        else
            csvjet_text_printf(out, "cpu (%s)", load->run->stages->name);
        csvjet_text_printf(out, ": %" PRIu64 " bytes in %" PRIu64 " chunk%s\n", share->bytes,
                           share->chunks, share->chunks == 1 ? "" : "s");
    }
    describe_device_query(usage, out);
    if (reader->querying.execution && reader->querying.query.pipeline_count > 1)
        csvjet_execution_describe_times(reader->querying.execution, out);
    csvjet_text_printf(out, "elapsed: %.2f ms, in %u pass%s on up to %zu thread%s\n",
                       (double)(csvjet_now() - usage->start) / 1e6, usage->passes,
                       usage->passes == 1 ? "" : "es", count_threads(usage),
                       count_threads(usage) == 1 ? "" : "s");
    for (size_t i = 0; i < ACTIVITY_COUNT; i++)
        if (usage->timeline.totals[i])
            csvjet_text_printf(out, "%s: %.2f ms\n", csvjet_activity_names[i],
                               (double)usage->timeline.totals[i] / 1e6);
}

struct trace {
    const struct usage *usage;
    size_t piece;
};

/* Times are in microseconds. They are printed as integers, so that the host's locale cannot change
 * the decimal point. */
static void add_time(struct text *out, const char *key, uint64_t nanoseconds)
{
    csvjet_text_printf(out, ",\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000,
                       (unsigned)(nanoseconds % 1000));
}

/* Chrome's trace event format: a name for each thread, then the spans. */
static int add_trace_piece(void *state, struct text *out, csvjet_error *error)
{
    struct trace *trace = state;
    const struct usage *usage = trace->usage;
    const struct text *spans = &usage->timeline.spans;
    size_t piece = trace->piece++, span_count = spans->size / sizeof(struct span);
    if (piece <= count_threads(usage)) {
        csvjet_text_printf(
            out,
            "%s\n{\"ph\":\"M\",\"pid\":1,\"tid\":%zu,\"name\":\"thread_name\",\"args\":{\"name\":",
            piece ? "," : TRACE_START, piece + 1);
        if (piece > usage->most_lanes)
            csvjet_text_printf(out, "\"pump %zu\"}}", piece - usage->most_lanes);
        else if (piece)
            csvjet_text_printf(out, "\"lane %zu\"}}", piece);
        else
            csvjet_text_add(out, "\"caller\"}}");
        return spans->failed ? fail_memory(error) : 0;
    }
    piece -= count_threads(usage) + 1;
    if (piece < span_count) {
        struct span span;
        memcpy(&span, spans->data + piece * sizeof span, sizeof span);
        csvjet_text_printf(
            out, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%" PRIu32 ",\"name\":", span.thread + 1);
        const char *name = csvjet_activity_names[span.activity];
        csvjet_json_add_printable(out, name, strlen(name));
        add_time(out, "ts", span.start - usage->start);
        add_time(out, "dur", span.end - span.start);
        csvjet_text_add(out, "}");
    } else if (piece == span_count) {
        csvjet_text_add(out, "\n]}\n");
    }
    return 0;
}

int csvjet_write_trace(const csvjet_reader *reader, csvjet_error *error)
{
    struct trace trace = {&reader->run.usage, 0};
    const char *path = reader->load.settings.trace.data;
    TRY(csvjet_check_trace_path(path, error)); /* again: the rejects may have been written there */
    return csvjet_write_file(path, add_trace_piece, &trace, error);
}
