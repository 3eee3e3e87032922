# `make fuzzers` needs clang and the flags in .ci/sanitize.sh. fuzz.sh runs one.
fuzzers = \
	tests/fuzz/grammar \
	tests/fuzz/inflate \
	tests/fuzz/messages \
	tests/fuzz/options \
	tests/fuzz/query \
	tests/fuzz/reader \
	tests/fuzz/sql \
	tests/fuzz/zstd
EXTRA_PROGRAMS = $(fuzzers)
CLEANFILES += $(fuzzers)
EXTRA_DIST += tests/fuzz/dictionaries tests/fuzz/fuzz.sh tests/fuzz/seeds

.PHONY: fuzzers
fuzzers: $(fuzzers)

fuzz_link_flags = $(AM_LDFLAGS) -fsanitize=fuzzer
fuzz_sources = $(comparison_sources) tests/fuzz/fuzz.c tests/fuzz/fuzz.h

tests_fuzz_grammar_SOURCES = $(fuzz_sources) tests/fuzz/grammar.c
tests_fuzz_grammar_LDADD = libcsvjet.la
tests_fuzz_grammar_LDFLAGS = $(fuzz_link_flags)
tests_fuzz_options_SOURCES = $(fuzz_sources) tests/fuzz/options.c
tests_fuzz_options_LDADD = libcsvjet.la
tests_fuzz_options_LDFLAGS = $(fuzz_link_flags)
tests_fuzz_query_SOURCES = $(fuzz_sources) tests/fuzz/query.c
tests_fuzz_query_LDADD = libcsvjet.la
tests_fuzz_query_LDFLAGS = $(fuzz_link_flags)
tests_fuzz_reader_SOURCES = $(fuzz_sources) tests/fuzz/reader.c
tests_fuzz_reader_LDADD = libcsvjet.la
tests_fuzz_reader_LDFLAGS = $(fuzz_link_flags)
tests_fuzz_sql_SOURCES = $(fuzz_sources) tests/fuzz/sql.c
tests_fuzz_sql_LDADD = libcsvjet.la
tests_fuzz_sql_LDFLAGS = $(fuzz_link_flags)
tests_fuzz_messages_SOURCES = tests/fuzz/messages.c
tests_fuzz_messages_LDADD = libwire.la
tests_fuzz_messages_LDFLAGS = $(fuzz_link_flags)
tests_fuzz_inflate_SOURCES = $(decode_trial_sources) tests/fuzz/inflate.c
tests_fuzz_inflate_LDADD = libcore.la
tests_fuzz_inflate_LDFLAGS = $(fuzz_link_flags)
tests_fuzz_zstd_SOURCES = $(decode_trial_sources) tests/fuzz/zstd.c
tests_fuzz_zstd_LDADD = libcore.la
tests_fuzz_zstd_LDFLAGS = $(fuzz_link_flags)
