/* Runs the suites. CK_RUN_SUITE and CK_RUN_CASE pick some, and CSVJET_OPENCL (yes, no, or empty for
 * where present) says whether they use OpenCL. */
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fixture.h"
#include "suites.h"

typedef Suite *suite_maker(void);

static int count_failures(suite_maker *const *makers, size_t count, enum fork_status mode)
{
    SRunner *runner = srunner_create(NULL);
    for (size_t i = 0; i < count; i++)
        srunner_add_suite(runner, makers[i]());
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
    static suite_maker *const forking[] = {no_platform_suite, machines_suite, mock_gpu_suite,
                                           kernel_cache_suite};
    static suite_maker *const in_process[] = {
        records_suite,     names_suite,     detection_suite, numbers_suite,     times_suite,
        nulls_suite,       inference_suite, encodings_suite, compression_suite, bad_rows_suite,
        inputs_suite,      limits_suite,    options_suite,   jobs_suite,        readers_suite,
        concurrency_suite, backends_suite,  hints_suite,     guesses_suite,     on_device_suite,
    };
    int failures = count_failures(forking, COUNT_OF(forking), CK_FORK);
    shared_context = csvjet_context_new();
    bool passed = shared_context && find_targets() &&
                  count_failures(in_process, COUNT_OF(in_process), CK_NOFORK) + failures == 0;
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
