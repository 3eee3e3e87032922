#include "cli/table.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/glyph.h"
#include "write/text/scalar.h"

enum {
    TEXT_WIDTH_MAX = 40,
    /* Combining marks take no columns, so the bytes need a bound of their own. */
    TEXT_BYTES_MAX = 8 * TEXT_WIDTH_MAX,
    GAP = 2,
    ROW_OF_NAMES = -3, /* the heading's lines are numbered up to the first row */
    ROW_OF_TYPES = -2,
    ROW_OF_RULES = -1
};

static const char null_text[] = "null";

struct shown_cell {
    char text[TEXT_BYTES_MAX + 16];
    size_t size;
    int width;
};

struct shown_table {
    struct write_column *columns;
    size_t column_count;
    int *widths;
};

static void append(struct shown_cell *cell, const char *text, int width)
{
    while (*text)
        cell->text[cell->size++] = *text++;
    cell->width += width;
}

/* Quotes mark text that would pass for null, or whose ends would not show. */
static bool needs_quotes(struct cell_text text)
{
    return !text.size || text.data[0] == ' ' || text.data[0] == '"' ||
           text.data[text.size - 1] == ' ' ||
           (text.size == strlen(null_text) && memcmp(text.data, null_text, text.size) == 0);
}

static void append_text(struct shown_cell *cell, struct cell_text text, bool binary)
{
    const char *quote = needs_quotes(text) ? "\"" : "";
    int quote_width = (int)strlen(quote);
    int room = TEXT_WIDTH_MAX - quote_width;
    size_t cut_size = 0; /* the last place that leaves room for an ellipsis */
    int cut_width = 0;

    append(cell, quote, quote_width);
    for (size_t done = 0; done < text.size;) {
        if (cell->width < room) {
            cut_size = cell->size;
            cut_width = cell->width;
        }
        /* Binary is shown a byte at a time, even where it happens to be UTF-8. */
        struct glyph glyph = csvjet_glyph(text.data + done, binary ? 1 : text.size - done);
        if (glyph.code == '\\')
            glyph.text[1] = '\\';
        const int width = glyph_width(&glyph);
        if (cell->width + width > room || cell->size > TEXT_BYTES_MAX) {
            cell->size = cut_size;
            cell->width = cut_width;
            append(cell, "\xE2\x80\xA6", 1);
            break;
        }
        append(cell, glyph.text, width);
        done += glyph.consumed;
    }
    append(cell, quote, quote_width);
}

/* `batch` is NULL for the heading. */
static void render(struct shown_cell *cell, const struct shown_table *table, size_t index,
                   const struct ArrowArray *batch, int64_t row)
{
    const struct write_column *column = &table->columns[index];

    cell->size = 0;
    cell->width = 0;
    if (!batch) {
        if (row == ROW_OF_NAMES)
            append_text(cell, (struct cell_text){column->name, strlen(column->name)}, false);
        if (row == ROW_OF_TYPES)
            append(cell, column->type_name, (int)strlen(column->type_name));
        while (row == ROW_OF_RULES && cell->width < table->widths[index])
            append(cell, "-", 1);
        return;
    }

    const struct ArrowArray *array = batch->children[index];
    if (slot_is_null(array, row)) {
        append(cell, null_text, (int)strlen(null_text));
    } else if (column->is_category) {
        const int64_t code = load_signed(array->buffers[1], sizeof(int32_t), row);
        append_text(cell, slot_text(column, array->dictionary, code), false);
    } else if (column_holds_bytes(column)) {
        append_text(cell, slot_text(column, array, row), column->kind == COLUMN_BINARY);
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
    int owed = 0; /* spaces, put off so that no line ends in them */

    for (size_t i = 0; i < table->column_count; i++) {
        struct shown_cell cell;
        render(&cell, table, i, batch, row);
        int slack = table->widths[i] - cell.width;
        int before = aligns_right(table->columns[i].kind) ? slack : 0;
        printf("%*s%.*s", owed + before, "", (int)cell.size, cell.text);
        owed = slack - before + GAP;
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
