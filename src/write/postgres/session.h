/* A connection to a PostgreSQL server. Every wait for the server can be cancelled, nothing is
 * printed, and no message quotes the URL. It is all for the owner of the crew. */
#ifndef CSVJET_WRITE_POSTGRES_SESSION_H
#define CSVJET_WRITE_POSTGRES_SESSION_H

#include "base/crew.h"
#include "write/postgres/library.h"

/* Starts with `crew` and `label` set, and the rest zero. */
struct postgres_session {
    struct crew *crew; /* says whether the work is cancelled */
    const char *label; /* what messages call the output */
    PGconn *connection;
    PGresult *result; /* of the latest statement, even if that failed */
    bool is_copying;
    bool left_server_busy; /* a wait for it was cancelled */
};

/* Fills in the error with "cannot write LABEL: " and the formatted cause. */
void csvjet_session_error(const struct postgres_session *session, csvjet_error *error, int code,
                          const char *format, ...) PRINTF_LIKE(4);
#define fail_session(session, error, code, ...)                                                    \
    (csvjet_session_error(session, error, code, __VA_ARGS__), code)

int csvjet_session_open(struct postgres_session *session, const char *url, csvjet_error *error);

/* Runs one statement. `parameter` is its $1, or NULL if it has none. */
int csvjet_session_run(struct postgres_session *session, const char *sql, const char *parameter,
                       csvjet_error *error);

/* Whether the latest statement failed with this SQLSTATE. */
bool csvjet_session_failed_with(const struct postgres_session *session, const char *state);

/* Appends a name in the quotes that keep it one name. */
int csvjet_session_quote(const struct postgres_session *session, struct text *out, const char *name,
                         csvjet_error *error);

/* These two follow a COPY FROM STDIN. Without `is_complete`, the server drops the rows and the
 * transaction fails, which is then no error here. */
int csvjet_session_send(struct postgres_session *session, const void *data, size_t size,
                        csvjet_error *error);
int csvjet_session_end_copy(struct postgres_session *session, bool is_complete,
                            csvjet_error *error);

/* The server rolls back whatever was not committed. */
void csvjet_session_close(struct postgres_session *session);

#endif
