/* From a grammar file's rules to the tables that scan reads. The automaton's states are
 * AT_RECORD_START, the file's own, one for the rest of an invalid line, and one for a comment. */
#include "options/grammar_rules.h"

enum {
    FIRST_OWN_STATE = AT_RECORD_START + 1,
    ENDS_LINE = ENDS_FIELD | ENDS_RECORD
};

static struct transition step(const struct rule_book *book, const struct grammar *grammar,
                              uint32_t state, uint32_t byte)
{
    const uint32_t invalid = grammar->custom.invalid_state, comment = invalid + 1;
    if (state == AT_RECORD_START && is_line_end(byte))
        return (struct transition){AT_RECORD_START, IS_DROPPED};
    if (state == comment || (state == AT_RECORD_START && grammar->dialect.comment_size &&
                             byte == grammar->dialect.comment[0]))
        return is_line_end(byte) ? (struct transition){AT_RECORD_START, ENDS_LINE}
                                 : (struct transition){comment, 0};

    struct rule rule = {VERB_INVALID, 0};
    if (state != invalid)
        rule = book->states[state == AT_RECORD_START ? 0 : state - FIRST_OWN_STATE].rules[byte];
    switch (rule.verb) {
    case VERB_KEEP:
        return (struct transition){FIRST_OWN_STATE + rule.next, 0};
    case VERB_DROP:
        return (struct transition){FIRST_OWN_STATE + rule.next, IS_DROPPED};
    case VERB_FIELD:
        return (struct transition){FIRST_OWN_STATE + rule.next, ENDS_FIELD};
    case VERB_RECORD:
        return (struct transition){AT_RECORD_START, ENDS_LINE};
    default:
        return is_line_end(byte) ? (struct transition){AT_RECORD_START, ENDS_LINE | IS_INVALID}
                                 : (struct transition){invalid, 0};
    }
}

static bool is_like(const struct grammar *grammar, uint32_t a, uint32_t b)
{
    return grammar->next[a] == grammar->next[b] && grammar->actions[a] == grammar->actions[b];
}

static void list_specials(struct grammar *grammar)
{
    struct custom *custom = &grammar->custom;
    const uint64_t ordinary = grammar->next[ORDINARY_BYTE];
    bool skips = !grammar->actions[ORDINARY_BYTE];
    for (uint32_t state = 0; state < grammar->state_count; state++) {
        const uint32_t next = for_state(ordinary, state);
        skips &= for_state(ordinary, next) == next;
        for (uint32_t byte = 0; byte < NO_BYTE; byte++)
            custom->steps[byte][STATE_LIMIT + state] = custom->steps[byte][next];
    }
    for (uint32_t byte = 0; skips && byte < NO_BYTE; byte++) {
        if (is_like(grammar, byte, ORDINARY_BYTE))
            continue;
        skips = byte < 0x80 && custom->special_count < MOST_SPECIALS;
        if (skips)
            custom->specials[custom->special_count++] = (uint8_t)byte;
    }
    if (!skips)
        custom->special_count = 0;
}

void csvjet_rules_compile(const struct rule_book *book, struct grammar *grammar)
{
    struct custom *custom = &grammar->custom;
    grammar->is_custom = grammar->dialect.delimiter_size = 1;
    grammar->dialect.quote = grammar->dialect.escape = NO_BYTE;
    custom->invalid_state = FIRST_OWN_STATE + (uint32_t)book->state_names.count;
    grammar->state_count = custom->invalid_state + 1 + grammar->dialect.comment_size;
    for (uint32_t byte = 0; byte < NO_BYTE; byte++) {
        for (uint32_t state = 0; state < grammar->state_count; state++) {
            const struct transition next = step(book, grammar, state, byte);
            set_transition(grammar, byte, state, next);
            custom->steps[byte][state] =
                (uint8_t)(next.state |
                          (next.action & IS_INVALID ? ENDS_LINE | IS_DROPPED : next.action)
                              << STEP_ACTION_SHIFT);
            custom->cuts_characters |= byte >= 0x80 && next.action;
        }
    }
    grammar->dialect.spans_lines = grammar->next['\n'] || grammar->next['\r'];
    list_specials(grammar);
}
