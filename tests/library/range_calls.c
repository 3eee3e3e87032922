/* The calls for byte ranges: what they refuse, and what a reader of one range may vary. */
#include <string.h>
#include <unistd.h>

#include "by_ranges.h"
#include "spell.h"
#include "suites.h"

static const char rows[] = "n,s\n1,a\n2,b\n3,c\n";
static struct engine engine;
static csvjet_options *options;
static csvjet_error error;

/* The first range ends with the first record. */
static void cut(const char *input, const char *settings)
{
    options = options_with(settings);
    engine = (struct engine){{slice_of(input)}, .options = options};
    assert_succeeds(engine_cut(&engine, 8, 4, &error));
}

static void settle(const char *input, const char *settings)
{
    cut(input, settings);
    assert_succeeds(engine_settle(&engine, &error));
}

static void finish(void)
{
    csvjet_reader_close(engine.coordinator);
    csvjet_options_free(options);
}

static int summarise(const char *input, const char *settings, csvjet_range range)
{
    csvjet_reader *worker = reader_of(input, settings);
    int code = csvjet_reader_summarise(worker, range.data, range.size, &error);
    csvjet_reader_close(worker);
    return code;
}

/* The table, or else the error. */
static const char *read_range(const char *input, const char *settings, csvjet_range range)
{
    csvjet_reader *worker = reader_of(input, settings);
    struct ArrowArrayStream table;
    /* A caller that overlooks a failure here must still get no rows. */
    csvjet_reader_set_range(worker, range.data, range.size, NULL);
    int code = csvjet_reader_table(worker, &table, &error);
    csvjet_reader_close(worker);
    return code ? error.message : spell_stream(&table);
}

#define assert_reads(input, settings, range, pattern)                                              \
    do {                                                                                           \
        const char *outcome = read_range(input, settings, range);                                  \
        ck_assert_msg(mentions(outcome, pattern), "%s", outcome);                                  \
    } while (0)

static int fold(csvjet_range *ranges, size_t count)
{
    size_t unsettled;
    return csvjet_reader_fold(engine.coordinator, ranges, count, &unsettled, &error);
}

START_TEST(any_damage_is_refused)
{
    cut(rows, NULL);
    csvjet_range range = engine.ranges[0];
    for (char *at = range.data; at < (char *)range.data + range.size; at++) {
        *at ^= 4;
        assert_fails(fold(&range, 1), CSVJET_ERROR_USAGE,
                     at < (char *)range.data + 8 ? "not a range" : "damaged");
        *at ^= 4;
    }
    while (range.size--)
        assert_fails(summarise(rows, NULL, range), CSVJET_ERROR_USAGE, "range");
    assert_reads(rows, NULL, ((csvjet_range){.data = "n,s", .size = 3}), "not a range");
    finish();
}
END_TEST

START_TEST(gaps_and_overlaps_are_refused)
{
    cut(rows, NULL);
    csvjet_range *all = engine.ranges, wide;
    assert_fails(fold(all, 2), CSVJET_ERROR_USAGE,
                 "a.csv: the bytes from 12 to 16 are in no range");
    assert_fails(fold(all + 1, 2), CSVJET_ERROR_USAGE, "from 0 to 8");
    assert_fails(fold((csvjet_range[]){all[0], all[2], all[1]}, 3), CSVJET_ERROR_USAGE,
                 "out of order");
    assert_succeeds(csvjet_reader_cut(engine.coordinator, 0, 7, UINT64_MAX, &wide, &error));
    ck_assert_uint_eq(wide.end, strlen(rows));
    assert_fails(fold((csvjet_range[]){all[0], wide}, 2), CSVJET_ERROR_USAGE, "byte 7 overlaps");
    csvjet_range_free(&wide);
    assert_fails(csvjet_reader_cut(engine.coordinator, 1, 0, 1, &wide, &error), CSVJET_ERROR_USAGE,
                 "no input 1");
    assert_fails(csvjet_reader_cut(engine.coordinator, 0, 2, 1, &wide, &error), CSVJET_ERROR_USAGE,
                 "cannot begin");
    /* None of that has spoilt the coordinator. */
    assert_succeeds(engine_settle(&engine, &error));
    assert_fails(fold(all, 3), CSVJET_ERROR_USAGE, "used up");
    finish();
}
END_TEST

START_TEST(another_load_is_refused)
{
    cut(rows, NULL);
    csvjet_range range = engine.ranges[0];
    assert_fails(summarise("n,s\n1,a\n2,b\n3,d\n", NULL, range), CSVJET_ERROR_IO, "another input");
    assert_fails(summarise("n,s\n1,a\n", NULL, range), CSVJET_ERROR_IO, "another input");
    assert_fails(summarise(rows, "trim=true", range), CSVJET_ERROR_USAGE, "other options");
    assert_fails(summarise(rows, "columns=n", range), CSVJET_ERROR_USAGE, "needs \"s\" too");
    assert_succeeds(summarise(rows, "threads=3 & chunk-size=2", range));
    assert_reads(rows, NULL, range, "only after a complete fold");

    csvjet_reader_close(engine.coordinator);
    engine.coordinator = reader_of(rows, NULL);
    assert_succeeds(csvjet_reader_add_memory(engine.coordinator, "t\n1\n", 4, "b.csv", &error));
    assert_fails(fold(engine.ranges, 3), CSVJET_ERROR_USAGE, "other inputs");
    finish();
}
END_TEST

