#include <string.h>

#include "generate.h"

enum {
    OTHER = -1,
    MOST_STATES = 13
};

/* Leaves out a rule for no byte, or one that the rules before it have made pointless. */
static void add_rule(struct grammar *grammar, struct rule rule)
{
    for (size_t i = 0; i < grammar->count; i++)
        if (grammar->rules[i].state == rule.state && grammar->rules[i].first <= rule.last &&
            grammar->rules[i].last >= rule.first)
            return;
    PUSH(grammar->rules, grammar->count, rule);
}

static void on_bytes(struct grammar *grammar, int state, const char *bytes, enum verb verb,
                     int next)
{
    for (; *bytes; bytes++)
        add_rule(grammar,
                 (struct rule){state, (unsigned char)*bytes, (unsigned char)*bytes, verb, next});
}

static void on_other(struct grammar *grammar, int state, enum verb verb, int next)
{
    add_rule(grammar, (struct rule){state, OTHER, OTHER, verb, next});
}

struct grammar grammar_like(const struct dialect *dialect)
{
    enum {
        START,
        BARE,
        QUOTED,
        CLOSED,
        ESCAPED,
        ESCAPED_IN_QUOTES
    };
    struct grammar grammar = {0};
    if (strlen(dialect->delimiter) > 1 || strlen(dialect->comment) > 1)
        return grammar;
    const char *inner_line_ends = one_in(3) ? "" : "\r\n";
    on_bytes(&grammar, START, dialect->quote, DROP, QUOTED);
    for (int state = START; state <= BARE; state++) {
        on_bytes(&grammar, state, dialect->delimiter, END_FIELD, START);
        on_bytes(&grammar, state, dialect->escape, DROP, ESCAPED);
        on_bytes(&grammar, state, "\r\n", END_RECORD, 0);
        on_other(&grammar, state, KEEP, BARE);
    }
    if (dialect->quote[0]) {
        on_bytes(&grammar, QUOTED, dialect->quote, DROP, CLOSED);
        on_bytes(&grammar, QUOTED, dialect->escape, DROP, ESCAPED_IN_QUOTES);
        on_bytes(&grammar, QUOTED, inner_line_ends, KEEP, QUOTED);
        on_other(&grammar, QUOTED, KEEP, QUOTED);
        on_bytes(&grammar, CLOSED, dialect->quote, KEEP, QUOTED);
        on_bytes(&grammar, CLOSED, dialect->delimiter, END_FIELD, START);
        on_bytes(&grammar, CLOSED, "\r\n", END_RECORD, 0);
    }
    for (int state = ESCAPED; dialect->escape[0] && state <= ESCAPED + !!dialect->quote[0];
         state++) {
        on_bytes(&grammar, state, inner_line_ends, KEEP, state == ESCAPED ? BARE : QUOTED);
        on_other(&grammar, state, KEEP, state == ESCAPED ? BARE : QUOTED);
    }
    return grammar;
}

struct grammar generate_grammar(void)
{
    static const enum verb verbs[] = {KEEP, KEEP, KEEP, DROP, DROP, END_FIELD, INVALID};
    struct grammar grammar = {0};
    const int states = random_between(1, MOST_STATES);
    const bool is_line_based = one_in(2), is_restless = one_in(3);
    for (int state = 0; state < states; state++) {
        /* These first rules reach every state, and let the last one end a record. */
        on_bytes(&grammar, state, "|", one_in(2) ? END_FIELD : DROP, (state + 1) % states);
        if (state + 1 == states || !one_in(4))
            on_bytes(&grammar, state, one_in(10) ? "\n" : "\r\n", END_RECORD, 0);
        for (size_t count = random_below(5); count; count--) {
            const int first = (unsigned char)random_byte_of(is_line_based ? " \t#'=1a\xa9\xc3"
                                                                          : " #'1a\xc3\r\n\n");
            const int last =
                first + (is_restless && first > '\r' && one_in(3) ? random_between(1, 20) : 0);
            const enum verb verb = PICK(verbs);
            add_rule(&grammar,
                     (struct rule){state, first, last, verb, random_between(0, states - 1)});
        }
        const enum verb verb = is_restless ? PICK(verbs) : KEEP;
        if (!one_in(8))
            on_other(&grammar, state, verb, is_restless ? random_between(0, states - 1) : state);
    }
    return grammar;
}

void add_walk(struct text *out, const struct grammar *grammar, size_t steps)
{
    static const char *const plain[] = {"7", "0", "x", "xyz", "\xc3\xa9", "25", "#", "\r\n"};
    const size_t longest_run = random_size(100);
    for (int state = 0; steps; steps--) {
        const struct rule rule = grammar->rules[random_below(grammar->count)];
        if (rule.state != state || (rule.verb == INVALID && !one_in(10)))
            continue;
        for (size_t count = rule.first == OTHER ? random_size(longest_run) : 0; count; count--)
            text_add(out, slice_of(plain[random_below(one_in(50)  ? COUNT_OF(plain)
                                                      : one_in(2) ? 2
                                                                  : 6)]));
        if (rule.first != OTHER)
            text_byte(out, random_between(rule.first, rule.last));
        if (rule.verb == INVALID)
            text_byte(out, '\n');
        state = rule.verb >= END_RECORD ? 0 : rule.next;
    }
}

static const char *spell_byte(int byte)
{
    return formatted(byte >= ' ' && byte <= '~' && !one_in(4) ? "'%c'" : "0x%02x", byte);
}

static const char *spell_bytes(struct rule rule)
{
    if (rule.first == OTHER)
        return "other";
    const char *first = spell_byte(rule.first);
    return rule.first == rule.last ? first : formatted("%s-%s", first, spell_byte(rule.last));
}

struct slice spell_grammar(const struct grammar *grammar, const char *comment)
{
    static const char *const verbs[] = {"keep", "drop", "field", "record", "invalid"};
    struct text out = {0};
    if (comment[0])
        text_format(&out, "comment = \\x%02x\n", (unsigned char)comment[0]);
    for (size_t i = 0; i < grammar->count; i++) {
        const struct rule rule = grammar->rules[i];
        const char *bytes = spell_bytes(rule);
        if (!i || rule.state != grammar->rules[i - 1].state)
            text_format(&out, "\nstate s%d\n", rule.state);
        if (one_in(5)) {
            text_format(&out, "class c%zu %s # a comment\n", i, bytes);
            bytes = formatted("c%zu", i);
        }
        text_format(&out, "    %s\t%s", bytes, verbs[rule.verb]);
        if (rule.verb < END_RECORD && (rule.next != rule.state || one_in(4)))
            text_format(&out, " -> s%d", rule.next);
        text_byte(&out, '\n');
    }
    return text_slice(&out);
}
