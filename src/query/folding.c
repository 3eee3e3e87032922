#include "query/folding.h"

enum {
    FEW_GROUPS = 16
};

/* With few groups, each row would wait for the last one's store to its group. Sorted by group, a
 * whole run folds in a register. */
void csvjet_find_runs(struct runs *runs, const uint32_t *group_of_row, size_t rows,
                      size_t group_count)
{
    static const uint32_t in_order[FEW_GROUPS] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                  8, 9, 10, 11, 12, 13, 14, 15};
    const bool are_few = group_count <= FEW_GROUPS;
    runs->count = are_few ? group_count : rows;
    runs->groups = are_few ? in_order : group_of_row;
    for (size_t row = 0; !are_few && row < rows; row++) {
        runs->rows[row] = (uint16_t)row;
        runs->ends[row] = (uint16_t)(row + 1);
    }
    for (size_t group = 0, end = 0; are_few && group < group_count; group++) {
        for (size_t row = 0; row < rows && end < rows; row++) {
            runs->rows[end] = (uint16_t)row;
            end += group_of_row[row] == group;
        }
        runs->ends[group] = (uint16_t)end;
    }
}

void csvjet_fold_runs(enum fold_kind fold, struct vector states, const struct runs *runs,
                      struct vector in)
{
    switch (fold) {
#define FOLD_RUNS(name, form, ...)                                                                 \
    case FOLD_##name:                                                                              \
        for (size_t run = 0, at = 0; run < runs->count; run++) {                                   \
            const size_t group = runs->groups[run], end = runs->ends[run];                         \
            for (; states.marks[group] && at < end; at++) {                                        \
                states.marks[group] = in.marks[runs->rows[at]];                                    \
                AT(states, form, group) = AT(in, form, runs->rows[at]);                            \
            }                                                                                      \
            form##_form state = AT(states, form, group);                                           \
            for (; at < end; at++)                                                                 \
                if (!in.marks[runs->rows[at]])                                                     \
                    state = name(state, AT(in, form, runs->rows[at]));                             \
            AT(states, form, group) = state;                                                       \
        }                                                                                          \
        break;
        FOLDS(FOLD_RUNS)
    }
}
