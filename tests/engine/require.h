#ifndef CSVJET_TESTS_ENGINE_REQUIRE_H
#define CSVJET_TESTS_ENGINE_REQUIRE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

#endif
