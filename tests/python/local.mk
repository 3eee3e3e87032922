# run.py gives pytest every test_*.py in this folder.
python_tests = tests/python/run.py
TESTS += $(python_tests)
EXTRA_DIST += tests/pandas/conformance.py tests/python
if WITH_SHARED
check_SCRIPTS = python
endif
