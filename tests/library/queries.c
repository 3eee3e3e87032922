/* What queries mean, and how they fail. tests/query compares random ones with DuckDB. */
#include <string.h>

#include "example.h"
#include "spell.h"
#include "suites.h"

#define SALES                                                                                      \
    "id,shop,price,day,ok\n"                                                                       \
    "1,Oslo,2.5,2024-01-31,true\n"                                                                 \
    "2,Lima,,2024-02-01,false\n"                                                                   \
    "3,,-0.0,,\n"                                                                                  \
    "4,Oslo,nan,2024-02-29,true\n"                                                                 \
    "5,Lima,0,2023-12-31,true\n"
#define ON_SALES(settings) SALES, .options = (settings), .kept = 5, .spares_opencl = true
#define IDS_WHERE(condition, ids)                                                                  \
    {                                                                                              \
        condition, ON_SALES("select=id & where=" condition), .table = "id:int64" ids               \
    }
#define MISTAKE(settings, message)                                                                 \
    {                                                                                              \
        settings, ON_SALES(settings), .error = (message), .code = CSVJET_ERROR_USAGE               \
    }

#define LARGEST "9223372036854775807"
#define NINES "99999999999999999999999999999999999999"

static const struct example conditions[] = {
    IDS_WHERE("price > 1", "\n1\n4"),
    IDS_WHERE("price = 0", "\n3\n5"),
    IDS_WHERE("not price > 1", "\n3\n5"),
    IDS_WHERE("price > 1 or id = 2", "\n1\n2\n4"),
    IDS_WHERE("not (price > 1 and id = 1)", "\n2\n3\n4\n5"),
    IDS_WHERE("ok", "\n1\n4\n5"),
    IDS_WHERE("shop is null", "\n3"),
    IDS_WHERE("shop IS NOT NULL AND \"id\" <> 1 -- a comment", "\n2\n4\n5"),
    IDS_WHERE("ID between 2 and 3.5", "\n2\n3"),
    IDS_WHERE("id not in (1, 5, -7)", "\n2\n3\n4"),
    IDS_WHERE("id not in (1, null)", ""),
    IDS_WHERE("id in (price * 0.4, 2.0, '5')", "\n1\n2\n5"),
    IDS_WHERE("shop in ('Rome', 'Oslo', '', 'Os')", "\n1\n4"),
    IDS_WHERE("shop like '_i%a'", "\n2\n5"),
    IDS_WHERE("'50%' like '%!%' escape '!' and 'é' like '_' and id = 1", "\n1"),
    IDS_WHERE("day >= '2024-02-01'", "\n2\n4"),
    IDS_WHERE("day < '2024-02-01 00:00:00.000000001'", "\n1\n2\n5"),
    IDS_WHERE("day + 1 = date '2024-03-01' or day - '2024-01-01' < 0", "\n4\n5"),
    IDS_WHERE("id % 2 = 0 and id % 0 is null", "\n2\n4"),
    IDS_WHERE("null", ""),
    {"a float32 meets a literal at its own precision", "x\n0.1\n0.2\n",
     .options = "types=x=float32 & where=x = 0.1 & select=count(*) as n", .kept = 2,
     .table = "n:int64\n1", .spares_opencl = true},
};

