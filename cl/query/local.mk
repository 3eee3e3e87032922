# What the program of every query shares; src/query/opencl/query_source.c writes the rest.
query_kernel_sources = \
	src/values/portable.h \
	src/values/grammar.h \
	src/values/column.h \
	src/values/calendar.h \
	src/values/utf8.h \
	src/query/expr/wide.h \
	src/query/expr/operations.h \
	src/query/expr/functions.h \
	src/query/join/table_format.h \
	cl/layout.h \
	cl/group.cl \
	cl/prefix_sum.cl \
	cl/query/layout.h \
	cl/query/rows.cl \
	cl/query/probe.cl \
	cl/query/aggregate.cl \
	cl/query/emit.cl \
	cl/query/groups.cl \
	cl/query/sift.cl
EXTRA_DIST += $(query_kernel_sources)

CLEANFILES += query_kernels.inc
query_kernels.inc: $(query_kernel_sources)
	$(AM_V_GEN)(cd $(srcdir) && cat $(query_kernel_sources)) | $(embed_kernels)
src/query/opencl/query_source.lo: query_kernels.inc
