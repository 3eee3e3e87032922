/* The server's own process, which accepts connections and forks a session for each. */
#ifndef CSVJET_CLI_SERVER_LISTENER_H
#define CSVJET_CLI_SERVER_LISTENER_H

#include "cli/command.h"
#include "cli/server/session.h"

/* Prints its URL once it listens, and then runs until a signal comes. */
enum status listener_run(struct service *service, const struct address *address,
                         unsigned long most_connections);

#endif
