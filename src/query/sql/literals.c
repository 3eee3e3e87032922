/* Literals are read by the parsers that read fields, so equal spellings are equal values. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "query/sql/expressions.h"
#include "schema/parse_plan.h"

uint32_t csvjet_literal(struct binder *binder, struct type type, const char *text)
{
    const struct schema_column column = {.type = type, .typing = DECLARED, .default_value = text};
    uint64_t value[2];
    if (!csvjet_default_value(binder->rules, &column, value))
        return NO_NODE;
    if (type.id == TYPE_FLOAT32) {
        float narrow;
        memcpy(&narrow, value, sizeof narrow);
        memcpy(value, &(double){narrow}, sizeof(double));
    } else if (type.id == TYPE_DATE) {
        value[0] = (uint64_t)(int32_t)value[0];
    }
    return csvjet_constant(binder, type, value, value_size(type));
}

uint32_t csvjet_number_literal(struct binder *binder, const char *text)
{
    const char *point = strchr(text, '.');
    const size_t scale = point ? strspn(point + 1, "0123456789") : 0;
    const bool is_exact = !strpbrk(text, "eE") && scale <= MOST_DIGITS;
    uint32_t node =
        is_exact && !point ? csvjet_literal(binder, plain_type(TYPE_INT64), text) : NO_NODE;
    if (node == NO_NODE && is_exact)
        node = csvjet_literal(binder, decimal_type((uint32_t)scale), text);
    return node == NO_NODE ? csvjet_literal(binder, plain_type(TYPE_FLOAT64), text) : node;
}

uint32_t csvjet_real_power(struct binder *binder, uint32_t power)
{
    char text[16];
    snprintf(text, sizeof text, "1e%u", power);
    return csvjet_literal(binder, plain_type(TYPE_FLOAT64), text);
}

uint32_t csvjet_wide_power(struct binder *binder, uint32_t power)
{
    const struct wide value = ten_to_the(power);
    return csvjet_constant(binder, decimal_type(0), &value, sizeof value);
}

uint32_t csvjet_literal_beside(struct binder *binder, struct type other, const char *text)
{
    static const enum type_id ids[] = {TYPE_BOOL, TYPE_TIME, TYPE_DATE, TYPE_TIMESTAMP,
                                       TYPE_TIMESTAMP_TZ};
    if (family_of(other.id) == NOT_NUMBER && !is_float_type(other.id))
        return csvjet_number_literal(binder, text);
    other.modifiers &= IN_NANOSECONDS;
    uint32_t node = csvjet_literal(binder, other, text);
    for (size_t i = 0; node == NO_NODE && i < 2 * COUNT_OF(ids); i++) {
        const struct type type = {.id = ids[i / 2], .modifiers = i % 2 ? IN_NANOSECONDS : 0};
        if (family_of(type.id) == family_of(other.id))
            node = csvjet_literal(binder, type, text);
    }
    return node;
}

const char *csvjet_literal_text(const struct binder *binder, uint32_t node, enum term_kind kind)
{
    const struct node *constant = &binder->query->nodes[node];
    if (constant->operation != OP_CONSTANT || constant->is_null)
        return NULL;
    if (kind == TERM_STRING)
        return holds_text(constant->type) ? binder->query->constants.data + constant->a : NULL;
    return constant->term->kind == kind ? constant->term->text : NULL;
}

static uint32_t take_as_constant(struct binder *binder, struct text *bytes)
{
    const uint32_t node = bytes->failed ? csvjet_bind_out_of_memory(binder)
                                        : csvjet_constant(binder, plain_type(TYPE_BINARY),
                                                          text_string(bytes), bytes->size);
    csvjet_text_free(bytes);
    return node;
}

uint32_t csvjet_escaped_pattern(struct binder *binder, const char *pattern, char escape)
{
    struct text marked = {0};
    for (; *pattern; pattern++) {
        if (*pattern == escape) {
            csvjet_text_append(&marked, &(uint8_t){PATTERN_ESCAPE}, 1);
            if (!*++pattern) {
                csvjet_text_free(&marked);
                return refuse_term(binder, "the pattern ends with its escape character");
            }
        }
        csvjet_text_append(&marked, pattern, 1);
    }
    return take_as_constant(binder, &marked);
}

static int order_integers(const void *a, const void *b)
{
    const int64_t first = **(const int64_t *const *)a, second = **(const int64_t *const *)b;
    return (first > second) - (first < second);
}

static int order_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

uint32_t csvjet_constant_set(struct binder *binder, const uint32_t *members, size_t count)
{
    const bool is_text = holds_text(type_of(binder, members[0]));
    const char **values = calloc(count, sizeof *values);
    struct text set = {0};
    if (!values)
        return csvjet_bind_out_of_memory(binder);
    for (size_t i = 0; i < count; i++)
        values[i] = binder->query->constants.data + binder->query->nodes[members[i]].a;
    qsort(values, count, sizeof *values, is_text ? order_strings : order_integers);
    uint32_t start = (uint32_t)((count + 1) * sizeof start);
    for (size_t i = 0; is_text && i <= count; i++) {
        csvjet_text_append(&set, &start, sizeof start);
        start += i < count ? (uint32_t)strlen(values[i]) : 0;
    }
    for (size_t i = 0; i < count; i++)
        csvjet_text_append(&set, values[i], is_text ? strlen(values[i]) : sizeof(int64_t));
    free(values);
    return take_as_constant(binder, &set);
}
