AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -ffp-contract=off \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 $(WERROR)
AM_LDFLAGS = -pthread
# libtool would compile each file a second time for the static library, with the same flags.
AM_LIBTOOLFLAGS = --tag=disable-static

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
dist_man_MANS =
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE README.md docs

include src/local.mk
include cl/concatenate/local.mk
include cl/matrix/local.mk
include cl/local.mk
include cl/query/local.mk
include cl/sort/local.mk
include src/cli/local.mk
include src/device/dense/local.mk
include src/profile/local.mk
include src/query/join/local.mk
include src/query/plan/local.mk
include src/source/local.mk
include src/python/local.mk
include src/write/local.mk
include bench/local.mk
include bench/fabric/local.mk
include bench/logs/local.mk
include bench/query/local.mk
include bench/sort/local.mk
include tests/local.mk
