/* A way onto a device for text that nobody has cut: a few buffers there, called segments, which
 * many threads fill side by side, and from which workers take their chunks. */
#ifndef CSVJET_DEVICE_OPENCL_INLET_H
#define CSVJET_DEVICE_OPENCL_INLET_H

#include "device/device.h"

struct inlet;

struct inlet_shape {
    size_t segments, segment_size;
    size_t senders, piece_size; /* each sending thread has pinned memory for two pieces */
};

/* On that worker's device. Free it even after a failure, once every sender has settled. */
int csvjet_inlet_new(struct inlet **inlet, const struct worker *worker, struct inlet_shape shape,
                     csvjet_error *error);
void csvjet_inlet_free(struct inlet *inlet);

/* Where the sender must put its next piece. */
int csvjet_inlet_room(struct inlet *inlet, size_t sender, uint8_t **room, csvjet_error *error);

/* Starts to upload that piece. When it returns, the sender's previous piece has arrived. */
int csvjet_inlet_send(struct inlet *inlet, size_t sender, size_t segment, size_t offset,
                      size_t size, csvjet_error *error);

/* Waits until the sender's last piece has arrived. */
int csvjet_inlet_settle(struct inlet *inlet, size_t sender, csvjet_error *error);

/* Some text that has arrived. */
struct inlet_text {
    size_t segment, offset, size;
};

/* As a worker's `take_records`, for the text of both `parts`. The second may be empty. Sets `*size`
 * to the end of the last whole record. */
int csvjet_inlet_take_records(const struct inlet *inlet, struct worker *worker,
                              const struct grammar *grammar, const struct inlet_text parts[2],
                              size_t *size, csvjet_error *error);

#endif
