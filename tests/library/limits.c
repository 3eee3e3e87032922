/* The longest record and the widest table. */
#include "example.h"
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
    tcase_add_test(extremes, one_more_column_is_refused);
    return suite;
}
