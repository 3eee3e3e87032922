/* What a device knows about a column, and what it learns from the column's values. */
#ifndef CSVJET_VALUES_COLUMN_H
#define CSVJET_VALUES_COLUMN_H

#include "values/portable.h"

/* The order matters: the helpers below compare ranges of it. */
enum type_id {
    TYPE_BOOL,
    TYPE_INT8,
    TYPE_INT16,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_UINT8,
    TYPE_UINT16,
    TYPE_UINT32,
    TYPE_UINT64,
    TYPE_FLOAT32,
    TYPE_FLOAT64,
    TYPE_DECIMAL,
    TYPE_TIME,
    TYPE_DATE,
    TYPE_TIMESTAMP,
    TYPE_TIMESTAMP_TZ,
    TYPE_FIXED,
    TYPE_STRING,
    TYPE_STRING_VIEW,
    TYPE_BINARY,
    TYPE_COUNT
};

enum type_modifier {
    IN_NANOSECONDS = 1 << 0,
    DAY_FIRST = 1 << 1,
    MONTH_FIRST = 1 << 2,
    DECIMAL_COMMA = 1 << 3,
    GROUPED = 1 << 4, /* the mark that is not the decimal one may group digits */
    /* These two relax `exact`. */
    ROUNDED = 1 << 5, /* floats of up to 17 digits go unchecked */
    LOOSE = 1 << 6,   /* it does not apply to this column */
    ANY_ORDER = DAY_FIRST | MONTH_FIRST
};

struct type {
    uint8_t id;
    uint8_t modifiers;
    uint8_t precision;
    uint8_t scale;
    uint16_t bytes, characters; /* the limits of a fixed column; the second is 0 for none */
};

static inline bool is_integer_type(uint32_t id)
{
    return id >= TYPE_INT8 && id <= TYPE_UINT64;
}

static inline bool is_float_type(uint32_t id)
{
    return id == TYPE_FLOAT32 || id == TYPE_FLOAT64;
}

/* Whether a column is stored as offsets and data. */
static inline bool is_text_type(uint32_t id)
{
    return id >= TYPE_STRING;
}

/* Whether a value is its field's own bytes: text, or text padded to a fixed width. */
static inline bool is_verbatim_type(uint32_t id)
{
    return id >= TYPE_FIXED;
}

/* Evidence about a column is the OR of these bits over its values, so chunks can be merged in any
 * order. A value belongs to some families of types and rules the others out; the remaining bits
 * pick a type within a family, and mean nothing once that family is ruled out.
 *
 * Where evidence has 64 bits, the upper half counts digits, and join_evidence takes the place of
 * OR: see digit_counts.h. */
enum evidence {
    NOT_BOOL = 1 << 0,
    NOT_NUMBER = 1 << 1,
    NOT_TIME = 1 << 2,
    NOT_DATE = 1 << 3,
    ALL_FAMILIES = NOT_BOOL | NOT_NUMBER | NOT_TIME | NOT_DATE,
    SAW_VALUE = 1 << 4,
    /* PostgreSQL's bytea rules out every family, and alone among values does not show SAW_VALUE. So
     * a column has only bytea if, of those five bits, it has just these. */
    ONLY_BYTEA = ALL_FAMILIES,

    SAW_NEGATIVE = 1 << 5, /* an integer beyond 64 bits shows both of these */
    SAW_ABOVE_INT64 = 1 << 6,
    SAW_FRACTION = 1 << 7,         /* a sure decimal mark, or an exponent with a sign */
    SAW_BARE_EXPONENT = 1 << 8,    /* 731E42, which may be a code */
    SAW_CODE = 1 << 9,             /* leading zeros, or +1 */
    SAW_OUT_OF_RANGE = 1 << 10,    /* a float that became infinity or zero */
    FLOAT_CHANGES = 1 << 11,       /* the digits of an integer, or over 17 digits */
    FLOAT_CHANGES_SHORT = 1 << 12, /* those of any other number */

