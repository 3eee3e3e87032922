EXTRA_DIST += bench/sort/compare.sh bench/sort/cub.cu
CLEANFILES += bench/sort/cub

if WITH_OPENCL
noinst_PROGRAMS += bench/sort/pairs
bench_sort_pairs_SOURCES = bench/sort/keys.h bench/sort/pairs.c
bench_sort_pairs_LDADD = libcore.la
endif
