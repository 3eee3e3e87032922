#include "schema/schema.h"

#include <stdlib.h>
#include <string.h>

#include "options/grammar_file.h"
#include "options/type_names.h"

enum {
    MARKS_BY_DELIMITER = MARK_EVIDENCE | SAW_TRUSTED_COMMA
};

struct example {
    const struct obstacle *obstacle;
    struct misfits misfit;
};

/* Finds a column by its name, or as #N. */
static int find_column(const struct names *all, const char *key, const char *name, size_t *position,
                       csvjet_error *error)
{
    *position = csvjet_names_find(all, name);
    if (*position != NOT_FOUND)
        return 0;
    if (name[0] == '#' && name[1] && strspn(name + 1, "0123456789") == strlen(name + 1)) {
        *position = (size_t)strtoull(name + 1, NULL, 10) - 1;
        return *position < all->count
                   ? 0
                   : fail_usage(error, "%s: no column %s; they go from #1 to #%zu", key, name,
                                all->count);
    }
    return fail_usage(error, "%s: no column is named \"%s\"; the nearest is \"%s\"", key, name,
                      csvjet_nearest_name(all, name));
}

static int pick_names(struct names *picked, const struct names *all,
                      const struct settings *settings, csvjet_error *error)
{
    const struct list *picks = &settings->columns;
    const char *filename = settings->filename_column.data;
    if (filename && csvjet_names_find(all, filename) != NOT_FOUND)
        return fail_usage(error, "filename-column: a column is already named \"%s\"", filename);
    for (size_t i = 0; i < (picks->count ? picks->count : all->count); i++) {
        size_t position = i;
        bool is_filename = picks->count && filename && strcmp(picks->items[i].name, filename) == 0;
        if (picks->count && !is_filename)
            TRY(find_column(all, "columns", picks->items[i].name, &position, error));
        const char *name = is_filename ? filename : all->items[position];
        size_t added = csvjet_names_add(picked, name);
        if (added != i)
            return added == NOT_FOUND ? fail_memory(error)
                                      : fail_usage(error, "columns: \"%s\" is picked twice", name);
    }
    return filename && csvjet_names_add(picked, filename) == NOT_FOUND ? fail_memory(error) : 0;
}

static int pick_columns(struct schema *schema, const struct names *all,
                        const struct settings *settings, csvjet_error *error)
{
    const char *filename = settings->filename_column.data;
    if (all->count)
        TRY(pick_names(&schema->names, all, settings, error));
    schema->columns = calloc(schema->names.count + 1, sizeof *schema->columns);
    if (!schema->columns)
        return fail_memory(error);
    for (size_t i = 0; i < schema->names.count; i++) {
        bool is_filename = filename && strcmp(schema->names.items[i], filename) == 0;
        const struct folder_key *key = key_named(schema, schema->names.items[i]);
        schema->columns[i] = (struct schema_column){
            .type.id = TYPE_STRING,
            .typing = settings->all_text || is_filename ? DECLARED : INFERRING,
            .is_filename = is_filename};
        if (key)
            schema->columns[i] = column_of_key(key);
    }
    return 0;
}

int csvjet_declare_column(struct schema_column *column, const char *type,
                          const struct settings *settings, csvjet_error *error)
{
    column->typing = DECLARED;
    TRY(csvjet_type_parse(&column->type, type, error));
    if (settings->rules.point == ',')
        column->type.modifiers &= ~DECIMAL_COMMA; /* the comma is the usual mark already */
    column->declares_comma = column->type.modifiers & DECIMAL_COMMA;
    column->is_exact = settings->exact && !(column->type.modifiers & LOOSE);
    return 0;
}

static bool is_from_name(const struct schema_column *column)
{
    return column->is_filename || column->key;
}

static int apply_grammar_types(struct schema *schema, const struct settings *settings,
                               csvjet_error *error)
{
    const struct list *types = &settings->grammar_file->types;
    for (size_t i = 0; i < types->count; i++) {
        size_t position = csvjet_names_find(&schema->names, types->items[i].name);
        if (position != NOT_FOUND && !is_from_name(&schema->columns[position]))
            TRY(csvjet_declare_column(&schema->columns[position], types->items[i].value, settings,
                                      error));
    }
    return 0;
}

