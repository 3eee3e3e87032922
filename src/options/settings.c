#include "options/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/threads.h"
#include "options/databases.h"
#include "options/grammar_file.h"
#include "options/time_format.h"
#include "options/type_names.h"
#include "values/cell.h"
#include "values/powers.h"

static const char default_null_values[] = "NA,N/A,n/a,NULL,null,#N/A,\\N";

/* One key's value on its way into the settings. */
struct value {
    const csvjet_option_info *info;
    const char *raw;
    struct text decoded;
    csvjet_error *error;
};

static int expected(const struct value *value, const char *what)
{
    return fail_usage(value->error, "%s: expected %s, not \"%s\"", value->info->key, what,
                      value->raw);
}

static int parse_bool(const struct value *value, bool *out)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(value->raw, words[i]) == 0) {
            *out = i % 2;
            return 0;
        }
    }
    return expected(value, "true or false");
}

static bool read_count(const char *text, bool is_size, uint64_t *out)
{
    static const char units[] = "kmg";
    char *end;
    errno = 0;
    *out = strtoull(text, &end, 10);
    const char *unit = is_size && *end ? strchr(units, *end | 0x20) : NULL;
    if (unit && *out >> 32 == 0) {
        *out <<= 10 * (unit - units + 1);
        end++;
    }
    return is_digit((uint8_t)*text) && !*end && !errno;
}

static int parse_range(const struct value *value, uint64_t least, uint64_t most, uint64_t *out)
{
    bool is_size = strcmp(value->info->value, "SIZE") == 0;
    if (read_count(value->raw, is_size, out) && *out >= least && *out <= most)
        return 0;
    if (most == INT64_MAX)
        return expected(value, is_size ? "a size, such as 512M"
                               : least ? "a whole number above 0"
                                       : "a whole number");
    return fail_usage(value->error,
                      "%s: expected a %s from %" PRIu64 " to %" PRIu64 "%s, not \"%s\"",
                      value->info->key, is_size ? "size" : "number", least,
                      is_size ? most >> 20 : most, is_size ? "M" : "", value->raw);
}

/* The choices are those of the key's placeholder. */
static int parse_choice(const struct value *value, unsigned *out)
{
    const char *choice = value->info->value;
    for (*out = 0; *choice; ++*out) {
        size_t size = strcspn(choice, "|");
        if (size == strlen(value->raw) && strncasecmp(choice, value->raw, size) == 0)
            return 0;
        choice += size + (choice[size] == '|');
    }
    return expected(value, value->info->value);
}

static bool is_none(const struct value *value)
{
    return !value->decoded.size || strcasecmp(value->raw, "none") == 0;
}

static int parse_bytes(const struct value *value, size_t most, uint8_t *out, uint32_t *size)
{
    const struct text *text = &value->decoded;
    if (!text->size || text->size > most || memchr(text->data, '\n', text->size) ||
        memchr(text->data, '\r', text->size))
        return expected(value, most > 1 ? "1 to 8 bytes without a line end" : "one byte or none");
    memcpy(out, text->data, text->size);
    *size = (uint32_t)text->size;
    return 0;
}

static int parse_marker(const struct value *value, uint32_t *out)
{
    uint8_t byte;
    uint32_t size;
    *out = NO_BYTE;
    if (is_none(value))
        return 0;
    TRY(parse_bytes(value, 1, &byte, &size));
    *out = byte;
    return byte < 0x80 ? 0 : expected(value, "an ASCII character");
}

static int parse_digit_mark(const struct value *value, size_t most, uint8_t *out)
{
    const char *text = text_string(&value->decoded);
    uint32_t first = (uint8_t)*text;
    if (!first || value->decoded.size > most || is_digit(first) || (first | 0x20) - 'a' < 26 ||
        first == '+' || first == '-')
        return expected(value, "one punctuation character");
    memcpy(out, text, value->decoded.size);
    return 0;
}

