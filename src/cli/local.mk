# The csvjet command.
bin_PROGRAMS += csvjet
csvjet_SOURCES = \
	src/cli/arguments.c \
	src/cli/arguments.h \
	src/cli/cell.c \
	src/cli/cell.h \
	src/cli/check.c \
	src/cli/command.h \
	src/cli/convert.c \
	src/cli/devices.c \
	src/cli/glyph.c \
	src/cli/glyph.h \
	src/cli/head.c \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/interrupt.c \
	src/cli/interrupt.h \
	src/cli/load.c \
	src/cli/load.h \
	src/cli/main.c \
	src/cli/message.c \
	src/cli/message.h \
	src/cli/profile.c \
	src/cli/profile_table.c \
	src/cli/profile_table.h \
	src/cli/progress.c \
	src/cli/progress.h \
	src/cli/query.c \
	src/cli/schema.c \
	src/cli/serve.c \
	src/cli/server/folder.c \
	src/cli/server/folder.h \
	src/cli/server/listener.c \
	src/cli/server/listener.h \
	src/cli/server/peer.c \
	src/cli/server/peer.h \
	src/cli/server/session.c \
	src/cli/server/session.h \
	src/cli/show.c \
	src/cli/show.h \
	src/cli/table.c \
	src/cli/table.h
csvjet_LDADD = libcsvjet.la libplumbing.la

# What the command has in common with the library, which does not export it.
noinst_LTLIBRARIES += libplumbing.la
libplumbing_la_SOURCES = \
	src/base/printable.c src/write/column.c src/write/text/scalar.c src/write/text/shortest.c

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/completion/csvjet

dist_man_MANS += docs/csvjet.1
EXTRA_DIST += docs/command-line.md docs/example.c docs/sample.csv
