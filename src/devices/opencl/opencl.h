/* OpenCL devices, as the scheduler sees them. Nothing touches OpenCL until a call here needs it. */
#ifndef CSVJET_DEVICES_OPENCL_H
#define CSVJET_DEVICES_OPENCL_H

#include "devices/device.h"

/* The devices of one context. All these calls are thread-safe. */
struct opencl;

struct opencl *csvjet_opencl_new(struct pool *pool);

/* Every worker must have been released. */
void csvjet_opencl_free(struct opencl *opencl);

/* A line about device `index`, or for index 0 the reason that there is none; NULL past the last. */
const char *csvjet_opencl_describe(struct opencl *opencl, size_t index);

struct device_choice {
    uint64_t allowed; /* a bit for each device number; 0 for every GPU, or else the first device */
    bool gpus_only;
};

/* Whether a device that `choice` allows is ready, so that using it costs no start-up. */
bool csvjet_opencl_is_open(struct opencl *opencl, struct device_choice choice);

/* A worker for chunks of about `chunk_size` bytes. Lanes are spread over the chosen devices, which
 * are opened on first use. */
int csvjet_opencl_worker(struct opencl *opencl, struct device_choice choice, size_t lane,
                         size_t chunk_size, struct worker **worker, csvjet_error *error);

#endif
