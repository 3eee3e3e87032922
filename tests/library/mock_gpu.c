/* The scheduler with a GPU beside the CPU, and with one that fails. */
#include <string.h>
#include <time.h>

#include "fresh_process.h"
#include "suites.h"

enum {
    TEXT_SIZE = 2000,
    /* Enough for backend=auto to give two threads' work to an open GPU. */
    LARGE_ROWS = 17000,
    FAILURES_UNDER_AUTO = 6
};

#define SHARED_WORK "devices=0 & threads=2 & chunk-size=256K"
#define GPU_ONLY "devices=0 & threads=2 & chunk-size=16K & backend=opencl"

static struct mock *mock;

static void start_with_mock(void)
{
    mock = install_mock();
    renew_context();
}

static void open_gpu(void)
{
    fail_call(mock, NULL, 0);
    renew_context();
    struct load load = load_input(numbered_rows(1, 1), GPU_ONLY, TABLE_FROM_MEMORY);
    ck_assert_msg(has_numbered_rows(&load, 1, 1), "%s", load.error.message);
    fail_call(mock, NULL, 0);
    mock->written_bytes = 0;
}

/* Holds the CPU back until the GPU has a claim, however late its thread starts. */
static int wait_for_gpu(void *user, uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    if (!mock->written_bytes && !mock->failures)
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    return 0;
}

static struct load share_work(struct slice input, size_t rows, const char *settings, enum way way)
{
    csvjet_options *options = options_with(SHARED_WORK " & stats=true & types=n=int64,s=string");
    apply_settings(options, settings);
    csvjet_options_set_progress(options, wait_for_gpu, NULL);
    struct load load = load_inputs((struct slice[MOST_INPUTS]){input}, options, way);
    csvjet_options_free(options);
    ck_assert_msg(has_numbered_rows(&load, rows, TEXT_SIZE), "%s", load.error.message);
    return load;
}

START_TEST(an_open_gpu_and_the_cpu_share_a_large_input)
{
    static const enum way ways[] = {TABLE_FROM_MEMORY, STREAM_FROM_FILE};
    struct slice input = numbered_rows(LARGE_ROWS, TEXT_SIZE);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        open_gpu();
        struct load load = share_work(input, LARGE_ROWS, NULL, ways[i]);
        ck_assert_msg(mentions(load.stats, "the CPU and a GPU*\ncpu (*\nopencl 0 ("), "%s",
                      load.stats);
        ck_assert_uint_gt(load.counts[CSVJET_BYTES_ON_OPENCL], 0);
        ck_assert_uint_eq(load.notice_count, 0);
    }
}
END_TEST

static bool stays_on_the_cpu(size_t rows, enum way way)
{
    struct load load = load_input(numbered_rows(rows, TEXT_SIZE), SHARED_WORK, way);
    return has_numbered_rows(&load, rows, TEXT_SIZE) && !load.counts[CSVJET_BYTES_ON_OPENCL] &&
           !load.notice_count;
}

START_TEST(a_gpu_is_left_alone_where_it_cannot_help)
{
    ck_assert(!mentions(csvjet_context_device(shared_context, 1), "a CPU"));
    ck_assert(stays_on_the_cpu(LARGE_ROWS, TABLE_FROM_MEMORY)); /* it is not open yet */
    open_gpu();
    ck_assert(stays_on_the_cpu(LARGE_ROWS / 10, TABLE_FROM_MEMORY));
    ck_assert(stays_on_the_cpu(LARGE_ROWS, TABLE_FROM_PIPE));
    ck_assert_uint_eq(mock->calls, 0);
}
END_TEST

/* A load this large is too slow for every call, which the suite device_faults covers. */
static const char *const failing_under_auto[] = {"CreateBuffer", "EnqueueNDRangeKernel",
                                                 "EnqueueReadBuffer", "EnqueueWriteBuffer",
                                                 "WaitForEvents"};

START_TEST(the_cpu_takes_over_from_a_failure)
{
    const char *function = failing_under_auto[_i];
    struct slice input = numbered_rows(LARGE_ROWS, TEXT_SIZE);
    size_t takeovers = 0;
    for (unsigned number = 1; number <= FAILURES_UNDER_AUTO; number++) {
        void *mark = scratch_mark();
        open_gpu();
        fail_call(mock, function, number);
        struct load load = share_work(input, LARGE_ROWS, NULL,
                                      number % 2 ? TABLE_FROM_MEMORY : STREAM_FROM_MEMORY);
        /* Without pinned memory a GPU only works more slowly. */
        if (strcmp(function, "CreateBuffer") != 0 || load.notice_count)
            ck_assert_uint_eq(load.notice_count, mock->failures);
        if (load.notice_count)
            ck_assert(mentions(load.notices[0], "the CPU took over from a GPU: *OpenCL error"));
        takeovers += load.notice_count;
        scratch_release(mark);
    }
    ck_assert_uint_gt(takeovers, 0);
}
END_TEST

START_TEST(a_gpu_that_fails_on_several_threads_gets_one_notice)
{
    const size_t rows = 2 * LARGE_ROWS;
    open_gpu();
    mock->keeps_failing = true;
    fail_call(mock, "EnqueueNDRangeKernel", 2);
    struct load load =
        share_work(numbered_rows(rows, TEXT_SIZE), rows, "threads=4", TABLE_FROM_MEMORY);
    ck_assert_uint_eq(load.counts[CSVJET_BYTES_ON_OPENCL], 0);
    ck_assert_uint_eq(load.notice_count, 1);
}
END_TEST

static struct ArrowDeviceArray inherited;

static bool works_without_opencl(void)
{
    bool refuses = true, uses_cpu = stays_on_the_cpu(LARGE_ROWS, TABLE_FROM_MEMORY);
    inherited.array.release(&inherited.array);
    /* With the parent's context, then with a new one. */
    for (int i = 0; i < 2; i++, renew_context()) {
        struct load load = load_input(numbered_rows(1, 1), GPU_ONLY, TABLE_FROM_MEMORY);
        refuses &= load.error.code == CSVJET_ERROR_DEVICE && mentions(load.error.message, "fork");
    }
    return uses_cpu && refuses;
}

START_TEST(a_forked_child_does_without_opencl)
{
    struct ArrowDeviceArrayStream stream;
    csvjet_error error;
    csvjet_reader *reader = reader_of("n\n1\n", GPU_ONLY);
    assert_succeeds(csvjet_reader_device_stream(reader, &stream, &error));
    ck_assert_int_eq(stream.get_next(&stream, &inherited), 0);
    stream.release(&stream);
    csvjet_reader_close(reader);
    ck_assert(child_succeeded(start_child(works_without_opencl)));
    inherited.array.release(&inherited.array);
    open_gpu();
}
END_TEST

SUITE(mock_gpu, CK_FORK)
{
    Suite *suite = suite_create("mock_gpu");
    if (!has_pocl_and_mock())
        return skipped(suite, "the tests of a mock GPU, which need pocl");
    TCase *calls = add_case(suite, "calls");
    tcase_add_checked_fixture(calls, start_with_mock, free_shared_context);
    tcase_add_test(calls, an_open_gpu_and_the_cpu_share_a_large_input);
    tcase_add_test(calls, a_gpu_is_left_alone_where_it_cannot_help);
    tcase_add_loop_test(calls, the_cpu_takes_over_from_a_failure, 0, COUNT_OF(failing_under_auto));
    tcase_add_test(calls, a_gpu_that_fails_on_several_threads_gets_one_notice);
    tcase_add_test(calls, a_forked_child_does_without_opencl);
    return suite;
}
