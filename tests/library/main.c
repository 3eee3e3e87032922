/* Runs the suites. CK_RUN_SUITE and CK_RUN_CASE pick some, and CSVJET_OPENCL (yes, no, or empty for
 * where present) says whether they use OpenCL. CSVJET_WIDEST_ONLY leaves out the narrower
 * instruction sets. */
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fixture.h"
#include "suites.h"

static struct suite_entry *first_suite, **next_suite = &first_suite;

void register_suite(struct suite_entry *entry)
{
    *next_suite = entry;
    next_suite = &entry->next;
}

static int count_failures(enum fork_status mode)
{
    SRunner *runner = srunner_create(NULL);
    for (const struct suite_entry *entry = first_suite; entry; entry = entry->next)
        if (entry->mode == mode)
            srunner_add_suite(runner, entry->make());
    srunner_set_fork_status(runner, mode);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures;
}

/* A forked child cannot use its parent's OpenCL, and a new start would build the kernels again. So
 * only the tests that need a fresh process fork, and they go first. */
static bool all_pass(void)
{
    int failures = count_failures(CK_FORK);
    shared_context = csvjet_context_new();
    bool passed = shared_context && find_targets() && count_failures(CK_NOFORK) + failures == 0;
    free_shared_context();
    csvjet_context_free(borrowing_context);
    device_close();
    return passed;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    const char *parent = getenv("TMPDIR");
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/csvjet-suites-XXXXXX",
             parent && parent[0] == '/' ? parent : "/tmp");
    if (!mkdtemp(folder) || chdir(folder) != 0)
        give_up("cannot make a folder to work in");
    signal(SIGPIPE, SIG_IGN);
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool passed = all_pass();
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
