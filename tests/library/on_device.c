/* Columns that stay on a device, and text that is there already. The other suites' examples take
 * these ways too, but only with backend=opencl. */
#include "example.h"
#include "spell.h"
#include "suites.h"

#define NUMBERED "n:int64|s:string\n"

static const struct example columns[] = {
    {"several types", "n,f,d,s\n1,0.5,2031-01-02,a\n,,,\"\"\n3,2,2031-01-03,c\n",
     .table = "n:int64|f:float64|d:date|s:string\n1|0.5|2031-01-02|a\n~|~|~|\n3|2|2031-01-03|c",
     .ways = ON_DEVICE},
    {"bool", "b,n\n", .body = "true,1\n", .times = 70, .tail = ",2\nfalse,3\n",
     .table = "b:bool|n:int64\ntrue|1 x70\n~|2\nfalse|3", .ways = ON_DEVICE},
    {"string_view", "n,s\n1,short\n2,longer than a view holds\n3,\"\"\n",
     .options = "types=s=string_view",
     .table = "n:int64|s:string_view\n1|short\n2|longer than a view holds\n3|", .ways = ON_DEVICE},
    {"columns with no text", "a,b,c\n", .body = "\"\",\"\",\"\"\n", .times = 9,
     .options = "types=a=string,b=binary,c=string_view",
     .table = "a:string|b:binary|c:string_view\n|| x9", .ways = ON_DEVICE},
    {"no rows", "n,s\n", .options = "types=n=int64", .table = "n:int64|s:string",
     .ways = ON_DEVICE},
    {"defaults", "n,s\n,a\n2,\n", .options = "defaults=n=7,s=none", .table = NUMBERED "7|a\n2|none",
     .ways = ON_DEVICE},
    {"filename-column and missing columns", "n,s\n1,a\n", .second = "n,b\n2,true\n",
     .options = "filename-column=from",
     .table = "n:int64|s:string|b:bool|from:string\n1|a|~|a.csv\n2|~|true|b.csv",
     .notices = {"\"b\": not in", "\"s\": not in"}, .ways = ON_DEVICE},
    {"a limit within a batch", "n,s\n1,a\n,b\n,c\n", .body = "4,d\n", .times = 50,
     .options = "limit=2", .table = NUMBERED "1|a\n~|b", .ways = ON_DEVICE},
};

#define LATE "n,s\n1,\"a\r\nb\"\r\n", .body = "1,a\r\n", .times = 2000
static const struct example surprises[] = {
    {"rejects", LATE, .tail = "2\r\n3,c\r\n", .options = "on-error=skip",
     .table = NUMBERED "1|a<0d><0a>b\n1|a x2000\n3|c", .rejects = "a.csv:2004-2004 ~ rejected: 2",
     .ways = ON_DEVICE},
    {"an error has its true line", LATE, .tail = "x,b\n", .options = "types=n=int64",
     .error = "a.csv:2004: column \"n\"", .ways = ON_DEVICE},
    {"a late fraction", LATE, .tail = "2.5,b",
     .table = "n:float64|s:string\n1|a<0d><0a>b\n1|a x2000\n2.5|b", .ways = ON_DEVICE},
    {"late invalid text", "n,s\n", .body = "1,abcdefghijklmnopqrstuvwxyz\n", .times = 40000,
     .tail = "2,\xe9\n", .error = "a.csv:40002: *not valid UTF-8", .ways = ON_DEVICE},
    {"a record longer than a chunk", "n,s\n1,a\n2,\"", .body = "x\n", .times = 10000,
     .tail = "\"\n3,c\n", .options = "columns=n & chunk-size=1K", .table = "n:int64\n1\n2\n3",
     .ways = ON_DEVICE},
};

static const char two_rows[] = "n,s\n1,a\n2,b\n";

