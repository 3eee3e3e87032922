/* A run is one job that a caller has asked for: a load, a query or a sort. It owns what all the
 * parts of the job share: the machine, the memory budget, cancelling, progress and the report. */
#ifndef CSVJET_LOAD_RUN_H
#define CSVJET_LOAD_RUN_H

#include "base/crew.h"
#include "load/context.h"
#include "options/settings.h"

/* How a run has used the machine, over all its passes. */
struct usage {
    uint64_t start;
    struct timeline timeline; /* the calling thread's, into which the other threads' are merged */
    const char *reason;       /* why the latest pass chose its backend */
    struct share {
        const char *name;
        uint64_t bytes, chunks;
    } shares[1 + 64]; /* by a worker's `device` */
    unsigned passes;
    size_t most_lanes, most_pump_threads;

    /* What devices have done of a query, summed over its chunks, and what they have sent back. */
    _Atomic uint64_t device_steps, device_probes, rows_returned, groups_returned;
    _Atomic(const char *) left_to_cpu[16]; /* each different reason, until the first NULL */
};

/* For any thread. `what` is a literal, such as "joins that have spilled". */
void csvjet_note_left_to_cpu(struct usage *usage, const char *what);

/* Starts as {0}. */
struct run {
    /* The options of the same names. */
    uint64_t threads, memory_limit, chunk_size, devices;
    enum backend backend;

    csvjet_context *context;
    const struct stages *stages; /* for the chosen instruction set; a pair sort has none */
    csvjet_report *report;       /* a pair sort has none */
    struct usage usage;
    atomic_bool reported_gpu_failure;

    atomic_bool cancelled;
    atomic_bool interrupted; /* cancelled, or a pass is stopping; this ends any wait for a pipe */
    csvjet_progress_fn *progress;
    void *progress_user;
    uint64_t progress_done, progress_total; /* the latest figures, which a crew reports again */
    /* While a query reads one of several loads, what progress adds to that load's own figures. */
    uint64_t bytes_in_earlier_loads, bytes_in_other_loads;
};

/* `options` may be NULL. If they name no context, the run gets one of its own. End the run even
 * after a failure. */
int csvjet_run_begin(struct run *run, const struct settings *settings,
                     const csvjet_options *options, csvjet_error *error);

/* Frees all but the report, which may outlive the run. */
void csvjet_run_end(struct run *run);

/* Gives the progress function a pass's figures, if `calls`; `total` is 0 if unknown. True if the
 * function asks to cancel. */
bool csvjet_run_progress(struct run *run, uint64_t done, uint64_t total, bool calls);

/* For any thread, and for a signal handler. */
void csvjet_run_cancel(struct run *run);

/* The bytes that the run's groups and sorts may hold together. */
uint64_t csvjet_run_row_memory(const struct run *run);

/* Makes a crew with the run's thread count. While it works, it calls the progress function with the
 * latest figures, and it stops if the run is cancelled. `memory` is what the crew's work may hold:
 * a small budget allows fewer threads. */
void csvjet_run_init_crew(struct run *run, struct crew *crew, uint64_t memory);

static inline struct run *run_of_crew(const struct crew *crew)
{
    return crew->context;
}

#endif
