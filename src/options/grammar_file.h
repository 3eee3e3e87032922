/* Grammar files, built in or the user's: an automaton, and the settings that go with it. */
#ifndef CSVJET_OPTIONS_GRAMMAR_FILE_H
#define CSVJET_OPTIONS_GRAMMAR_FILE_H

#include "options/settings.h"

struct grammar_file {
    struct grammar automaton;
    struct text text;
    const char *values[KEY_COUNT]; /* for the keys that the user leaves open; NULL for `types` */
    struct list types;             /* for whichever of these columns the inputs have */
};

/* Reads what `settings->grammar` names. The result is the caller's to free, even after a failure.
 */
int csvjet_grammar_file_read(struct grammar_file **file, const struct settings *settings,
                             csvjet_error *error);
void csvjet_grammar_file_free(struct grammar_file *file);

/* grammar_builtin.c: the text of a built-in grammar, or NULL. */
const char *csvjet_builtin_grammar(const char *name);
#define BUILTIN_GRAMMARS "common-log, combined-log or w3c-log"

#endif
