# The library. Its objects form a convenience archive, which the benchmark of the unexported device
# interface links too.
include_HEADERS = include/csvjet.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = csvjet.pc

lib_LTLIBRARIES = libcsvjet.la
libcsvjet_la_SOURCES =
libcsvjet_la_LIBADD = libcore.la
# current:revision:age. An addition raises current and age together, which keeps the soname.
libcsvjet_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -no-undefined

noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = \
	simd/avx.h \
	simd/avx2.c \
	simd/avx512.c \
	simd/bit_by_bit.h \
	simd/compact.h \
	simd/dispatch.c \
	simd/scalar.c \
	simd/scan.h \
	simd/scan_wide.h \
	simd/shuffle.h \
	simd/shuffle_fixed.h \
	simd/shuffle_numbers.h \
	simd/shuffle_text.h \
	simd/shuffle_times.h \
	simd/sse42.c \
	simd/stages.h \
	simd/target.h \
	simd/template.h \
	simd/utf8.h \
	simd/vector.h \
	simd/x86.h \
	src/arrow/array.c \
	src/arrow/batch.c \
	src/arrow/batch.h \
	src/arrow/schema.c \
	src/arrow/stream.c \
	src/arrow/structs.h \
	src/base/error.c \
	src/base/error.h \
	src/base/names.c \
	src/base/names.h \
	src/base/notices.c \
	src/base/notices.h \
	src/base/output_file.c \
	src/base/output_file.h \
	src/base/pool.c \
	src/base/pool.h \
	src/base/tape.c \
	src/base/tape.h \
	src/base/text.c \
	src/base/text.h \
	src/base/timeline.c \
	src/base/timeline.h \
	src/detect/detect.c \
	src/detect/detect.h \
	src/detect/dialect.c \
	src/detect/dialect.h \
	src/detect/header.c \
	src/detect/header.h \
	src/detect/hints.c \
	src/detect/hints.h \
	src/detect/prefix.c \
	src/detect/prefix.h \
	src/detect/sample.c \
	src/devices/cpu/arena.c \
	src/devices/cpu/columns.c \
	src/devices/cpu/cpu.h \
	src/devices/cpu/removal.c \
	src/devices/cpu/rows.c \
	src/devices/cpu/worker.c \
	src/devices/device.h \
	src/devices/opencl/opencl.h \
	src/options/grammar_builtin.c \
	src/options/grammar_file.c \
	src/options/grammar_file.h \
	src/options/grammar_rules.c \
	src/options/grammar_rules.h \
	src/options/grammar_tables.c \
	src/options/keys.c \
	src/options/list.c \
	src/options/list.h \
	src/options/settings.c \
	src/options/settings.h \
	src/options/type_names.c \
	src/options/type_names.h \
	src/plan/automaton.c \
	src/plan/automaton.h \
	src/plan/evidence.c \
	src/plan/evidence.h \
	src/plan/faults.c \
	src/plan/faults.h \
	src/plan/input.h \
	src/plan/plan.c \
	src/plan/plan.h \
	src/plan/records.c \
	src/plan/records.h \
	src/plan/schema.c \
	src/plan/schema.h \
	src/ranges/api.h \
	src/ranges/boundary.c \
	src/ranges/coordinator.c \
	src/ranges/fold.c \
	src/ranges/identity.c \
	src/ranges/ranges.h \
	src/ranges/summary.c \
	src/ranges/summary.h \
	src/ranges/worker.c \
	src/reader/inputs.c \
	src/reader/job.c \
	src/reader/ledger.c \
	src/reader/ledger.h \
	src/reader/options.c \
	src/reader/passes.c \
	src/reader/prepare.c \
	src/reader/reader.c \
	src/reader/reader.h \
	src/reader/rejects_file.c \
	src/reader/rejects_table.c \
	src/reader/report.c \
	src/reader/report.h \
	src/reader/stats.c \
	src/reader/streams.c \
	src/reader/table.c \
	src/scheduler/claims.c \
	src/scheduler/context.c \
	src/scheduler/context.h \
	src/scheduler/explain.c \
	src/scheduler/lane.c \
	src/scheduler/lanes.h \
	src/scheduler/pass.c \
	src/scheduler/pass.h \
	src/scheduler/policy.c \
	src/scheduler/threads.c \
	src/scheduler/threads.h \
	src/scheduler/work.c \
	src/sort/crew.c \
	src/sort/crew.h \
	src/sort/device_runs.c \
	src/sort/device_split.c \
	src/sort/keys.c \
	src/sort/layout.c \
	src/sort/outlet.c \
	src/sort/outlet.h \
	src/sort/pack.c \
	src/sort/pairs.c \
	src/sort/pairs.h \
	src/sort/parallel.c \
	src/sort/public.h \
	src/sort/radix.c \
	src/sort/radix.h \
	src/sort/rows.h \
	src/sort/run.c \
	src/sort/run.h \
	src/sort/sorter.c \
	src/sort/sorter.h \
	src/sort/spill.c \
	src/sort/spill.h \
	src/sort/store.c \
	src/sort/store.h \
	src/sort/unpack.c \
	src/sources/decompress.c \
	src/sources/encoding.c \
	src/sources/encoding.h \
	src/sources/footer.c \
	src/sources/source.c \
	src/sources/source.h \
	src/sources/stream.c \
	src/sources/stream.h \
	src/sources/transcode.c \
	src/split/buffer.c \
	src/split/cut.c \
	src/split/effect.c \
	src/split/split.h \
	src/values/calendar.h \
	src/values/cell.h \
	src/values/column.h \
	src/values/decimal.h \
	src/values/float.h \
	src/values/grammar.h \
	src/values/number.h \
	src/values/portable.h \
	src/values/powers.c \
	src/values/powers.h \
	src/values/strptime.h \
	src/values/temporal.h \
	src/values/utf8.h

if WITH_OPENCL
libcore_la_SOURCES += \
	src/devices/opencl/cache.c \
	src/devices/opencl/device_array.c \
	src/devices/opencl/gpu.h \
	src/devices/opencl/lending.c \
	src/devices/opencl/loader.c \
	src/devices/opencl/loader.h \
	src/devices/opencl/pipeline.c \
	src/devices/opencl/pipeline.h \
	src/devices/opencl/pipeline_columns.c \
	src/devices/opencl/pipeline_scan.c \
	src/devices/opencl/program.c \
	src/devices/opencl/queue.c \
	src/devices/opencl/registry.c \
	src/devices/opencl/send_plan.c \
	src/devices/opencl/sort.c \
	src/devices/opencl/sort.h \
	src/devices/opencl/transfer.c \
	src/devices/opencl/worker.c
else
libcore_la_SOURCES += \
	src/devices/opencl/absent.c \
	src/devices/opencl/sort_absent.c
endif
