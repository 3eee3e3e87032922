corpus_tests = \
	tests/corpus/cases.py \
	tests/corpus/float_vectors.py \
	tests/corpus/score.py

TESTS += $(corpus_tests)
EXTRA_DIST += $(corpus_tests) tests/corpus/binding.py tests/corpus/harness.py
