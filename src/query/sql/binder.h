/* Binding turns terms, which are expressions as written (syntax.h), into typed nodes (query.h). A
 * node's form is how its values are computed: as an integer, a real, a wide (128-bit) integer, or
 * text. After a failure every call returns NULL_NODE, so one check at the end is enough. */
#ifndef CSVJET_QUERY_SQL_BINDER_H
#define CSVJET_QUERY_SQL_BINDER_H

#include "query/query.h"

enum {
    NULL_NODE = 0,
    MOST_DIGITS = 38
};

struct binder {
    struct query *query;
    const struct rules *rules; /* the default rules, since literals do not depend on the dialect */
    const struct term *term;   /* being bound */
    uint32_t *node_of_term;
    struct names known; /* a description of each node, so that an equal one is reused */
    int status;
    csvjet_error *error;
};

static inline struct type type_of(const struct binder *binder, uint32_t node)
{
    return binder->query->nodes[node].type;
}

static inline struct type decimal_type(uint32_t scale)
{
    return (struct type){.id = TYPE_DECIMAL, .precision = MOST_DIGITS, .scale = (uint8_t)scale};
}

/* choices.c: records that `term` depends on the order of the node's values. */
void csvjet_note_ordering(struct binder *binder, uint32_t node, const struct term *term);

static inline void note_ordering(struct binder *binder, uint32_t node, const struct term *term)
{
    csvjet_note_ordering(binder, node, term);
}

/* Fails with a message that points at the current term, unless there is a failure already. Its
 * value is NULL_NODE. */
#define refuse_term(binder, ...)                                                                   \
    ((binder)->status = (binder)->status                                                           \
                            ? (binder)->status                                                     \
                            : csvjet_fail_in_term((binder)->error, CSVJET_ERROR_USAGE,             \
                                                  (binder)->term, __VA_ARGS__),                    \
     (uint32_t)NULL_NODE)

/* nodes.c */
uint32_t csvjet_node(struct binder *binder, enum operation operation, struct type type, uint32_t a,
                     uint32_t b);

/* `value` is in the type's form, or is the bytes of a text. NULL makes a null. */
uint32_t csvjet_constant(struct binder *binder, struct type type, const void *value, size_t size);
uint32_t csvjet_bind_out_of_memory(struct binder *binder);

/* literals.c: each reads `text` as a constant, or returns NO_NODE if it is no such value. It is
 * read as `type`; as the first of int64, decimal and float64 that suits it; or as a type of the
 * family of `other`. */
uint32_t csvjet_literal(struct binder *binder, struct type type, const char *text);
uint32_t csvjet_number_literal(struct binder *binder, const char *text);
uint32_t csvjet_literal_beside(struct binder *binder, struct type other, const char *text);

/* The text of a node that is a literal of that kind; NULL for any other node. */
const char *csvjet_literal_text(const struct binder *binder, uint32_t node, enum term_kind kind);
uint32_t csvjet_escaped_pattern(struct binder *binder, const char *pattern, char escape);

/* A sorted set for `in`, of constants that all have the integer form or all the text form. */
uint32_t csvjet_constant_set(struct binder *binder, const uint32_t *members, size_t count);

/* casts.c */

/* Converts a null or a string literal to the family of `other`, as when '2024-05-01' is compared
 * with a date. Any other node is returned as it is, and so is every node if `other` is text. */
uint32_t csvjet_adapt(struct binder *binder, uint32_t node, struct type other);
uint32_t csvjet_as_real(struct binder *binder, uint32_t number);
uint32_t csvjet_as_wide(struct binder *binder, uint32_t exact, uint32_t scale);

/* Converts two nodes to one form, in which they compare as their values do. Floats become integer
 * ranks of the same order, so the form is never real. */
void csvjet_make_comparable(struct binder *binder, uint32_t *a, uint32_t *b);

/* expressions.c: the node for `binder->term`, whose operands have been bound already. */
uint32_t csvjet_bind_term(struct binder *binder);
uint32_t csvjet_as_condition(struct binder *binder, uint32_t node);

#endif
