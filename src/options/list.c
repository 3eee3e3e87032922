#include "options/list.h"

#include <stdlib.h>
#include <string.h>

#include "values/portable.h"

/* Appends the byte or escape at `at`, and returns what follows it. Any other backslash is itself,
 * so that \N needs no care. */
static const char *decode_byte(struct text *out, const char *at)
{
    char byte = at[0];
    size_t size = 1;
    if (byte == '\\' && at[1] == 't') {
        byte = '\t';
        size = 2;
    } else if (byte == '\\' && at[1] == 'x' && hex_digit((uint8_t)at[2]) != NO_HEX_DIGIT &&
               hex_digit((uint8_t)at[3]) != NO_HEX_DIGIT) {
        byte = (char)(hex_digit((uint8_t)at[2]) * 16 + hex_digit((uint8_t)at[3]));
        size = 4;
    }
    csvjet_text_append(out, &byte, 1);
    return at + size;
}

void csvjet_decode_value(struct text *out, const char *value, bool decode_escapes)
{
    const char *end = value + strlen(value);
    bool quoted = end - value >= 3 && value[0] == '"' && end[-1] == '"';
    csvjet_text_add(out, "");
    for (value += quoted, end -= quoted; value < end;) {
        if (quoted && value[0] == '"' && value[1] == '"')
            value++;
        if (decode_escapes)
            value = decode_byte(out, value);
        else
            csvjet_text_append(out, value++, 1);
    }
}

/* `at` follows an opening quote. Returns what follows the closing one, or NULL if there is none. */
static const char *decode_quoted(struct text *out, const char *at)
{
    for (; *at; at++) {
        if (*at == '"' && *++at != '"')
            return at;
        csvjet_text_append(out, at, 1);
    }
    return NULL;
}

/* Decodes one item and notes the = that splits it. Returns where it ends, or NULL. */
static const char *decode_item(struct text *out, const char *at, enum list_kind kind, size_t *split)
{
    size_t kept = 0; /* the size without trailing spaces */
    bool at_start = true, in_parentheses = false;
    csvjet_text_add(out, "");
    while (at && *at && (*at != ',' || in_parentheses)) {
        if (*at == ' ') {
            csvjet_text_append(out, at++, !at_start);
            continue;
        }
        bool splits =
            *at == '=' && (kind == LIST_OF_TYPES || *split == SIZE_MAX) && kind != LIST_OF_NAMES;
        if (splits)
            *split = out->size = kept;
        if (kind == LIST_OF_TYPES && *split != SIZE_MAX && (*at == '(' || *at == ')'))
            in_parentheses = *at == '(';
        at = at_start && *at == '"' ? decode_quoted(out, at + 1) : decode_byte(out, at);
        at_start = splits;
        kept = out->size;
    }
    out->size = kept;
    csvjet_text_add(out, "");
    return at;
}

int csvjet_list_parse(struct list *list, enum list_kind kind, const char *key, const char *text,
                      csvjet_error *error)
{
    if (!*text)
        return 0;
    for (const char *at = text;; at++) {
        struct text item = {0};
        size_t split = SIZE_MAX;
        at = decode_item(&item, at, kind, &split);
        if (item.failed ||
            !csvjet_grow(&list->items, &list->capacity, list->count + 1, sizeof *list->items)) {
            csvjet_text_free(&item);
            return fail_memory(error);
        }
        struct list_item *added = &list->items[list->count++];
        *added = (struct list_item){item.data, NULL};
        if (!at)
            return fail_usage(error, "%s: a double quote is never closed", key);
        if (strlen(item.data) != item.size)
            return fail_usage(error, "%s: an item cannot hold a NUL byte", key);
        if (kind != LIST_OF_NAMES) {
            /* The whole item may have been quoted. */
            char *equals = split != SIZE_MAX       ? item.data + split
                           : kind == LIST_OF_TYPES ? strrchr(item.data, '=')
                                                   : strchr(item.data, '=');
            if (!equals)
                return fail_usage(error, "%s: expected COLUMN=%s, not \"%s\"", key,
                                  kind == LIST_OF_TYPES ? "TYPE" : "VALUE", item.data);
            *equals = '\0';
            added->value = equals + 1;
        }
        if (!*at)
            return 0;
    }
}

void csvjet_list_free(struct list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].name);
    free(list->items);
    *list = (struct list){0};
}

static bool is_all_printable(const char *bytes, size_t size)
{
    for (size_t done = 0, character; done < size; done += character) {
        character = csvjet_printable_size(bytes + done, size - done);
        if (!character)
            return false;
    }
    return true;
}

static void encode_quoted(struct text *out, const char *bytes, size_t size)
{
    csvjet_text_add(out, "\"");
    for (size_t i = 0; i < size; i++)
        csvjet_text_append(out, bytes[i] == '"' ? "\"\"" : bytes + i, bytes[i] == '"' ? 2 : 1);
    csvjet_text_add(out, "\"");
}

void csvjet_encode_value(struct text *out, const void *bytes, size_t size, bool is_list_item)
{
    const char *at = bytes;
    struct text escaped = {0};
    for (size_t done = 0; done < size;) {
        size_t character = csvjet_printable_size(at + done, size - done);
        char byte = at[done];
        bool is_last = done + 1 == size;
        bool is_syntax =
            (byte == ' ' && (done == 0 || is_last)) || (byte == '"' && size > 1) ||
            (byte == '\\' && !is_last && (at[done + 1] == 't' || at[done + 1] == 'x')) ||
            (is_list_item && (byte == ',' || byte == '=' || byte == '"'));
        if (byte == '\t')
            csvjet_text_add(&escaped, "\\t");
        else if (!character || is_syntax)
            csvjet_text_printf(&escaped, "\\x%02x", (uint8_t)byte);
        else
            csvjet_text_append(&escaped, at + done, character);
        done += MAX(character, 1);
    }
    /* Quotes read better than escapes, where they suffice. */
    if (is_list_item && (escaped.size != size || !size) && is_all_printable(at, size))
        encode_quoted(out, at, size);
    else
        csvjet_text_append(out, escaped.data, escaped.size);
    out->failed |= escaped.failed;
    csvjet_text_free(&escaped);
}
