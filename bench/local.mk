noinst_PROGRAMS += bench/generate
bench_generate_SOURCES = \
	bench/generate.c \
	bench/generate_exports.c \
	bench/generate_groups.c \
	bench/generate_lineitem.c \
	bench/generate_measures.c \
	bench/generate_numbers.c \
	bench/generate_prose.c \
	bench/generate_prose.h \
	bench/generate_random.h \
	bench/generate_shape.h \
	bench/generate_spell.c \
	bench/generate_spell.h \
	bench/generate_taxi.c \
	bench/generate_text.c

EXTRA_DIST += \
	bench/backends.py \
	bench/category.py \
	bench/chart.py \
	bench/compare.py \
	bench/compressed.py \
	bench/cuda.py \
	bench/dask_read.py \
	bench/detection.py \
	bench/dumps.py \
	bench/first_load.py \
	bench/groups.py \
	bench/growth.py \
	bench/harness/__init__.py \
	bench/harness/dataset.py \
	bench/harness/defaults.py \
	bench/harness/measure.py \
	bench/harness/reader.py \
	bench/harness/report.py \
	bench/harness/results.py \
	bench/harness/tensors.py \
	bench/harness/verify.py \
	bench/harness/with_csvjet.py \
	bench/harness/with_duckdb.py \
	bench/harness/with_polars.py \
	bench/harness/with_pyarrow.py \
	bench/instructions.py \
	bench/instructions_plugin.c \
	bench/jobs.py \
	bench/logs.py \
	bench/postgres.py \
	bench/profiles.py \
	bench/pandas_read.py \
	bench/polars_scan.py \
	bench/python_read.py \
	bench/real.py \
	bench/s3.py \
	bench/scaling_chart.py \
	bench/sort.py \
	bench/timeline.py \
	bench/tpch.py \
	bench/to_torch.py

noinst_PROGRAMS += bench/decode/rate
bench_decode_rate_SOURCES = bench/decode/rate.c
bench_decode_rate_LDADD = libcore.la

if WITH_OPENCL
noinst_PROGRAMS += bench/device bench/link
bench_link_SOURCES = bench/link.c bench/gpu.h bench/timing.h
bench_link_LDADD = libcore.la
bench_device_SOURCES = bench/device.c bench/timing.h
bench_device_LDADD = libcore.la
endif
