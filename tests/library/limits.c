/* The longest record and the widest table. */
#include "example.h"
#include "spell.h"
#include "suites.h"

enum {
    MOST_COLUMNS = 100000
};

static const struct example record_sizes[] = {
    {"within max-record-size", "n,s\n1,", .body = "x", .times = 1000, .tail = "\n2,b\n",
     .options = "max-record-size=1K & columns=n", .table = "n:int64\n1\n2"},
    {"over it", "n,s\n1,a\n2,", .body = "x", .times = 1100, .tail = "\n3,c\n",
     .options = "max-record-size=1K", .error = "a.csv:3: *1024 bytes*max-record-size"},
    {"skipping does not excuse it", "n,s\n1,a\n2,", .body = "x", .times = 1100,
     .options = "max-record-size=1K & on-error=skip", .error = "a.csv:3: *max-record-size"},
    {"an open quote is the likely cause", "n,s\n1,a\n2,\"b\n", .body = "3,c\n", .times = 50000,
     .options = "max-record-size=1K", .error = "a.csv:3: *quote is never closed"},
    {"a long header", "n,", .body = "x", .times = 1100, .tail = "\n1,a\n",
     .options = "max-record-size=1K", .error = "a.csv:1: *max-record-size"},
};

START_TEST(a_field_may_span_many_chunks)
{
    enum {
        PARTS = 300000
    };
    check_example(&(struct example){
        "a long field", "n,s\n1,\"", .body = "a,\"\"b\n", .times = PARTS, .tail = "\"\n2,c\n",
        .is_left_to_cpu = true,
        .table = repeated("n:int64|s:string\n1|", "a,\"b<0a>", PARTS, "\n2|c").data});
}
END_TEST

START_TEST(a_table_may_have_100000_columns)
{
    struct text table = {0};
    for (int i = 1; i <= MOST_COLUMNS; i++)
        text_format(&table, "column_%d:int64%c", i, i < MOST_COLUMNS ? '|' : '\n');
    text_add(&table, repeated("", "1|", MOST_COLUMNS - 1, "2"));
    check_example(&(struct example){"the widest table", "", .body = "1,", .times = MOST_COLUMNS - 1,
                                    .tail = "2\n", .options = "header=false",
                                    .ways = TABLE_FROM_MEMORY, .table = table.data});
}
END_TEST

/* Such a chunk is worked in parts, the last of which has a line end that the input lacks. */
START_TEST(short_records_of_a_wide_table_keep_their_order_and_lines)
{
    enum {
        COLUMNS = 1000,
        SHORT_ROWS = 5000
    };
    struct text input = {0};
    text_add(&input, repeated("n,s", ",", COLUMNS - 2, "\r\n"));
    for (int row = 1; row < SHORT_ROWS; row++)
        text_format(&input, "%d,\"a\nb\"\r\n", row);
    text_format(&input, "%d,\xe9", SHORT_ROWS);
    for (size_t i = 0; i < target_count; i++) {
        csvjet_error error;
        struct ArrowArray batch;
        int64_t rows = 0;
        csvjet_reader *reader = reader_of(
            input.data, formatted("%s & on-error=null & delimiter=, & header=true & skip-rows=0 & "
                                  "threads=2 & chunk-size=50K",
                                  targets[i]));
        for (;;) {
            assert_succeeds(csvjet_reader_next(reader, &batch, &error));
            if (!batch.release)
                break;
            const int64_t *numbers = batch.children[0]->buffers[1];
            for (int64_t row = 0; row < batch.length; row++)
                ck_assert_int_eq(numbers[row], ++rows);
            ck_assert_int_lt(batch.length, SHORT_ROWS / 2);
            batch.release(&batch);
        }
        struct ArrowArrayStream rejects;
        assert_succeeds(csvjet_report_rejects(csvjet_reader_report(reader), &rejects, &error));
        ck_assert(mentions(spell_stream(&rejects), "a.csv|9998|9999|*\na.csv|10000|10000|"));
        ck_assert_int_eq(rows, SHORT_ROWS);
        csvjet_reader_close(reader);
    }
}
END_TEST

START_TEST(one_more_column_is_refused)
{
    check_example(&(struct example){"too wide", "", .body = "a,", .times = MOST_COLUMNS,
                                    .tail = "b\n", .ways = TABLE_FROM_MEMORY | STREAM_FROM_PIPE,
                                    .error = "a.csv:1: *100000 columns"});
}
END_TEST

SUITE(limits, CK_NOFORK)
{
    Suite *suite = suite_create("limits");
    ADD_EXAMPLES(suite, record_sizes);
    TCase *extremes = add_case(suite, "extremes");
    tcase_add_test(extremes, a_field_may_span_many_chunks);
    tcase_add_test(extremes, a_table_may_have_100000_columns);
    tcase_add_test(extremes, short_records_of_a_wide_table_keep_their_order_and_lines);
    tcase_add_test(extremes, one_more_column_is_refused);
    return suite;
}
