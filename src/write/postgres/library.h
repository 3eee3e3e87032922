/* libpq, which is opened on first use. */
#ifndef CSVJET_WRITE_POSTGRES_LIBRARY_H
#define CSVJET_WRITE_POSTGRES_LIBRARY_H

#include "config.h"

#ifdef HAVE_LIBPQ_FE_H
#include <libpq-fe.h>
#else
#include <postgresql/libpq-fe.h>
#endif

#include "base/error.h"

/* clang-format off */
#define LIBPQ_FUNCTIONS(X) \
    X(cancel) \
    X(clear) \
    X(cmdTuples) \
    X(connectPoll) \
    X(connectStartParams) \
    X(conninfo) \
    X(conninfoFree) \
    X(conninfoParse) \
    X(consumeInput) \
    X(errorMessage) \
    X(escapeIdentifier) \
    X(finish) \
    X(flush) \
    X(freeCancel) \
    X(freemem) \
    X(getCancel) \
    X(getResult) \
    X(getvalue) \
    X(isBusy) \
    X(ntuples) \
    X(putCopyData) \
    X(putCopyEnd) \
    X(resultErrorField) \
    X(resultErrorMessage) \
    X(resultStatus) \
    X(sendQueryParams) \
    X(setNoticeReceiver) \
    X(setnonblocking) \
    X(socket) \
    X(status)
/* clang-format on */

/* Each has the library's name without its "PQ". */
extern struct libpq {
#define DECLARE(name) __typeof__(PQ##name) *(name);
    LIBPQ_FUNCTIONS(DECLARE)
#undef DECLARE
} csvjet_pq;

/* Fills in `csvjet_pq`. For any thread. */
int csvjet_need_libpq(csvjet_error *error);

#endif
