#include "options/grammar_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "options/grammar_rules.h"

enum {
    LARGEST_FILE = 1 << 20
};

/* The keys that say how a format names its columns and spells their values. */
static const enum key format_keys[] = {KEY_NAMES,       KEY_TYPES,       KEY_HEADER,
                                       KEY_NULL_VALUES, KEY_TRIM,        KEY_DECIMAL,
                                       KEY_THOUSANDS,   KEY_DATE_FORMAT, KEY_TIMESTAMP_FORMAT};

/* What the automaton takes the place of. */
static const enum key dialect_keys[] = {KEY_DIALECT, KEY_DELIMITER, KEY_QUOTE,
                                        KEY_ESCAPE,  KEY_COMMENT,   KEY_SKIP_SPACES};

struct file_reader {
    struct grammar_file *file;
    struct rule_book book;
    struct place names_line;
};

static int read_text(struct text *text, const char *name, csvjet_error *error)
{
    const char *builtin = csvjet_builtin_grammar(name);
    if (builtin) {
        csvjet_text_add(text, builtin);
        return text->failed ? fail_memory(error) : 0;
    }
    FILE *file = fopen(name, "re");
    if (!file && errno == ENOENT && !strchr(name, '/'))
        return fail_usage(error, "grammar: expected a file, " BUILTIN_GRAMMARS ", not \"%s\"",
                          name);
    if (!file)
        return fail_errno(error, name, "open", errno);
    char block[4096];
    for (size_t count = sizeof block;
         count == sizeof block && text->size <= LARGEST_FILE && !text->failed;) {
        count = fread(block, 1, sizeof block, file);
        csvjet_text_append(text, block, count);
    }
    int status = ferror(file)   ? fail_errno(error, name, "read", errno)
                 : text->failed ? fail_memory(error)
                 : text->size > LARGEST_FILE
                     ? fail_in(error, CSVJET_ERROR_USAGE, name, "a grammar file may have 1 MiB")
                     : 0;
    fclose(file);
    return status;
}

static int set_prefix(const char *key, const char *value, size_t most, uint8_t *out, uint32_t *size,
                      csvjet_error *error)
{
    struct text bytes = {0};
    csvjet_decode_value(&bytes, value, true);
    int status = bytes.failed ? fail_memory(error) : 0;
    if (!status && (bytes.size - 1 >= most || strcspn(bytes.data, "\r\n") != bytes.size))
        status = fail_usage(error, "%s: expected %s%zu byte%s without a line end, not \"%s\"", key,
                            most > 1 ? "1 to " : "", most, most > 1 ? "s" : "", value);
    if (!status)
        memcpy(out, bytes.data, *size = (uint32_t)bytes.size);
    csvjet_text_free(&bytes);
    return status;
}

static int set_key(struct file_reader *reader, const char *name, const char *value,
                   csvjet_error *error)
{
    struct grammar_file *file = reader->file;
    struct dialect *dialect = &file->automaton.dialect;
    struct custom *custom = &file->automaton.custom;
    if (strcmp(name, "comment") == 0)
        return set_prefix(name, value, 1, dialect->comment, &dialect->comment_size, error);
    if (strcmp(name, "names-line") == 0) {
        reader->names_line = reader->book.place;
        return set_prefix(name, value, NAMES_LINE_LONGEST, custom->names_line,
                          &custom->names_line_size, error);
    }
    for (const enum key *key = format_keys; key < format_keys + COUNT_OF(format_keys); key++) {
        if (strcmp(name, csvjet_key_info(*key)->key) != 0)
            continue;
        TRY(csvjet_settings_check(*key, value, error));
        if (*key == KEY_TYPES) {
            csvjet_list_free(&file->types);
            return csvjet_list_parse(&file->types, LIST_OF_TYPES, name, value, error);
        }
        file->values[*key] = value;
        return 0;
    }
    return fail_usage(
        error,
        "a grammar cannot set \"%s\"; its keys are names, names-line, header, types, comment, "
        "null-values, trim, decimal, thousands, date-format and timestamp-format",
        name);
}

static int read_line(struct file_reader *reader, char *line, csvjet_error *error)
{
    line += strspn(line, " \t");
    for (size_t size = strlen(line); size && strchr(" \t\r", line[size - 1]);)
        line[--size] = '\0';
    char *key_end = line + strspn(line, "abcdefghijklmnopqrstuvwxyz-_"),
         *equals = key_end + strspn(key_end, " \t");
    if (key_end == line || *equals != '=')
        return csvjet_rules_add(&reader->book, line, error);
    *key_end = '\0';
    csvjet_error cause;
    int status = set_key(reader, line, equals + 1 + strspn(equals + 1, " \t"), &cause);
    return status ? fail_at(error, status, reader->book.place, "%s", cause.message) : 0;
}

static int check_names_line(const struct file_reader *reader, csvjet_error *error)
{
    const struct grammar_file *file = reader->file;
    const struct dialect *dialect = &file->automaton.dialect;
    if (!reader->names_line.line)
        return 0;
    if (!dialect->comment_size || dialect->comment[0] != file->automaton.custom.names_line[0])
        return fail_at(error, CSVJET_ERROR_USAGE, reader->names_line,
                       "names-line must start with the comment byte");
    return file->values[KEY_NAMES] || file->values[KEY_HEADER]
               ? fail_at(error, CSVJET_ERROR_USAGE, reader->names_line,
                         "names-line takes the place of names and header")
               : 0;
}

static int read_lines(struct file_reader *reader, csvjet_error *error)
{
    const struct text *text = &reader->file->text;
    char *line = text->data;
    if (text->size && strncmp(line, "\xef\xbb\xbf", 3) == 0)
        line += 3;
    for (size_t size; text->size && line < text->data + text->size; line += size + 1) {
        size = strcspn(line, "\n");
        reader->book.place.line++;
        if (!line[size] && line + size < text->data + text->size)
            return fail_at(error, CSVJET_ERROR_USAGE, reader->book.place,
                           "a NUL byte must be written 0x00");
        line[size] = '\0';
        TRY(read_line(reader, line, error));
    }
    TRY(check_names_line(reader, error));
    return csvjet_rules_check(&reader->book, error);
}

int csvjet_grammar_file_read(struct grammar_file **out, const struct settings *settings,
                             csvjet_error *error)
{
    for (size_t i = 0; i < COUNT_OF(dialect_keys); i++)
        if (settings->given[dialect_keys[i]])
            return fail_usage(error, "%s cannot be set beside grammar, which says where fields end",
                              csvjet_key_info(dialect_keys[i])->key);
    struct grammar_file *file = *out = calloc(1, sizeof *file);
    if (!file)
        return fail_memory(error);
    TRY(read_text(&file->text, settings->grammar.data, error));
    struct file_reader reader = {.file = file, .book.place.file = settings->grammar.data};
    int status = read_lines(&reader, error);
    if (!status)
        csvjet_rules_compile(&reader.book, &file->automaton);
    csvjet_rules_free(&reader.book);
    if (reader.names_line.line)
        file->values[KEY_HEADER] = "false";
    if (settings->given[KEY_NAMES] || settings->header)
        file->automaton.custom.names_line_size = 0;
    return status;
}

void csvjet_grammar_file_free(struct grammar_file *file)
{
    if (!file)
        return;
    csvjet_text_free(&file->text);
    csvjet_list_free(&file->types);
    free(file);
}
