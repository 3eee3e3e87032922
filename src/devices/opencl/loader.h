/* The OpenCL loader, opened on first need, so that one binary runs with any OpenCL stack or none.
 */
#ifndef CSVJET_DEVICES_OPENCL_LOADER_H
#define CSVJET_DEVICES_OPENCL_LOADER_H

#include "config.h"

#define CL_TARGET_OPENCL_VERSION 120
#ifdef HAVE_CL_CL_H
#include <CL/cl.h>
#else
#include <OpenCL/cl.h>
#endif

#include "base/error.h"

#define OPENCL_FUNCTIONS(X)                                                                        \
    X(GetPlatformIDs)                                                                              \
    X(GetPlatformInfo)                                                                             \
    X(GetDeviceIDs)                                                                                \
    X(GetDeviceInfo)                                                                               \
    X(CreateContext)                                                                               \
    X(RetainContext)                                                                               \
    X(CreateProgramWithBinary)                                                                     \
    X(GetProgramInfo)                                                                              \
    X(CreateSubBuffer)                                                                             \
    X(GetMemObjectInfo)                                                                            \
    X(EnqueueCopyBuffer)                                                                           \
    X(ReleaseContext)                                                                              \
    X(CreateCommandQueue)                                                                          \
    X(ReleaseCommandQueue)                                                                         \
    X(CreateProgramWithSource)                                                                     \
    X(BuildProgram)                                                                                \
    X(GetProgramBuildInfo)                                                                         \
    X(RetainProgram)                                                                               \
    X(ReleaseProgram)                                                                              \
    X(CreateKernel)                                                                                \
    X(SetKernelArg)                                                                                \
    X(ReleaseKernel)                                                                               \
    X(CreateBuffer)                                                                                \
    X(ReleaseMemObject)                                                                            \
    X(EnqueueMapBuffer)                                                                            \
    X(EnqueueUnmapMemObject)                                                                       \
    X(EnqueueWriteBuffer)                                                                          \
    X(EnqueueReadBuffer)                                                                           \
    X(EnqueueFillBuffer)                                                                           \
    X(EnqueueNDRangeKernel)                                                                        \
    X(ReleaseEvent)                                                                                \
    X(WaitForEvents)                                                                               \
    X(Flush)                                                                                       \
    X(Finish)

struct cl_api {
#define DECLARE_FUNCTION(name)                                                                     \
    __typeof__(cl##name) *name; /* NOLINT(bugprone-macro-parentheses)                              \
                                 */
    OPENCL_FUNCTIONS(DECLARE_FUNCTION)
#undef DECLARE_FUNCTION
};

/* NULL, with the reason in `why`, if there is no loader or if it cannot be used in this process. */
const struct cl_api *csvjet_cl_load(const char **why);

/* Whether this is a child of a process that had used OpenCL. Any call into it would hang. */
bool csvjet_cl_is_forked(void);

/* Fills in the error for a failed call, and returns its code. */
int csvjet_cl_fail(csvjet_error *error, const char *device, const char *doing, cl_int status);

#endif
