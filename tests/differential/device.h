/* The test as a caller with OpenCL of its own: on a GPU if there is one, else on the first device.
 * The loader is opened on first need, so the test also runs where there is none. */
#ifndef DIFFERENTIAL_DEVICE_H
#define DIFFERENTIAL_DEVICE_H

#include "support.h"

#include <csvjet.h>

/* Takes a handle from dlopen, so that the test's own calls can go round a mock. */
void device_use_loader(void *library);

/* Opens the device, once, and returns a new context that has been lent it. The rest, but for
 * device_read, needs this first. */
csvjet_context *device_borrower(void);
void device_close(void);
int device_lend_to(csvjet_context *context, csvjet_error *error);

struct device_memory {
    void *buffer; /* a cl_mem */
    char *pinned; /* where it is mapped, if it is pinned */
};

/* The bytes start at `offset`, between others that would change the table if they were read. */
struct device_memory device_copy(struct slice bytes, size_t offset, bool is_pinned);
void device_free(struct device_memory memory);

/* A whole cl_mem of any context, in scratch memory. Without data if OpenCL refuses it. */
struct slice device_read(const void *buffer);

#endif
