/* Records and fields of more than LONGEST_WALK bytes. One work-item reads a few megabytes a second,
 * so it must not walk them. It reads only their ends, and for the middle it asks what all the
 * work-items of an earlier kernel have found in each tile.
 *
 * That settles any long text. What it cannot settle is as odd as a number of 100,000 digits, or a
 * long record with text after a closing quote. The CPU then parses the chunk. */

INLINE bool is_long(struct cursor text)
{
    return text.end - text.at > LONGEST_WALK;
}

INLINE struct cursor first_bytes(struct cursor text, uint most)
{
    const struct cursor first = {text.at, text.end - text.at > most ? text.at + most : text.end};
    return first;
}

INLINE void leave_to_cpu(__global struct summary *summary)
{
    raise_bits(&summary->needs_cpu, 1);
}

/* Some long text, cut where tiles meet: its head, the tiles from `first` to before `last`, and its
 * tail. Head and tail have at least `margin` bytes each. */
struct tiled_text {
    struct cursor head, tail;
    uint first, last;
};

INLINE struct tiled_text cut_at_tiles(__global const uchar *text, struct cursor part, uint margin)
{
    const uint first = ((uint)(part.at - text) + margin + TILE_BYTES - 1) / TILE_BYTES;
    const uint last = ((uint)(part.end - text) - margin) / TILE_BYTES;
    const struct tiled_text tiled = {
        {part.at, text + first * TILE_BYTES}, {text + last * TILE_BYTES, part.end}, first, last};
    return tiled;
}

/* ---- Records ---- */

INLINE bool holds_line_end(struct cursor text)
{
    while (text.at < text.end && !is_line_end(*text.at))
        text.at++;
    return text.at < text.end;
}

INLINE bool holds_quote(struct cursor text)
{
    while (text.at < text.end && *text.at != '"')
        text.at++;
    return text.at < text.end;
}

/* Whether some line near the start of the record is no row, so that swallows_rows is false. */
INLINE bool starts_unlike_rows(__global const struct grammar *grammar, struct cursor record)
{
    const uint width = grammar->guesses.width;
    for (struct cursor rest = first_bytes(record, LONGEST_WALK); rest.at < rest.end;) {
        const uint fields = take_plain_line(&grammar->dialect, &rest).fields;
        if (rest.at < rest.end && fields != width && fields != width + 1)
            return true;
        while (rest.at < rest.end && is_line_end(*rest.at))
            rest.at++;
    }
    return false;
}

/* What the scan counted, as sums over the tiles before each. */
struct tile_counts {
    __global const uint *before;
    uint pitch, tiles;
    __global const uint *totals;
};

INLINE uint counted_before(struct tile_counts counts, uint kind, uint tile)
{
    return tile < counts.tiles ? counts.before[kind * counts.pitch + tile] : counts.totals[kind];
}

INLINE bool is_counted_in(struct tile_counts counts, uint kind, uint first, uint end)
{
    return counted_before(counts, kind, first) != counted_before(counts, kind, end);
}

/* Whether find_flaw would surely find none in a long record. */
INLINE bool is_flawless(__global const struct grammar *grammar, __global const uchar *text,
                        struct tile_counts counts, struct cursor record)
{
    __global const struct guesses *guesses = &grammar->guesses;
    const struct tiled_text tiled = cut_at_tiles(text, record, 0);
    const uint beyond_header = (uint)(record.end - record.at) - guesses->header_size;
    if (is_counted_in(counts, COUNT_STRAY_TEXT, tiled.first, tiled.last + 1) ||
        find_stray_text(grammar, tiled.head) ||
        (beyond_header <= 3 && record.end[-1] == guesses->header_last_byte))
        return false;
    if (guesses->kinds & GUESSED_NO_QUOTE)
        return !holds_quote(tiled.head); /* the scan counts the other quotes as stray text */
    if (!(guesses->kinds & GUESSED_ONE_LINE_QUOTES) ||
        !(is_counted_in(counts, COUNT_LINE_ENDS, tiled.first, tiled.last) ||
          holds_line_end(tiled.head) || holds_line_end(tiled.tail)))
        return true;
    return grammar->dialect.quote != '\'' && starts_unlike_rows(grammar, record);
}

