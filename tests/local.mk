# CSVJET_OPENCL=yes makes a missing OpenCL device a failure, and no leaves OpenCL out.
# CSVJET_LARGE=yes asks for a thorough run, which fails every call in turn rather than a third.
# CSVJET_TEST_TOOLS names the folder that set-up.sh fills.
# CSVJET_SHARED names a folder of public test data; the tests that need it skip without it.
if WITH_OPENCL
opencl_default =
else
opencl_default = no
endif
# Built kernels stay out of the home folder, and Python's bytecode out of the sources.
test_cache = $(abs_builddir)/tests/cache
# The tests' inputs are small, so pocl would spend longer on optimising each kernel than that saves.
AM_TESTS_ENVIRONMENT = \
	[ -n "$$CSVJET_LARGE" ] || export CSVJET_FAULT_STRIDE=$${CSVJET_FAULT_STRIDE:-3}; \
	export POCL_WORK_GROUP_METHOD=loops POCL_WORK_GROUP_SPECIALIZATION=0; \
	export PATH=$${CSVJET_TEST_TOOLS:-/opt/csvjet-test-tools}/bin:$$PATH; \
	export CSVJET=$(abs_builddir)/csvjet CSVJET_LIBRARY=$(abs_builddir)/.libs/libcsvjet.so; \
	export CSVJET_GENERATE=$(abs_builddir)/bench/generate; \
	export CSVJET_SHARED=$${CSVJET_SHARED:-$(abs_srcdir)/../shared}; \
	export CSVJET_OPENCL=$${CSVJET_OPENCL:-$(opencl_default)}; \
	export CSVJET_CACHE_DIR=$(test_cache)/csvjet POCL_CACHE_DIR=$(test_cache)/pocl; \
	export srcdir=$(abs_srcdir) PYTHONPYCACHEPREFIX=$(test_cache)/python;
TEST_EXTENSIONS = .sh .py
SH_LOG_COMPILER = $(SHELL)
PY_LOG_COMPILER = $(SHELL) $(srcdir)/tests/with-python.sh

# Tests that start together would each build the parser's kernels, so one load does that first.
check_DATA = tests/kernels-are-cached
CLEANFILES += tests/kernels-are-cached
tests/kernels-are-cached: csvjet$(EXEEXT)
	$(AM_V_GEN)$(AM_TESTS_ENVIRONMENT) [ "$$CSVJET_OPENCL" = no ] || \
		./csvjet check --backend opencl $(srcdir)/docs/sample.csv >/dev/null 2>&1; touch $@

# The longest tests go first, so that every core has work until the end.
include tests/library/local.mk
include tests/python/local.mk
include tests/recipes/local.mk

TESTS += tests/bounded-memory.sh tests/past-limits.sh
EXTRA_DIST += \
	tests/bounded-memory.sh tests/past-limits.sh tests/install-packages.sh tests/with-python.sh \
	tests/requirements.txt tests/set-up.sh

clean-local:
	rm -rf $(test_cache)

include tests/archive/local.mk
include tests/cli/local.mk
include tests/corpus/local.mk
include tests/decode/local.mk
include tests/differential/local.mk
include tests/engine/local.mk
include tests/fabric/local.mk
include tests/faults/local.mk
include tests/fuzz/local.mk
include tests/interface/local.mk
include tests/logs/local.mk
include tests/mock/local.mk
include tests/parquet/local.mk
include tests/postgres/local.mk
include tests/sort/local.mk
include tests/sql/local.mk
include tests/stages/local.mk
include tests/web/local.mk
include tests/write/local.mk