static int parse_format(const struct value *value, uint8_t *out)
{
    static const char *const aliases[] = {"F%Y-%m-%d", "T%H:%M:%S", "R%H:%M", "e%d",
                                          "h%b",       "B%b",       "A%a"};
    char format[2 * FORMAT_BYTES] = "", *end = format;
    for (const char *at = text_string(&value->decoded); *at; at++) {
        if (*at != '%') {
            *end++ = *at;
        } else {
            at += at[1] == '-' ? 2 : 1; /* %-d only drops padding, which is optional here */
            const char directive[] = {'%', *at, '\0'}, *expansion = directive;
            for (size_t i = 0; i < COUNT_OF(aliases); i++)
                if (aliases[i][0] == *at)
                    expansion = aliases[i] + 1;
            if (!*at || !strchr(STRPTIME_DIRECTIVES, expansion[1]))
                return expected(value, "directives from %Y %y %m %d %e %j %b %h %B %a %A %H %I %M "
                                       "%S %f %p %z %F %T %R %%");
            end = stpcpy(end, expansion);
        }
        if (end - format >= FORMAT_BYTES)
            return expected(value, "a shorter format");
    }
    const char *fault = csvjet_time_format_fault(format);
    if (fault)
        return expected(value, fault);
    memcpy(out, format, FORMAT_BYTES);
    return 0;
}

static int parse_list(const struct value *value, enum list_kind kind, struct list *list)
{
    TRY(csvjet_list_parse(list, kind, value->info->key, value->raw, value->error));
    struct type type;
    for (size_t i = 0; kind == LIST_OF_TYPES && i < list->count; i++)
        TRY(csvjet_type_parse(&type, list->items[i].value, value->error));
    return list->count || kind != LIST_OF_NAMES ? 0 : expected(value, "at least one column");
}

static int parse_tokens(const char *text, struct rules *rules, csvjet_error *error)
{
    struct list list = {0};
    int status = csvjet_list_parse(&list, LIST_OF_NAMES, "null-values", text, error);
    rules->token_bytes = 0;
    rules->token_sizes = 0;
    memset(rules->token_starts, 0, sizeof rules->token_starts);
    for (size_t i = 0; !status && i < list.count; i++) {
        size_t size = strlen(list.items[i].name);
        if (size > TOKEN_LONGEST || rules->token_bytes + 1 + size > TOKEN_BYTES) {
            status = fail_usage(error, "null-values: a token may have %d bytes, and the list %d",
                                TOKEN_LONGEST, TOKEN_BYTES - 1);
            break;
        }
        rules->tokens[rules->token_bytes++] = (uint8_t)size;
        memcpy(rules->tokens + rules->token_bytes, list.items[i].name, size);
        rules->token_bytes += (uint32_t)size;
        rules->token_sizes |= (uint64_t)1 << size;
        rules->token_starts[(uint8_t)*list.items[i].name] |= 1 << size % 8;
    }
    csvjet_list_free(&list);
    return status;
}

static int add_bool_word(const struct value *value, const char *word, bool truth,
                         struct rules *rules)
{
    const size_t size = strlen(word);
    const struct cursor text = {(const uint8_t *)word, (const uint8_t *)word + size};
    uint64_t known;
    if (!size || *word == ' ' || word[size - 1] == ' ')
        return expected(value, "spellings that are not empty and have no spaces around them");
    if (!read_bool(rules, text, &known))
        return known == truth ? 0
                              : fail_usage(value->error, "%s: \"%s\" already means %s",
                                           value->info->key, word, known ? "true" : "false");
    if (size > BOOL_WORD_LONGEST || rules->bool_word_count == MOST_BOOL_WORDS)
        return fail_usage(value->error,
                          "%s: true and false may have %d spellings in all, of up to %d bytes",
                          value->info->key, MOST_BOOL_WORDS, BOOL_WORD_LONGEST);
    struct bool_word *added = &rules->bool_words[rules->bool_word_count++];
    *added = (struct bool_word){.size = (uint8_t)size, .truth = truth};
    memcpy(added->text, text.at, size);
    return 0;
}

static int parse_bool_words(const struct value *value, bool truth, struct rules *rules)
{
    struct list list = {0};
    int status =
        csvjet_list_parse(&list, LIST_OF_NAMES, value->info->key, value->raw, value->error);
    for (size_t i = 0; !status && i < list.count; i++)
        status = add_bool_word(value, list.items[i].name, truth, rules);
    csvjet_list_free(&list);
    return status;
}

