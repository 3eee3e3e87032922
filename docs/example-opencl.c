/* Streams a file to an OpenCL device, and sums an int64 column there with a kernel of its own.
 *
 *   cc example-opencl.c $(pkg-config --cflags --libs csvjet) -lOpenCL -o example-opencl
 *   ./example-opencl sample.csv quantity */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <csvjet.h>

enum {
    WORK_ITEMS = 16384,
    MOST_PLATFORMS = 16
};

/* Each work item keeps a sum and a count of its own, from batch to batch. */
static const char *source =
    "kernel void add(global const uchar *validity, global const long *values, long rows,\n"
    "                global long2 *totals) {\n"
    "    long2 total = totals[get_global_id(0)];\n"
    "    for (long row = get_global_id(0); row < rows; row += get_global_size(0))\n"
    "        if ((validity[row / 8] >> (row % 8)) & 1)\n"
    "            total += (long2)(values[row], 1);\n"
    "    totals[get_global_id(0)] = total;\n"
    "}\n";

static _Noreturn void quit(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void check(cl_int status)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "OpenCL error %d\n", (int)status);
    exit(1);
}

static cl_device_id find_device(void)
{
    const cl_device_type preferred[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (size_t type = 0; type < 2; type++)
        for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
            if (clGetDeviceIDs(platforms[i], preferred[type], 1, &device, NULL) == CL_SUCCESS)
                return device;
    quit("no OpenCL device");
}

static cl_kernel build_kernel(cl_context opencl, cl_device_id device)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(opencl, 1, &source, NULL, &status);
    check(status);
    check(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "add", &status);
    check(status);
    clReleaseProgram(program);
    return kernel;
}

/* One column of the file, in buffers of the caller's context. */
static void open_column(struct ArrowDeviceArrayStream *stream, const char *path, const char *column,
                        cl_context opencl, cl_device_id device)
{
    csvjet_context *context = csvjet_context_new();
    csvjet_options *options = csvjet_options_new();
    csvjet_reader *reader = NULL;
    csvjet_error error;
    if (!context || !options)
        quit("out of memory");
    csvjet_options_set_context(options, context);
    if (csvjet_context_use_opencl(context, opencl, device, &error) != 0 ||
        csvjet_options_set(options, "columns", column, &error) != 0 ||
        csvjet_reader_open(&reader, path, options, &error) != 0 ||
        csvjet_reader_device_stream(reader, stream, &error) != 0)
        quit(error.message);
    /* The stream keeps what it needs of these. */
    csvjet_reader_close(reader);
    csvjet_options_free(options);
    csvjet_context_free(context);

    struct ArrowSchema schema;
    if (stream->get_schema(stream, &schema) != 0)
        quit(stream->get_last_error(stream));
    if (strcmp(schema.children[0]->format, "l") != 0)
        quit("the column is not int64");
    schema.release(&schema);
}

static void add_batches(struct ArrowDeviceArrayStream *stream, cl_command_queue queue,
                        cl_kernel kernel)
{
    const size_t work_items = WORK_ITEMS;
    for (;;) {
        struct ArrowDeviceArray batch;
        if (stream->get_next(stream, &batch) != 0)
            quit(stream->get_last_error(stream));
        if (!batch.array.release)
            return;
        const struct ArrowArray *column = batch.array.children[0];
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &column->buffers[0]));
        check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &column->buffers[1]));
        check(clSetKernelArg(kernel, 2, sizeof(cl_long), &column->length));
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &work_items, NULL, 0, NULL, NULL));
        check(clFinish(queue)); /* csvjet reuses the memory of a released batch */
        batch.array.release(&batch.array);
    }
}

int main(int argc, char **argv)
{
    if (argc != 1 && argc != 3) {
        fputs("usage: example-opencl [FILE COLUMN]\n", stderr);
        return 2;
    }
    const char *path = argc == 3 ? argv[1] : "sample.csv";
    const char *column = argc == 3 ? argv[2] : "quantity";

    static cl_long totals[WORK_ITEMS][2];
    cl_int status;
    cl_device_id device = find_device();
    cl_context opencl = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    cl_command_queue queue = clCreateCommandQueue(opencl, device, 0, &status);
    check(status);
    cl_mem on_device = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, sizeof totals, totals, &status);
    check(status);
    cl_kernel kernel = build_kernel(opencl, device);
    check(clSetKernelArg(kernel, 3, sizeof(cl_mem), &on_device));

    struct ArrowDeviceArrayStream stream;
    open_column(&stream, path, column, opencl, device);
    add_batches(&stream, queue, kernel);
    stream.release(&stream);

    uint64_t sum = 0, count = 0; /* unsigned, so that an overflow wraps */
    check(clEnqueueReadBuffer(queue, on_device, CL_TRUE, 0, sizeof totals, totals, 0, NULL, NULL));
    for (size_t i = 0; i < WORK_ITEMS; i++) {
        sum += (uint64_t)totals[i][0];
        count += (uint64_t)totals[i][1];
    }
    printf("%s: %" PRIu64 " values, sum %" PRId64 "\n", column, count, (int64_t)sum);

    clReleaseKernel(kernel);
    clReleaseMemObject(on_device);
    clReleaseCommandQueue(queue);
    clReleaseContext(opencl);
    return 0;
}
