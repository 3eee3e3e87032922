# The sorter is not exported, so its test links the library's parts.
check_PROGRAMS += tests/sort/sorter
TESTS += tests/sort/sorter
tests_sort_sorter_SOURCES = \
	tests/sort/opencl.h tests/sort/sorter.c tests/sort/table.c tests/sort/table.h
tests_sort_sorter_LDADD = libcore.la

check_PROGRAMS += tests/sort/pairs
TESTS += tests/sort/pairs
tests_sort_pairs_SOURCES = tests/sort/opencl.h tests/sort/pairs.c
tests_sort_pairs_LDADD = libcsvjet.la

TESTS += tests/sort/limits.sh
EXTRA_DIST += tests/sort/limits.sh