static int parse_devices(const struct value *value, uint64_t *devices)
{
    struct list list = {0};
    int status = csvjet_list_parse(&list, LIST_OF_NAMES, "devices", value->raw, value->error);
    for (size_t i = 0; !status && i < list.count; i++) {
        uint64_t number;
        if (read_count(list.items[i].name, false, &number) && number < 64)
            *devices |= (uint64_t)1 << number;
        else
            status = expected(value, "device numbers, as `csvjet devices` lists them");
    }
    csvjet_list_free(&list);
    return status;
}

static int keep_text(const struct value *value, bool decode_escapes, struct text *out)
{
    if (strcmp(value->info->value, "FILE") == 0)
        csvjet_text_add(out, value->raw);
    else
        csvjet_decode_value(out, value->raw, decode_escapes);
    if (out->failed)
        return fail_memory(value->error);
    return *out->data ? 0 : expected(value, "a name");
}

static int parse_value(struct settings *settings, enum key key, const struct value *value)
{
    struct dialect *dialect = &settings->dialect;
    struct rules *rules = &settings->rules;
    bool is_on = false;
    switch (key) {
    case KEY_INPUT:
        return keep_text(value, false, &settings->input);
    case KEY_OUTPUT:
        return keep_text(value, false, &settings->output);
    case KEY_INTO:
        return 0; /* the writer reads its parts */
    case KEY_IF_EXISTS:
        return parse_choice(value, &settings->if_exists);
    case KEY_TO:
    case KEY_OUT_DIALECT:
        return parse_choice(value, &(unsigned){0});
    case KEY_COMPRESSION:
        return 0; /* the writer knows which codecs and levels this build has */
    case KEY_PARTITION_BY:
        return parse_list(value, LIST_OF_NAMES, &settings->partition_by);
    case KEY_OUT_DELIMITER:
        TRY(parse_bytes(value, DELIMITER_LONGEST, (uint8_t[DELIMITER_LONGEST]){0}, &(uint32_t){0}));
        csvjet_decode_value(&settings->out_delimiter, value->raw, true);
        return settings->out_delimiter.failed ? fail_memory(value->error) : 0;
    case KEY_OUT_NULL:
        csvjet_decode_value(&settings->out_null, value->raw, true);
        return settings->out_null.failed ? fail_memory(value->error) : 0;
    case KEY_OUT_HEADER:
        return parse_bool(value, &settings->out_header);
    case KEY_ESCAPE_FORMULAS:
        return parse_bool(value, &settings->escape_formulas);
    case KEY_DIALECT:
        TRY(parse_choice(value, &dialect->database));
        dialect->database += POSTGRES_CSV_DUMP;
        return 0;
    case KEY_DELIMITER:
        if (strcasecmp(value->raw, "tab") == 0)
            return expected(value, "the delimiter itself (a tab is \\t)");
        if (strcasecmp(value->raw, WHITESPACE_NAME) == 0) {
            dialect->spacing = WHITESPACE;
            dialect->delimiter[dialect->delimiter_size++] = ' ';
            return 0;
        }
        return parse_bytes(value, DELIMITER_LONGEST, dialect->delimiter, &dialect->delimiter_size);
    case KEY_QUOTE:
        return parse_marker(value, &dialect->quote);
    case KEY_ESCAPE:
        dialect->escapes_in_quotes = strcasecmp(value->raw, IN_QUOTES_NAME) == 0;
        dialect->escape = '\\';
        return dialect->escapes_in_quotes ? 0 : parse_marker(value, &dialect->escape);
    case KEY_COMMENT:
        return is_none(value) ? 0
                              : parse_bytes(value, DELIMITER_LONGEST, dialect->comment,
                                            &dialect->comment_size);
    case KEY_SKIP_SPACES:
        TRY(parse_bool(value, &is_on));
        dialect->spacing = MAX(dialect->spacing, is_on ? SPACES_SKIPPED : SPACES_KEPT);
        return 0;
    case KEY_ROW_NAMES:
        return parse_bool(value, &settings->row_names);
    case KEY_HEADER:
        return parse_bool(value, &settings->header);
    case KEY_HEADER_ROWS:
        return parse_range(value, 1, 100, &settings->header_rows);
    case KEY_SKIP_ROWS:
        return parse_range(value, 0, INT64_MAX, &settings->skip_rows);
    case KEY_SKIP_FOOTER:
        return parse_range(value, 0, INT64_MAX, &settings->skip_footer);
    case KEY_ENCODING:
        /* After a name, iconv takes //IGNORE and //TRANSLIT, which lose text without an error. */
        if (strstr(value->raw, "//") && strcmp(strstr(value->raw, "//"), "//") != 0)
            return expected(value, "a name with nothing after it");
        return keep_text(value, false, &settings->encoding);
    case KEY_TRIM:
        TRY(parse_bool(value, &is_on));
        rules->trim = is_on;
        return 0;
    case KEY_PADDED_VALUES:
        TRY(parse_bool(value, &is_on));
        rules->padding_makes_text = !is_on;
        return 0;
    case KEY_GRAMMAR:
        return keep_text(value, false, &settings->grammar);
    case KEY_COLUMNS:
        return parse_list(value, LIST_OF_NAMES, &settings->columns);
    case KEY_NAMES:
        return parse_list(value, LIST_OF_NAMES, &settings->names);
    case KEY_TYPES:
        return parse_list(value, LIST_OF_TYPES, &settings->types);
    case KEY_ALL_TEXT:
        return parse_bool(value, &settings->all_text);
    case KEY_EXACT:
        return parse_bool(value, &settings->exact);
    case KEY_INFER_ROWS:
        return strcmp(value->raw, "all") == 0
                   ? 0
                   : parse_range(value, 0, INT64_MAX, &settings->infer_rows);
    case KEY_NULL_VALUES:
        rules->tokens_in_text = true;
        return parse_tokens(value->raw, rules, value->error);
    case KEY_TRUE_VALUES:
    case KEY_FALSE_VALUES:
        return parse_bool_words(value, key == KEY_TRUE_VALUES, rules);
    case KEY_DEFAULTS:
        return parse_list(value, LIST_OF_VALUES, &settings->defaults);
    case KEY_DECIMAL:
        return parse_digit_mark(value, 1, &rules->point);
    case KEY_THOUSANDS:
        rules->thousands_size = is_none(value) ? 0 : (uint8_t)value->decoded.size;
        return is_none(value) ? 0
                              : parse_digit_mark(value, sizeof rules->thousands, rules->thousands);
    case KEY_DATE_FORMAT:
        return parse_format(value, rules->formats[1]);
    case KEY_TIMESTAMP_FORMAT:
        return parse_format(value, rules->formats[0]);
    case KEY_FILENAME_COLUMN:
        return keep_text(value, true, &settings->filename_column);
    case KEY_ON_ERROR:
        return parse_choice(value, &settings->on_error);
    case KEY_REJECTS:
        return keep_text(value, false, &settings->rejects);
    case KEY_MAX_ERRORS:
        return parse_range(value, 0, INT64_MAX, &settings->max_errors);
    case KEY_SQL_INPUTS:
        return parse_bool(value, &settings->sql_inputs);
    case KEY_EXPLAIN:
        return parse_bool(value, &settings->explain);
    case KEY_FUSE:
        return parse_bool(value, &settings->fuse);
    case KEY_SQL:
    case KEY_SELECT:
    case KEY_WHERE:
    case KEY_GROUP_BY:
    case KEY_SORT_BY:
        return 0;
    case KEY_DISTINCT:
        return parse_bool(value, &settings->distinct);
    case KEY_LIMIT:
        return parse_range(value, 0, INT64_MAX, &settings->limit);
    case KEY_BACKEND:
        return parse_choice(value, &settings->backend);
    case KEY_DEVICES:
        return parse_devices(value, &settings->devices);
    case KEY_ISA:
        return parse_choice(value, &settings->isa);
    case KEY_THREADS:
        return parse_range(value, 1, MOST_THREADS, &settings->threads);
    case KEY_BATCH_ROWS:
        return parse_range(value, 1, INT32_MAX, &settings->batch_rows);
    case KEY_CHUNK_SIZE:
        return parse_range(value, 1, LARGEST_CLAIM, &settings->chunk_size);
    case KEY_SPOOL_LIMIT:
        return parse_range(value, 0, INT64_MAX, &settings->spool_limit);
    case KEY_MEMORY_LIMIT:
        return parse_range(value, 1, INT64_MAX, &settings->memory_limit);
    case KEY_MAX_RECORD_SIZE:
        return parse_range(value, 1, LARGEST_RECORD, &settings->max_record_size);
    case KEY_STATS:
        return parse_bool(value, &settings->stats);
    case KEY_TRACE:
        return keep_text(value, false, &settings->trace);
    case KEY_COUNT:
        break;
    }
    return 0;
}

