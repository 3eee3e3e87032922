/* What detection and inference chose, as a job file. */
#include <inttypes.h>
#include <string.h>

#include "api/reader.h"
#include "options/type_names.h"
#include "query/sql/tokens.h"

static void add_marker(struct text *out, uint32_t byte)
{
    if (byte == NO_BYTE)
        csvjet_text_add(out, "none");
    else
        csvjet_encode_value(out, &(uint8_t){(uint8_t)byte}, 1, false);
}

/* Appends what one input has for a key that detection fills in. False for any other key. */
static bool add_detected(struct text *out, enum key key, const struct input *input)
{
    const struct dialect *dialect = &input->dialect;
    if (key == KEY_DELIMITER && dialect->spacing == WHITESPACE)
        csvjet_text_add(out, WHITESPACE_NAME);
    else if (key == KEY_DELIMITER)
        csvjet_encode_value(out, dialect->delimiter, dialect->delimiter_size, false);
    else if (key == KEY_ESCAPE && dialect->escapes_in_quotes)
        csvjet_text_add(out, IN_QUOTES_NAME);
    else if (key == KEY_SKIP_SPACES || key == KEY_ROW_NAMES)
        csvjet_text_add(out, (key == KEY_ROW_NAMES ? input->layout.has_row_names
                                                   : dialect->spacing == SPACES_SKIPPED)
                                 ? "true"
                                 : "");
    else if (key == KEY_HEADER)
        csvjet_text_add(out, input->layout.has_header ? "true" : "false");
    else if (key == KEY_QUOTE || key == KEY_ESCAPE)
        add_marker(out, key == KEY_QUOTE ? dialect->quote : dialect->escape);
    else if (key == KEY_COMMENT && dialect->comment_size)
        csvjet_encode_value(out, dialect->comment, dialect->comment_size, false);
    else if (key == KEY_COMMENT)
        add_marker(out, NO_BYTE);
    else if (key == KEY_SKIP_ROWS)
        csvjet_text_printf(out, "%" PRIu64, input->skipped_lines);
    else if (key == KEY_ENCODING)
        csvjet_encode_value(out, input->source.encoding, strlen(input->source.encoding), false);
    else
        return false;
    return true;
}

static void add_types(struct text *out, const struct schema *schema, bool is_exact)
{
    for (size_t i = 0; i < schema->names.count; i++) {
        char type[TYPE_TEXT_BYTES];
        if (schema->columns[i].is_filename)
            continue;
        csvjet_text_add(out, out->size ? ", " : "");
        csvjet_encode_value(out, schema->names.items[i], strlen(schema->names.items[i]), true);
        const struct schema_column *column = &schema->columns[i];
        csvjet_text_printf(
            out, "=%s",
            csvjet_type_name(type, is_exact ? csvjet_type_for_exact_job(column) : column->type));
    }
}

static void add_list(struct text *out, const struct list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct list_item *item = &list->items[i];
        csvjet_text_add(out, i ? ", " : "");
        csvjet_encode_value(out, item->name, strlen(item->name), true);
        csvjet_text_add(out, item->value ? "=" : "");
        if (item->value)
            csvjet_encode_value(out, item->value, strlen(item->value), true);
    }
}

static bool is_sql(enum key key)
{
    const char *kind = csvjet_key_info(key)->value;
    return kind && strcmp(kind, "SQL") == 0;
}

/* SQL has no escapes. It fits one line once its comments and line ends have become spaces. */
static void add_sql(struct text *out, const char *sql)
{
    for (struct token token; (token = csvjet_next_token(sql)).kind != TOKEN_END; sql = token.end) {
        csvjet_text_add(out, out->size && token.start != sql ? " " : "");
        csvjet_text_append(out, token.start, (size_t)(token.end - token.start));
    }
}

