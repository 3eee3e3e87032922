#include "cli/help.h"

#include <string.h>

#include "cli/arguments.h"

enum {
    LINE_WIDTH = 79,
    COMMAND_INDENT = 12,
    OPTION_INDENT = 28,
    TERM_MAX = 96
};

/* Prints `text` from `column` on, starting each line of it at `indent`. */
static void wrap(FILE *stream, const char *text, int column, int indent)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        int spaces = column > indent ? 1 : indent - column;
        fprintf(stream, "%*s%.*s", spaces, "", length, text);
        column += spaces + length;
        text += length + strspn(text + length, " ");
    }
    fputc('\n', stream);
}

static void print_entry(FILE *stream, const char *term, const char *text, int indent)
{
    int column = fprintf(stream, "  %s", term);
    if (column + 2 > indent) {
        fputc('\n', stream);
        column = 0;
    }
    wrap(stream, text, column, indent);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static void print_flags(FILE *stream, const struct command *command)
{
    fputs("\nOptions:\n", stream);
    for (enum flag_id id = 0; id < FLAG_COUNT; id++) {
        const struct flag *flag = command_flag(command, id);
        if (!flag)
            continue;
        char term[TERM_MAX];
        snprintf(term, sizeof term, "%s%s%s %s", or_empty(flag->short_form),
                 flag->short_form && flag->long_form ? ", " : "", or_empty(flag->long_form),
                 or_empty(flag->value));
        print_entry(stream, term, flag->help, OPTION_INDENT);
    }
}

static void print_keys(FILE *stream)
{
    const csvjet_option_info *info;
    const char *group = "";

    for (size_t i = 0; (info = csvjet_option_at(i)); i++) {
        if (strcmp(group, info->group) != 0)
            fprintf(stream, "\n%s:\n", info->group);
        group = info->group;

        char term[TERM_MAX];
        if (info->value)
            snprintf(term, sizeof term, "--%s %s", info->key, info->value);
        else
            snprintf(term, sizeof term, "--%s, --no-%s", info->key, info->key);
        print_entry(stream, term, info->help, OPTION_INDENT);
    }
}

void help_overview(FILE *stream, const struct command *const *commands)
{
    fputs("Usage: csvjet COMMAND [OPTION]... FILE...\n\n"
          "Load CSV and other delimited text into typed Arrow columns.\n\n"
          "Commands:\n",
          stream);
    for (; *commands; commands++)
        print_entry(stream, (*commands)->name, (*commands)->summary, COMMAND_INDENT);
    fputs("\nThe dialect, encoding, compression and types are detected. To set them, see\n"
          "'csvjet help COMMAND'. 'csvjet --version' prints the release.\n\n"
          "Exit status: 0 for success, 1 for bad data or I/O, 2 for bad usage.\n",
          stream);
}

void help_command(FILE *stream, const struct command *command)
{
    const char *operand = command->operand || !command->reads_input ? command->operand : "FILE...";
    fprintf(stream, "Usage: csvjet %s%s%s\n\n%s\n\n", command->name, operand ? " [OPTION]... " : "",
            or_empty(operand), command->summary);
    wrap(stream, command->description, 0, 0);
    if (command->operand && !command->reads_input)
        print_flags(stream, command);
    if (!command->reads_input)
        return;

    fputs(command->operand
              ? "\nFor example:\n"
              : "\nA FILE may also be a folder, a pattern, an archive, a URL, or - for standard\n"
                "input. Together they form one table. For example:\n",
          stream);
    fprintf(stream, "\n  csvjet %s %s\n", command->name, command->example);
    print_flags(stream, command);
    print_keys(stream);
}
