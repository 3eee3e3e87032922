/* Booleans, integers, floats and decimals. */
#include <stdlib.h>

#include "example.h"
#include "spell.h"
#include "suites.h"

static const struct example inferred[] = {
    {"bool", "v\ntrue\nFALSE\ntRuE\n", .table = "v:bool\ntrue\nfalse\ntrue"},
    {"int64", "v\n0\n\"12\"\n -3 \n-9223372036854775808\n9223372036854775807\n",
     .table = "v:int64\n0\n12\n-3\n-9223372036854775808\n9223372036854775807"},
    {"uint64 with a gap", "v,w\n1,a\n,b\n18446744073709551615,c\n",
     .table = "v:uint64|w:string\n1|a\n~|b\n18446744073709551615|c"},
    {"float64", "v\n0.25\n.5\n5.\n+1e-3\n7\n-0.0\n2E2\n",
     .table = "v:float64\n0.25\n0.5\n5\n0.001\n7\n-0\n200"},
    {"named floats", "v\nNaN\ninf\n-Infinity\n+INF\n-nan\n",
     .table = "v:float64\nnan\ninf\n-inf\ninf\nnan"},
};

#define TEXT_COLUMN(values) "v\n" values "\n", .table = "v:string\n" values
static const struct example kept_as_text[] = {
    {"leading zeros", TEXT_COLUMN("8001\n0450")},
    {"leading zeros in a float", TEXT_COLUMN("2.5\n01.5")},
    {"a plus sign", TEXT_COLUMN("1\n+4712345678")},
    {"beyond uint64", TEXT_COLUMN("1\n18446744073709551616")},
    {"below int64", TEXT_COLUMN("1\n-9223372036854775809")},
    {"no one type holds both", TEXT_COLUMN("-1\n9223372036854775808")},
    {"a float would round it", TEXT_COLUMN("0.5\n9007199254740993")},
    {"overflow", TEXT_COLUMN("1.5\n12E345")},
    {"underflow", TEXT_COLUMN("1.5\n1e-400")},
    {"bool beside a number", TEXT_COLUMN("true\n1")},
    {"a bare exponent", TEXT_COLUMN("1\n1e")},
    {"a bare sign", TEXT_COLUMN("1\n-")},
    {"hexadecimal", TEXT_COLUMN("1\n0x1f")},
};

static const struct example declared[] = {
    {"zeros and plus", "v\n007\n+8\n0000000000000000000000009\n", .options = "types=v=int8",
     .table = "v:int8\n7\n8\n9"},
    {"a fraction is no integer", "v\n1\n2.0\n", .options = "types=v=int32",
     .error = "a.csv:3: column \"v\": \"2.0\" does not fit int32"},
    {"a digit is no bool", "v\ntrue\n1\n", .options = "types=v=bool",
     .error = "a.csv:3: column \"v\": *bool"},
    {"floats out of range", "v\n1e39\n-1e39\n1e-50\n", .options = "types=v=float32",
     .table = "v:float32\ninf\n-inf\n0", .notices = {"column \"v\": *infinity or zero"}},
    {"decimals", "v\n123456789012345678.91\n-.5\n7\n1.2500\n15e-1\n",
     .options = "types=v=decimal(20,2)",
     .table = "v:decimal(20,2)\n123456789012345678.91\n-0.50\n7.00\n1.25\n1.50"},
    {"38 digits", "v\n-99999999999999999999999999999999999999\n",
     .options = "types=v=decimal(38,0)",
     .table = "v:decimal(38,0)\n-99999999999999999999999999999999999999"},
    {"excess places", "v\n1.25\n1.251\n", .options = "types=v=decimal(5,2)",
     .error = "a.csv:3: *decimal(5,2)"},
    {"excess precision", "v\n999.99\n1000\n", .options = "types=v=decimal(5,2)",
     .error = "a.csv:3: *decimal(5,2)"},
    {"nan is no decimal", "v\n1\nnan\n", .options = "types=v=decimal(5,2)", .error = "a.csv:3: "},
    {"all-text spares declared columns", "a,b\n1.50,02\n",
     .options = "all-text=true & types=#2=uint16", .table = "a:string|b:uint16\n1.50|2"},
    {"views and bytes", "a,b\ntwelve bytes,\xff\n\"thirteen \"\"yes\",x\n,\"\"\n",
     .options = "types=a=string_view,b=binary & encoding=utf-8",
     .table = "a:string_view|b:binary\ntwelve bytes|<ff>\nthirteen \"yes|x\n~|"},
};

