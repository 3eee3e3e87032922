libcore_la_SOURCES += \
	src/arrow/segments.c \
	src/arrow/segments.h
