/* libpq's blocking calls cannot be cancelled, and print what the server says while they connect. So
 * this uses the calls that never block, and does the waiting itself. */
#include "write/postgres/session.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/timeline.h"

enum {
    POLL_MILLISECONDS = 20,
    /* libpq and the server each copy a message whole, so this bounds their memory. It has little
     * bearing on the rate. */
    MESSAGE_SIZE = 64 << 10,
    CAUSE_SIZE = 1536
};

static const char copy_given_up[] = "csvjet gave up these rows";

void csvjet_session_error(const struct postgres_session *session, csvjet_error *error, int code,
                          const char *format, ...)
{
    char cause[CAUSE_SIZE], *end = cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    /* libpq's messages take several lines, of which the later may be indented. */
    for (const char *at = cause; *at;) {
        const size_t gap = *at == '\n' ? strspn(at, "\n\t") : 0;
        if (!gap)
            *end++ = *at++;
        else if (*(at += gap))
            *end++ = ' ';
    }
    *end = '\0';
    csvjet_error_set(error, code, (struct place){0}, "cannot write %s: %s", session->label, cause);
}

static int fail_in_libpq(const struct postgres_session *session, csvjet_error *error)
{
    return fail_session(session, error, CSVJET_ERROR_IO, "%s",
                        csvjet_pq.errorMessage(session->connection));
}

static int fail_with_result(const struct postgres_session *session, csvjet_error *error)
{
    const PGresult *result = session->result;
    const char *state = csvjet_pq.resultErrorField(result, PG_DIAG_SQLSTATE),
               *message = csvjet_pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY),
               *detail = csvjet_pq.resultErrorField(result, PG_DIAG_MESSAGE_DETAIL),
               *context = csvjet_pq.resultErrorField(result, PG_DIAG_CONTEXT);
    /* Class 22 is for bad values, and 23 for broken constraints. */
    const bool is_data = state && (strncmp(state, "22", 2) == 0 || strncmp(state, "23", 2) == 0);
    const int code = is_data ? CSVJET_ERROR_DATA : CSVJET_ERROR_IO;
    return fail_session(session, error, code, "%s%s%s%s%s%s",
                        message ? message : csvjet_pq.resultErrorMessage(result),
                        context ? " (" : "", context ? context : "", context ? ")" : "",
                        detail ? "; " : "", detail ? detail : "");
}

/* Waits for the socket, but not for long. `*is_ready` says whether it has one of the events. */
static int wait_briefly(struct postgres_session *session, short events, bool *is_ready,
                        csvjet_error *error)
{
    struct pollfd wanted = {.fd = csvjet_pq.socket(session->connection), .events = events};
    if (wanted.fd < 0)
        return fail_in_libpq(session, error);
    *is_ready = poll(&wanted, 1, POLL_MILLISECONDS) > 0;
    const int status = csvjet_crew_poll(session->crew, error);
    session->left_server_busy = status && !*is_ready;
    return status;
}

/* A server that is stuck sending notices reads nothing, so every wait takes what it has sent. */
static int wait_and_read(struct postgres_session *session, short events, csvjet_error *error)
{
    bool is_ready;
    TRY(wait_briefly(session, (short)(events | POLLIN), &is_ready, error));
    return !is_ready || csvjet_pq.consumeInput(session->connection) ? 0
                                                                    : fail_in_libpq(session, error);
}

static int flush(struct postgres_session *session, csvjet_error *error)
{
    int left;
    while ((left = csvjet_pq.flush(session->connection)) > 0)
        TRY(wait_and_read(session, POLLOUT, error));
    return left ? fail_in_libpq(session, error) : 0;
}

/* ---- Connecting ---- */

static const char *setting_of(const PQconninfoOption *settings, const char *keyword)
{
    while (settings->keyword && strcmp(settings->keyword, keyword) != 0)
        settings++;
    return settings->keyword && settings->val ? settings->val : "";
}

/* libpq ends the user and password at the first @, unless a / comes before it. If a password holds
 * one of those, libpq takes its rest for the host, the port or the database, and messages show
 * these. So does an @ in a query that has no / before it. */
