# They have the real libraries' names. -rpath makes libtool build them shared; they are never
# installed.
if WITH_OPENCL
if WITH_SHARED
check_LTLIBRARIES = tests/mock/libOpenCL.la tests/mock/libcuda.la
AM_TESTS_ENVIRONMENT += export CSVJET_MOCK_OPENCL=$(abs_builddir)/tests/mock/.libs/libOpenCL.so.1;
endif
endif
mock_link_flags = $(AM_LDFLAGS) -shared -version-info 1:0:0 -rpath /nowhere
tests_mock_libOpenCL_la_SOURCES = \
	tests/mock/disguise.c tests/mock/disguise.h tests/mock/loader.c tests/mock/mock.h
tests_mock_libOpenCL_la_LDFLAGS = $(mock_link_flags)
tests_mock_libcuda_la_SOURCES = tests/mock/cuda.c tests/mock/mock.h
tests_mock_libcuda_la_LDFLAGS = $(mock_link_flags)
