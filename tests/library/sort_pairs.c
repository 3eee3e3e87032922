/* The calls that sort pairs: misuse, the caller's buffers, cancelling and a failing device. What
 * they do with every shape of keys is in tests/sort. */
#include <string.h>

#include "fresh_process.h"
#include "suites.h"
#include "tests/differential/device.h"

enum {
    COUNT = 10007 /* a prime, so that a multiple of the position shuffles the keys */
};

static csvjet_error error;

static uint64_t shuffled(size_t position)
{
    return position * 7919 % COUNT;
}

static int sort_shuffled_keys(csvjet_options *options)
{
    uint64_t *keys = scratch(COUNT * sizeof *keys);
    for (size_t i = 0; i < COUNT; i++)
        keys[i] = shuffled(i);
    int status = csvjet_sort_pairs(keys, CSVJET_KEY_UINT64, NULL, 0, COUNT, options, &error);
    csvjet_options_free(options);
    size_t misplaced = 0;
    for (size_t i = 0; !status && i < COUNT; i++)
        misplaced += keys[i] != i;
    ck_assert_uint_eq(misplaced, 0);
    return status;
}

START_TEST(keys_need_neither_values_nor_options)
{
    assert_succeeds(sort_shuffled_keys(NULL));
    assert_succeeds(csvjet_sort_pairs(NULL, CSVJET_KEY_INT32, NULL, 4, 0, NULL, &error));
}
END_TEST

START_TEST(misuse_is_refused)
{
    uint32_t keys[2] = {2, 1}, values[2];
    const enum csvjet_key_type type = CSVJET_KEY_UINT32;
    assert_fails(csvjet_sort_pairs(keys, 6, values, 4, 2, NULL, &error), CSVJET_ERROR_USAGE,
                 "not a csvjet_key_type");
    assert_fails(csvjet_sort_pairs(keys, type, values, 2, 2, NULL, &error), CSVJET_ERROR_USAGE,
                 "0, 4 or 8 bytes");
    assert_fails(csvjet_sort_pairs(keys, type, NULL, 4, 2, NULL, &error), CSVJET_ERROR_USAGE,
                 "NULL");
    assert_fails(csvjet_sort_pairs(keys, type, keys, 4, 2, NULL, &error), CSVJET_ERROR_USAGE,
                 "apart");
    assert_fails(csvjet_sort_opencl_pairs(keys, type, values, 4, 2, NULL, &error),
                 CSVJET_ERROR_USAGE, "needs a context");
    ck_assert_int_ne(csvjet_sort_opencl_pairs(keys, type, values, 4, 2, shared_context, NULL), 0);
    ck_assert_uint_eq(keys[0], 2);
}
END_TEST

static int refuse_to_go_on(void *user, uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    return 1;
}

START_TEST(the_progress_function_cancels)
{
    csvjet_options *options = options_with(NULL);
    csvjet_options_set_progress(options, refuse_to_go_on, NULL);
    assert_fails(sort_shuffled_keys(options), CSVJET_ERROR_CANCELLED, "cancelled");
}
END_TEST

static struct ArrowDeviceArray columns_on_device(void)
{
    struct text input = {0};
    for (size_t i = 0; i < COUNT; i++)
        text_format(&input, "%d,%zu\n", (int)shuffled(i) - COUNT / 2, i);
    csvjet_options *options = options_with("names=key,row & types=key=int32,row=uint64");
    csvjet_options_set_context(options, borrowing_context);
    csvjet_reader *reader;
    struct ArrowDeviceArrayStream stream;
    struct ArrowDeviceArray batch;
    assert_succeeds(csvjet_reader_new(&reader, options, &error));
    assert_succeeds(csvjet_reader_add_memory(reader, input.data, input.size, "a.csv", &error));
    assert_succeeds(csvjet_reader_device_stream(reader, &stream, &error));
    ck_assert_int_eq(stream.get_next(&stream, &batch), 0);
    ck_assert_int_eq(batch.array.length, COUNT);
    stream.release(&stream);
    csvjet_reader_close(reader);
    csvjet_options_free(options);
    return batch;
}

START_TEST(buffers_are_sorted_on_their_device)
{
    struct ArrowDeviceArray batch = columns_on_device();
    void *keys = (void *)batch.array.children[0]->buffers[1],
         *rows = (void *)batch.array.children[1]->buffers[1];
    const enum csvjet_key_type type = CSVJET_KEY_INT32;
    assert_succeeds(
        csvjet_sort_opencl_pairs(keys, type, rows, 8, COUNT, borrowing_context, &error));
    const int32_t *sorted_keys = (const int32_t *)device_read(keys).data;
    const uint64_t *sorted_rows = (const uint64_t *)device_read(rows).data;
    size_t misplaced = 0;
    for (size_t i = 0; i < COUNT; i++)
        misplaced += sorted_keys[i] != (int)i - COUNT / 2 || shuffled(sorted_rows[i]) != i;
    ck_assert_uint_eq(misplaced, 0);

    assert_fails(csvjet_sort_opencl_pairs(keys, type, rows, 8, 1 << 20, borrowing_context, &error),
                 CSVJET_ERROR_USAGE, "beyond the OpenCL buffer");
    struct device_memory fixed = device_copy(slice_of("87654321"), 0, false);
    assert_fails(
        csvjet_sort_opencl_pairs(fixed.buffer, type, rows, 8, 2, borrowing_context, &error),
        CSVJET_ERROR_USAGE, "CL_MEM_READ_WRITE");
    device_free(fixed);
    batch.array.release(&batch.array);
}
END_TEST

/* Fails each call of one kind in turn, until the sort no longer makes that many. */
START_TEST(a_failing_device_is_reported)
{
    struct mock *mock = install_mock();
    const char *settings = "backend=opencl & devices=0 & threads=2 & chunk-size=48K";
    unsigned number = 0;
    for (int status = 1; status;) {
        if (_i == MOCK_BUFFER || !number) /* a context keeps its buffers for the next sort */
            renew_context();
        mock->calls[_i] = mock->failures = 0;
        mock->failing[_i] = ++number;
        status = sort_shuffled_keys(options_with(settings));
        ck_assert_int_eq(status, mock->failures ? CSVJET_ERROR_DEVICE : 0);
    }
    ck_assert_uint_gt(number, 3);
    free_shared_context();
}
END_TEST

SUITE(sort_pairs, CK_NOFORK)
{
    Suite *suite = suite_create("sort_pairs");
    TCase *calls = add_case(suite, "calls");
    tcase_add_test(calls, keys_need_neither_values_nor_options);
    tcase_add_test(calls, misuse_is_refused);
    tcase_add_test(calls, the_progress_function_cancels);
    if (!borrowing_context)
        return skipped(suite, "sorting OpenCL buffers");
    tcase_add_test(calls, buffers_are_sorted_on_their_device);
    return suite;
}

SUITE(sort_on_mock_gpu, CK_FORK)
{
    Suite *suite = suite_create("sort_on_mock_gpu");
    if (!has_pocl_and_mock())
        return skipped(suite, "sorting on a mock GPU, which needs pocl");
    tcase_add_loop_test(add_case(suite, "calls"), a_failing_device_is_reported, MOCK_BUFFER,
                        MOCK_WRITE + 1);
    return suite;
}
