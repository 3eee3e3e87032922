# Looking inputs over: profiles of columns, and verdicts on files.
libcore_la_SOURCES += \
	src/api/profile.c \
	src/api/profile.h \
	src/api/verdicts.c \
	src/api/verdicts.h \
	src/profile/blocks.c \
	src/profile/blocks.h \
	src/profile/description.c \
	src/profile/description.h \
	src/profile/distinct.c \
	src/profile/distinct.h \
	src/profile/histogram.c \
	src/profile/histogram.h \
	src/profile/spread.c \
	src/profile/spread.h \
	src/profile/summary.c \
	src/profile/summary.h \
	src/profile/window.c \
	src/profile/window.h
