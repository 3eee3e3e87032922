/* Times a statement on the GPU with and without overlapped transfers, for bench/tpch.py.
 *
 *     overlap RUNS SQL NAME=FILE...
 *
 * The files are first read into pinned memory, so that reading is no part of any time. One lane
 * then uploads a chunk, runs its kernels and fetches the results, strictly in turn. With more, one
 * lane's upload runs during another's kernels. It prints JSON: the median seconds for each count of
 * lanes, and the link's rate in bytes a second. */
#include <string.h>
#include <sys/stat.h>

#include "bench/gpu.h"

enum {
    MOST_RUNS = 99,
    MOST_FILES = 16,
    LINK_BYTES = 256 << 20
};

struct pinned_file {
    const char *name;
    uint8_t *text;
    size_t size;
};

static struct pinned_file read_pinned(struct bench_gpu gpu, char *argument)
{
    struct pinned_file file = {.name = strsep(&argument, "=")};
    FILE *stream = argument ? fopen(argument, "rb") : NULL;
    struct stat status;
    require(stream && fstat(fileno(stream), &status) == 0
                ? 0
                : fail_usage(&error, "%s: expected NAME=FILE, of a file that exists", file.name));
    file.size = (size_t)status.st_size;
    file.text = pin_memory(gpu, file.size + 1);
    require(fread(file.text, 1, file.size, stream) == file.size
                ? 0
                : fail_usage(&error, "%s: cannot read it", argument));
    fclose(stream);
    return file;
}

static double time_query(const csvjet_options *options, const struct pinned_file *files,
                         size_t file_count)
{
    const double start = now_ms();
    csvjet_reader *reader, *table;
    struct ArrowArrayStream result;
    require(csvjet_reader_new(&reader, options, &error));
    for (const struct pinned_file *file = files; file < files + file_count; file++) {
        require(csvjet_reader_add_table(reader, file->name, NULL, NULL, &table, &error));
        require(csvjet_reader_add_pinned_memory(table, file->text, file->size, file->name, &error));
    }
    require(csvjet_reader_table(reader, &result, &error));
    csvjet_reader_close(reader);
    result.release(&result);
    return now_ms() - start;
}

static double link_rate(struct bench_gpu gpu)
{
    cl_int status;
    const uint8_t *text = pin_memory(gpu, LINK_BYTES);
    cl_mem buffer = gpu.cl->CreateBuffer(gpu.context, CL_MEM_READ_WRITE, LINK_BYTES, NULL, &status);
    require_cl(status);
    double times[7];
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        const double start = now_ms();
        require_cl(gpu.cl->EnqueueWriteBuffer(gpu.queue, buffer, CL_TRUE, 0, LINK_BYTES, text, 0,
                                              NULL, NULL));
        times[i] = now_ms() - start;
    }
    gpu.cl->ReleaseMemObject(buffer);
    return LINK_BYTES / median(times, COUNT_OF(times)) * 1e3;
}

int main(int argc, char **argv)
{
    static const char *const lanes[] = {"1", "2", "4"};
    const size_t runs = argc > 3 ? strtoul(argv[1], NULL, 10) : 0, file_count = (size_t)argc - 3;
    if (!runs || runs > MOST_RUNS || file_count > MOST_FILES) {
        fputs("usage: overlap RUNS SQL NAME=FILE...\n", stderr);
        return 2;
    }
    csvjet_context *context = csvjet_context_new();
    csvjet_options *options = csvjet_options_new();
    csvjet_options_set_context(options, context);
    require(csvjet_options_set(options, "sql", argv[2], &error));
    require(csvjet_options_set(options, "backend", "opencl", &error));
    const struct bench_gpu gpu = open_first_gpu(context);
    struct pinned_file files[MOST_FILES];
    for (size_t i = 0; i < file_count; i++)
        files[i] = read_pinned(gpu, argv[3 + i]);

    printf("{\"link\": %.0f, \"seconds\": {", link_rate(gpu));
    for (size_t i = 0; i < COUNT_OF(lanes); i++) {
        double times[MOST_RUNS];
        require(csvjet_options_set(options, "threads", lanes[i], &error));
        time_query(options, files, file_count); /* builds the kernels, and makes the buffers */
        for (size_t run = 0; run < runs; run++)
            times[run] = time_query(options, files, file_count);
        printf("%s\"%s\": %.6f", i ? ", " : "", lanes[i], median(times, runs) / 1e3);
    }
    puts("}}");
    csvjet_options_free(options);
    csvjet_context_free(context);
    return 0;
}
