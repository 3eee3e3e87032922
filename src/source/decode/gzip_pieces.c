/* gzip in pieces, after Knespel and Brunst, "Rapidgzip" (HPDC 2023). A piece that starts within a
 * member is decoded with markers, until the member ends or a window's worth of text has none. The
 * rest of it goes to the same codec as serial input does. */
#include "config.h"

#ifdef HAVE_ZLIB
#include "source/decode/deflate/markers.h"
#include "source/decode/deflate/search.h"
#include "source/decode/parallel/piece.h"

enum {
    RESOLVED_AT_ONCE = 16 << 10 /* so that the CRC finds the text in the cache */
};

/* Chance gives the mark once in 16 MB, so the flags, the level and the system must be usual too. */
static bool is_usual_header(const uint8_t *header)
{
    const unsigned level = header[8], system = header[9];
    return !(header[3] & GZIP_RESERVED_FLAGS) && (level == 0 || level == 2 || level == 4) &&
           (system < 32 || system == 255);
}

/* Prefers the start of a member, where no markers are needed. */
static bool find_cut(const void *state, const uint8_t *bytes, size_t size, struct cut *cut)
{
    const struct gzip *gzip = state;
    for (const uint8_t *at = bytes;
         !gzip->decoding.is_zipped && (at = find_mark(at, bytes + size, "\x1f\x8b\x08")); at++)
        if (is_usual_header(at)) {
            *cut = (struct cut){8 * (uint64_t)(at - bytes), true};
            return true;
        }
    struct bit_input input = {bytes, 0, 8 * size};
    if (!csvjet_find_block(&input))
        return false;
    *cut = (struct cut){input.at, false};
    return true;
}

static bool has_ended_a_member(const void *state)
{
    return ((const struct gzip *)state)->has_ended_a_member;
}

static bool is_at(const void *state, struct cut cut)
{
    const struct gzip *gzip = state;
    if (cut.starts_member)
        return gzip->part == GZIP_BETWEEN_MEMBERS;
    return gzip->part == GZIP_BLOCKS && csvjet_inflater_is_at_block(gzip->inflater, -cut.bit % 8);
}

static void restart(struct gzip *gzip, struct cut cut, const uint8_t *window, size_t window_size)
{
    gzip->part = cut.starts_member ? GZIP_BETWEEN_MEMBERS : GZIP_BLOCKS;
    if (!cut.starts_member)
        csvjet_inflater_start(gzip->inflater, cut.bit % 8, window + DEFLATE_WINDOW - window_size,
                              window_size);
}

/* ---- Decoding a piece ---- */

struct piece_work {
    struct gzip *gzip;
    struct piece *piece;
    const uint8_t *input, *input_end;
    uint64_t first_bit; /* of the input */
};

static struct cut member_cut(const struct piece_work *work, const uint8_t *at)
{
    return (struct cut){work->first_bit + 8 * (uint64_t)(at - work->input), true};
}

/* The member that began before the piece can only be checked once the piece is adopted. */
static bool keep_trailer(const struct piece_work *work, const uint8_t *trailer)
{
    if (work->gzip->decoding.is_zipped || work->input_end - trailer < GZIP_TRAILER_BYTES)
        return false;
    memcpy(work->piece->trailer, trailer, GZIP_TRAILER_BYTES);
    work->piece->head_has_trailer = true;
    work->piece->end = member_cut(work, trailer + GZIP_TRAILER_BYTES);
    return true;
}

/* Returns whether the rest of the piece can be decoded without markers. */
static bool decode_with_markers(const struct piece_work *work)
{
    struct piece *piece = work->piece;
    const struct bit_input input = {work->input, piece->start.bit % 8,
                                    (size_t)(piece->stop.bit - work->first_bit)};
    struct marker_decoder decoder;
    csvjet_markers_start(&decoder, input, (uint16_t *)piece->memory, piece->capacity / 2);
    const uint16_t *const symbols = decoder.out, *after_marker = symbols;
    piece->text[0].bytes = (uint8_t *)decoder.out;

    while (decoder.input.at < input.end) {
        const enum block_result result = csvjet_markers_decode_block(&decoder);
        piece->ran_out_of_room = result == BLOCK_TOO_LARGE;
        const bool is_last = result == LAST_BLOCK_DECODED;
        if (is_last ? !keep_trailer(work, work->input + (decoder.input.at + 7) / 8)
                    : result != BLOCK_DECODED)
            return false;
        piece->text[0].size = (size_t)(decoder.out - symbols);
        if (is_last)
            return true;
        piece->end = (struct cut){work->first_bit + decoder.input.at, false};

        const uint16_t *const window = decoder.out - DEFLATE_WINDOW;
        if (after_marker > window)
            continue;
        for (after_marker = decoder.out; after_marker > window && after_marker[-1] < FIRST_MARKER;)
            after_marker--;
        if (after_marker == window)
            return true;
    }
    return false;
}

