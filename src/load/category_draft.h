/* The three steps of categories.h for one column of one batch. */
#ifndef CSVJET_LOAD_CATEGORY_DRAFT_H
#define CSVJET_LOAD_CATEGORY_DRAFT_H

#include "load/categories.h"

/* What a column has as its dictionary until it is complete, so that this is released with it. */
struct category_draft {
    struct ArrowArray array;
    int32_t *codes; /* by row. For a row in `unknown`, that is its code there until corrected. */
    struct new_texts unknown;
    int32_t *final_codes;             /* by code in `unknown`, once they are numbered */
    struct labelled_column *labelled; /* of a column on a device, whose "rows" are these texts */
};

/* Gives each category column its draft, and returns them all; NULL if memory ran out. */
struct category_draft *csvjet_add_drafts(const struct categories *categories,
                                         struct ArrowArray *batch);

int csvjet_draft_look_up(struct category_draft *draft, struct category_column *column,
                         struct text_rows rows, int32_t *codes, csvjet_error *error);

/* Only the first `rows` rows count from here on. */
int csvjet_draft_number(struct category_draft *draft, struct category_column *column, size_t rows,
                        csvjet_error *error);
void csvjet_draft_correct(const struct category_draft *draft);

#endif
