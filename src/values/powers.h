/* Host only: the table that float.h multiplies by. */
#ifndef CSVJET_VALUES_POWERS_H
#define CSVJET_VALUES_POWERS_H

#include "values/column.h"

void csvjet_fill_powers_of_ten(struct rules *rules);

#endif
