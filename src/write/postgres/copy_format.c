/* The binary format of PostgreSQL's COPY. A row is a count of fields, and then each field after its
 * size, which is -1 for a null. Every number has its highest byte first. */
#include <stdio.h>

#include "write/format.h"
#include "write/postgres/database.h"
#include "write/postgres/fields.h"

enum {
    COUNT_BYTES = 2,
    SIZE_BYTES = 4
};

static size_t most_bytes(const struct write_table *table, const struct postgres_field *fields,
                         const struct write_cells *cells, size_t rows)
{
    size_t size = rows * (COUNT_BYTES + table->column_count * SIZE_BYTES);
    for (size_t i = 0; i < table->column_count; i++) {
        size += (rows - cells[i].null_count) * fields[i].size_max;
        if (column_has_lengths(&table->columns[i]) && !cells[i].is_all_null)
            size += cell_offset(&cells[i], rows) - cell_offset(&cells[i], 0);
    }
    return size;
}

static void encode(const struct write_job *job, struct write_encoder *encoder,
                   struct write_piece *piece)
{
    const struct postgres_field *fields = csvjet_database_fields(job->output->database);
    const struct write_cells *cells = encoder->cells;
    const size_t count = job->table.column_count, rows = piece->rows;
    postgres_put_fn **ways =
        (postgres_put_fn **)csvjet_bytes_reserve(&encoder->scratch[0], count * sizeof *ways);
    uint8_t *out =
        csvjet_bytes_reserve(&piece->bytes, most_bytes(&job->table, fields, cells, rows));
    piece->bytes.failed |= !ways;
    if (!out || !ways)
        return;
    for (size_t i = 0; i < count; i++)
        ways[i] = csvjet_postgres_put_for(&fields[i], &cells[i], rows);
    for (size_t row = 0; row < rows; row++) {
        out = put_big_endian(out, count, COUNT_BYTES);
        for (size_t i = 0; i < count; i++) {
            uint8_t *value = out + SIZE_BYTES;
            if (cell_is_null(&cells[i], row)) {
                store32(out, UINT32_MAX);
                out = value;
                continue;
            }
            const char *reason;
            uint8_t *end = ways[i](value, &fields[i], &cells[i], row, &reason);
            if (!end) {
                encoder->refusal = (struct write_refusal){.is_set = true, .row = row, .column = i};
                snprintf(encoder->refusal.reason, sizeof encoder->refusal.reason, "%s %s",
                         fields[i].to.name, reason);
                return;
            }
            store32(out, __builtin_bswap32((uint32_t)(end - value)));
            out = end;
        }
    }
    buffer_advance(&piece->bytes, out);
}

static void begin(struct write_job *job, struct write_file *file)
{
    /* The signature, and then zeros for the flags and for the size of further headers. */
    static const char header[19] = "PGCOPY\n\377\r\n";
    csvjet_output_put(job->output, file, header, sizeof header);
}

static void commit(struct write_job *job, struct write_file *file, struct write_piece *piece)
{
    csvjet_output_give(job->output, file, &piece->bytes);
}

static void end(struct write_job *job, struct write_file *file)
{
    csvjet_output_put(job->output, file, "\377\377", COUNT_BYTES);
}

const struct write_format csvjet_postgres_format = {
    .name = "PostgreSQL",
    .family = FAMILY_POSTGRES,
    .encode = encode,
    .begin = begin,
    .commit = commit,
    .end = end,
};
