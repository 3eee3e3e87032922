/* DLPack's capsules. The layouts are those of https://dmlc.github.io/dlpack/latest/c_api.html */
#include <stdlib.h>

#include "python/native/native.h"

enum {
    FLAG_IS_COPIED = 1 << 1
};

struct dl_tensor {
    void *data;
    int32_t device_type, device_id, dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
};

struct dl_legacy {
    struct dl_tensor tensor;
    void *context;
    void (*deleter)(struct dl_legacy *);
};

struct dl_versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct dl_versioned *);
    uint64_t flags;
    struct dl_tensor tensor;
};

struct export
{
    struct dl_legacy legacy;
    struct dl_versioned versioned;
    struct held_table *owner;
    int64_t shape[2], strides[2];
};

static const char legacy_name[] = "dltensor", versioned_name[] = "dltensor_versioned";

static void free_export(struct export *export)
{
    csvjet_python_table_release(export->owner);
    free(export);
}

static void delete_legacy(struct dl_legacy *managed)
{
    free_export(managed->context);
}

static void delete_versioned(struct dl_versioned *managed)
{
    free_export(managed->context);
}

/* A consumer that took the tensor has renamed the capsule. */
static void destroy(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, legacy_name))
        delete_legacy(PyCapsule_GetPointer(capsule, legacy_name));
    else if (PyCapsule_IsValid(capsule, versioned_name))
        delete_versioned(PyCapsule_GetPointer(capsule, versioned_name));
}

PyObject *csvjet_python_dlpack_capsule(struct held_table *owner, const struct tensor *tensor,
                                       int is_versioned)
{
    struct export *export = malloc(sizeof *export);
    if (!export)
        return PyErr_NoMemory();
    const uint64_t flags = tensor->is_copy ? FLAG_IS_COPIED : 0;
    /* DLPack wants a null pointer in a tensor of no elements. */
    const struct dl_tensor described = {.data = tensor->rows ? tensor->data : NULL,
                                        .device_type = tensor->device_type,
                                        .device_id = tensor->device,
                                        .dimensions = tensor->columns ? 2 : 1,
                                        .code = (uint8_t)tensor->code,
                                        .bits = (uint8_t)tensor->bits,
                                        .lanes = 1,
                                        .shape = export->shape,
                                        .strides = export->strides};
    *export = (struct export){.legacy = {described, export, delete_legacy},
                              .versioned = {1, 0, export, delete_versioned, flags, described},
                              .owner = csvjet_python_table_share(owner),
                              .shape = {tensor->rows, tensor->columns},
                              .strides = {tensor->columns ? tensor->columns : 1, 1}};
    PyObject *capsule = is_versioned ? PyCapsule_New(&export->versioned, versioned_name, destroy)
                                     : PyCapsule_New(&export->legacy, legacy_name, destroy);
    if (!capsule)
        free_export(export);
    return capsule;
}
