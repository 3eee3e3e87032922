/* The life of a reader, and who owns what. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "spell.h"
#include "suites.h"

#define SMALL_INPUT "n,s\n1,a\n2,b\n"
#define SMALL_TABLE "n:int64|s:string\n1|a\n2|b"

START_TEST(one_call_gives_a_table_and_a_report)
{
    static const char input[] = "Title\n" SMALL_INPUT;
    csvjet_error error;
    csvjet_report *report;
    struct ArrowArrayStream table;
    write_file("a.csv", slice_of(input));
    assert_succeeds(csvjet_read_table(&table, &report, "a.csv", NULL, &error));
    ck_assert_pstr_eq(spell_stream(&table), SMALL_TABLE);
    ck_assert(mentions(csvjet_report_notice(report, 0), "title"));
    ck_assert_ptr_null(csvjet_report_notice(report, 1));
    ck_assert_uint_eq(csvjet_report_count(report, CSVJET_ROWS_KEPT), 2);
    ck_assert_uint_eq(csvjet_report_count(report, CSVJET_BYTES_READ), strlen(input));
    ck_assert_uint_eq(csvjet_report_count(report, (enum csvjet_counter)99), 0);
    csvjet_report_free(report);
}
END_TEST

START_TEST(what_cannot_be_read_is_named)
{
    csvjet_error error;
    struct ArrowArrayStream table;
    assert_fails(csvjet_read_table(&table, NULL, "absent.csv", NULL, &error), CSVJET_ERROR_IO,
                 "absent.csv: ");
    ck_assert_str_eq(error.file, "absent.csv");
    assert_fails(csvjet_read_table(&table, NULL, "absent*", NULL, &error), CSVJET_ERROR_IO,
                 "no file matches");
    write_file("sheet.xlsx", slice_of("PK\x03\x04 and so on"));
    assert_fails(csvjet_read_table(&table, NULL, "sheet.xlsx", NULL, &error), CSVJET_ERROR_DATA,
                 "not delimited text");
}
END_TEST

START_TEST(a_descriptor_is_read_from_its_position_and_left_open)
{
    csvjet_error error;
    csvjet_reader *reader;
    struct ArrowArrayStream table;
    write_file("a.csv", slice_of("\"skip" SMALL_INPUT));
    int fd = open("a.csv", O_RDONLY);
    ck_assert_int_eq(lseek(fd, 5, SEEK_SET), 5);
    assert_succeeds(csvjet_reader_new(&reader, NULL, &error));
    assert_succeeds(csvjet_reader_add_fd(reader, fd, "open file", &error));
    assert_succeeds(csvjet_reader_table(reader, &table, &error));
    csvjet_reader_close(reader);
    ck_assert_pstr_eq(spell_stream(&table), SMALL_TABLE);
    ck_assert_int_eq(close(fd), 0);
}
END_TEST

START_TEST(a_used_reader_is_an_error_not_an_empty_table)
{
    csvjet_error error;
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    struct ArrowSchema schema;
    struct table heading = {0};
    csvjet_reader *reader = reader_of(SMALL_INPUT, NULL);
    assert_succeeds(csvjet_reader_check(reader, &error));
    assert_fails(csvjet_reader_table(reader, &stream, &error), CSVJET_ERROR_USAGE, "used up");
    assert_fails(csvjet_reader_stream(reader, &stream, &error), CSVJET_ERROR_USAGE, "used up");
    assert_fails(csvjet_reader_next(reader, &batch, &error), CSVJET_ERROR_USAGE, "used up");
    assert_fails(csvjet_reader_check(reader, &error), CSVJET_ERROR_USAGE, "used up");
    assert_fails(csvjet_reader_add_memory(reader, "", 0, "b.csv", &error), CSVJET_ERROR_USAGE,
                 "before the first read");
    assert_succeeds(csvjet_reader_schema(reader, &schema, &error));
    ck_assert_pstr_eq(take_schema(&heading, &schema), NULL);
    ck_assert_str_eq(spell_table(&heading), "n:int64|s:string");
    csvjet_reader_close(reader);
}
END_TEST

START_TEST(batches_are_never_empty_and_the_end_repeats)
{
    csvjet_error error;
    struct ArrowArray batch;
    csvjet_reader *reader =
        reader_of(repeated("n,s\n1,a\n", "\n", 100, "2,b\n").data, "chunk-size=8");
    for (int i = 0; i < 4; i++) {
        assert_succeeds(csvjet_reader_next(reader, &batch, &error));
        ck_assert_int_eq(batch.release != NULL, i < 2);
        if (batch.release) {
            ck_assert_int_eq(batch.length, 1);
            batch.release(&batch);
        }
    }
    csvjet_reader_close(reader);
}
END_TEST

START_TEST(a_failure_repeats)
{
    csvjet_error error;
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    csvjet_reader *reader = reader_of("n,s\nx,a\n", "types=n=int8");
    assert_succeeds(csvjet_reader_stream(reader, &stream, &error));
    for (int i = 0; i < 2; i++) {
        ck_assert_int_ne(stream.get_next(&stream, &batch), 0);
        ck_assert(mentions(stream.get_last_error(&stream), "a.csv:2: column \"n\""));
    }
    stream.release(&stream);
    assert_fails(csvjet_reader_check(reader, &error), CSVJET_ERROR_DATA, "a.csv:2: ");
    csvjet_reader_close(reader);
}
END_TEST

START_TEST(a_stream_keeps_its_reader_alive)
{
    csvjet_error error;
    struct ArrowArrayStream stream, second;
    csvjet_reader *reader = reader_of(SMALL_INPUT, "chunk-size=4");
    assert_succeeds(csvjet_reader_stream(reader, &stream, &error));
    assert_fails(csvjet_reader_stream(reader, &second, &error), CSVJET_ERROR_USAGE, "used up");
    csvjet_reader_close(reader);
    ck_assert_pstr_eq(spell_stream(&stream), SMALL_TABLE);
}
END_TEST

START_TEST(batches_outlive_their_input_reader_and_context)
{
    for (size_t i = 0; i < target_count; i++) {
        char input[] = SMALL_INPUT;
        csvjet_error error;
        csvjet_reader *reader;
        struct ArrowSchema schema;
        struct ArrowArray batch;
        csvjet_context *context = csvjet_context_new();
        csvjet_options *options = options_with(targets[i]);
        csvjet_options_set_context(options, context);
        csvjet_context_free(context);
        assert_succeeds(csvjet_reader_new(&reader, options, &error));
        csvjet_options_free(options);
        assert_succeeds(csvjet_reader_add_memory(reader, input, strlen(input), "a.csv", &error));
        assert_succeeds(csvjet_reader_schema(reader, &schema, &error));
        assert_succeeds(csvjet_reader_next(reader, &batch, &error));
        csvjet_reader_close(reader);
        memset(input, '?', strlen(input));

        struct table table = {0};
        ck_assert_pstr_eq(take_schema(&table, &schema), NULL);
        ck_assert_pstr_eq(take_batch(&table, &batch), NULL);
        ck_assert_str_eq(spell_table(&table), SMALL_TABLE);
    }
}
END_TEST

START_TEST(a_moved_child_outlives_its_parent)
{
    for (size_t i = 0; i < target_count; i++) {
        csvjet_error error;
        struct ArrowSchema schema;
        struct ArrowArray batch;
        csvjet_reader *reader = reader_of(SMALL_INPUT, targets[i]);
        assert_succeeds(csvjet_reader_schema(reader, &schema, &error));
        assert_succeeds(csvjet_reader_next(reader, &batch, &error));
        csvjet_reader_close(reader);
        struct ArrowSchema field = *schema.children[1];
        struct ArrowArray column = *batch.children[1];
        schema.children[1]->release = NULL;
        batch.children[1]->release = NULL;
        schema.release(&schema);
        batch.release(&batch);

        /* This load would reuse the column's memory, had that been given back. */
        reader = reader_of("n,s\n8,y\n9,z\n", targets[i]);
        assert_succeeds(csvjet_reader_next(reader, &batch, &error));
        csvjet_reader_close(reader);
        const int32_t *offsets = column.buffers[1];
        ck_assert_mem_eq((const char *)column.buffers[2] + offsets[column.offset], "ab", 2);
        ck_assert_str_eq(field.name, "s");
        batch.release(&batch);
        field.release(&field);
        column.release(&column);
        ck_assert(!field.release && !column.release);
    }
}
END_TEST

