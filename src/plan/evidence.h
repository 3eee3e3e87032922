/* From a column's evidence to its type, and from a type to the evidence that it cannot take. */
#ifndef CSVJET_PLAN_EVIDENCE_H
#define CSVJET_PLAN_EVIDENCE_H

#include "values/column.h"

/* Also rules out the families that no further value could rescue. */
uint32_t csvjet_merge_evidence(uint32_t evidence, uint32_t more);

/* The evidence of one value, without its quotes, against every family. */
uint32_t csvjet_value_evidence(const struct rules *rules, struct cursor value);

/* What a value shows if it does not fit a family as the sample has it. */
uint32_t csvjet_misfit_evidence(uint32_t family, uint32_t sample);

/* Why a column that could be typed stays text. */
enum doubt {
    NO_DOUBT,
    DOUBT_DIGIT_GROUPING,
    DOUBT_DATE_ORDER
};

/* `beside_commas` says that the table has a column with a decimal comma. */
enum doubt csvjet_doubt(uint32_t evidence, bool beside_commas);
struct type csvjet_infer_type(uint32_t evidence, bool beside_commas);

/* The evidence that makes a value bad in a column whose type may not change. */
uint32_t csvjet_forbidden_evidence(struct type type, bool declared);

static inline bool is_same_type(struct type a, struct type b)
{
    return a.id == b.id && a.modifiers == b.modifiers && a.precision == b.precision &&
           a.scale == b.scale && a.bytes == b.bytes && a.characters == b.characters;
}

#endif
