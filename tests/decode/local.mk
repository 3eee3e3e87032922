# The decoders are not exported, so their test links the library's parts.
check_PROGRAMS += tests/decode/streams
TESTS += tests/decode/streams tests/decode/formats.py tests/decode/shortages.py
EXTRA_DIST += tests/decode/formats.py tests/decode/shortages.py
decode_trial_sources = tests/decode/trial.c tests/decode/trial.h
tests_decode_streams_SOURCES = \
	$(decode_trial_sources) \
	tests/decode/samples.c \
	tests/decode/samples.h \
	tests/decode/streams.c
tests_decode_streams_LDADD = libcore.la
