/* Help text, made from the tables of commands, flags, library keys and output formats. */
#ifndef CSVJET_CLI_HELP_H
#define CSVJET_CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

/* `commands` ends with NULL. */
void help_overview(FILE *stream, const struct command *const *commands);

void help_command(FILE *stream, const struct command *command);

#endif