static bool splits_as_meant(const char *url)
{
    const char *login = strstr(url, "://") + strlen("://");
    const size_t size = strcspn(login, "@/"), before_query = strcspn(login, "?");
    if (login[size] != '@')
        return !memchr(login, '@', before_query);
    const char *rest = login + size + 1;
    return !memchr(rest, '@', strcspn(rest, "?")) &&
           (before_query > size || !memchr(login + before_query, '=', size - before_query));
}

/* What libpq says of a bad URL quotes it, so that is not passed on. */
static int check_url(const struct postgres_session *session, const char *url, csvjet_error *error)
{
    char *complaint = NULL;
    PQconninfoOption *settings = csvjet_pq.conninfoParse(url, &complaint);
    if (!settings && !complaint)
        return fail_memory(error);
    /* In user:password with no host after it, the password passes for a port. */
    const char *ports = settings ? setting_of(settings, "port") : "";
    const bool is_sound = settings && splits_as_meant(url) && !ports[strspn(ports, "0123456789,")];
    csvjet_pq.freemem(complaint);
    csvjet_pq.conninfoFree(settings);
    return is_sound
               ? 0
               : fail_session(session, error, CSVJET_ERROR_USAGE,
                              "the URL is not postgresql://user:password@host:port/database?"
                              "key=value with keys that libpq knows; within a part, write @ as "
                              "%%40, / as %%2F and %% as %%25");
}

static void ignore_notice(void *user, const PGresult *notice)
{
    (void)user;
    (void)notice;
}

/* Only libpq's blocking calls heed connect_timeout by themselves. */
static int find_deadline(const struct postgres_session *session, uint64_t *deadline,
                         csvjet_error *error)
{
    PQconninfoOption *settings = csvjet_pq.conninfo(session->connection);
    if (!settings)
        return fail_memory(error);
    const long seconds = strtol(setting_of(settings, "connect_timeout"), NULL, 10);
    csvjet_pq.conninfoFree(settings);
    *deadline = seconds > 0 && seconds <= INT32_MAX ? csvjet_now() + (uint64_t)seconds * 1000000000
                                                    : UINT64_MAX;
    return 0;
}

static int connect_to(struct postgres_session *session, const char *url, csvjet_error *error)
{
    /* A later value overrides the URL's. */
    const char *const keywords[] = {"fallback_application_name", "dbname", "client_encoding", NULL};
    const char *const values[] = {"csvjet", url, "UTF8", NULL};
    PGconn *connection = session->connection = csvjet_pq.connectStartParams(keywords, values, true);
    if (!connection)
        return fail_memory(error);
    csvjet_pq.setNoticeReceiver(connection, ignore_notice, NULL);
    uint64_t deadline;
    TRY(find_deadline(session, &deadline, error));

    PostgresPollingStatusType next = csvjet_pq.status(connection) == CONNECTION_BAD
                                         ? PGRES_POLLING_FAILED
                                         : PGRES_POLLING_WRITING;
    while (next != PGRES_POLLING_OK && next != PGRES_POLLING_FAILED) {
        bool is_ready;
        TRY(wait_briefly(session, next == PGRES_POLLING_READING ? POLLIN : POLLOUT, &is_ready,
                         error));
        if (is_ready)
            next = csvjet_pq.connectPoll(connection);
        else if (csvjet_now() > deadline)
            return fail_session(session, error, CSVJET_ERROR_IO,
                                "the server did not answer within connect_timeout");
    }
    return next == PGRES_POLLING_OK && csvjet_pq.setnonblocking(connection, true) == 0
               ? 0
               : fail_in_libpq(session, error);
}

int csvjet_session_open(struct postgres_session *session, const char *url, csvjet_error *error)
{
    TRY(csvjet_need_libpq(error));
    /* With a scheme in capitals, libpq would take it all for the name of a database. */
    struct text plain = {0};
    csvjet_text_printf(&plain, "postgresql%s", strstr(url, "://"));
    int status = plain.failed ? fail_memory(error) : check_url(session, plain.data, error);
    if (!status)
        status = connect_to(session, plain.data, error);
    csvjet_text_free(&plain);
    return status;
}

