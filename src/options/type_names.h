/* The one table of types: their names, Arrow formats, widths and storage. */
#ifndef CSVJET_OPTIONS_TYPE_NAMES_H
#define CSVJET_OPTIONS_TYPE_NAMES_H

#include "base/error.h"
#include "values/column.h"

enum {
    TYPE_TEXT_BYTES = 48
};

enum storage {
    STORED_AS_BIT,
    STORED_SIGNED,
    STORED_UNSIGNED,
    STORED_AS_FLOAT,
    STORED_AS_BYTES
};

/* The last bit of a type's modifiers. It makes a string a `category`, which is parsed, queried and
 * sorted as text, and becomes codes only as a result: see load/categories.h. */
enum {
    CATEGORICAL = 1 << 7
};

static inline bool is_category(struct type type)
{
    return type.modifiers & CATEGORICAL;
}

int csvjet_type_parse(struct type *type, const char *text, csvjet_error *error);

/* Each writes into `out` and returns it. */
const char *csvjet_type_name(char out[TYPE_TEXT_BYTES], struct type type);
const char *csvjet_type_arrow_format(char out[TYPE_TEXT_BYTES], struct type type);

/* Bytes a value; 0 for bool and text. */
uint32_t csvjet_type_width(struct type type);
/* The same for what csvjet_type_arrow_format gives. */
uint32_t csvjet_format_width(const char *format);

enum storage csvjet_type_storage(struct type type);

#endif
