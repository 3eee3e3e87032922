/* A subcommand, and what the command line asks of it. */
#ifndef CSVJET_CLI_COMMAND_H
#define CSVJET_CLI_COMMAND_H

#include <stdbool.h>

#include "csvjet.h"

enum status {
    STATUS_OK = 0,
    STATUS_FAILED = 1, /* bad data or I/O */
    STATUS_USAGE = 2
};

/* The options that belong to the command line; all others are the library's keys. */
enum flag_id {
    FLAG_ROWS,
    FLAG_JSON,
    FLAG_OUTPUT,
    FLAG_TABLE,
    FLAG_FILE,
    FLAG_LISTEN,
    FLAG_PROVIDER,
    FLAG_MAX_CONNECTIONS,
    FLAG_JOB,
    FLAG_HELP,
    FLAG_COUNT
};

struct flag {
    const char *short_form; /* either form may be NULL */
    const char *long_form;
    const char *value; /* a placeholder; NULL if it takes none */
    const char *help;
};

struct request {
    csvjet_options *options;
    const char **inputs;
    size_t input_count;
    const char **tables; /* each NAME=INPUT */
    size_t table_count;
    const char *output;                  /* from -o, or NULL */
    const char *flag_values[FLAG_COUNT]; /* the last given for each, or NULL; "" for a switch */
    bool wants_help;
};

struct command {
    const char *name;
    const char *summary;
    const char *description;
    const char *example; /* arguments */
    unsigned flags;      /* 1 << flag_id for each that it takes, apart from --job and --help */
    bool reads_input;    /* it takes files, --job and the library's keys */
    const char *operand; /* a placeholder for its one argument, if that is not a file to read */
    enum status (*run)(struct request *request);
};

extern const struct command command_head, command_schema, command_check, command_profile,
    command_convert, command_query, command_devices, command_serve;

#endif
