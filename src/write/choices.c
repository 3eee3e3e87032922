#include "write/choices.h"

#include <strings.h>

#include "options/settings.h"
#include "simd/spell.h"
#include "write/format.h"

static const struct write_format *const formats[] = {
    &csvjet_csv_format,     &csvjet_tsv_format,        &csvjet_jsonl_format,
    &csvjet_parquet_format, &csvjet_arrow_file_format, &csvjet_arrow_stream_format,
};

static bool spells(struct cell_text text, const char *word)
{
    return word && strlen(word) == text.size && strncasecmp(text.data, word, text.size) == 0;
}

static const struct write_format *format_named(struct cell_text name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (spells(name, formats[i]->name) || spells(name, formats[i]->alias))
            return formats[i];
    return NULL;
}

/* Removes the last dot of `name` and what follows it, and returns the latter. */
static struct cell_text take_extension(struct cell_text *name)
{
    size_t start = name->size;
    while (start && name->data[start - 1] != '.')
        start--;
    const struct cell_text extension = {name->data + start, start ? name->size - start : 0};
    name->size = start ? start - 1 : 0;
    return extension;
}

/* `named` is the codec that the output's name ends in. */
static int choose_codec(struct write_choices *choices, const char *given, enum codec_kind named,
                        const char *name, csvjet_error *error)
{
    const struct write_format *format = choices->format;
    if (named && format->family != FAMILY_TEXT)
        return fail_usage(error,
                          "%s is compressed inside the file; drop .%s from '%s', and set "
                          "compression",
                          format->name, csvjet_codec_extension(named), name);
    const enum codec_kind usual = format->family == FAMILY_PARQUET ? csvjet_best_codec() : named;
    TRY(csvjet_choose_codec(&choices->codec, given, usual, error));
    if (named && choices->codec.kind != named)
        return fail_usage(error, "compression is %s, but the name '%s' ends in .%s", given, name,
                          csvjet_codec_extension(named));
    if (format->family == FAMILY_ARROW && choices->codec.kind == CODEC_GZIP)
        return fail_usage(error, "compression: Arrow has no gzip; use zstd");
    return 0;
}

static int choose_dialect(struct write_choices *choices, const struct settings *settings,
                          bool leads_to_program, csvjet_error *error)
{
    char *const *given = settings->given;
    const char *usual = choices->format->delimiter;
    if (!usual) {
        for (enum key key = KEY_OUT_DIALECT; key <= KEY_ESCAPE_FORMULAS; key++)
            if (key == KEY_ESCAPE_FORMULAS ? settings->escape_formulas : given[key] != NULL)
                return fail_usage(error, "%s is for csv and tsv, not %s", csvjet_key_info(key)->key,
                                  choices->format->name);
        return 0;
    }
    const struct text *delimiter = &settings->out_delimiter, *null = &settings->out_null;
    choices->delimiter = delimiter->size ? (struct cell_text){delimiter->data, delimiter->size}
                                         : (struct cell_text){usual, strlen(usual)};
    choices->null = (struct cell_text){text_string(null), null->size};
    choices->has_header = settings->out_header;
    choices->is_for_postgres = given[KEY_OUT_DIALECT] != NULL;
    leads_to_program |= choices->is_for_postgres;
    /* A spreadsheet opens files, whether -o or the shell's > made them. */
    choices->formulas = settings->escape_formulas                        ? FORMULAS_ESCAPE
                        : given[KEY_ESCAPE_FORMULAS] || leads_to_program ? FORMULAS_KEEP
                                                                         : FORMULAS_REFUSE;
    if (memchr(choices->delimiter.data, '"', choices->delimiter.size))
        return fail_usage(error, "out-delimiter cannot hold a double quote");
    if (strcspn(choices->null.data, "\"\r\n") != null->size ||
        memchr(choices->null.data, *choices->delimiter.data, null->size))
        return fail_usage(error,
                          "out-null cannot hold the delimiter, a double quote or a line end");
    return 0;
}

int csvjet_make_write_choices(struct write_choices *choices, const struct settings *settings,
                              const char *name, bool leads_to_program, bool may_default,
                              csvjet_error *error)
{
    struct cell_text rest = {name, strlen(name)};
    while (rest.size && rest.data[rest.size - 1] == '/')
        rest.size--;
    struct cell_text extension = take_extension(&rest);
    enum codec_kind named = spells(extension, csvjet_codec_extension(CODEC_GZIP))   ? CODEC_GZIP
                            : spells(extension, csvjet_codec_extension(CODEC_ZSTD)) ? CODEC_ZSTD
                                                                                    : CODEC_NONE;
    if (named)
        extension = take_extension(&rest);

    const char *to = settings->given[KEY_TO];
    *choices = (struct write_choices){
        .format = format_named(to ? (struct cell_text){to, strlen(to)} : extension),
        .speller = csvjet_speller_for(settings->isa)};
    if (!choices->speller)
        return fail_usage(error, "isa: this processor lacks %s", settings->given[KEY_ISA]);
    if (!choices->format && may_default)
        choices->format = &csvjet_csv_format;
    if (!choices->format)
        return fail_usage(error, "no known format has the extension of '%s'; set to=%s", name,
                          csvjet_key_info(KEY_TO)->value);
    if (to && choices->format->family != FAMILY_TEXT) /* then the name says nothing at all */
        named = CODEC_NONE;
    TRY(choose_codec(choices, settings->given[KEY_COMPRESSION], named, name, error));
    return choose_dialect(choices, settings, leads_to_program, error);
}

int csvjet_make_postgres_choices(struct write_choices *choices, const struct settings *settings,
                                 csvjet_error *error)
{
    *choices = (struct write_choices){.format = &csvjet_postgres_format};
    if (!settings->given[KEY_INTO])
        return fail_usage(error, "a load into PostgreSQL needs a table's name; set into");
    for (enum key key = KEY_TO; key <= KEY_PARTITION_BY; key++)
        if (settings->given[key])
            return fail_usage(error, "%s is for files, not PostgreSQL", csvjet_key_info(key)->key);
    return choose_dialect(choices, settings, true, error);
}
