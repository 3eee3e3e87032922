# Logs and import jobs through the command. from_nginx.py skips where nginx is not installed.
log_tests = tests/logs/against_regex.py tests/logs/applicants.py tests/logs/from_nginx.py
TESTS += $(log_tests)
EXTRA_DIST += $(log_tests) tests/logs/loading.py
