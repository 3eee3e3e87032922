bench_generate_SOURCES += bench/generate_log.c
