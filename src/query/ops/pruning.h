/* Tells from an input's key=value folders alone that the key `where`, or a statement's, keeps none
 * of its rows. */
#ifndef CSVJET_QUERY_OPS_PRUNING_H
#define CSVJET_QUERY_OPS_PRUNING_H

#include "load/load.h"

/* Sets `is_ruled_out` for each such input. If `may_gain_keys`, an input may yet turn out to be an
 * archive with folders of its own, so a key that it lacks is not taken for a null. */
int csvjet_rule_out_inputs(bool *is_ruled_out, struct load *load, bool may_gain_keys,
                           csvjet_error *error);

#endif
