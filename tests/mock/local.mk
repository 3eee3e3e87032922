# They have the real libraries' names. -rpath makes libtool build them shared; they are never
# installed.
if WITH_OPENCL
check_LTLIBRARIES = tests/mock/libOpenCL.la tests/mock/libcuda.la
endif
mock_link_flags = $(AM_LDFLAGS) -shared -version-info 1:0:0 -rpath /nowhere
tests_mock_libOpenCL_la_SOURCES = tests/mock/loader.c tests/mock/mock.h
tests_mock_libOpenCL_la_LDFLAGS = $(mock_link_flags)
tests_mock_libcuda_la_SOURCES = tests/mock/cuda.c tests/mock/mock.h
tests_mock_libcuda_la_LDFLAGS = $(mock_link_flags)
