# What users' programs rely on, and the pages that describe it.
interface_tests = tests/interface/names.sh
TESTS += $(interface_tests)
EXTRA_DIST += $(interface_tests) tests/interface/options.txt tests/interface/symbols.txt
