/* The choice of device. */
#include <stdio.h>
#include <string.h>

#include "fixture.h"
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

Suite *backends_suite(void)
{
    Suite *suite = suite_create("backends");
    TCase *calls = add_case(suite, "calls");
    tcase_add_test(calls, the_cpu_is_listed_first_then_opencl);
    tcase_add_test(calls, an_unknown_device_is_refused);
    tcase_add_test(calls, auto_keeps_small_inputs_on_the_cpu);
    if (strcmp(targets[target_count - 1], OPENCL_TARGET) == 0 && find_cpu_device() >= 0)
        tcase_add_test(calls, auto_never_uses_opencl_on_a_cpu);
    else
        puts("skipped: the test of backend=auto that needs an OpenCL device that is a CPU");
    return suite;
}
