/* The pool of buffers that batches can take with them: pinned on the host, or on the device. Both
 * kinds are slow to allocate, so a released batch's buffer is kept as a spare for a later batch. */
#include <stdlib.h>

#include "device/opencl/gpu.h"
#include "device/opencl/opencl.h"

enum {
    /* Pinned pages are lost to the rest of the machine. Once batches hold this much, further ones
     * are copied into ordinary memory. */
    MOST_PINNED_LENT = 1 << 30,
    /* A spare this far down the list is rarely of the right size. A query may leave a few hundred
     * of each size, in which rows have waited. */
    MOST_SEARCHED = 512,
    /* A load uses loans of a few sizes in turn, so this many spares stay although none fits. */
    UNFIT_SPARES_KEPT = 12
};

void csvjet_gpu_free_loan(struct loan *loan)
{
    const struct gpu *gpu = loan->gpu;
    if (loan->host) {
        gpu->cl->EnqueueUnmapMemObject(gpu->queue, loan->buffer, loan->host, 0, NULL, NULL);
        gpu->cl->Finish(gpu->queue);
    }
    if (loan->buffer)
        gpu->cl->ReleaseMemObject(loan->buffer);
    free(loan);
}

void csvjet_gpu_free_loans(struct loan *list)
{
    for (struct loan *next; list; list = next) {
        next = list->next;
        csvjet_gpu_free_loan(list);
    }
}

void csvjet_gpu_trim_spares(struct gpu *gpu, size_t kept)
{
    pthread_mutex_lock(&gpu->lock);
    struct loan **link = &gpu->spares[false];
    for (; *link && (*link)->size <= kept; link = &(*link)->next)
        kept -= (*link)->size;
    struct loan *surplus = *link;
    *link = NULL;
    pthread_mutex_unlock(&gpu->lock);
    csvjet_gpu_free_loans(surplus);
}

static struct loan *take_spare(struct gpu *gpu, size_t size, bool is_pinned)
{
    struct loan **link = &gpu->spares[is_pinned];
    for (int searched = 0; *link && searched < MOST_SEARCHED; link = &(*link)->next, searched++) {
        struct loan *loan = *link;
        if (loan->size >= size && loan->size / 2 <= size + (1 << 20)) {
            *link = loan->next;
            return loan;
        }
    }
    return NULL;
}

static struct loan *new_loan(struct gpu *gpu, size_t size, bool is_pinned, cl_int *status)
{
    struct loan *loan = calloc(1, sizeof *loan);
    *status = CL_OUT_OF_HOST_MEMORY;
    if (!loan)
        return NULL;
    loan->gpu = gpu;
    loan->size = gpu_with_margin(gpu, size, size / 16);
    loan->buffer =
        gpu->cl->CreateBuffer(gpu->context, is_pinned ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE,
                              loan->size, NULL, status);
    if (!*status && is_pinned)
        loan->host =
            gpu->cl->EnqueueMapBuffer(gpu->queue, loan->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                      0, loan->size, 0, NULL, NULL, status);
    if (!*status)
        return loan;
    csvjet_gpu_free_loan(loan);
    return NULL;
}

struct loan *csvjet_gpu_borrow(struct gpu *gpu, size_t size, bool is_pinned, cl_int *status)
{
    pthread_mutex_lock(&gpu->lock);
    struct loan *loan = take_spare(gpu, size, is_pinned);
    /* If no spare fits, free one, so that the pool does not grow with every new size. */
    struct loan **link = &gpu->spares[is_pinned];
    for (int kept = 0; *link && kept < UNFIT_SPARES_KEPT; kept++)
        link = &(*link)->next;
    struct loan *unfit = loan ? NULL : *link;
    if (unfit)
        *link = unfit->next;
    pthread_mutex_unlock(&gpu->lock);
    if (unfit)
        csvjet_gpu_free_loan(unfit);
    *status = CL_SUCCESS;
    return loan ? loan : new_loan(gpu, size, is_pinned, status);
}

void csvjet_gpu_return(struct loan *loan)
{
    if (!loan || csvjet_cl_is_forked())
        return;
    struct gpu *gpu = loan->gpu;
    pthread_mutex_lock(&gpu->lock);
    loan->next = gpu->spares[loan->host != NULL];
    gpu->spares[loan->host != NULL] = loan;
    pthread_mutex_unlock(&gpu->lock);
}

static void take_back(void *lender)
{
    struct loan *loan = lender;
    struct gpu *gpu = loan->gpu;
    if (loan->host)
        atomic_fetch_sub(&gpu->pinned_lent, loan->size);
    csvjet_gpu_return(loan);
    csvjet_opencl_free(gpu->registry);
}

struct block csvjet_gpu_lend(struct loan *loan)
{
    if (loan->host)
        atomic_fetch_add(&loan->gpu->pinned_lent, loan->size);
    csvjet_opencl_share(loan->gpu->registry);
    return (struct block){
        .data = loan->host, .size = loan->size, .lender = loan, .give_back = take_back};
}

bool csvjet_gpu_may_lend_pinned(struct gpu *gpu, size_t size)
{
    return atomic_load(&gpu->pinned_lent) + size <= MOST_PINNED_LENT;
}
