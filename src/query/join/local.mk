libcore_la_SOURCES += \
	src/query/join/building.c \
	src/query/join/building.h \
	src/query/join/gather.c \
	src/query/join/gather.h \
	src/query/join/index.c \
	src/query/join/join.c \
	src/query/join/join.h \
	src/query/join/key_filter.c \
	src/query/join/key_filter.h \
	src/query/join/keys.c \
	src/query/join/keys.h \
	src/query/join/lookup.c \
	src/query/join/lookup.h \
	src/query/join/packing.c \
	src/query/join/packing.h \
	src/query/join/partitions.c \
	src/query/join/prober.c \
	src/query/join/row_store.c \
	src/query/join/row_store.h \
	src/query/join/slices.h \
	src/query/join/state.h \
	src/query/join/table.h \
	src/query/join/table_format.h
