libcore_la_SOURCES += \
	src/device/dense/columns.c \
	src/device/dense/dense.h \
	src/device/dense/exact.h \
	src/device/dense/matrix.c \
	src/device/dense/matrix_rules.c \
	src/device/dense/matrix_rules.h
