/* What a table that exists asks of the reading of the rows that are added to it. */
#ifndef CSVJET_WRITE_KEPT_COLUMNS_H
#define CSVJET_WRITE_KEPT_COLUMNS_H

#include "base/names.h"

struct kept_columns {
    struct names as_text;  /* 1.50 must not become 1.5 */
    struct names as_exact; /* a number must not lose digits to a float on its way */
};

#endif
