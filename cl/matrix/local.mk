# The program that turns whole columns into one matrix for CUDA.
matrix_kernel_sources = \
	src/values/portable.h \
	src/values/grammar.h \
	cl/layout.h \
	cl/group.cl \
	cl/narrow.cl \
	cl/matrix/layout.h \
	cl/matrix/exact.cl \
	cl/matrix/elements.cl \
	cl/matrix/transpose.cl
EXTRA_DIST += $(matrix_kernel_sources)

CLEANFILES += matrix_kernels.inc
matrix_kernels.inc: $(matrix_kernel_sources)
	$(AM_V_GEN)(cd $(srcdir) && cat $(matrix_kernel_sources)) | $(embed_kernels)
src/device/cuda/matrix.lo: matrix_kernels.inc
