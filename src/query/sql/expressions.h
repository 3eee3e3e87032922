/* What the files that bind expressions share, beyond binder.h. */
#ifndef CSVJET_QUERY_SQL_EXPRESSIONS_H
#define CSVJET_QUERY_SQL_EXPRESSIONS_H

#include "query/sql/binder.h"

static inline const struct term *term_at(const struct binder *binder, uint32_t term)
{
    return &binder->query->syntax->terms[term];
}

static inline uint32_t integer_constant(struct binder *binder, int64_t value)
{
    return csvjet_constant(binder, plain_type(TYPE_INT64), &value, sizeof value);
}

static inline uint32_t unary_node(struct binder *binder, enum operation operation, struct type type,
                                  uint32_t node)
{
    return csvjet_node(binder, operation, type, node, node);
}

static inline uint32_t node_with_integer(struct binder *binder, enum operation operation,
                                         struct type type, uint32_t node, int64_t value)
{
    return csvjet_node(binder, operation, type, node, integer_constant(binder, value));
}

/* For arithmetic that would take an infinite date or timestamp for its count: that is then an
 * error. */
static inline uint32_t require_finite(struct binder *binder, uint32_t moment)
{
    const struct type type = type_of(binder, moment);
    const int64_t most = (type.id == TYPE_DATE ? INFINITE_DAYS : INFINITE_MICROSECONDS) - 1;
    if (family_of(type.id) != NOT_DATE || (type.modifiers & IN_NANOSECONDS))
        return moment;
    return node_with_integer(binder, OP_require_at_most, type,
                             node_with_integer(binder, OP_require_at_least, type, moment, -most),
                             most);
}

static inline int64_t ticks_a_second(struct type type)
{
    return type.modifiers & IN_NANOSECONDS ? 1000000000 : 1000000;
}

static inline int64_t ticks_a_day(struct type type)
{
    return type.id == TYPE_DATE ? 1 : ticks_a_second(type) * 24 * 60 * 60;
}

/* expressions.c */

/* Returns the node if it is of the family of `id`, and fails otherwise. */
uint32_t csvjet_require(struct binder *binder, uint32_t node, enum type_id id, const char *wanted);

/* The same, for an integer that int64 holds. */
uint32_t csvjet_require_integer(struct binder *binder, uint32_t node);

/* `kind` is TERM_EQUAL, TERM_LESS or TERM_AT_MOST. The nodes may be of any types that compare. */
uint32_t csvjet_compare(struct binder *binder, enum term_kind kind, uint32_t a, uint32_t b);

/* literals.c: ten to that power, as a float64 or as a decimal with no places. */
uint32_t csvjet_real_power(struct binder *binder, uint32_t power);
uint32_t csvjet_wide_power(struct binder *binder, uint32_t power);

/* conversions.c: as `cast` does. */
uint32_t csvjet_convert(struct binder *binder, uint32_t node, struct type type);

/* choices.c */

/* Converts the nodes, of which there is at least one, to the one type that suits them all. */
void csvjet_unify(struct binder *binder, uint32_t *nodes, size_t count);

/* case when `condition` then `value` else `otherwise` end */
uint32_t csvjet_choose(struct binder *binder, uint32_t condition, uint32_t value,
                       uint32_t otherwise);

/* For `binder->term`, which is a case, a coalesce or a nullif. */
uint32_t csvjet_bind_choice(struct binder *binder);

/* times.c */
uint32_t csvjet_extract(struct binder *binder, enum time_unit unit, uint32_t moment);
uint32_t csvjet_add_interval(struct binder *binder, uint32_t moment, uint32_t amount,
                             enum time_unit unit);

/* functions.c: for `binder->term`, which is from TERM_ABS to TERM_LENGTH. */
uint32_t csvjet_bind_function(struct binder *binder, uint32_t a, uint32_t b);

#endif
