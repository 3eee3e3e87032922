# run.py gives pytest every test_*.py in this folder. They start a server on a private socket.
TESTS += tests/postgres/run.py
EXTRA_DIST += tests/postgres
