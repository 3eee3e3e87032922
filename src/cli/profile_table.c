/* The first of three layouts that fits is taken: a line for each column; the same with the greatest
 * value below the least; or a line for each fact. Text is cut to fit, but never a number. */
#include "cli/profile_table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/cell.h"

enum fact {
    FACT_NAME,
    FACT_TYPE,
    FACT_NULLS,
    FACT_DISTINCT,
    FACT_LEAST,
    FACT_GREATEST,
    FACT_VALUES,
    FACT_COUNT
};

static const char *const headings[FACT_COUNT] = {"column", "type",     "nulls", "distinct",
                                                 "least",  "greatest", "values"};

enum {
    LABEL_WIDTH = 8,       /* the longest heading */
    VALUES_WIDTH_MIN = 16, /* a histogram's most bins */
    VALUES_WIDTH_MAX = 56,
    TEXT_WIDTH_MIN = 4,
    TEXT_WIDTH_IN_TABLE_MIN = 12,
    TEXT_WIDTH_IN_TABLE_MAX = 24,
    SHARE_WIDTH = 5 /* as in " 100%" */
};

struct profile_layout {
    int name_width, text_width; /* at which a name, and a value of text, are cut */
    bool is_folded;             /* the greatest value is below the least */
    int widths[FACT_COUNT];
};

static void append_plain(struct shown_cell *cell, const char *text)
{
    cell_append(cell, text, (int)strlen(text));
}

static void append_count(struct shown_cell *cell, const char *before, uint64_t count)
{
    char text[32];
    snprintf(text, sizeof text, "%s%" PRIu64, before, count);
    append_plain(cell, text);
}

static void set_value(struct shown_cell *cell, const csvjet_profile *profile, csvjet_value value,
                      int most_width)
{
    if (value.text && profile->holds_text)
        cell_set_text(cell, (struct cell_text){value.text, value.size},
                      strcmp(profile->type, "binary") == 0, most_width);
    else if (value.text)
        append_plain(cell, value.text);
}

/* Only a bin with no values is blank. */
static void append_bars(struct shown_cell *cell, const csvjet_profile *profile)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    uint64_t tallest = 1;
    for (size_t i = 0; i < profile->bin_count; i++)
        tallest = profile->bins[i].count > tallest ? profile->bins[i].count : tallest;
    for (size_t i = 0; i < profile->bin_count; i++) {
        const uint64_t count = profile->bins[i].count;
        cell_append(cell, count ? bars[(int)(7.5 * (double)count / (double)tallest)] : " ", 1);
    }
}

static void append_if_room(struct shown_cell *cell, const char *note, int room)
{
    if (cell->width + (cell->size > 0) + (int)strlen(note) > room)
        return;
    append_plain(cell, cell->size ? " " : "");
    append_plain(cell, note);
}

static void set_lengths(struct shown_cell *cell, const csvjet_profile *profile, int room)
{
    char note[64];
    const uint64_t first = strtoull(profile->bins[0].value.text, NULL, 10);
    if (profile->bin_count == 1) {
        snprintf(note, sizeof note, "%" PRIu64 " byte%s each", first, first == 1 ? "" : "s");
    } else {
        const uint64_t step = strtoull(profile->bins[1].value.text, NULL, 10) - first;
        snprintf(note, sizeof note, "%" PRIu64 "-%" PRIu64 " bytes", first,
                 first + step * profile->bin_count - 1);
        append_bars(cell, profile);
    }
    append_if_room(cell, note, room);
}

static void set_commonest(struct shown_cell *cell, const csvjet_profile *profile, int room)
{
    const int value_width =
        room - SHARE_WIDTH < TEXT_WIDTH_IN_TABLE_MAX ? room - SHARE_WIDTH : TEXT_WIDTH_IN_TABLE_MAX;
    for (size_t i = 0; i < profile->commonest_count; i++) {
        const csvjet_tally *tally = &profile->commonest[i];
        const uint64_t values = profile->rows - profile->nulls;
        const unsigned percent = (unsigned)(100 * (double)tally->count / (double)values + 0.5);
        char share[16];
        snprintf(share, sizeof share, " %u%%", percent);
        const char *shown = !percent                                  ? " <1%"
                            : percent == 100 && tally->count < values ? " >99%"
                                                                      : share;
        struct shown_cell value = {0};
        set_value(&value, profile, tally->value, value_width);
        if (cell->size + value.size > TEXT_BYTES_MAX ||
            (i && cell->width + 2 + value.width + (int)strlen(shown) > room))
            return;
        value.text[value.size] = '\0';
        append_plain(cell, i ? ", " : "");
        cell_append(cell, value.text, value.width);
        append_plain(cell, shown);
    }
}

static void set_values(struct shown_cell *cell, const csvjet_profile *profile, int room)
{
    const bool repeats =
        profile->is_exact && profile->distinct <= (profile->rows - profile->nulls) / 2;
    if (strcmp(profile->type, "bool") == 0 || (profile->holds_text && repeats)) {
        set_commonest(cell, profile, room);
    } else if (profile->holds_text) {
        set_lengths(cell, profile, room);
    } else {
        char note[48];
        snprintf(note, sizeof note, "%" PRIu64 " not finite", profile->not_finite);
        /* The range leaves them out, so this matters more than the bars. */
        const int note_width = profile->not_finite ? 1 + (int)strlen(note) : 0;
        if (!note_width || (int)profile->bin_count + note_width <= room)
            append_bars(cell, profile);
        if (note_width)
            append_if_room(cell, note, VALUES_WIDTH_MAX);
    }
}