static int apply_by_column(struct schema *schema, const struct names *all,
                           const struct settings *settings, enum key key, struct notices *notices,
                           csvjet_error *error)
{
    const struct list *list = key == KEY_TYPES ? &settings->types : &settings->defaults;
    for (size_t i = 0; all->count && i < list->count; i++) {
        size_t position;
        if (schema->lacks_skipped_files &&
            find_column(all, "", list->items[i].name, &position, NULL)) {
            csvjet_notice(notices, (struct place){0},
                          "%s: none of the files that where leaves has a column \"%s\"",
                          csvjet_key_info(key)->key, list->items[i].name);
            continue;
        }
        TRY(find_column(all, csvjet_key_info(key)->key, list->items[i].name, &position, error));
        const char *name = all->items[position];
        /* A key gets its type and default before any input is opened, so before positions exist. */
        if (key_named(schema, name) && strcmp(name, list->items[i].name) != 0)
            return fail_usage(error, "%s: %s is the folders' key \"%s\", so give it by that name",
                              csvjet_key_info(key)->key, list->items[i].name, name);
        position = csvjet_names_find(&schema->names, name);
        if (position == NOT_FOUND || is_from_name(&schema->columns[position]))
            continue;
        struct schema_column *column = &schema->columns[position];
        if (key == KEY_DEFAULTS)
            column->default_value = list->items[i].value;
        else
            TRY(csvjet_declare_column(column, list->items[i].value, settings, error));
    }
    return 0;
}

static int map_fields(const struct schema *schema, struct input *input, struct notices *notices,
                      csvjet_error *error)
{
    const struct names *names = &input->names;
    input->column_of_field = calloc(names->count + 1, sizeof *input->column_of_field);
    if (!input->column_of_field)
        return fail_memory(error);
    for (size_t field = 0; field < names->count; field++) {
        size_t column = csvjet_names_find_at(&schema->names, names->items[field], field);
        bool is_read = column != NOT_FOUND && !schema->columns[column].is_filename;
        input->column_of_field[field] = is_read ? (uint32_t)column : NOT_READ;
    }

    struct place place = {.file = input->source.name};
    size_t missing = 0;
    for (size_t i = schema->names.count; names->count && i--;) {
        if (!is_from_name(&schema->columns[i]) &&
            csvjet_names_find_at(names, schema->names.items[i], i) == NOT_FOUND) {
            place.column = schema->names.items[i];
            missing++;
        }
    }
    if (missing == 1)
        csvjet_notice(notices, place, "not in this input, so its rows have nulls there");
    else if (missing)
        csvjet_notice(notices, place,
                      "this and %zu more are not in this input, so its rows have "
                      "nulls there",
                      missing - 1);
    return 0;
}

static bool have_one_delimiter(const struct dialect *a, const struct dialect *b)
{
    return a->delimiter_size == b->delimiter_size &&
           memcmp(a->delimiter, b->delimiter, a->delimiter_size) == 0;
}

static int number_delimiters(struct schema *schema, const struct input *inputs, size_t input_count,
                             csvjet_error *error)
{
    struct delimiters *all = &schema->delimiters;
    all->of_input = calloc(input_count + 1, sizeof *all->of_input);
    all->first_input = calloc(input_count + 1, sizeof *all->first_input);
    if (!all->of_input || !all->first_input)
        return fail_memory(error);
    for (size_t i = 0; i < input_count; i++) {
        uint32_t number = 0;
        while (number < all->count &&
               !have_one_delimiter(&inputs[all->first_input[number]].dialect, &inputs[i].dialect))
            number++;
        if (number == all->count)
            all->first_input[all->count++] = (uint32_t)i;
        all->of_input[i] = number;
    }
    if (all->count <= 1)
        return 0;
    all->marks = calloc(schema->names.count * all->count + 1, sizeof *all->marks);
    return all->marks ? 0 : fail_memory(error);
}

