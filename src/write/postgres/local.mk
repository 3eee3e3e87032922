# Loading into PostgreSQL. Only the connection needs libpq.
libcore_la_SOURCES += \
	src/write/postgres/copy_format.c \
	src/write/postgres/database.h \
	src/write/postgres/fields.c \
	src/write/postgres/fields.h \
	src/write/postgres/numbers.c \
	src/write/postgres/types.c \
	src/write/postgres/types.h
if WITH_LIBPQ
libcore_la_SOURCES += \
	src/write/postgres/catalog.c \
	src/write/postgres/catalog.h \
	src/write/postgres/database.c \
	src/write/postgres/library.c \
	src/write/postgres/library.h \
	src/write/postgres/session.c \
	src/write/postgres/session.h
else
libcore_la_SOURCES += src/write/postgres/absent.c
endif