/* ---- Fields ---- */

/* For a chunk with invalid UTF-8: sets an element for each tile of the stripped text to whether the
 * tile has any. */
KERNEL find_invalid_tiles(TEXT_ARGUMENTS, uint text_size, __global uint *invalid_tiles)
{
    __local uint slots[SCAN_SLOTS];
    text += text_start;
    const uint start = get_global_id(0) * WORD_BYTES, size = min(sub_sat(text_size, start), 64U);
    uint bytes[16], total;
    load_word(bytes, text + start, size);
    sum_before(slots, !are_characters(non_ascii_mask(bytes, size), text, start, text_size), &total,
               0);
    if (get_local_id(0) == 0)
        invalid_tiles[get_group_id(0)] = total != 0;
}

INLINE __global const uchar *start_of_character(__global const uchar *byte)
{
    for (int i = 0; i < 3 && is_continuation(*byte); i++)
        byte--;
    return byte;
}

/* `invalid_before` has the prefix sums of find_invalid_tiles. */
INLINE bool is_long_field_valid(__global const uchar *text, __global const uint *invalid_before,
                                struct cursor field)
{
    /* The margin keeps the bytes of other fields out of the tiles' characters. */
    struct tiled_text tiled = cut_at_tiles(text, field, 4);
    tiled.head.end = start_of_character(tiled.head.end);
    tiled.tail.at = start_of_character(tiled.tail.at);
    return invalid_before[tiled.first] == invalid_before[tiled.last] && is_valid_utf8(tiled.head) &&
           is_valid_utf8(tiled.tail);
}

INLINE bool is_all_spaces(struct cursor text)
{
    text = without_spaces(text);
    return text.at == text.end;
}

/* Whether the parsers of numbers and times might read far into the text. Their only loops without a
 * bound are over digits, spaces and the marks between digits. Short runs of those cannot take them
 * past the bytes that are looked at here, even under the longest date format. */
INLINE bool may_be_long_value(__global const struct rules *rules, struct cursor text)
{
    const uint long_run = 64;
    uint run = 0;
    for (text = first_bytes(text, FORMAT_BYTES * 2 * long_run);
         text.at < text.end && run < long_run; text.at++) {
        const uint byte = *text.at;
        bool goes_on = is_digit(byte) || byte == ' ' || byte == '.' || byte == ',';
        for (uint i = 0; i < rules->thousands_size; i++)
            goes_on |= byte == rules->thousands[i];
        run = goes_on ? run + 1 : 0;
    }
    return run == long_run;
}

enum long_field {
    MAY_BE_READ, /* by read_cell, which need not check its UTF-8 */
    IS_BAD,
    IS_FOR_CPU
};

static enum long_field judge_long_field(__global const struct rules *rules,
                                        __global const struct column *column,
                                        __global const uchar *text, struct cursor field,
                                        bool check_utf8, __global const uint *invalid_before)
{
    const struct cursor last_bytes = {field.end - LONGEST_WALK, field.end};
    if (is_all_spaces(first_bytes(field, LONGEST_WALK)) || is_all_spaces(last_bytes))
        return IS_FOR_CPU;
    /* What is left without the spaces may be short, and even a null token. */
    const struct cursor trimmed = without_spaces(field);
    if (trimmed.end - trimmed.at <= TOKEN_LONGEST)
        return IS_FOR_CPU;
    if (may_meet_bytea(rules, column) && starts_as_bytea(trimmed))
        return IS_FOR_CPU;
    if (check_utf8 && column->type.id != TYPE_BINARY &&
        !is_long_field_valid(text, invalid_before, field))
        return IS_BAD;
    if (column->type.id == TYPE_FIXED)
        return is_long(trimmed) ? IS_BAD : MAY_BE_READ;
    return column->families && may_be_long_value(rules, trimmed) ? IS_FOR_CPU : MAY_BE_READ;
}
