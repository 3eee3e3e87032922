#include "schema/folder_keys.h"

#include <stdlib.h>
#include <string.h>

#include "values/utf8.h"

struct folder_key *csvjet_add_key(struct folder_keys *keys, const char *name)
{
    const size_t count = keys->names.count;
    if (!csvjet_grow(&keys->items, &keys->capacity, count + 1, sizeof *keys->items))
        return NULL;
    const size_t number = csvjet_names_add(&keys->names, name);
    if (number == count)
        keys->items[number] =
            (struct folder_key){.name = keys->names.items[number], .number = number};
    return number == NOT_FOUND ? NULL : &keys->items[number];
}

void csvjet_folder_keys_free(struct folder_keys *keys)
{
    csvjet_names_free(&keys->names);
    free(keys->items);
    free(keys->values);
    free(keys->texts);
}

const struct key_value *csvjet_own_key_value(const struct folder_key *key,
                                             const struct input *input)
{
    for (size_t i = 0; i < input->key_count; i++)
        if (input->key_values[i].key == key->number)
            return &input->key_values[i];
    return NULL;
}

const struct key_value *csvjet_key_value(const struct folder_key *key, const struct input *input)
{
    const struct key_value *own = csvjet_own_key_value(key, input);
    return own && own->text ? own : &key->fallback;
}

/* Undoes %XX, adds a NUL, and returns the size without it. As in Hive, any other % stands for
 * itself, and so does a +. */
static size_t decode(char *out, const char *at, const char *end)
{
    size_t size = 0;
    for (; at < end; at++) {
        const bool is_escape = *at == '%' && end - at > 2 &&
                               hex_digit((uint8_t)at[1]) != NO_HEX_DIGIT &&
                               hex_digit((uint8_t)at[2]) != NO_HEX_DIGIT;
        out[size++] = (char)(is_escape ? hex_digit((uint8_t)at[1]) * 16 + hex_digit((uint8_t)at[2])
                                       : (uint8_t)*at);
        at += is_escape ? 2 : 0;
    }
    out[size] = '\0';
    return size;
}

/* The places for the next value and its text. */
struct finder {
    struct folder_keys *keys;
    struct key_value *value;
    char *text;
};

static bool is_same_value(const struct key_value *a, const struct key_value *b)
{
    return a->text && b->text ? is_same_text(key_text(a), key_text(b)) : a->text == b->text;
}

static int read_folder(struct finder *finder, struct input *input, const char *start,
                       const char *end, csvjet_error *error)
{
    const char *sign = memchr(start, '=', (size_t)(end - start));
    if (!sign || sign == start)
        return 0;
    char *text = finder->text;
    const size_t name_size = decode(text, start, sign);
    if (strlen(text) < name_size ||
        !is_valid_utf8((struct cursor){(uint8_t *)text, (uint8_t *)text + name_size}))
        return 0; /* no column can have this name, so it is an ordinary folder */
    const struct folder_key *key = csvjet_add_key(finder->keys, text);
    if (!key)
        return fail_memory(error);
    if (finder->keys->names.count > MOST_COLUMNS)
        return fail_in(error, CSVJET_ERROR_DATA, input->source.name,
                       "the folders have more than %d keys together", MOST_COLUMNS);

    struct key_value value = {key->number, text, decode(text, sign + 1, end), {0}};
    if (strlen(text) == value.size && strcmp(text, "__HIVE_DEFAULT_PARTITION__") == 0)
        value = (struct key_value){.key = key->number};
    const struct key_value *earlier = csvjet_own_key_value(key, input);
    if (earlier && !is_same_value(earlier, &value))
        return fail_in(error, CSVJET_ERROR_DATA, input->source.name,
                       "two of its folders give different values to the key \"%s\"", key->name);
    if (!earlier) {
        *finder->value++ = value;
        finder->text += value.size + 1;
        input->key_count++;
    }
    return 0;
}

/* The part of a name whose folders count. */
static const char *found_part(const struct source *source)
{
    return source->is_found ? source->name + source->found_at : "";
}

int csvjet_find_keys(struct folder_keys *keys, struct input *const *inputs, size_t input_count,
                     csvjet_error *error)
{
    size_t most_values = 0, most_text = 0;
    for (size_t i = 0; i < input_count; i++)
        for (const char *at = found_part(&inputs[i]->source); *at; at++, most_text++)
            most_values += *at == '=';
    if (!most_values)
        return 0;
    free(keys->values);
    free(keys->texts);
    keys->values = calloc(most_values, sizeof *keys->values);
    keys->texts = malloc(most_text);
    if (!keys->values || !keys->texts)
        return fail_memory(error);

    struct finder finder = {keys, keys->values, keys->texts};
    for (size_t i = 0; i < input_count; i++) {
        struct input *input = inputs[i];
        input->key_values = finder.value;
        input->key_count = 0;
        for (const char *at = found_part(&input->source), *slash; (slash = strchr(at, '/'));
             at = slash + 1)
            TRY(read_folder(&finder, input, at, slash, error));
    }
    return 0;
}