START_TEST(missing_arguments_are_usage_errors)
{
    csvjet_reader *reader = reader_of(SMALL_INPUT, NULL), *empty, *unmade;
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    ck_assert_int_eq(csvjet_reader_new(&empty, NULL, NULL), 0);
    const int codes[] = {
        csvjet_read_table(&stream, NULL, NULL, NULL, NULL),
        csvjet_options_set(NULL, "trim", "true", NULL),
        csvjet_options_read_job(NULL, "load.job", NULL),
        csvjet_report_rejects(NULL, &stream, NULL),
        csvjet_reader_new(NULL, NULL, NULL),
        csvjet_reader_open(&unmade, NULL, NULL, NULL),
        csvjet_reader_add_path(reader, NULL, NULL),
        csvjet_reader_add_memory(reader, NULL, 1, "b.csv", NULL),
        csvjet_reader_schema(reader, NULL, NULL),
        csvjet_reader_next(reader, NULL, NULL),
        csvjet_reader_next(NULL, &batch, NULL),
        csvjet_reader_stream(reader, NULL, NULL),
        csvjet_reader_table(reader, NULL, NULL),
        csvjet_reader_job(reader, NULL, NULL),
        csvjet_reader_check(empty, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        ck_assert_msg(codes[i] == CSVJET_ERROR_USAGE, "call %zu gave %d", i, codes[i]);
    csvjet_reader_close(empty);
    csvjet_reader_close(NULL);
    csvjet_report_free(NULL);
    csvjet_context_free(NULL);
    ck_assert_int_eq(csvjet_reader_table(reader, &stream, NULL), 0);
    csvjet_reader_close(reader);
    ck_assert_pstr_eq(spell_stream(&stream), SMALL_TABLE);
}
END_TEST

START_TEST(batch_rows_gives_batches_of_one_size)
{
    csvjet_error error;
    struct ArrowArray batches[4];
    struct ArrowDeviceArrayStream on_device;
    csvjet_reader *reader =
        reader_of("n,s\n0,a\n1,b\n2,c\n3,d\n4,e\n5,f\n6,g\n7,h\n", "batch-rows=3 & chunk-size=16");
    assert_fails(csvjet_reader_device_stream(reader, &on_device, &error), CSVJET_ERROR_USAGE,
                 "batch-rows");
    for (size_t i = 0; i < 4; i++)
        assert_succeeds(csvjet_reader_next(reader, &batches[i], &error));
    csvjet_reader_close(reader);
    ck_assert(!batches[3].release);
    for (int i = 0; i < 3; i++) {
        const struct ArrowArray *text = batches[i].children[1];
        ck_assert_int_eq(batches[i].length, i < 2 ? 3 : 2);
        ck_assert_int_eq(text->offset + *(const int32_t *)text->buffers[1], 0);
        ck_assert_int_eq(*(const char *)text->buffers[2], 'a' + 3 * i);
        batches[i].release(&batches[i]);
    }
}
END_TEST

START_TEST(cancelling_drops_the_rows_that_wait_for_a_batch)
{
    csvjet_error error;
    struct ArrowArray batch;
    csvjet_reader *reader = reader_of(SMALL_INPUT, "batch-rows=1");
    assert_succeeds(csvjet_reader_next(reader, &batch, &error));
    batch.release(&batch);
    csvjet_reader_cancel(reader);
    assert_fails(csvjet_reader_next(reader, &batch, &error), CSVJET_ERROR_CANCELLED, "cancelled");
    csvjet_reader_close(reader);
}
END_TEST

SUITE(readers, CK_NOFORK)
{
    Suite *suite = suite_create("readers");
    TCase *calls = add_case(suite, "calls");
    tcase_add_test(calls, one_call_gives_a_table_and_a_report);
    tcase_add_test(calls, what_cannot_be_read_is_named);
    tcase_add_test(calls, a_descriptor_is_read_from_its_position_and_left_open);
    tcase_add_test(calls, a_used_reader_is_an_error_not_an_empty_table);
    tcase_add_test(calls, batches_are_never_empty_and_the_end_repeats);
    tcase_add_test(calls, batch_rows_gives_batches_of_one_size);
    tcase_add_test(calls, cancelling_drops_the_rows_that_wait_for_a_batch);
    tcase_add_test(calls, a_failure_repeats);
    tcase_add_test(calls, a_stream_keeps_its_reader_alive);
    tcase_add_test(calls, batches_outlive_their_input_reader_and_context);
    tcase_add_test(calls, a_moved_child_outlives_its_parent);
    tcase_add_test(calls, missing_arguments_are_usage_errors);
    return suite;
}
