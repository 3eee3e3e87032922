/* on-error, max-errors and the rejects. */
#include "example.h"
#include "spell.h"
#include "suites.h"

#define NUMBERED "n:int8|s:string\n"
#define MIXED_FAULTS "n,s\n1,a\nx,\"b\nb\"\n3\n4,d,d\n5,\"e\ne\"e\n6,f\n7,\"g\n8,h\n"
#define STRUCTURE_REJECTS(short_record)                                                            \
    "a.csv:6-6 ~ rejected: 4,d,d\n"                                                                \
    "a.csv:7-7 ~ rejected: 5,\"e\n" short_record "a.csv:10-10 ~ rejected: 7,\"g"

static const struct example first_errors[] = {
    {"a bad value", "n,s\n1,a\nx,b\n", .options = "types=n=int8",
     .error = "a.csv:3: column \"n\": \"x\" does not fit int8*on-error"},
    {"the first in file order", "n,s\n1,a\n300,b\n", .body = "1\n", .times = 20000,
     .options = "types=n=int8 & delimiter=,", .error = "a.csv:3: column \"n\""},
    {"quoting before the field count", "n,s\n1,a\n2,\"b\nb\"b,c\n",
     .error = "a.csv:3: *lost quote"},
    {"the field count before values", "n,s\n1,a\nx,b,c\n", .options = "types=n=int8",
     .error = "a.csv:3: expected 2 fields"},
    {"the leftmost value", "a,b\n1,2\nx,y\n", .options = "types=a=int8,b=int8 & columns=b,a",
     .error = "a.csv:3: column \"a\""},
    {"control bytes are escaped", "n,s\n\"\x1b\n\",a\n", .options = "types=n=int8",
     .error = "\"\\x1b\\n\" does not fit"},
};

static const struct example tolerated[] = {
    {"skip", MIXED_FAULTS, .options = "types=n=int8 & on-error=skip",
     .table = NUMBERED "1|a\n6|f\n8|h",
     .rejects = "a.csv:3-4 n rejected: x,\"b<0a>b\"\n"
                "a.csv:5-5 ~ rejected: 3\n" STRUCTURE_REJECTS("a.csv:8-8 ~ rejected: e\"e\n")},
    {"null", MIXED_FAULTS, .options = "types=n=int8 & on-error=null",
     .table = NUMBERED "1|a\n~|b<0a>b\n3|~\n~|~\n6|f\n8|h",
     .rejects = "a.csv:3-4 n kept: x,\"b<0a>b\"\n"
                "a.csv:5-5 ~ kept: 3\n" STRUCTURE_REJECTS(
                    "a.csv:8-8 ~ kept: e\"e\na.csv:8-8 n kept: e\"e\n")},
    {"an entry for each repair", "a,b,c\n2031-01-02,1,x\n2031-02-30,y\n",
     .options = "types=a=date,b=int8 & on-error=null",
     .table = "a:date|b:int8|c:string\n2031-01-02|1|x\n~|~|~",
     .rejects = "a.csv:3-3 ~ kept: 2031-02-30,y\n"
                "a.csv:3-3 a kept: 2031-02-30,y\n"
                "a.csv:3-3 b kept: 2031-02-30,y"},
    {"invalid text becomes null", "n,s\n1,é\n2,\xff\r\n", .options = "types=n=int8 & on-error=null",
     .table = NUMBERED "1|é\n2|~", .rejects = "a.csv:3-3 s kept: 2,<ff>"},
    {"a last escape is rejected", "n,s\n1,a\n2,b\\",
     .options = "types=n=int8 & escape=\\ & on-error=null", .table = NUMBERED "1|a",
     .rejects = "a.csv:3-3 ~ rejected: 2,b\\"},
    {"a second pass lists rejects once", "n,s\n1,a\n2\n", .body = "1,a\n", .times = 9000,
     .tail = "2.5,b\n", .options = "on-error=skip", .table = "n:float64|s:string\n1|a x9001\n2.5|b",
     .rejects = "a.csv:3-3 ~ rejected: 2"},
    {"max-errors reached", "n,s\n1,a\n2\n3,c\n",
     .options = "types=n=int8 & on-error=skip & max-errors=1", .table = NUMBERED "1|a\n3|c",
     .rejects = "a.csv:3-3 ~ rejected: 2"},
    {"max-errors passed", MIXED_FAULTS, .options = "types=n=int8 & on-error=skip & max-errors=2",
     .error = "a.csv:6: *max-errors=2"},
    {"repairs count towards max-errors", MIXED_FAULTS,
     .options = "types=n=int8 & on-error=null & max-errors=1", .error = "a.csv:5: *max-errors=1"},
};

#define SKIP "on-error=skip & max-errors=100"
#define WIDE "n:int64|s:string\n"

