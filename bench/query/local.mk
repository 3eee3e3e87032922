if WITH_OPENCL
noinst_PROGRAMS += bench/query/overlap
bench_query_overlap_SOURCES = bench/query/overlap.c bench/gpu.h bench/timing.h
bench_query_overlap_LDADD = libcore.la
endif