int csvjet_schema_bind(struct schema *schema, struct input *inputs, size_t input_count,
                       const struct settings *settings, struct notices *notices,
                       csvjet_error *error)
{
    struct names *all = &schema->fields;
    int status = 0;
    for (size_t i = 0; !status && i < input_count; i++) {
        for (size_t field = 0; !status && field < inputs[i].names.count; field++)
            if (csvjet_names_add(all, inputs[i].names.items[field]) == NOT_FOUND)
                status = fail_memory(error);
        if (all->count > MOST_COLUMNS)
            status = fail_in(error, CSVJET_ERROR_DATA, inputs[i].source.name,
                             "the inputs have more than %d columns together", MOST_COLUMNS);
    }
    for (size_t i = 0; !status && schema->keys && i < schema->keys->names.count; i++)
        if (csvjet_names_add(all, schema->keys->names.items[i]) == NOT_FOUND)
            status = fail_memory(error);
    if (!status)
        status = pick_columns(schema, all, settings, error);
    for (size_t i = 0; !status && i < schema->names.count; i++)
        if (schema->columns[i].key)
            csvjet_note_key(schema->columns[i].key, notices);
    if (!status && settings->grammar_file && !settings->all_text)
        status = apply_grammar_types(schema, settings, error);
    if (!status)
        status = apply_by_column(schema, all, settings, KEY_TYPES, notices, error);
    if (!status)
        status = apply_by_column(schema, all, settings, KEY_DEFAULTS, notices, error);
    for (size_t i = 0; !status && i < input_count; i++)
        status = map_fields(schema, &inputs[i], notices, error);
    if (!status)
        status =
            csvjet_orders_open(&schema->orders, inputs, input_count, schema->names.count, error);
    if (!status)
        status = number_delimiters(schema, inputs, input_count, error);
    schema->inputs = inputs;
    schema->version = schema->type_version = 1;
    return status;
}

void csvjet_schema_free(struct schema *schema)
{
    csvjet_names_free(&schema->fields);
    csvjet_names_free(&schema->names);
    free(schema->columns);
    csvjet_orders_free(&schema->orders);
    free(schema->delimiters.of_input);
    free(schema->delimiters.first_input);
    free(schema->delimiters.marks);
    csvjet_text_free(&schema->examples);
}

void csvjet_schema_watch(struct schema *schema, size_t column, const struct rules *rules,
                         struct cursor value)
{
    struct schema_column *watcher = &schema->columns[column];
    const uint64_t evidence = csvjet_value_evidence(rules, value);
    if (!evidence || !awaits_first_value(watcher) || watcher->watched)
        return;
    const uint32_t fitting = ~csvjet_merge_evidence(0, evidence) & ALL_FAMILIES;
    /* As in inference, dates come first. */
    watcher->family = fitting & NOT_DATE             ? NOT_DATE
                      : csvjet_is_placeholder(value) ? NOT_NUMBER | NOT_DATE
                                                     : fitting;
    watcher->watched = csvjet_misfit_evidence(watcher->family);
}

/* While types are inferred, an input that has shown no order yet starts with that of the others, so
 * that its first chunk is seldom converted twice. */
static uint8_t order_for_input(const struct schema *schema, size_t column, size_t input)
{
    const struct schema_column *whole = &schema->columns[column];
    const bool follows_type =
        !has_date_orders(&schema->orders, column) ||
        (whole->typing == INFERRING && !csvjet_own_order_evidence(&schema->orders, column, input));
    return follows_type ? whole->type.modifiers & ANY_ORDER
                        : csvjet_order_of_input(&schema->orders, column, input);
}

/* Only where the inputs have several delimiters. */
static uint32_t *marks_of_input(const struct schema *schema, size_t column, size_t input)
{
    const struct delimiters *all = &schema->delimiters;
    return &all->marks[column * all->count + all->of_input[input]];
}

/* The column's evidence, without the marks of inputs that have another delimiter. A type that has
 * been inferred needs them all, since it is the same for every input. */
static uint64_t with_own_marks(const struct schema *schema, size_t column, size_t input)
{
    const struct schema_column *whole = &schema->columns[column];
    return !schema->delimiters.marks || whole->typing == INFERRED
               ? whole->evidence
               : (whole->evidence & ~(uint64_t)(MARKS_BY_DELIMITER | UNSETTLED_MARKS)) |
                     *marks_of_input(schema, column, input);
}

struct schema_column csvjet_column_for_input(const struct schema *schema, size_t column,
                                             const struct input *input)
{
    const size_t number = input_number(schema, input);
    struct schema_column own = schema->columns[column];
    if (family_of(own.type.id) == NOT_DATE)
        own.type.modifiers =
            (own.type.modifiers & ~ANY_ORDER) | order_for_input(schema, column, number);
    /* A decimal comma that the sample settled says nothing of an input with another delimiter.
     * Between commas, the plan takes it off the values, and leaves it for the default. */
    if (own.typing == DECLARED && !own.declares_comma && !is_delimited_by(input, ',') &&
        schema->delimiters.marks &&
        schema->delimiters.of_input[number] != schema->delimiters.sampled)
        own.type.modifiers &= ~DECIMAL_COMMA;
    own.evidence = (with_own_marks(schema, column, number) & ~(uint64_t)ORDER_EVIDENCE) |
                   csvjet_own_order_evidence(&schema->orders, column, number);
    return own;
}

