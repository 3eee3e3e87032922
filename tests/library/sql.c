/* The calls that give SQL its tables, and the ways to read its result. */
#include <string.h>

#include "spell.h"
#include "suites.h"

static const char join[] =
    "select name, sum(n) as total from o join c on o.id = c.id group by name order by name";
static const char joined[] = "name:string|total:int64\nAda|4\nBo|2";
static const char orders[] = "id,n\n7,1\n8,2\n7,3\n9,4\n";
static const char customers[] = "id;name\n7;Ada\n8;Bo\n";

/* Takes the options. */
static csvjet_reader *query_with(const char *sql, csvjet_options *options)
{
    csvjet_error error;
    csvjet_reader *reader;
    assert_succeeds(csvjet_options_set(options, "sql", sql, &error));
    assert_succeeds(csvjet_reader_new(&reader, options, &error));
    csvjet_options_free(options);
    return reader;
}

static void add_text(csvjet_reader *reader, const char *name, struct slice text)
{
    csvjet_error error;
    csvjet_reader *table;
    assert_succeeds(csvjet_reader_add_table(reader, name, NULL, NULL, &table, &error));
    assert_succeeds(csvjet_reader_add_memory(table, text.data, text.size, name, &error));
}

static csvjet_reader *open_join(const char *settings)
{
    csvjet_reader *reader = query_with(join, options_with(settings));
    add_text(reader, "o", slice_of(orders));
    add_text(reader, "c", slice_of(customers));
    return reader;
}

static void expect_table(csvjet_reader *reader, const char *expected)
{
    csvjet_error error;
    struct ArrowArrayStream table;
    assert_succeeds(csvjet_reader_table(reader, &table, &error));
    csvjet_reader_close(reader);
    ck_assert_str_eq(spell_stream(&table), expected);
}

START_TEST(every_way_to_read_gives_the_result)
{
    csvjet_error error;
    struct ArrowArrayStream stream;
    expect_table(open_join(targets[_i]), joined);

    csvjet_reader *reader = open_join(targets[_i]);
    assert_succeeds(csvjet_reader_stream(reader, &stream, &error));
    csvjet_reader_close(reader);
    ck_assert_str_eq(spell_stream(&stream), joined);

    reader = open_join(targets[_i]);
    assert_succeeds(csvjet_reader_write(reader, "out.csv", &error));
    csvjet_reader_close(reader);
    ck_assert_str_eq(read_file("out.csv"), "name,total\nAda,4\nBo,2\n");

    reader = open_join(targets[_i]);
    assert_succeeds(csvjet_reader_check(reader, &error));
    ck_assert_uint_eq(csvjet_report_count(csvjet_reader_report(reader), CSVJET_ROWS_KEPT), 6);
    csvjet_reader_close(reader);

    if (strcmp(targets[_i], OPENCL_TARGET) != 0)
        return;
    struct table rows = {0};
    const char *malformed = NULL;
    csvjet_options *options = options_with(OPENCL_TARGET);
    csvjet_options_set_context(options, borrowing_context);
    reader = query_with(join, options);
    add_text(reader, "o", slice_of(orders));
    add_text(reader, "c", slice_of(customers));
    assert_succeeds(take_from_device(reader, &rows, &malformed, &error));
    csvjet_reader_close(reader);
    ck_assert_ptr_null(malformed);
    ck_assert_str_eq(spell_table(&rows), joined);
}
END_TEST

START_TEST(a_table_has_its_own_options_and_more_inputs)
{
    csvjet_error error;
    csvjet_reader *reader = query_with(join, options_with("delimiter=,")), *table;
    csvjet_options *own = options_with("delimiter=| & names=id,name");
    write_file("first.txt", slice_of("7|Ada\n"));
    assert_succeeds(csvjet_reader_add_table(reader, "c", "first.txt", own, &table, &error));
    csvjet_options_free(own);
    assert_succeeds(csvjet_reader_add_memory(table, "8|Bo\n", 5, "second", &error));
    assert_fails(csvjet_reader_check(table, &error), CSVJET_ERROR_USAGE, "only takes inputs");
    csvjet_reader_close(table);
    add_text(reader, "o", slice_of(orders));
    expect_table(reader, joined);
}
END_TEST

START_TEST(an_arrow_stream_is_taken_over_even_after_a_failure)
{
    csvjet_error error;
    csvjet_reader *reader = query_with(join, options_with(NULL));
    add_text(reader, "o", slice_of(orders));
    for (const char *name = "o"; name; name = *name == 'o' ? "c" : NULL) {
        struct ArrowArrayStream stream;
        csvjet_reader *source = reader_of(customers, NULL);
        assert_succeeds(csvjet_reader_stream(source, &stream, &error));
        csvjet_reader_close(source);
        ck_assert_int_eq(csvjet_reader_add_arrow_table(reader, name, &stream, &error),
                         *name == 'o' ? CSVJET_ERROR_USAGE : CSVJET_OK);
        ck_assert(!stream.release);
    }
    expect_table(reader, joined);
}
END_TEST

