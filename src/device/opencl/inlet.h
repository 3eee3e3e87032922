/* A way onto a device for text that nobody has cut. Threads fill packets, which are pinned buffers
 * on the host. Packets go up into segments, which are larger buffers on the device, and workers
 * take their chunks from those. */
#ifndef CSVJET_DEVICE_OPENCL_INLET_H
#define CSVJET_DEVICE_OPENCL_INLET_H

#include "device/device.h"

struct inlet;

struct inlet_shape {
    size_t segments, segment_size;
    size_t packets, packet_size;
};

/* On that worker's device. Free it even after a failure; that waits for any uploads. */
int csvjet_inlet_new(struct inlet **inlet, const struct worker *worker, struct inlet_shape shape,
                     csvjet_error *error);
void csvjet_inlet_free(struct inlet *inlet);

uint8_t *csvjet_inlet_packet(const struct inlet *inlet, size_t packet);

/* A place for text on the device. */
struct inlet_text {
    size_t segment, offset, size;
};

/* The first starts to upload a packet, and the second waits until that has arrived. Threads may
 * call them at once for different packets. */
int csvjet_inlet_send(struct inlet *inlet, size_t packet, struct inlet_text to,
                      csvjet_error *error);
int csvjet_inlet_await(struct inlet *inlet, size_t packet, csvjet_error *error);

enum {
    INLET_PARTS = 3
};

/* What a worker takes at a time. */
struct inlet_portion {
    struct inlet_text parts[INLET_PARTS]; /* the later ones may be empty */
    size_t kept; /* the bytes of earlier portions that these follow, if no record ended there */
    bool ends_input;
};

static inline size_t size_of_portion(const struct inlet_portion *portion)
{
    size_t size = portion->kept;
    for (size_t i = 0; i < INLET_PARTS; i++)
        size += portion->parts[i].size;
    return size;
}

/* As a worker's `take_records`. Sets `*size` to the end of the last whole record, or to 0. */
int csvjet_inlet_take_records(const struct inlet *inlet, struct worker *worker,
                              const struct grammar *grammar, const struct inlet_portion *portion,
                              size_t *size, csvjet_error *error);

#endif