static const struct example results[] = {
    {"names", ON_SALES("select=ID, id * 2, -id as \"a \"\"b\", id & where=id = 1"),
     .table = "id:int64|id * 2:int64|a \"b:int64|id_2:int64\n1|2|-1|1"},
    {"a star, and an alias in a condition",
     ON_SALES("columns=shop,id & select=id + 1 as next, * & where=next = 3"),
     .table = "next:int64|shop:string|id:int64\n3|Lima|2"},
    {"types",
     ON_SALES("select=id / 2 as f, id * 0.10 + 1 as d, -" LARGEST " - id as i & where=id = 1"),
     .table = "f:float64|d:decimal(38,2)|i:int64\n0.5|1.10|-9223372036854775808"},
    {"groups in order of first appearance",
     ON_SALES("group-by=shop & select=shop, count(*) as n, count(price) as p, sum(id) as s, "
              "avg(id) as a, max(day) as d"),
     .table = "shop:string|n:int64|p:int64|s:int64|a:float64|d:date\nOslo|2|2|5|2.5|2024-02-"
              "29\nLima|2|1|7|3.5|2024-02-01\n~|1|1|3|3|~"},
    {"groups alone, where -0 is 0", ON_SALES("group-by=price"),
     .table = "price:float64\n2.5\n~\n-0\nnan"},
    {"groups by position and by alias",
     ON_SALES(
         "select=id % 2 as odd, ok, min(shop) as s & group-by=odd, 2 & sort-by=count(*) desc, 3"),
     .table = "odd:int64|ok:bool|s:string\n1|true|Lima\n0|false|Lima\n0|true|Oslo\n1|~|~"},
    {"aggregates of no rows", ON_SALES("select=count(*) as n, sum(id) as s & where=id > 9"),
     .table = "n:int64|s:int64\n0|~"},
    {"a count reads no column", ON_SALES("select=count(*) as n"), .table = "n:int64\n5"},
    {"distinct", ON_SALES("select=shop & distinct=true"), .table = "shop:string\nOslo\nLima\n~"},
    {"distinct groups",
     ON_SALES("select=count(*) as n & group-by=shop & distinct=true & sort-by=n"),
     .table = "n:int64\n1\n2"},
    {"a sort by what is not selected", ON_SALES("select=id & sort-by=price desc"),
     .table = "id:int64\n4\n1\n3\n5\n2"},
    {"a limit after a sort", ON_SALES("columns=id,shop & sort-by=shop & limit=3"),
     .table = "id:int64|shop:string\n2|Lima\n5|Lima\n1|Oslo"},
    {"defaults, views and fixed text",
     ON_SALES("types=shop=fixed(6),day=string_view & defaults=shop=none & select=shop, day & "
              "where=shop like '%e' or day = '2024-01-31'"),
     .table = "shop:fixed(6)|day:string_view\nOslo<00><00>|2024-01-31\nnone<00><00>|~"},
    {"a column of nulls may be of any type", "a,b\n1,\n2,NA\n",
     .options = "select=sum(b) as s, count(b > 1) as n", .kept = 2, .table = "s:int64|n:int64\n~|0",
     .spares_opencl = true},
    {"several inputs", "a,b\n1,x\n", .second = "b,a\ny,2.5\nx,4\n",
     .options = "group-by=b & select=b, sum(a) as s", .kept = 3,
     .table = "b:string|s:float64\nx|5\ny|2.5", .spares_opencl = true},
};

#define MANY "n,s\n1,a\n", .body = "2,b\n", .times = 9000

static const struct example inference[] = {
    {"a late value widens a sum", MANY, .tail = "0.5,c\n", .options = "select=sum(n) as s",
     .kept = 9002, .table = "s:float64\n18001.5"},
    {"rows that are left out give evidence", MANY, .tail = "0.5,c\n",
     .options = "select=n & where=s = 'a'", .kept = 9002, .table = "n:float64\n1",
     .spares_opencl = true},
    {"a query that suits only the final type", MANY, .tail = "x,c\n",
     .options = "select=s & where=n like 'x'", .kept = 9002, .table = "s:string\nc",
     .notices = {"the column is text"}, .spares_opencl = true},
    {"columns that it does not name are not checked", "n,s\n1,a\nx,b\n",
     .options = "types=n=int8 & select=max(s) as m", .kept = 2, .table = "m:string\nb",
     .spares_opencl = true},
    {"rows that are left out are checked", "n,s\n1,a\nx,b\n",
     .options = "types=n=int8 & select=n & where=s = 'a'", .error = "a.csv:3: column \"n\"",
     .spares_opencl = true},
};

#define DAMAGED "n,s\n1,a\n2,a\n3,b\n4\n5,c\n"

