EXTRA_DIST += tests/sql/answers.py tests/sql/tpch tests/sql/tpch_suite.py
