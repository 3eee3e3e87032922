/* fixed(bytes) and fixed(bytes,chars). Tables show their padding as <00>. */
#include "example.h"
#include "suites.h"

#define WIDTH_4 "n,s\n1,abcd\n"
#define AS_WIDTH_4 "n:int64|s:fixed(4)\n1|abcd\n"

static const struct example values[] = {
    {"padded with zeros", WIDTH_4 "2,a\n3,\n4,\"\"\n5,NA\n6, b \n", .options = "types=s=fixed(4)",
     .table = AS_WIDTH_4 "2|a<00><00><00>\n3|~\n4|<00><00><00><00>\n5|NA<00><00>\n6| b <00>"},
    {"quotes and escapes do not count", WIDTH_4 "2,\"a\"\"b,\"\n3,\\,\\,\\,\\,\n",
     .options = "types=s=fixed(4) & escape=\\", .table = AS_WIDTH_4 "2|a\"b,\n3|,,,,"},
    {"trimmed spaces and null tokens do not count", WIDTH_4 "2,  wxyz  \n3,missing\n",
     .options = "types=s=fixed(4) & trim=true & null-values=missing",
     .table = AS_WIDTH_4 "2|wxyz\n3|~"},
    {"characters of one to four bytes", "s\naé雪😀\n", .options = "types=s=fixed(10,4)",
     .table = "s:fixed(10)\naé雪😀"},
    {"skipped columns have no limit", "n,s,t\n1,abcd,too long\n",
     .options = "types=s=fixed(4),t=fixed(1) & columns=s,n", .table = "s:fixed(4)|n:int64\nabcd|1"},
    {"defaults", WIDTH_4 "2,\n", .options = "types=s=fixed(4) & defaults=s=no",
     .table = AS_WIDTH_4 "2|no<00><00>"},
    {"an input without the column", WIDTH_4, .second = "n\n2\n", .options = "types=s=fixed(4)",
     .table = AS_WIDTH_4 "2|~", .notices = {"b.csv: column \"s\": not in this input"}},
    {"many rows beside text", "s,t,u\n", .body = "abc,some text,x\n", .times = 5000,
     .tail = "d,,y\n", .options = "types=s=fixed(3),u=fixed(1)",
     .table = "s:fixed(3)|t:string|u:fixed(1)\nabc|some text|x x5000\nd<00><00>|~|y"},
};

static const struct example limits[] = {
    {"a byte too many", WIDTH_4 "2,abcé\n", .options = "types=s=fixed(4)",
     .error = "a.csv:3: column \"s\": \"abcé\" has 5 bytes, more than the 4 of fixed(4)"},
    {"a character too many", "s\n雪雪\n雪雪雪\n", .options = "types=s=fixed(12,2)",
     .error = "a.csv:3: column \"s\": *has 3 characters, more than the 2 of fixed(12,2)"},
    {"skipped, never cut", WIDTH_4 "2,abcde\n3,wxyz\n",
     .options = "types=s=fixed(4) & on-error=skip", .table = AS_WIDTH_4 "3|wxyz",
     .rejects = "a.csv:3-3 s rejected: 2,abcde"},
    {"made null, never cut", WIDTH_4 "2,abcde\n", .options = "types=s=fixed(4) & on-error=null",
     .table = AS_WIDTH_4 "2|~", .rejects = "a.csv:3-3 s kept: 2,abcde"},
    {"a rejected row widens no type", WIDTH_4, .body = "1,abcd\n", .times = 2000,
     .tail = "2.5,abcde\n3,wxyz\n", .options = "types=s=fixed(4) & on-error=skip",
     .table = "n:int64|s:fixed(4)\n1|abcd x2001\n3|wxyz",
     .rejects = "a.csv:2003-2003 s rejected: 2.5,abcde"},
    {"invalid text", WIDTH_4 "2,\xff\n", .options = "types=s=fixed(4) & encoding=utf-8",
     .error = "a.csv:3: column \"s\": *not valid UTF-8"},
    {"a default that is too long", WIDTH_4,
     .options = "types=s=fixed(4) & defaults=s=missing & null-values=missing",
     .code = CSVJET_ERROR_USAGE, .error = "defaults: \"missing\" does not fit*fixed(4)"},
};

START_TEST(a_zero_byte_may_not_end_a_value)
{
    static const char input[] = WIDTH_4 "2,a\0b\n3,ab\0\n";
    const struct slice bytes = {input, sizeof input - 1};
    check_bytes(bytes, &(struct example){"failing", .options = "types=s=fixed(4)",
                                         .error = "a.csv:4: column \"s\": *ends in a zero byte"});
    check_bytes(bytes, &(struct example){"skipping", .options = "types=s=fixed(4) & on-error=skip",
                                         .table = AS_WIDTH_4 "2|a<00>b<00>",
                                         .rejects = "a.csv:4-4 s rejected: 3,ab<00>"});
}
END_TEST

static const char *const faulty_types[] = {"fixed",        "fixed()",    "fixed(0)",
                                           "fixed(65536)", "fixed(4,0)", "fixed(4,2,1)",
                                           "fixed(ns)",    "fixed(-1)"};

START_TEST(limits_are_from_1_to_65535)
{
    csvjet_error error;
    csvjet_options *options = options_with("types=s=fixed(65535,65535)");
    assert_fails(csvjet_options_set(options, "types", formatted("s=%s", faulty_types[_i]), &error),
                 CSVJET_ERROR_USAGE, "fixed(bytes) or fixed(bytes,chars), each from 1 to 65535");
    csvjet_options_free(options);
}
END_TEST

SUITE(fixed, CK_NOFORK)
{
    Suite *suite = suite_create("fixed");
    ADD_EXAMPLES(suite, values);
    ADD_EXAMPLES(suite, limits);
    TCase *edges = add_case(suite, "edges");
    tcase_add_test(edges, a_zero_byte_may_not_end_a_value);
    tcase_add_loop_test(edges, limits_are_from_1_to_65535, 0, COUNT_OF(faulty_types));
    return suite;
}
