/* A lost quote is one that lacks its partner. It swallows the lines below it, up to the next quote
 * or the end of the input. Where bad records are tolerated, only the quote's own line is rejected,
 * and the swallowed text is read again, as a further part of the chunk (parts.c):
 *
 *     2,"Bob        rejected, as the open record that ends one part
 *     3,Cy          these two are the next part
 *     4,"Di"
 *
 * The swallowed text is read on its own, and ends where the bad record did. So the records after it
 * start where split found them, and no other lane is affected. */
#include "load/lanes.h"

static bool starts_with_lost_quote(struct lane *lane, struct cursor text)
{
    return csvjet_next_record(&lane->plan.grammar, &text, 0, &lane->record) &&
           has_lost_quote(&lane->record);
}

int csvjet_find_lost_quotes(struct lane *lane, csvjet_error *error)
{
    const struct parsed *parsed = &lane->parsed;
    const struct chunk *chunk = &lane->chunk;
    const enum on_error on_error = lane->plan.on_error;
    lane->swallowed = 0;
    lane->has_lost_quotes = false;
    if (on_error == ON_ERROR_FAIL || lane->plan.grammar.is_custom)
        return 0;
    /* A worker that refuses a chunk has flagged no records, so assume that it has lost quotes. */
    lane->has_lost_quotes = chunk->sequel == SEQUEL_OPEN_RECORD || parsed->is_refused;
    const bool has_longer_records =
        parsed->line_ends > parsed->rows + (on_error == ON_ERROR_SKIP) * parsed->flagged_count;
    if (lane->has_lost_quotes || !has_longer_records || !parsed->flagged_count)
        return 0;
    if (!parsed->excerpts)
        TRY(csvjet_fetch_text(lane, error));
    for (size_t i = 0; i < parsed->flagged_count && !lane->has_lost_quotes; i++) {
        const struct excerpt *excerpt = parsed->excerpts ? &parsed->excerpts[i] : NULL;
        const uint8_t *start =
            excerpt ? (const uint8_t *)parsed->excerpts + excerpt->offset : chunk->text;
        const struct cursor text = {start, start + (excerpt ? excerpt->size : chunk->size)};
        lane->has_lost_quotes =
            starts_with_lost_quote(lane, from_record_at(&lane->plan.grammar, text,
                                                        excerpt ? 0 : parsed->flagged[i].start));
    }
    return 0;
}

/* The extent of the next part, in bytes from the start of `lane->rest`. */
struct quote_part {
    size_t size;          /* of the whole records */
    size_t rejected_size; /* of the open record after them, without its line end */
    size_t next;          /* where the next part starts */
    bool lacks_line_end;
};

static size_t after_line_end(const struct chunk *rest, size_t at)
{
    struct cursor text = {rest->text + at, rest->text + rest->size};
    take_line_end(&text);
    return (size_t)(text.at - rest->text);
}

/* Finds the extent of the next part. One that starts in swallowed text never goes past the end of
 * the swallowed text. */
static struct quote_part measure_part(struct lane *lane, size_t most_bytes, size_t most_rows)
{
    const struct chunk *rest = &lane->rest;
    const struct grammar *grammar = &lane->plan.grammar;
    const struct record *record = &lane->record;
    struct cursor text = {rest->text,
                          rest->text + (lane->swallowed ? lane->swallowed : rest->size)};
    bool is_ended = true;
    for (; most_rows && (size_t)(text.at - rest->text) < most_bytes &&
           csvjet_next_record(grammar, &text, 0, &lane->record);
         most_rows--) {
        is_ended = record->ending == ENDS_WITH_LINE;
        if (record->flaw != LOST_QUOTE && record->ending < ENDS_IN_QUOTES)
            continue;
        const struct cursor rejected =
            has_lost_quote(record) ? csvjet_up_to_lost_quote(grammar, record->text) : record->text;
        if (!lane->swallowed)
            lane->swallowed = (size_t)(record->text.end - rest->text);
        size_t next = after_line_end(rest, (size_t)(rejected.end - rest->text));
        /* Or the line end after the swallowed text would pass for an empty line, a dump's row. */
        if (next == lane->swallowed)
            next = after_line_end(rest, next);
        return (struct quote_part){(size_t)(rejected.at - rest->text), cursor_size(rejected), next,
                                   false};
    }
    size_t size = (size_t)(text.at - rest->text);
    if (size == lane->swallowed)
        size = after_line_end(rest, size);
    const bool is_bare = size == (size_t)(text.at - rest->text) && size &&
                         (!is_ended || !is_line_end(rest->text[size - 1]));
    return (struct quote_part){size, 0, size, is_bare};
}

void csvjet_take_part_before_lost_quote(struct lane *lane, size_t most_bytes, size_t most_rows)
{
    struct chunk *rest = &lane->rest, *chunk = &lane->chunk;
    if (rest->sequel == SEQUEL_OPEN_RECORD) {
        rest->size += rest->sequel_size;
        rest->sequel_size = 0;
        rest->sequel = SEQUEL_ORDINARY;
    }
    if (!rest->size) { /* no records are left, only the sequel to report */
        *chunk = *rest;
        lane->has_parts = false;
        return;
    }
    const struct quote_part part = measure_part(lane, most_bytes, most_rows);
    const uint64_t start = rest->end - rest->input_size;
    const size_t together = lane->swallowed ? after_line_end(rest, lane->swallowed) : part.next;
    *chunk = (struct chunk){.text = rest->text,
                            .size = part.size,
                            .input_size = MIN(part.next, rest->input_size),
                            .end = start + MIN(together, rest->input_size)};
    /* Only at the end of the input, where the buffer has a byte to spare. */
    if (part.lacks_line_end)
        chunk->text[chunk->size++] = '\n';
    if (part.rejected_size) {
        chunk->sequel = SEQUEL_OPEN_RECORD;
        chunk->sequel_size = part.rejected_size;
        chunk->sequel_lines = (uint32_t)csvjet_count_line_ends(
            (struct cursor){rest->text + part.size, rest->text + part.next});
    }
    lane->swallowed -= MIN(part.next, lane->swallowed);
    rest->text += part.next;
    rest->size -= part.next;
    rest->input_size -= chunk->input_size;
    lane->has_parts = rest->size || rest->sequel;
}
