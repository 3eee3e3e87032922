# A program's sources become a C string for each line, since compilers limit the length of one.
embed_kernels = $(SED) -e 's/^.include ["<].*//' -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n",/' >$@.partial && \
	mv $@.partial $@

# The text of the OpenCL program, in order: the value parsers that the CPU uses too, then the kernels.
kernel_sources = \
	src/values/portable.h \
	src/values/digit_counts.h \
	src/values/column.h \
	src/values/grammar.h \
	src/values/escape_codes.h \
	src/values/flaws.h \
	src/values/utf8.h \
	src/values/number.h \
	src/values/float.h \
	src/values/round_trip.h \
	src/values/decimal.h \
	src/values/calendar.h \
	src/values/named_dates.h \
	src/values/strptime.h \
	src/values/temporal.h \
	src/values/postgres.h \
	src/values/cell.h \
	cl/layout.h \
	cl/group.cl \
	cl/self_test.h \
	cl/self_test.cl \
	cl/prefix_sum.cl \
	cl/scan.cl \
	cl/scan_custom.cl \
	cl/compact.cl \
	cl/long_runs.cl \
	cl/rows.cl \
	cl/excerpt.cl \
	cl/shuffle_fast.cl \
	cl/shuffle.cl \
	cl/shuffle_text.cl \
	cl/shuffle_fixed.cl \
	cl/gather.cl \
	cl/narrow.cl \
	cl/recipe.h \
	cl/compose.cl \
	cl/labels.h \
	cl/labels.cl
EXTRA_DIST += $(kernel_sources)

CLEANFILES += kernels.inc
kernels.inc: $(kernel_sources)
	$(AM_V_GEN)(cd $(srcdir) && cat $(kernel_sources)) | $(embed_kernels)
src/device/opencl/program.lo: kernels.inc
