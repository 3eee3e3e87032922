/* Comparisons of a block with one constant. What the constant allows is decided once for the block,
 * so the loops over the rows have few branches that depend on the data. */
#include "query/expr/row_loops.h"
#include "schema/records.h"

enum {
    MOST_MEMBERS = 12, /* of a set that is tried member by member, rather than searched */
    MOST_PIECES = 8,
    SEARCH_BYTES = 16
};

/* ---- Equality ---- */

#define LOAD(type, at) (*(const type *)memcpy(&(type){0}, at, sizeof(type)))

/* Short text takes two loads, which may overlap. */
static inline bool are_same_bytes(const uint8_t *a, const uint8_t *b, size_t size)
{
#define ENDS_DIFFER(type)                                                                          \
    ((LOAD(type, a) ^ LOAD(type, b)) |                                                             \
     (LOAD(type, a + size - sizeof(type)) ^ LOAD(type, b + size - sizeof(type))))
    return size > 16   ? !ENDS_DIFFER(uint64_t) && memcmp(a, b, size) == 0
           : size >= 8 ? !ENDS_DIFFER(uint64_t)
           : size >= 4 ? !ENDS_DIFFER(uint32_t)
           : size >= 2 ? !ENDS_DIFFER(uint16_t)
                       : !size || *a == *b;
}

/* Sets the truth of each row that is this text. Rows of the right size are listed first. */
static void mark_equal_texts(const struct operands *in, struct cursor wanted, int64_t *truths)
{
    const struct cursor *texts = in->a.values;
    const uint8_t *marks = in->a.marks;
    const size_t size = cursor_size(wanted);
    uint16_t listed[MOST_BLOCK_ROWS] = {0};
    size_t count = 0;
    for (size_t i = 0, rows = in->rows; i < rows; i++) {
        listed[count] = (uint16_t)i;
        count += !marks[i] & ((uintptr_t)texts[i].end - (uintptr_t)texts[i].at == size);
    }
    for (size_t i = 0; i < count; i++)
        truths[listed[i]] |= are_same_bytes(texts[listed[i]].at, wanted.at, size);
}

/* ---- Patterns without _ ---- */

/* 'ab%cd%ef%' has the pieces ab, cd, ef and an empty one. The first and last are at the text's
 * ends, and those between may each be taken at its first place. */
struct pieces {
    struct cursor items[MOST_PIECES];
    size_t count;
};

static bool split_pattern(struct cursor pattern, struct pieces *pieces)
{
    pieces->count = 0;
    for (const uint8_t *at = pattern.at; pieces->count < MOST_PIECES; at++) {
        if (at < pattern.end && (*at == '_' || *at == PATTERN_ESCAPE))
            return false;
        if (at < pattern.end && *at != '%')
            continue;
        if (at > pattern.at || at == pattern.end || !pieces->count)
            pieces->items[pieces->count++] = (struct cursor){pattern.at, at};
        if (at == pattern.end)
            return true;
        pattern.at = at + 1;
    }
    return false;
}

typedef uint8_t search_bytes __attribute__((vector_size(SEARCH_BYTES)));

static inline search_bytes find_byte(const uint8_t *at, search_bytes wanted)
{
    search_bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return (search_bytes)(bytes == wanted);
}

/* The piece's first place in the text, or the text's end. It tries four of the piece's bytes at 16
 * places at once, so that few places are left to compare. */
static const uint8_t *find_piece(struct cursor text, struct cursor piece)
{
    const size_t size = cursor_size(piece), second = size / 3, third = 2 * size / 3;
    const search_bytes none = {0}, wanted[] = {none + piece.at[0], none + piece.at[second],
                                               none + piece.at[third], none + piece.end[-1]};
    for (; cursor_size(text) >= size - 1 + SEARCH_BYTES; text.at += SEARCH_BYTES) {
        const search_bytes starts =
            find_byte(text.at, wanted[0]) & find_byte(text.at + second, wanted[1]) &
            find_byte(text.at + third, wanted[2]) & find_byte(text.at + size - 1, wanted[3]);
        uint64_t hits[2];
        memcpy(hits, &starts, sizeof hits);
        if (!(hits[0] | hits[1]))
            continue;
        for (size_t half = 0; half < 2; half++) {
            for (uint64_t left = hits[half] & 0x0101010101010101; left; left &= left - 1) {
                const uint8_t *at = text.at + half * 8 + __builtin_ctzll(left) / 8;
                if (are_same_bytes(at, piece.at, size))
                    return at;
            }
        }
    }
    for (; cursor_size(text) >= size; text.at++)
        if (are_same_bytes(text.at, piece.at, size))
            return text.at;
    return text.end;
}

static bool has_pieces(struct cursor text, const struct pieces *pieces, const uint8_t *rows_end,
                       const uint8_t **found)
{
    const struct cursor head = pieces->items[0], tail = pieces->items[pieces->count - 1];
    if (cursor_size(text) < cursor_size(head) + cursor_size(tail) ||
        !are_same_bytes(text.at, head.at, cursor_size(head)) ||
        !are_same_bytes(text.end - cursor_size(tail), tail.at, cursor_size(tail)))
        return false;
    text.at += cursor_size(head);
    text.end -= cursor_size(tail);
    for (size_t i = 1; i + 1 < pieces->count; i++) {
        if (!found[i] || found[i] < text.at)
            found[i] = find_piece((struct cursor){text.at, rows_end}, pieces->items[i]);
        if (text.end - found[i] < (ptrdiff_t)cursor_size(pieces->items[i]))
            return false;
        text.at = found[i] + cursor_size(pieces->items[i]);
    }
    return true;
}

/* Rows often lie end to end, so one search for a piece passes over many of them. */
static void match_pieces(const struct operands *in, const struct pieces *pieces, int64_t *truths)
{
    for (size_t row = 0; row < in->rows;) {
        if (in->a.marks[row]) {
            row++;
            continue;
        }
        const size_t end = end_of_adjacent_texts(in->a, row, in->rows);
        const uint8_t *found[MOST_PIECES] = {0}; /* each piece's next place, once it is sought */
        for (; row < end; row++) {
            const struct cursor text = AT(in->a, text, row);
            /* Only a piece between the first and the last is sought, and this row may end before
             * it. */
            if (!found[1] || found[1] < text.end)
                truths[row] = has_pieces(text, pieces, AT(in->a, text, end - 1).end, found);
        }
    }
}

bool csvjet_test_quickly(enum operation operation, const struct operands *in, struct vector out)
{
    if ((operation != OP_text_equals && operation != OP_text_is_among &&
         operation != OP_text_is_like) ||
        !in->is_b_constant || in->b.marks[0])
        return false;
    const struct cursor constant = AT(in->b, text, 0);
    struct pieces pieces = {.count = 1};
    if (operation == OP_text_is_like
            ? !split_pattern(constant, &pieces)
            : operation == OP_text_is_among && count_members(constant) > MOST_MEMBERS)
        return false;
    memcpy(out.marks, in->a.marks, in->rows);
    memset(out.values, 0, in->rows * sizeof(int64_t));
    if (operation == OP_text_is_among)
        for (uint32_t i = 0; i < count_members(constant); i++)
            mark_equal_texts(in, set_member(constant, i), out.values);
    else if (pieces.count == 1)
        mark_equal_texts(in, constant, out.values);
    else
        match_pieces(in, &pieces, out.values);
    return true;
}