START_TEST(calls_out_of_turn_are_refused)
{
    csvjet_error error;
    csvjet_range range;
    const char *job;
    csvjet_reader *reader = reader_of(orders, NULL);
    assert_fails(csvjet_reader_add_table(reader, "t", NULL, NULL, NULL, &error), CSVJET_ERROR_USAGE,
                 "the sql option");
    csvjet_reader_close(reader);
    assert_fails(csvjet_reader_add_table(NULL, "t", NULL, NULL, NULL, &error), CSVJET_ERROR_USAGE,
                 "needs a reader");

    reader = open_join(NULL);
    assert_fails(csvjet_reader_add_table(reader, "t", "absent.csv", NULL, NULL, &error),
                 CSVJET_ERROR_IO, "absent.csv");
    assert_fails(csvjet_reader_add_arrow_table(reader, "t", NULL, &error), CSVJET_ERROR_USAGE,
                 "needs a stream");
    assert_fails(csvjet_reader_job(reader, &job, &error), CSVJET_ERROR_USAGE, "one load");
    assert_succeeds(csvjet_reader_check(reader, &error));
    assert_fails(csvjet_reader_add_table(reader, "t", NULL, NULL, NULL, &error), CSVJET_ERROR_USAGE,
                 "before the first read");
    csvjet_reader_close(reader);

    reader = open_join(NULL);
    assert_fails(csvjet_reader_cut(reader, 0, 0, 9, &range, &error), CSVJET_ERROR_USAGE, "ranges");
    csvjet_reader_close(reader);

    reader = open_join(NULL);
    assert_succeeds(csvjet_reader_add_memory(reader, orders, 5, "stray", &error));
    assert_fails(csvjet_reader_check(reader, &error), CSVJET_ERROR_USAGE, "no other input");
    csvjet_reader_close(reader);
}
END_TEST

struct progress {
    uint64_t done, total, cancels_at;
    bool has_gone_back;
};

static int note_progress(void *user, uint64_t done, uint64_t total)
{
    struct progress *progress = user;
    progress->has_gone_back |=
        done < progress->done || (progress->total && total != progress->total);
    progress->done = done;
    progress->total = total;
    return done >= progress->cancels_at;
}

START_TEST(progress_spans_the_tables_and_can_cancel_in_any)
{
    static const uint64_t cancels_at[] = {1, 30000, UINT64_MAX};
    csvjet_error error;
    struct progress progress = {.cancels_at = cancels_at[_i]};
    csvjet_options *options = options_with("chunk-size=2K & threads=2 & backend=cpu");
    csvjet_options_set_progress(options, note_progress, &progress);
    csvjet_reader *reader = query_with(join, options);
    add_text(reader, "o", repeated("id,n\n", "7,1\n", 10000, ""));
    add_text(reader, "c", repeated("id,name\n", "8,Bo\n", 2000, "7,Ada\n"));
    ck_assert_int_eq(csvjet_reader_check(reader, &error), _i < 2 ? CSVJET_ERROR_CANCELLED : 0);
    csvjet_reader_close(reader);
    ck_assert(!progress.has_gone_back);
    ck_assert_uint_eq(progress.total, 50006);
    ck_assert((progress.done == progress.total) == (_i == 2));
}
END_TEST

START_TEST(a_stream_may_be_abandoned_within_a_join)
{
    csvjet_error error;
    struct ArrowArray batch;
    csvjet_reader *reader = query_with("select n, name from o, c where o.id = c.id",
                                       options_with("chunk-size=1K & threads=3 & backend=cpu"));
    add_text(reader, "o", repeated("id,n\n", "7,1\n", 50000, ""));
    add_text(reader, "c", slice_of(customers));
    assert_succeeds(csvjet_reader_next(reader, &batch, &error));
    csvjet_reader_close(reader);
    ck_assert(batch.length > 0 && batch.length < 50000);
    batch.release(&batch);
}
END_TEST

SUITE(sql, CK_NOFORK)
{
    Suite *suite = suite_create("sql");
    TCase *calls = add_case(suite, "calls");
    tcase_add_loop_test(calls, every_way_to_read_gives_the_result, 0, (int)target_count);
    tcase_add_test(calls, a_table_has_its_own_options_and_more_inputs);
    tcase_add_test(calls, an_arrow_stream_is_taken_over_even_after_a_failure);
    tcase_add_test(calls, calls_out_of_turn_are_refused);
    tcase_add_loop_test(calls, progress_spans_the_tables_and_can_cancel_in_any, 0, 3);
    tcase_add_test(calls, a_stream_may_be_abandoned_within_a_join);
    return suite;
}
