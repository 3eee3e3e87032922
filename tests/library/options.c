/* Keys, values and lists. */
#include <string.h>

#include "example.h"
#include "suites.h"

static const struct example spellings[] = {
    {"tab, and _ for -", "x\na\tb\n1\t2,3\n",
     .options = "delimiter=\\t & skip_rows=1 & all_text=true", .table = "a:string|b:string\n1|2,3"},
    {"quotes protect an item", "1,2,3\n", .options = "names=\"a,b\", \"say \"\"c\"\"\" ,d e",
     .table = "a,b:int64|say \"c\":int64|d e:int64\n1|2|3"},
    {"commas and = in types", "\"a,b\",c=d\n1,2\n",
     .options = "types=\"a,b\"=decimal(4,1), c=d=int8",
     .table = "a,b:decimal(4,1)|c=d:int8\n1.0|2"},
    {"marks that clash", "a\n1\n", .options = "decimal=, & thousands=,", .code = CSVJET_ERROR_USAGE,
     .error = "decimal and thousands"},
    {"a quote that is the delimiter", "a\n1\n", .options = "delimiter=; & quote=;",
     .code = CSVJET_ERROR_USAGE, .error = "delimiter"},
};

static const struct {
    const char *key, *value, *message;
} refusals[] = {
    {"delimeter", ";", "unknown option \"delimeter\"; did you mean \"delimiter\""},
    {"nrows", "5", "did you mean \"limit\""},
    {"delimiter", "", "delimiter: expected 1 to 8 bytes"},
    {"delimiter", "123456789", "delimiter: expected 1 to 8 bytes"},
    {"quote", "<>", "quote: expected one byte"},
    {"header", "maybe", "header: expected true or false"},
    {"skip-rows", "-1", "skip-rows: expected a whole number"},
    {"limit", "99999999999999999999", "limit: expected a whole number"},
    {"threads", "0", "threads: expected"},
    {"chunk-size", "1X", "chunk-size: expected a size"},
    {"max-record-size", "2G", "max-record-size: expected a size"},
    {"on-error", "ignore", "on-error: expected fail|skip|null"},
    {"columns", "\"a", "columns: *never closed"},
    {"types", "a", "types: expected COLUMN=TYPE"},
    {"types", "a=int33", "did you mean int32"},
    {"types", "a=decimal(39,0)", "types: *38"},
    {"date-format", "%Y-%Q", "date-format: expected directives"},
};

START_TEST(a_bad_setting_is_refused)
{
    csvjet_error error;
    csvjet_options *options = options_with(NULL);
    assert_fails(csvjet_options_set(options, refusals[_i].key, refusals[_i].value, &error),
                 CSVJET_ERROR_USAGE, refusals[_i].message);
    ck_assert_ptr_null(csvjet_options_get(options, refusals[_i].key));
    csvjet_options_free(options);
}
END_TEST

START_TEST(values_can_be_replaced_and_reset)
{
    csvjet_options *options = options_with("skip-rows=1 & skip_rows=2");
    ck_assert_int_eq(csvjet_options_set(options, "skip-rows", "x", NULL), CSVJET_ERROR_USAGE);
    ck_assert_pstr_eq(csvjet_options_get(options, "skip-rows"), "2");
    ck_assert_int_eq(csvjet_options_set(options, "skip-rows", NULL, NULL), 0);
    ck_assert_ptr_null(csvjet_options_get(options, "skip-rows"));
    csvjet_options_free(options);
}
END_TEST

START_TEST(every_listed_key_is_known)
{
    csvjet_options *options = options_with(NULL);
    ck_assert_ptr_nonnull(csvjet_option_at(0));
    const csvjet_option_info *info;
    for (size_t i = 0; (info = csvjet_option_at(i)); i++) {
        csvjet_error error;
        assert_succeeds(
            csvjet_options_set(options, info->key, info->value ? NULL : "true", &error));
        ck_assert(strlen(info->group) && strlen(info->help));
    }
    csvjet_options_free(options);
}
END_TEST

SUITE(options, CK_NOFORK)
{
    Suite *suite = suite_create("options");
    ADD_EXAMPLES(suite, spellings);
    TCase *calls = add_case(suite, "calls");
    tcase_add_test(calls, values_can_be_replaced_and_reset);
    tcase_add_test(calls, every_listed_key_is_known);
    tcase_add_loop_test(calls, a_bad_setting_is_refused, 0, COUNT_OF(refusals));
    return suite;
}
