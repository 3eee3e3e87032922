#include "options/type_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/names.h"
#include "values/digit_counts.h"

enum {
    OF_NUMBERS = DECIMAL_COMMA | GROUPED | LOOSE
};

static const struct {
    const char *name;
    const char *arrow_format; /* in microseconds, where there is a unit: its third letter */
    enum storage storage;
    uint8_t width;
    uint8_t modifiers;
} types[TYPE_COUNT] = {
    [TYPE_BOOL] = {"bool", "b", STORED_AS_BIT, 0, 0},
    [TYPE_INT8] = {"int8", "c", STORED_SIGNED, 1, OF_NUMBERS},
    [TYPE_INT16] = {"int16", "s", STORED_SIGNED, 2, OF_NUMBERS},
    [TYPE_INT32] = {"int32", "i", STORED_SIGNED, 4, OF_NUMBERS},
    [TYPE_INT64] = {"int64", "l", STORED_SIGNED, 8, OF_NUMBERS},
    [TYPE_UINT8] = {"uint8", "C", STORED_UNSIGNED, 1, OF_NUMBERS},
    [TYPE_UINT16] = {"uint16", "S", STORED_UNSIGNED, 2, OF_NUMBERS},
    [TYPE_UINT32] = {"uint32", "I", STORED_UNSIGNED, 4, OF_NUMBERS},
    [TYPE_UINT64] = {"uint64", "L", STORED_UNSIGNED, 8, OF_NUMBERS},
    [TYPE_FLOAT32] = {"float32", "f", STORED_AS_FLOAT, 4, OF_NUMBERS},
    [TYPE_FLOAT64] = {"float64", "g", STORED_AS_FLOAT, 8, OF_NUMBERS | ROUNDED},
    [TYPE_DECIMAL] = {"decimal", "d", STORED_SIGNED, 16, OF_NUMBERS},
    [TYPE_TIME] = {"time", "ttu", STORED_SIGNED, 8, IN_NANOSECONDS},
    [TYPE_DATE] = {"date", "tdD", STORED_SIGNED, 4, ANY_ORDER},
    [TYPE_TIMESTAMP] = {"timestamp", "tsu:", STORED_SIGNED, 8, IN_NANOSECONDS | ANY_ORDER},
    [TYPE_TIMESTAMP_TZ] = {"timestamp_tz", "tsu:UTC", STORED_SIGNED, 8, IN_NANOSECONDS | ANY_ORDER},
    [TYPE_FIXED] = {"fixed", "w", STORED_AS_BYTES, 0, 0},
    [TYPE_STRING] = {"string", "u", STORED_AS_BYTES, 0, 0},
    [TYPE_STRING_VIEW] = {"string_view", "vu", STORED_AS_BYTES, 0, 0},
    [TYPE_BINARY] = {"binary", "z", STORED_AS_BYTES, 0, 0},
};

/* This is a string with a modifier, so it has no row above. */
static const char category_name[] = "category";

/* By bit of enum type_modifier. */
static const char *const modifier_names[] = {"ns",      "dmy",     "mdy",  "comma",
                                             "grouped", "rounded", "loose"};

_Static_assert(1 << COUNT_OF(modifier_names) <= CATEGORICAL, "the modifiers have run out of bits");

static bool parse_modifier(struct type *type, const char *word)
{
    for (size_t bit = 0; bit < COUNT_OF(modifier_names); bit++) {
        if (strcmp(word, modifier_names[bit]) == 0 && (types[type->id].modifiers >> bit & 1)) {
            type->modifiers |= 1 << bit;
            return (type->modifiers & ANY_ORDER) != ANY_ORDER;
        }
    }
    return false;
}

