# It has the real loader's name. -rpath makes libtool build it shared; it is never installed.
if WITH_OPENCL
check_LTLIBRARIES = tests/mock/libOpenCL.la
endif
tests_mock_libOpenCL_la_SOURCES = tests/mock/loader.c tests/mock/mock.h
tests_mock_libOpenCL_la_LDFLAGS = $(AM_LDFLAGS) -shared -version-info 1:0:0 -rpath /nowhere
