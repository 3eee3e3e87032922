/* From a column's evidence to its type, and from a type to the evidence that it cannot take. */
#ifndef CSVJET_SCHEMA_EVIDENCE_H
#define CSVJET_SCHEMA_EVIDENCE_H

#include "values/column.h"
#include "values/digit_counts.h"

/* Also rules out the families that no further value could rescue. Both must be of one input, or
 * else lack ORDER_EVIDENCE. */
uint64_t csvjet_merge_evidence(uint64_t evidence, uint64_t more);

/* The evidence of one value, without its quotes, against every family; 0 for NULL. */
uint64_t csvjet_value_evidence(const struct rules *rules, struct cursor value);

/* Why a column stays text, although each of its values is a number, or each a date. */
struct obstacle {
    /* The first misfit is the first value by which both of these have been seen. */
    uint32_t shown_by, and_by;
    const char *reason;
};

/* An obstacle that further values could remove, or NULL. `beside_commas` says that the table has a
 * column with a decimal comma. */
const struct obstacle *csvjet_doubt(uint64_t evidence, bool beside_commas);
/* An obstacle that has ruled out this family for good, or NULL. */
const struct obstacle *csvjet_conflict(uint64_t evidence, uint32_t family);

struct type csvjet_infer_type(uint64_t evidence, bool beside_commas);

/* Whether the column's numbers differ in their decimal places, as its marks are read. */
bool csvjet_has_varying_places(uint64_t evidence);

/* The evidence that makes a value bad in a column whose type may not change. */
uint32_t csvjet_forbidden_evidence(struct type type, bool declared);

static inline uint8_t order_of_evidence(uint64_t evidence)
{
    const uint64_t order = evidence & (NOT_DAY_FIRST | NOT_MONTH_FIRST);
    return order == NOT_MONTH_FIRST ? DAY_FIRST : order == NOT_DAY_FIRST ? MONTH_FIRST : 0;
}

static inline uint32_t evidence_of_order(uint32_t modifiers)
{
    return modifiers & DAY_FIRST ? NOT_MONTH_FIRST : modifiers & MONTH_FIRST ? NOT_DAY_FIRST : 0;
}

static inline bool is_same_type(struct type a, struct type b)
{
    return a.id == b.id && a.modifiers == b.modifiers && a.precision == b.precision &&
           a.scale == b.scale && a.bytes == b.bytes && a.characters == b.characters;
}

#endif
