/* device.h, for a build without OpenCL. */
#include "device.h"

static _Noreturn void refuse(void)
{
    give_up("this build has no OpenCL");
}

void device_use_loader(void *library)
{
    (void)library;
    refuse();
}

csvjet_context *device_borrower(void)
{
    refuse();
}

void device_close(void)
{
}

int device_lend_to(csvjet_context *context, csvjet_error *error)
{
    (void)context, (void)error;
    refuse();
}

struct device_memory device_copy(struct slice bytes, size_t offset, bool is_pinned)
{
    (void)bytes, (void)offset, (void)is_pinned;
    refuse();
}

void device_free(struct device_memory memory)
{
    (void)memory;
    refuse();
}

struct slice device_read(const void *buffer)
{
    (void)buffer;
    refuse();
}