/* ---- Statements ---- */

/* Keeps the first result. If the connection breaks after it, that says why. */
static int take_results(struct postgres_session *session, csvjet_error *error)
{
    PGconn *connection = session->connection;
    csvjet_pq.clear(session->result);
    session->result = NULL;
    TRY(flush(session, error));
    while (!session->is_copying) {
        int status = 0;
        while (!status && csvjet_pq.isBusy(connection))
            status = wait_and_read(session, 0, error);
        if (status == CSVJET_ERROR_CANCELLED || (status && !session->result))
            return status;
        PGresult *result = status ? NULL : csvjet_pq.getResult(connection);
        if (!result)
            break;
        session->is_copying = csvjet_pq.resultStatus(result) == PGRES_COPY_IN;
        if (session->result)
            csvjet_pq.clear(result);
        else
            session->result = result;
    }
    if (!session->result)
        return fail_in_libpq(session, error);
    const ExecStatusType outcome = csvjet_pq.resultStatus(session->result);
    return outcome == PGRES_COMMAND_OK || outcome == PGRES_TUPLES_OK || outcome == PGRES_COPY_IN
               ? 0
               : fail_with_result(session, error);
}

int csvjet_session_run(struct postgres_session *session, const char *sql, const char *parameter,
                       csvjet_error *error)
{
    /* Unlike PQsendQuery, this refuses text that holds a second statement. */
    return csvjet_pq.sendQueryParams(session->connection, sql, parameter != NULL, NULL, &parameter,
                                     NULL, NULL, 0)
               ? take_results(session, error)
               : fail_in_libpq(session, error);
}

bool csvjet_session_failed_with(const struct postgres_session *session, const char *state)
{
    const char *own = csvjet_pq.resultErrorField(session->result, PG_DIAG_SQLSTATE);
    return own && strcmp(own, state) == 0;
}

int csvjet_session_quote(const struct postgres_session *session, struct text *out, const char *name,
                         csvjet_error *error)
{
    char *quoted = csvjet_pq.escapeIdentifier(session->connection, name, strlen(name));
    if (!quoted)
        return fail_in_libpq(session, error);
    csvjet_text_add(out, quoted);
    csvjet_pq.freemem(quoted);
    return out->failed ? fail_memory(error) : 0;
}

int csvjet_session_send(struct postgres_session *session, const void *data, size_t size,
                        csvjet_error *error)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = MIN(size - done, MESSAGE_SIZE);
        /* libpq's buffer is empty here, so only a lack of memory could leave no room in it. */
        const int queued =
            csvjet_pq.putCopyData(session->connection, (const char *)data + done, (int)part);
        if (queued != 1)
            return queued ? fail_in_libpq(session, error) : fail_memory(error);
        TRY(flush(session, error));
    }
    return 0;
}

int csvjet_session_end_copy(struct postgres_session *session, bool is_complete, csvjet_error *error)
{
    session->is_copying = false;
    if (csvjet_pq.putCopyEnd(session->connection, is_complete ? NULL : copy_given_up) != 1)
        return fail_in_libpq(session, error);
    csvjet_error own;
    const int status = take_results(session, &own);
    const bool is_expected = !is_complete && status != CSVJET_ERROR_CANCELLED &&
                             csvjet_pq.status(session->connection) == CONNECTION_OK;
    return is_expected ? 0 : status_of_task(status, &own, error);
}

void csvjet_session_close(struct postgres_session *session)
{
    PGconn *connection = session->connection;
    if (!connection)
        return;
    /* A server that waits for a lock does not see its client go, and holds up those behind it. */
    if (session->left_server_busy && csvjet_pq.status(connection) == CONNECTION_OK) {
        char reason[REASON_SIZE];
        PGcancel *request = csvjet_pq.getCancel(connection);
        csvjet_pq.cancel(request, reason, sizeof reason);
        csvjet_pq.freeCancel(request);
    }
    if (session->is_copying) /* so that the server's log has the cause */
        csvjet_pq.putCopyEnd(connection, copy_given_up);
    csvjet_pq.clear(session->result);
    csvjet_pq.finish(connection);
}
