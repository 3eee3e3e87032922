/* Reads any usual spelling of a number, as scan_number does: a sign, up to 24 bytes of digits with
 * a decimal mark and marks between groups, and an exponent. simd/number_values.h makes the values.
 *
 * Each field has a 32-bit lane. A *quad* is a vector of four bytes of each field: quad 0 has the
 * last four, quad 1 the four before those, and so on. A byte's *distance* counts from the end of
 * its field, where it is 1. In 12.5 the point has the distance 2. */
#ifndef CSVJET_SIMD_NUMBER_TEXT_H
#define CSVJET_SIMD_NUMBER_TEXT_H

#include "simd/compact.h"
#include "simd/shuffle.h"
#include "simd/split_powers.h"
#include "values/number.h"

enum {
    MOST_QUADS = 6,
    BEYOND_QUADS = 4 * MOST_QUADS + 1, /* a distance that no byte has */
    /* Evidence that an integer never shows. */
    NOT_INTEGER = SAW_FRACTION | SAW_BARE_EXPONENT | SAW_OPEN_POINT | SAW_OPEN_COMMA
};

/* What the marks mean in one column, and the evidence that each use of them gives. */
struct notation {
    uint8_t point, separator; /* the second stands between groups, and is 0 if nothing does */
    uint32_t sure_point;      /* as in 1.5 */
    uint32_t open_point;      /* as in 1.500; 0 if that is sure too */
    uint32_t sure_groups;     /* as in 1,500,000 or 1,500.0 */
    uint32_t open_groups;     /* as in 1,500 */
    uint32_t refused;         /* leaves a field to read_cell */
};

INLINE struct notation notation_of(const struct column *column, const struct rules *rules)
{
    const bool has_comma = column->type.modifiers & DECIMAL_COMMA;
    const bool infers_groups =
        !rules->thousands_size && !rules->thousands_is_given && other_mark(rules->point);
    struct notation notation = {.point = column->point,
                                .separator = rules->thousands_size == 1 ? rules->thousands[0] : 0,
                                .sure_point = SAW_FRACTION | SAW_SURE_POINT,
                                .refused = column->forbidden | DOES_NOT_FIT};
    if (has_comma)
        notation.sure_point =
            SAW_FRACTION | SAW_SURE_COMMA | (rules->comma_may_be_point ? SAW_TRUSTED_COMMA : 0);
    if (infers_groups) {
        notation.separator = (uint8_t)other_mark(column->point);
        notation.open_point = has_comma ? SAW_OPEN_COMMA : rules->tries_comma ? SAW_OPEN_POINT : 0;
        notation.open_groups = has_comma ? SAW_OPEN_POINT : SAW_OPEN_COMMA;
        notation.sure_groups =
            SAW_GROUPING | (has_comma ? SAW_SURE_COMMA | SAW_TRUSTED_COMMA : SAW_SURE_POINT);
    }
    /* The column's type and the options disagree about the comma, so only read_cell knows. */
    if (has_comma && (rules->point != '.' || rules->thousands[0] == ','))
        notation = (struct notation){
            .point = ',', .sure_point = DOES_NOT_FIT, .refused = notation.refused};
    if (is_integer_type(column->type.id))
        notation.refused |= SAW_FRACTION | SAW_BARE_EXPONENT | notation.open_point;
    return notation;
}

/* The digits of a group's numbers, each as high x 10^16 + middle x 10^8 + low. */
struct significands {
    ALIGNED uint32_t high[MASK_BITS], middle[MASK_BITS], low[MASK_BITS];
};

/* A group's numbers. All the values of a field that was not read are zero. */
struct numerals {
    /* Of the digits and marks, without the sign and the exponent. */
    uint32_t ends[MASK_BITS], sizes[MASK_BITS];
    struct significands digits;
    uint32_t exponents[MASK_BITS]; /* of its last digit, signed */
    uint32_t heads[MASK_BITS];     /* the first two bytes, of which the first may be a sign */
    uint32_t negative[MASK_BITS];  /* 1 or 0 */
    uint32_t evidence[MASK_BITS];  /* all that the spelling alone shows */
    uint64_t read;                 /* a bit for each field */
    bool are_small;                /* all have at most 15 digits and an exponent from -22 to 0 */
};

INLINE positions load_positions(const uint32_t *from)
{
    return (positions)load(from);
}

INLINE positions every_position(uint32_t value)
{
    return (positions){0} + value;
}

INLINE positions above(positions a, positions b)
{
    return (positions)((signed_positions)a > (signed_positions)b);
}

INLINE positions above_value(positions a, int32_t b)
{
    return (positions)((signed_positions)a > b);
}

