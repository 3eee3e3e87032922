/* Threads that take tasks from one queue. They start only when work piles up, and the owner works
 * too while it waits. Every call here is the owner's. */
#ifndef CSVJET_SORT_CREW_H
#define CSVJET_SORT_CREW_H

#include "base/threads.h"
#include "scheduler/pass.h"

struct task {
    void (*run)(struct task *task);
    struct task *next;
    bool is_done;
};

/* Returns a task's status, and hands over its error if it failed. */
static inline int pass_on(int status, const csvjet_error *own, csvjet_error *error)
{
    if (status && error)
        *error = *own;
    return status;
}

struct crew {
    struct load *load; /* whose cancellation and progress function are heeded; may be NULL */
    size_t size;       /* the owner included */
    size_t started, idle;
    uint64_t last_poll;
    atomic_bool is_cancelled;
    bool is_stopping;
    struct task *first, *last;
    pthread_mutex_t lock;
    pthread_cond_t task_added, task_done;
    pthread_t threads[MOST_THREADS];
};

/* `threads` is 0 for every usable core. */
void csvjet_crew_init(struct crew *crew, size_t threads, struct load *load);

/* Waits for the tasks that are running, and drops the others. */
void csvjet_crew_stop(struct crew *crew);

void csvjet_crew_submit(struct crew *crew, struct task *task);
void csvjet_crew_wait(struct crew *crew, struct task *task);

/* Fails if the work is cancelled. */
int csvjet_crew_poll(struct crew *crew, csvjet_error *error);

/* Calls `run` for each index below `count`, unless the work is cancelled. */
int csvjet_crew_for_each(struct crew *crew, size_t count, void (*run)(void *state, size_t index),
                         void *state, csvjet_error *error);

#endif
