# The program that joins batches into whole columns for CUDA.
join_kernel_sources = src/values/portable.h cl/join/piece.h cl/join/join.cl
EXTRA_DIST += $(join_kernel_sources)

CLEANFILES += join_kernels.inc
join_kernels.inc: $(join_kernel_sources)
	$(AM_V_GEN)(cd $(srcdir) && cat $(join_kernel_sources)) | $(embed_kernels)
src/devices/cuda/pieces.lo: join_kernels.inc
