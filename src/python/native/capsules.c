#include <stdlib.h>

#include "python/native/native.h"

static PyObject *new_capsule(size_t size, const char *name, void (*destroy)(PyObject *))
{
    void *content = calloc(1, size);
    if (!content)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(content, name, destroy);
    if (!capsule)
        free(content);
    return capsule;
}

/* The content starts with a struct of `type`. A consumer that took it has cleared its `release`. */
#define ARROW_CAPSULE(kind, name, type, size)                                                      \
    static void destroy_##kind(PyObject *capsule)                                                  \
    {                                                                                              \
        struct type *content = PyCapsule_GetPointer(capsule, name);                                \
        if (content->release)                                                                      \
            content->release(content);                                                             \
        free(content);                                                                             \
    }                                                                                              \
    PyObject *csvjet_python_##kind##_capsule(void)                                                 \
    {                                                                                              \
        return new_capsule(size, name, destroy_##kind);                                            \
    }

ARROW_CAPSULE(schema, "arrow_schema", ArrowSchema, sizeof(struct ArrowSchema))
ARROW_CAPSULE(array, "arrow_array", ArrowArray, sizeof(struct ArrowArray))
ARROW_CAPSULE(stream, "arrow_array_stream", ArrowArrayStream, sizeof(struct ArrowArrayStream))
ARROW_CAPSULE(device_array, "arrow_device_array", ArrowArray, sizeof(struct ArrowDeviceArray))
