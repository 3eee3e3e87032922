/* Values that come late, and how far each kind of load looks for them. */
#include "example.h"
#include "suites.h"

#define TIMES_10(text) text text text text text text text text text text

#define YES_OR_NO "true-values=Y,yes,affirmative & false-values=N"

static const struct example bool_words[] = {
    {"added spellings", "v,s\n", .body = "Y,Y\nN,y\n\" yes\",N\nTRUE,N\n,N\naffirmative,N\n",
     .times = 1, .options = YES_OR_NO " & columns=v",
     .table = "v:bool\ntrue\nfalse\ntrue x2\n~\ntrue"},
    {"letter case counts", "v\n", .body = "Y\n", .times = 3000, .tail = "y\n", .options = YES_OR_NO,
     .table = "v:string\nY x3000\ny", .notices = {"a.csv:3002: *not true or false"}},
    {"another spelling in a declared column", "v\nY\nno\n", .options = YES_OR_NO " & types=v=bool",
     .error = "a.csv:3: *true-values, false-values"},
    {"numbers as spellings", "v,w\n", .body = "1,1\n", .times = 3000, .tail = "0,0\n1,2\n",
     .options = "true-values=1 & false-values=0",
     .table = "v:bool|w:int64\ntrue|1 x3000\nfalse|0\ntrue|2"},
    {"a word among such numbers rules out integers", "v\n", .body = "1\n", .times = 3000,
     .tail = "true\n2\n", .options = "true-values=1", .table = "v:string\n1 x3000\ntrue\n2",
     .notices = {"the column is text because"}, .ways = TABLE_FROM_FILE | TABLE_FROM_BUFFER},
    {"a null token comes first", "v\n", .body = "N\n", .times = 300, .tail = "Y\n",
     .options = YES_OR_NO " & null-values=N", .table = "v:bool\n~ x300\ntrue"},
    {"a spelling with an escape", "v\n", .body = "\\\\y\n", .times = 300, .tail = "\\y\n",
     .options = "true-values=\\y & escape=\\ & types=v=bool", .error = "a.csv:302:"},
    {"one spelling for both", "v\nY\n", .options = "true-values=Y & false-values=Y",
     .code = CSVJET_ERROR_USAGE, .error = "false-values: \"Y\" already means true"},
};

