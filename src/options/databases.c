#include "options/databases.h"

#include "values/cell.h"

static void imply_bool_word(struct settings *settings, bool truth, uint8_t letter)
{
    struct rules *rules = &settings->rules;
    uint64_t known;
    if (!settings->given[truth ? KEY_TRUE_VALUES : KEY_FALSE_VALUES] &&
        rules->bool_word_count < MOST_BOOL_WORDS &&
        read_bool(rules, (struct cursor){&letter, &letter + 1}, &known) == NOT_BOOL)
        rules->bool_words[rules->bool_word_count++] =
            (struct bool_word){.text = {letter}, .size = 1, .truth = truth};
}

static void imply_values(struct settings *settings, enum database_kind database)
{
    struct rules *rules = &settings->rules;
    rules->database = (uint8_t)database;
    if (!settings->given[KEY_NULL_VALUES]) {
        /* The one token is the empty text in CSV, and otherwise \N. */
        const uint8_t size = database == POSTGRES_CSV_DUMP ? 0 : 2;
        rules->tokens[0] = size;
        rules->tokens[1] = '\\';
        rules->tokens[2] = 'N';
        rules->token_bytes = 1U + size;
        rules->token_sizes = (uint64_t)1 << size;
    }
    rules->padding_makes_text |= !settings->given[KEY_PADDED_VALUES];
    imply_bool_word(settings, true, database == MYSQL_DUMP ? '1' : 't');
    imply_bool_word(settings, false, database == MYSQL_DUMP ? '0' : 'f');
    /* MySQL's booleans are small integers, and nothing in a dump tells them from others. */
    rules->needs_bool_declared = database == MYSQL_DUMP && !settings->given[KEY_TRUE_VALUES] &&
                                 !settings->given[KEY_FALSE_VALUES];
}

int csvjet_follow_database(struct settings *settings, csvjet_error *error)
{
    struct dialect *dialect = &settings->dialect;
    char *const *given = settings->given;
    const bool is_csv = dialect->database == POSTGRES_CSV_DUMP;
    imply_values(settings, dialect->database);
    if (!given[KEY_HEADER])
        settings->header = given[KEY_HEADER_ROWS] || settings->row_names;
    if (!given[KEY_DELIMITER])
        dialect->delimiter[dialect->delimiter_size++] = is_csv ? ',' : '\t';
    if (is_csv) {
        /* COPY's ESCAPE works only in quotes, on a quote and on itself. */
        dialect->escapes_in_quotes = dialect->escape != NO_BYTE;
        return 0;
    }
    if (!given[KEY_QUOTE])
        dialect->quote = NO_BYTE;
    if (!given[KEY_ESCAPE])
        dialect->escape = '\\';
    if (dialect->escapes_in_quotes || (dialect->escape != '\\' && dialect->escape != NO_BYTE))
        return fail_usage(error, "with dialect=%s, escape must be \\ or none", given[KEY_DIALECT]);
    /* A device finds a field's opening quote after it has turned escapes into control bytes. */
    if (dialect->quote < ' ' || dialect->quote == '\\')
        return fail_usage(error, "with dialect=%s, quote cannot be \\ or a control character",
                          given[KEY_DIALECT]);
    return 0;
}
