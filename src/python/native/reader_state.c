/* What the package needs of a reader's insides, mostly for the types of a lazy frame. */
#include "api/reader.h"
#include "python/native/native.h"

void csvjet_python_set_sample(csvjet_reader *reader, uint64_t bytes)
{
    reader->sample_bytes = bytes;
}

int csvjet_python_was_revised(const csvjet_reader *reader)
{
    return reader->revisions != 0;
}

int csvjet_python_refuses_header_copies(const csvjet_reader *reader)
{
    for (size_t i = 0; i < reader->load.input_count; i++)
        if (reader->load.inputs[i].guesses.header_size)
            return true;
    return false;
}

void csvjet_python_mark_types_inferred(csvjet_reader *reader)
{
    reader->load.settings.has_inferred_types = true;
}

uint64_t csvjet_python_stored_bytes(const csvjet_reader *reader)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < reader->load.input_count; i++) {
        const struct source *source = &reader->load.inputs[i].source;
        if (source->is_pipe && !source->pipe_ended)
            return UINT64_MAX;
        bytes += source->is_pipe ? source->tape.size : source->raw_size;
    }
    return bytes;
}

int csvjet_python_is_undecided(const csvjet_reader *reader, size_t index)
{
    const struct schema_column *column = &reader->load.schema.columns[index];
    return !reader->has_all_evidence && column->typing != DECLARED &&
           column->type.id == TYPE_STRING && (column->evidence & ALL_FAMILIES) != ALL_FAMILIES;
}

int csvjet_python_may_hide_columns(const csvjet_reader *reader, size_t index)
{
    const struct load *load = &reader->load;
    for (size_t i = 0; load->schema.columns[index].key && i < load->input_count; i++)
        if (load->inputs[i].names.count + load->keys.names.count != load->schema.fields.count)
            return true;
    return false;
}

int csvjet_python_has_batch_waiting(const csvjet_reader *reader)
{
    const uint64_t rows = reader->load.settings.batch_rows;
    return rows && reader->cutter.rows >= rows;
}