static const struct example lost_quotes[] = {
    {"one that is never closed", "n,s\n1,Ann\n2,\"Bob\n", .body = "3,Cy\n", .times = 100000,
     .tail = "4,Di", .options = SKIP, .table = WIDE "1|Ann\n3|Cy x100000\n4|Di",
     .rejects = "a.csv:3-3 ~ rejected: 2,\"Bob"},
    {"one that the next quote seems to close", "n,s\r\n2,\"Bob\r\n", .body = "3,Cy\r\n",
     .times = 20000, .tail = "4,\"D,i\"\r\n5\r\n6,Ed\r\n", .options = SKIP, .is_left_to_cpu = true,
     .table = WIDE "3|Cy x20000\n4|D,i\n6|Ed",
     .rejects = "a.csv:2-2 ~ rejected: 2,\"Bob\na.csv:20004-20004 ~ rejected: 5"},
    {"after a sound quoted line break", "n,s,t\n1,\"a\nb\",\"c\n2,d,e\n", .options = SKIP,
     .table = "n:int64|s:string|t:string\n2|d|e",
     .rejects = "a.csv:2-3 ~ rejected: 1,\"a<0a>b\",\"c"},
    {"a type that widens in what it swallowed", "n,s\n", .body = "1,a\n", .times = 20000,
     .tail = "2,\"b\n3,c\n4,\"d\n5.5,e\n6,f\n", .options = SKIP,
     .table = "n:float64|s:string\n1|a x20000\n3|c\n5.5|e\n6|f",
     .rejects = "a.csv:20002-20002 ~ rejected: 2,\"b\na.csv:20004-20004 ~ rejected: 4,\"d"},
};

START_TEST(only_bad_rows_are_all_listed)
{
    enum {
        ROWS = 3000
    };
    struct text rejects = {0};
    for (int line = 2; line < 2 + ROWS; line++)
        text_format(&rejects, "%sa.csv:%d-%d n rejected: x,y", line > 2 ? "\n" : "", line, line);
    check_example(&(struct example){"only bad rows", "n,s\n", .body = "x,y\n", .times = ROWS,
                                    .options = "types=n=int8 & on-error=skip",
                                    .table = "n:int8|s:string", .rejects = rejects.data});
}
END_TEST

START_TEST(the_rejects_table_can_be_read_again)
{
    csvjet_error error;
    csvjet_reader *reader = reader_of("n,s\n1,a\n2,b,c\n3,d\n", "on-error=skip");
    assert_succeeds(csvjet_reader_check(reader, &error));
    for (int i = 0; i < 2; i++) {
        struct ArrowArrayStream rejects;
        assert_succeeds(csvjet_report_rejects(csvjet_reader_report(reader), &rejects, &error));
        const char *text = spell_stream(&rejects);
        ck_assert_str_eq(text, "file:string|line:int64|last_line:int64|column:string|"
                               "reason:string|raw:binary|kept:bool\n"
                               "a.csv|3|3|~|expected 2 fields, found 3|2,b,c|false");
    }
    csvjet_reader_close(reader);
}
END_TEST

START_TEST(the_rejects_file_is_json_lines)
{
    for (size_t i = 0; i < target_count; i++) {
        csvjet_error error;
        write_file("rejects.jsonl", slice_of(""));
        csvjet_reader *reader = reader_of(
            "n,s\n1,é\n2,\"b\n\\\",c\n3,\xff\n",
            formatted("%s & quote=\" & escape=none & on-error=null & rejects=rejects.jsonl",
                      targets[i]));
        assert_succeeds(csvjet_reader_check(reader, &error));
        csvjet_reader_close(reader);
        const char *lines = read_file("rejects.jsonl");
        ck_assert_msg(
            lines[0] == '{' &&
                mentions(lines, "{\"file\":\"a.csv\",\"line\":3,\"last_line\":4,\"column\":null,"
                                "\"reason\":\"expected 2 fields, found 3*\","
                                "\"raw\":\"2,\\\"b\\n\\\\\\\",c\",\"kept\":false}\n"
                                "{\"file\":\"a.csv\",\"line\":5,\"last_line\":5,\"column\":\"s\","
                                "\"reason\":\"*UTF-8*\","
                                "\"raw\":\"3,\\ufffd\",\"raw_hex\":\"332cff\",\"kept\":true}\n"),
            "%s", lines);
    }
}
END_TEST

START_TEST(the_rejects_file_never_replaces_an_input)
{
    static const char input[] = "n,s\n1,a\n2\n";
    check_example(&(struct example){
        "rejects=a.csv", input, .options = "on-error=skip & rejects=./a.csv", .ways = FROM_FILES,
        .code = CSVJET_ERROR_USAGE, .error = "rejects: *is an input"});
    ck_assert_str_eq(read_file("a.csv"), input);
}
END_TEST

START_TEST(rejects_that_are_forgone_are_only_counted)
{
    csvjet_error error;
    struct ArrowArrayStream rejects;
    csvjet_reader *reader = reader_of("n,s\n1,a\n2\n", "on-error=skip");
    csvjet_reader_forgo_rejects(reader);
    assert_succeeds(csvjet_reader_check(reader, &error));
    const csvjet_report *report = csvjet_reader_report(reader);
    ck_assert_uint_eq(csvjet_report_count(report, CSVJET_ROWS_REJECTED), 1);
    assert_fails(csvjet_report_rejects(report, &rejects, &error), CSVJET_ERROR_USAGE, "not kept");
    csvjet_reader_close(reader);
}
END_TEST

SUITE(bad_rows, CK_NOFORK)
{
    Suite *suite = suite_create("bad_rows");
    ADD_EXAMPLES(suite, first_errors);
    ADD_EXAMPLES(suite, tolerated);
    ADD_EXAMPLES(suite, lost_quotes);
    TCase *records = add_case(suite, "records");
    tcase_add_test(records, only_bad_rows_are_all_listed);
    tcase_add_test(records, the_rejects_table_can_be_read_again);
    tcase_add_test(records, the_rejects_file_is_json_lines);
    tcase_add_test(records, the_rejects_file_never_replaces_an_input);
    tcase_add_test(records, rejects_that_are_forgone_are_only_counted);
    return suite;
}