static const struct example marks[] = {
    {"a decimal comma", "k;v\na;12,500\nb;3,5\nc;7\n",
     .table = "k:string|v:float64\na|12.5\nb|3.5\nc|7",
     .notices = {"column \"v\": commas are read as decimal marks"}},
    {"a zero cannot start a group", "k;v\na;0,125\n", .table = "k:string|v:float64\na|0.125",
     .notices = {"decimal marks"}},
    {"commas that may group", "k;v\na;12,500\n", .table = "k:string|v:string\na|12,500",
     .notices = {"column \"v\": *decimal and thousands"}},
    {"points that may group", "v;w\n3,5;1.250\n", .table = "v:float64|w:string\n3.5|1.250",
     .notices = {"column \"v\": *decimal marks", "column \"w\": *decimal and thousands"}},
    {"none beside a comma delimiter", "k,v\na,\"3,5\"\n", .options = "types=v=float64",
     .error = "a.csv:2: column \"v\": *decimal"},
    {"both marks given", "v;w\n1.234.567,5;-2.000\n8,25;15\n", .options = "decimal=, & thousands=.",
     .table = "v:float64|w:int64\n1234567.5|-2000\n8.25|15"},
    {"thousands in a decimal", "k,v\na,\"1,000.25\"\n",
     .options = "thousands=, & types=v=decimal(9,2)",
     .table = "k:string|v:decimal(9,2)\na|1000.25"},
    {"a group of two digits", "k;v\na;1'000\nb;1'00\n", .options = "thousands=' & types=v=int32",
     .error = "a.csv:3: column \"v\": "},
    {"the comma modifier", "v;w\n1,500;1.500\n", .options = "types=v=float32(comma),w=float32",
     .table = "v:float32|w:float32\n1.5|1.5"},
};

static const struct {
    const char *type, *least, *most, *outside[2];
} ranges[] = {
    {"int8", "-128", "127", {"-129", "128"}},
    {"int16", "-32768", "32767", {"-32769", "32768"}},
    {"int32", "-2147483648", "2147483647", {"-2147483649", "2147483648"}},
    {"int64",
     "-9223372036854775808",
     "9223372036854775807",
     {"-9223372036854775809", "9223372036854775808"}},
    {"uint8", "0", "255", {"-1", "256"}},
    {"uint16", "0", "65535", {"-1", "65536"}},
    {"uint32", "0", "4294967295", {"-1", "4294967296"}},
    {"uint64", "0", "18446744073709551615", {"-1", "18446744073709551616"}},
};

START_TEST(integers_end_at_their_range)
{
    const char *type = ranges[_i].type;
    const char *ends = formatted("%s\n%s", ranges[_i].least, ranges[_i].most);
    struct example example = {type, formatted("v\n%s\n", ends),
                              .options = formatted("types=v=%s", type),
                              .table = formatted("v:%s\n%s", type, ends)};
    check_example(&example);
    example.error = formatted("a.csv:4: column \"v\": *does not fit %s", type);
    for (size_t i = 0; i < COUNT_OF(ranges[_i].outside); i++) {
        example.tail = ranges[_i].outside[i];
        check_example(&example);
    }
}
END_TEST

/* Midpoints between two floats and their neighbours, and the ends of both ranges. */
static const struct {
    const char *text;
    bool fits_float32;
} hard_floats[] = {
    {"0.30000000000000004", true},
    {"8.41e21", true},
    {"1e23", true},
    {"9007199254740993", true},
    {"9007199254740993.00000000000000000000000000000000001", true},
    {"1.00000000000000011102230246251565404236316680908203125", true},
    {"1.00000000000000011102230246251565404236316680908203126", true},
    {"1.000000059604644775390625", true},
    {"1.00000005960464477539062500000001", true},
    {"16777217", true},
    {"3.4028235e38", true},
    {"1.4e-45", true},
    {"0.00000000000000000000000000000000000000000000000123e48", true},
    {"2.2250738585072011e-308", false},
    {"2.4703282292062328e-324", false},
    {"1.7976931348623158e308", false},
};

START_TEST(floats_round_as_the_c_library_does)
{
    const char *text = hard_floats[_i].text;
    const char *narrow_text = hard_floats[_i].fits_float32 ? text : "0";
    double wide = strtod(text, NULL);
    float narrow = strtof(narrow_text, NULL);
    check_example(&(struct example){
        text, formatted("w,n\n%s,%s\n", text, narrow_text), .options = "types=w=float64,n=float32",
        .table =
            formatted("w:float64|n:float32\n%s|%s", spell_cell(slice_copy(&wide, sizeof wide), "g"),
                      spell_cell(slice_copy(&narrow, sizeof narrow), "f"))});
}
END_TEST

SUITE(numbers, CK_NOFORK)
{
    Suite *suite = suite_create("numbers");
    ADD_EXAMPLES(suite, inferred);
    ADD_EXAMPLES(suite, kept_as_text);
    ADD_EXAMPLES(suite, declared);
    ADD_EXAMPLES(suite, marks);
    TCase *limits = add_case(suite, "limits");
    tcase_add_loop_test(limits, integers_end_at_their_range, 0, COUNT_OF(ranges));
    tcase_add_loop_test(limits, floats_round_as_the_c_library_does, 0, COUNT_OF(hard_floats));
    return suite;
}
