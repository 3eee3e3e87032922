# Tests of the command. They need CSVJET and srcdir in the environment, and the Python ones
# PYTHONDONTWRITEBYTECODE=1 to keep the source tree clean. interop.py also reads
# CSVJET_SHARED and CSVJET_OPENCL.
cli_tests = \
	tests/cli/usage.sh \
	tests/cli/inspect.sh \
	tests/cli/convert.sh \
	tests/cli/query.sh \
	tests/cli/safeguards.sh \
	tests/cli/overviews.py \
	tests/cli/pipes.py \
	tests/cli/terminal.py \
	tests/cli/tracing.py \
	tests/cli/interop.py

TESTS += $(cli_tests)
EXTRA_DIST += $(cli_tests) tests/cli/harness.sh tests/cli/samples.py tests/cli/support.py
