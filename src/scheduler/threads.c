#include "scheduler/threads.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "options/settings.h"

static bool read_line(const char *folder, const char *name, char *line, int size)
{
    char path[4200];
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    bool has_line = file && fgets(line, size, file);
    if (file)
        fclose(file);
    return has_line;
}

/* `period` is NULL where it follows the quota in one line. "max" and -1 mean no limit. */
static size_t quota_in_cores(const char *quota, const char *period)
{
    char *rest;
    long long allowed = strtoll(quota, &rest, 10),
              every = strtoll(period ? period : rest, NULL, 10);
    return allowed > 0 && every > 0 ? (size_t)((allowed + every - 1) / every) : SIZE_MAX;
}

static size_t cgroup_cores(void)
{
    char line[4096] = "", quota[64], period[64];
    if (read_line("/cpu", "cpu.cfs_quota_us", quota, sizeof quota) &&
        read_line("/cpu", "cpu.cfs_period_us", period, sizeof period))
        return quota_in_cores(quota, period);

    /* In version 2, a limit on any group above ours applies too. */
    FILE *groups = fopen("/proc/self/cgroup", "re");
    while (groups && fgets(line, sizeof line, groups) && strncmp(line, "0::", 3) != 0)
        continue;
    if (groups)
        fclose(groups);
    line[strcspn(line, "\n")] = '\0';
    char *folder = strncmp(line, "0::", 3) == 0 ? line + 3 : line + strlen(line);
    size_t cores = SIZE_MAX;
    for (char *slash = folder + strlen(folder); slash; slash = strrchr(folder, '/')) {
        *slash = '\0';
        if (read_line(folder, "cpu.max", quota, sizeof quota))
            cores = MIN(cores, quota_in_cores(quota, NULL));
    }
    return cores;
}

size_t csvjet_usable_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    size_t quota = cgroup_cores();
    return MIN(MIN((size_t)MAX(cores, 1), quota), MOST_THREADS);
}

bool csvjet_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t blocked, previous;
    sigfillset(&blocked);
    /* A fault with its signal blocked would bypass the host's crash handler. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    int status = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return status == 0;
}

void csvjet_run_on_threads(size_t count, void *(*run)(void *), void *argument)
{
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < MIN(count, MOST_THREADS) &&
           csvjet_thread_start(&threads[started], run, argument))
        started++;
    run(argument);
    while (started)
        pthread_join(threads[--started], NULL);
}
