/* Threads that share out the items of jobs. */
#ifndef CSVJET_SINKS_PARQUET_CREW_H
#define CSVJET_SINKS_PARQUET_CREW_H

#include <stddef.h>

/* `member` numbers the thread that runs the item, from 0 to the size of the crew. 0 is its owner.
 */
typedef void job_fn(void *context, size_t item, size_t member);

/* Set the first three and zero the rest. A job must stay in place until it is over. */
struct job {
    job_fn *run;
    void *context;
    size_t count;
    size_t started, finished;
    struct job *next;
};

struct crew;

/* Returns NULL if memory ran out. Threads start with the first job that they could share, and if
 * there are fewer than `size`, or none, that only costs time. */
struct crew *crew_new(size_t size);

/* Does a job ahead of all others, on the calling thread and any that are free. An item may call
 * this. */
void crew_run(struct crew *crew, struct job *job, size_t member);

/* For the owner: queues a job behind all others, and later waits for its end. */
void crew_submit(struct crew *crew, struct job *job);
void crew_wait(struct crew *crew, struct job *job);

/* Waits for the items in progress, and drops the rest. NULL is ignored. */
void crew_free(struct crew *crew);

#endif
