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
    {"neither order", TEXT_COLUMN("13/02/2031\n02/13/2031")},
    {"a late value settles the order", "v\n", .body = "01/02/2031\n", .times = 3000,
     .tail = "01/13/2031\n", .table = "v:date\n2031-01-02 x3000\n2031-01-13"},
    {"a modifier gives the order", "v,w\n01/02/2031,01/02/2031\n",
     .options = "types=v=date(dmy),w=date(mdy)", .table = "v:date|w:date\n2031-02-01|2031-01-02"},
    {"a declared date in an open order", "v\n01/02/2031\n", .options = "types=v=date",
     .error = "a.csv:2: column \"v\": *date-format"},
    {"a timestamp is no date", "v\n2031-01-02T03:04\n", .options = "types=v=date",
     .error = "a.csv:2: *does not fit date"},
};

static const struct example clocks[] = {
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
    {"zoned beside unzoned", TEXT_COLUMN("2031-01-01T00:30Z\n2031-01-01T00:30")},
    {"nanoseconds out of range", TEXT_COLUMN("2031-01-01T00:00:00.123456789\n2300-01-01T00:00:00")},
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

SUITE(times, CK_NOFORK)
{
    Suite *suite = suite_create("times");
    ADD_EXAMPLES(suite, dates);
    ADD_EXAMPLES(suite, clocks);
    ADD_EXAMPLES(suite, formats);
    return suite;
}
