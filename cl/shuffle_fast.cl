/* The common spellings of numbers and dates. Whatever these refuse goes to read_cell.
 *
 * OpenCL 1.2 has no pointer that is either local or global, so a view holds one of each, and each
 * caller is compiled once for either. */

struct text_view {
    __local const uchar *staged;
    __global const uchar *text;
    bool is_staged; /* known at compile time */
};

INLINE uint byte_at(struct text_view view, uint position)
{
    return view.is_staged ? view.staged[position] : view.text[position];
}

/* -?digits[.digits], of up to 19 digits. */
struct numeral {
    ulong magnitude;
    uint digits, places;
    bool is_negative, has_point, starts_with_zero;
};

INLINE bool read_numeral(struct text_view view, uint at, uint end, uint point,
                         struct numeral *number)
{
    uint first = byte_at(view, at);
    number->is_negative = first == '-';
    at += number->is_negative;
    if (number->is_negative)
        first = byte_at(view, at);
    const uint start = at;
    uint point_at = end, low = 0;
    bool is_sound = end - at <= 20;
    /* Nine digits fit 32 bits, whose arithmetic is several times faster here. */
    for (const uint stop = min(end, at + 9); at < stop; at++) {
        uint byte = byte_at(view, at);
        if (is_digit(byte)) {
            low = low * 10 + (byte - '0');
        } else {
            is_sound &= byte == point && point_at == end;
            point_at = at;
        }
    }
    number->magnitude = low;
    for (; at < end && is_sound; at++) {
        uint byte = byte_at(view, at);
        if (is_digit(byte)) {
            number->magnitude = number->magnitude * 10 + (byte - '0');
        } else {
            is_sound = byte == point && point_at == end;
            point_at = at;
        }
    }
    number->has_point = point_at != end;
    number->digits = end - start - number->has_point;
    number->places = end - point_at - number->has_point;
    number->starts_with_zero = first == '0';
    return is_sound && number->digits - 1 < 19;
}

INLINE bool has_leading_zero(const struct numeral *number)
{
    return number->starts_with_zero && number->digits - number->places > 1;
}

/* For a number without a leading zero. */
INLINE ulong counts_of_whole_digits(const struct numeral *number)
{
    return whole_digit_counts(number->digits - number->places - number->starts_with_zero);
}

INLINE ulong with_sign(ulong magnitude, bool is_negative)
{
    return is_negative ? 0 - magnitude : magnitude;
}

INLINE bool convert_integer(const struct numeral *number, struct placement place,
                            __global const struct column *column, ulong *value, ulong *evidence)
{
    *value = with_sign(number->magnitude, number->is_negative);
    if (!(place.flags & IS_DECLARED)) {
        if (number->magnitude >> 53 && number->magnitude << clz(number->magnitude) & 0x7ff)
            *evidence |= FLOAT_CHANGES;
        *evidence |= number->is_negative && number->magnitude ? SAW_NEGATIVE : 0;
        *evidence |= counts_of_whole_digits(number);
    }
    /* Signed or not, the type holds this, which spares loading its range. */
    if (!number->is_negative && number->magnitude >> (8 * place.width - 1) == 0)
        return !number->has_point;
    return !number->has_point && number->magnitude >> 63 == 0 &&
           number->magnitude <=
               (number->is_negative ? column->most_negative : column->most_positive);
}

INLINE ulong float_evidence(const struct numeral *number, struct placement place,
                            __global const struct column *column)
{
    const ulong whole = counts_of_whole_digits(number);
    if (!number->has_point)
        return whole | integer_counts();
    if ((place.flags & POINT_MAY_GROUP) && number->places == 3 && number->magnitude - 1000 < 999000)
        return whole | SAW_OPEN_POINT;
    return whole | place_counts(number->places) | column->fraction_evidence;
}

INLINE bool convert_float(const struct numeral *number, struct placement place,
                          __global const struct column *column, __global const struct rules *rules,
                          ulong *value, ulong *evidence)
{
    const bool single = place.width == 4;
    *value = number->is_negative ? (ulong)1 << (single ? 31 : 63) : 0;
    if (!(place.flags & IS_DECLARED))
        *evidence = float_evidence(number, place, column);
    if (!number->magnitude)
        return true;
    struct float_estimate estimate =
        single ? estimate_float(rules, number->magnitude, -(int)number->places, false, true)
               : estimate_float(rules, number->magnitude, -(int)number->places, false, false);
    *value |= estimate.bits + estimate.round_up;
    /* Only inference cares whether a double keeps more than 15 digits. */
    if (estimate.near_midpoint || number->digits <= 15 || (place.flags & IS_DECLARED))
        return !estimate.near_midpoint;
    return number->has_point &&
           (number->magnitude < least_checked_digits(column->skipped_checks) ||
            test_quickly(rules, number->magnitude, number->places, binary_of(*value)) == SURVIVES);
}

