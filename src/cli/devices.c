#include <stdio.h>

#include "cli/message.h"

static enum status run(struct request *request)
{
    (void)request;
    csvjet_context *context = csvjet_context_new();
    if (!context)
        return out_of_memory();

    const char *line;
    for (size_t i = 0; (line = csvjet_context_device(context, i)); i++)
        puts(line);
    csvjet_context_free(context);
    return STATUS_OK;
}

const struct command command_devices = {
    .name = "devices",
    .summary = "List the CPU and each OpenCL device, or why there is none.",
    .description = "The other commands choose among them with --backend, --devices and --isa.",
    .run = run,
};
