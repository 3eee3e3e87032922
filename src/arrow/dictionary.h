/* Distinct texts, each with a code: its number in the order in which they were added.
 *
 * A dictionary only grows, and never changes what it has. So a *snapshot*, which is a copy of the
 * struct that shares its memory, can be searched without a lock while the original's thread adds to
 * it, and an exported Arrow array stays valid too. */
#ifndef CSVJET_ARROW_DICTIONARY_H
#define CSVJET_ARROW_DICTIONARY_H

#include "base/error.h"

/* Starts as {0}. */
struct dictionary {
    struct dictionary_texts *texts; /* these two are NULL while it is empty */
    struct dictionary_index *index;
    uint32_t count;
};

/* A column of Arrow's type Utf8, from its first row. */
struct text_rows {
    const uint8_t *validity; /* NULL if no row is null */
    const int32_t *offsets;
    const uint8_t *data;
    size_t count;
};

/* The rows whose texts a dictionary did not have. Starts as {0}. */
struct new_texts {
    struct dictionary distinct; /* in order of first appearance */
    uint32_t *rows;             /* ascending */
    size_t row_count, row_capacity;
};

/* A snapshot must be freed too, and is never added to. The second kind cannot be searched, and so
 * does not keep the index's memory. */
struct dictionary csvjet_dictionary_snapshot(const struct dictionary *dictionary);
struct dictionary csvjet_dictionary_keep_texts(const struct dictionary *dictionary);
void csvjet_dictionary_free(struct dictionary *dictionary);

/* Gives each row the code of its text in `known`, and a null row 0. A row whose text is not there
 * is listed in `unknown`, and gets its code in that. `codes` may be the rows' own offsets. */
int csvjet_dictionary_look_up(const struct dictionary *known, struct text_rows rows, int32_t *codes,
                              struct new_texts *unknown, csvjet_error *error);
void csvjet_new_texts_free(struct new_texts *unknown);

/* Adds those of the texts that are new, and gives each row its code, or 0 if it is null. It fails,
 * and names the column, if the dictionary's text would pass 2 GiB. */
int csvjet_dictionary_add(struct dictionary *dictionary, struct text_rows rows, int32_t *codes,
                          const char *column, csvjet_error *error);

/* Its texts by code, valid until it is added to or freed. */
struct text_rows csvjet_dictionary_rows(const struct dictionary *dictionary);

size_t csvjet_dictionary_memory(const struct dictionary *dictionary);

/* Makes an array of type Utf8 of the texts so far, without a copy. */
void csvjet_dictionary_export(const struct dictionary *dictionary, struct ArrowArray *array);

/* Gives `to`, a child of an array from csvjet_array_new, the same dictionary as the column `from`
 * has from csvjet_dictionary_export, if it has one. */
int csvjet_array_copy_dictionary(struct ArrowArray *to, const struct ArrowArray *from,
                                 csvjet_error *error);

#endif
