/* Text on which a thread guesses wrong where its range's first record starts. It guesses only while
 * an earlier range is still being read, so there are many threads and ranges. */
#include "example.h"
#include "suites.h"

#define CROWDED "threads=8 & chunk-size=9001 & delimiter=, & quote=\" & skip-rows=0"

/* From the middle, each row reads as well as one that starts with 2. */
static const struct example ambiguous_quotes[] = {
    {"only ambiguous quotes", "n,s\n", .body = "1,\"\n2,\"\n", .times = 100000, .options = CROWDED,
     .table = "n:int64|s:string\n1|<0a>2, x100000", .ways = FROM_FILES},
    {"an error after them", "n,s\n", .body = "1,\"\n2,\"\n", .times = 100000, .tail = "3\n",
     .options = CROWDED, .error = "a.csv:200002: ", .ways = FROM_FILES},
};

/* Read as rows, these would widen the column, be rejected, or earn a notice. */
static const char *const lookalikes[] = {"2,b\n", "2.5,b\n", "text,b\r\n", "2,b,c\n", "\n"};

START_TEST(quoted_lines_that_look_like_rows_leave_no_trace)
{
    check_example(&(struct example){lookalikes[_i], "n,s\n",
                                    .body = repeated("1,\"", lookalikes[_i], 6000, "\"\n").data,
                                    .times = 40, .options = CROWDED " & columns=n & on-error=skip",
                                    .table = "n:int64\n1 x40", .ways = FROM_FILES});
}
END_TEST

SUITE(guesses, CK_NOFORK)
{
    Suite *suite = suite_create("guesses");
    ADD_EXAMPLES(suite, ambiguous_quotes);
    tcase_add_loop_test(add_case(suite, "lookalikes"),
                        quoted_lines_that_look_like_rows_leave_no_trace, 0, COUNT_OF(lookalikes));
    return suite;
}
