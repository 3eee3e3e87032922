/* Turns a subcommand's arguments into a request. */
#ifndef CSVJET_CLI_ARGUMENTS_H
#define CSVJET_CLI_ARGUMENTS_H

#include "cli/command.h"

/* NULL if `command` does not take the flag. */
const struct flag *command_flag(const struct command *command, enum flag_id id);

/* `arguments` ends with NULL. Reports what is wrong; call request_free in either case. */
enum status request_parse(struct request *request, const struct command *command, char **arguments);

void request_free(struct request *request);

#endif
