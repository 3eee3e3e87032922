# Consumers are not exported, so their test links the library's parts.
check_PROGRAMS += tests/engine/consumers
TESTS += tests/engine/consumers
tests_engine_consumers_SOURCES = tests/engine/consumers.c
tests_engine_consumers_LDADD = libcore.la

check_PROGRAMS += tests/engine/duplicates
TESTS += tests/engine/duplicates
tests_engine_duplicates_SOURCES = tests/engine/duplicates.c
tests_engine_duplicates_LDADD = libcore.la

check_PROGRAMS += tests/engine/joins
TESTS += tests/engine/joins
tests_engine_joins_SOURCES = tests/engine/joins.c tests/engine/require.h
tests_engine_joins_LDADD = libcore.la
