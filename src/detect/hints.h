/* Notices for a sample that reads without fault, but probably not as its author meant. They change
 * nothing; each names the option that would. */
#ifndef CSVJET_DETECT_HINTS_H
#define CSVJET_DETECT_HINTS_H

#include "detect/prefix.h"
#include "plan/plan.h"

/* `plan` has the types that the sample gave. */
int csvjet_give_hints(const struct plan *plan, const struct prefix *prefix,
                      const struct settings *settings, struct notices *notices,
                      csvjet_error *error);

#endif
