# The server is part of the command, since it forks and handles SIGBUS, which no library should. It
# links its own copy of what both ends of a connection use, and those files use nothing else.
noinst_LTLIBRARIES += libwire.la
libwire_la_SOURCES = \
	src/fabric/address.c \
	src/fabric/channel.c \
	src/fabric/endpoint.c \
	src/fabric/loader.c \
	src/fabric/pairing.c \
	src/fabric/protocol.c
csvjet_LDADD += libwire.la
