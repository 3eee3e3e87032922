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

/* A consumer that took the content has cleared its `release`. */
#define ARROW_CAPSULE(kind, type)                                                                  \
    static void destroy_##kind(PyObject *capsule)                                                  \
    {                                                                                              \
        struct type *content = PyCapsule_GetPointer(capsule, name_of_##kind);                      \
        if (content->release)                                                                      \
            content->release(content);                                                             \
        free(content);                                                                             \
    }                                                                                              \
    PyObject *csvjet_python_##kind##_capsule(void)                                                 \
    {                                                                                              \
        return new_capsule(sizeof(struct type), name_of_##kind, destroy_##kind);                   \
    }

static const char name_of_schema[] = "arrow_schema";
static const char name_of_array[] = "arrow_array";
static const char name_of_stream[] = "arrow_array_stream";

ARROW_CAPSULE(schema, ArrowSchema)
ARROW_CAPSULE(array, ArrowArray)
ARROW_CAPSULE(stream, ArrowArrayStream)
