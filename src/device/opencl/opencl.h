/* OpenCL devices, as a load sees them. Nothing touches OpenCL until a call here needs it. */
#ifndef CSVJET_DEVICE_OPENCL_OPENCL_H
#define CSVJET_DEVICE_OPENCL_OPENCL_H

#include "device/device.h"

/* The devices of one context. All these calls are thread-safe. */
struct opencl;

struct opencl *csvjet_opencl_new(struct pool *pool);

/* Add and drop a reference. Batches in a device's memory hold one, so that they can outlive the
 * context. Every worker must have been released before the last reference is dropped. */
void csvjet_opencl_share(struct opencl *opencl);
void csvjet_opencl_free(struct opencl *opencl);

/* Makes the caller's cl_device_id, in its cl_context, the only device. */
int csvjet_opencl_adopt(struct opencl *opencl, void *context, void *device, csvjet_error *error);

/* Checks that a range of a caller's cl_mem can be read. */
int csvjet_opencl_check_buffer(struct opencl *opencl, void *buffer, uint64_t offset, uint64_t size,
                               csvjet_error *error);
int csvjet_opencl_read_buffer(void *opencl, void *buffer, uint64_t offset, void *out, size_t size,
                              csvjet_error *error);

/* A line about device `index`, or for index 0 the reason that there is none; NULL past the last. */
const char *csvjet_opencl_describe(struct opencl *opencl, size_t index);

struct device_choice {
    /* A bit for each device number. 0 means every GPU, or the first device if there is no GPU. */
    uint64_t allowed;
    bool gpus_only;
    bool only_one; /* use only the first of the chosen devices */
};

bool csvjet_opencl_has_device(struct opencl *opencl, struct device_choice choice);

/* Whether a device that `choice` allows is ready, so that using it costs no start-up. */
bool csvjet_opencl_is_open(struct opencl *opencl, struct device_choice choice);

/* Whether lanes would be spread over several devices. */
bool csvjet_opencl_has_several(struct opencl *opencl, struct device_choice choice);

/* A worker for chunks of about `chunk_size` bytes. Lanes are spread over the chosen devices, which
 * are opened on first use. */
int csvjet_opencl_worker(struct opencl *opencl, struct device_choice choice, size_t lane,
                         size_t chunk_size, struct worker **worker, csvjet_error *error);

/* The most text that a worker should be given at once, and the most rows that it can take in `size`
 * bytes, so that every buffer fits its device. Under `may_refuse`, it refuses a chunk with more
 * rows. */
size_t csvjet_opencl_most_text(const struct worker *worker);
size_t csvjet_opencl_most_rows(const struct worker *worker, const struct parse_plan *plan,
                               size_t size);

/* The next three are not in a build without OpenCL. */
struct gpu;
struct loan;

/* The usable device with these 16 bytes for its UUID, or NULL. Fails if there are no devices. */
int csvjet_opencl_find(struct opencl *opencl, const void *uuid, struct gpu **gpu,
                       csvjet_error *error);

/* Frees the device memory that is kept for later batches, beyond `kept` bytes. */
void csvjet_gpu_trim_spares(struct gpu *gpu, size_t kept);
void csvjet_gpu_free_loans(struct loan *list);

/* Exports the batch that the worker has just parsed TO_DEVICE, as an Arrow array whose buffers are
 * each a struct device_span. csvjet_batch_is_final must be true of the plan. */
int csvjet_opencl_export(struct worker *worker, const struct parse_plan *plan,
                         struct parsed *parsed, struct ArrowArray *array, csvjet_error *error);

/* The same for a batch of any plan that was parsed TO_NOWHERE. The device adds its defaults and the
 * columns that the input lacks. Only what it cannot make, such as string views, goes by way of the
 * host. */
int csvjet_opencl_export_completed(struct worker *worker, const struct parse_plan *plan,
                                   struct parsed *parsed, struct ArrowArray *array,
                                   csvjet_error *error);

/* The bytes that the columns of an exported batch use. */
uint64_t csvjet_opencl_batch_size(const struct ArrowArray *batch);

/* Whether each buffer of an array on the host fits the largest that the device allows. */
bool csvjet_opencl_can_hold(const struct worker *worker, const struct parse_plan *plan,
                            const struct ArrowArray *array);

/* Replaces an array on the host with a copy on the device. After a failure the array is released.
 */
int csvjet_opencl_upload(struct worker *worker, const struct parse_plan *plan,
                         struct ArrowArray *array, csvjet_error *error);

/* Replaces each span of a batch on the device with a cl_mem, as users expect. After a failure the
 * array is released. */
int csvjet_opencl_publish(struct ArrowArray *array, csvjet_error *error);

#endif
