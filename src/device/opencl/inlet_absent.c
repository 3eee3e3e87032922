/* Stands in for inlet.c in a build without OpenCL, where there is no worker to make an inlet for.
 */
#include "device/opencl/inlet.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int refuse(csvjet_error *error)
{
    return fail(error, CSVJET_ERROR_DEVICE, "this csvjet was built with --without-opencl");
}

int csvjet_inlet_new(struct inlet **inlet, const struct worker *worker, struct inlet_shape shape,
                     csvjet_error *error)
{
    return refuse(error);
}

void csvjet_inlet_free(struct inlet *inlet)
{
}

int csvjet_inlet_room(struct inlet *inlet, size_t sender, uint8_t **room, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_inlet_send(struct inlet *inlet, size_t sender, size_t segment, size_t offset,
                      size_t size, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_inlet_settle(struct inlet *inlet, size_t sender, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_inlet_take_records(const struct inlet *inlet, struct worker *worker,
                              const struct grammar *grammar, const struct inlet_text parts[2],
                              size_t *size, csvjet_error *error)
{
    return refuse(error);
}