static const struct example late_values[] = {
    {"a fraction", "v\n", .body = "20\n", .times = 30000, .tail = "20.75\n",
     .table = "v:float64\n20 x30000\n20.75"},
    {"a large integer", "v\n", .body = "1\n", .times = 30000, .tail = "9223372036854775808\n",
     .table = "v:uint64\n1 x30000\n9223372036854775808"},
    {"text restores the spelling", "v\nNA\n1e3\n 7\n", .body = "1.50\n", .times = 30000,
     .tail = "RX-1\n2\nRX-2\n", .table = "v:string\nNA\n1e3\n 7\n1.50 x30000\nRX-1\n2\nRX-2",
     .notices =
         {"a.csv:30005: column \"v\": *\"RX-1\" is not a plain number (2 such in 30006 rows)"}},
    {"text among dates", "v\n", .body = "2031/01/02\n", .times = 3000, .tail = "soon\n",
     .table = "v:string\n2031/01/02 x3000\nsoon", .notices = {"a.csv:3002: *not a date"}},
    {"an early misfit", "v\n1\nx\n", .body = "2\n", .times = 3000,
     .table = "v:string\n1\nx\n2 x3000", .notices = {"a.csv:3: *not a plain number"}},
    {"one misfit in four", "v\n9\n100\n-\n25\n", .table = "v:string\n9\n100\n-\n25",
     .notices = {"a.csv:4: column \"v\": *\"-\" is not a plain number"}},
    {"mostly placeholders", "v\n9\n100\n-\n?\nNone\n", .table = "v:string\n9\n100\n-\n?\nNone",
     .notices = {"a.csv:4: column \"v\": *\"-\" is not a plain number"}},
    {"late ones", "v\n", .body = "2\n", .times = 1000,
     .tail = TIMES_10(TIMES_10(TIMES_10("-\n-\n"))), .table = "v:string\n2 x1000\n- x2000",
     .notices = {"a.csv:1002: *(2000 such in 3000 rows)"}},
    {"a few numbers among words", "v\n9\na\nb\n", .table = "v:string\n9\na\nb"},
    {"numbers only at the start", "v\n", .body = "2\n", .times = 1000,
     .tail = TIMES_10(TIMES_10(TIMES_10("x\nx\n"))), .table = "v:string\n2 x1000\nx x2000"},
    {"placeholders before the first number", "v\n", .body = "-\n", .times = 1000,
     .tail = TIMES_10(TIMES_10(TIMES_10("7\n7\n"))), .table = "v:string\n- x1000\n7 x2000",
     .notices = {"a.csv:2: *\"-\" is not a number or a date (1000 such in 3000 rows)"}},
    {"a late total", "v\n", .body = "2\n", .times = 3000, .tail = "Total\n",
     .table = "v:string\n2 x3000\nTotal", .notices = {"a.csv:3002: *\"Total\"*skip-footer=1"}},
    {"late dates in the other order", "v\n", .body = "13/02/2031\n", .times = 3000,
     .tail = "02/13/2031\n", .table = "v:string\n13/02/2031 x3000\n02/13/2031",
     .notices = {"column \"v\": *others the month"}},
    {"the first value", "k,v\n", .body = "a,\n", .times = 30000, .tail = "b,true\n",
     .table = "k:string|v:bool\na|~ x30000\nb|true"},
    {"a misfit in a column that starts with nulls", "k,u,v\n", .body = "a,NA,\n", .times = 3000,
     .tail = "b,1,2031-01-02\nc,2,soon\nd,RX-1,2031-01-03\n",
     .table =
         "k:string|u:string|v:string\na|NA|~ x3000\nb|1|2031-01-02\nc|2|soon\nd|RX-1|2031-01-03",
     .notices = {"a.csv:3004: column \"u\": *not a plain number (1 such in 3003 rows)",
                 "a.csv:3003: column \"v\": *not a date"}},
    {"a misfit in a column that the first file lacks", "k\n", .body = "a\n", .times = 200,
     .second = "k,v\nb,1\n", .third = "k,v\nc,x\nd,2\n",
     .table = "k:string|v:string\na|~ x200\nb|1\nc|x\nd|2",
     .notices = {"a.csv: column \"v\": not in this input", "c.csv:2: *not a plain number"}},
    {"a column that starts late as text has no misfit", "k,v\n", .body = "a,\n", .times = 3000,
     .tail = "b,x\nc,1\nd,y\n", .table = "k:string|v:string\na|~ x3000\nb|x\nc|1\nd|y"},
    {"a time among dates", "v\n", .body = "2031-01-02\n", .times = 3000,
     .tail = "2031-01-02T03:04\n",
     .table = "v:timestamp\n2031-01-02 00:00:00 x3000\n2031-01-02 03:04:00"},
    {"a decimal comma", "k;v\n", .body = "a;1,250\n", .times = 3000, .tail = "b;1,5\n",
     .table = "k:string|v:float64\na|1.25 x3000\nb|1.5", .notices = {"decimal marks"}},
    {"a rejected record gives no evidence", "k,v\n", .body = "a,1\n", .times = 3000,
     .tail = "b,x,y\n", .options = "on-error=skip", .table = "k:string|v:int64\na|1 x3000",
     .rejects = "a.csv:3002-3002 ~ rejected: b,x,y"},
};

#define NOT_ORDERED(place, misfit)                                                                 \
    .code = CSVJET_ERROR_USAGE, .error = place ": column \"v\": \"" misfit "\" makes*order"
