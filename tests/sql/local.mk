# run.py gives pytest every test_*.py in this folder.
sql_tests = tests/sql/run.py
TESTS += $(sql_tests)
EXTRA_DIST += tests/sql
