/* The built-in log formats. */
#include "example.h"
#include "suites.h"

#define COMMON "grammar=common-log"
#define COMBINED "grammar=combined-log"
#define W3C "grammar=w3c-log"

#define COMMON_COLUMNS                                                                             \
    "host:string|ident:string|user:string|time:timestamp_tz|request:string|status:int16|bytes:"    \
    "int64"
#define COMBINED_COLUMNS COMMON_COLUMNS "|referer:string|user_agent:string"
#define AT(time) "::1 - - [" time "] \"GET / HTTP/1.1\" 200 5"
#define START "::1 - - [10/Oct/2026:13:55:36 +0000] "
#define LINE AT("10/Oct/2026:13:55:36 +0000")
#define ROW "::1|~|~|2026-10-10 13:55:36|GET / HTTP/1.1|200|5"

static const struct example common[] = {
    {"names, types, zones and nulls",
     "192.0.2.7 id ann [31/Dec/2026:23:30:00 -0730] \"GET /a b HTTP/1.0\" 304 -\r\n\n" LINE,
     .options = COMMON,
     .table =
         COMMON_COLUMNS "\n192.0.2.7|id|ann|2027-01-01 07:00:00|GET /a b HTTP/1.0|304|~\n" ROW},
    {"escapes stay as written", START "\"GET /\\\"a\\\\\" 400 0 \"-\" \"x\\x22 [y]\"\n",
     .options = COMBINED " & columns=request,referer,user_agent",
     .table = "request:string|referer:string|user_agent:string\nGET /\\\"a\\\\|~|x\\x22 [y]"},
    {"a user has no quoting", "::1 - [\"x] [10/Oct/2026:13:55:36 +0000] \"\" 400 0\n",
     .options = COMMON " & columns=user,request", .table = "user:string|request:string\n[\"x]|~"},
    {"further fields, by names", LINE " 0.125 \"a b\"\n",
     .options = COMMON " & names=host,ident,user,time,request,status,bytes,took,note",
     .table = COMMON_COLUMNS "|took:float64|note:string\n" ROW "|0.125|a b"},
    {"types adds to the grammar's", LINE,
     .options = COMMON " & types=host=fixed(3) & columns=host,status",
     .table = "host:fixed(3)|status:int16\n::1|200"},
    {"all-text", LINE, .options = COMMON " & all-text=true & columns=time,status",
     .table = "time:string|status:string\n10/Oct/2026:13:55:36 +0000|200"},
    {"an empty log", "", .options = COMBINED, .table = COMBINED_COLUMNS},
    {"many lines", "", .body = LINE "\n", .times = 3000, .options = COMMON,
     .table = COMMON_COLUMNS "\n" ROW " x3000"},
    {"times that the fast path leaves",
     AT("29/Feb/2028:00:00:00 +2300") "\n" AT("1/jan/1900:00:00:00 +01") "\n" AT(
         "01/Mar/2100:00:00:00 +0000"),
     .options = COMMON " & columns=time",
     .table = "time:timestamp_tz\n2028-02-28 01:00:00\n1899-12-31 23:00:00\n2100-03-01 00:00:00"},
};

static const struct example bad_lines[] = {
    {"an invalid byte", LINE "\n::1 - ann lee [10/Oct/2026:13:55:36 +0000] \"-\" 401 0\n",
     .options = COMMON,
     .error = "a.csv:2: the grammar does not allow \"l\" at byte 11 of the record*on-error=skip"},
    {"a line cut short", LINE "\n" START "\"GET /", .options = COMMON,
     .error = "a.csv:2: the line ends where the grammar expects more"},
    {"the wrong format", LINE " \"-\" \"curl\"\n", .options = COMMON,
     .error = "a.csv:1: expected 7 fields, found 9"},
    {"a bad value", AT("31/Jun/2026:13:55:36 +0000"), .options = COMMON,
     .error = "a.csv:1: column \"time\": *31/Jun/2026:13:55:36 +0000* does not fit timestamp_tz"},
    {"an open quote swallows no line", START "\"GET /\n" LINE "\n  \n" START "\"\" x 1\n" LINE "\n",
     .options = COMMON " & on-error=skip", .table = COMMON_COLUMNS "\n" ROW " x2",
     .rejects = "a.csv:1-1 ~ rejected: " START
                "\"GET /\na.csv:3-3 ~ rejected:   \na.csv:4-4 status rejected: " START "\"\" x 1"},
    {"a common line in a combined log", LINE "\n", .options = COMBINED " & on-error=null",
     .table = COMBINED_COLUMNS "\n" ROW "|~|~", .rejects = "a.csv:1-1 ~ kept: " LINE},
    {"a dialect beside it", LINE, .options = COMMON " & quote=none", .code = CSVJET_ERROR_USAGE,
     .error = "quote cannot be set beside grammar"},
    {"an unknown name", LINE, .options = "grammar=combined", .code = CSVJET_ERROR_USAGE,
     .error = "grammar: *combined-log*not \"combined\""},
};

#define FIELDS "#Software: S\r\n#Fields: date time cs(User-Agent) sc-status x-hits \r\n"
#define HIT "2026-10-10 13:55:36 a+b 200 1\r\n"
#define W3C_TABLE                                                                                  \
    "date:date|time:time|cs(User-Agent):string|sc-status:int16|x-hits:int64\n2026-10-10|13:55:36|" \
    "a+b|200|1"

static const struct example w3c[] = {
    {"directives, tabs and quotes",
     FIELDS HIT "#Remark: \"\r\n" FIELDS "2026-10-11\t00:00  \"a \"\"b\"\"\" - 2", .options = W3C,
     .table = W3C_TABLE "\n2026-10-11|00:00:00|a \"b\"|~|2"},
    {"the last directive above the first record", "#Fields: a b\n" FIELDS HIT, .options = W3C,
     .table = W3C_TABLE},
    {"no records", "#Fields: date c-ip\n", .options = W3C, .table = "date:date|c-ip:string"},
    {"inputs with other fields", "#Fields: c-ip sc-status\n::1 200\n",
     .second = "#Fields: sc-status c-ip\n404 ::2\n", .options = W3C,
     .table = "c-ip:string|sc-status:int16\n::1|200\n::2|404"},
    {"other fields further on", "#Fields: a b\n", .body = "1 2\n", .times = 500,
     .tail = "#Fields: b a\n2 1\n", .options = W3C " & on-error=skip",
     .error = "a.csv:502: this line changes the columns"},
    {"names overrules the directives", "#Fields: a b\n1 2\n#Fields: c d\n3 4\n",
     .options = W3C " & names=x,y", .table = "x:int64|y:int64\n1|2\n3|4"},
    {"no directive", "#Version: 1.0\n" HIT, .options = W3C,
     .error = "a.csv:2: no \"#Fields:\" line*set names"},
    {"an empty directive", "#Fields: \n" HIT, .options = W3C,
     .error = "a.csv:1: this line names no columns"},
};

START_TEST(a_chunk_may_end_anywhere)
{
    check_at_every_boundary(&w3c[0]);
}
END_TEST

SUITE(logs, CK_NOFORK)
{
    Suite *suite = suite_create("logs");
    ADD_EXAMPLES(suite, common);
    ADD_EXAMPLES(suite, bad_lines);
    ADD_EXAMPLES(suite, w3c);
    tcase_add_test(add_case(suite, "chunks"), a_chunk_may_end_anywhere);
    return suite;
}
