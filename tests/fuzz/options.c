/* A job file, then perhaps DATA_MARK and the text to load with it. */
#include "fuzz.h"

#include <string.h>

static const char usual_data[] = "a,b,c,d\n"
                                 "1,2.5,x,2024-05-01\n"
                                 "-7,\"1,000\",\" y \",13/04/2026 9:30\n"
                                 ",NA,\"\",\n";

/* Setting a key opens nothing, but loading would: so no key that can name a file or a server is
 * passed on. `load` itself sets the backend and the threads. */
static struct settings harmless_settings(const csvjet_options *options)
{
    struct settings settings = {0};
    const csvjet_option_info *info;
    for (size_t i = 0; (info = csvjet_option_at(i)); i++) {
        const char *value = csvjet_options_get(options, info->key);
        if (value && !(info->value && strstr(info->value, "FILE")))
            settings_add(&settings, info->key, formatted("%s", value));
    }
    return settings;
}

void fuzz(struct slice input)
{
    const struct manner manner = some_manner(input);
    const char *job = file_holding(cut_at(&input, DATA_MARK));
    csvjet_options *options = csvjet_options_new();
    csvjet_error error;
    if (!options)
        give_up("out of memory");
    if (csvjet_options_read_job(options, job, &error))
        check_message(error.message);
    else if (!may_be_archive(input))
        check_manner(input.size ? input : slice_of(usual_data), harmless_settings(options), manner);
    csvjet_options_free(options);
}