/* `profile` is NULL for the heading. */
static struct shown_cell cell_of(const struct profile_layout *layout, const csvjet_profile *profile,
                                 enum fact fact)
{
    struct shown_cell cell = {0};
    if (!profile)
        append_plain(&cell, headings[fact]);
    else if (fact == FACT_NAME)
        cell_set_text(&cell, (struct cell_text){profile->name, strlen(profile->name)}, false,
                      layout->name_width);
    else if (fact == FACT_TYPE)
        append_plain(&cell, profile->type);
    else if (fact == FACT_NULLS)
        append_count(&cell, "", profile->nulls);
    else if (fact == FACT_DISTINCT)
        append_count(&cell, profile->is_exact ? "" : "~", profile->distinct);
    else if (fact == FACT_VALUES)
        set_values(&cell, profile, layout->widths[FACT_VALUES]);
    else
        set_value(&cell, profile, fact == FACT_LEAST ? profile->least : profile->greatest,
                  layout->text_width);
    return cell;
}

/* Gives the last column the room that the others leave, and returns whether that is enough. */
static bool measure(struct profile_layout *layout, const csvjet_profile *const *profiles,
                    size_t count, int width)
{
    int *widths = layout->widths;
    for (enum fact fact = 0; fact < FACT_VALUES; fact++) {
        const enum fact place = fact == FACT_GREATEST && layout->is_folded ? FACT_LEAST : fact;
        for (size_t i = 0; i <= count; i++) {
            const int own = cell_of(layout, i < count ? profiles[i] : NULL, fact).width;
            widths[place] = own > widths[place] ? own : widths[place];
        }
    }
    for (enum fact fact = 0; fact < FACT_VALUES; fact++)
        width -= widths[fact] ? widths[fact] + CELL_GAP : 0;
    widths[FACT_VALUES] = width < VALUES_WIDTH_MAX ? width : VALUES_WIDTH_MAX;
    return width >= VALUES_WIDTH_MIN;
}

static bool choose_layout(struct profile_layout *layout, const csvjet_profile *const *profiles,
                          size_t count, int width)
{
    for (int is_folded = 0; is_folded <= 1; is_folded++) {
        for (int name = TEXT_WIDTH_MAX; name >= TEXT_WIDTH_IN_TABLE_MIN; name -= 4) {
            /* Values are cut before names are, and folded before names are cut to very little. */
            const int text = name - (TEXT_WIDTH_MAX - TEXT_WIDTH_IN_TABLE_MAX);
            *layout = (struct profile_layout){
                name,
                text > TEXT_WIDTH_IN_TABLE_MIN ? text : TEXT_WIDTH_IN_TABLE_MIN,
                is_folded,
                {0}};
            if ((is_folded || name >= TEXT_WIDTH_IN_TABLE_MAX) &&
                measure(layout, profiles, count, width))
                return true;
        }
    }
    return false;
}

static void print_lines_of(const struct profile_layout *layout, const csvjet_profile *profile)
{
    int owed = 0, indent = 0;
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const struct shown_cell cell = cell_of(layout, profile, fact);
        if (layout->widths[fact])
            cell_print(&cell, layout->widths[fact], fact == FACT_NULLS || fact == FACT_DISTINCT,
                       &owed);
        indent += fact < FACT_LEAST ? layout->widths[fact] + CELL_GAP : 0;
    }
    putchar('\n');
    const struct shown_cell greatest = cell_of(layout, profile, FACT_GREATEST);
    if (layout->is_folded && greatest.size) {
        cell_print(&greatest, greatest.width, false, &indent);
        putchar('\n');
    }
}

static void print_rules(const struct profile_layout *layout)
{
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const int width = fact == FACT_VALUES ? VALUES_WIDTH_MIN : layout->widths[fact];
        printf("%*s", fact && width ? CELL_GAP : 0, "");
        for (int i = 0; i < width; i++)
            putchar('-');
    }
    putchar('\n');
}

static int within(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

static void print_as_list(const csvjet_profile *profile, int width)
{
    const int room = width - CELL_GAP - LABEL_WIDTH - CELL_GAP;
    const struct profile_layout layout = {
        .name_width = within(width, TEXT_WIDTH_MIN, TEXT_WIDTH_MAX),
        .text_width = within(room, TEXT_WIDTH_MIN, TEXT_WIDTH_MAX),
        .widths[FACT_VALUES] = within(room, VALUES_WIDTH_MIN, VALUES_WIDTH_MAX)};
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const struct shown_cell cell = cell_of(&layout, profile, fact);
        if (fact && cell.size)
            printf("%*s%-*s", CELL_GAP, "", LABEL_WIDTH + CELL_GAP, headings[fact]);
        if (cell.size)
            printf("%.*s\n", (int)cell.size, cell.text);
    }
}

void profile_table_print(const csvjet_profile *const *profiles, size_t count, int width)
{
    if (!count) {
        puts("(no columns)");
        return;
    }
    struct profile_layout layout;
    const bool is_table = choose_layout(&layout, profiles, count, width);
    if (is_table) {
        print_lines_of(&layout, NULL);
        print_rules(&layout);
    }
    for (size_t i = 0; i < count; i++) {
        if (is_table)
            print_lines_of(&layout, profiles[i]);
        else
            print_as_list(profiles[i], width);
    }
    printf("\n%" PRIu64 " row%s\n", profiles[0]->rows, profiles[0]->rows == 1 ? "" : "s");
}
