if WITH_CHECK
check_PROGRAMS += tests/library/suites
library_tests = tests/library/suites.sh
else
library_tests = tests/library/skipped-without-check.sh
endif
TESTS += $(library_tests)
EXTRA_DIST += tests/library/suites.sh
EXTRA_DIST += tests/library/skipped-without-check.sh

tests_library_suites_SOURCES = \
	$(test_device_sources) \
	tests/differential/arrow.c \
	tests/differential/scenario.c \
	tests/differential/support.c \
	tests/library/absent_columns.c \
	tests/library/backends.c \
	tests/library/bad_rows.c \
	tests/library/by_ranges.c \
	tests/library/by_ranges.h \
	tests/library/callbacks.c \
	tests/library/changes.c \
	tests/library/compression.c \
	tests/library/concurrency.c \
	tests/library/cuda.c \
	tests/library/detection.c \
	tests/library/device_faults.c \
	tests/library/doubts.c \
	tests/library/dumps.c \
	tests/library/encodings.c \
	tests/library/example.c \
	tests/library/example.h \
	tests/library/fixed.c \
	tests/library/fixture.c \
	tests/library/fixture.h \
	tests/library/folder_keys.c \
	tests/library/fresh_process.c \
	tests/library/fresh_process.h \
	tests/library/grammars.c \
	tests/library/guesses.c \
	tests/library/hints.c \
	tests/library/inference.c \
	tests/library/inputs.c \
	tests/library/jobs.c \
	tests/library/kernel_cache.c \
	tests/library/limits.c \
	tests/library/load.c \
	tests/library/load.h \
	tests/library/logs.c \
	tests/library/machines.c \
	tests/library/main.c \
	tests/library/mock_gpu.c \
	tests/library/names.c \
	tests/library/no_platform.c \
	tests/library/nulls.c \
	tests/library/numbers.c \
	tests/library/odd_devices.c \
	tests/library/on_device.c \
	tests/library/options.c \
	tests/library/queries.c \
	tests/library/range_calls.c \
	tests/library/ranges.c \
	tests/library/readers.c \
	tests/library/records.c \
	tests/library/sort_pairs.c \
	tests/library/spell.c \
	tests/library/spell.h \
	tests/library/sql.c \
	tests/library/suites.h \
	tests/library/times.c \
	tests/library/writing.c
tests_library_suites_LDADD = libcsvjet.la $(CHECK_LIBS)
