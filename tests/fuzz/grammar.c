/* A grammar file, or the name of a built-in one, then DATA_MARK and a log to read by it. */
#include "fuzz.h"

static const char *grammar_option(struct slice text)
{
    static const char *const built_in[] = {"common-log", "combined-log", "w3c-log"};
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (slice_equal(text, slice_of(built_in[i])))
            return built_in[i];
    return file_holding(text);
}

void fuzz(struct slice input)
{
    const struct manner manner = some_manner(input);
    struct settings settings = {0};
    settings_add(&settings, "grammar", grammar_option(cut_at(&input, DATA_MARK)));
    settings_add(&settings, "on-error", input.size % 4 ? "null" : "fail");
    if (!may_be_archive(input))
        check_manner(input, settings, manner);
}
