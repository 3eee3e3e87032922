/* Dates, times and timestamps. */
#include "example.h"
#include "suites.h"

#define TEXT_COLUMN(values) "v\n" values "\n", .table = "v:string\n" values

static const struct example dates[] = {
    {"year first", "v\n2024-02-29\n1969/12/31\n0001-01-01\n9999-12-31\n",
     .table = "v:date\n2024-02-29\n1969-12-31\n0001-01-01\n9999-12-31"},
    {"no leap day in 1900", TEXT_COLUMN("2000-02-29\n1900-02-29")},
    {"day first", "v\n01/02/2031\n13/02/2031\n", .table = "v:date\n2031-02-01\n2031-02-13"},
    {"month first", "v\n1-2-2031\n2-13-2031\n", .table = "v:date\n2031-01-02\n2031-02-13"},
    {"dots are day first", "v\n1.2.2031\n", .table = "v:date\n2031-02-01"},
    {"either order", TEXT_COLUMN("01/02/2031\n03/04/2031"),
     .notices = {"column \"v\": *date-format"}},
    {"neither order", TEXT_COLUMN("13/02/2031\n02/13/2031"),
     .notices = {"a.csv:3: *\"02/13/2031\"*others the month"}},
    {"a late value settles the order", "v\n", .body = "01/02/2031\n", .times = 3000,
     .tail = "01/13/2031\n", .table = "v:date\n2031-01-02 x3000\n2031-01-13"},
    {"a modifier gives the order", "v,w\n01/02/2031,01/02/2031\n",
     .options = "types=v=date(dmy),w=date(mdy)", .table = "v:date|w:date\n2031-02-01|2031-01-02"},
    {"a declared date in an open order", "v\n01/02/2031\n", .options = "types=v=date",
     .error = "a.csv:2: column \"v\": *date-format"},
    {"a timestamp is no date", "v\n2031-01-02T03:04\n", .options = "types=v=date",
     .error = "a.csv:2: *does not fit date"},
};

static const struct example month_names[] = {
    {"the usual spellings",
     "v\n3 Feb 2027\n03-FEB-2027\n\"Feb 3, 2027\"\n\"february 3rd, 2027\"\nFeb. 3 2027\n03FEB2027\n"
     "2027-Feb-03\n\"Wed, 3 February 2027\"\n2027-02-03\n",
     .table = "v:date\n2027-02-03 x9"},
    {"Sept", "v\n4 Sept 2027\n4 September 2027\n4/sep/2027\n", .table = "v:date\n2027-09-04 x3"},
    {"with a clock", "v\n\"Feb 3, 2027, 9:05 PM\"\n03-Feb-2027 21:05:00\n",
     .table = "v:timestamp\n2027-02-03 21:05:00 x2"},
    {"with a zone", "v\n\"Wed, 03 Feb 2027 21:05:00 GMT\"\n",
     .table = "v:timestamp_tz\n2027-02-03 21:05:00"},
    {"a name settles no other date", TEXT_COLUMN("3 Feb 2027\n04/02/2027"),
     .notices = {"a.csv:3: *date-format"}},
    {"no such day", TEXT_COLUMN("29 Feb 2027")},
    {"no such month", TEXT_COLUMN("3 Febr 2027")},
    {"no day", TEXT_COLUMN("May 2027")},
    {"the wrong weekday", TEXT_COLUMN("Thu 3 Feb 2027")},
};

