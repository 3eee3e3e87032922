#ifndef LIBRARY_SUITES_H
#define LIBRARY_SUITES_H

#include <check.h>

Suite *records_suite(void);
Suite *names_suite(void);
Suite *detection_suite(void);
Suite *numbers_suite(void);
Suite *times_suite(void);
Suite *nulls_suite(void);
Suite *inference_suite(void);
Suite *encodings_suite(void);
Suite *compression_suite(void);
Suite *bad_rows_suite(void);
Suite *inputs_suite(void);
Suite *limits_suite(void);
Suite *options_suite(void);
Suite *jobs_suite(void);
Suite *readers_suite(void);
Suite *concurrency_suite(void);
Suite *backends_suite(void);
Suite *hints_suite(void);
Suite *guesses_suite(void);
Suite *on_device_suite(void);
/* These need a process that has not used OpenCL yet. */
Suite *no_platform_suite(void);
Suite *machines_suite(void);
Suite *mock_gpu_suite(void);
Suite *kernel_cache_suite(void);

#endif