/* The fingerprint has only the two ends of an input. */
START_TEST(a_change_in_the_middle_is_noticed)
{
    char *input = (char *)repeated("n,s\n", "1,abcde\n", 2000, "").data;
    options = options_with(NULL);
    engine = (struct engine){{slice_of(input)}, .options = options};
    assert_succeeds(engine_cut(&engine, 10000, 10000, &error));
    assert_succeeds(engine_settle(&engine, &error));
    memcpy(input + 4 + 8 * 1000, "1,a\n2,b\n", 8); /* NOLINT(bugprone-not-null-terminated-result) */
    assert_reads(input, NULL, engine.ranges[0], "a.csv: the input has changed");
    finish();
}
END_TEST

START_TEST(a_reader_may_pick_fewer_columns)
{
    static const char input[] = "p;c;x\n1.250;0,5;\n";
    settle(input, "columns=p,c");
    assert_reads(input, "columns=p", engine.ranges[0], "p:string\n1.250");
    assert_reads(input, "columns=c,p", engine.ranges[0], "c:float64|p:string\n0.5|1.250");
    assert_reads(input, "columns=x", engine.ranges[0], "\"x\" was left out");
    finish();
}
END_TEST

START_TEST(fewer_columns_never_change_the_rows)
{
    static const char input[] = "n,s\nx,a\n2,b\n333\n";
#define SKIPPING "on-error=skip & types=n=int8"
    settle(input, SKIPPING);
    ck_assert(engine.ranges[0].needs_all_columns && !engine.ranges[2].needs_all_columns);
    assert_reads(input, SKIPPING " & columns=s", engine.ranges[0], "needs \"n\" too");
    assert_reads(input, SKIPPING " & columns=s", engine.ranges[1], "s:string\nb");
    ck_assert_str_eq(read_range(input, SKIPPING " & columns=s", engine.ranges[2]), "s:string");
    finish();
}
END_TEST

START_TEST(only_a_reader_of_rows_writes_rejects)
{
    static const char input[] = "n,s\n1,a\n2,b\nxxx\n";
    settle(input, "on-error=skip & rejects=all.jsonl");
    struct ArrowSchema schema;
    assert_succeeds(csvjet_reader_schema(engine.coordinator, &schema, &error));
    schema.release(&schema);
    ck_assert_int_ne(access("all.jsonl", F_OK), 0);
    read_range(input, "on-error=skip & rejects=last.jsonl", engine.ranges[2]);
    ck_assert(mentions(read_file("last.jsonl"), "\"line\":*4,*xxx"));
    finish();
}
END_TEST

START_TEST(files_are_cut_but_not_pipes)
{
    csvjet_reader *reader;
    csvjet_range range;
    struct pipe_feed feed;
    write_file("empty.csv", slice_of(""));
    write_file("wide.csv", (struct slice){"\xff\xfen\0\n\0001\0", 8});
    assert_succeeds(csvjet_reader_open(&reader, "empty.csv", NULL, &error));
    assert_succeeds(csvjet_reader_add_path(reader, "wide.csv", &error));
    assert_succeeds(
        csvjet_reader_add_fd(reader, start_feed(&feed, slice_of(rows)), "pipe", &error));
    for (size_t input = 0; input < 2; input++) {
        assert_succeeds(csvjet_reader_cut(reader, input, 0, 3, &range, &error));
        ck_assert_uint_eq(range.end, 8 * input);
        csvjet_range_free(&range);
    }
    assert_fails(csvjet_reader_cut(reader, 2, 0, 3, &range, &error), CSVJET_ERROR_USAGE,
                 "pipe: a pipe can be read only once");
    csvjet_reader_close(reader);
    stop_feed(&feed);
}
END_TEST

START_TEST(a_query_applies_to_each_range)
{
#define TOTALS "select=count(*) as records, sum(n) as total"
    settle(rows, TOTALS);
    assert_reads(rows, TOTALS, engine.ranges[2], "\n1|3");
    finish();
}
END_TEST

START_TEST(limit_with_a_query_is_refused)
{
    csvjet_reader *reader = reader_of(rows, "limit=1 & where=n > 1");
    csvjet_range range;
    assert_fails(csvjet_reader_cut(reader, 0, 0, 9, &range, &error), CSVJET_ERROR_USAGE,
                 "limit cannot be combined with a query");
    csvjet_reader_close(reader);
}
END_TEST

SUITE(range_calls, CK_NOFORK)
{
    Suite *suite = suite_create("range_calls");
    TCase *test_case = add_case(suite, "calls");
    tcase_add_test(test_case, any_damage_is_refused);
    tcase_add_test(test_case, gaps_and_overlaps_are_refused);
    tcase_add_test(test_case, another_load_is_refused);
    tcase_add_test(test_case, a_change_in_the_middle_is_noticed);
    tcase_add_test(test_case, a_reader_may_pick_fewer_columns);
    tcase_add_test(test_case, fewer_columns_never_change_the_rows);
    tcase_add_test(test_case, only_a_reader_of_rows_writes_rejects);
    tcase_add_test(test_case, files_are_cut_but_not_pipes);
    tcase_add_test(test_case, a_query_applies_to_each_range);
    tcase_add_test(test_case, limit_with_a_query_is_refused);
    return suite;
}
