check_PROGRAMS += tests/differential/differential
TESTS += tests/differential/differential

if WITH_OPENCL
test_device_sources = tests/differential/device.c
else
test_device_sources = tests/differential/device_absent.c
endif

# The fuzzers link these too.
comparison_sources = \
	$(test_device_sources) \
	tests/differential/arrow.c \
	tests/differential/compare.c \
	tests/differential/device.h \
	tests/differential/feed.c \
	tests/differential/feed.h \
	tests/differential/generate.c \
	tests/differential/generate.h \
	tests/differential/generate_dialect.c \
	tests/differential/generate_grammar.c \
	tests/differential/generate_numbers.c \
	tests/differential/generate_times.c \
	tests/differential/generate_values.c \
	tests/differential/product.c \
	tests/differential/product.h \
	tests/differential/reference.c \
	tests/differential/reference.h \
	tests/differential/reference_dumps.c \
	tests/differential/reference_formats.c \
	tests/differential/reference_layout.c \
	tests/differential/reference_records.c \
	tests/differential/reference_types.c \
	tests/differential/reference_values.c \
	tests/differential/scenario.c \
	tests/differential/scenario.h \
	tests/differential/support.c \
	tests/differential/support.h
tests_differential_differential_SOURCES = $(comparison_sources) tests/differential/main.c
tests_differential_differential_LDADD = libcsvjet.la
tests_differential_differential_LDFLAGS = $(AM_LDFLAGS) -pthread
