/* What key=value folders mean for a load before any input is opened: which keys and types there
 * are, and which inputs `where` lets it skip. */
#include <stdlib.h>
#include <string.h>

#include "api/reader.h"
#include "detect/detect.h"
#include "query/ops/pruning.h"

enum {
    /* How much is read of an input that is kept only to give its columns their types. */
    STAND_IN_BYTES = 1 << 20
};

/* Takes the marked inputs out of the load, and keeps the others in order. */
static int skip_inputs(struct load *load, const bool *is_skipped, csvjet_error *error)
{
    struct skipped_inputs *skipped = &load->skipped;
    size_t kept = 0, count = 0;
    for (size_t i = 0; i < load->input_count; i++)
        count += is_skipped[i];
    if (count && !csvjet_grow(&skipped->items, &skipped->capacity, skipped->count + count,
                              sizeof *skipped->items))
        return fail_memory(error);
    for (size_t i = 0; count && i < load->input_count; i++)
        *(is_skipped[i] ? &skipped->items[skipped->count++] : &load->inputs[kept++]) =
            load->inputs[i];
    load->input_count -= count;
    return 0;
}

static int find_columns(struct input *input, const struct settings *settings, csvjet_error *error)
{
    struct source *source = &input->source;
    if (!source->encoding) {
        TRY(csvjet_source_open(source, false, error));
        TRY(csvjet_source_identify(source, settings->encoding.data, error));
    }
    if (source->archive_format)
        return 0;
    struct prefix prefix = {0};
    const int status = csvjet_detect_input(input, &prefix, settings, false, error);
    csvjet_prefix_close(&prefix);
    return status;
}

/* An empty result has columns too, so if every input is ruled out, the first that has any stays. */
static int keep_stand_in(struct load *load, bool *is_skipped, csvjet_error *error)
{
    if (memchr(is_skipped, false, load->input_count))
        return 0;
    for (size_t i = 0; i < load->input_count; i++) {
        struct input *input = &load->inputs[i];
        is_skipped[i] = false;
        input->data_end = STAND_IN_BYTES;
        TRY(find_columns(input, &load->settings, error));
        if (input->names.count || input->source.archive_format)
            break;
    }
    return 0;
}

static int mark_ruled_out(struct load *load, bool is_final, bool *is_skipped, csvjet_error *error)
{
    TRY(csvjet_rule_out_inputs(is_skipped, load->inputs, load->input_count, !is_final, &load->keys,
                               &load->settings, load->run, error));
    return keep_stand_in(load, is_skipped, error);
}

/* The reader of a range may have been given a folder or an archive that holds the range's input. */
static int mark_outside_range(struct load *load, bool is_final, bool *is_skipped,
                              csvjet_error *error)
{
    const char *wanted = load->confinement.input_name;
    size_t count = 0;
    for (size_t i = 0; i < load->input_count; i++) {
        struct source *source = &load->inputs[i].source;
        const size_t size = strlen(source->name);
        const bool is_it = strcmp(source->name, wanted) == 0;
        const bool may_hold_it =
            !is_final && strncmp(source->name, wanted, size) == 0 && wanted[size] == '/';
        if (is_it) {
            source->is_found = load->confinement.found_at <= size;
            source->found_at = source->is_found ? load->confinement.found_at : 0;
        }
        is_skipped[i] = !is_it && !may_hold_it && load->input_count > 1;
        count += !is_skipped[i];
    }
    if (count == 1 || (count && !is_final))
        return 0;
    return fail_in(error, CSVJET_ERROR_USAGE, wanted,
                   "the range was cut from this input, and its reader has %s of that name",
                   count ? "several" : "none");
}

static int narrow_inputs(struct load *load, bool is_final, csvjet_error *error)
{
    bool *is_skipped = calloc(load->input_count, sizeof *is_skipped);
    int status = !is_skipped ? fail_memory(error)
                 : load->confinement.is_range
                     ? mark_outside_range(load, is_final, is_skipped, error)
                     : mark_ruled_out(load, is_final, is_skipped, error);
    if (!status)
        status = skip_inputs(load, is_skipped, error);
    free(is_skipped);
    return status;
}

/* The inputs that `where` has ruled out count too. A range brings the evidence of them all. */
static int find_and_type_keys(struct load *load, csvjet_error *error)
{
    const size_t count = load->input_count + (load->confinement.is_range ? 0 : load->skipped.count);
    struct input **all = calloc(count, sizeof(struct input *));
    if (!all)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        all[i] = any_input(load, i);
    int status = csvjet_find_keys(&load->keys, all, count, error);
    if (!status && load->keys.names.count)
        status = csvjet_type_keys(&load->keys, all, count, &load->settings, error);
    free(all);
    return status;
}

int csvjet_apply_partitions(struct load *load, bool is_final, csvjet_error *error)
{
    if (load->confinement.is_range) {
        TRY(narrow_inputs(load, is_final, error));
        return is_final ? find_and_type_keys(load, error) : 0;
    }
    const bool has_where = load->settings.given[KEY_WHERE];
    if (is_final || has_where)
        TRY(find_and_type_keys(load, error));
    return has_where && load->keys.names.count ? narrow_inputs(load, is_final, error) : 0;
}

bool csvjet_files_repeat_keys(const struct load *load)
{
    for (size_t i = 0; i < load->input_count; i++)
        for (size_t key = 0; key < load->keys.names.count; key++)
            if (csvjet_names_find(&load->inputs[i].names, load->keys.names.items[key]) != NOT_FOUND)
                return true;
    return false;
}