#define DATED "d:date|x:int64\n"
#define UNDATED "d:string|x:int64\n"
static const struct example orders_of_files[] = {
    {"each has its own", "d,x\n01/02/2031,1\n13/02/2031,2\n",
     .second = "d,x\n01/02/2031,3\n02/13/2031,4\n",
     .table = DATED "2031-02-01|1\n2031-02-13|2\n2031-01-02|3\n2031-02-13|4"},
    {"however late it shows", "d,x\n13/02/2031,1\n",
     .second = "d,x\n01/02/2031,2\n01/02/2031,2\n01/02/2031,2\n02/13/2031,3\n",
     .table = DATED "2031-02-13|1\n2031-01-02|2 x3\n2031-02-13|3"},
    {"an open one borrows", "d,x\n01/02/2031,1\n", .second = "d,x\n02/13/2031,2\n",
     .table = DATED "2031-01-02|1\n2031-02-13|2", .notices = {"a.csv: column \"d\": *month first"}},
    {"only from its like", "d;x\n13/02/2031;1\n", .second = "d,x\n02/13/2031,2\n",
     .third = "d,x\n01/02/2031,3\n", .table = DATED "2031-02-13|1\n2031-02-13|2\n2031-01-02|3",
     .notices = {"c.csv: *month first"}},
    {"not across delimiters", "d;x\n13/04/2026;1\n", .second = "d,x\n03/05/2026,2\n",
     .table = UNDATED "13/04/2026|1\n03/05/2026|2", .notices = {"date-format"}},
    {"not across punctuation", "d,x\n03.04.2026,1\n", .second = "d,x\n03/05/2026,2\n",
     .table = UNDATED "03.04.2026|1\n03/05/2026|2", .notices = {"date-format"}},
    {"not across headers", "d,x\n13/04/2026,1\n", .second = "x,d\n2,03/05/2026\n",
     .table = UNDATED "13/04/2026|1\n03/05/2026|2", .notices = {"date-format"}},
    {"not from files that disagree", "d,x\n13/02/2031,1\n", .second = "d,x\n02/13/2031,2\n",
     .third = "d,x\n01/02/2031,3\n", .table = UNDATED "13/02/2031|1\n02/13/2031|2\n01/02/2031|3",
     .notices = {"date-format"}},
    {"declared, each has its own", "d,x\n01/02/2031,1\n13/02/2031,2\n",
     .second = "d,x\n01/02/2031,3\n02/13/2031,4\n", .options = "types=d=date",
     .table = DATED "2031-02-01|1\n2031-02-13|2\n2031-01-02|3\n2031-02-13|4"},
    {"declared, and borrowed", "d,x\n01/02/2031,1\n", .second = "d,x\n02/13/2031,2\n",
     .options = "types=d=date", .table = DATED "2031-01-02|1\n2031-02-13|2",
     .notices = {"a.csv: *month first"}},
    {"declared, and open", "d;x\n03.04.2026;1\n", .second = "d,x\n03/05/2026,2\n",
     .options = "types=d=date", .error = "b.csv:2: *date-format"},
};

static const struct example clocks[] = {
    {"AM and PM", "v\n12:10 AM\n9:05:07am\n12:00 PM\n1:30 p.m.\n11:59\u202fPM\n",
     .table = "v:time\n00:10:00\n09:05:07\n12:00:00\n13:30:00\n23:59:00"},
    {"in timestamps", "v\n03/14/2027 09:05:00 PM\n2027-03-15 12:10 AM\n",
     .table = "v:timestamp\n2027-03-14 21:05:00\n2027-03-15 00:10:00"},
    {"no hour 13 beside PM", TEXT_COLUMN("13:05 PM")},
    {"no hour 0 beside AM", TEXT_COLUMN("0:05 AM")},
    {"times", "v\n0:00\n9:05:07\n23:59:59.25\n",
     .table = "v:time\n00:00:00\n09:05:07\n23:59:59.250000"},
    {"times in nanoseconds", "v\n1:02:03.000000004\n", .table = "v:time(ns)\n01:02:03.000000004"},
    {"hour 24", TEXT_COLUMN("23:00\n24:00")},
    {"timestamps", "v\n2031-01-02T03:04:05\n1969-12-31 23:59:59.5\n2031-01-02 3:04\n2031-01-03\n",
     .table = "v:timestamp\n2031-01-02 03:04:05\n1969-12-31 23:59:59.500000\n2031-01-02 "
              "03:04:00\n2031-01-03 00:00:00"},
    {"late nanoseconds", "v\n", .body = "2031-01-02T03:04:05\n", .times = 2000,
     .tail = "2031-01-02T03:04:05.1234567\n",
     .table = "v:timestamp(ns)\n2031-01-02 03:04:05 x2000\n2031-01-02 03:04:05.123456700"},
    {"zones",
     "v\n2031-01-01T00:30Z\n2031-01-01 00:30 "
     "UTC\n2031-01-01T02:30+02\n2031-01-01T06:15:00+0545\n2030-12-31T21:00:00 -03:30\n",
     .table = "v:timestamp_tz\n2031-01-01 00:30:00 x5"},
    {"zoned beside unzoned", TEXT_COLUMN("2031-01-01T00:30Z\n2031-01-01T00:30"),
     .notices = {"a.csv:3: *time zone"}},
    {"nanoseconds out of range", TEXT_COLUMN("2031-01-01T00:00:00.123456789\n2300-01-01T00:00:00"),
     .notices = {"a.csv:3: *1677 to 2262"}},
    {"finer than nanoseconds", TEXT_COLUMN("2031-01-01T00:00:00.1234567891")},
    {"excess digits must be zero",
     "v\n2031-01-01T00:00:00.123456000\n2031-01-01T00:00:00.1234567\n",
     .options = "types=v=timestamp", .error = "a.csv:3: *(ns)"},
    {"timestamp takes no zone", "v\n2031-01-01T00:00Z\n", .options = "types=v=timestamp",
     .error = "a.csv:2: *zone"},
    {"timestamp_tz needs one", "v\n2031-01-01T00:00\n", .options = "types=v=timestamp_tz",
     .error = "a.csv:2: *zone"},
};

