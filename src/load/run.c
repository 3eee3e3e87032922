#include "load/run.h"

#include <string.h>

#include "load/budget.h"
#include "options/list.h"

enum {
    /* The budget needed for each thread of a crew. A thread's stack and its own malloc arena are
     * small beside this much. */
    MEMORY_A_THREAD = 4 << 20
};

int csvjet_run_begin(struct run *run, const struct settings *settings,
                     const csvjet_options *options, csvjet_error *error)
{
    run->threads = settings->threads;
    run->memory_limit = settings->memory_limit;
    run->chunk_size = settings->chunk_size;
    run->devices = settings->devices;
    run->backend = settings->backend;
    if (options) {
        run->progress = options->progress;
        run->progress_user = options->progress_user;
        run->context = csvjet_context_share(options->context);
    }
    if (run->context)
        return 0;
    run->context = csvjet_context_new();
    if (run->context && run->memory_limit)
        csvjet_pool_limit_slabs(run->context->pool, memory_for_a_slab(run->memory_limit));
    return run->context ? 0 : fail_memory(error);
}

void csvjet_run_end(struct run *run)
{
    csvjet_text_free(&run->usage.timeline.spans);
    csvjet_context_free(run->context);
}

void csvjet_run_cancel(struct run *run)
{
    atomic_store(&run->cancelled, true);
    atomic_store(&run->interrupted, true);
}

uint64_t csvjet_run_row_memory(const struct run *run)
{
    return run->memory_limit ? memory_for_rows(run->memory_limit) : csvjet_usable_memory() / 2;
}

bool csvjet_run_progress(struct run *run, uint64_t done, uint64_t total, bool calls)
{
    run->progress_done = run->bytes_in_earlier_loads + (total ? MIN(done, total) : done);
    run->progress_total = total ? total + run->bytes_in_other_loads : 0;
    return calls && run->progress &&
           run->progress(run->progress_user, run->progress_done, run->progress_total);
}

static bool is_cancelled(void *context, bool may_report)
{
    struct run *run = context;
    return (may_report && run->progress &&
            run->progress(run->progress_user, run->progress_done, run->progress_total)) ||
           atomic_load(&run->cancelled);
}

void csvjet_run_init_crew(struct run *run, struct crew *crew, uint64_t memory)
{
    csvjet_crew_init(crew, (size_t)run->threads, is_cancelled, run);
    crew->size = (size_t)MIN(crew->size, MAX(memory / MEMORY_A_THREAD, 2));
}

void csvjet_note_left_to_cpu(struct usage *usage, const char *what)
{
    for (size_t i = 0; i < COUNT_OF(usage->left_to_cpu); i++) {
        const char *noted = NULL;
        if (atomic_compare_exchange_strong(&usage->left_to_cpu[i], &noted, what) ||
            strcmp(noted, what) == 0)
            return;
    }
}
