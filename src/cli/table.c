#include "cli/table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/cell.h"
#include "write/text/scalar.h"

enum {
    ROW_OF_NAMES = -3, /* the heading's lines are numbered up to the first row */
    ROW_OF_TYPES = -2,
    ROW_OF_RULES = -1
};

struct shown_table {
    struct write_column *columns;
    size_t column_count;
    int *widths;
};

/* `batch` is NULL for the heading. */
static void render(struct shown_cell *cell, const struct shown_table *table, size_t index,
                   const struct ArrowArray *batch, int64_t row)
{
    const struct write_column *column = &table->columns[index];

    cell->size = 0;
    cell->width = 0;
    if (!batch) {
        if (row == ROW_OF_NAMES)
            cell_set_text(cell, (struct cell_text){column->name, strlen(column->name)}, false,
                          TEXT_WIDTH_MAX);
        if (row == ROW_OF_TYPES)
            cell_append(cell, column->type_name, (int)strlen(column->type_name));
        while (row == ROW_OF_RULES && cell->width < table->widths[index])
            cell_append(cell, "-", 1);
        return;
    }

    const struct ArrowArray *array = batch->children[index];
    if (slot_is_null(array, row)) {
        cell_append(cell, NULL_TEXT, (int)strlen(NULL_TEXT));
    } else if (column->is_category) {
        const int64_t code = load_signed(array->buffers[1], sizeof(int32_t), row);
        cell_set_text(cell, slot_text(column, array->dictionary, code), false, TEXT_WIDTH_MAX);
    } else if (column_holds_bytes(column)) {
        cell_set_text(cell, slot_text(column, array, row), column->kind == COLUMN_BINARY,
                      TEXT_WIDTH_MAX);
    } else {
        cell->size = csvjet_scalar_text(cell->text, column, array->buffers[1], row) - cell->text;
        cell->width = (int)cell->size;
    }
}

static void measure_row(struct shown_table *table, const struct ArrowArray *batch, int64_t row)
{
    for (size_t i = 0; i < table->column_count; i++) {
        struct shown_cell cell;
        render(&cell, table, i, batch, row);
        if (cell.width > table->widths[i])
            table->widths[i] = cell.width;
    }
}

static bool aligns_right(enum column_kind kind)
{
    return kind == COLUMN_INT || kind == COLUMN_UINT || kind == COLUMN_FLOAT ||
           kind == COLUMN_DECIMAL;
}

static void print_row(struct shown_table *table, const struct ArrowArray *batch, int64_t row)
{
    int owed = 0;

    for (size_t i = 0; i < table->column_count; i++) {
        struct shown_cell cell;
        render(&cell, table, i, batch, row);
        cell_print(&cell, table->widths[i], aligns_right(table->columns[i].kind), &owed);
    }
    putchar('\n');
}

static void visit_rows(struct shown_table *table, const struct ArrowArray *batches,
                       size_t batch_count,
                       void (*visit)(struct shown_table *, const struct ArrowArray *, int64_t))
{
    for (int64_t row = ROW_OF_NAMES; row < 0; row++)
        visit(table, NULL, row);
    for (size_t i = 0; i < batch_count && !ferror(stdout); i++) {
        for (int64_t row = 0; row < batches[i].length; row++)
            visit(table, &batches[i], row);
    }
}

static int describe_columns(struct write_column *columns, size_t count,
                            const struct ArrowSchema *schema)
{
    for (size_t i = 0; i < count; i++) {
        const struct ArrowSchema *field = schema->children[i], *texts = field->dictionary;
        if (!csvjet_describe_column(&columns[i], (texts ? texts : field)->format))
            return ENOTSUP;
        if (texts)
            snprintf(columns[i].type_name, sizeof columns[i].type_name, "category");
        columns[i].is_category = texts;
        columns[i].name = field->name;
        columns[i].is_padded_text = true;
    }
    return 0;
}

int table_print(const struct ArrowSchema *schema, const struct ArrowArray *batches,
                size_t batch_count)
{
    struct shown_table table = {.column_count = schema->n_children};
    if (!table.column_count) {
        puts("(no columns)");
        return 0;
    }

    table.widths = calloc(table.column_count, sizeof *table.widths);
    table.columns = calloc(table.column_count, sizeof *table.columns);
    int error = table.widths && table.columns
                    ? describe_columns(table.columns, table.column_count, schema)
                    : ENOMEM;
    if (!error) {
        visit_rows(&table, batches, batch_count, measure_row);
        visit_rows(&table, batches, batch_count, print_row);
    }
    free(table.columns);
    free(table.widths);
    return error;
}
