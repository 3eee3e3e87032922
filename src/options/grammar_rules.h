/* The classes, states and rules of a grammar file, and the automaton that they make. */
#ifndef CSVJET_OPTIONS_GRAMMAR_RULES_H
#define CSVJET_OPTIONS_GRAMMAR_RULES_H

#include "base/error.h"
#include "base/names.h"
#include "values/grammar.h"

enum {
    /* The automaton adds three: for the start of a record, an invalid record and a comment. */
    MOST_STATES = STATE_LIMIT - 3
};

enum verb {
    UNRULED, /* and so invalid */
    VERB_KEEP,
    VERB_DROP,
    VERB_FIELD,
    VERB_RECORD,
    VERB_INVALID
};

struct byte_set {
    bool has[256];
};

struct ruled_state {
    struct rule {
        uint8_t verb, next;
    } rules[256];
    uint64_t named_at, defined_at; /* lines; the second is 0 until then */
};

/* Starts as {0}. States are numbered as they are first named, so records start in state 0. */
struct rule_book {
    struct place place; /* of the line being read */
    struct names state_names, class_names;
    struct ruled_state states[MOST_STATES];
    struct byte_set *classes;
    size_t class_capacity;
    size_t current; /* the state that rules are added to */
};

/* grammar_rules.c: reads one line that is not a setting, and cuts it up. */
int csvjet_rules_add(struct rule_book *book, char *line, csvjet_error *error);

/* The faults that show only after the last line. */
int csvjet_rules_check(const struct rule_book *book, csvjet_error *error);
void csvjet_rules_free(struct rule_book *book);

/* grammar_tables.c: the grammar is zeroed but for its comment and its names line. */
void csvjet_rules_compile(const struct rule_book *book, struct grammar *grammar);

#endif
