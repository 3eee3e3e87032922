/* Converts a column of numbers, a group of up to 64 fields at a time. A group takes the plain way
 * (simd/plain_text.h) if that suits nearly all its fields, or else the general one
 * (simd/number_text.h). */
#include "simd/number_decimals.h"
#include "simd/plain_values.h"

/* Converts the fields of a group that have any usual spelling, and zeroes the other values. */
static __attribute__((noinline)) uint64_t
convert_any_numbers(struct reader *reader, const struct group *from, uint64_t non_empty)
{
    const struct group group = *from;
    const uint32_t id = reader->column->type.id;
    struct numerals numerals;
    read_numerals(&group, &reader->notation, &numerals);
    uint64_t valid;
    if (id == TYPE_DECIMAL)
        valid = make_decimals(reader, &numerals, &group);
    else if (id == TYPE_FLOAT32)
        valid = make_floats(reader, &numerals, &group, 4, false);
    else if (id != TYPE_FLOAT64)
        valid = make_integers(reader, &numerals, &group);
    else if (numerals.are_small)
        valid = make_floats(reader, &numerals, &group, 8, true);
    else
        valid = make_floats(reader, &numerals, &group, 8, false);
    note_evidence(reader, evidence_of_spellings(&numerals, valid));
    return is_float_type(id) ? valid | make_named_floats(reader, &group, non_empty & ~valid)
                             : valid;
}

/* The fields of groups that are mostly empty are packed together, so that no lane is idle. */
struct packed {
    size_t count;
    ALIGNED uint32_t rows[MASK_BITS], starts[MASK_BITS], ends[MASK_BITS];
    ALIGNED uint8_t values[MASK_BITS * 16];
};

/* Moving a field there and back costs more than converting a short one. */
INLINE bool is_worth_packing(const struct group *group, const struct survey *survey)
{
    const size_t filled = (size_t)__builtin_popcountll(survey->non_empty);
    return filled * 2 <= group->count &&
           (survey->longest > 8 || filled * 8 <= (survey->longest > 4 ? group->count : 0));
}

/* Adds a group's fields, the first of which is row `first`, and zeroes its values. */
INLINE void pack_fields(struct packed *packed, const struct group *group, uint64_t non_empty,
                        size_t first, uint32_t width)
{
    size_t count = packed->count;
    for (uint64_t left = non_empty; left; left &= left - 1, count++) {
        const size_t row = (size_t)__builtin_ctzll(left);
        packed->rows[count] = (uint32_t)(first + row);
        packed->starts[count] = group->starts[row];
        packed->ends[count] = group->ends[row];
    }
    packed->count = count;
#pragma GCC unroll 4
    for (size_t i = 0; i < MASK_BITS; i += LANES)
        store_lanes(group->values, i, splat(0), width);
}

/* Makes the spans of a short group empty from its count on, in a copy. */
INLINE void pad_group(struct group *group, uint32_t starts[MASK_BITS], uint32_t ends[MASK_BITS])
{
    const positions counting = widen_bytes(counting_bytes);
    for (size_t i = 0; i < MASK_BITS; i += POSITION_LANES) {
        const positions is_inside = above(every_position((uint32_t)(group->count - i)), counting);
        store(starts + i, (bytes)(load_positions(group->starts + i) & is_inside));
        store(ends + i, (bytes)(load_positions(group->ends + i) & is_inside));
    }
    group->starts = starts;
    group->ends = ends;
}

/* Moves the values to their rows, whose bits so far say that they are valid. */
INLINE void unpack_values(struct packed *packed, uint64_t valid, const struct converted *out,
                          uint32_t width)
{
    uint8_t *values = out->values;
    const size_t count = packed->count;
    for (size_t i = 0; i < count; i++)
        memcpy(values + (size_t)packed->rows[i] * width, packed->values + i * width, width);
    for (uint64_t left = ~valid & low_bits(count); left; left &= left - 1) {
        const uint32_t row = packed->rows[__builtin_ctzll(left)];
        out->valid[row / MASK_BITS] ^= (uint64_t)1 << row % MASK_BITS;
        out->deferred[row / MASK_BITS] ^= (uint64_t)1 << row % MASK_BITS;
    }
    packed->count = 0;
}

