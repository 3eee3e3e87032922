/* The profiles of a table's columns, aligned for a terminal. */
#ifndef CSVJET_CLI_PROFILE_TABLE_H
#define CSVJET_CLI_PROFILE_TABLE_H

#include "csvjet.h"

/* No line is wider than `width`, unless that is too narrow for a single number. */
void profile_table_print(const csvjet_profile *const *profiles, size_t count, int width);

#endif
