# The sort's program, in order. It shares the parser's group.cl, and so the headers that needs.
sort_kernel_sources = \
	src/values/portable.h \
	src/values/column.h \
	src/values/grammar.h \
	cl/layout.h \
	cl/group.cl \
	cl/sort/layout.h \
	cl/sort/tile.cl \
	cl/sort/primitives.cl \
	cl/sort/splitters.cl \
	cl/sort/tile_sort.cl \
	cl/sort/pass.cl \
	cl/sort/finish.cl
EXTRA_DIST += $(sort_kernel_sources) cl/sort/.clang-format

CLEANFILES += sort_kernels.inc
sort_kernels.inc: $(sort_kernel_sources)
	$(AM_V_GEN)(cd $(srcdir) && cat $(sort_kernel_sources)) | $(embed_kernels)
src/device/opencl/sort.lo: sort_kernels.inc
