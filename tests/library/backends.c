/* The choice of device, and the stats that explain it. */
#include <stdio.h>

#include "load.h"
#include "suites.h"

START_TEST(the_cpu_is_listed_first_then_opencl)
{
    ck_assert(mentions(csvjet_context_device(shared_context, 0), "cpu"));
    ck_assert(mentions(csvjet_context_device(shared_context, 1), "opencl"));
    ck_assert_ptr_null(csvjet_context_device(shared_context, 1000));
}
END_TEST

START_TEST(an_unknown_device_is_refused)
{
    csvjet_error error;
    csvjet_reader *reader = reader_of("n,s\n1,a\n", "backend=opencl & devices=63");
    assert_fails(csvjet_reader_check(reader, &error), CSVJET_ERROR_DEVICE, "OpenCL");
    csvjet_reader_close(reader);
}
END_TEST

static uint64_t bytes_on_opencl(const char *input, const char *settings)
{
    csvjet_error error;
    csvjet_reader *reader = reader_of(input, settings);
    assert_succeeds(csvjet_reader_check(reader, &error));
    uint64_t bytes = csvjet_report_count(csvjet_reader_report(reader), CSVJET_BYTES_ON_OPENCL);
    csvjet_reader_close(reader);
    return bytes;
}

START_TEST(auto_keeps_small_inputs_on_the_cpu)
{
    ck_assert_uint_eq(bytes_on_opencl("n,s\n1,a\n", "backend=auto"), 0);
}
END_TEST

/* The number of an OpenCL device that is a CPU, or -1. */
static int find_cpu_device(void)
{
    const char *line;
    for (int i = 0; (line = csvjet_context_device(shared_context, (size_t)i + 1)); i++)
        if (mentions(line, "a CPU"))
            return i;
    return -1;
}

/* The device is open and the input large, so a GPU in its place would be used. */
START_TEST(auto_never_uses_opencl_on_a_cpu)
{
    const char *device = formatted("devices=%d & threads=2", find_cpu_device());
    ck_assert_uint_gt(bytes_on_opencl("n,s\n1,a\n", formatted("%s & backend=opencl", device)), 0);
    const char *row = repeated("1,", "x", 1021, "\n").data;
    ck_assert_uint_eq(bytes_on_opencl(repeated("n,s\n", row, 100 << 10, "").data, device), 0);
}
END_TEST

static void check_stats(const char *settings, const char *pattern)
{
    const char *stats = load_input(repeated("n,s\n", "1,a\n", 1000, ""),
                                   formatted("stats=true & %s", settings), TABLE_FROM_FILE)
                            .stats;
    ck_assert_msg(stats && mentions(stats, pattern), "%s", stats);
}

START_TEST(stats_say_who_did_the_work_and_why)
{
    check_stats("backend=auto",
                "backend: the CPU, *too small*\ncpu (*): 4000 bytes in 1 chunk\n"
                "elapsed: * ms, in 1 pass on up to 1 thread\n*read: *parse: * ms\n");
    check_stats("backend=cpu & isa=scalar & chunk-size=1000 & threads=2",
                "as backend says\ncpu (scalar): 4000 bytes in 4 chunks\n*up to 2 threads");
    if (borrowing_context)
        check_stats(OPENCL_TARGET, "OpenCL, as backend says\nopencl * (*): 4000 bytes in 1 chunk\n"
                                   "*upload: *kernels: *download: ");
}
END_TEST

START_TEST(stats_come_only_on_request_and_at_the_end)
{
    csvjet_error error;
    ck_assert_ptr_null(load_input(slice_of("n\n1\n"), NULL, TABLE_FROM_MEMORY).stats);
    ck_assert_ptr_null(csvjet_report_stats(NULL));
    csvjet_reader *reader = reader_of("n\n1\n", "stats=true");
    ck_assert_ptr_null(csvjet_report_stats(csvjet_reader_report(reader)));
    assert_succeeds(csvjet_reader_check(reader, &error));
    ck_assert_ptr_nonnull(csvjet_report_stats(csvjet_reader_report(reader)));
    csvjet_reader_close(reader);
}
END_TEST

SUITE(backends, CK_NOFORK)
{
    Suite *suite = suite_create("backends");
    TCase *calls = add_case(suite, "calls");
    tcase_add_test(calls, the_cpu_is_listed_first_then_opencl);
    tcase_add_test(calls, an_unknown_device_is_refused);
    tcase_add_test(calls, auto_keeps_small_inputs_on_the_cpu);
    tcase_add_test(calls, stats_say_who_did_the_work_and_why);
    tcase_add_test(calls, stats_come_only_on_request_and_at_the_end);
    if (borrowing_context && find_cpu_device() >= 0)
        tcase_add_test(calls, auto_never_uses_opencl_on_a_cpu);
    else
        puts("skipped: the test of backend=auto that needs an OpenCL device that is a CPU");
    return suite;
}
