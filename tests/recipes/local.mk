# This is a test of its own, so that others run while its S3 server starts.
TESTS += tests/recipes/run.py
EXTRA_DIST += tests/recipes
