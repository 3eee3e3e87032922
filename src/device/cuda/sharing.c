#include "device/cuda/sharing.h"

#include <string.h>

/* Calls `function`, which is the acquire or the release call of cl_khr_external_memory. */
static cl_int hand_over(const struct gpu *gpu, const char *function, cl_mem buffer)
{
    cl_hand_over_fn *enqueue;
    void *symbol = gpu->cl->GetExtensionFunctionAddressForPlatform(gpu->platform, function);
    memcpy(&enqueue, &symbol, sizeof symbol);
    return enqueue ? enqueue(gpu->queue, 1, &buffer, 0, NULL, NULL) : CL_INVALID_OPERATION;
}

int csvjet_with_cuda_memory(struct gpu *gpu, const cl_mem *shared, size_t count,
                            shared_work_fn *work, void *state, csvjet_error *error)
{
    /* Keeps two threads from interleaving their acquires and releases of one column's memory. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    size_t acquired = 0;
    cl_int handed = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    while (acquired < count &&
           !(handed = hand_over(gpu, "clEnqueueAcquireExternalMemObjectsKHR", shared[acquired])))
        acquired++;
    int status = handed ? csvjet_cl_fail(error, gpu->name, "acquiring CUDA's memory", handed)
                        : work(state, gpu, error);
    while (acquired) {
        handed = hand_over(gpu, "clEnqueueReleaseExternalMemObjectsKHR", shared[--acquired]);
        if (handed && !status)
            status = csvjet_cl_fail(error, gpu->name, "handing memory back to CUDA", handed);
    }
    pthread_mutex_unlock(&lock);
    const cl_int waited = gpu->cl->Finish(gpu->queue);
    return status || !waited ? status
                             : csvjet_cl_fail(error, gpu->name, "writing CUDA's memory", waited);
}