uint64_t csvjet_evidence_for_input(const struct schema *schema, size_t column,
                                   const struct input *input)
{
    const struct schema_column own = csvjet_column_for_input(schema, column, input);
    return family_of(own.type.id) == NOT_DATE
               ? (own.evidence & ~(uint64_t)ORDER_EVIDENCE) | evidence_of_order(own.type.modifiers)
               : with_own_marks(schema, column, input_number(schema, input));
}

/* Returns whether the evidence was new. */
static bool learn_order(struct schema *schema, size_t column, size_t input, uint64_t evidence)
{
    struct schema_column *learner = &schema->columns[column];
    const uint8_t used = order_for_input(schema, column, input);
    if (!csvjet_orders_learn(&schema->orders, column, input, evidence))
        return false;
    learner->evidence = (learner->evidence & ~(uint64_t)ORDER_EVIDENCE) |
                        csvjet_overall_order_evidence(&schema->orders, column);
    /* The column's type may stay as it is, but this input's dates were misread. */
    if (family_of(learner->type.id) == NOT_DATE && used != order_for_input(schema, column, input))
        schema->type_version = ++schema->version;
    return true;
}

/* Whether the inputs that share this one's delimiter, whose evidence is `own`, leave in doubt what
 * their marks mean. `all` is the evidence of every input. */
static bool leaves_marks_open(const struct input *input, uint64_t own, uint64_t all)
{
    if (own & (SAW_SURE_POINT | SAW_SURE_COMMA))
        return (own & SAW_SURE_COMMA) && (all & ~own & SAW_TRUSTED_COMMA);
    if (!(own & SAW_OPEN_POINT) || (own & SAW_OPEN_COMMA))
        return own & SAW_OPEN_COMMA;
    /* Semicolons are usual where points group digits, and commas where they do not. */
    return is_delimited_by(input, ';') ||
           (all & (SAW_SURE_COMMA | (is_delimited_by(input, ',') ? 0 : SAW_SURE_POINT)));
}

/* Follows the merging of `evidence` into the column's. Returns whether it had new marks for the
 * input's delimiter, among several. */
static bool learn_marks(struct schema *schema, size_t column, size_t input, uint64_t evidence)
{
    const struct delimiters *delimiters = &schema->delimiters;
    uint64_t *all = &schema->columns[column].evidence;
    uint32_t *own = delimiters->marks ? marks_of_input(schema, column, input) : NULL;
    const bool is_new = own && (evidence & MARKS_BY_DELIMITER & ~*own);
    if (is_new)
        *own |= evidence & MARKS_BY_DELIMITER;
    *all &= ~(uint64_t)UNSETTLED_MARKS;
    for (size_t i = 0; i < delimiters->count; i++) {
        const size_t first = delimiters->first_input[i];
        if (leaves_marks_open(&schema->inputs[first],
                              own ? *marks_of_input(schema, column, first) : *all, *all))
            *all |= UNSETTLED_MARKS;
    }
    return is_new;
}

uint64_t csvjet_guard_evidence(const struct schema_column *column, const struct input *input,
                               uint64_t evidence)
{
    const bool has_known_mark =
        (column->type.modifiers & (DECIMAL_COMMA | GROUPED)) || is_delimited_by(input, ',');
    const uint64_t needed = SAW_FRACTION | SAW_BARE_EXPONENT | integer_counts();
    if (!has_known_mark)
        return evidence & (needed | SAW_OPEN_POINT | SAW_SURE_POINT);
    return (evidence & needed) | (evidence & (SAW_OPEN_POINT | SAW_OPEN_COMMA) ? SAW_FRACTION : 0);
}

const struct obstacle *csvjet_schema_doubt(const struct schema *schema, size_t column)
{
    const struct schema_column *doubted = &schema->columns[column];
    return csvjet_doubt(doubted->evidence | (is_guarded(doubted) ? NOT_DATE : 0),
                        schema->has_decimal_commas);
}

