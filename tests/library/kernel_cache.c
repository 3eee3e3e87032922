/* Built kernels on disk. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fresh_process.h"
#include "suites.h"

static struct mock *mock;
static char folder[sizeof "cache-XXXXXX"];

static void start_with_empty_cache(void)
{
    mock = install_mock();
    stpcpy(folder, "cache-XXXXXX");
    ck_assert(mkdtemp(folder));
    setenv("CSVJET_CACHE_DIR", folder, 1);
}

/* In a load with a new context; -1 if that goes wrong in any way. */
static int source_builds(void)
{
    fail_call(mock, "CreateProgramWithSource", 0);
    renew_context();
    struct load load =
        load_input(numbered_rows(3, 1), "backend=opencl & devices=0", TABLE_FROM_MEMORY);
    return has_numbered_rows(&load, 3, 1) && !load.notice_count ? (int)mock->calls : -1;
}

/* The only file in a folder, hidden ones included; NULL unless there is exactly one. */
static const char *only_entry(const char *parent)
{
    glob_t found = {0};
    glob(formatted("%s/[!.]*", parent), 0, NULL, &found);
    glob(formatted("%s/.[!.]*", parent), GLOB_APPEND, NULL, &found);
    const char *path = found.gl_pathc == 1 ? formatted("%s", found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path;
}

START_TEST(an_entry_is_reused_and_a_damaged_one_replaced)
{
    ck_assert_int_eq(source_builds(), 1);
    ck_assert_int_eq(source_builds(), 0);
    const char *path = only_entry(folder);
    struct stat status;
    ck_assert(path && stat(path, &status) == 0);
    char *flipped = (char *)read_file(path);
    size_t size = (size_t)status.st_size;
    flipped[size / 2] ^= 1;
    const struct slice damaged[] = {{flipped, 0}, {flipped, size / 2}, {flipped, size}};
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        write_file(path, damaged[i]);
        ck_assert_int_eq(source_builds(), 1);
        ck_assert_int_eq(source_builds(), 0);
    }
}
END_TEST

/* A file in the folder's way stops root too. */
START_TEST(an_unwritable_cache_only_costs_a_build)
{
    write_file(formatted("%s/file", folder), slice_of("kept"));
    setenv("CSVJET_CACHE_DIR", formatted("%s/file/cache", folder), 1);
    ck_assert_int_eq(source_builds(), 1);
    ck_assert_pstr_eq(read_file(only_entry(folder)), "kept");
}
END_TEST

START_TEST(the_environment_chooses_the_folder)
{
    char *home = realpath(folder, NULL);
    /* pocl has read its own settings once the devices are listed. */
    renew_context();
    ck_assert_ptr_nonnull(csvjet_context_device(shared_context, 1));
    setenv("HOME", home, 1);
    setenv("XDG_CACHE_HOME", formatted("%s/xdg", home), 1);
    free(home);

    setenv("CSVJET_CACHE_DIR", "", 1);
    ck_assert_int_eq(source_builds(), 1);
    ck_assert_int_eq(rmdir(folder), 0);
    unsetenv("CSVJET_CACHE_DIR");
    ck_assert_int_eq(source_builds(), 1);
    ck_assert_ptr_nonnull(only_entry(formatted("%s/xdg/csvjet", folder)));
    unsetenv("XDG_CACHE_HOME");
    ck_assert_int_eq(source_builds(), 1);
    ck_assert_ptr_nonnull(only_entry(formatted("%s/.cache/csvjet", folder)));
}
END_TEST

static bool loads(void)
{
    return source_builds() >= 0;
}

START_TEST(processes_fill_the_cache_at_once)
{
    pid_t children[4];
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = start_child(loads);
    for (size_t i = 0; i < COUNT_OF(children); i++)
        ck_assert(child_succeeded(children[i]));
    ck_assert_ptr_nonnull(only_entry(folder));
    ck_assert_int_eq(source_builds(), 0);
}
END_TEST

SUITE(kernel_cache, CK_FORK)
{
    Suite *suite = suite_create("kernel_cache");
    if (!has_pocl_and_mock())
        return skipped(suite, "the tests of the kernel cache, which need pocl");
    TCase *calls = add_case(suite, "calls");
    tcase_add_checked_fixture(calls, start_with_empty_cache, free_shared_context);
    tcase_add_test(calls, an_entry_is_reused_and_a_damaged_one_replaced);
    tcase_add_test(calls, an_unwritable_cache_only_costs_a_build);
    tcase_add_test(calls, the_environment_chooses_the_folder);
    tcase_add_test(calls, processes_fill_the_cache_at_once);
    return suite;
}