/* Spells the user's own value again, so that it is one printable line. */
static void add_given(struct text *out, enum key key, const char *given)
{
    if (key == KEY_COLUMNS || key == KEY_NAMES || (key >= KEY_NULL_VALUES && key <= KEY_DEFAULTS)) {
        struct list list = {0};
        out->failed |=
            csvjet_list_parse(&list, key == KEY_DEFAULTS ? LIST_OF_VALUES : LIST_OF_NAMES, "",
                              given, NULL) != 0;
        add_list(out, &list);
        csvjet_list_free(&list);
    } else if (is_sql(key)) {
        add_sql(out, given);
    } else if (key == KEY_GRAMMAR && !strpbrk(given, "\r\n")) {
        csvjet_text_add(out, given); /* a path has no escapes */
    } else {
        struct text value = {0};
        csvjet_decode_value(&value, given, true);
        csvjet_encode_value(out, value.data, value.size, false);
        out->failed |= value.failed;
        csvjet_text_free(&value);
    }
}

/* False if the key has no place in the job, or if the inputs differ in it. */
static bool add_value(struct text *out, enum key key, const csvjet_reader *reader)
{
    const struct load *load = &reader->load;
    const struct settings *settings = &load->settings;
    /* Under a grammar or a database's dialect, none of these was detected. */
    const bool is_implied = (load->inputs->automaton || settings->dialect.database) &&
                            key >= KEY_DELIMITER && key <= KEY_SKIP_SPACES;
    if (!is_implied && add_detected(out, key, load->inputs)) {
        struct text other = {0};
        bool agree = true;
        for (size_t i = 1; agree && i < load->input_count; i++) {
            other.size = 0;
            add_detected(&other, key, &load->inputs[i]);
            agree = strcmp(text_string(out), text_string(&other)) == 0;
        }
        csvjet_text_free(&other);
        return agree && out->size;
    }
    /* Where the results go, and how the machine is used, are no part of the table. */
    bool is_left_out = key <= KEY_IF_EXISTS || key == KEY_INFER_ROWS || key == KEY_REJECTS ||
                       (key >= KEY_BACKEND && key != KEY_MAX_RECORD_SIZE);
    const bool is_exact =
        settings->given[KEY_EXACT] ? settings->exact : csvjet_schema_has_inferred(&load->schema);
    if (key == KEY_TYPES)
        add_types(out, &load->schema, is_exact);
    else if (key == KEY_EXACT && is_exact)
        csvjet_text_add(out, "true");
    else if (settings->given[key] && !is_left_out)
        add_given(out, key, settings->given[key]);
    else
        return false;
    return true;
}

/* To declare these would end the checks that every record must pass while they are guesses. So the
 * job only shows them, and they are detected again. */
static bool stays_a_guess(const struct load *load, enum key key)
{
    const struct input *input = load->inputs;
    const bool has_comments = input->guesses.kinds & GUESSED_COMMENT;
    return !load->settings.given[key] &&
           (key == KEY_QUOTE ? input->dialect.quote == '"'
                             : has_comments && (key == KEY_COMMENT || key == KEY_SKIP_ROWS));
}

int csvjet_describe_job(const csvjet_reader *reader, struct text *job, csvjet_error *error)
{
    struct text value = {0};
    int status = 0;
    for (enum key key = 0; !status && key < KEY_COUNT; key++) {
        const char *name = csvjet_key_info(key)->key;
        value.size = 0;
        csvjet_text_add(&value, "");
        if (!add_value(&value, key, reader))
            continue;
        if (strpbrk(text_string(&value), "\r\n"))
            status = fail_usage(error, "%s: a job file cannot hold a line end in quotes", name);
        else
            csvjet_text_printf(job, "%s%s = %s\n", stays_a_guess(&reader->load, key) ? "# " : "",
                               name, text_string(&value));
    }
    if (!status && (value.failed || job->failed))
        status = fail_memory(error);
    csvjet_text_free(&value);
    return status;
}