/* `arguments` follows the opening parenthesis, and is cut up. */
static bool parse_arguments(struct type *type, char *arguments)
{
    size_t size = strlen(arguments), position = 0;
    if (!size || arguments[size - 1] != ')')
        return false;
    arguments[size - 1] = '\0';
    char *rest = NULL;
    for (char *word = strtok_r(arguments, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        const bool is_size = position < 2 && strspn(word, "0123456789") == strlen(word);
        const unsigned long size_given = strtoul(word, NULL, 10);
        if (type->id == TYPE_DECIMAL && is_size)
            *(position ? &type->scale : &type->precision) = MIN(size_given, UINT8_MAX);
        else if (type->id == TYPE_FIXED && is_size && size_given - 1 < UINT16_MAX)
            *(position ? &type->characters : &type->bytes) = (uint16_t)size_given;
        else if (!parse_modifier(type, word))
            return false;
        position++;
    }
    return true;
}

/* Among equally near names, the widest type. */
static const char *nearest_type(const char *name)
{
    static const char *const habits[][2] = {
        {"str", "string"},       {"text", "string"},        {"utf8", "string"},
        {"varchar", "string"},   {"double", "float64"},     {"int", "int64"},
        {"integer", "int64"},    {"datetime", "timestamp"}, {"dictionary", category_name},
        {"enum", category_name}, {"factor", category_name}, {"categorical", category_name}};
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (strcasecmp(name, habits[i][0]) == 0)
            return habits[i][1];
    const char *nearest = category_name;
    for (size_t id = 0; id < TYPE_COUNT; id++)
        if (csvjet_edit_distance(name, types[id].name) <= csvjet_edit_distance(name, nearest))
            nearest = types[id].name;
    return nearest;
}

int csvjet_type_parse(struct type *type, const char *text, csvjet_error *error)
{
    char name[64];
    snprintf(name, sizeof name, "%s", text);
    char *arguments = strchr(name, '(');
    if (arguments)
        *arguments++ = '\0';
    *type = (struct type){0};
    if (strcasecmp(text, category_name) == 0) {
        *type = (struct type){.id = TYPE_STRING, .modifiers = CATEGORICAL};
        return 0;
    }
    while (type->id < TYPE_COUNT && strcasecmp(name, types[type->id].name) != 0)
        type->id++;
    if (type->id == TYPE_COUNT)
        return fail_usage(error, "types: unknown type \"%s\"; did you mean %s?", text,
                          nearest_type(name));
    const bool takes_arguments = !arguments || parse_arguments(type, arguments);
    if (type->id == TYPE_FIXED && (!takes_arguments || !type->bytes))
        return fail_usage(
            error, "types: \"%s\" must be fixed(bytes) or fixed(bytes,chars), each from 1 to %d",
            text, UINT16_MAX);
    if (!takes_arguments)
        return fail_usage(error, "types: %s does not take the arguments in \"%s\"",
                          types[type->id].name, text);
    if (type->id == TYPE_DECIMAL &&
        (!type->precision || type->precision > DECIMAL_DIGITS || type->scale > type->precision))
        return fail_usage(error,
                          "types: \"%s\" must be decimal(p,s) with p from 1 to %d, and s up to p",
                          text, DECIMAL_DIGITS);
    return 0;
}

const char *csvjet_type_name(char out[TYPE_TEXT_BYTES], struct type type)
{
    char *end = out + sprintf(out, "%s", is_category(type) ? category_name : types[type.id].name);
    char *arguments = end;
    if (type.id == TYPE_DECIMAL)
        end += sprintf(end, ",%d,%d", type.precision, type.scale);
    if (type.bytes)
        end += sprintf(end, ",%d", type.bytes);
    if (type.characters)
        end += sprintf(end, ",%d", type.characters);
    for (size_t bit = 0; bit < COUNT_OF(modifier_names); bit++)
        if (type.modifiers >> bit & 1)
            end += sprintf(end, ",%s", modifier_names[bit]);
    if (end != arguments) {
        *arguments = '(';
        memcpy(end, ")", 2);
    }
    return out;
}

const char *csvjet_type_arrow_format(char out[TYPE_TEXT_BYTES], struct type type)
{
    if (type.id == TYPE_DECIMAL)
        snprintf(out, TYPE_TEXT_BYTES, "d:%d,%d", type.precision, type.scale);
    else if (type.id == TYPE_FIXED)
        snprintf(out, TYPE_TEXT_BYTES, "w:%d", type.bytes);
    else
        snprintf(out, TYPE_TEXT_BYTES, "%s", types[type.id].arrow_format);
    if (type.modifiers & IN_NANOSECONDS)
        out[2] = 'n';
    return out;
}

uint32_t csvjet_type_width(struct type type)
{
    return type.id == TYPE_FIXED ? type.bytes : types[type.id].width;
}

enum storage csvjet_type_storage(struct type type)
{
    return types[type.id].storage;
}

uint32_t csvjet_format_width(const char *format)
{
    char own[TYPE_TEXT_BYTES];
    if (*format == *types[TYPE_FIXED].arrow_format)
        return (uint32_t)strtoul(format + 2, NULL, 10);
    if (*format == *types[TYPE_DECIMAL].arrow_format)
        return types[TYPE_DECIMAL].width;
    for (size_t id = 0; id < TYPE_COUNT; id++) {
        const struct type finest = {.id = (uint8_t)id, .modifiers = types[id].modifiers};
        if (strcmp(format, types[id].arrow_format) == 0 ||
            strcmp(format, csvjet_type_arrow_format(own, finest)) == 0)
            return types[id].width;
    }
    return 0;
}
