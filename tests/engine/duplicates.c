/* Combines groups whose hashes are made to collide, which real hashes do only among millions. */
#include "query/ops/duplicates.h"
#include "query/sql/binder.h"
#include "require.h"

enum {
    KEYS = 3001,
    SEGMENTS = 5,
    KEYS_A_HASH = 7
};

/* The segment has each key once, in an order of its own, with the segment's number to be summed. */
static void add_segment(struct group_list *list, struct layout layout, struct pool *pool,
                        int64_t number)
{
    struct group_segment *segment = csvjet_segment_new(layout, NO_EXTRA_COLUMN, 0, pool);
    require(segment, "memory");
    for (int64_t row = 0; row < KEYS; row++) {
        int64_t key = row * number % KEYS;
        const struct vector columns[] = {{&(uint8_t){0}, &key}, {&(uint8_t){0}, &number}};
        require(csvjet_groups_append(&segment->groups, columns, 1), "memory");
        segment->groups.hashes[row] = (uint64_t)(key / KEYS_A_HASH) * 0x9e3779b97f4a7c15;
    }
    const struct group_stretch all = {segment, .count = KEYS, .serial = (uint64_t)number * KEYS};
    require(csvjet_group_list_add(list, all), "memory");
    csvjet_segment_release(segment);
}

int main(void)
{
    struct type types[] = {plain_type(TYPE_INT64), plain_type(TYPE_INT64), plain_type(TYPE_INT64)};
    enum fold_kind folds[] = {0, FOLD_count_integers, FOLD_least_integer};
    const struct layout layout = {2, 1, types, folds};
    struct pool *pool = csvjet_pool_new();
    struct group_list list = {0};
    struct crew crew;
    require(pool, "memory");
    for (int64_t number = SEGMENTS; number; number--)
        add_segment(&list, layout, pool, number);
    csvjet_group_list_order(&list);
    csvjet_crew_init(&crew, 3, NULL, NULL);
    require(!csvjet_combine_duplicates(&list, &crew, pool, NULL), "combining");
    csvjet_crew_stop(&crew);

    for (size_t i = 0; i < SEGMENTS; i++) {
        const struct groups *groups = &list.stretches[i].segment->groups;
        const struct entry_shape *shape = &groups->shape;
        for (int64_t row = 0; row < KEYS; row++) {
            const uint8_t *entry = entry_of(groups, (size_t)row);
            require(!entry[struck_mark(shape)] == !i, "only the first appearance is left");
            require(i || (IN_ENTRY(entry, first_column(shape), const int64_t) == row &&
                          IN_ENTRY(entry, first_state(shape), const int64_t) ==
                              SEGMENTS * (SEGMENTS + 1) / 2),
                    "it has the sum of them all");
        }
    }
    csvjet_group_list_free(&list);
    csvjet_pool_close(pool);
    return 0;
}
