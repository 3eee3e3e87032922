/* The places that a reader can take its input from. */
#ifndef DIFFERENTIAL_FEED_H
#define DIFFERENTIAL_FEED_H

#include <pthread.h>

#include "device.h"

enum source {
    SOURCE_HEAP,
    SOURCE_AFTER_GUARD,
    SOURCE_BEFORE_GUARD,
    SOURCE_PIPE,
    SOURCE_FILE,
    /* These need device_borrower, and the last needs its context. */
    SOURCE_PINNED,
    SOURCE_OPENCL_BUFFER
};

struct supply {
    enum source source;
    bool passes_as_pinned; /* ordinary memory goes to csvjet_reader_add_pinned_memory */
    size_t write_size;     /* of each write to a pipe or file */
    size_t offset;         /* in pinned memory or an OpenCL buffer */
};

struct feed {
    struct slice input;
    struct supply supply;
    int read_fd, write_fd;
    pthread_t writer;
    char *memory, *mapped;
    size_t mapped_size;
    struct device_memory on_device;
};

/* Adds the input to the reader. Whatever that returns, stop the feed once the reader is closed. */
int feed_start(struct feed *feed, struct slice input, struct supply supply, csvjet_reader *reader,
               csvjet_error *error);
void feed_stop(struct feed *feed);

const char *temporary_folder(void);

#endif