START_TEST(batches_and_moved_columns_outlive_their_makers)
{
    csvjet_context *context = csvjet_context_new();
    csvjet_options *options = options_with(_i ? "backend=cpu" : NULL);
    csvjet_options_set_context(options, context);
    csvjet_reader *reader;
    csvjet_error error;
    struct ArrowDeviceArrayStream stream;
    struct ArrowDeviceArray batch;
    write_file("a.csv", slice_of(two_rows));
    assert_succeeds(device_lend_to(context, &error));
    assert_succeeds(csvjet_reader_open(&reader, "a.csv", options, &error));
    assert_succeeds(csvjet_reader_device_stream(reader, &stream, &error));
    csvjet_reader_close(reader);
    ck_assert_int_eq(stream.get_next(&stream, &batch), 0);
    stream.release(&stream);
    struct ArrowArray moved = *batch.array.children[1];
    batch.array.children[1]->release = NULL;
    batch.array.release(&batch.array);

    /* This would overwrite the column, if its memory had gone back with the batch. */
    const struct slice others[MOST_INPUTS] = {slice_of("n,s\n3,c\n4,d\n")};
    ck_assert_int_eq(load_inputs(others, options, DEVICE_STREAM_FROM_FILE).error.code, 0);
    csvjet_options_free(options);
    csvjet_context_free(context);
    ck_assert_mem_eq(device_read(moved.buffers[2]).data, "ab", 2);
    moved.release(&moved);
    ck_assert(!moved.release);
}
END_TEST

/* Each input is a batch, whose dictionary the next outgrows or adds to. */
START_TEST(categories_and_their_dictionaries_stay_on_the_device)
{
    static const char *const inputs[] = {"n,s\n1,b\n2,a\n3,b\n", "n,s\n4,c\n5,a\n6,c\n",
                                         ("n,s\n7,b\n8,c\n9,a text that is far too long for the "
                                          "room that the others have left in the buffer\n")};
    static const int32_t codes[][3] = {{0, 1, 0}, {2, 1, 2}, {0, 2, 3}}, offsets[] = {0, 1, 2, 3};
    csvjet_options *options = options_with("types=s=category");
    csvjet_options_set_context(options, borrowing_context);
    csvjet_reader *reader;
    csvjet_error error;
    struct ArrowDeviceArrayStream stream;
    struct ArrowDeviceArray batches[3];
    assert_succeeds(csvjet_reader_new(&reader, options, &error));
    for (size_t i = 0; i < 3; i++)
        assert_succeeds(
            csvjet_reader_add_memory(reader, inputs[i], strlen(inputs[i]), "text", &error));
    assert_succeeds(csvjet_reader_device_stream(reader, &stream, &error));
    csvjet_reader_close(reader);
    for (size_t i = 0; i < 3; i++)
        ck_assert_int_eq(stream.get_next(&stream, &batches[i]), 0);
    stream.release(&stream);
    for (size_t i = 0; i < 3; i++) {
        const struct ArrowArray *column = batches[i].array.children[1];
        ck_assert_mem_eq(device_read(column->buffers[1]).data, codes[i], sizeof codes[i]);
        ck_assert_int_eq(column->dictionary->length, i + 2);
        ck_assert_mem_eq(device_read(column->dictionary->buffers[1]).data, offsets,
                         (i ? 4 : 3) * sizeof *offsets);
        ck_assert_mem_eq(device_read(column->dictionary->buffers[2]).data, "baca", i + 2);
        batches[i].array.release(&batches[i].array);
    }
    csvjet_options_free(options);
}
END_TEST

START_TEST(a_device_stream_uses_up_its_reader)
{
    struct ArrowDeviceArrayStream stream, second;
    struct ArrowArrayStream table;
    struct ArrowArray batch;
    csvjet_error error;
    csvjet_reader *reader = reader_of(two_rows, NULL);
    assert_fails(csvjet_reader_device_stream(NULL, &stream, &error), CSVJET_ERROR_USAGE, "missing");
    assert_fails(csvjet_reader_device_stream(reader, NULL, &error), CSVJET_ERROR_USAGE, "missing");
    assert_succeeds(csvjet_reader_device_stream(reader, &stream, &error));
    assert_fails(csvjet_reader_device_stream(reader, &second, &error), CSVJET_ERROR_USAGE, "used");
    assert_fails(csvjet_reader_table(reader, &table, &error), CSVJET_ERROR_USAGE, "used up");
    assert_fails(csvjet_reader_next(reader, &batch, &error), CSVJET_ERROR_USAGE, "used up");
    struct table rows = {0};
    ck_assert_pstr_eq(take_device_stream(&rows, &stream), NULL);
    ck_assert_pstr_eq(spell_table(&rows), NUMBERED "1|a\n2|b");
    csvjet_reader_close(reader);
}
END_TEST

