/* What every command that reads does first and last: make a reader of the request's inputs,
 * and tell the user what it noticed. */
#ifndef CSVJET_CLI_LOAD_H
#define CSVJET_CLI_LOAD_H

#include "cli/command.h"

/* Start from all zeros. Library calls leave their failure in `error`, for load_close. */
struct command_load {
    csvjet_reader *reader;
    csvjet_error error;
    size_t notices_said;
};

/* Sets `key` unless the user has. This and the next two return 0 or an enum csvjet_code. */
int load_set_default(struct command_load *load, struct request *request, const char *key,
                     const char *value);

/* Infers from the whole input, a pipe's too, unless the user has bounded that. */
int load_infer_from_everything(struct command_load *load, struct request *request);

int load_open(struct command_load *load, const struct request *request);

/* `path` may be - for standard input. */
int load_add_input(csvjet_reader *reader, const char *path, csvjet_error *error);

/* Says the notices that have not been said yet. */
void load_say_notices(struct command_load *load);

/* Accounts for every row, if on-error allows any to be dropped or changed. */
void load_say_counts(struct command_load *load, const struct request *request);

uint64_t load_count(const struct command_load *load, enum csvjet_counter counter);

/* Says the remaining notices and any error, and returns the exit status. */
enum status load_close(struct command_load *load);

#endif
