/* A stand-in for libOpenCL.so.1. It passes calls on to the real loader, presents every device as a
 * GPU with memory of its own, counts some calls, and fails them on demand. */
#ifndef MOCK_MOCK_H
#define MOCK_MOCK_H

#include <stdatomic.h>
#include <stdbool.h>

enum mock_call {
    MOCK_BUFFER,
    MOCK_LAUNCH,
    MOCK_READ,
    MOCK_WRITE,
    MOCK_SUB_BUFFER,
    MOCK_SOURCE_BUILD,
    MOCK_CALL_COUNT
};

/* The library exports one, by this name. */
#define MOCK_SYMBOL "mock_opencl"
struct mock {
    void *real_loader; /* from dlopen; set it before looking up any function */
    atomic_uint calls[MOCK_CALL_COUNT];
    atomic_uint failing[MOCK_CALL_COUNT]; /* the call that fails, from 1; 0 for none */
    atomic_bool keeps_failing;            /* so do all after it */
    atomic_uint failures;
};

#endif
