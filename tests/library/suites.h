#ifndef LIBRARY_SUITES_H
#define LIBRARY_SUITES_H

#include <check.h>

struct suite_entry {
    Suite *(*make)(void);
    enum fork_status mode;
    struct suite_entry *next;
};

void register_suite(struct suite_entry *entry);

/* Heads the function that makes a suite. CK_FORK is for tests that need a process that has not used
 * OpenCL yet. */
#define SUITE(name, mode)                                                                          \
    static Suite *name##_suite(void);                                                              \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static struct suite_entry entry = {name##_suite, mode, NULL};                              \
        register_suite(&entry);                                                                    \
    }                                                                                              \
    static Suite *name##_suite(void)

#endif