bool csvjet_schema_learn(struct schema *schema, size_t column, const struct input *input,
                         uint64_t evidence)
{
    struct schema_column *learner = &schema->columns[column];
    const uint64_t known = learner->evidence;
    /* A column that began with placeholders is text for good, but its notice depends on whether
     * numbers or dates follow. */
    if (learner->typing != INFERRING && learner->watched != (NOT_NUMBER | NOT_DATE) &&
        !is_guarded(learner))
        return false;
    if (is_guarded(learner))
        evidence = csvjet_guard_evidence(learner, input, evidence);
    /* A dump's numbers may be exact ones, so no digit is let go, however their places vary. */
    if (input->dialect.database && (evidence & FLOAT_CHANGES_SHORT))
        evidence |= FLOAT_CHANGES;
    const bool has_new_order = (evidence & ORDER_EVIDENCE) &&
                               learn_order(schema, column, input_number(schema, input), evidence);
    learner->evidence =
        csvjet_merge_evidence(learner->evidence, evidence & ~(uint64_t)ORDER_EVIDENCE);
    const bool has_new_marks = learn_marks(schema, column, input_number(schema, input), evidence);
    return has_new_order || has_new_marks || learner->evidence != known;
}

void csvjet_schema_retype(struct schema *schema)
{
    struct schema_column *first = schema->columns, *end = first + schema->names.count;
    schema->has_decimal_commas = false;
    for (const struct schema_column *column = first; column < end; column++) {
        const struct type type = column->typing == INFERRING && (column->evidence & SAW_SURE_COMMA)
                                     ? csvjet_infer_type(column->evidence, false)
                                     : column->type;
        schema->has_decimal_commas |= (type.modifiers & DECIMAL_COMMA) != 0;
    }
    schema->version++;
    for (struct schema_column *column = first; column < end; column++) {
        struct type type = csvjet_infer_type(column->evidence, schema->has_decimal_commas);
        if (column->typing == INFERRING && !is_same_type(type, column->type)) {
            column->type = type;
            schema->type_version = schema->version;
        }
    }
}

void csvjet_schema_keep_example(struct schema *schema, size_t column,
                                const struct obstacle *obstacle, struct misfits example)
{
    csvjet_text_append(&schema->examples, &(struct example){obstacle, example},
                       sizeof(struct example));
    if (!schema->examples.failed)
        schema->columns[column].example =
            (uint32_t)(schema->examples.size / sizeof(struct example));
}

const struct misfits *csvjet_schema_example(const struct schema *schema, size_t column,
                                            const struct obstacle *obstacle)
{
    const uint32_t number = schema->columns[column].example;
    const struct example *examples = (const struct example *)schema->examples.data;
    return number && examples[number - 1].obstacle == obstacle ? &examples[number - 1].misfit
                                                               : NULL;
}

struct type csvjet_type_for_exact_job(const struct schema_column *column)
{
    struct type type = column->type;
    const bool is_declared = column->key ? column->key->is_declared : column->typing == DECLARED;
    const bool is_exact = column->key ? column->key->is_exact : column->is_exact;
    const uint64_t evidence = column->key ? column->key->evidence : column->evidence;
    if (is_declared && !is_exact && family_of(type.id) == NOT_NUMBER)
        type.modifiers |= LOOSE;
    /* The job's reader sets this by itself if the first records vary in their places. */
    if (column->sample_varies)
        type.modifiers &= ~ROUNDED;
    else if (!is_declared && type.id == TYPE_FLOAT64 && (evidence & FLOAT_CHANGES_SHORT))
        type.modifiers |= ROUNDED;
    return type;
}

bool csvjet_schema_has_inferred(const struct schema *schema)
{
    for (size_t i = 0; i < schema->names.count; i++)
        if (schema->columns[i].typing != DECLARED)
            return true;
    return false;
}

bool csvjet_schema_is_inferring(const struct schema *schema)
{
    /* Nothing can change a column that is text for good. */
    for (size_t i = 0; i < schema->names.count; i++)
        if (schema->columns[i].typing == INFERRING &&
            (~schema->columns[i].evidence & (ALL_FAMILIES | SAW_VALUE)))
            return true;
    return false;
}

void csvjet_schema_freeze(struct schema *schema)
{
    for (size_t i = 0; i < schema->names.count; i++)
        if (schema->columns[i].typing == INFERRING)
            schema->columns[i].typing = INFERRED;
    schema->version++;
}
