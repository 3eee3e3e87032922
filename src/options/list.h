/* The syntax of option values: quoting, \t and \xHH, and comma-separated lists. */
#ifndef CSVJET_OPTIONS_LIST_H
#define CSVJET_OPTIONS_LIST_H

#include "base/error.h"

struct list_item {
    char *name;
    char *value; /* of a name=value item, within the allocation of `name` */
};

/* Starts as {0}. */
struct list {
    struct list_item *items;
    size_t count, capacity;
};

enum list_kind {
    LIST_OF_NAMES,
    LIST_OF_VALUES, /* name=value, split at the first = */
    LIST_OF_TYPES   /* name=type, split at the last =; parentheses protect a type's commas */
};

/* Errors name `key`. The list is the caller's to free, even after a failure. */
int csvjet_list_parse(struct list *list, enum list_kind kind, const char *key, const char *text,
                      csvjet_error *error);
void csvjet_list_free(struct list *list);

/* Appends a single value without its quotes, decoding escapes if asked. */
void csvjet_decode_value(struct text *out, const char *value, bool decode_escapes);

/* Appends `bytes` in printable form, such that they decode to themselves. */
void csvjet_encode_value(struct text *out, const void *bytes, size_t size, bool is_list_item);

#endif
