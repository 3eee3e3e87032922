/* Things that a load assumed or skipped, each one printable line. */
#ifndef CSVJET_BASE_NOTICES_H
#define CSVJET_BASE_NOTICES_H

#include "base/error.h"
#include "base/names.h"

/* Starts as {0}. A notice that is given twice is kept once. */
struct notices {
    struct names lines;
    bool out_of_memory; /* a notice was lost, so the load must fail */
};

void csvjet_notice(struct notices *notices, struct place place, const char *format, ...)
    PRINTF_LIKE(3);

/* Empties `from`. */
void csvjet_notices_move(struct notices *to, struct notices *from);

#endif
