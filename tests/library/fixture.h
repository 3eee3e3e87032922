/* What every suite starts from. Tests run in an empty folder, and their scratch memory ends with
 * them. */
#ifndef LIBRARY_FIXTURE_H
#define LIBRARY_FIXTURE_H

#include <check.h>
#include <pthread.h>

#include "tests/differential/product.h"

/* The settings that select each instruction set of this machine, then OpenCL if it is in use. */
extern const char *targets[];
extern size_t target_count;
#define OPENCL_TARGET "backend=opencl"

/* Kept for the whole run, since building the kernels takes seconds. */
extern csvjet_context *shared_context;
void free_shared_context(void);
/* Works on the device of device.h; NULL unless OpenCL is in use. */
extern csvjet_context *borrowing_context;

enum {
    TEST_SECONDS = 600
};

/* False if a target that must exist does not. */
bool find_targets(void);

/* A test case with the common fixture, already added to the suite. */
TCase *add_case(Suite *suite, const char *name);
/* Says what the suite leaves out, and returns it. */
Suite *skipped(Suite *suite, const char *what);

/* Settings are written "key=value & key=value"; NULL stands for none. */
void apply_settings(csvjet_options *options, const char *settings);
/* Options that use the shared context. */
csvjet_options *options_with(const char *settings);
/* A reader of text in memory, named a.csv. */
csvjet_reader *reader_of(const char *input, const char *settings);

struct slice repeated(const char *head, const char *body, size_t times, const char *tail);
void write_file(const char *path, struct slice bytes);
const char *read_file(const char *path);

/* A thread that writes bytes into a pipe, then closes its end. */
struct pipe_feed {
    struct slice unsent;
    int ends[2];
    pthread_t thread;
};

/* Returns the end to read from, which stop_feed closes. */
int start_feed(struct pipe_feed *feed, struct slice bytes);
void stop_feed(struct pipe_feed *feed);

/* Whether `pattern`, in which * stands for any text, matches some part of `text`. */
bool mentions(const char *text, const char *pattern);

/* For calls that are given `&error`. */
#define assert_succeeds(call) ck_assert_msg((call) == 0, "%s: %s", #call, error.message)
#define assert_fails(call, expected_code, pattern)                                                 \
    do {                                                                                           \
        ck_assert_int_eq(call, expected_code);                                                     \
        ck_assert_int_eq(error.code, expected_code);                                               \
        ck_assert_msg(mentions(error.message, pattern), "%s: %s", #call, error.message);           \
    } while (0)

#endif
