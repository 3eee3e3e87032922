noinst_PROGRAMS += bench/query/fusion
bench_query_fusion_SOURCES = bench/query/fusion.c bench/timing.h
bench_query_fusion_LDADD = libcore.la
