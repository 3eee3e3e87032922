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

uint8_t *csvjet_inlet_packet(const struct inlet *inlet, size_t packet)
{
    return NULL;
}

int csvjet_inlet_send(struct inlet *inlet, size_t packet, struct inlet_text to, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_inlet_await(struct inlet *inlet, size_t packet, csvjet_error *error)
{
    return refuse(error);
}

int csvjet_inlet_take_records(const struct inlet *inlet, struct worker *worker,
                              const struct grammar *grammar, const struct inlet_portion *portion,
                              size_t *size, csvjet_error *error)
{
    return refuse(error);
}
