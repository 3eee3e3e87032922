/* What only C can do with a CUDA table, against the mocks. The Python tests compare its values. */
#include <string.h>

#include "fresh_process.h"
#include "suites.h"

enum {
    ANCHOR = 1 /* the allocation that a device keeps while it is open */
};

static struct mock *mock;
static struct mock_cuda *cuda;
static struct ArrowSchema schema;
static struct ArrowDeviceArray table;
static csvjet_error error;

/* The mock's device memory can be read directly. */
static void start_with_mocks(void)
{
    mock = install_mock();
    cuda = install_mock_cuda();
    renew_context();
}

START_TEST(a_column_outlives_its_table_reader_and_context)
{
    csvjet_reader *reader = reader_of("n,s\n1,a\n,bc\n3,d\n", "chunk-size=4");
    assert_succeeds(csvjet_reader_cuda_table(reader, 0, &schema, &table, &error));
    ck_assert_int_eq(csvjet_reader_cuda_table(reader, 0, &schema, &table, &error),
                     CSVJET_ERROR_USAGE);
    csvjet_reader_close(reader);
    free_shared_context();
    ck_assert_int_eq(table.device_type, ARROW_DEVICE_CUDA);
    ck_assert_str_eq(schema.children[1]->format, "u");
    ck_assert(memcmp(table.array.children[1]->buffers[1], ((int32_t[]){0, 1, 3, 4}), 16) == 0);

    struct ArrowDeviceArray values;
    struct ArrowArray column = *table.array.children[0], slice = column;
    table.array.children[0]->release = NULL;
    slice.length--;
    const int64_t fill = -1;
    ck_assert_int_eq(csvjet_cuda_values(&table.array, &fill, &values, NULL), CSVJET_ERROR_USAGE);
    ck_assert_int_eq(csvjet_cuda_values(&slice, &fill, &values, NULL), CSVJET_ERROR_USAGE);
    ck_assert_int_eq(csvjet_cuda_values(&column, NULL, &values, NULL), CSVJET_ERROR_USAGE);
    table.array.release(&table.array);
    schema.release(&schema);

    assert_succeeds(csvjet_cuda_values(&column, &fill, &values, &error));
    column.release(&column);
    ck_assert_int_eq(cuda->handles, 1 + ANCHOR);
    ck_assert(memcmp(values.array.buffers[1], ((int64_t[]){1, -1, 3}), 24) == 0);
    values.array.release(&values.array);
    ck_assert_int_eq(cuda->handles, 0);
    ck_assert_uint_eq(cuda->misuses, 0);
}
END_TEST

START_TEST(a_reader_can_load_on_the_host_after_a_device_is_refused)
{
    csvjet_reader *reader = reader_of("a,b\n1,2\n", NULL);
    ck_assert_int_eq(csvjet_reader_cuda_table(reader, -1, &schema, &table, &error),
                     CSVJET_ERROR_USAGE);
    ck_assert_int_eq(csvjet_reader_cuda_table(reader, 2, &schema, &table, &error),
                     CSVJET_ERROR_DEVICE);
    struct ArrowArray batch;
    assert_succeeds(csvjet_reader_next(reader, &batch, &error));
    ck_assert_int_eq(*(const int64_t *)batch.children[1]->buffers[1], 2);
    batch.release(&batch);
    csvjet_reader_close(reader);
}
END_TEST

static int load_table(void)
{
    csvjet_reader *reader = reader_of("n\n1\n2\n", NULL);
    const int code = csvjet_reader_cuda_table(reader, 0, &schema, &table, &error);
    csvjet_reader_close(reader);
    if (!code)
        schema.release(&schema);
    return code;
}

START_TEST(memory_stays_mapped_until_a_wait_for_kernels_succeeds)
{
    assert_succeeds(load_table());
    cuda->is_capturing = true;
    table.array.release(&table.array);
    ck_assert_int_eq(cuda->mappings, 1 + ANCHOR);
    cuda->is_capturing = false;
    assert_succeeds(load_table());
    ck_assert_int_eq(cuda->mappings, 1 + ANCHOR);
    table.array.release(&table.array);
    free_shared_context();
    ck_assert_int_eq(cuda->handles + cuda->mappings + cuda->pushes, 0);
}
END_TEST

START_TEST(a_failed_hand_over_is_an_error)
{
    mock->failing_hand_over = 1;
    assert_fails(load_table(), CSVJET_ERROR_DEVICE, "acquiring CUDA's memory");
    assert_succeeds(load_table());
    struct ArrowDeviceArray mask;
    mock->failing_hand_over = 2;
    assert_fails(csvjet_cuda_validity(table.array.children[0], &mask, &error), CSVJET_ERROR_DEVICE,
                 "acquiring CUDA's memory");
    ck_assert_int_eq(mock->acquired, 0);
    table.array.release(&table.array);
    mock->failing_hand_over = 2;
    assert_fails(load_table(), CSVJET_ERROR_DEVICE, "back to CUDA");
    free_shared_context();
    ck_assert_int_eq(cuda->handles, 0);
}
END_TEST

SUITE(cuda, CK_FORK)
{
    Suite *suite = suite_create("cuda");
    if (!has_pocl_and_mock())
        return skipped(suite, "the tests of a mock CUDA, which need pocl");
    TCase *tables = add_case(suite, "tables");
    tcase_add_checked_fixture(tables, start_with_mocks, free_shared_context);
    tcase_add_test(tables, a_column_outlives_its_table_reader_and_context);
    tcase_add_test(tables, a_reader_can_load_on_the_host_after_a_device_is_refused);
    tcase_add_test(tables, memory_stays_mapped_until_a_wait_for_kernels_succeeds);
    tcase_add_test(tables, a_failed_hand_over_is_an_error);
    return suite;
}
