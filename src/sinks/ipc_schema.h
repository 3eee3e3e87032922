/* The Schema table of Arrow's IPC metadata, which opens a stream and closes a file. */
#ifndef CSVJET_SINKS_IPC_SCHEMA_H
#define CSVJET_SINKS_IPC_SCHEMA_H

#include "sinks/column.h"
#include "sinks/flatbuffer.h"

void ipc_add_schema(struct flatbuffer *builder, size_t link, const struct column *columns,
                    size_t column_count);

/* Starts `builder` afresh with the Message that holds that table. */
void ipc_build_schema_message(struct flatbuffer *builder, const struct column *columns,
                              size_t column_count);

#endif
