#include "cli/cell.h"

#include "cli/glyph.h"

void cell_append(struct shown_cell *cell, const char *text, int width)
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
           (text.size == strlen(NULL_TEXT) && memcmp(text.data, NULL_TEXT, text.size) == 0);
}

void cell_set_text(struct shown_cell *cell, struct cell_text text, bool binary, int most_width)
{
    const char *quote = needs_quotes(text) ? "\"" : "";
    int quote_width = (int)strlen(quote);
    int room = most_width - quote_width;
    size_t cut_size = 0; /* the last place that leaves room for an ellipsis */
    int cut_width = 0;

    cell_append(cell, quote, quote_width);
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
            cell_append(cell, "\xE2\x80\xA6", 1);
            break;
        }
        cell_append(cell, glyph.text, width);
        done += glyph.consumed;
    }
    cell_append(cell, quote, quote_width);
}

void cell_print(const struct shown_cell *cell, int width, bool aligns_right, int *owed)
{
    const int slack = width - cell->width, before = aligns_right ? slack : 0;
    if (cell->size)
        printf("%*s%.*s", *owed + before, "", (int)cell->size, cell->text);
    *owed = (cell->size ? slack - before : *owed + width) + CELL_GAP;
}
