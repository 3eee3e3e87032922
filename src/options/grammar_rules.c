/* Reads these lines, after any of which a comment may follow:
 *
 *     class NAME BYTES...
 *     state NAME
 *     BYTES... keep|drop|field [-> STATE]
 *     BYTES... record|invalid */
#include "options/grammar_rules.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
#define fail_rule(book, error, ...) fail_at(error, CSVJET_ERROR_USAGE, (book)->place, __VA_ARGS__)

static const char *const verbs[] = {[VERB_KEEP] = "keep",
                                    [VERB_DROP] = "drop",
                                    [VERB_FIELD] = "field",
                                    [VERB_RECORD] = "record",
                                    [VERB_INVALID] = "invalid"};

static bool is(const char *word, const char *expected)
{
    return strcmp(word, expected) == 0;
}

static bool is_quoted_byte(const char *at)
{
    return at[0] == '\'' && at[1] && at[2] == '\'';
}

/* Empty at the end of the line, and at a comment. */
static const char *take_token(char **rest)
{
    char *token = *rest + strspn(*rest, BLANKS), *end = token;
    if (*token == '#')
        return "";
    while (*end && !strchr(BLANKS, *end))
        end += is_quoted_byte(end) ? 3 : 1;
    *rest = end + (*end != '\0');
    *end = '\0';
    return token;
}

static enum verb verb_of(const char *word)
{
    enum verb verb = VERB_INVALID;
    while (verb != UNRULED && !is(word, verbs[verb]))
        verb--;
    return verb;
}

/* 'x' or 0xHH; otherwise NO_BYTE. */
static uint32_t take_byte(const char **at)
{
    const char *text = *at;
    if (is_quoted_byte(text)) {
        *at += 3;
        return (uint8_t)text[1];
    }
    if (strncmp(text, "0x", 2) != 0 || !isxdigit((uint8_t)text[2]) || !isxdigit((uint8_t)text[3]))
        return NO_BYTE;
    *at += 4;
    return (uint32_t)strtoul((const char[]){text[2], text[3], '\0'}, NULL, 16);
}

static bool add_builtin_class(struct byte_set *set, const char *name)
{
    if (is(name, "space"))
        set->has[' '] = true;
    else if (is(name, "tab"))
        set->has['\t'] = true;
    else if (is(name, "eol"))
        set->has['\n'] = set->has['\r'] = true;
    else if (!is(name, "other"))
        return false;
    else /* the first rule for a byte wins; a line end must be asked for, or it would swallow lines
          */
        for (uint32_t byte = 0; byte < NO_BYTE; byte++)
            set->has[byte] |= !is_line_end(byte);
    return true;
}

static int add_bytes(const struct rule_book *book, struct byte_set *set, const char *word,
                     csvjet_error *error)
{
    const size_t class = csvjet_names_find(&book->class_names, word);
    for (uint32_t byte = 0; class != NOT_FOUND && byte < NO_BYTE; byte++)
        set->has[byte] |= book->classes[class].has[byte];
    if (class != NOT_FOUND || add_builtin_class(set, word))
        return 0;

    const char *at = word;
    uint32_t first = take_byte(&at), last = first;
    if (*at == '-') {
        at++;
        last = take_byte(&at);
    }
    if (*at || first > last || last == NO_BYTE)
        return fail_rule(
            book, error,
            "\"%s\" is no byte ('a', 0x09), range ('a'-'z'), class (space, tab, eol, other, or "
            "one defined above) or action (keep, drop, field, record, invalid)",
            word);
    memset(set->has + first, true, last - first + 1);
    return 0;
}

static int check_name(const struct rule_book *book, const char *name, const char *what,
                      csvjet_error *error)
{
    return *name && !is_digit((uint8_t)*name) && !name[strspn(name, NAME_BYTES)]
               ? 0
               : fail_rule(book, error,
                           "expected the name of a %s, in letters, digits and _, not \"%s\"", what,
                           name);
}

static int check_end(const struct rule_book *book, const char *word, csvjet_error *error)
{
    return *word ? fail_rule(book, error, "expected the end of the line, not \"%s\"", word) : 0;
}

static int define_class(struct rule_book *book, char *rest, csvjet_error *error)
{
    struct byte_set set = {0};
    const char *name = take_token(&rest), *word = take_token(&rest);
    TRY(check_name(book, name, "class", error));
    if (verb_of(name) || is(name, "class") || is(name, "state") || add_builtin_class(&set, name) ||
        csvjet_names_find(&book->class_names, name) != NOT_FOUND)
        return fail_rule(book, error, "the name \"%s\" is taken", name);
    if (!*word)
        return fail_rule(book, error, "class \"%s\" lists no bytes", name);
    for (; *word; word = take_token(&rest))
        TRY(add_bytes(book, &set, word, error));
    const size_t index = book->class_names.count;
    if (!csvjet_grow(&book->classes, &book->class_capacity, index + 1, sizeof set) ||
        csvjet_names_add(&book->class_names, name) == NOT_FOUND)
        return fail_memory(error);
    book->classes[index] = set;
    return 0;
}