/* Decodes from the piece's end so far, and moves that up at each place where it is sure. */
static void decode_plainly(const struct piece_work *work, uint8_t *out)
{
    struct piece *piece = work->piece;
    struct gzip *gzip = work->gzip;
    struct flow flow = {work->input + (piece->end.bit - work->first_bit) / 8, work->input_end, out,
                        piece->memory + piece->capacity};
    bool is_in_head = !piece->end.starts_member;
    gzip->sum = (struct checksum){0};
    piece->text[1].bytes = out;
    for (;;) {
        const enum gzip_part part = gzip->part;
        if (csvjet_gzip_step_part(gzip, &flow))
            return;
        if (is_in_head && gzip->part == GZIP_TRAILER) {
            if (!keep_trailer(work, flow.in))
                return;
            piece->head = gzip->sum;
            is_in_head = false;
            flow.in += GZIP_TRAILER_BYTES;
            gzip->part = GZIP_BETWEEN_MEMBERS;
        }
        if (gzip->part == GZIP_BETWEEN_MEMBERS) {
            piece->end = member_cut(work, flow.in);
            piece->text[1].size = (size_t)(flow.out - out);
        }
        if (gzip->part == part)
            break;
    }
    piece->ran_out_of_room = flow.out == flow.out_end;
    if (piece->ran_out_of_room || piece->stop.starts_member || !is_at(gzip, piece->stop))
        return;
    *(is_in_head ? &piece->head : &piece->tail) = gzip->sum;
    piece->end = piece->stop;
    piece->text[1].size = (size_t)(flow.out - out);
}

static void decode_piece(void *state, const uint8_t *input, size_t size, struct piece *piece)
{
    const struct piece_work work = {state, piece, input, input + size, piece->start.bit / 8 * 8};
    uint8_t *out = piece->memory;
    if (!piece->start.starts_member) {
        if (!decode_with_markers(&work) || piece->end.bit >= piece->stop.bit)
            return;
        out = piece->text[0].bytes + 2 * piece->text[0].size;
    }
    /* The first markers are no longer needed, so their place serves for a window. */
    if (!piece->end.starts_member)
        for (size_t i = 0; i < DEFLATE_WINDOW; i++)
            piece->memory[i] = (uint8_t)((const uint16_t *)out - DEFLATE_WINDOW)[i];
    restart(state, piece->end, piece->memory, DEFLATE_WINDOW);
    decode_plainly(&work, out);
}

/* ---- Once the window is known ---- */

/* The table from symbols to bytes takes the place of the first markers. */
static void link_piece(struct piece *piece, uint8_t *window)
{
    const size_t count = piece->text[0].size, last = MIN(count, DEFLATE_WINDOW);
    if (count) {
        for (unsigned byte = 0; byte < FIRST_MARKER; byte++)
            piece->memory[byte] = (uint8_t)byte;
        memcpy(piece->memory + FIRST_MARKER, window, DEFLATE_WINDOW);
        memmove(window, window + last, DEFLATE_WINDOW - last);
        csvjet_markers_resolve((const uint16_t *)piece->text[0].bytes + count - last, last,
                               piece->memory, window + DEFLATE_WINDOW - last);
    }
    slide_window(window, piece->text[1].bytes, piece->text[1].size);
}

static void resolve_piece(struct piece *piece)
{
    const struct piece_text text = piece->text[0];
    struct checksum sum = {0};
    for (size_t at = 0; at < text.size; at += RESOLVED_AT_ONCE) {
        const size_t count = MIN(text.size - at, RESOLVED_AT_ONCE);
        csvjet_markers_resolve((const uint16_t *)text.bytes + at, count, piece->memory,
                               text.bytes + at);
        csvjet_checksum_add(&sum, text.bytes + at, count);
    }
    csvjet_checksum_join(&sum, piece->head);
    piece->head = sum;
}

static bool adopt_piece(void *state, const struct piece *piece)
{
    struct gzip *gzip = state;
    struct checksum sum = piece->tail;
    if (!piece->start.starts_member) {
        /* In a member shorter than a window, a marker might point before its start. */
        if (gzip->sum.size < DEFLATE_WINDOW)
            return false;
        struct checksum member = gzip->sum;
        csvjet_checksum_join(&member, piece->head);
        if (piece->head_has_trailer && csvjet_gzip_check(member, piece->trailer))
            return false;
        if (gzip->decoding.is_zipped && member.size > gzip->decoding.stated.size)
            return false;
        if (!piece->head_has_trailer)
            sum = member;
    }
    gzip->sum = sum;
    return true;
}

static void resume(void *state, struct cut cut, const uint8_t *window)
{
    struct gzip *gzip = state;
    restart(gzip, cut, window, (size_t)MIN(gzip->sum.size, DEFLATE_WINDOW));
}

const struct piece_codec csvjet_gzip_pieces = {.usual_input = 512 << 10,
                                               .most_input = 4 << 20,
                                               .usual_memory = 3 << 20,
                                               .most_memory = 16 << 20,
                                               .find = find_cut,
                                               .decode = decode_piece,
                                               .link = link_piece,
                                               .resolve = resolve_piece,
                                               .has_ended_a_member = has_ended_a_member,
                                               .is_at = is_at,
                                               .adopt = adopt_piece,
                                               .resume = resume};
#endif
