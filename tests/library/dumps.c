/* Databases' dumps. tests/postgres has those of real servers. */
#include "example.h"
#include "suites.h"

#define TEXT "dialect=postgres-text & names=v"
#define CSV "dialect=postgres-csv & names=v"
#define MYSQL "dialect=mysql & names=v"

static const struct example structure[] = {
    {"PostgreSQL's escapes", "\\b\\f\\n\\r\\t\\v\\q\n\\N\n\\\\N\n\\Na\\0Z\n", .options = TEXT,
     .table = "v:string\n<08><0c><0a><0d><09><0b>q\n~\n\\N\nNa<00>Z", .is_left_to_cpu = true},
    {"octal and hex", "\\1011\\x4g\\xg\\8\n\\134N\n\\303\\xa9\n", .options = TEXT,
     .table = "v:string\nA1<04>gxg8\n\\N\n\xc3\xa9", .is_left_to_cpu = true},
    {"MySQL's escapes", "\\0\\Z\\f\\\n\\\t\\n\n\ra\r\n\\N\n", .options = MYSQL,
     .table = "v:string\n<00><1a>f<0a><09><0a>\n<0d>a<0d>\n~"},
    {"MySQL's quotes", "\"a\\\"\r\\0\"\r\n\\N\r\n\"\\\\N\"\r\n", .options = MYSQL " & quote=\"",
     .table = "v:string\na\"<0d><00>\n~\n\\N"},
    {"empty lines are nulls in CSV", "\n1\r\n\r\n\r\n2\n\n", .options = CSV,
     .table = "v:int64\n~\n1\n~ x2\n2\n~"},
    {"and otherwise text", "\na\n\\N\n\n", .options = TEXT, .table = "v:string\n\na\n~\n"},
    {"a header, and then a null", "v\r\n\r\n\"\"\r\n",
     .options = "dialect=postgres-csv & header=true", .table = "v:string\n~\n"},
    {"the end marker", "\\\\.\n\n\\.\n\n\n", .options = TEXT, .table = "v:string\n\\.\n"},
    {"the end marker in CSV", "\"\\.\"\n\\.", .options = CSV, .table = "v:string\n\\."},
    {"lines below the end marker", "a\n\\.\nb\n", .options = TEXT " & on-error=skip",
     .error = "a.csv:2: \\. ends PostgreSQL's data"},
    {"missing fields are null", "a\t\tb\nc\t\n", .options = TEXT ",w,x & on-error=null",
     .table = "v:string|w:string|x:string\na||b\nc||~", .rejects = "a.csv:2-2 ~ kept: c<09>"},
    {"a lost quote that ends in an escaped line break", "\"\n\"a\t\"\t\"\\\n\nb\n",
     .options = TEXT " & quote=\" & on-error=skip", .table = "v:string\nb",
     .rejects = "a.csv:1-1 ~ rejected: \"\na.csv:2-2 ~ rejected: \"a<09>\"<09>\"\\"},
    {"a bad empty line", "1\r\n\r\n2\r\n", .options = TEXT " & types=v=int8",
     .error = "a.csv:2: column \"v\": \"\" does not fit int8"},
};

START_TEST(structure_holds_at_every_boundary)
{
    check_at_every_boundary(&structure[_i]);
}
END_TEST

static const struct example values[] = {
    {"a late empty text among numbers", "", .body = "1\n\\N\n", .times = 1, .tail = "2\n\n",
     .options = TEXT, .table = "v:string\n1\n~\n2\n", .notices = {"a.csv:4: *not a plain number"}},
    {"bytea after nulls", "", .body = "\\N\n", .times = 30000, .tail = "\\\\x00fF\n\\\\x\n",
     .options = TEXT, .table = "v:binary\n~ x30000\n<00><ff>\n"},
    {"text after bytea", "", .body = "\\x41\n", .times = 30000, .tail = "\\x4\n", .options = CSV,
     .table = "v:string\n\\x41 x30000\n\\x4"},
    {"bytea in the old format", "\\\\001\n", .options = TEXT " & types=v=binary",
     .error = "a.csv:1: *bytea_output is hex"},
    {"a default for bytea", "\\x41\n", .options = CSV " & defaults=v=\\x5cx00",
     .code = CSVJET_ERROR_USAGE, .error = "does not fit column \"v\", which is binary"},
    {"an escape that gives invalid UTF-8", "a\n\\377\n", .options = TEXT,
     .error = "a.csv:2: *not valid UTF-8", .is_left_to_cpu = true},
    {"infinity sorts last", "infinity\n2031-01-02\n-infinity\n",
     .options = CSV " & sort-by=v & select=v > date '2000-01-01' as late",
     .table = "late:bool\nfalse\ntrue x2", .spares_opencl = true},
    {"no days lie between infinity and a date", "-infinity\n",
     .options = CSV " & select=date '2000-01-01' - v", .error = "overflow", .spares_opencl = true},
    {"infinity has no hour", "infinity\n2031-01-02 03:04:05\n",
     .options = CSV " & select=extract(hour from v)", .error = "overflow", .spares_opencl = true},
    {"nor a time of day", "infinity\n2031-01-02 03:04:05\n",
     .options = CSV " & select=cast(v as time)", .error = "cast(v as time)", .spares_opencl = true},
    {"a day that no year BC has", "0002-02-29 BC\n", .options = CSV " & types=v=date",
     .error = "a.csv:1: *does not fit date"},
    {"a late number that float64 would round", "0.25\n", .body = "0.5\n", .times = 30000,
     .tail = "0.12345678901234567\n", .options = CSV " & select=count(*) as n & where=v < 0.2",
     .table = "n:int64\n1", .kept = 30002, .spares_opencl = true},
    {"given booleans replace t and f", "t\n", .options = CSV " & true-values=Y",
     .table = "v:string\nt"},
    {"another escape", "a\n", .options = MYSQL " & escape=^", .code = CSVJET_ERROR_USAGE,
     .error = "escape must be \\ or none"},
};

static const struct example without_dialect[] = {
    {"a late escape between tabs", "n\ts\n", .body = "1\ta\n", .times = 30000, .tail = "2\ta\\nb\n",
     .table = "n:int64|s:string\n1|a x30000\n2|a\\nb", .notices = {"dialect=postgres-text"}},
    {"backslashes declared to be text", "n\ts\n1\ta\\nb\n", .options = "escape=none",
     .table = "n:int64|s:string\n1|a\\nb"},
    {"an escape that loses a line break", "n,s\n1,a\\nb\n", .options = "escape=\\",
     .table = "n:int64|s:string\n1|anb", .notices = {"\\n is read as n*dialect=postgres-text"}},
    {"an escaped backslash loses none", "n,s\n1,a\\\\nb\n", .options = "escape=\\",
     .table = "n:int64|s:string\n1|a\\nb"},
    {"t and f, and f alone", "n,b,sex\n1,t,f\n2,f,f\n",
     .table = "n:int64|b:string|sex:string\n1|t|f\n2|f|f",
     .notices = {"column \"b\": *true-values=t"}},
};

SUITE(dumps, CK_NOFORK)
{
    Suite *suite = suite_create("dumps");
    tcase_add_loop_test(add_case(suite, "structure"), structure_holds_at_every_boundary, 0,
                        COUNT_OF(structure));
    ADD_EXAMPLES(suite, values);
    ADD_EXAMPLES(suite, without_dialect);
    return suite;
}
