/* The operations that make new text, and the cast from it. */
#include <locale.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <wctype.h>

#include "options/type_names.h"
#include "query/expr/row_loops.h"
#include "schema/records.h"
#include "values/utf8.h"
#include "write/text/scalar.h"

/* Each function below gives NULL for `at` if memory ran out. */
static struct cursor new_text(struct text_pages *texts, struct cursor first, struct cursor second)
{
    uint8_t *room = csvjet_text_room(texts, cursor_size(first) + cursor_size(second));
    if (!room)
        return (struct cursor){0};
    if (cursor_size(first))
        memcpy(room, first.at, cursor_size(first));
    if (cursor_size(second))
        memcpy(room + cursor_size(first), second.at, cursor_size(second));
    return (struct cursor){room, room + cursor_size(first) + cursor_size(second)};
}

/* ---- Case ---- */

/* Unicode's own mapping, whatever the host's locale is. It lasts for the process. */
static _Atomic(locale_t) case_tables;

bool csvjet_load_case_tables(void)
{
    if (!atomic_load(&case_tables)) {
        locale_t none = (locale_t)0, loaded = newlocale(LC_CTYPE_MASK, "C.UTF-8", none);
        if (loaded && !atomic_compare_exchange_strong(&case_tables, &none, loaded))
            freelocale(loaded);
    }
    return atomic_load(&case_tables);
}

/* The first byte of a character of n bytes starts with n ones, and each other byte has six bits. */
static wint_t take_character(struct cursor *text, uint32_t size)
{
    wint_t code = *text->at++ & 0x7f >> size;
    while (--size)
        code = code << 6 | (*text->at++ & 0x3f);
    return code;
}

static uint8_t *put_character(uint8_t *out, wint_t code)
{
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (uint8_t)((more ? 0xff80 >> more : 0) | code >> 6 * more);
    for (int i = more; i--;)
        *out++ = 0x80 | (code >> 6 * i & 0x3f);
    return out;
}

static struct cursor change_case(struct text_pages *texts, struct cursor text, bool to_upper)
{
    const uint32_t first_letter = to_upper ? 'a' : 'A';
    uint8_t all_bits = 0;
    for (const uint8_t *at = text.at; at < text.end; at++)
        all_bits |= *at;
    /* No character beyond ASCII more than doubles in size. */
    uint8_t *room = csvjet_text_room(texts, cursor_size(text) << (all_bits >> 7)), *out = room;
    while (room && text.at < text.end) {
        const uint32_t size = character_size(text);
        if (size < 2) {
            const uint8_t byte = *text.at++;
            *out++ = (uint8_t)(byte ^ (byte - first_letter < 26) << 5);
        } else {
            out = put_character(out, (to_upper ? towupper_l : towlower_l)(
                                         take_character(&text, size), atomic_load(&case_tables)));
        }
    }
    return (struct cursor){room, out};
}

/* ---- Values as text ---- */

/* SQL has a space where ISO 8601 has T, +00 for Z, and no zeros at the end of a fraction. */
static char *respell_time(char *start, char *end, enum type_id id)
{
    char *joint = memchr(start, 'T', (size_t)(end - start));
    if (joint)
        *joint = ' ';
    end -= id == TYPE_TIMESTAMP_TZ;
    if (memchr(start, '.', (size_t)(end - start)))
        while (end[-1] == '0')
            end--;
    return id == TYPE_TIMESTAMP_TZ ? stpcpy(end, "+00") : end;
}

/* As csvjet writes it to a file, but for times. The value's lowest bytes come first, so a narrower
 * type can read it in place. */
static struct cursor spell(struct text_pages *texts, const struct write_column *column,
                           enum type_id id, const void *value)
{
    char text[SCALAR_TEXT_MAX];
    const float narrow = id == TYPE_FLOAT32 ? (float)*(const double *)value : 0;
    char *end = csvjet_scalar_text(text, column, id == TYPE_FLOAT32 ? &narrow : value, 0);
    if (id == TYPE_TIME || id == TYPE_TIMESTAMP || id == TYPE_TIMESTAMP_TZ)
        end = respell_time(text, end, id);
    return new_text(texts, (struct cursor){(uint8_t *)text, (uint8_t *)end}, (struct cursor){0});
}

bool csvjet_compute_on_host(const struct node *node, const struct operands *in, struct vector out,
                            struct text_pages *texts)
{
    const enum operation operation = node->operation;
    struct write_column column = {0};
    char format[TYPE_TEXT_BYTES];
    if (operation == OP_spell)
        csvjet_describe_column(&column, csvjet_type_arrow_format(format, in->type_of_a));
    for (size_t i = 0; i < in->rows; i++) {
        out.marks[i] = in->a.marks[i] | in->b.marks[i];
        if (out.marks[i])
            continue;
        if (operation == OP_read_text) {
            out.marks[i] = csvjet_read_text(AT(in->a, text, i), node->type,
                                            rows_from(out, node->type, i).values);
            continue;
        }
        AT(out, text, i) = operation == OP_spell ? spell(texts, &column, in->type_of_a.id,
                                                         rows_from(in->a, in->type_of_a, i).values)
                           : operation == OP_concatenate
                               ? new_text(texts, AT(in->a, text, i), AT(in->b, text, i))
                               : change_case(texts, AT(in->a, text, i), operation == OP_upper);
        if (!AT(out, text, i).at) {
            memset(out.marks, MARK_NULL, in->rows);
            return false;
        }
    }
    return true;
}
