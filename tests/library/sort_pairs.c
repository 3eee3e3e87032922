/* The calls that sort pairs: misuse, the caller's buffers and cancelling. What they do
 * with every shape of keys is in tests/sort. */
#include <string.h>

#include "fresh_process.h"
#include "suites.h"
#include "tests/differential/device.h"

static csvjet_error error;

START_TEST(keys_need_neither_values_nor_options)
{
    assert_succeeds(sort_shuffled_keys(NULL, &error));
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
    assert_fails(sort_shuffled_keys(options, &error), CSVJET_ERROR_CANCELLED, "cancelled");
}
END_TEST

static struct ArrowDeviceArray columns_on_device(void)
{
    struct text input = {0};
    for (size_t i = 0; i < SHUFFLED_KEYS; i++)
        text_format(&input, "%d,%zu\n", (int)shuffled(i) - SHUFFLED_KEYS / 2, i);
    csvjet_options *options = options_with("names=key,row & types=key=int32,row=uint64");
    csvjet_options_set_context(options, borrowing_context);
    csvjet_reader *reader;
    struct ArrowDeviceArrayStream stream;
    struct ArrowDeviceArray batch;
    assert_succeeds(csvjet_reader_new(&reader, options, &error));
    assert_succeeds(csvjet_reader_add_memory(reader, input.data, input.size, "a.csv", &error));
    assert_succeeds(csvjet_reader_device_stream(reader, &stream, &error));
    ck_assert_int_eq(stream.get_next(&stream, &batch), 0);
    ck_assert_int_eq(batch.array.length, SHUFFLED_KEYS);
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
        csvjet_sort_opencl_pairs(keys, type, rows, 8, SHUFFLED_KEYS, borrowing_context, &error));
    const int32_t *sorted_keys = (const int32_t *)device_read(keys).data;
    const uint64_t *sorted_rows = (const uint64_t *)device_read(rows).data;
    size_t misplaced = 0;
    for (size_t i = 0; i < SHUFFLED_KEYS; i++)
        misplaced += sorted_keys[i] != (int)i - SHUFFLED_KEYS / 2 || shuffled(sorted_rows[i]) != i;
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