INLINE positions choose(positions mask, positions if_set, positions if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

INLINE positions bytes_that_are(positions quad, uint8_t byte)
{
    return (positions)((bytes)quad == byte);
}

/* Copies the lowest byte of each lane to the other three. */
INLINE signed_bytes spread(positions values)
{
    return (signed_bytes)pick_bytes((bytes)values, repeat_table(counting_bytes) & 12);
}

INLINE positions distances_in(int quad)
{
    return every_position(0x01020304 + 0x04040404 * (uint32_t)quad);
}

/* The bytes of a quad that are farther from the end than this distance, which has been spread. */
INLINE positions bytes_beyond(signed_bytes distance, int quad)
{
    return (positions)((signed_bytes)distances_in(quad) > distance);
}

/* Non-zero where a byte is not 0 to 9. */
INLINE positions non_digits(positions digits)
{
    return (positions)excess((words)digits, splat(EVERY_BYTE(9)));
}

/* Loads the last `count` quads of each field. Every byte is XORed with '0', which turns digits into
 * their values, and those before the field's start become 0. */
INLINE void load_quads(positions *quads, int count, const uint8_t *text, const uint32_t *ends,
                       positions sizes)
{
    const signed_bytes size = spread(least(sizes, every_position(BEYOND_QUADS)));
    positions loaded[8];
    gather_transposed(loaded + 4, text - 16, ends, 1);
    if (count > 4)
        gather_transposed(loaded, text - 32, ends, 1);
#pragma GCC unroll 6
    for (int i = 0; i < count; i++)
        quads[i] = (loaded[7 - i] ^ 0x30303030) & ~bytes_beyond(size, i);
}

/* The distance of the byte `wanted`, or 0 if there is none. If there are several it is below 128,
 * but means nothing; removing one byte then leaves another of them among the digits. */
INLINE positions find_byte(const positions *quads, int count, uint8_t wanted)
{
    positions found = {0};
#pragma GCC unroll 6
    for (int i = 0; i < count; i++)
        found |= bytes_that_are(quads[i], wanted ^ '0') & distances_in(i);
    return sum_of_bytes(found);
}

/* Removes the byte that has `kept` bytes after it, by moving up those before it. */
INLINE void remove_byte(positions *quads, int count, positions kept)
{
    const signed_bytes last_kept = spread(kept);
#pragma GCC unroll 6
    for (int i = 0; i < count; i++) {
        const positions moved =
            quads[i] << 8 | (i + 1 < count ? quads[i + 1] : (positions){0}) >> 24;
        quads[i] = choose(bytes_beyond(last_kept, i), moved, quads[i]);
    }
}

/* What follows the digits and marks of each field. */
struct suffix {
    positions sizes, exponents, evidence;
};

/* Takes an E, any sign, and digits, of at most five bytes together. */
INLINE struct suffix read_exponents(const uint8_t *text, const uint32_t *ends, positions sizes)
{
    positions quads[2];
    load_quads(quads, 2, text, ends, sizes);
    const positions lower_case[2] = {quads[0] | 0x20202020, quads[1] | 0x20202020};
    /* As they are XORed with '0', which has the bit of the case, an e has become an E. */
    const positions letter = find_byte(lower_case, 2, 'E');
    if (is_zero((words)letter))
        return (struct suffix){{0}, {0}, {0}};

    const positions inside = ~bytes_beyond(spread(letter - 1), 0), first = inside & ~(inside << 8);
    const positions minus = bytes_that_are(quads[0], '-' ^ '0') & first;
    const positions sign = minus | (bytes_that_are(quads[0], '+' ^ '0') & first);
    const positions is_digit = inside & ~sign, digits = quads[0] & is_digit;
    const positions is_sound = (positions)(non_digits(digits) == 0) & (positions)(is_digit != 0) &
                               above(every_position(6), letter);
    const positions is_positive = (positions)(minus == 0);
    /* An unsound exponent is left among the digits, where its letter is refused. */
    return (struct suffix){least(letter, load_positions(ends)) & is_sound,
                           (is_positive - (quad_value(digits) ^ is_positive)) & is_sound,
                           choose((positions)(sign == 0), every_position(SAW_BARE_EXPONENT),
                                  every_position(SAW_FRACTION)) &
                               is_sound};
}

/* Takes the sign and the exponent off each field, and returns the quads that the rest needs. */
INLINE int read_edges(const struct group *group, bool has_exponents, struct numerals *out)
{
    positions least_room = every_position(UINT32_MAX);
    for (size_t i = 0; i < group->count; i += POSITION_LANES) {
        const positions ends = load_positions(group->ends + i);
        positions sizes = ends - load_positions(group->starts + i), heads[4];
        gather_transposed(heads, group->text, group->starts + i, 1);
        /* The two signs are the only bytes that become 0 or 2 here. */
        const positions is_signed = (positions)(((heads[0] - '+') & 0xfd) == 0);
        const struct suffix suffix = has_exponents
                                         ? read_exponents(group->text, group->ends + i, sizes)
                                         : (struct suffix){{0}, {0}, {0}};
        sizes = least(sizes + is_signed - suffix.sizes, every_position(BEYOND_QUADS));
        least_room = least(least_room, ~sizes);
        store(out->ends + i, (bytes)(ends - suffix.sizes));
        store(out->sizes + i, (bytes)sizes);
        store(out->exponents + i, (bytes)suffix.exponents);
        store(out->evidence + i, (bytes)suffix.evidence);
        store(out->heads + i, (bytes)heads[0]);
    }
    int quads = MOST_QUADS;
    while (quads > 2 && is_zero((words)above_value(~least_room, 4 * (quads - 1))))
        quads--;
    return quads;
}

/* The parts of a vector of numbers, as far as their marks go. */
struct layout {
    positions point;   /* its distance, or 0 */
    positions places;  /* the bytes after it */
    positions whole;   /* the bytes before it */
    positions is_open; /* all ones unless a leading zero or an exponent rules out groups */
};

/* Removes the separators from digits that have lost their point. Returns the evidence of the
 * groups, and clears `is_open` where there are any. */
INLINE positions remove_separators(positions *quads, int count, const struct notation *notation,
                                   struct layout *layout)
{
    positions found = {0};
#pragma GCC unroll 6
    for (int i = 0; i < count; i++)
        found =
            (positions)((bytes)found - (bytes)bytes_that_are(quads[i], notation->separator ^ '0'));
    if (is_zero((words)found))
        return found;

    /* With as many separators as removals, any that is out of place stays among the digits. */
    const positions groups = sum_of_bytes(found), is_grouped = above_value(groups, 0);
    positions is_sound = layout->is_open & (positions)(groups == layout->whole >> 2) &
                         above_value(layout->whole & 3, 0) & ~(positions)(layout->point == 1);
    const positions is_whole = (positions)(layout->point == 0);
    if (notation->sure_groups & SAW_TRUSTED_COMMA) /* 192.168.100.200 may be an address */
        is_sound &= ~(is_whole & (positions)(groups == 3));
    positions kept = layout->places, left = groups & is_sound;
    do {
        kept += 3;
        remove_byte(quads, count, choose(above_value(left, 0), kept, every_position(BEYOND_QUADS)));
        left -= 1;
    } while (!is_zero((words)above_value(left, 0)));
    layout->is_open &= ~is_grouped;
    return is_grouped & choose(is_whole & (positions)(groups == 1),
                               every_position(notation->open_groups),
                               every_position(notation->sure_groups));
}

/* The evidence of the decimal mark, together with that of any exponent. */
INLINE positions evidence_of_point(const struct notation *notation, const struct layout *layout,
                                   positions of_exponent)
{
    positions of_point = every_position(notation->sure_point);
    if (notation->open_point)
        of_point = choose(layout->is_open & (positions)(layout->point == 4) &
                              above_value(layout->whole, 0) & ~above_value(layout->whole, 3),
                          every_position(notation->open_point), of_point);
    return choose((positions)(layout->point == 0), of_exponent, of_point);
}

/* Eight digits: quad `low`, and the one before it. */
INLINE positions value_of_two(const positions *quads, int count, int low)
{
    if (low + 1 >= count)
        return low < count ? quad_value(quads[low]) : (positions){0};
    return (positions)weigh_quads(
        (words)(quad_value(quads[low + 1]) << 16 | quad_value(quads[low])),
        splat(0x2710000127100001)); /* 10000 and 1 */
}

/* Completes what read_edges began, for fields of up to `count` quads. */
INLINE void read_digits(const struct group *group, const struct notation *notation, int count,
                        struct numerals *out)
{
    const struct notation marks = *notation;
    uint64_t read = 0;
    positions large = {0};
    for (size_t i = 0; i < group->count; i += POSITION_LANES) {
        const positions sizes = load_positions(out->sizes + i),
                        head = load_positions(out->heads + i);
        const positions minus = (positions)((head & 0xff) == '-'),
                        plus = (positions)((head & 0xff) == '+');
        const positions starts_with_zero =
            (positions)((choose(minus | plus, head >> 8, head) & 0xff) == '0');
        const positions of_exponent = load_positions(out->evidence + i);
        positions quads[MOST_QUADS];
        load_quads(quads, count, group->text, out->ends + i, sizes);

        const positions point = find_byte(quads, count, marks.point);
        const positions has_point = above_value(point, 0);
        struct layout layout = {point, point + has_point, sizes - point,
                                (positions)(of_exponent == 0) & ~starts_with_zero};
        remove_byte(quads, count, (point - 1) & 0x7f);
        positions evidence = starts_with_zero & above_value(layout.whole, 1) & SAW_CODE;
        if (marks.separator)
            evidence |= remove_separators(quads, count, &marks, &layout);
        evidence |= evidence_of_point(&marks, &layout, of_exponent);

        const positions low = value_of_two(quads, count, 0), middle = value_of_two(quads, count, 2),
                        high = value_of_two(quads, count, 4);
        const positions exponents = load_positions(out->exponents + i) - layout.places;
        evidence |=
            (positions)((evidence & NOT_INTEGER) == 0) &
            ((plus & SAW_CODE) | (minus & above_value(low | middle | high, 0) & SAW_NEGATIVE));

        /* 2^64 is 1844.7 x 10^16. */
        positions faults =
            (evidence & marks.refused) | above_value(high, 1843) |
            above(every_position(1), sizes + has_point) | above_value(sizes, 4 * count) |
            above_value((positions)((exponents + SPLIT_REACH) & 0xffff), 2 * SPLIT_REACH);
#pragma GCC unroll 6
        for (int quad = 0; quad < count; quad++)
            faults |= non_digits(quads[quad]);
        const positions is_read = (positions)(faults == 0);
        read |= zero_positions(faults) << i;
        large |= is_read & (high | above_value(middle, 9999999) | above_value(exponents, 0) |
                            above(every_position(-22), exponents));
        store(out->digits.low + i, (bytes)(low & is_read));
        store(out->digits.middle + i, (bytes)(middle & is_read));
        store(out->digits.high + i, (bytes)(high & is_read));
        store(out->exponents + i, (bytes)(exponents & is_read));
        store(out->negative + i, (bytes)(minus & is_read & 1));
        store(out->evidence + i, (bytes)evidence);
    }
    out->read = read & low_bits(group->count);
    out->are_small = is_zero((words)large);
}

INLINE void read_numerals(const struct group *group, const struct notation *notation,
                          struct numerals *out)
{
    const int quads = read_edges(group, !(notation->refused & SAW_BARE_EXPONENT), out);
    if (quads == 2)
        read_digits(group, notation, 2, out);
    else if (quads == 3)
        read_digits(group, notation, 3, out);
    else if (quads == 4)
        read_digits(group, notation, 4, out);
    else if (quads == 5)
        read_digits(group, notation, 5, out);
    else
        read_digits(group, notation, MOST_QUADS, out);
}

/* The evidence of the chosen fields, but for what depends on how large they are. */
INLINE uint64_t evidence_of_spellings(const struct numerals *numerals, uint64_t chosen)
{
    static const uint32_t bits_of_lanes[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                               256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const positions lane_bits = load_positions(bits_of_lanes);
    /* With SPLIT_REACH added, the exponents are never negative. */
    positions evidence = {0}, integers = {0}, lowest = ~evidence, highest_inverted = ~evidence;
    for (size_t i = 0; chosen; i += POSITION_LANES, chosen >>= POSITION_LANES) {
        const positions is_left = (positions)(((uint32_t)chosen & lane_bits) == 0);
        const positions shown = load_positions(numerals->evidence + i) & ~is_left;
        const positions no_places = (positions)((shown & (SAW_FRACTION | SAW_BARE_EXPONENT)) == 0);
        const positions exponents = load_positions(numerals->exponents + i) + SPLIT_REACH;
        evidence |= shown;
        integers |= (positions)((shown & NOT_INTEGER) == 0) & ~is_left;
        lowest = least(lowest, exponents | no_places);
        highest_inverted = least(highest_inverted, ~(exponents + 1) | no_places);
    }
    uint32_t bits = 0, low = UINT32_MAX, high_inverted = UINT32_MAX;
    for (size_t i = 0; i < POSITION_LANES; i++) {
        bits |= evidence[i];
        low = lowest[i] < low ? lowest[i] : low;
        high_inverted = highest_inverted[i] < high_inverted ? highest_inverted[i] : high_inverted;
    }
    const uint64_t all = bits | (is_zero((words)integers) ? 0 : integer_counts());
    if (low == UINT32_MAX)
        return all;
    return all | join_evidence(place_counts(SPLIT_REACH - (int64_t)low),
                               place_counts(SPLIT_REACH + 1 - (int64_t)~high_inverted));
}

#endif
