/* Progress, cancellation and threads. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "load.h"
#include "spell.h"
#include "suites.h"

enum {
    ROWS = 20000
};

static struct slice many_rows(void)
{
    return repeated("n,s\n", "1,a\n", ROWS, "");
}

struct watch {
    pthread_t thread;
    bool strayed; /* to another thread, or past the total */
    int calls, cancel_at;
    uint64_t done, total;
};

static int watch_progress(void *user, uint64_t done, uint64_t total)
{
    struct watch *watch = user;
    watch->strayed |= !pthread_equal(pthread_self(), watch->thread) || (total && done > total);
    watch->done = done;
    watch->total = total;
    return ++watch->calls == watch->cancel_at;
}

static int load_watched(struct watch *watch, const char *target, enum way way)
{
    const struct slice inputs[MOST_INPUTS] = {many_rows()};
    csvjet_options *options = options_with(formatted("%s & threads=3 & chunk-size=8K", target));
    watch->thread = pthread_self();
    csvjet_options_set_progress(options, watch_progress, watch);
    int code = load_inputs(inputs, options, way).error.code;
    csvjet_options_free(options);
    ck_assert(!watch->strayed);
    return code;
}

START_TEST(progress_reaches_the_end_on_the_callers_thread)
{
    for (size_t i = 0; i < target_count; i++) {
        struct watch file = {0}, piped = {0};
        ck_assert_int_eq(load_watched(&file, targets[i], TABLE_FROM_FILE), 0);
        ck_assert_int_gt(file.calls, 5);
        ck_assert_uint_gt(file.total, 0);
        ck_assert_uint_eq(file.done, file.total);
        ck_assert_int_eq(load_watched(&piped, targets[i], TABLE_FROM_PIPE), 0);
        ck_assert_uint_eq(piped.done, file.done);
        ck_assert_uint_eq(piped.total, 0);
    }
}
END_TEST

START_TEST(progress_can_cancel)
{
    for (size_t i = 0; i < target_count; i++) {
        for (unsigned way = TABLE_FROM_MEMORY; way <= STREAM_FROM_PIPE; way <<= 1) {
            struct watch watch = {.cancel_at = 3};
            ck_assert_int_eq(load_watched(&watch, targets[i], (enum way)way),
                             CSVJET_ERROR_CANCELLED);
            ck_assert_int_eq(watch.calls, 3);
        }
    }
}
END_TEST

START_TEST(cancelling_fails_later_calls)
{
    for (size_t i = 0; i < target_count; i++) {
        csvjet_error error;
        struct ArrowArray batch;
        csvjet_reader *reader =
            reader_of(many_rows().data, formatted("%s & threads=3 & chunk-size=8K", targets[i]));
        assert_succeeds(csvjet_reader_next(reader, &batch, &error));
        batch.release(&batch);
        csvjet_reader_cancel(reader);
        assert_fails(csvjet_reader_next(reader, &batch, &error), CSVJET_ERROR_CANCELLED, "cancel");
        csvjet_reader_close(reader);
    }
}
END_TEST

/* A pipe whose writer falls silent without closing it. */
struct stall {
    csvjet_reader *reader;
    struct slice bytes;
    int ends[2];
};

static void *write_then_cancel(void *argument)
{
    struct stall *stall = argument;
    int unread = write(stall->ends[1], stall->bytes.data, stall->bytes.size) > 0;
    /* The pause lets the reader start waiting; the test holds whether or not it has. */
    do
        usleep(20000);
    while (unread && ioctl(stall->ends[0], FIONREAD, &unread) == 0);
    csvjet_reader_cancel(stall->reader);
    return NULL;
}

START_TEST(another_thread_can_cancel_a_wait_on_a_pipe)
{
    /* One stalls during detection, the other while the lanes run. */
    const struct slice inputs[] = {slice_of("n,s\n1,"), repeated("n,s\n", "1,a\n", 300000, "")};
    for (size_t i = 0; i < target_count * COUNT_OF(inputs); i++) {
        csvjet_error error;
        struct stall stall = {.bytes = inputs[i / target_count]};
        csvjet_options *options = options_with(targets[i % target_count]);
        ck_assert_int_eq(pipe(stall.ends), 0);
        assert_succeeds(csvjet_reader_new(&stall.reader, options, &error));
        csvjet_options_free(options);
        assert_succeeds(csvjet_reader_add_fd(stall.reader, stall.ends[0], "pipe", &error));
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, write_then_cancel, &stall), 0);
        assert_fails(csvjet_reader_check(stall.reader, &error), CSVJET_ERROR_CANCELLED, "cancel");
        pthread_join(thread, NULL);
        csvjet_reader_close(stall.reader);
        close(stall.ends[0]);
        close(stall.ends[1]);
    }
}
END_TEST

/* Check and the scratch memory are for one thread, so the others only call the library. */
struct errand {
    pthread_t thread;
    csvjet_reader *reader;
    struct ArrowArrayStream table;
    csvjet_error error;
};

static void *load_table(void *argument)
{
    struct errand *errand = argument;
    csvjet_reader_table(errand->reader, &errand->table, &errand->error);
    csvjet_reader_close(errand->reader);
    return NULL;
}

START_TEST(readers_on_several_threads_share_a_context)
{
    struct errand errands[15] = {0};
    for (size_t i = 0; i < COUNT_OF(errands); i++)
        errands[i].reader =
            reader_of(repeated("n,s\n", formatted("%zu,a\n", i), ROWS, "0.5,b\n").data,
                      formatted("%s & threads=2 & chunk-size=16K", targets[i % target_count]));
    for (size_t i = 0; i < COUNT_OF(errands); i++)
        ck_assert_int_eq(pthread_create(&errands[i].thread, NULL, load_table, &errands[i]), 0);
    for (size_t i = 0; i < COUNT_OF(errands); i++)
        pthread_join(errands[i].thread, NULL);
    for (size_t i = 0; i < COUNT_OF(errands); i++) {
        ck_assert_msg(!errands[i].error.code, "%s", errands[i].error.message);
        ck_assert_pstr_eq(spell_stream(&errands[i].table),
                          formatted("n:float64|s:string\n%zu|a x%d\n0.5|b", i, ROWS));
    }
}
END_TEST

SUITE(concurrency, CK_NOFORK)
{
    Suite *suite = suite_create("concurrency");
    TCase *calls = add_case(suite, "calls");
    tcase_add_test(calls, progress_reaches_the_end_on_the_callers_thread);
    tcase_add_test(calls, progress_can_cancel);
    tcase_add_test(calls, cancelling_fails_later_calls);
    tcase_add_test(calls, another_thread_can_cancel_a_wait_on_a_pipe);
    tcase_add_test(calls, readers_on_several_threads_share_a_context);
    return suite;
}