#define MOSTLY_NUMBERS "k,v\n1,9\n2,100\n3,-\n4,25\n"
static const struct example orderings[] = {
    {"max", MOSTLY_NUMBERS, .options = "select=max(v)", NOT_ORDERED("a.csv:4", "-")},
    {"a comparison", MOSTLY_NUMBERS, .options = "where=v > '30'", NOT_ORDERED("a.csv:4", "-")},
    {"between", MOSTLY_NUMBERS, .options = "where=v between '1' and '3' & limit=1",
     NOT_ORDERED("a.csv:4", "-")},
    {"a sort by an alias", MOSTLY_NUMBERS, .options = "select=v as w & sort-by=w",
     NOT_ORDERED("a.csv:4", "-")},
    {"mostly placeholders", "k,v\n1,9\n2,100\n3,-\n4,\u2014\n5,Unknown\n6,?\n7,x\n",
     .options = "select=max(v)", NOT_ORDERED("a.csv:4", "-")},
    {"placeholders among words", "k,v\n1,9\n2,-\n3,-\n4,x\n5,y\n", .options = "select=max(v) as m",
     .kept = 5, .table = "m:string\ny", .spares_opencl = true},
    {"a late misfit", "v\n", .body = "2031-01-02\n", .times = 9000,
     .second = "v\n2031-01-03\nsoon\n", .options = "select=min(v)", NOT_ORDERED("b.csv:3", "soon"),
     .spares_opencl = true},
    {"a sparse column that starts with its misfit", "k,v\n", .body = "a,\n", .times = 3000,
     .tail = "b,soon\nc,9\nd,100\n", .options = "select=max(v)", NOT_ORDERED("a.csv:3002", "soon"),
     .spares_opencl = true},
    {"open marks", "k;v\na;812\nb;12.480\n", .options = "sort-by=v",
     NOT_ORDERED("a.csv:3", "12.480")},
    {"an open order", "v\n01/02/2031\n", .options = "sort-by=v",
     NOT_ORDERED("a.csv:2", "01/02/2031")},
    {"both orders", "v\n02/13/2031\n01/02/2031\n13/02/2031\n", .options = "sort-by=v",
     NOT_ORDERED("a.csv:4", "13/02/2031")},
    {"another spelling", "k,v\na,9\nb,1 000\nc,2 000\n", .options = "sort-by=v",
     NOT_ORDERED("a.csv:3", "1 000")},
    {"declared text", MOSTLY_NUMBERS, .options = "select=max(v) as m & types=v=string", .kept = 4,
     .table = "m:string\n9", .spares_opencl = true},
    {"equality needs no order", MOSTLY_NUMBERS, .options = "select=k & where=v = '-'", .kept = 4,
     .table = "k:int64\n3", .notices = {"\"-\""}, .spares_opencl = true},
    {"the whole input has mostly words", "v\n", .body = "2\n", .times = 1000,
     .tail = TIMES_10(TIMES_10(TIMES_10("x\ny\n"))), .options = "select=max(v) as m", .kept = 3000,
     .table = "m:string\ny", .spares_opencl = true},
};

#define REPEATS(place) .error = place ": this line repeats the header*header-rows=1"
#define MANY_ROWS "id,n\n", .body = "1,5\n", .times = 9000
static const struct example header_copies[] = {
    {"in quotes", "id,n\n1,5\n\"id\",\"n\"\n2,6\n", REPEATS("a.csv:3")},
    {"in another case", "id,s\n1,a\nID,S\n2,b\n", REPEATS("a.csv:3")},
    {"late, in another order", MANY_ROWS, .tail = "n,id\n6,2\n7\n", REPEATS("a.csv:9002")},
    {"after a byte-order mark", MANY_ROWS, .tail = "\xef\xbb\xbf\"id\",\"n\"\n2,6\n",
     REPEATS("a.csv:9002")},
    {"in a later file", "id,n\n1,5\n", .second = "id,n\n2,6\n3,7\nId, N\n", REPEATS("b.csv:4")},
    {"after another error", MANY_ROWS, .tail = "7\nn,id\n", .error = "a.csv:9002: expected"},
    {"it is never skipped", MANY_ROWS, .tail = "7\nn,id\n", .options = "on-error=skip",
     REPEATS("a.csv:9003")},
    {"a row by header-rows", "id,n\n1,5\nID,N\n", .options = "header-rows=1",
     .table = "id:string|n:string\n1|5\nID|N"},
    {"names among other words", "a,b\nb,a\nc,a\n1,2\n", .options = "header=true",
     .table = "a:string|b:string\nb|a\nc|a\n1|2"},
    {"only some of the names", "id,n\n1,5\nn,n\n", .table = "id:string|n:string\n1|5\nn|n"},
};