static const struct example formats[] = {
    {"date-format, and ISO beside it", "v\n01/02/2031\n2031-03-04\n",
     .options = "date-format=%m/%d/%Y", .table = "v:date\n2031-01-02\n2031-03-04"},
    {"no ISO beside a format that contradicts it", "v\n2031-02-03\n2031-02-28\n",
     .options = "date-format=%Y-%d-%m & types=v=date", .error = "2031-02-28"},
    {"names of days and months", "v\n\"Sunday, 2 March 2031\"\n\"Mon, 3 Mar 2031\"\n",
     .options = "date-format=%a, %e %B %Y", .table = "v:date\n2031-03-02\n2031-03-03"},
    {"two-digit years", "v\n68.060\n69.365\n", .options = "date-format=%y.%j & types=v=date",
     .table = "v:date\n2068-02-29\n1969-12-31"},
    {"the twelve-hour clock", "v\n2/1/2031 12:05 AM\n2/1/2031 12:05 PM\n2/1/2031 1:05 pm\n",
     .options = "timestamp-format=%d/%m/%Y %I:%M %p",
     .table = "v:timestamp\n2031-01-02 00:05:00\n2031-01-02 12:05:00\n2031-01-02 13:05:00"},
    {"a fraction and a zone", "v\n02/Jan/2031:03:04:05.5 -0100\n",
     .options = "timestamp-format=%d/%b/%Y:%T.%f %z",
     .table = "v:timestamp_tz\n2031-01-02 04:04:05.500000"},
    {"a day that does not exist", "v\n30 Apr 2031\n31 Apr 2031\n",
     .options = "date-format=%d %b %Y & types=v=date", .error = "a.csv:3: column \"v\": "},
};

static const struct {
    const char *format, *expected;
} unsound_formats[] = {
    {"%d/%M/%Y %H:%M", "each part*once"},
    {"%d/%m/%Y %H:%m", "each part*once"},
    {"%F %y", "each part*once"},
    {"%Y %j %d", "each part*once"},
    {"%d/%Y", "a month"},
    {"%m/%Y %H:%M", "a day"},
    {"%F %H:%S", "minutes"},
    {"%F %R.%f", "seconds"},
    {"%d/%m %%Y", "a strptime format with a year"},
};

START_TEST(a_format_has_each_part_once)
{
    csvjet_error error;
    csvjet_options *options = options_with(NULL);
    assert_fails(
        csvjet_options_set(options, "timestamp-format", unsound_formats[_i].format, &error),
        CSVJET_ERROR_USAGE, formatted("expected %s", unsound_formats[_i].expected));
    csvjet_options_free(options);
}
END_TEST

SUITE(times, CK_NOFORK)
{
    Suite *suite = suite_create("times");
    ADD_EXAMPLES(suite, dates);
    ADD_EXAMPLES(suite, month_names);
    ADD_EXAMPLES(suite, orders_of_files);
    ADD_EXAMPLES(suite, clocks);
    ADD_EXAMPLES(suite, formats);
    tcase_add_loop_test(add_case(suite, "unsound formats"), a_format_has_each_part_once, 0,
                        COUNT_OF(unsound_formats));
    return suite;
}
