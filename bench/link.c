/* Times whole loads through an open GPU, each beside the limit that it meets, in one run.
 *
 *     link FILE JOB [KEY=VALUE | PATH]...
 *
 * The arguments take effect in turn. A path is one of stream, table, file, pinned and resident, and
 * all run if none is named. Every load must give the rows that the CPU gave. */
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/tape.h"
#include "bench/gpu.h"

enum {
    RUNS = 7,
    PIECE = 8 << 20,
    MOST_READERS = 64
};

static struct {
    struct bench_gpu gpu;
    cl_mem on_device;
    uint8_t *pinned;
    const char *path;
    int fd;
    size_t size;
    csvjet_options *options;
    uint64_t rows;
    struct text stats; /* of the last load, if the options ask */
    atomic_size_t next_piece, next_reader;
} bench;

static void set_up_gpu(csvjet_context *context)
{
    cl_int status;
    bench.gpu = open_first_gpu(context);
    bench.pinned = pin_memory(bench.gpu, bench.size + PIECE);
    bench.on_device =
        bench.gpu.cl->CreateBuffer(bench.gpu.context, CL_MEM_READ_WRITE, bench.size, NULL, &status);
    require_cl(status);
}

/* Each thread reuses one piece of pinned memory, as a lane does. */
static void *read_pieces(void *unused)
{
    uint8_t *own = bench.pinned + atomic_fetch_add(&bench.next_reader, 1) * PIECE %
                                      (bench.size / PIECE * PIECE + PIECE);
    for (size_t at; (at = atomic_fetch_add(&bench.next_piece, PIECE)) < bench.size;)
        require(pread(bench.fd, own, PIECE, (off_t)at) > 0
                    ? 0
                    : fail_usage(&error, "cannot read the file"));
    return unused;
}

static double time_pread(void)
{
    pthread_t threads[MOST_READERS];
    size_t count = MIN((size_t)sysconf(_SC_NPROCESSORS_ONLN), MOST_READERS);
    bench.next_piece = bench.next_reader = 0;
    double start = now_ms();
    for (size_t i = 0; i < count; i++)
        require(pthread_create(&threads[i], NULL, read_pieces, NULL) ? fail_memory(&error) : 0);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return now_ms() - start;
}

static double time_upload(void)
{
    double start = now_ms();
    require_cl(bench.gpu.cl->EnqueueWriteBuffer(bench.gpu.queue, bench.on_device, CL_TRUE, 0,
                                                bench.size, bench.pinned, 0, NULL, NULL));
    return now_ms() - start;
}

static void check_rows(csvjet_reader *reader)
{
    const csvjet_report *report = csvjet_reader_report(reader);
    uint64_t rows = csvjet_report_count(report, CSVJET_ROWS_KEPT);
    bench.rows = bench.rows ? bench.rows : rows;
    require(rows == bench.rows ? 0 : fail(&error, CSVJET_ERROR_DEVICE, "the row counts differ"));
    const char *stats = csvjet_report_stats(report);
    bench.stats.size = 0;
    if (stats)
        csvjet_text_append(&bench.stats, stats, strlen(stats));
    csvjet_reader_close(reader);
}

static csvjet_reader *new_reader(void)
{
    csvjet_reader *reader;
    require(csvjet_reader_new(&reader, bench.options, &error));
    return reader;
}

/* Every batch is kept until the end. */
static double time_to_device(csvjet_reader *reader, double start)
{
    struct ArrowDeviceArrayStream stream;
    struct ArrowDeviceArray *batches = NULL;
    size_t count = 0, capacity = 0;
    require(csvjet_reader_device_stream(reader, &stream, &error));
    do {
        require(csvjet_grow(&batches, &capacity, count + 1, sizeof *batches) ? 0
                                                                             : fail_memory(&error));
        if (stream.get_next(&stream, &batches[count]))
            require(fail(&error, CSVJET_ERROR_DEVICE, "%s", stream.get_last_error(&stream)));
    } while (batches[count++].array.release);
    double time = now_ms() - start;
    for (size_t i = 0; i + 1 < count; i++)
        batches[i].array.release(&batches[i].array);
    free(batches);
    stream.release(&stream);
    check_rows(reader);
    return time;
}

static double time_file_to_device(void)
{
    double start = now_ms();
    csvjet_reader *reader = new_reader();
    require(csvjet_reader_add_path(reader, bench.path, &error));
    return time_to_device(reader, start);
}

static double time_pinned_to_device(void)
{
    double start = now_ms();
    csvjet_reader *reader = new_reader();
    require(csvjet_reader_add_pinned_memory(reader, bench.pinned, bench.size, "pinned", &error));
    return time_to_device(reader, start);
}

