# `make python` assembles the package in src/python/site, ready for PYTHONPATH or a wheel. Its
# shared object holds the whole library, and is built without Python's headers.
EXTRA_LTLIBRARIES = src/python/libcsvjet-python.la
src_python_libcsvjet_python_la_SOURCES = \
	src/python/native/capsules.c \
	src/python/native/columns.c \
	src/python/native/dlpack.c \
	src/python/native/interpreter.h \
	src/python/native/joined.c \
	src/python/native/joined.h \
	src/python/native/mailbox.c \
	src/python/native/native.h \
	src/python/native/pandas/gather.c \
	src/python/native/pandas/gather.h \
	src/python/native/pandas/records.c \
	src/python/native/pandas/records.h \
	src/python/native/pandas/texts.c \
	src/python/native/pandas/texts.h \
	src/python/native/pulled_stream.c \
	src/python/native/reader_state.c \
	src/python/native/rejects_file.c \
	src/python/native/table.c \
	src/python/native/views.c \
	src/python/native/write.c
src_python_libcsvjet_python_la_LIBADD = libcore.la
src_python_libcsvjet_python_la_LDFLAGS = $(AM_LDFLAGS) -module -shared -avoid-version -rpath /nowhere

python_site = src/python/site

.PHONY: python clean-python
python: all-am src/python/libcsvjet-python.la
	$(AM_V_GEN)rm -rf $(python_site) && $(MKDIR_P) $(python_site)/csvjet/pandas && \
	cp $(srcdir)/src/python/csvjet/pandas/*.py $(python_site)/csvjet/pandas && \
	cp $(srcdir)/src/python/csvjet/*.py $(srcdir)/src/python/csvjet/py.typed \
		src/python/.libs/libcsvjet-python.so $(python_site)/csvjet

mostlyclean-local: clean-python
clean-python:
	rm -rf $(python_site)

CLEANFILES += src/python/libcsvjet-python.la
EXTRA_DIST += pyproject.toml src/python/METADATA.in src/python/backend.py src/python/csvjet
