/* The headers in this folder are compiled twice: as C11, and as OpenCL C 1.2 inside the kernels,
 * so that every backend reads a value with the same code. This file covers the differences.
 *
 * Structs here cross to the device as bytes, so they hold only fixed-width integers. */
#ifndef CSVJET_VALUES_PORTABLE_H
#define CSVJET_VALUES_PORTABLE_H

#ifdef __OPENCL_VERSION__

typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
typedef int int32_t;
typedef long int64_t;

#define GLOBAL __global
#define LITERAL __constant
#define multiply_high(a, b) mul_hi((ulong)(a), (ulong)(b))
#define leading_zeros(x) ((int)clz((ulong)(x)))

#else

#include <stdbool.h>
#include <stdint.h>

#define GLOBAL
#define LITERAL const
#define leading_zeros(x) __builtin_clzll(x)

static inline uint64_t multiply_high(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    return (uint64_t)(__extension__((unsigned __int128)a * b) >> 64);
#else
    uint64_t low = (a & 0xffffffff) * (b & 0xffffffff);
    uint64_t middle = (a >> 32) * (b & 0xffffffff) + (low >> 32);
    uint64_t other = (a & 0xffffffff) * (b >> 32) + (middle & 0xffffffff);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
#endif
}

#endif

/* The system whose dump an input is: the choices of the option `dialect`, in their order. */
enum database_kind {
    NO_DATABASE,
    POSTGRES_CSV_DUMP,
    POSTGRES_TEXT_DUMP,
    MYSQL_DUMP
};

static inline bool is_postgres(uint32_t database)
{
    return database == POSTGRES_CSV_DUMP || database == POSTGRES_TEXT_DUMP;
}

/* The date and the timestamp that stand for infinity, as in DuckDB. Negated, they are its minus. */
#define INFINITE_DAYS 0x7fffffff
#define INFINITE_MICROSECONDS 0x7fffffffffffffffL

/* A position in some text, and where that text ends. */
struct cursor {
    GLOBAL const uint8_t *at;
    GLOBAL const uint8_t *end;
};

static inline bool is_digit(uint32_t byte)
{
    return byte - '0' < 10;
}

enum {
    NO_HEX_DIGIT = 16
};

static inline uint32_t hex_digit(uint32_t byte)
{
    const uint32_t letter = (byte | 0x20) - 'a';
    return is_digit(byte) ? byte - '0' : letter < 6 ? letter + 10 : NO_HEX_DIGIT;
}

static inline bool is_line_end(uint32_t byte)
{
    return byte == '\n' || byte == '\r';
}

/* The next byte, or 0 at the end. */
static inline uint32_t peek(const struct cursor *text)
{
    return text->at < text->end ? *text->at : 0;
}

static inline bool take(struct cursor *text, uint32_t byte)
{
    if (text->at == text->end || *text->at != byte)
        return false;
    text->at++;
    return true;
}

static inline bool starts_with(struct cursor text, GLOBAL const uint8_t *prefix, uint32_t size)
{
    if (text.end - text.at < (int64_t)size)
        return false;
    for (uint32_t i = 0; i < size; i++)
        if (text.at[i] != prefix[i])
            return false;
    return true;
}

/* Takes `word`, which is lower-case letters, in any case. */
static inline bool take_word(struct cursor *text, LITERAL char *word, int size)
{
    if (text->end - text->at < size)
        return false;
    for (int i = 0; i < size; i++)
        if ((text->at[i] | 0x20) != word[i])
            return false;
    text->at += size;
    return true;
}

static inline struct cursor without_spaces(struct cursor text)
{
    while (text.at < text.end && *text.at == ' ')
        text.at++;
    while (text.at < text.end && text.end[-1] == ' ')
        text.end--;
    return text;
}

#endif
