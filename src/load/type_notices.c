/* The notices that need the final types: why a column stayed text, and how marks and dates were
 * read where the input did not spell that out. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "load/ledger.h"
#include "schema/evidence.h"

static void note_obstacle(const struct schema *schema, size_t position,
                          const struct obstacle *obstacle, struct notices *notices)
{
    const struct misfits *example = csvjet_schema_example(schema, position, obstacle);
    if (example)
        csvjet_notice(notices, example->first, "kept as text at \"%s\", since %s",
                      example->first_value, obstacle->reason);
    else
        csvjet_notice(notices, (struct place){.column = schema->names.items[position]},
                      "kept as text, since %s", obstacle->reason);
}

static void note_counted_misfits(const struct schema_column *column, const struct misfits *misfits,
                                 const struct ledger *ledger, struct notices *notices)
{
    const struct load *load = ledger->load;
    const uint64_t rows = ledger->report->counts[CSVJET_ROWS_KEPT];
    /* A column that starts with placeholders is watched before it has shown any number or date. */
    const bool has_fit = column->family != (NOT_NUMBER | NOT_DATE) ||
                         column->evidence > UINT32_MAX ||
                         (column->evidence & (SAW_ZONE | SAW_NO_ZONE));
    /* Placeholders do not count against a type. If the first misfit is one, the others may be. */
    const uint8_t *first = (const uint8_t *)misfits->first_value;
    const bool has_gaps =
        csvjet_is_placeholder((struct cursor){first, first + strlen(misfits->first_value)});
    if (!has_fit || (misfits->count * 2 >= rows && !has_gaps))
        return;
    const bool is_last_line = misfits->count == 1 && misfits->first.line + 1 == ledger->line &&
                              load->input_count == 1 && !ledger->is_full &&
                              !load->settings.grammar_file;
    char footer[80];
    snprintf(footer, sizeof footer, "if this last row is a total, set skip-footer=%" PRIu64,
             load->settings.skip_footer + 1);
    csvjet_note_misfits(notices, column->family, misfits, rows, is_last_line ? footer : NULL);
}

/* For a text column that its first values gave a family. */
static void note_late_cause(const struct schema *schema, size_t position,
                            const struct ledger *ledger, struct notices *notices)
{
    const struct schema_column *column = &schema->columns[position];
    const struct obstacle *conflict = csvjet_conflict(column->evidence, column->family);
    if (ledger && ledger->misfits[position].count)
        note_counted_misfits(column, &ledger->misfits[position], ledger, notices);
    else if (conflict && (ledger || !column->watched))
        note_obstacle(schema, position, conflict, notices);
    else if (ledger && ledger->is_full && (column->evidence & column->family))
        csvjet_notice(
            notices, (struct place){.column = schema->names.items[position]},
            "kept as text because of a value beyond limit, which a load without it names");
    /* With true-values=1, a chunk may pass as booleans, and so count no misfit, before a 2 comes.
     */
    else if (ledger && ledger->load->settings.rules.bool_word_count &&
             column->family == NOT_NUMBER && (column->evidence & NOT_NUMBER))
        csvjet_notice(notices, (struct place){.column = schema->names.items[position]},
                      "the column is text because it has both numbers and booleans");
}

static void note_borrowed_orders(const struct schema *schema, size_t position,
                                 struct notices *notices)
{
    const struct date_orders *orders = &schema->orders;
    for (size_t i = 0; has_date_orders(orders, position) && i < orders->input_count; i++) {
        const uint8_t order = csvjet_order_of_input(orders, position, i);
        if (order && !order_of_evidence(csvjet_own_order_evidence(orders, position, i)))
            csvjet_notice(
                notices,
                (struct place){schema->inputs[i].source.name, 0, schema->names.items[position]},
                "its dates fit both orders, and are read %s first, as in the other "
                "inputs with this header; date-format gives the order",
                order == DAY_FIRST ? "day" : "month");
    }
}

static void note_marks(const struct schema *schema, size_t position, bool has_other_delimiter,
                       struct notices *notices)
{
    const struct schema_column *column = &schema->columns[position];
    const struct place place = {.column = schema->names.items[position]};
    const struct type type = column->type;
    const bool is_whole = is_integer_type(type.id) || (type.id == TYPE_DECIMAL && !type.scale);
    /* With no fraction to show that it is a number, 101,102,103 may as well be a list. */
    if (is_whole && (type.modifiers & GROUPED))
        csvjet_notice(notices, place,
                      "its values are read as numbers with grouped digits; if they are lists or "
                      "codes, declare it string in types");
    else if ((type.modifiers & DECIMAL_COMMA) && !is_integer_type(type.id))
        csvjet_notice(notices, place, DECIMAL_COMMA_NOTICE);
    else if (has_other_delimiter && (column->evidence & MARK_EVIDENCE) == SAW_OPEN_POINT)
        csvjet_notice(notices, place,
                      "its points are read as decimal marks, but could group digits; decimal "
                      "and thousands say which");
}

void csvjet_note_types(const struct schema *schema, const struct ledger *ledger,
                       struct notices *notices)
{
    bool has_other_delimiter = false;
    for (size_t i = 0; i < schema->orders.input_count; i++)
        has_other_delimiter |= !is_delimited_by(&schema->inputs[i], ',');
    for (size_t i = 0; i < schema->names.count; i++) {
        const struct schema_column *column = &schema->columns[i];
        if (family_of(column->type.id) == NOT_DATE)
            note_borrowed_orders(schema, i, notices);
        if (column->typing == DECLARED || column->has_misfit_notice)
            continue;
        const struct obstacle *doubt = csvjet_doubt(column->evidence, schema->has_decimal_commas);
        if (doubt)
            note_obstacle(schema, i, doubt, notices);
        else if (family_of(column->type.id) == NOT_NUMBER)
            note_marks(schema, i, has_other_delimiter, notices);
        else if (is_text_type(column->type.id) && column->family)
            note_late_cause(schema, i, ledger, notices);
    }
}
