/* Times statements on the GPU with and without overlapped transfers, for bench/tpch.py.
 *
 *     overlap RUNS NAME=FILE... -- [SQL]...
 *
 * The files are first read into pinned memory, so that reading is no part of any time. One lane
 * then uploads a chunk, runs its kernels and fetches the results, strictly in turn. With more, one
 * lane's upload runs during another's kernels. It prints lines of JSON: the link's rate in bytes a
 * second, and then for each statement the median seconds by the count of lanes. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/crew.h"
#include "bench/gpu.h"

enum {
    MOST_RUNS = 99,
    MOST_FILES = 16,
    READ_BYTES = 16 << 20,
    LINK_BYTES = 256 << 20
};

struct pinned_file {
    const char *name;
    uint8_t *text;
    size_t size;
    int descriptor;
};

static void read_part(void *state, size_t part)
{
    const struct pinned_file *file = state;
    const size_t start = part * READ_BYTES, size = MIN(file->size - start, READ_BYTES);
    if (pread(file->descriptor, file->text + start, size, (off_t)start) != (ssize_t)size) {
        fprintf(stderr, "%s: cannot read it\n", file->name);
        _exit(1);
    }
}

static struct pinned_file read_pinned(struct bench_gpu gpu, char *argument)
{
    struct pinned_file file = {.name = strsep(&argument, "=")};
    struct stat status = {0};
    struct crew crew;
    file.descriptor = argument ? open(argument, O_RDONLY) : -1;
    require(file.descriptor >= 0 && fstat(file.descriptor, &status) == 0
                ? 0
                : fail_usage(&error, "%s: expected NAME=FILE, of a file that exists", file.name));
    file.size = (size_t)status.st_size;
    file.text = pin_memory(gpu, file.size + 1);
    csvjet_crew_init(&crew, 0, NULL, NULL);
    require(csvjet_crew_for_each(&crew, (file.size + READ_BYTES - 1) / READ_BYTES, read_part, &file,
                                 &error));
    csvjet_crew_stop(&crew);
    close(file.descriptor);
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

static void time_lanes(csvjet_options *options, const struct pinned_file *files, size_t file_count,
                       size_t runs)
{
    static const char *const lanes[] = {"1", "3"};
    for (size_t i = 0; i < COUNT_OF(lanes); i++) {
        double times[MOST_RUNS];
        require(csvjet_options_set(options, "threads", lanes[i], &error));
        time_query(options, files, file_count); /* builds the kernels, and makes the buffers */
        for (size_t run = 0; run < runs; run++)
            times[run] = time_query(options, files, file_count);
        printf("%s\"%s\": %.6f", i ? ", " : "{", lanes[i], median(times, runs) / 1e3);
    }
    puts("}");
}

int main(int argc, char **argv)
{
    const size_t runs = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    size_t file_count = 0;
    while (runs && argv[2 + file_count] && strcmp(argv[2 + file_count], "--") != 0)
        file_count++;
    if (!runs || runs > MOST_RUNS || file_count > MOST_FILES || !argv[2 + file_count]) {
        fputs("usage: overlap RUNS NAME=FILE... -- [SQL]...\n", stderr);
        return 2;
    }
    csvjet_context *context = csvjet_context_new();
    csvjet_options *options = csvjet_options_new();
    csvjet_options_set_context(options, context);
    require(csvjet_options_set(options, "backend", "opencl", &error));
    const struct bench_gpu gpu = open_first_gpu(context);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%.0f\n", link_rate(gpu));
    struct pinned_file files[MOST_FILES];
    for (size_t i = 0; i < file_count; i++)
        files[i] = read_pinned(gpu, argv[2 + i]);
    for (char **sql = argv + 3 + file_count; *sql; sql++) {
        require(csvjet_options_set(options, "sql", *sql, &error));
        time_lanes(options, files, file_count, runs);
    }
    csvjet_options_free(options);
    csvjet_context_free(context);
    return 0;
}
