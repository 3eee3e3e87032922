AC_PREREQ([2.69])
AC_INIT([csvjet], [0.1.0])
AC_CONFIG_SRCDIR([include/csvjet.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux])
AC_CONFIG_HEADERS([config.h:build-aux/config.h.in])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
dnl A checkout's file times are arbitrary, and must not make anyone need the autotools.
AM_MAINTAINER_MODE([disable])
AM_SILENT_RULES([yes])

dnl Autoconf's default adds -g, which slows the build.
: "${CFLAGS=-O2}"
AC_PROG_CC
AC_PROG_SED
AM_PROG_AR
LT_INIT([pic-only])
dnl libtool starts once for each file, and much faster under a plain shell than under bash.
LIBTOOL='/bin/sh $(top_builddir)/libtool'
AM_CONDITIONAL([WITH_SHARED], [test "x$enable_shared" = xyes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "x$enable_werror" = xyes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_C_BIGENDIAN([AC_MSG_ERROR([csvjet needs a little-endian processor])], [], [], [:])
AC_SEARCH_LIBS([iconv_open], [iconv], [], [AC_MSG_ERROR([csvjet needs iconv])])

dnl Only the headers are needed here: the loader is opened at run time, where there is one.
AC_ARG_WITH([opencl], [AS_HELP_STRING([--without-opencl], [build for the CPU only])],
  [], [with_opencl=yes])
AS_IF([test "x$with_opencl" != xno], [
  AC_CHECK_HEADERS([CL/cl.h OpenCL/cl.h], [found_opencl=yes; break], [],
    [#define CL_TARGET_OPENCL_VERSION 120])
  AS_IF([test "x$found_opencl" != xyes], [AC_MSG_ERROR(
    [no OpenCL headers: install them (Debian: opencl-c-headers), or pass --without-opencl])])])
AM_CONDITIONAL([WITH_OPENCL], [test "x$with_opencl" != xno])

dnl CSVJET_OPTIONAL(name, HEADER, LIBRARY, FUNCTION, purpose, Debian package)
AC_DEFUN([CSVJET_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not read $5 files])], [], [with_$1=check])
  found_$1=no
  AS_IF([test "x$with_$1" != xno],
    [AC_CHECK_HEADER([$2], [AC_CHECK_LIB([$3], [$4], [found_$1=yes])])])
  AS_IF([test "x$found_$1" = xyes],
    [AC_DEFINE(AS_TR_CPP([HAVE_$1]), [1], [Define to read $5 files.])
     LIBS="-l$3 $LIBS"],
    [test "x$with_$1" = xyes],
    [AC_MSG_ERROR([--with-$1 needs $2 and lib$3 (Debian: $6)])])])
CSVJET_OPTIONAL([zlib], [zlib.h], [z], [inflate], [gzip], [zlib1g-dev])
CSVJET_OPTIONAL([zstd], [zstd.h], [zstd], [ZSTD_decompressStream], [zstd], [libzstd-dev])

dnl CSVJET_OPENED_ON_USE(name, HEADER, SYMBOL, purpose, Debian package)
dnl Only the headers are needed here, so a load that has no use for the library never opens it.
AC_DEFUN([CSVJET_OPENED_ON_USE], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not $4])], [], [with_$1=check])
  found_$1=no
  AS_IF([test "x$with_$1" != xno], [AC_CHECK_DECL([$3], [found_$1=yes], [], [#include <$2>])])
  AS_IF([test "x$found_$1" = xyes],
    [AC_DEFINE(AS_TR_CPP([HAVE_$1]), [1], [Define to $4.])],
    [test "x$with_$1" = xyes],
    [AC_MSG_ERROR([--with-$1 needs a recent $2 (Debian: $5)])])])
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([csvjet needs dlopen])])
CSVJET_OPENED_ON_USE([isal], [isa-l/igzip_lib.h], [isal_inflate_set_dict], [inflate with ISA-L], [libisal-dev])
CSVJET_OPENED_ON_USE([libarchive], [archive.h], [archive_read_support_filter_lz4], [read archives, bzip2, xz and lz4], [libarchive-dev])
CSVJET_OPENED_ON_USE([libcurl], [curl/curl.h], [CURLOPT_AWS_SIGV4], [use HTTP and S3], [libcurl4-openssl-dev])
AM_CONDITIONAL([WITH_LIBCURL], [test "x$found_libcurl" = xyes])
dnl Debian keeps libpq's header in a folder of its own.
AC_CHECK_HEADERS([libpq-fe.h], [libpq_header=libpq-fe.h], [libpq_header=postgresql/libpq-fe.h])
CSVJET_OPENED_ON_USE([libpq], [$libpq_header], [PQconninfo], [load into PostgreSQL], [libpq-dev])
AM_CONDITIONAL([WITH_LIBPQ], [test "x$found_libpq" = xyes])

dnl As with OpenCL, the library itself is opened at run time.
AC_ARG_WITH([libfabric], [AS_HELP_STRING([--without-libfabric], [neither serve nor read remote files])],
  [], [with_libfabric=check])
found_libfabric=no
AS_IF([test "x$with_libfabric" != xno],
  [AC_CHECK_DECL([FI_MR_HMEM], [found_libfabric=yes], [], [#include <rdma/fabric.h>])])
AS_IF([test "x$found_libfabric" = xyes],
  [AC_DEFINE([HAVE_LIBFABRIC], [1], [Define to serve and read remote files.])
   AC_SEARCH_LIBS([shm_unlink], [rt])],
  [test "x$with_libfabric" = xyes],
  [AC_MSG_ERROR([--with-libfabric needs the headers of libfabric 1.9 or later (Debian: libfabric-dev)])])
AM_CONDITIONAL([WITH_LIBFABRIC], [test "x$found_libfabric" = xyes])

dnl Debian ships Check as a static library, which needs these beside it.
found_check=no
AC_CHECK_HEADER([check.h], [
  for CHECK_LIBS in "-lcheck -lm" "-lcheck -lsubunit -lm" "-lcheck -lsubunit -lrt -lm"; do
    AC_MSG_CHECKING([for Check with $CHECK_LIBS])
    saved_LIBS=$LIBS
    LIBS="$CHECK_LIBS -pthread $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <check.h>], [srunner_run_all(0, CK_NORMAL);])],
      [found_check=yes])
    LIBS=$saved_LIBS
    AC_MSG_RESULT([$found_check])
    test "x$found_check" = xyes && break
  done])
AC_SUBST([CHECK_LIBS])
AM_CONDITIONAL([WITH_CHECK], [test "x$found_check" = xyes])

AC_CONFIG_FILES([Makefile csvjet.pc:src/csvjet.pc.in
  csvjetConfig.cmake:src/cmake/csvjetConfig.cmake.in
  csvjetConfigVersion.cmake:src/cmake/csvjetConfigVersion.cmake.in])
AC_OUTPUT
AC_MSG_NOTICE([OpenCL: $with_opencl; gzip: $found_zlib; zstd: $found_zstd; ISA-L: $found_isal; libarchive: $found_libarchive; libcurl: $found_libcurl; libpq: $found_libpq; libfabric: $found_libfabric; Check (for tests): $found_check])