    /* "Point" stands for the input's usual decimal mark, and "comma" for the other of the two. */
    SAW_OPEN_POINT = 1 << 13,    /* 12.480, where the mark may be decimal or may group digits */
    SAW_OPEN_COMMA = 1 << 14,    /* 12,480 */
    SAW_SURE_POINT = 1 << 15,    /* 1.5 or 1,250,000: the decimal mark can only be the point */
    SAW_SURE_COMMA = 1 << 16,    /* 1,5 or 1.250.000 */
    SAW_TRUSTED_COMMA = 1 << 17, /* such a value that is not more likely a list or an address */
    SAW_GROUPING = 1 << 18,      /* sure grouping, where no thousands separator is set */
    UNSETTLED_MARKS = 1 << 19,   /* in the inputs of some delimiter; the host sets and clears it */
    MARK_EVIDENCE =
        SAW_OPEN_POINT | SAW_OPEN_COMMA | SAW_SURE_POINT | SAW_SURE_COMMA | SAW_GROUPING,

    /* Of dates in digits whose year comes last. Each input has its own order. */
    SAW_SLASHES = 1 << 20,
    SAW_DASHES = 1 << 21,
    NOT_DAY_FIRST = 1 << 22,
    NOT_MONTH_FIRST = 1 << 23,
    ORDER_EVIDENCE = SAW_SLASHES | SAW_DASHES | NOT_DAY_FIRST | NOT_MONTH_FIRST,

    SAW_CLOCK = 1 << 24,
    SAW_ZONE = 1 << 25,
    SAW_NO_ZONE = 1 << 26,
    SAW_NANOSECONDS = 1 << 27,
    SAW_DISTANT_DATE = 1 << 28, /* beyond what 64 bits of nanoseconds reach */

    /* Never merged into a column: these only make one value bad. */
    DOES_NOT_FIT = 1 << 29,
    INVALID_TEXT = 1 << 30
};

/* What makes a value bad in a fixed column. That has no other evidence, so these reuse its bits. */
enum fixed_fault {
    TOO_MANY_BYTES = 1 << 5,
    TOO_MANY_CHARACTERS = 1 << 6,
    ENDS_IN_ZERO = 1 << 7, /* which could not be told from the padding */
    FIXED_FAULTS = TOO_MANY_BYTES | TOO_MANY_CHARACTERS | ENDS_IN_ZERO
};

/* Among the bits that are watched for, this one makes a placeholder such as "-" show nothing. */
enum {
    SPARES_PLACEHOLDERS = DOES_NOT_FIT
};

/* Whether a value shows what is watched for. Of several families, it must rule out them all. */
static inline bool is_misfit(uint64_t evidence, uint32_t watched)
{
    const uint32_t families = watched & ALL_FAMILIES;
    return (evidence & (watched ^ families)) || (families && (evidence & families) == families);
}

static inline bool has_only_bytea(uint64_t evidence)
{
    return (evidence & (ALL_FAMILIES | SAW_VALUE)) == ONLY_BYTEA;
}

/* The bit that rules out the family of a type; 0 for text. */
static inline uint32_t family_of(uint32_t id)
{
    return id == TYPE_BOOL        ? NOT_BOOL
           : id <= TYPE_DECIMAL   ? NOT_NUMBER
           : id == TYPE_TIME      ? NOT_TIME
           : is_verbatim_type(id) ? 0
                                  : NOT_DATE;
}

/* The common spelling that a device may convert without read_cell. */
enum fast_path {
    FAST_NONE,
    FAST_INTEGER,
    FAST_FLOAT,
    FAST_DECIMAL,
    FAST_OTHER_NUMBER, /* on the CPU only: gives all the evidence that read_cell would */
    FAST_DATE,
    FAST_TIMESTAMP,
    /* Only the CPU has these two. The first is for times of day, and for dates beside a format. */
    FAST_OTHER_TIME,
    FAST_BOOL,
    FAST_TEXT,
    FAST_FIXED
};

