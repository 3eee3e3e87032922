/* Any bytes, against the sequential reference. The input's first line chooses how to read the rest,
 * a byte for each choice. Where the reference has no answer, as with detection and encodings, every
 * manner of loading must still agree. */
#include "fuzz.h"

#include "tests/differential/generate.h"
#include "tests/differential/reference.h"

enum {
    DECLARED_COLUMNS = 3
};

static struct dialect choose_dialect(struct slice *choices)
{
    static const char *const delimiters[] = {",",  ";",   "\t",  "|",        " ",
                                             "||", "|~|", "aab", "\xc2\xa7", "abababab"};
    static const char *const quotes[] = {"\"", "'", ""};
    static const char *const escapes[] = {"", "\\"};
    static const char *const comments[] = {"", "#", "//"};
    struct dialect dialect = {.delimiter = CHOOSE(choices, delimiters)};
    dialect.quote = CHOOSE(choices, quotes);
    dialect.escape = CHOOSE(choices, escapes);
    dialect.comment = CHOOSE(choices, comments);
    return dialect;
}

static struct type choose_type(struct slice *choices)
{
    const size_t number = choose(choices, 256);
    random_start(number, 0, 0);
    return number ? generate_recipe(true, true).type : (struct type){0};
}

static void check_against_reference(struct slice input, struct slice choices, struct manner manner)
{
    struct scenario scenario = {.input = input, .dialect = choose_dialect(&choices)};
    scenario.on_error = (enum on_error)choose(&choices, 3);
    scenario.header = !choose(&choices, 2);
    scenario.trim = choose(&choices, 2);
    scenario.all_text = choose(&choices, 2);
    scenario.skip_rows = choose(&choices, 3);
    scenario.name_count = choose(&choices, 4);
    if (choose(&choices, 2))
        PUSH(scenario.null_values, scenario.null_value_count, "-");
    if (choose(&choices, 2))
        PUSH(scenario.picks, scenario.pick_count, 1);
    for (size_t i = 0; i < DECLARED_COLUMNS; i++) {
        const struct type type = choose_type(&choices);
        PUSH(scenario.types, scenario.type_count, type);
    }

    const struct outcome expected = reference_load(&scenario);
    if (expected.unclear)
        check_manner(input, scenario_settings(&scenario), manner);
    else
        check_outcome(&expected, input, scenario_settings(&scenario), manner);
}

static void check_detection(struct slice input, struct slice choices, struct manner manner)
{
    static const char *const policies[] = {"fail", "skip", "null"};
    static const char *const encodings[] = {NULL, "utf-16le", "utf-32be", "latin1", "shift_jis"};
    struct settings settings = {0};
    settings_add(&settings, "on-error", CHOOSE(&choices, policies));
    const char *encoding = CHOOSE(&choices, encodings);
    if (encoding)
        settings_add(&settings, "encoding", encoding);
    check_manner(input, settings, manner);
}

static void unpack(struct slice archive, struct manner manner)
{
    struct settings settings = {0};
    settings_add(&settings, "limit", "1000");
    settings_add(&settings, "max-record-size", "4K");
    manner.chunk_size *= 64;
    load(archive, settings, manner);
}

void fuzz(struct slice input)
{
    struct slice choices = cut_at(&input, "\n");
    const bool detects = choose(&choices, 2);
    const struct manner manner = choose_manner(&choices);
    if (may_be_archive(input))
        unpack(input, manner);
    else if (detects)
        check_detection(input, choices, manner);
    else
        check_against_reference(input, choices, manner);
}
