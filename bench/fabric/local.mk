if WITH_LIBFABRIC
noinst_PROGRAMS += bench/fabric/rates
bench_fabric_rates_SOURCES = bench/fabric/rates.c bench/timing.h
bench_fabric_rates_LDADD = libcore.la
endif
