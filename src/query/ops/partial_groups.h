/* The groups that one thread has made of its own parcels, over the whole run.
 *
 * Rows go into a hash table. But a large table is slow, and worth it only if it reduces the rows.
 * So while nearly every row has been a new group, rows are only appended, each as a group of its
 * own, and any duplicates are left for the combining.
 *
 * Files are often in the order of an integer key. As long as the keys never fall, equal ones are
 * neighbours, so neither the grouping nor the combining has to search. */
#ifndef CSVJET_QUERY_OPS_PARTIAL_GROUPS_H
#define CSVJET_QUERY_OPS_PARTIAL_GROUPS_H

#include "query/ops/group_list.h"

enum {
    SKETCH_BITS = 10,
    /* A serial number is a parcel's number, followed by this many bits that count its groups. */
    SERIAL_BITS_IN_PARCEL = 32
};

/* The first five are set by the owner, and the rest start as 0. */
struct partial_groups {
    struct layout layout;
    struct pool *table_pool, *append_pool;
    uint64_t seed;      /* of the groups' hashes, which all threads share */
    bool always_hashes; /* so the table has each group exactly once */

    struct group_list list;
    struct group_segment *table, *appended; /* either may be NULL; rising keys are appended */
    size_t full_memory;                     /* of the appended segments that have filled up */
    uint64_t next_serial;

    bool has_fallen; /* or the keys are not one integer, or one was null */
    int64_t last_key;

    bool is_appending;
    uint64_t rows_seen, next_review;
    uint8_t sketch[1 << SKETCH_BITS]; /* estimates the count of different keys */
};

/* Comes before a parcel's rows. Numbers never fall, and are below 2^31. */
void csvjet_partial_groups_begin(struct partial_groups *self, uint64_t parcel_number);

/* As csvjet_groups_add. */
bool csvjet_partial_groups_add(struct partial_groups *self, const struct vector *columns,
                               size_t rows);

/* The most that they will take, if no more are added. */
uint64_t csvjet_partial_groups_memory(const struct partial_groups *self);

/* Lets go of all the groups. More may be added. */
void csvjet_partial_groups_clear(struct partial_groups *self);

#endif
