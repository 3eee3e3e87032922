#include "cli/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"

static const struct flag flags[FLAG_COUNT] = {
    [FLAG_ROWS] = {"-n", NULL, "N", "Show N rows, not 10; the same as --limit."},
    [FLAG_JSON] = {NULL, "--json", NULL, "Print a JSON array, with an object for each column."},
    [FLAG_OUTPUT] = {"-o", "--output", "OUT", "Write to OUT, not to standard output."},
    [FLAG_TABLE] = {NULL, "--table", "NAME=INPUT",
                    "Name a table. INPUT is a file, folder, pattern, archive or URL, a .job file "
                    "with its options, or - for standard input. Repeat NAME to add more inputs."},
    [FLAG_FILE] = {"-f", "--file", "FILE", "Read the statement from FILE, in place of SQL."},
    [FLAG_LISTEN] = {NULL, "--listen", "HOST:PORT",
                     "Listen there. The default is 127.0.0.1:0, and port 0 is any free one."},
    [FLAG_PROVIDER] = {NULL, "--provider", "NAME",
                       "Use libfabric's verbs, tcp or shm. The default is verbs where both ends "
                       "have it, and otherwise tcp."},
    [FLAG_MAX_CONNECTIONS] = {NULL, "--max-connections", "N",
                              "Serve N connections at once, not 64. A load makes up to 16, and "
                              "each registers up to 16 MiB."},
    [FLAG_JOB] = {NULL, "--job", "FILE",
                  "Read `key = value` lines from FILE. Options on the command line override "
                  "them, wherever they stand."},
    [FLAG_HELP] = {"-h", "--help", NULL, "Show this help."},
};

/* A library key, held back until every job file has been read. */
struct setting {
    const char *key;
    const char *value;
};

struct argument_parser {
    const struct command *command;
    struct request *request;
    char **next;
    struct setting *settings;
    size_t setting_count;
};

/* An argument split into `--name=value` or `-nvalue`. */
struct option {
    char name[128];    /* with its dashes; a longer one is unknown even when cut short */
    const char *value; /* NULL if none was attached */
};

const struct flag *command_flag(const struct command *command, enum flag_id id)
{
    bool taken =
        id == FLAG_HELP || (id == FLAG_JOB && command->reads_input) || command->flags >> id & 1;
    return taken ? &flags[id] : NULL;
}

static struct option split_option(const char *argument)
{
    struct option option;
    bool is_long = argument[1] == '-';
    int length = is_long ? (int)strcspn(argument, "=") : 2;

    snprintf(option.name, sizeof option.name, "%.*s", length, argument);
    option.value = argument[length] ? argument + length + is_long : NULL;
    for (char *c = option.name; (c = strchr(c, '_'));)
        *c = '-';
    return option;
}

static const csvjet_option_info *find_key(const char *key)
{
    const csvjet_option_info *info;
    for (size_t i = 0; (info = csvjet_option_at(i)); i++) {
        if (strcmp(info->key, key) == 0)
            break;
    }
    return info;
}

/* The next argument is the value even if it starts with a dash, as in `--null-values -`. */
static enum status take_value(struct argument_parser *parser, struct option *option)
{
    if (!option->value && !*parser->next)
        return usage_error("%s needs a value", option->name);
    if (!option->value)
        option->value = *parser->next++;
    return STATUS_OK;
}

static enum status add_setting(struct argument_parser *parser, const char *key, const char *value)
{
    parser->settings[parser->setting_count++] = (struct setting){key, value};
    return STATUS_OK;
}

static enum status parse_flag(struct argument_parser *parser, enum flag_id id,
                              struct option *option)
{
    struct request *request = parser->request;
    csvjet_error error;

    if (!command_flag(parser->command, id))
        return usage_error("%s does not take %s; see 'csvjet help %s'", parser->command->name,
                           option->name, parser->command->name);
    if (flags[id].value && take_value(parser, option) != STATUS_OK)
        return STATUS_USAGE;
    if (!flags[id].value && option->value)
        return usage_error("%s takes no value", option->name);

    request->flag_values[id] = flags[id].value ? option->value : "";
    if (id == FLAG_ROWS)
        return add_setting(parser, "limit", option->value);
    if (id == FLAG_OUTPUT)
        request->output = option->value;
    if (id == FLAG_TABLE && (!strchr(option->value, '=') || *option->value == '='))
        return usage_error("--table takes NAME=INPUT, not '%s'", without_secrets(option->value));
    if (id == FLAG_TABLE)
        request->tables[request->table_count++] = option->value;
    if (id == FLAG_HELP)
        request->wants_help = true;
    if (id == FLAG_JOB && csvjet_options_read_job(request->options, option->value, &error))
        return library_error(&error);
    return STATUS_OK;
}