static int apply(struct settings *settings, enum key key, const char *text, csvjet_error *error)
{
    struct value value = {csvjet_key_info(key), text, {0}, error};
    csvjet_decode_value(&value.decoded, text, true);
    settings->given[key] = strdup(text);
    int status = value.decoded.failed || !settings->given[key] ? fail_memory(error)
                                                               : parse_value(settings, key, &value);
    csvjet_text_free(&value.decoded);
    return status;
}

int csvjet_settings_check(enum key key, const char *value, csvjet_error *error)
{
    struct settings settings = {0};
    int status = apply(&settings, key, value, error);
    csvjet_settings_free(&settings);
    return status;
}

static int apply_grammar(struct settings *settings, csvjet_error *error)
{
    TRY(csvjet_grammar_file_read(&settings->grammar_file, settings, error));
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (settings->grammar_file->values[key] && !settings->given[key])
            TRY(apply(settings, key, settings->grammar_file->values[key], error));
    return 0;
}

static int reconcile(struct settings *settings, csvjet_error *error)
{
    struct rules *rules = &settings->rules;
    if (!settings->given[KEY_HEADER])
        settings->header = !settings->given[KEY_NAMES] || settings->given[KEY_HEADER_ROWS];
    if (!settings->given[KEY_OUT_HEADER] && settings->given[KEY_OUT_DIALECT])
        settings->out_header = false;
    if (!settings->given[KEY_DECIMAL])
        rules->point = rules->thousands[0] == '.' ? ',' : '.';
    if (rules->point == rules->thousands[0])
        return fail_usage(error, "decimal and thousands must differ");
    /* Quotes that escape quotes are what doubling means. */
    if (settings->dialect.escape == settings->dialect.quote)
        settings->dialect.escape = NO_BYTE;
    return settings->dialect.database ? csvjet_follow_database(settings, error) : 0;
}

