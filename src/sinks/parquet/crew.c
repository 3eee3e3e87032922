#include "sinks/parquet/crew.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t job_queued, job_finished;
    struct job *queue; /* those with items that have not started */
    size_t size, thread_count, members_numbered;
    bool is_stopping;
    pthread_t threads[];
};

/* This, see_through and enqueue are called with the lock held. */
static void run_item(struct crew *crew, struct job *job, size_t member)
{
    size_t item = job->started++;
    if (job->started == job->count) {
        struct job **link = &crew->queue;
        while (*link != job)
            link = &(*link)->next;
        *link = job->next;
    }
    pthread_mutex_unlock(&crew->lock);
    job->run(job->context, item, member);
    pthread_mutex_lock(&crew->lock);
    if (++job->finished == job->count)
        pthread_cond_broadcast(&crew->job_finished);
}

static void see_through(struct crew *crew, struct job *job, size_t member, bool helps)
{
    while (helps && job->started < job->count)
        run_item(crew, job, member);
    while (job->finished < job->count)
        pthread_cond_wait(&crew->job_finished, &crew->lock);
}

static void *serve(void *argument)
{
    struct crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    size_t member = ++crew->members_numbered;
    while (!crew->is_stopping) {
        if (crew->queue)
            run_item(crew, crew->queue, member);
        else
            pthread_cond_wait(&crew->job_queued, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void start_threads(struct crew *crew)
{
    /* The owner's handlers use its reader, so they must not run beside it. */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    while (crew->thread_count < crew->size &&
           pthread_create(&crew->threads[crew->thread_count], NULL, serve, crew) == 0)
        crew->thread_count++;
    crew->size = crew->thread_count;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static void enqueue(struct crew *crew, struct job **link, struct job *job)
{
    if (!job->count)
        return;
    job->next = *link;
    *link = job;
    if (crew->thread_count < crew->size)
        start_threads(crew);
    for (size_t i = 0; i < job->count && i < crew->size; i++)
        pthread_cond_signal(&crew->job_queued);
}

struct crew *crew_new(size_t size)
{
    struct crew *crew = calloc(1, sizeof *crew + size * sizeof *crew->threads);
    if (!crew)
        return NULL;
    crew->size = size;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->job_queued, NULL);
    pthread_cond_init(&crew->job_finished, NULL);
    return crew;
}

void crew_run(struct crew *crew, struct job *job, size_t member)
{
    if (job->count == 1) {
        job->run(job->context, 0, member);
        return;
    }
    pthread_mutex_lock(&crew->lock);
    enqueue(crew, &crew->queue, job);
    see_through(crew, job, member, true);
    pthread_mutex_unlock(&crew->lock);
}

void crew_submit(struct crew *crew, struct job *job)
{
    pthread_mutex_lock(&crew->lock);
    struct job **link = &crew->queue;
    while (*link)
        link = &(*link)->next;
    enqueue(crew, link, job);
    pthread_mutex_unlock(&crew->lock);
}

void crew_wait(struct crew *crew, struct job *job)
{
    pthread_mutex_lock(&crew->lock);
    see_through(crew, job, 0, !crew->thread_count);
    pthread_mutex_unlock(&crew->lock);
}

void crew_free(struct crew *crew)
{
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->is_stopping = true;
    pthread_cond_broadcast(&crew->job_queued);
    pthread_mutex_unlock(&crew->lock);
    for (size_t i = 0; i < crew->thread_count; i++)
        pthread_join(crew->threads[i], NULL);
    pthread_mutex_destroy(&crew->lock);
    pthread_cond_destroy(&crew->job_queued);
    pthread_cond_destroy(&crew->job_finished);
    free(crew);
}
