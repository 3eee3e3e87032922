#ifndef SORT_OPENCL_H
#define SORT_OPENCL_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "csvjet.h"

/* As CSVJET_OPENCL says, or else if there is a device. */
static inline bool tests_opencl(csvjet_context *context)
{
    const char *wanted = getenv("CSVJET_OPENCL");
    return wanted && *wanted ? strcmp(wanted, "no") != 0
                             : !strstr(csvjet_context_device(context, 1), "opencl: none");
}

#endif