int csvjet_settings_parse(struct settings *settings, const csvjet_options *options,
                          csvjet_error *error)
{
    *settings = (struct settings){
        .dialect = {.quote = '"', .escape = NO_BYTE},
        .out_header = true,
        .sql_inputs = true,
        .fuse = true,
        .header_rows = 1,
        .infer_rows = UNLIMITED,
        .max_errors = UNLIMITED,
        .limit = UNLIMITED,
        .spool_limit = 16ULL << 30,
        .max_record_size = 256 << 20,
        .isa = ISA_BEST,
    };
    csvjet_fill_powers_of_ten(&settings->rules);
    TRY(parse_tokens(default_null_values, &settings->rules, error));
    for (enum key key = 0; options && key < KEY_COUNT; key++)
        if (options->values[key])
            TRY(apply(settings, key, options->values[key], error));
    if (settings->grammar.data)
        TRY(apply_grammar(settings, error));
    return reconcile(settings, error);
}

void csvjet_settings_free(struct settings *settings)
{
    for (enum key key = 0; key < KEY_COUNT; key++)
        free(settings->given[key]);
    csvjet_text_free(&settings->input);
    csvjet_list_free(&settings->columns);
    csvjet_list_free(&settings->names);
    csvjet_list_free(&settings->types);
    csvjet_list_free(&settings->defaults);
    csvjet_text_free(&settings->output);
    csvjet_text_free(&settings->out_delimiter);
    csvjet_text_free(&settings->out_null);
    csvjet_list_free(&settings->partition_by);
    csvjet_text_free(&settings->encoding);
    csvjet_text_free(&settings->grammar);
    csvjet_grammar_file_free(settings->grammar_file);
    csvjet_text_free(&settings->filename_column);
    csvjet_text_free(&settings->rejects);
    csvjet_text_free(&settings->trace);
}