static const struct example short_sight[] = {
    {"infer-rows takes in its last record", "v\n1\n2.5\n3\n", .options = "infer-rows=2",
     .table = "v:float64\n1\n2.5\n3"},
    {"a misfit after infer-rows", "v\n1\n2\n3.5\n", .options = "infer-rows=2",
     .error = "a.csv:4: column \"v\": *set types to v=float64"},
    {"such a misfit is a bad value", "v\n1\n2\nx\n4\n", .options = "infer-rows=2 & on-error=skip",
     .table = "v:int64\n1\n2\n4", .rejects = "a.csv:4-4 v rejected: x"},
    {"limit", "v\n", .body = "1\n", .times = 5000, .options = "limit=1234",
     .table = "v:int64\n1 x1234"},
    {"limit infers from beyond its rows", "v\n1\n2\n2.5\n", .options = "limit=2",
     .table = "v:float64\n1\n2"},
    {"a limit of none", "v\n1\n", .options = "limit=0", .table = "v:int64"},
    {"limit stops short of an error", "k,v\na,1\nb,2\nc\n", .options = "limit=2",
     .table = "k:string|v:int64\na|1\nb|2"},
};

enum {
    PADDED_ROW_SIZE = 4096,
    ROWS_IN_16_MIB = (16 << 20) / PADDED_ROW_SIZE
};

/* Whole numbers, then a fraction. Only `v` is read, which keeps the table small. */
static struct example fraction_after(size_t rows, unsigned ways)
{
    return (struct example){"a far fraction",
                            "v,padding\n",
                            .body = repeated("1,", "x", PADDED_ROW_SIZE - 3, "\n").data,
                            .times = rows,
                            .tail = "2.5,x\n",
                            .options = "columns=v",
                            .ways = ways,
                            .table = formatted("v:float64\n1 x%zu\n2.5", rows)};
}

START_TEST(whole_loads_see_past_16_mib)
{
    struct example example =
        fraction_after(ROWS_IN_16_MIB, TABLE_FROM_MEMORY | TABLE_FROM_PIPE | STREAM_FROM_FILE);
    check_example(&example);
    example.options = "columns=v & infer-rows=all";
    example.ways = STREAM_FROM_PIPE;
    check_example(&example);
}
END_TEST

START_TEST(a_piped_stream_sees_16_mib)
{
    struct example within = fraction_after(ROWS_IN_16_MIB - 1, STREAM_FROM_PIPE);
    check_example(&within);
    struct example beyond = fraction_after(ROWS_IN_16_MIB + 1, STREAM_FROM_PIPE);
    beyond.error = "a.csv:4099: column \"v\": *set types to v=float64";
    check_example(&beyond);
}
END_TEST

START_TEST(limit_sees_16_mib)
{
    struct example example = fraction_after(ROWS_IN_16_MIB + 1, TABLE_FROM_FILE);
    example.options = "columns=v & limit=3";
    example.table = "v:int64\n1 x3";
    check_example(&example);
}
END_TEST

SUITE(inference, CK_NOFORK)
{
    Suite *suite = suite_create("inference");
    ADD_EXAMPLES(suite, late_values);
    ADD_EXAMPLES(suite, bool_words);
    ADD_EXAMPLES(suite, orderings);
    ADD_EXAMPLES(suite, header_copies);
    ADD_EXAMPLES(suite, short_sight);
    TCase *far = add_case(suite, "far");
    tcase_add_test(far, whole_loads_see_past_16_mib);
    tcase_add_test(far, a_piped_stream_sees_16_mib);
    tcase_add_test(far, limit_sees_16_mib);
    return suite;
}
