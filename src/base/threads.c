#include "base/threads.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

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

/* The quota over its period, rounded up. `period` is NULL where it follows the quota in one line.
 * "max" and -1 mean no limit. */
static uint64_t parse_quota(const char *quota, const char *period)
{
    char *rest;
    long long allowed = strtoll(quota, &rest, 10),
              every = strtoll(period ? period : rest, NULL, 10);
    return allowed > 0 && every > 0 ? (uint64_t)((allowed - 1) / every + 1) : UINT64_MAX;
}

/* In version 2, a limit on any group above ours applies too. `period` is as above. */
static uint64_t lowest_limit(const char *name, const char *period)
{
    char line[4096] = "", quota[64];
    FILE *groups = fopen("/proc/self/cgroup", "re");
    while (groups && fgets(line, sizeof line, groups) && strncmp(line, "0::", 3) != 0)
        continue;
    if (groups)
        fclose(groups);
    line[strcspn(line, "\n")] = '\0';
    char *folder = strncmp(line, "0::", 3) == 0 ? line + 3 : line + strlen(line);
    uint64_t lowest = UINT64_MAX;
    for (char *slash = folder + strlen(folder); slash; slash = strrchr(folder, '/')) {
        *slash = '\0';
        if (read_line(folder, name, quota, sizeof quota))
            lowest = MIN(lowest, parse_quota(quota, period));
    }
    return lowest;
}

static uint64_t cgroup_cores(void)
{
    char quota[64], period[64];
    if (read_line("/cpu", "cpu.cfs_quota_us", quota, sizeof quota) &&
        read_line("/cpu", "cpu.cfs_period_us", period, sizeof period))
        return parse_quota(quota, period);
    return lowest_limit("cpu.max", NULL);
}

uint64_t csvjet_usable_memory(void)
{
    char quota[64];
    uint64_t allowed = read_line("/memory", "memory.limit_in_bytes", quota, sizeof quota)
                           ? parse_quota(quota, "1")
                           : lowest_limit("memory.max", "1");
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    return pages > 0 && page_size > 0 ? MIN(allowed, (uint64_t)pages * (uint64_t)page_size)
                                      : allowed;
}

size_t csvjet_usable_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    uint64_t quota = cgroup_cores();
    return (size_t)MIN(MIN((uint64_t)MAX(cores, 1), quota), MOST_THREADS);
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