INLINE bool convert_decimal(const struct numeral *number, __global const struct column *column,
                            ulong *value)
{
    const uint scale = column->type.scale;
    if (number->places > scale || number->digits + (scale - number->places) > 18)
        return false;
    ulong magnitude = number->magnitude;
    for (uint i = number->places; i < scale; i++)
        magnitude *= 10;
    *value = with_sign(magnitude, number->is_negative);
    return magnitude <= column->most_positive;
}

/* Two digits; `worst` gathers the largest digit seen, which is above 9 if any was none. */
INLINE uint read_pair(struct text_view view, uint at, uint *worst)
{
    uint tens = byte_at(view, at) - '0', ones = byte_at(view, at + 1) - '0';
    *worst = max(*worst, max(tens, ones));
    return tens * 10 + ones;
}

/* YYYY-MM-DD, well within the reach of nanoseconds. */
INLINE bool convert_date(struct text_view view, uint at, int *days)
{
    uint worst = 0, year = read_pair(view, at, &worst) * 100;
    year += read_pair(view, at + 2, &worst);
    uint month = read_pair(view, at + 5, &worst), day = read_pair(view, at + 8, &worst);
    *days = days_since_epoch(year, month, day);
    return worst <= 9 && byte_at(view, at + 4) == '-' && byte_at(view, at + 7) == '-' &&
           year - 1700 < 500 && is_valid_date(year, month, day);
}

/* [.ffffff][Z|+HH:MM] */
INLINE bool read_timestamp_end(struct text_view view, uint at, uint end, bool has_zone,
                               int *seconds, uint *microseconds)
{
    uint worst = 0;
    if (has_zone && end > at && byte_at(view, end - 1) == 'Z') {
        end--;
    } else if (has_zone) {
        if (end - at < 6)
            return false;
        end -= 6;
        uint sign = byte_at(view, end), hours = read_pair(view, end + 1, &worst);
        uint minutes = read_pair(view, end + 4, &worst);
        if ((sign != '+' && sign != '-') || byte_at(view, end + 3) != ':' || hours > 23 ||
            minutes > 59)
            return false;
        *seconds += (sign == '-' ? 60 : -60) * (int)(hours * 60 + minutes);
    }
    if (at != end && (end - at - 2 > 5 || byte_at(view, at++) != '.'))
        return false;
    for (int i = 0; i < 6; i++) {
        uint digit = at < end ? byte_at(view, at++) - '0' : 0;
        worst = max(worst, digit);
        *microseconds = *microseconds * 10 + digit;
    }
    return worst <= 9;
}

INLINE bool convert_timestamp(struct text_view view, uint at, uint end, struct type type,
                              ulong *value)
{
    int days;
    uint worst = 0, microseconds = 0, joint = byte_at(view, at + 10);
    uint hour = read_pair(view, at + 11, &worst), minute = read_pair(view, at + 14, &worst);
    uint second = read_pair(view, at + 17, &worst);
    int seconds = (int)(hour * 3600 + minute * 60 + second);
    bool is_sound = convert_date(view, at, &days) && worst <= 9 && (joint == ' ' || joint == 'T') &&
                    byte_at(view, at + 13) == ':' && byte_at(view, at + 16) == ':' && hour < 24 &&
                    minute < 60 && second < 60;
    const bool has_zone = type.id == TYPE_TIMESTAMP_TZ;
    if (has_zone || end != at + 19)
        is_sound &= read_timestamp_end(view, at + 19, end, has_zone, &seconds, &microseconds);
    *value = (ulong)((long)days * SECONDS_A_DAY + seconds) * 1000000 + microseconds;
    if (type.modifiers & IN_NANOSECONDS)
        *value *= 1000;
    return is_sound;
}

/* The field is not empty, and its column is not text. */
INLINE bool convert_common(struct text_view view, uint at, uint end, struct placement place,
                           __global const struct column *column, __global const struct rules *rules,
                           ulong *value, ulong *evidence)
{
    if (place.fast_path == FAST_TIMESTAMP)
        return end - at >= 19 && convert_timestamp(view, at, end, column->type, value);
    if (place.fast_path == FAST_DATE) {
        int days = 0;
        bool is_sound = end - at == 10 && convert_date(view, at, &days);
        *value = (uint)days;
        return is_sound;
    }
    struct numeral number;
    if (place.fast_path == FAST_NONE || !read_numeral(view, at, end, place.point, &number) ||
        (has_leading_zero(&number) && !(place.flags & IS_DECLARED)))
        return false;
    if (place.fast_path == FAST_INTEGER)
        return convert_integer(&number, place, column, value, evidence);
    if (place.fast_path == FAST_FLOAT)
        return convert_float(&number, place, column, rules, value, evidence);
    return convert_decimal(&number, column, value);
}