static double time_device_to_device(void)
{
    double start = now_ms();
    csvjet_reader *reader = new_reader();
    require(
        csvjet_reader_add_opencl_buffer(reader, bench.on_device, 0, bench.size, "device", &error));
    return time_to_device(reader, start);
}

static double time_file_to_stream(void)
{
    double start = now_ms();
    csvjet_reader *reader = new_reader();
    struct ArrowArray batch;
    require(csvjet_reader_add_path(reader, bench.path, &error));
    for (require(csvjet_reader_next(reader, &batch, &error)); batch.release;
         require(csvjet_reader_next(reader, &batch, &error)))
        batch.release(&batch);
    double time = now_ms() - start;
    check_rows(reader);
    return time;
}

static double time_file_to_table(void)
{
    double start = now_ms();
    csvjet_reader *reader = new_reader();
    struct ArrowArrayStream table;
    require(csvjet_reader_add_path(reader, bench.path, &error));
    require(csvjet_reader_table(reader, &table, &error));
    double time = now_ms() - start;
    table.release(&table);
    check_rows(reader);
    return time;
}

/* Prints and returns GB/s; `limit` is the rate to compare with, or 0. */
static double measure(const char *name, const char *backend, double (*run)(void), double limit)
{
    double times[RUNS];
    require(csvjet_options_set(bench.options, "backend", backend, &error));
    run();
    run();
    for (int i = 0; i < RUNS; i++)
        times[i] = run();
    double rate = (double)bench.size / median(times, RUNS) / 1e6;
    printf("%-36s %-7s %6.1f GB/s", name, backend ? backend : "", rate);
    printf(limit ? "  %3.0f%%\n" : "\n", limit ? 100 * rate / limit : 0);
    fputs(text_string(&bench.stats), stdout);
    csvjet_text_free(&bench.stats);
    fflush(stdout);
    return rate;
}

static void measure_on_host(const char *name, double (*run)(void))
{
    static const char *const backends[] = {"cpu", "opencl", "auto"};
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        measure(name, backends[i], run, 0);
}

static void fill_pinned(void)
{
    size_t count;
    require(csvjet_read_at(bench.fd, 0, bench.pinned, bench.size, &count)
                ? fail_usage(&error, "cannot read the file")
                : 0);
}

static void measure_path(const char *path)
{
    if (strcmp(path, "stream") == 0) {
        measure_on_host("page cache to a stream on the host", time_file_to_stream);
    } else if (strcmp(path, "table") == 0) {
        measure_on_host("page cache to a table on the host", time_file_to_table);
    } else if (strcmp(path, "file") == 0) {
        double limit = measure("parallel pread", NULL, time_pread, 0);
        measure("page cache to device columns", "auto", time_file_to_device, limit);
    } else if (strcmp(path, "pinned") == 0) {
        fill_pinned();
        double limit = measure("the link, from pinned memory", NULL, time_upload, 0);
        measure("pinned memory to device columns", "auto", time_pinned_to_device, limit);
    } else {
        require(strcmp(path, "resident") ? fail_usage(&error, "no such path") : 0);
        fill_pinned();
        time_upload();
        measure("device buffer to device columns", "auto", time_device_to_device, 0);
    }
}

int main(int argc, char **argv)
{
    static const char *const paths[] = {"stream", "table", "file", "pinned", "resident"};
    struct stat status;
    bench.path = argv[argc > 1];
    bench.fd = open(bench.path, O_RDONLY);
    if (argc < 3 || fstat(bench.fd, &status) != 0) {
        fputs("usage: link FILE JOB [KEY=VALUE | PATH]...\n", stderr);
        return 2;
    }
    bench.size = (size_t)status.st_size;
    csvjet_context *context = csvjet_context_new();
    bench.options = csvjet_options_new();
    csvjet_options_set_context(bench.options, context);
    require(csvjet_options_read_job(bench.options, argv[2], &error));
    set_up_gpu(context);
    printf("%s, %zu bytes, median of %d\n%s\n%s\n", bench.path, bench.size, RUNS,
           csvjet_context_device(context, 0), csvjet_context_device(context, 1));

    require(csvjet_options_set(bench.options, "backend", "cpu", &error));
    time_file_to_stream();
    bool names_a_path = false;
    for (int i = 3; i < argc; i++) {
        const char *word = strsep(&argv[i], "=");
        if (argv[i]) {
            printf("%s = %s\n", word, argv[i]);
            require(csvjet_options_set(bench.options, word, *argv[i] ? argv[i] : NULL, &error));
        } else {
            measure_path(word);
            names_a_path = true;
        }
    }
    for (size_t i = 0; !names_a_path && i < COUNT_OF(paths); i++)
        measure_path(paths[i]);
    csvjet_options_free(bench.options);
    csvjet_context_free(context);
    return 0;
}
