#include "api/empty_inputs.h"

/* NULL if the options name none. */
static const char *first_declared_column(const struct settings *settings)
{
    const struct list *lists[] = {&settings->columns, &settings->types, &settings->defaults};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (lists[i]->count)
            return lists[i]->items[0].name;
    return NULL;
}

int csvjet_check_empty_inputs(const struct input *inputs, size_t count,
                              const struct settings *settings, struct notices *notices,
                              csvjet_error *error)
{
    bool has_columns = false;
    for (size_t i = 0; i < count; i++) {
        has_columns |= inputs[i].names.count != 0;
        if (!inputs[i].names.count && count > 1 && !inputs[i].failure)
            csvjet_notice(notices, (struct place){.file = inputs[i].source.name},
                          "this input is empty, so it adds no rows");
    }
    const char *declared = first_declared_column(settings);
    if (has_columns || !declared)
        return 0;
    return fail_in(error, CSVJET_ERROR_DATA, inputs->source.name,
                   "the input is empty, so it has no column \"%s\"", declared);
}
