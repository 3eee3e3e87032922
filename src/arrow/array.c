#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"

struct child {
    struct ArrowArray array;
    const void *buffers[MOST_BUFFERS];
    const struct child *original; /* the one whose buffers these are, or NULL */
};

/* The memory behind an array and its children, freed when the last of them is released. The array
 * of pointers to the children follows `children` in the same allocation. */
struct owner {
    atomic_size_t users;
    struct block arena;
    void *allocations; /* a list, linked through the first bytes of each */
    const void *no_validity;
    release_handle_fn *release_handle;
    const struct type *types;
    struct child children[];
};

static void release(struct ArrowArray *array)
{
    struct owner *owner = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        release_array(array->children[i]);
    if (array->dictionary)
        release_array(array->dictionary);
    for (int64_t i = 0; owner->release_handle && i < array->n_buffers; i++)
        if (array->buffers[i])
            owner->release_handle(&owner->arena, array->buffers[i]);
    array->release = NULL;
    if (atomic_fetch_sub(&owner->users, 1) > 1)
        return;
    csvjet_block_free(&owner->arena);
    for (void *next; owner->allocations; owner->allocations = next) {
        next = *(void **)owner->allocations;
        free(owner->allocations);
    }
    free(owner);
}

int csvjet_array_new(struct ArrowArray *array, size_t columns, size_t rows, struct block *arena,
                     csvjet_error *error)
{
    struct owner *owner =
        calloc(1, sizeof *owner + columns * (sizeof(struct child) + sizeof(void *)));
    if (!owner)
        return fail_memory(error);
    atomic_init(&owner->users, columns + 1);
    owner->arena = *arena;
    *arena = (struct block){0};
    *array = (struct ArrowArray){.length = (int64_t)rows,
                                 .n_buffers = 1,
                                 .buffers = &owner->no_validity,
                                 .release = release,
                                 .private_data = owner};
    struct ArrowArray **children = (struct ArrowArray **)(owner->children + columns);
    for (size_t i = 0; i < columns; i++) {
        children[i] = &owner->children[i].array;
        *children[i] = *array;
        children[i]->buffers = owner->children[i].buffers;
    }
    array->n_children = (int64_t)columns;
    array->children = children;
    return 0;
}

void *csvjet_array_allocate(struct ArrowArray *array, size_t size)
{
    struct owner *owner = array->private_data;
    /* Large zeros from calloc take no memory until they are written to. */
    void **memory = calloc(align_block(size) + BLOCK_ALIGNMENT + sizeof *memory, 1);
    if (!memory)
        return NULL;
    *memory = owner->allocations;
    owner->allocations = memory;
    uint8_t *start = (uint8_t *)(memory + 1);
    return start + (-(uintptr_t)start & (BLOCK_ALIGNMENT - 1));
}

void csvjet_array_share(struct ArrowArray *child, const struct ArrowArray *original)
{
    memcpy(child->buffers, original->buffers, MOST_BUFFERS * sizeof *child->buffers);
    child->n_buffers = original->n_buffers;
    child->null_count = original->null_count;
    ((struct child *)child)->original = (const struct child *)original;
}

size_t csvjet_array_original(const struct ArrowArray *array, size_t column)
{
    const struct child *children = ((const struct owner *)array->private_data)->children;
    return children[column].original ? (size_t)(children[column].original - children) : column;
}

void csvjet_array_hold_handles(struct ArrowArray *array, release_handle_fn *release_handle)
{
    ((struct owner *)array->private_data)->release_handle = release_handle;
}

bool csvjet_array_holds_handles(const struct ArrowArray *array)
{
    return array->release == release && ((const struct owner *)array->private_data)->release_handle;
}

void csvjet_array_set_types(struct ArrowArray *array, const struct type *types)
{
    ((struct owner *)array->private_data)->types = types;
}

const struct type *csvjet_array_types(const struct ArrowArray *array)
{
    return ((const struct owner *)array->private_data)->types;
}

void csvjet_array_count_nulls(struct ArrowArray *child)
{
    const uint64_t *words = child->buffers[0];
    size_t rows = words ? (size_t)child->length : 0;
    child->null_count = 0;
    for (size_t row = 0; row < rows; row += 64) {
        uint64_t nulls =
            ~*words++ & (rows - row < 64 ? ((uint64_t)1 << (rows - row)) - 1 : UINT64_MAX);
        if (nulls)
            child->null_count += __builtin_popcountll(nulls);
    }
    if (!child->null_count)
        child->buffers[0] = NULL;
}

void csvjet_array_truncate(struct ArrowArray *array, size_t rows)
{
    array->length = (int64_t)rows;
    for (int64_t i = 0; i < array->n_children; i++) {
        struct ArrowArray *child = array->children[i];
        const bool was_all_null = is_all_null(child);
        child->length = (int64_t)rows;
        if (was_all_null)
            child->null_count = child->length;
        else if (((struct owner *)array->private_data)->release_handle)
            child->null_count = -1;
        else
            csvjet_array_count_nulls(child);
    }
}
