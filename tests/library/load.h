/* One load through the public interface, and all that it gave. */
#ifndef LIBRARY_LOAD_H
#define LIBRARY_LOAD_H

#include "fixture.h"

enum {
    MOST_INPUTS = 3
};

/* Bits, so that an example can list the ways that it holds for. */
enum way {
    TABLE_FROM_MEMORY = 1,
    TABLE_FROM_FILE = 2,
    TABLE_FROM_PIPE = 4,
    STREAM_FROM_MEMORY = 8,
    STREAM_FROM_FILE = 16,
    STREAM_FROM_PIPE = 32,
    DEVICE_STREAM_FROM_FILE = 64,
    /* From an OpenCL buffer, which needs options with the borrowing context. */
    DEVICE_STREAM_FROM_BUFFER = 128,
    TABLE_FROM_BUFFER = 256
};
#define TABLES (TABLE_FROM_MEMORY | TABLE_FROM_FILE | TABLE_FROM_PIPE | TABLE_FROM_BUFFER)
#define DEVICE_STREAMS (DEVICE_STREAM_FROM_FILE | DEVICE_STREAM_FROM_BUFFER)
#define FROM_BUFFERS (DEVICE_STREAM_FROM_BUFFER | TABLE_FROM_BUFFER)
#define ON_DEVICE (DEVICE_STREAMS | FROM_BUFFERS)
#define FROM_FILES (TABLE_FROM_FILE | STREAM_FROM_FILE | DEVICE_STREAM_FROM_FILE)
#define FROM_PIPES (TABLE_FROM_PIPE | STREAM_FROM_PIPE)

struct load {
    csvjet_error error; /* its code is 0 after a success */
    const char *malformed, *stats;
    struct table rows, rejects;
    const char **notices;
    size_t notice_count;
    uint64_t counts[CSVJET_BYTES_ON_OPENCL + 1];
};

/* The inputs are named a.csv, b.csv and c.csv, and end at the first without data. */
struct load load_inputs(const struct slice inputs[MOST_INPUTS], const csvjet_options *options,
                        enum way way);
/* With settings as for options_with. */
struct load load_input(struct slice input, const char *settings, enum way way);

#endif