START_TEST(the_reader_repeats_the_error_of_its_device_stream)
{
    struct ArrowDeviceArrayStream stream;
    struct ArrowArray batch;
    struct table rows = {0};
    csvjet_error error;
    csvjet_reader *reader = reader_of("n,s\n1,a\n2,b\n3\n", NULL);
    assert_succeeds(csvjet_reader_device_stream(reader, &stream, &error));
    ck_assert_pstr_eq(take_device_stream(&rows, &stream), stream_failed);
    assert_fails(csvjet_reader_next(reader, &batch, &error), CSVJET_ERROR_DATA, "a.csv:4: ");
    csvjet_reader_close(reader);
}
END_TEST

START_TEST(a_context_takes_a_device_once_and_before_use)
{
    csvjet_error error;
    assert_fails(device_lend_to(NULL, &error), CSVJET_ERROR_USAGE, "needs");
    assert_fails(csvjet_context_use_opencl(shared_context, NULL, NULL, &error), CSVJET_ERROR_USAGE,
                 "needs");
    assert_fails(device_lend_to(shared_context, &error), CSVJET_ERROR_USAGE, "already");
    assert_fails(device_lend_to(borrowing_context, &error), CSVJET_ERROR_USAGE, "already");
    ck_assert(mentions(csvjet_context_device(borrowing_context, 1), "opencl 0: "));
    ck_assert_ptr_null(csvjet_context_device(borrowing_context, 2));
}
END_TEST

static void refuse_buffer(csvjet_context *context, const void *buffer, size_t offset, size_t size,
                          const char *why)
{
    csvjet_options *options = options_with(NULL);
    csvjet_options_set_context(options, context);
    csvjet_reader *reader;
    csvjet_error error;
    assert_succeeds(csvjet_reader_new(&reader, options, &error));
    csvjet_options_free(options);
    assert_fails(csvjet_reader_add_opencl_buffer(reader, (void *)buffer, offset, size, "a", &error),
                 CSVJET_ERROR_USAGE, why);
    csvjet_reader_close(reader);
}

START_TEST(a_buffer_must_fit_its_context_and_range)
{
    const size_t size = sizeof two_rows - 1;
    struct device_memory text = device_copy(slice_of(two_rows), 0, false);
    refuse_buffer(shared_context, text.buffer, 0, size, "csvjet_context_use_opencl");
    refuse_buffer(borrowing_context, NULL, 0, size, "buffer");
    refuse_buffer(borrowing_context, text.buffer, 1, size, "beyond");
    refuse_buffer(borrowing_context, text.buffer, SIZE_MAX, 2, "beyond");
    device_free(text);

    struct ArrowDeviceArrayStream stream;
    struct ArrowDeviceArray foreign;
    csvjet_error error;
    csvjet_reader *reader = reader_of(two_rows, NULL);
    assert_succeeds(csvjet_reader_device_stream(reader, &stream, &error));
    ck_assert_int_eq(stream.get_next(&stream, &foreign), 0);
    refuse_buffer(borrowing_context, foreign.array.children[1]->buffers[2], 0, 1, "another");
    foreign.array.release(&foreign.array);
    stream.release(&stream);
    csvjet_reader_close(reader);
}
END_TEST

SUITE(on_device, CK_NOFORK)
{
    Suite *suite = suite_create("on_device");
    if (!borrowing_context)
        return skipped(suite, "the tests of text and columns on a device");
    ADD_EXAMPLES(suite, columns);
    ADD_EXAMPLES(suite, surprises);
    TCase *calls = add_case(suite, "calls");
    tcase_add_loop_test(calls, batches_and_moved_columns_outlive_their_makers, 0, 2);
    tcase_add_test(calls, categories_and_their_dictionaries_stay_on_the_device);
    tcase_add_test(calls, a_device_stream_uses_up_its_reader);
    tcase_add_test(calls, the_reader_repeats_the_error_of_its_device_stream);
    tcase_add_test(calls, a_context_takes_a_device_once_and_before_use);
    tcase_add_test(calls, a_buffer_must_fit_its_context_and_range);
    return suite;
}
