#include "detect/detect.h"

#include <string.h>

#include "detect/dialect.h"
#include "detect/header.h"
#include "options/grammar_file.h"
#include "plan/automaton.h"
#include "plan/faults.h"
#include "sources/encoding.h"

/* Lets the first non-ASCII bytes in the prefix settle an open encoding. True if it must be reread.
 */
static bool settle_encoding(struct input *input, const struct prefix *prefix)
{
    struct cursor text = prefix_text(prefix);
    const char *found = input->source.encoding
                            ? NULL
                            : csvjet_encoding_of_text(text.at, cursor_size(text), !prefix->ended);
    if (!found)
        return false;
    csvjet_source_set_encoding(&input->source, found);
    if (strcmp(found, UTF8) == 0)
        return false;
    csvjet_notice(&input->notices, (struct place){.file = input->source.name}, WINDOWS_1252_NOTICE);
    return true;
}

static int read_from_top(struct input *input, struct prefix *prefix,
                         const struct settings *settings, csvjet_error *error)
{
    static const uint8_t byte_order_mark[] = {0xef, 0xbb, 0xbf};
    TRY(csvjet_prefix_open(prefix, &input->source, error));
    TRY(csvjet_prefix_read_sample(prefix, error));
    if (settle_encoding(input, prefix))
        return read_from_top(input, prefix, settings, error);
    struct cursor text = prefix_text(prefix);
    if (starts_with(text, byte_order_mark, sizeof byte_order_mark))
        csvjet_prefix_consume(prefix, text.at + sizeof byte_order_mark);
    TRY(csvjet_prefix_skip_lines(prefix, settings->skip_rows, error));
    TRY(csvjet_prefix_read_sample(prefix, error));
    return settle_encoding(input, prefix) ? read_from_top(input, prefix, settings, error) : 0;
}

/* UTF-16 without a mark is valid UTF-8, in which every other byte is zero. */
static void check_for_wide_text(struct input *input, struct cursor text)
{
    size_t size = MIN(cursor_size(text), 256), zeros = 0;
    for (size_t i = 0; i < size; i++)
        zeros += !text.at[i];
    if (zeros * 3 > size)
        csvjet_notice(&input->notices, (struct place){.file = input->source.name},
                      "the text is full of NUL bytes; if it is UTF-16, set encoding=utf-16le");
}

static void take_automaton(struct input *input, const struct grammar *automaton)
{
    input->automaton = automaton;
    input->dialect = automaton->dialect;
    /* A chunk that is transcoded after it was cut has more bytes, and might end within a record. */
    if (automaton->dialect.spans_lines && !input->source.encoding)
        csvjet_source_set_encoding(&input->source, UTF8);
}

int csvjet_detect_input(struct input *input, struct prefix *prefix, const struct settings *settings,
                        bool keep_open, csvjet_error *error)
{
    struct source *source = &input->source;
    TRY(csvjet_source_open(source, keep_open, error));
    TRY(csvjet_source_identify(source, settings->encoding.data, error));
    TRY(read_from_top(input, prefix, settings, error));
    struct place file = {.file = source->name};
    if (source->ignored_mark)
        csvjet_notice(&input->notices, file, "the byte-order mark says %s, but encoding says %s",
                      source->ignored_mark, source->encoding);
    if (!cursor_size(prefix_text(prefix)) && (settings->skip_rows || settings->skip_footer))
        csvjet_notice(&input->notices, file, "nothing is left after skip-rows and skip-footer");
    if (!source->encoding && prefix->ended)
        source->encoding = UTF8;
    if (!settings->given[KEY_ENCODING])
        check_for_wide_text(input, prefix_text(prefix));
    if (settings->grammar_file)
        take_automaton(input, &settings->grammar_file->automaton);
    else
        TRY(csvjet_detect_dialect(input, prefix, settings, error));
    input->skipped_lines = prefix->line - 1;
    TRY(csvjet_read_header(input, prefix, settings, error));
    if (!input->names.count && !prefix->ended)
        return fail_in(error, CSVJET_ERROR_DATA, source->name,
                       "it starts with more than max-record-size of blank lines and comments");
    /* A table with no columns has only those left, and no device can parse for it. */
    if (!input->names.count)
        csvjet_prefix_consume(prefix, prefix_text(prefix).end);
    input->data_start = prefix->position;
    input->data_line = prefix->line;
    input->text_size = source->is_direct ? source->size
                       : prefix->ended   ? prefix->position + cursor_size(prefix_text(prefix))
                                         : UINT64_MAX;
    return 0;
}

int csvjet_position_after_records(struct input *input, const struct settings *settings,
                                  uint64_t count, uint64_t *position, csvjet_error *error)
{
    struct grammar grammar = {0};
    struct prefix prefix = {0};
    struct record record = {.field_count = 1};
    csvjet_input_grammar(&grammar, input);
    int status = csvjet_prefix_open(&prefix, &input->source, error);
    while (!status && prefix.position < input->data_start && !prefix.ended) {
        status = csvjet_prefix_read_more(&prefix, error);
        struct cursor text = prefix_text(&prefix);
        csvjet_prefix_consume(
            &prefix, text.at + MIN(cursor_size(text), input->data_start - prefix.position));
    }
    for (const uint8_t *after; !status && count && record.field_count; count--) {
        status = csvjet_prefix_peek_record(&prefix, &grammar, input->names.count > 1,
                                           settings->max_record_size, &record, &after, error);
        if (!status)
            csvjet_prefix_consume(&prefix, after);
    }
    *position = prefix.position;
    csvjet_record_free(&record);
    csvjet_prefix_close(&prefix);
    return status;
}