static enum status parse_boolean(struct argument_parser *parser, const char *key, bool negated,
                                 const char *value)
{
    if (negated && value)
        return usage_error("--no-%s takes no value", key);
    if (value)
        return add_setting(parser, key, value);

    /* `--header false` would otherwise fail as a missing file, which explains nothing. */
    const char *next = *parser->next;
    if (next && (strcmp(next, "true") == 0 || strcmp(next, "false") == 0) &&
        access(next, F_OK) != 0)
        return usage_error("write --%s or --no-%s, without '%s' after it", key, key, next);
    return add_setting(parser, key, negated ? "false" : "true");
}

static enum status parse_key(struct argument_parser *parser, struct option *option)
{
    const char *key = option->name + strlen("--");
    bool negated = !find_key(key) && strncmp(key, "no-", 3) == 0;
    if (negated)
        key += strlen("no-");

    const csvjet_option_info *info = find_key(key);
    if (!info) {
        /* The library's refusal names the nearest key. */
        csvjet_error error;
        int code = csvjet_options_set(parser->request->options, key, "", &error);
        return code ? library_error(&error) : usage_error("unknown option %s", option->name);
    }
    if (!info->value)
        return parse_boolean(parser, info->key, negated, option->value);
    if (negated)
        return usage_error("--%s takes a value (%s), so it has no --no- form", key, info->value);
    if (take_value(parser, option) != STATUS_OK)
        return STATUS_USAGE;
    return add_setting(parser, info->key, option->value);
}

static bool spells(const char *form, const struct option *option)
{
    return form && strcmp(form, option->name) == 0;
}

static enum status parse_option(struct argument_parser *parser, const char *argument)
{
    struct option option = split_option(argument);

    for (enum flag_id id = 0; id < FLAG_COUNT; id++) {
        if (spells(flags[id].short_form, &option) || spells(flags[id].long_form, &option))
            return parse_flag(parser, id, &option);
    }
    if (argument[1] == '-' && parser->command->reads_input)
        return parse_key(parser, &option);
    return usage_error("unknown option '%s'; see 'csvjet help %s'", without_secrets(argument),
                       parser->command->name);
}

static enum status check_inputs(const struct request *request, const struct command *command)
{
    if (command->operand && !command->reads_input)
        return request->input_count == 1
                   ? STATUS_OK
                   : usage_error("%s takes one %s; see 'csvjet help %s'", command->name,
                                 command->operand, command->name);
    if (!command->reads_input && request->input_count)
        return usage_error("%s takes no arguments, but got '%s'", command->name,
                           without_secrets(request->inputs[0]));
    if (command->reads_input && !command->operand && !request->input_count &&
        !csvjet_options_get(request->options, "sql"))
        return usage_error("%s needs a file, or - for standard input", command->name);

    size_t dashes = 0;
    for (size_t i = 0; i < request->input_count; i++)
        dashes += strcmp(request->inputs[i], "-") == 0;
    for (size_t i = 0; i < request->table_count; i++)
        dashes += strcmp(strchr(request->tables[i], '=') + 1, "-") == 0;
    return dashes > 1 ? usage_error("standard input (-) can be read only once") : STATUS_OK;
}

/* SQL may start with a comment, as in "-- Totals". */
static bool is_option(const char *argument)
{
    return argument[0] == '-' && argument[1] && strncmp(argument, "-- ", 3) != 0;
}

static enum status parse(struct argument_parser *parser)
{
    struct request *request = parser->request;
    bool options_ended = false;

    while (*parser->next) {
        const char *argument = *parser->next++;
        if (options_ended || !is_option(argument)) {
            request->inputs[request->input_count++] = argument;
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else {
            enum status status = parse_option(parser, argument);
            if (status != STATUS_OK || request->wants_help)
                return status;
        }
    }

    for (size_t i = 0; i < parser->setting_count; i++) {
        const struct setting *setting = &parser->settings[i];
        csvjet_error error;
        if (csvjet_options_set(request->options, setting->key, setting->value, &error))
            return library_error(&error);
    }
    const char *input = csvjet_options_get(request->options, "input");
    if (input && !request->input_count && !parser->command->operand)
        request->inputs[request->input_count++] = input;
    if (!request->output)
        request->output = csvjet_options_get(request->options, "output");
    return check_inputs(request, parser->command);
}

enum status request_parse(struct request *request, const struct command *command, char **arguments)
{
    size_t slots = 1;
    while (arguments[slots - 1])
        slots++;

    *request = (struct request){
        .options = csvjet_options_new(),
        .inputs = calloc(slots, sizeof *request->inputs),
        .tables = calloc(slots, sizeof *request->tables),
    };
    struct setting *settings = calloc(slots, sizeof *settings);
    struct argument_parser parser = {command, request, arguments, settings, 0};
    enum status status = request->options && request->inputs && request->tables && settings
                             ? parse(&parser)
                             : out_of_memory();
    free(settings);
    return status;
}

void request_free(struct request *request)
{
    if (request->options)
        csvjet_options_free(request->options);
    free(request->inputs);
    free(request->tables);
}
