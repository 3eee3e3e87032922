#include <string.h>

#include "reference.h"

#include <csvjet.h>

void fail_at(struct outcome *outcome, const struct record *record, const char *column)
{
    outcome->code = CSVJET_ERROR_DATA;
    outcome->error_line = record->line;
    outcome->error_column = column ? column : "";
}

static bool only_spaces(const struct record *record)
{
    return record->is_blank;
}

static bool is_one_column(struct records records)
{
    for (size_t i = 0; i < records.count; i++)
        if (records.items[i].field_count > 1)
            return false;
    return true;
}

static bool is_listed(const char *name, const char **names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_equal(slice_of(name), slice_of(names[i])))
            return true;
    return false;
}

static void read_header(const struct record *header, const char **names, struct outcome *outcome)
{
    size_t width = header->field_count;
    const char **written = scratch(width * sizeof *written);
    for (size_t i = 0; i < width; i++) {
        struct slice name = slice_trim(header->fields[i].text);
        written[i] = slice_copy(name.data, name.size).data;
        if (slice_has(name, '\0'))
            outcome->unclear = "a NUL in a name";
    }
    for (size_t i = 0; i < width; i++) {
        names[i] = written[i][0] ? written[i] : formatted("column_%zu", i + 1);
        if (!written[i][0] && is_listed(names[i], written, width))
            outcome->unclear = "an empty name whose column_N the header spells out";
        if (!is_listed(names[i], names, i))
            continue;
        /* Earlier copies have used up the numbers below, and trying them would take cubic time. */
        int copy = 1;
        for (size_t earlier = 0; earlier < i; earlier++)
            copy += strcmp(written[earlier], written[i]) == 0;
        copy += copy < 2;
        do
            names[i] = formatted("%s_%d", written[i], copy++);
        while (is_listed(names[i], names, i) || is_listed(names[i], written, width));
    }
}

static bool is_sound_header(const struct record *header, struct outcome *outcome)
{
    bool sound = !header->quoting_fault;
    for (size_t i = 0; i < header->field_count; i++)
        sound = sound && is_utf8(header->fields[i].text);
    if (sound && !is_utf8(header->raw))
        outcome->unclear = "a character split by a quote or an escape";
    return sound;
}

static void drop_lines_of_spaces(struct records *data)
{
    size_t kept = 0;
    for (size_t i = 0; i < data->count; i++) {
        if (!only_spaces(&data->items[i]))
            data->items[kept++] = data->items[i];
    }
    data->count = kept;
}

static void drop_trailing_delimiters(struct layout *layout, bool trim, struct outcome *outcome)
{
    for (size_t i = 0; i < layout->data.count; i++) {
        struct record *record = &layout->data.items[i];
        struct slice last = record->fields[record->field_count - 1].raw;
        bool one_more = record->field_count == layout->width + 1;
        if (one_more && trim && last.size && !slice_trim(last).size)
            outcome->unclear = "spaces after a trailing delimiter, with trim";
        if (one_more && last.size == 0) {
            record->field_count--;
            if (i == 0 && record->quoting_fault)
                outcome->unclear = "a trailing delimiter on a first record with a quoting fault";
        } else if (i == 0) {
            return;
        }
    }
}

struct layout find_layout(const struct scenario *scenario, struct outcome *outcome)
{
    struct layout layout = {.data = split_records(scenario), .width = scenario->name_count};
    if (layout.data.count == 0) {
        if (scenario->name_count)
            outcome->unclear = "names for an empty input";
        return (struct layout){0};
    }
    for (size_t i = 0; i < layout.data.count; i++)
        if (only_spaces(&layout.data.items[i]) && layout.data.items[i].field_count > 1)
            outcome->unclear = "a line of spaces that are delimiters";

    const struct record *first = layout.data.items;
    if (scenario->header || !scenario->name_count) {
        layout.width = first->field_count;
        if (only_spaces(first) && (scenario->header || !is_one_column(layout.data)))
            outcome->unclear = "a line of spaces before the column count is known";
        if (scenario->name_count && scenario->name_count != layout.width)
            outcome->unclear = "names and a header of different lengths";
        if (!scenario->header && first->quoting_fault && scenario->on_error != ON_ERROR_FAIL)
            outcome->unclear = "a column count from a record with a quoting fault";
    }
    layout.names = scratch(layout.width * sizeof *layout.names);
    for (size_t i = 0; i < layout.width; i++)
        layout.names[i] = formatted(scenario->name_count ? PLAIN_NAME : "column_%zu", i + 1);
    if (scenario->header) {
        /* Text that `names` replaces is not read. */
        if (scenario->name_count ? first->quoting_fault : !is_sound_header(first, outcome))
            fail_at(outcome, first, NULL);
        else if (!scenario->name_count)
            read_header(first, layout.names, outcome);
        layout.data.items++;
        layout.data.count--;
    }
    if (layout.width > 1 && !scenario->grammar.count)
        drop_lines_of_spaces(&layout.data);
    if ((scenario->header || scenario->name_count) && !scenario->dialect.database)
        drop_trailing_delimiters(&layout, scenario->trim, outcome);
    return layout;
}
