/* A stand-in for libOpenCL.so.1. It passes calls on to the real loader, presents every device as a
 * GPU with memory of its own, imports the mock CUDA's memory, counts some calls, and fails them on
 * demand. */
#ifndef MOCK_MOCK_H
#define MOCK_MOCK_H

#include <stdatomic.h>
#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

enum mock_call {
    MOCK_BUFFER,
    MOCK_LAUNCH,
    MOCK_READ,
    MOCK_WRITE,
    MOCK_SUB_BUFFER,
    MOCK_SOURCE_BUILD,
    MOCK_IMPORT,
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
    atomic_size_t read_bytes;
    atomic_int imports, acquired; /* buffers from descriptors that are alive, and OpenCL's to use */
};

/* Every OpenCL device claims this UUID, and so does CUDA's device 0. */
#define MOCK_UUID "a mock GPU's id"

/* A stand-in for libcuda.so.1, whose device memory is shared memory on the host. It has a device 1
 * too, which OpenCL does not know, and refuses the calls that the real one documents as invalid. */
#define MOCK_CUDA_SYMBOL "mock_cuda"
struct mock_cuda {
    atomic_uint calls, failing; /* of those that make something; the one that fails, from 1 */
    atomic_int handles, reservations, mappings, pushes; /* that have not been undone */
    atomic_uint misuses, waits;
};

#endif
