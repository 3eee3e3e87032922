#include <stdlib.h>
#include <string.h>

#include "arrow/structs.h"

static void release(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    if (schema->dictionary && schema->dictionary->release)
        schema->dictionary->release(schema->dictionary);
    free(schema->dictionary);
    free(schema->private_data);
    schema->release = NULL;
}

int csvjet_arrow_schema_new(struct ArrowSchema *schema, size_t columns, csvjet_error *error)
{
    struct ArrowSchema *children = calloc(columns + 1, sizeof *children + sizeof(void *));
    if (!children)
        return fail_memory(error);
    *schema = (struct ArrowSchema){.format = "+s",
                                   .name = "",
                                   .n_children = (int64_t)columns,
                                   .children = (struct ArrowSchema **)(children + columns),
                                   .release = release,
                                   .private_data = children};
    for (size_t i = 0; i < columns; i++)
        schema->children[i] = &children[i];
    return 0;
}

int csvjet_arrow_schema_set(struct ArrowSchema *schema, size_t column, const char *name,
                            const char *format, csvjet_error *error)
{
    size_t name_size = strlen(name) + 1, format_size = strlen(format) + 1;
    char *strings = malloc(name_size + format_size);
    if (!strings) {
        release(schema);
        return fail_memory(error);
    }
    *schema->children[column] =
        (struct ArrowSchema){.name = memcpy(strings, name, name_size),
                             .format = memcpy(strings + name_size, format, format_size),
                             .flags = ARROW_FLAG_NULLABLE,
                             .release = release,
                             .private_data = strings};
    return 0;
}

int csvjet_arrow_schema_make_category(struct ArrowSchema *schema, size_t column,
                                      csvjet_error *error)
{
    struct ArrowSchema *field = schema->children[column];
    if (!(field->dictionary = malloc(sizeof *field->dictionary))) {
        release(schema);
        return fail_memory(error);
    }
    *field->dictionary = (struct ArrowSchema){.format = "u", .name = "", .release = release};
    field->format = "i";
    return 0;
}
