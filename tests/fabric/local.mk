# Remote input. The Python tests start real servers on loopback, and skip without libfabric.
fabric_tests = \
	tests/fabric/messages \
	tests/fabric/client.py \
	tests/fabric/modes.py \
	tests/fabric/server.py
TESTS += $(fabric_tests)
EXTRA_DIST += \
	tests/fabric/client.py \
	tests/fabric/modes.py \
	tests/fabric/server.py \
	tests/fabric/serving.py

check_PROGRAMS += tests/fabric/messages
tests_fabric_messages_SOURCES = tests/fabric/messages.c
tests_fabric_messages_LDADD = libwire.la

# It has the real library's name. -rpath makes libtool build it shared; it is never installed.
if WITH_LIBFABRIC
if WITH_SHARED
check_DATA += tests/fabric/libfabric.la
endif
endif
EXTRA_LTLIBRARIES += tests/fabric/libfabric.la
CLEANFILES += tests/fabric/libfabric.la
tests_fabric_libfabric_la_SOURCES = tests/fabric/strict.c
tests_fabric_libfabric_la_LDFLAGS = $(AM_LDFLAGS) -shared -version-info 1:0:0 -rpath /nowhere
AM_TESTS_ENVIRONMENT += export CSVJET_STRICT_FABRIC=$(abs_builddir)/tests/fabric/.libs;