struct column {
    struct type type;
    uint32_t field;     /* its position in a record */
    uint32_t width;     /* bytes a value; 0 for bool and text */
    uint32_t families;  /* those to try each value against */
    uint32_t forbidden; /* evidence that makes a value bad; none while the type may still widen */
    uint32_t watched;   /* count the values that are misfits by this evidence */
    uint32_t skipped_checks;    /* of the two FLOAT_CHANGES bits, those that no longer matter */
    uint32_t fraction_evidence; /* what the fast path reports for a sure decimal mark */
    uint8_t fast_path;
    uint8_t point;           /* the decimal mark that the fast path expects */
    uint8_t point_may_group; /* so the fast path must tell SAW_OPEN_POINT from a sure mark */
    uint8_t declared;        /* and not `exact`, so leading zeros are of no interest */
    uint8_t is_bytea;        /* binary, and spelled in hex */
    /* A device need not report digit counts that the first of these covers. For the vector paths,
     * the second is the greatest magnitude that it covers, and the third has the bits of their
     * `scales` that it does not. */
    uint64_t known_counts, most_known, new_scales;
    /* The range of an integer type, as magnitudes. A decimal's fast path stays within the first. */
    uint64_t most_positive, most_negative;
    uint64_t decimal_unit; /* ten to the scale */
    /* The null tokens that a fast path could take for values, as bits of struct null_token. */
    uint64_t tokens_like_values;
};

enum {
    TOKEN_BYTES = 1024,
    TOKEN_LONGEST = 63,
    FORMAT_BYTES = 96,
    MOST_BOOL_WORDS = 32,
    BOOL_WORD_LONGEST = 38,
    /* Outside these, any 64-bit integer times the power is zero or infinity in float64. */
    POWER_FIRST = -342,
    POWER_LAST = 308
};

/* A spelling that true-values or false-values gives. */
struct bool_word {
    uint64_t evidence; /* against every family, since a word such as 1 is a number too */
    uint8_t text[BOOL_WORD_LONGEST]; /* padded with zeros */
    uint8_t size, truth;
};

/* How values are spelled, for all the columns of one input. */
struct rules {
    uint64_t powers_of_ten[POWER_LAST - POWER_FIRST + 1]; /* the top 64 bits, rounded down */
    uint64_t token_sizes;                                 /* bit n: some null token has n bytes */
    struct bool_word bool_words[MOST_BOOL_WORDS];
    uint32_t bool_word_count;
    uint32_t token_bytes;
    uint8_t thousands[4];
    uint8_t thousands_size;
    uint8_t point;
    uint8_t thousands_is_given; /* even as none, so no other grouping is looked for */
    uint8_t tries_comma;        /* as a decimal mark, since no option has settled that */
    uint8_t comma_may_be_point; /* and it is not the delimiter, so 3,5 alone is proof of it */
    uint8_t tokens_in_text;
    uint8_t null_mark_in_text; /* an unquoted \N */
    uint8_t trim;
    uint8_t database;            /* an enum database_kind */
    uint8_t needs_bool_declared; /* so inference never gives that type */
    uint8_t padding_makes_text;  /* spaces around a value or a null token, unless `trim` is set */
    uint8_t token_starts[256];   /* by first byte: bit n % 8 if a null token of n bytes has it */
    uint8_t tokens[TOKEN_BYTES]; /* each a size byte, then its text */
    uint8_t formats[2][FORMAT_BYTES]; /* strptime formats for timestamps and dates, or empty */
};

/* In a dump, an empty field is null only if the empty text is a null token. */
static inline bool keeps_empty_text(GLOBAL const struct rules *rules)
{
    return rules->database && !(rules->token_sizes & 1);
}

#endif
