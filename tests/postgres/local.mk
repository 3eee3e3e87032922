# The scripts start their own server on a private socket, and skip without PostgreSQL.
EXTRA_DIST += tests/postgres/server.py
