#include "schema/automaton.h"

#include <string.h>

static uint32_t first_comment_state(const struct dialect *dialect)
{
    return FIRST_PARTIAL_STATE + dialect->delimiter_size - 1;
}

static uint32_t count_states(const struct dialect *dialect)
{
    return first_comment_state(dialect) + (dialect->comment_size ? dialect->comment_size - 1 : 0);
}

const char *csvjet_dialect_conflict(const struct dialect *dialect)
{
    const uint8_t *comment = dialect->comment;
    if (holds(dialect->delimiter, dialect->delimiter_size, dialect->quote))
        return "the delimiter holds the quote character; set quote to another, or to none";
    if (holds(dialect->delimiter, dialect->delimiter_size, dialect->escape))
        return "the delimiter holds the escape character";
    if (dialect->quote != NO_BYTE && dialect->quote == dialect->escape)
        return "the quote and escape characters are the same";
    if (holds(comment, dialect->comment_size, dialect->quote) ||
        holds(comment, dialect->comment_size, dialect->escape) ||
        holds(comment, dialect->comment_size, dialect->delimiter[0]))
        return "the comment prefix holds the quote, the escape or the start of the delimiter";
    if (dialect->spacing == SPACES_SKIPPED && dialect->delimiter[0] == ' ')
        return "skip-spaces would skip the delimiter; delimiter=whitespace reads runs of spaces";
    if (is_skipped_space(dialect, dialect->quote) || is_skipped_space(dialect, dialect->escape) ||
        (dialect->comment_size && is_skipped_space(dialect, comment[0])))
        return "spaces that are skipped cannot also quote, escape or start a comment";
    if (count_states(dialect) > STATE_LIMIT)
        return "the delimiter and the comment prefix may have 10 bytes together";
    return NULL;
}

/* Outside quotes, after the first `matched` bytes of a delimiter. */
static struct transition step_unquoted(const struct dialect *dialect, uint32_t matched,
                                       uint32_t byte)
{
    if (ends_line(dialect, byte))
        return (struct transition){AT_RECORD_START, ENDS_FIELD | ENDS_RECORD};
    if (byte == unquoted_escape(dialect))
        return (struct transition){AFTER_ESCAPE, IS_DROPPED};
    if (dialect->spacing == WHITESPACE && is_skipped_space(dialect, byte))
        return (struct transition){AT_FIELD_START, ENDS_FIELD};
    /* The longest start of the delimiter that the text now ends with. */
    const uint8_t *delimiter = dialect->delimiter;
    for (uint32_t kept = matched + 1; kept--;) {
        if (delimiter[kept] != byte || memcmp(delimiter, delimiter + matched - kept, kept) != 0)
            continue;
        if (kept + 1 == dialect->delimiter_size)
            return (struct transition){AT_FIELD_START, ENDS_FIELD};
        return (struct transition){FIRST_PARTIAL_STATE + kept, 0};
    }
    return (struct transition){IN_FIELD, 0};
}

static bool extends_comment(const struct dialect *dialect, uint32_t matched, uint32_t byte,
                            struct transition *next)
{
    bool is_whole = matched + 1 == dialect->comment_size;
    *next = (struct transition){is_whole ? IN_COMMENT : first_comment_state(dialect) + matched, 0};
    return matched < dialect->comment_size && dialect->comment[matched] == byte;
}

static struct transition step(const struct dialect *dialect, uint32_t state, uint32_t byte)
{
    struct transition next;
    if (state == AT_RECORD_START && ends_line(dialect, byte))
        return (struct transition){AT_RECORD_START, IS_DROPPED};
    if (state == AT_RECORD_START && extends_comment(dialect, 0, byte, &next))
        return next;

    switch (state) {
    case AT_RECORD_START:
    case AT_FIELD_START:
        if (is_skipped_space(dialect, byte))
            return (struct transition){AT_FIELD_START, IS_DROPPED};
        if (is_marker(dialect, byte))
            return (struct transition){byte == dialect->quote ? IN_QUOTES : AFTER_ESCAPE, 0};
        return step_unquoted(dialect, 0, byte);
    case IN_FIELD:
        return step_unquoted(dialect, 0, byte);
    case IN_QUOTES:
        if (byte == dialect->quote || byte == dialect->escape)
            return (struct transition){
                byte == dialect->quote ? AFTER_QUOTE : AFTER_ESCAPE_IN_QUOTES, IS_DROPPED};
        return (struct transition){IN_QUOTES, 0};
    case AFTER_QUOTE:
        if (byte == dialect->quote)
            return (struct transition){IN_QUOTES, 0};
        next = step_unquoted(dialect, 0, byte);
        next.action |= next.action & ENDS_FIELD ? 0 : IS_STRAY;
        return next;
    case AFTER_ESCAPE:
        return (struct transition){IN_FIELD, 0};
    case AFTER_ESCAPE_IN_QUOTES:
        return (struct transition){IN_QUOTES, 0};
    case IN_COMMENT:
        return ends_line(dialect, byte) ? step_unquoted(dialect, 0, byte)
                                        : (struct transition){state, 0};
    default:
        break;
    }
    if (state < first_comment_state(dialect))
        return step_unquoted(dialect, state - FIRST_PARTIAL_STATE + 1, byte);
    if (extends_comment(dialect, state - first_comment_state(dialect) + 1, byte, &next))
        return next;
    return step_unquoted(dialect, 0, byte);
}

static void build_row(struct grammar *grammar, uint32_t byte)
{
    grammar->next[byte] = grammar->actions[byte] = 0;
    for (uint32_t state = 0; state < grammar->state_count; state++)
        set_transition(grammar, byte, state, step(&grammar->dialect, state, byte));
}

void csvjet_grammar_build(struct grammar *grammar, const struct dialect *dialect)
{
    if (memcmp(&grammar->dialect, dialect, sizeof *dialect) == 0)
        return;
    grammar->dialect = *dialect;
    grammar->state_count = count_states(dialect);
    grammar->is_plain = dialect->delimiter_size == 1 && !dialect->comment_size &&
                        dialect->escape == NO_BYTE && !dialect->spacing && !keeps_returns(dialect);

    bool is_special[NO_BYTE + 1] = {['\n'] = true, ['\r'] = true, [' '] = true, ['\t'] = true};
    is_special[dialect->quote] = is_special[dialect->escape] = true;
    for (uint32_t i = 0; i < DELIMITER_LONGEST; i++)
        is_special[dialect->delimiter[i]] = is_special[dialect->comment[i]] = true;
    uint32_t ordinary = NO_BYTE;
    for (uint32_t byte = 0; byte < NO_BYTE; byte++) {
        if (is_special[byte] || ordinary == NO_BYTE) {
            build_row(grammar, byte);
            ordinary = is_special[byte] ? ordinary : byte;
        } else {
            grammar->next[byte] = grammar->next[ordinary];
            grammar->actions[byte] = grammar->actions[ordinary];
        }
    }
}

void csvjet_input_grammar(struct grammar *grammar, const struct input *input)
{
    if (!input->automaton) {
        csvjet_grammar_build(grammar, &input->dialect);
        grammar->guesses = input->guesses;
        return;
    }
    if (!grammar->is_custom) /* all the inputs of a load have the same one */
        *grammar = *input->automaton;
    grammar->custom.names_hash = input->names_hash;
}