static const struct example limits[] = {
    {"only the records that it needs", DAMAGED, .options = "where=n > 1 & limit=2", .kept = 3,
     .table = "n:int64|s:string\n2|a\n3|b"},
    {"but all of those", DAMAGED, .options = "where=n > 1 & limit=3",
     .error = "a.csv:5: expected 2"},
    {"distinct rows too", DAMAGED, .options = "select=s & distinct=true & limit=2", .kept = 3,
     .table = "s:string\na\nb", .spares_opencl = true},
    {"even with no memory to spare", DAMAGED,
     .options = "select=s & distinct=true & limit=1 & memory-limit=1", .table = "s:string\na",
     .spares_opencl = true},
    {"a sort needs every record", DAMAGED, .options = "sort-by=n & limit=1",
     .error = "a.csv:5: expected 2"},
    {"rejects", DAMAGED, .options = "where=n > 4 & limit=1 & on-error=skip", .kept = 4,
     .table = "n:int64|s:string\n5|c", .rejects = "a.csv:5-5 ~ rejected: 4"},
    {"no rows", DAMAGED, .options = "select=count(*) as n & limit=0", .table = "n:int64"},
};

#define LARGE "n\n1\n" LARGEST "\n" LARGEST "\n-" LARGEST "\n-" LARGEST "\n"
#define LARGE_DECIMALS "n\n" NINES "\n" NINES "\n" NINES "\n-" NINES "\n-" NINES "\n"
#define ON_CPU(input, settings) input, .options = (settings), .kept = 5, .spares_opencl = true

static const struct example overflows[] = {
    {"in a row", LARGE, .options = "select=n + 1",
     .error = "select: at character 1, `n + 1`: overflow"},
    {"an error in the input comes first", LARGE "1,2\n", .options = "select=n + 1",
     .error = "a.csv:7: expected 1"},
    {"not in rows that are left out",
     ON_CPU(LARGE, "select=n * 2 as m & where=n between 0 and 9 and n * n = 1"),
     .table = "m:int64\n2"},
    {"in a condition", ON_CPU(LARGE, "where=n * n > 0"), .error = "where: *overflow"},
    {"not after the limit", LARGE, .options = "select=n + 1 as m & limit=1", .table = "m:int64\n2",
     .spares_opencl = true},
    {"not on the way to a sum", ON_CPU(LARGE, "select=sum(n) as s"), .table = "s:int64\n1"},
    {"at the end of a sum", ON_CPU(LARGE, "select=sum(n) & where=n > 0"),
     .error = "`sum(n)`: overflow"},
    {"not on the way to a decimal sum",
     ON_CPU(LARGE_DECIMALS, "types=n=decimal(38,0) & select=sum(n) as s"),
     .table = "s:decimal(38,0)\n" NINES},
    {"at the end of a decimal sum",
     ON_CPU(LARGE_DECIMALS, "types=n=decimal(38,0) & select=sum(n) & where=n > 0"),
     .error = "overflow"},
    {"in a decimal product", ON_CPU(LARGE, "select=n * 1.0 * n * n"), .error = "overflow"},
    {"past the calendar", ON_SALES("select=day + 3000000"), .error = "overflow"},
    {"not if the type widens", LARGE, .body = "0\n", .times = 9000, .tail = "x\n",
     .options = "select=count(*) as c & where=n + 1 > 0", .error = "needs a number, not string",
     .code = CSVJET_ERROR_USAGE, .spares_opencl = true},
};

static const struct example mistakes[] = {
    MISTAKE("where=prise > 1", "where: at character 1, `prise`: no column*\"price\""),
    MISTAKE("where=shop = \"Oslo\"", "character 8*text goes in single quotes"),
    MISTAKE("where=id = 1 or shop > 1",
            "character 11, `shop > 1`: int64 cannot be compared with string"),
    MISTAKE("where=day = '31/01/24'", "'31/01/24' is no date"),
    MISTAKE("where=id", "needs true or false, not int64"),
    MISTAKE("where=id like 'a'", "needs text, not int64"),
    MISTAKE("where=sum(id) > 1", "an aggregate may stand only in select or sort-by"),
    MISTAKE("select=max(sum(id))", "not within another"),
    MISTAKE("select=shop, count(*)", "`shop`: \"shop\" must be in group-by"),
    MISTAKE("select=shop & distinct=true & sort-by=id", "only by what is selected"),
    MISTAKE("select=id & sort-by=2", "columns go from 1 to 1"),
    MISTAKE("sort-by='id'", "goes in double quotes"),
    MISTAKE("select=price % 2", "needs integers"),
    MISTAKE("select=day * 2", "a date takes only"),
    MISTAKE("columns=id & where=ok", "no column"),
};

