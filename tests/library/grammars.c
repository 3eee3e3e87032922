/* Grammar files. The differential test reads by random ones; these are the rest of the format. */
#include "example.h"
#include "spell.h"
#include "suites.h"

#define GRAMMAR "grammar=a.grammar"
#define LINES "state s\n eol record\n"
#define STATE(name, next) "state " #name "\n other keep -> " #next "\n"

static const char *const faulty[][2] = {
    {"", "a.grammar: no rule ends a record"},
    {"state s\n other keep\n", "a.grammar:2: no rule ends a record"},
    {"\n# note\nother keep\n", "a.grammar:3: expected key = value, class or state"},
    {LINES " letter keep\n", "a.grammar:3: \"letter\" is no byte"},
    {LINES " '\\t' keep\n", "a.grammar:3: *is no byte"},
    {LINES " 'z'-'a' keep\n", "a.grammar:3: *is no byte"},
    {LINES " 0x1 keep\n", "a.grammar:3: *is no byte"},
    {LINES " keep\n", "a.grammar:3: expected bytes before \"keep\""},
    {LINES " other -> s\n", "a.grammar:3: expected keep, drop, field, record or invalid"},
    {LINES " other keep s\n", "a.grammar:3: expected the end of the line, not \"s\""},
    {LINES " other keep ->\n", "a.grammar:3: expected the name of a state"},
    {LINES " other invalid -> s\n", "a.grammar:3: no state can follow \"invalid\""},
    {LINES " ';' record\n", "a.grammar:3: only a line end can end a record"},
    {LINES " other keep\n ';' field\n", "a.grammar:4: this rule has no byte that the rules above"},
    {LINES " other keep -> tt\nstate t\n", "a.grammar:3: state \"tt\" is never defined"},
    {LINES "state t\n", "a.grammar:3: no rule leads from the first state to \"t\""},
    {LINES "state s\n", "a.grammar:3: state \"s\" is already defined at line 1"},
    {STATE(a, b) STATE(c, d) STATE(e, f) STATE(g, h) STATE(i, j) STATE(k, l) STATE(m, n),
     "a.grammar:14: \"n\" is one more than the 13 states"},
    {"class eol ';'\n", "a.grammar:1: the name \"eol\" is taken"},
    {"class c\n", "a.grammar:1: class \"c\" lists no bytes"},
    {LINES "types = a=int\n", "a.grammar:3: types: unknown type"},
    {LINES "output = a.csv\n", "a.grammar:3: a grammar cannot set \"output\""},
    {LINES "comment = //\n", "a.grammar:3: comment: expected 1 byte"},
    {"names-line = #F\n" LINES, "a.grammar:1: names-line must start with the comment byte"},
};

START_TEST(a_faulty_grammar_is_refused_with_its_line)
{
    write_file("a.grammar", slice_of(faulty[_i][0]));
    csvjet_error error;
    csvjet_reader *reader;
    csvjet_options *options = options_with(GRAMMAR);
    assert_fails(csvjet_reader_new(&reader, options, &error), CSVJET_ERROR_USAGE, faulty[_i][1]);
    csvjet_options_free(options);
}
END_TEST

static const char stanzas[] = "\xef\xbb\xbf# key=value, one to a line, until an empty line\r\n"
                              "names = n, s\r\n"
                              "class letter 'a'-'z' '#' 0x41-0x5a  # and no digits\r\n"
                              "state key\r\n letter drop\r\n '=' drop -> value\r\n"
                              "state value\r\n ' ' keep\r\n 0x0a drop -> after\r\n other keep\r\n"
                              "state after\r\n 0x0a record\r\n letter field -> key\r\n";

START_TEST(a_record_may_span_lines)
{
    write_file("a.grammar", slice_of(stanzas));
    check_at_every_boundary(&(struct example){
        "stanzas", "n=1\ns=a b\n\nN=2\n?\nn=3\ns=é\n\nn=4", .options = GRAMMAR " & on-error=skip",
        .table = "n:int64|s:string\n1|a b\n3|é",
        .rejects = "a.csv:4-5 ~ rejected: N=2<0a>?\na.csv:9-9 ~ rejected: n=4"});
    check_example(
        &(struct example){"an open record", "n=1\ns=a\n\nn=2", .options = GRAMMAR,
                          .error = "a.csv:4: the input ends where the grammar expects more"});
}
END_TEST

START_TEST(a_character_that_a_rule_cuts_is_invalid)
{
    write_file("a.grammar", slice_of(LINES " 0xa9 drop\n other keep\n"));
    check_example(&(struct example){"half of é", "s\nà\né\n", .options = GRAMMAR,
                                    .error = "a.csv:3: column \"s\": *not valid UTF-8"});
}
END_TEST

static const char *const jobs[][2] = {
    {GRAMMAR, "n=1\ns=a\n\n"},
    {"grammar=w3c-log", "#Fields: date cs(Host) x\n2026-10-10 - 1.5\n"},
    {"grammar=common-log & types=host=fixed(12,4)",
     "雪 - - [10/Oct/2026:13:55:36 +0100] \"-\" 200 -\n"}};

START_TEST(a_job_repeats_the_load)
{
    csvjet_error error;
    const char *job;
    write_file("a.grammar", slice_of(stanzas));
    csvjet_reader *reader = reader_of(jobs[_i][1], jobs[_i][0]);
    assert_succeeds(csvjet_reader_job(reader, &job, &error));
    write_file("load.job", slice_of(job));
    ck_assert(mentions(job, "fixed(12,4)") == mentions(jobs[_i][0], "fixed(12,4)"));
    csvjet_reader_close(reader);

    csvjet_options *options = options_with(NULL);
    assert_succeeds(csvjet_options_read_job(options, "load.job", &error));
    const struct slice inputs[MOST_INPUTS] = {slice_of(jobs[_i][1])};
    struct load first = load_input(inputs[0], jobs[_i][0], TABLE_FROM_MEMORY);
    struct load again = load_inputs(inputs, options, STREAM_FROM_PIPE);
    csvjet_options_free(options);
    ck_assert_uint_gt(again.rows.cell_count, 0);
    ck_assert_str_eq(spell_table(&again.rows), spell_table(&first.rows));
}
END_TEST

SUITE(grammars, CK_NOFORK)
{
    Suite *suite = suite_create("grammars");
    TCase *files = add_case(suite, "files");
    tcase_add_loop_test(files, a_faulty_grammar_is_refused_with_its_line, 0, COUNT_OF(faulty));
    tcase_add_test(files, a_record_may_span_lines);
    tcase_add_test(files, a_character_that_a_rule_cuts_is_invalid);
    tcase_add_loop_test(files, a_job_repeats_the_load, 0, COUNT_OF(jobs));
    return suite;
}
