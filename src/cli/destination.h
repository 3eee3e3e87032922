/* Where `convert` writes, and in which format. */
#ifndef CSVJET_CLI_DESTINATION_H
#define CSVJET_CLI_DESTINATION_H

#include "cli/command.h"
#include "sinks/sink.h"

struct destination {
    const char *path; /* NULL for standard output */
    const struct sink_format *format;
};

/* Refuses, with a message, an unknown format or a file that the load itself uses. */
enum status destination_choose(struct destination *destination, const struct request *request);

#endif