static const char *const bad_syntax[][2] = {
    {"where=", "where: at the end: expected a value"},
    {"where=(a > 1", "at the end: expected an operator or )"},
    {"where=a = 'é", "character 5, `'é`: this quote is never closed"},
    {"where=é > 1 b", "character 7, `b`: expected an operator"},
    {"where=a not null", "`null`: expected between, in or like"},
    {"where=a in 1", "expected a list"},
    {"where=a = \x1b", "`\\x1b`: expected a value"},
    {"select=sqrt(a)", "`sqrt`: the only functions"},
    {"select=a,", "at the end"},
    {"sort-by=a nulls first", "nulls always go last"},
};

static int open_reader(const char *settings, csvjet_error *error)
{
    csvjet_options *options = options_with(settings);
    csvjet_reader *reader;
    const int code = csvjet_reader_new(&reader, options, error);
    csvjet_reader_close(reader);
    csvjet_options_free(options);
    return code;
}

START_TEST(bad_syntax_is_refused_before_any_input)
{
    csvjet_error error;
    assert_fails(open_reader(bad_syntax[_i][0], &error), CSVJET_ERROR_USAGE, bad_syntax[_i][1]);
}
END_TEST

START_TEST(only_nesting_is_limited)
{
    csvjet_error error;
    assert_succeeds(open_reader(repeated("where=", "not ", 200, "a").data, &error));
    assert_fails(open_reader(repeated("where=", "(", 100000, "a").data, &error), CSVJET_ERROR_USAGE,
                 "nest only 200 deep");
    const char *chain =
        repeated("backend=cpu & select=id & where=id = 0", " + 1 - 1", 5000, " + 2").data;
    const struct load load = load_input(slice_of(SALES), chain, TABLE_FROM_MEMORY);
    ck_assert_str_eq(spell_table(&load.rows), "id:int64\n2");
}
END_TEST

/* Each key comes three times, far apart, and in no order. */
START_TEST(groups_spill_and_keep_their_order)
{
    const size_t keys = 20000, stride = 7919;
    struct text input = {0}, expected = {0};
    text_format(&input, "k,n\n");
    text_format(&expected, "k:string|s:int64|m:string");
    for (size_t row = 0; row < 3 * keys; row++) {
        text_format(&input, "k%zu,%zu\n", row * stride % keys, row);
        if (row < keys)
            text_format(&expected, "\nk%zu|%zu|k%zu", row * stride % keys, 3 * (row + keys),
                        row * stride % keys);
    }
    const struct load load = load_input(slice_of(input.data),
                                        "backend=cpu & chunk-size=16K & memory-limit=256K & "
                                        "group-by=k & select=k, sum(n) as s, max(k) as m",
                                        STREAM_FROM_FILE);
    ck_assert_msg(!load.error.code, "%s", load.error.message);
    ck_assert(strcmp(spell_table(&load.rows), expected.data) == 0);
}
END_TEST

SUITE(queries, CK_NOFORK)
{
    Suite *suite = suite_create("queries");
    ADD_EXAMPLES(suite, conditions);
    ADD_EXAMPLES(suite, results);
    ADD_EXAMPLES(suite, inference);
    ADD_EXAMPLES(suite, limits);
    ADD_EXAMPLES(suite, overflows);
    ADD_EXAMPLES(suite, mistakes);
    TCase *others = add_case(suite, "others");
    tcase_add_loop_test(others, bad_syntax_is_refused_before_any_input, 0, COUNT_OF(bad_syntax));
    tcase_add_test(others, only_nesting_is_limited);
    tcase_add_test(others, groups_spill_and_keep_their_order);
    return suite;
}
