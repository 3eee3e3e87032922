#include "detect/detect.h"

#include <string.h>

#include "detect/dialect.h"
#include "detect/dump.h"
#include "detect/header.h"
#include "options/grammar_file.h"
#include "schema/automaton.h"
#include "schema/faults.h"
#include "source/encoding.h"

static int read_from_top(struct input *input, struct prefix *prefix,
                         const struct settings *settings, csvjet_error *error)
{
    static const uint8_t byte_order_mark[] = {0xef, 0xbb, 0xbf};
    TRY(csvjet_prefix_open(prefix, &input->source, error));
    TRY(csvjet_prefix_read_more(prefix, error));
    struct cursor text = prefix_text(prefix);
    const char *wide = csvjet_encoding_of_zeros(text.at, cursor_size(text));
    if (wide && !settings->given[KEY_ENCODING])
        return fail_at(error, CSVJET_ERROR_DATA, ((struct place){input->source.name, 1, NULL}),
                       "the text is full of zero bytes, as UTF-16 and UTF-32 are, but has no "
                       "byte-order mark; set encoding=%s, or utf-8 if they are data",
                       wide);
    if (starts_with(text, byte_order_mark, sizeof byte_order_mark))
        csvjet_prefix_consume(prefix, text.at + sizeof byte_order_mark);
    TRY(csvjet_prefix_skip_lines(prefix, settings->skip_rows, error));
    return prefix->ended || cursor_size(prefix_text(prefix)) >= dialect_bytes(prefix)
               ? 0
               : csvjet_prefix_read_more(prefix, error);
}

static void take_automaton(struct input *input, const struct grammar *automaton)
{
    input->automaton = automaton;
    input->dialect = automaton->dialect;
}

int csvjet_detect_input(struct input *input, struct prefix *prefix, const struct settings *settings,
                        bool keep_open, csvjet_error *error)
{
    struct source *source = &input->source;
    if (!source->encoding) {
        TRY(csvjet_source_open(source, keep_open, error));
        TRY(csvjet_source_identify(source, settings->encoding.data, error));
    }
    csvjet_names_free(&input->names);
    csvjet_names_free(&input->notices.lines);
    input->guesses = (struct guesses){0};
    input->layout = (struct header_layout){.has_header = settings->header};
    input->facts = (struct sample_facts){.is_mostly_sound = true};
    TRY(read_from_top(input, prefix, settings, error));
    struct place file = {.file = source->name};
    if (source->ignored_mark)
        csvjet_notice(&input->notices, file,
                      "read as %s, which encoding names, though its byte-order mark is that of %s",
                      source->encoding, source->ignored_mark);
    if (!cursor_size(prefix_text(prefix)) && (settings->skip_rows || settings->skip_footer))
        csvjet_notice(&input->notices, file, "nothing is left after skip-rows and skip-footer");
    input->skipped_lines = prefix->line - 1;
    if (settings->grammar_file) {
        take_automaton(input, &settings->grammar_file->automaton);
    } else if (settings->dialect.database) {
        TRY(csvjet_adopt_dump(input, prefix, settings, error));
    } else {
        TRY(csvjet_detect_dialect(input, prefix, settings, error));
        csvjet_suspect_dump(input, prefix, settings);
    }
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

static bool is_laid_out_like(const struct input *input, const struct input *model)
{
    if (input->data_start != model->data_start || input->names.count != model->names.count ||
        input->notices.lines.count || input->trailing_delimiter != model->trailing_delimiter ||
        memcmp(&input->dialect, &model->dialect, sizeof model->dialect) != 0 ||
        memcmp(&input->layout, &model->layout, sizeof model->layout) != 0 ||
        input->guesses.kinds != model->guesses.kinds || !input->facts.has_sound_rows)
        return false;
    for (size_t i = 0; i < model->names.count; i++)
        if (strcmp(input->names.items[i], model->names.items[i]) != 0)
            return false;
    return true;
}

bool csvjet_detect_like(struct input *input, const struct input *model,
                        const struct settings *settings)
{
    if (!model->layout.has_header || model->skipped_lines || input->witnesses.size ||
        input->source.is_pipe)
        return false;
    struct prefix prefix = {.is_brief = true};
    csvjet_error ignored; /* the full detection meets it again */
    const int status = csvjet_detect_input(input, &prefix, settings, true, &ignored);
    csvjet_prefix_close(&prefix);
    return !status && is_laid_out_like(input, model);
}

int csvjet_position_after_records(struct input *input, const struct settings *settings,
                                  uint64_t count, uint64_t *position, csvjet_error *error)
{
    struct grammar grammar = {0};
    struct prefix prefix = {0};
    struct record record = {.field_count = 1};
    csvjet_input_grammar(&grammar, input);
    int status = csvjet_prefix_open_at(&prefix, &input->source, input->data_start, error);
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
