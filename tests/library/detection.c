/* What detection chooses, and the notices that own up to it. */
#include "example.h"
#include "suites.h"

#define NUMBERED "n:int64|s:string\n"

static const struct example delimiters[] = {
    {"tab", "n\ts\n1\ta b\n", .table = NUMBERED "1|a b"},
    {"bar", "n|s\n1|a\n", .table = NUMBERED "1|a"},
    {"the even split beats the frequent byte", "n;s\n1;a,b,c,d\n2;e,f\n",
     .table = NUMBERED "1|a,b,c,d\n2|e,f"},
    {"delimiters in quotes do not count", "\"n\",\"s;t;u\"\n1,\"a;b;c\"\n",
     .table = "n:int64|s;t;u:string\n1|a;b;c"},
    {"a tie goes to fewer stray quotes", "\"a;b;c\",d\n\"e;f;g\",h\n",
     .table = "a;b;c:string|d:string\ne;f;g|h"},
    {"then to more fields", "a;b,c,d\ne;f,g,h\n", .table = "a;b:string|c:string|d:string\ne;f|g|h",
     .notices = {"but \";\" fits every record too"}},
    {"then to tab", "a;b\tc\nd;e\tf\n", .table = "a;b:string|c:string\nd;e|f",
     .notices = {"but \";\" fits every record too"}},
    {"then to semicolon", "a,b;c\nd,e;f\n", .table = "a,b:string|c:string\nd,e|f",
     .notices = {"but \",\" fits every record too"}},
    {"then to comma", "a|b,c\nd|e,f\n", .table = "a<7c>b:string|c:string\nd<7c>e|f",
     .notices = {"but \"|\" fits every record too"}},
    {"space, where no other fits", "n s\n1 a\n2 b\n", .table = NUMBERED "1|a\n2|b",
     .notices = {"\" \" looks like the delimiter"}},
    {"one column of words", "city\nLa Paz\nOslo\n", .table = "city:string\nLa Paz\nOslo"},
    {"sep=", "sep=|\r\na;b|c\r\nd;e|f\r\n", .table = "a;b:string|c:string\nd;e|f"},
    {"sep= counts as a line", "sep=;\nn;s\n1;a\n2\n", .error = "a.csv:4: "},
    {"a given delimiter wins", "a;b\nc;d\n", .options = "delimiter=,", .table = "a;b:string\nc;d",
     .notices = {"one column, and its name holds \";\""}},
    {"below skipped lines", "x,y,z\nn;s\n1;a\n", .options = "skip-rows=1", .table = NUMBERED "1|a"},
};

#define TWENTY_TITLES "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\nm\nn\no\np\nq\nr\ns\nt\n"
static const struct example titles[] = {
    {"titles", "Stock\n\nas of May\nn;s\n1;a\n2;b\n3;c\n", .table = NUMBERED "1|a\n2|b\n3|c",
     .notices = {"skipped 2 title lines*line 4; skip-rows=0"}},
    {"a padded title", "Stock,,\na,b,c\n1,2,3\n", .table = "a:int64|b:int64|c:int64\n1|2|3",
     .notices = {"skipped 1 title line "}},
    {"padding above two names is a header", "x,\na,b\nc,d\n",
     .table = "x:string|column_2:string\na|b\nc|d", .notices = {"if it is a title"}},
    {"skip-rows=0 keeps a title", "Stock\nn,s\n1,a\n", .options = "skip-rows=0 & delimiter=,",
     .error = "a.csv:2: expected 1 field, found 2*skip-rows"},
    {"twenty titles", TWENTY_TITLES "n,s\n", .body = "1,a\n", .times = 30,
     .table = NUMBERED "1|a x30", .notices = {"skipped 20 title lines"}},
    {"one title too many", TWENTY_TITLES "more\nn,s\n", .body = "1,a\n", .times = 30,
     .options = "delimiter=,", .error = "a.csv:22: *skip-rows"},
};

static const struct example quoting[] = {
    {"single quotes", "n,s\n1,'a,b'\n2,'it''s'\n", .table = NUMBERED "1|a,b\n2|it's",
     .notices = {"single quotes*quote=none"}},
    {"an apostrophe that never closes", "n,s\n1,'tis\n2,b\n", .table = NUMBERED "1|'tis\n2|b"},
    {"single beside double quotes", "n,s\n1,'a'\n2,\"b\"\n", .table = NUMBERED "1|'a'\n2|b"},
    {"backslash escapes", "n,s\n1,\"a \\\"b\\\" c\"\n", .table = NUMBERED "1|a \"b\" c",
     .notices = {"backslashes*escape=none"}},
    {"backslashes in paths", "n,s\n1,\"C:\\tmp\\\"\n2,D:\\\n",
     .table = NUMBERED "1|C:\\tmp\\\n2|D:\\"},
    {"comments", "# by hand\nn,s\n1,a\n# \"end\n2,b\n", .table = NUMBERED "1|a\n2|b",
     .notices = {"comments; comment=none"}},
    {"a header that starts with #", "#,s\n1,a\n", .table = "#:int64|s:string\n1|a"},
};

/* Past the records that detection sees, the error names the option. */
#define AFTER_THE_PREFIX "n,s\n", .body = "1,a\n", .times = 1200
static const struct example late_surprises[] = {
    {"a comment", AFTER_THE_PREFIX, .tail = "# end\n", .error = "a.csv:1202: *comment=#"},
    {"an escape", AFTER_THE_PREFIX, .tail = "2,b\\,c\n", .error = "a.csv:1202: *escape=\\"},
    {"single quotes", AFTER_THE_PREFIX, .tail = "2,'b,c'\n", .error = "a.csv:1202: *quote='"},
};

SUITE(detection, CK_NOFORK)
{
    Suite *suite = suite_create("detection");
    ADD_EXAMPLES(suite, delimiters);
    ADD_EXAMPLES(suite, titles);
    ADD_EXAMPLES(suite, quoting);
    ADD_EXAMPLES(suite, late_surprises);
    return suite;
}