/* Returns the evidence of the groups that `plain_way`, which may be NULL, did not take. */
INLINE uint64_t convert_numbers(const struct spans *spans, const struct converted *out,
                                uint32_t width, plain_fn *plain_way, struct plain_column *state)
{
    const struct spans in = *spans;
    struct reader reader;
    reader.column = NULL; /* most columns never need it */
    struct packed packed;
    packed.count = 0;
    ALIGNED uint32_t starts[MASK_BITS], ends[MASK_BITS];
    for (size_t first = 0; first < in.count || packed.count;) {
        const size_t word = first / MASK_BITS;
        struct group group = {in.text,
                              in.starts + first,
                              in.ends + first,
                              in.count - first < MASK_BITS ? in.count - first : MASK_BITS,
                              (uint8_t *)out->values + first * width,
                              width};
        if (group.count < MASK_BITS)
            pad_group(&group, starts, ends);
        struct survey survey;
        survey_group(&group, &survey);
        /* A last group would be alone in the pack. */
        const bool has_company = packed.count || first + MASK_BITS < in.count;
        const bool packs = has_company ? is_worth_packing(&group, &survey) : !survey.non_empty;
        if (packs && group.count &&
            packed.count + (size_t)__builtin_popcountll(survey.non_empty) <= MASK_BITS) {
            pack_fields(&packed, &group, survey.non_empty, first, width);
            out->valid[word] = survey.non_empty;
            out->deferred[word] = 0;
            first += group.count;
            continue;
        }
        /* The packed fields go next if there is no room for more, or there are no more. */
        if (packs) {
            group = (struct group){in.text,      packed.starts, packed.ends,
                                   packed.count, packed.values, width};
            pad_group(&group, starts, ends);
            survey_group(&group, &survey);
        }

        uint64_t valid;
        if (plain_way && plain_way(&group, &survey, width, state, &valid)) {
            for (uint64_t left = survey.non_empty & ~valid; left; left &= left - 1)
                memset(group.values + (size_t)__builtin_ctzll(left) * width, 0, width);
        } else {
            if (!reader.column)
                start_reader(&reader, state->column, out->rules);
            valid = convert_any_numbers(&reader, &group, survey.non_empty);
        }
        if (packs) {
            unpack_values(&packed, valid, out, width);
        } else {
            out->valid[word] = valid;
            out->deferred[word] = survey.non_empty & ~valid;
            first += group.count;
        }
    }
    return !reader.column            ? 0
           : state->column->declared ? (uint32_t)reader.evidence
                                     : reader.evidence;
}

static uint64_t convert_integers(const struct column *column, const struct spans *spans,
                                 const struct converted *out)
{
    struct plain_column state;
    start_plain_column(&state, column);
    const uint64_t evidence =
        column->width == 8 ? convert_numbers(spans, out, 8, plain_integers, &state)
                           : convert_numbers(spans, out, column->width, plain_integers, &state);
    return join_evidence(evidence, evidence_of_integers(&state));
}

static uint64_t convert_floats(const struct column *column, const struct spans *spans,
                               const struct converted *out)
{
    struct plain_column state;
    start_plain_column(&state, column);
    if (column->type.id == TYPE_FLOAT32)
        return convert_numbers(spans, out, 4, plain_floats, &state);
    const uint64_t evidence = convert_numbers(spans, out, 8, plain_floats, &state);
    return join_evidence(evidence, evidence_of_floats(&state));
}

static uint64_t convert_decimals(const struct column *column, const struct spans *spans,
                                 const struct converted *out)
{
    struct plain_column state;
    start_plain_column(&state, column);
    return convert_numbers(spans, out, 16, plain_decimals, &state);
}

static uint64_t convert_other_numbers(const struct column *column, const struct spans *spans,
                                      const struct converted *out)
{
    struct plain_column state;
    start_plain_column(&state, column);
    return convert_numbers(spans, out, column->width, NULL, &state);
}
