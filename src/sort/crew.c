#include "sort/crew.h"

#include <stdlib.h>

enum {
    POLL_INTERVAL_NS = 20 * 1000 * 1000
};

void csvjet_crew_init(struct crew *crew, size_t threads, struct load *load)
{
    *crew = (struct crew){.load = load,
                          .size = threads ? MIN(threads, MOST_THREADS) : csvjet_usable_cores()};
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->task_added, NULL);
    pthread_cond_init(&crew->task_done, NULL);
}

/* The caller holds the lock. */
static void run_first(struct crew *crew)
{
    struct task *task = crew->first;
    crew->first = task->next;
    pthread_mutex_unlock(&crew->lock);
    task->run(task);
    pthread_mutex_lock(&crew->lock);
    task->is_done = true;
    pthread_cond_signal(&crew->task_done);
}

static void *serve(void *argument)
{
    struct crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->is_stopping) {
        if (crew->first) {
            run_first(crew);
            continue;
        }
        crew->idle++;
        pthread_cond_wait(&crew->task_added, &crew->lock);
        crew->idle--;
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

void csvjet_crew_stop(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->is_stopping = true;
    pthread_cond_broadcast(&crew->task_added);
    pthread_mutex_unlock(&crew->lock);
    while (crew->started)
        pthread_join(crew->threads[--crew->started], NULL);
    pthread_mutex_destroy(&crew->lock);
    pthread_cond_destroy(&crew->task_added);
    pthread_cond_destroy(&crew->task_done);
}

void csvjet_crew_submit(struct crew *crew, struct task *task)
{
    task->next = NULL;
    task->is_done = false;
    pthread_mutex_lock(&crew->lock);
    bool has_backlog = crew->first;
    *(has_backlog ? &crew->last->next : &crew->first) = task;
    crew->last = task;
    if (crew->idle)
        pthread_cond_signal(&crew->task_added);
    pthread_mutex_unlock(&crew->lock);
    /* A thread that cannot start only costs time. */
    if (has_backlog && crew->started + 1 < crew->size)
        crew->started += csvjet_thread_start(&crew->threads[crew->started], serve, crew);
}

void csvjet_crew_wait(struct crew *crew, struct task *task)
{
    pthread_mutex_lock(&crew->lock);
    while (!task->is_done) {
        if (crew->first)
            run_first(crew);
        else
            pthread_cond_wait(&crew->task_done, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}

int csvjet_crew_poll(struct crew *crew, csvjet_error *error)
{
    struct load *load = crew->load;
    if (load && load->progress && csvjet_now() - crew->last_poll >= POLL_INTERVAL_NS) {
        crew->last_poll = csvjet_now();
        if (load->progress(load->progress_user, load->progress_done, load->progress_total))
            atomic_store(&crew->is_cancelled, true);
    }
    if (load && atomic_load(&load->cancelled))
        atomic_store(&crew->is_cancelled, true);
    return atomic_load(&crew->is_cancelled) ? fail_cancelled(error) : 0;
}

struct loop {
    struct crew *crew;
    void (*run)(void *state, size_t index);
    void *state;
    size_t count;
    atomic_size_t next;
};

struct loop_task {
    struct task task;
    struct loop *loop;
};

static bool step(struct loop *loop)
{
    size_t index = atomic_fetch_add(&loop->next, 1);
    if (index >= loop->count || atomic_load(&loop->crew->is_cancelled))
        return false;
    loop->run(loop->state, index);
    return true;
}

static void run_loop(struct task *task)
{
    while (step(((struct loop_task *)task)->loop))
        continue;
}

int csvjet_crew_for_each(struct crew *crew, size_t count, void (*run)(void *state, size_t index),
                         void *state, csvjet_error *error)
{
    struct loop loop = {.crew = crew, .run = run, .state = state, .count = count};
    /* One task for the owner too, since the first in the queue starts no thread. */
    size_t task_count = count > 1 ? MIN(count, crew->size) : 0;
    struct loop_task *tasks = calloc(task_count + 1, sizeof *tasks);
    if (!tasks)
        return fail_memory(error);
    for (size_t i = 0; i < task_count; i++) {
        tasks[i] = (struct loop_task){{.run = run_loop}, &loop};
        csvjet_crew_submit(crew, &tasks[i].task);
    }
    while (!csvjet_crew_poll(crew, NULL) && step(&loop))
        continue;
    for (size_t i = 0; i < task_count; i++)
        csvjet_crew_wait(crew, &tasks[i].task);
    free(tasks);
    return csvjet_crew_poll(crew, error);
}