static int find_state(struct rule_book *book, const char *name, size_t *state, csvjet_error *error)
{
    TRY(check_name(book, name, "state", error));
    *state = csvjet_names_add(&book->state_names, name);
    if (*state == NOT_FOUND)
        return fail_memory(error);
    if (*state >= MOST_STATES)
        return fail_rule(book, error,
                         "\"%s\" is one more than the %d states that a grammar may have", name,
                         MOST_STATES);
    if (!book->states[*state].named_at)
        book->states[*state].named_at = book->place.line;
    return 0;
}

static int define_state(struct rule_book *book, char *rest, csvjet_error *error)
{
    const char *name = take_token(&rest);
    TRY(find_state(book, name, &book->current, error));
    struct ruled_state *state = &book->states[book->current];
    if (state->defined_at)
        return fail_rule(book, error, "state \"%s\" is already defined at line %" PRIu64, name,
                         state->defined_at);
    state->defined_at = book->place.line;
    return check_end(book, take_token(&rest), error);
}

static int apply_rule(struct rule_book *book, const struct byte_set *set, struct rule rule,
                      csvjet_error *error)
{
    struct rule *rules = book->states[book->current].rules;
    bool applies = false;
    for (uint32_t byte = 0; byte < NO_BYTE; byte++) {
        if (!set->has[byte] || rules[byte].verb)
            continue;
        if (rule.verb == VERB_RECORD && !is_line_end(byte))
            return fail_rule(book, error, "only a line end can end a record");
        rules[byte] = rule;
        applies = true;
    }
    return applies ? 0
                   : fail_rule(book, error, "this rule has no byte that the rules above it leave");
}

static int add_rule(struct rule_book *book, const char *word, char *rest, csvjet_error *error)
{
    struct byte_set set = {0};
    if (!book->state_names.count)
        return fail_rule(book, error, "expected key = value, class or state, not \"%s\"", word);
    if (verb_of(word))
        return fail_rule(book, error, "expected bytes before \"%s\"", word);
    for (; *word && !verb_of(word) && !is(word, "->"); word = take_token(&rest))
        TRY(add_bytes(book, &set, word, error));
    const enum verb verb = verb_of(word);
    if (!verb)
        return fail_rule(book, error,
                         "expected keep, drop, field, record or invalid after the bytes");
    size_t next = book->current;
    word = take_token(&rest);
    if (is(word, "->")) {
        if (verb >= VERB_RECORD)
            return fail_rule(book, error, "no state can follow \"%s\"", verbs[verb]);
        TRY(find_state(book, take_token(&rest), &next, error));
        word = take_token(&rest);
    }
    TRY(check_end(book, word, error));
    return apply_rule(book, &set, (struct rule){(uint8_t)verb, (uint8_t)next}, error);
}

int csvjet_rules_add(struct rule_book *book, char *line, csvjet_error *error)
{
    const char *word = take_token(&line);
    return !*word              ? 0
           : is(word, "class") ? define_class(book, line, error)
           : is(word, "state") ? define_state(book, line, error)
                               : add_rule(book, word, line, error);
}

int csvjet_rules_check(const struct rule_book *book, csvjet_error *error)
{
    const size_t count = book->state_names.count;
    uint32_t reached = 1;
    bool ends_records = false;
    for (size_t round = 0; round < count; round++) {
        for (size_t state = 0; state < count; state++) {
            for (uint32_t byte = 0; (reached >> state & 1) && byte < NO_BYTE; byte++) {
                reached |= 1U << book->states[state].rules[byte].next;
                ends_records |= book->states[state].rules[byte].verb == VERB_RECORD;
            }
        }
    }
    /* A misspelt name leaves another state unreached, so it is the better thing to report. */
    for (size_t state = 0; state < count; state++)
        if (!book->states[state].defined_at)
            return fail_at(error, CSVJET_ERROR_USAGE,
                           ((struct place){book->place.file, book->states[state].named_at, NULL}),
                           "state \"%s\" is never defined", book->state_names.items[state]);
    for (size_t state = 0; state < count; state++)
        if (!(reached >> state & 1))
            return fail_at(error, CSVJET_ERROR_USAGE,
                           ((struct place){book->place.file, book->states[state].defined_at, NULL}),
                           "no rule leads from the first state to \"%s\"",
                           book->state_names.items[state]);
    return ends_records ? 0
                        : fail_rule(book, error, "no rule ends a record, as \"eol record\" would");
}

void csvjet_rules_free(struct rule_book *book)
{
    csvjet_names_free(&book->state_names);
    csvjet_names_free(&book->class_names);
    free(book->classes);
}
