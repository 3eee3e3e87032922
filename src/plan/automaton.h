/* Builds the automaton of a dialect. */
#ifndef CSVJET_PLAN_AUTOMATON_H
#define CSVJET_PLAN_AUTOMATON_H

#include "values/grammar.h"

/* Why the parts of a dialect cannot be used together, or NULL if they can. */
const char *csvjet_dialect_conflict(const struct dialect *dialect);

/* Does nothing if `grammar` already is that of `dialect`; it must start zeroed. */
void csvjet_grammar_build(struct grammar *grammar, const struct dialect *dialect);

#endif
