/* Takes a sample, has a reading chosen for it, and tells the input and the user what was chosen. */
#include "detect/dialect.h"

#include <inttypes.h>
#include <string.h>

#include "detect/reading.h"
#include "schema/automaton.h"

enum {
    HABITUAL_LINE_BREAKS = 4 /* records of the sample with a sound line break within quotes */
};

/* Excel's sep=; line, which it also writes in quotes. Returns the delimiter, or NO_BYTE. */
static uint32_t take_separator_line(struct cursor *text)
{
    bool quoted = take(text, '"');
    if (!take_word(text, "sep", 3) || !take(text, '=') || text->at == text->end)
        return NO_BYTE;
    uint32_t byte = *text->at++;
    if (is_line_end(byte) || byte >= 0x80 || (quoted && !take(text, '"')))
        return NO_BYTE;
    bool ends_line = take(text, '\r');
    return take(text, '\n') || ends_line || text->at == text->end ? byte : NO_BYTE;
}

static struct dialect given_dialect(struct prefix *prefix, const struct settings *settings)
{
    struct dialect dialect = settings->dialect;
    struct cursor text = prefix_text(prefix);
    const uint32_t separator = take_separator_line(&text);
    if (separator != NO_BYTE &&
        !(settings->given[KEY_DELIMITER] && settings->given[KEY_SKIP_ROWS])) {
        csvjet_prefix_consume(prefix, text.at);
        if (!dialect.delimiter_size)
            dialect.delimiter[dialect.delimiter_size++] = (uint8_t)separator;
    }
    return dialect;
}

/* ---- The sample ------------------------------------------------------------------------------ */

struct detector {
    struct input *input;
    struct prefix *prefix;
    const struct settings *settings;
    struct dialect given;
    struct outline outline;
    struct reading reading;
    uint8_t rival;
};

static int read_at_least(struct prefix *prefix, size_t size, csvjet_error *error)
{
    while (!prefix->ended && cursor_size(prefix_text(prefix)) < size)
        TRY(csvjet_prefix_read_more(prefix, error));
    return 0;
}

/* The bytes at the top in lines that start with #, which say little of the table below them. */
static int measure_comments(struct prefix *prefix, size_t *size, csvjet_error *error)
{
    for (*size = 0; *size < LARGEST_SAMPLE;) {
        TRY(read_at_least(prefix, *size + dialect_bytes(prefix), error));
        struct cursor rest = prefix_text(prefix);
        const uint8_t *top = rest.at;
        rest.at += *size;
        if (peek(&rest) != '#' && !is_line_end(peek(&rest)))
            break;
        rest.at = csvjet_first_line(rest).end;
        take_line_end(&rest);
        *size = (size_t)(rest.at - top);
    }
    return 0;
}

static int choose_by(struct detector *detector, size_t size, csvjet_error *error)
{
    struct prefix *prefix = detector->prefix;
    const struct text *witnesses = &detector->input->witnesses;
    TRY(read_at_least(prefix, size, error));
    const struct cursor text = prefix_text(prefix);
    const uint8_t *first_witness = (const uint8_t *)text_string(witnesses);
    const struct sample sample = {.top = {text.at, text.at + MIN(size, cursor_size(text))},
                                  .is_whole = prefix->ended && size >= cursor_size(text),
                                  .witnesses = {first_witness, first_witness + witnesses->size}};
    detector->reading = csvjet_choose_reading(&detector->outline, &sample, detector->given,
                                              detector->settings, &detector->rival);
    return detector->outline.out_of_memory ? fail_memory(error) : 0;
}

/* One column of text may be notes that go on past the sample, above a table whose delimiter has not
 * been seen yet. Sets `*size` to a sample that takes in the first such mark, if one comes. */
static int look_for_table(struct detector *detector, size_t *size, csvjet_error *error)
{
    const uint64_t top = detector->prefix->position;
    const struct cursor sample = prefix_text(detector->prefix);
    char unseen[sizeof USUAL_DELIMITERS] = "";
    for (const char *mark = USUAL_DELIMITERS; *mark; mark++)
        if (!holds(sample.at, MIN(*size, cursor_size(sample)), (uint8_t)*mark))
            unseen[strlen(unseen)] = *mark;
    /* A reader of its own keeps no text, and leaves the sample where it is. */
    struct prefix ahead = {0};
    int status = csvjet_prefix_open_at(&ahead, &detector->input->source, top + *size, error);
    for (bool found = false; !status && !found && ahead.position - top < SAMPLE_BYTES;) {
        const struct cursor text = prefix_text(&ahead);
        for (const char *mark = unseen; *mark; mark++)
            found |= holds(text.at, cursor_size(text), (uint8_t)*mark);
        csvjet_prefix_pass_over(&ahead, text.end);
        if (found)
            *size = (size_t)(ahead.position - top) + DIALECT_BYTES;
        else if (ahead.ended)
            break;
        else
            status = csvjet_prefix_read_more(&ahead, error);
    }
    csvjet_prefix_close(&ahead);
    return status;
}

/* The sample starts small, and grows only while it holds too little of a table to judge by. */
static int choose(struct detector *detector, csvjet_error *error)
{
    const struct reading *reading = &detector->reading;
    size_t size;
    TRY(measure_comments(detector->prefix, &size, error));
    size += dialect_bytes(detector->prefix);
    for (size_t judged = 0; size > judged;) {
        TRY(choose_by(detector, judged = size, error));
        const bool may_have_notes =
            !detector->settings->given[KEY_SKIP_ROWS] && reading->contrast.kind <= FAINT_CONTRAST;
        if (detector->prefix->ended && size >= cursor_size(prefix_text(detector->prefix)))
            break;
        if (detector->outline.top_count < 2 + (reading->width < 2))
            size = MIN(4 * size, LARGEST_SAMPLE);
        else if (may_have_notes && reading->faults)
            size =
                MIN(4 * size, detector->outline.top_count < DIALECT_RECORDS || reading->width == 1
                                  ? SAMPLE_BYTES
                                  : 0);
        else if (may_have_notes && reading->width == 1)
            TRY(look_for_table(detector, &size, error));
    }
    return 0;
}

/* ---- What was chosen ------------------------------------------------------------------------- */

static struct place place_at(const struct detector *detector, const uint8_t *at)
{
    const struct cursor before = {prefix_text(detector->prefix).at, at};
    return (struct place){.file = detector->input->source.name,
                          .line = detector->prefix->line + csvjet_count_line_ends(before)};
}

/* Refuses a sample that two readings fit, where nothing speaks for either. */
static int refuse_ambiguity(const struct detector *detector, csvjet_error *error)
{
    const struct reading *reading = &detector->reading;
    const struct place top = place_at(detector, reading->top_text.at);
    if (detector->rival)
        return fail_at(
            error, CSVJET_ERROR_DATA, top,
            "both \"%c\" and \"%c\" divide every record evenly; set delimiter to one of them",
            reading->dialect.delimiter[0], detector->rival);
    if (reading->is_unsure)
        return fail_at(
            error, CSVJET_ERROR_DATA, top,
            "this line looks like a header; if the table starts here, set skip-rows=%" PRIu64
            ", and if it is a row, set skip-rows=0",
            top.line - 1);
    if (!detector->given.delimiter_size && csvjet_is_printed_table(&detector->outline, reading))
        return fail_at(
            error, CSVJET_ERROR_DATA, top,
            "this table is laid out for the eye, and no delimiter parts all its columns; "
            "export it as CSV, or to read whole lines, set delimiter=\\x1f");
    if (guesses_header(detector->settings) && reading->contrast.kind == DOUBTFUL &&
        !reading->layout.has_row_names && !reading->layout.has_rule)
        return fail_at(error, CSVJET_ERROR_DATA, top,
                       "this line may name the columns or be the first row; set header=true or "
                       "header=false");
    return 0;
}

static void announce(const struct detector *detector)
{
    const struct reading *reading = &detector->reading;
    const struct dialect *dialect = &reading->dialect;
    struct notices *notices = &detector->input->notices;
    const struct place file = {.file = detector->input->source.name};
    const struct place top = place_at(detector, reading->top_text.at);
    if (!detector->given.delimiter_size &&
        !strpbrk((const char *)dialect->delimiter, USUAL_DELIMITERS))
        csvjet_notice(notices, file,
                      "\"%s\" looks like the delimiter; to read whole lines, set delimiter=,",
                      (const char *)dialect->delimiter);
    if (dialect->quote != detector->given.quote)
        csvjet_notice(notices, file,
                      dialect->quote == NO_BYTE
                          ? "quotes are read as text, since they enclose no field"
                          : "single quotes enclose fields; to keep them as text, set quote=none");
    if (dialect->escape != detector->given.escape)
        csvjet_notice(notices, file,
                      "within quotes, a backslash escapes a quote or a backslash; if it escapes "
                      "any byte, set escape=\\, or for MySQL's dumps dialect=mysql");
    if (reading->comments)
        csvjet_notice(
            notices, file,
            "lines that start with # are skipped as comments; to read them, set comment=none");
    if (reading->notes)
        csvjet_notice(notices, (struct place){file.file, detector->prefix->line, NULL},
                      "skipped %zu title line%s above the table, which starts at line %" PRIu64
                      "; to read from the top, set skip-rows=0",
                      reading->notes, reading->notes == 1 ? "" : "s", top.line);
    if (reading->layout.has_rule)
        csvjet_notice(notices, top,
                      "skipped the rule below this header; to read it as a row, set header-rows=1");
    if (reading->layout.has_row_names && !detector->settings->row_names)
        csvjet_notice(notices, top,
                      "the header is one name short, so the first field of each row is taken for "
                      "the row's name");
    if (detector->settings->header && !reading->layout.has_header)
        csvjet_notice(notices, top,
                      "this line is like the rows below it, so it is read as one; if it is the "
                      "header, set header=true");
}

/* The usual delimiter that every row of one column holds, or 0. */
static int mark_in_every_row(const struct outline *outline, size_t first_row)
{
    for (const char *mark = USUAL_DELIMITERS; first_row + 1 < outline->top_count && *mark; mark++) {
        size_t row = first_row;
        while (row < outline->top_count && !outline->shapes[row].quoted &&
               !csvjet_looks_typed(outline->shapes[row].text) &&
               holds(outline->shapes[row].text.at, cursor_size(outline->shapes[row].text),
                     (uint8_t)*mark))
            row++;
        if (row == outline->top_count)
            return *mark;
    }
    return 0;
}

/* Notices for a sample that reads without fault, but perhaps not as its author meant. */
static void hint_at_layout(const struct detector *detector)
{
    const struct reading *reading = &detector->reading;
    const struct settings *settings = detector->settings;
    const struct outline *outline = &detector->outline;
    const struct record_shape *top = &outline->shapes[reading->top];
    struct notices *notices = &detector->input->notices;
    const struct place file = {.file = detector->input->source.name};
    if (reading->layout.has_header && reading->width > 2 && (top->quoted | top->bare) == 1 &&
        !settings->given[KEY_SKIP_ROWS] && !reading->layout.has_row_names)
        csvjet_notice(notices, file,
                      "the header has no names after its first; if it is a title, set skip-rows");
    const int in_name = reading->width == 1 ? first_mark_in(top->text, USUAL_DELIMITERS) : 0;
    if (in_name && in_name != reading->dialect.delimiter[0] && reading->layout.has_header &&
        settings->given[KEY_DELIMITER])
        csvjet_notice(notices, file,
                      "there is one column, and its name holds \"%c\"; check the delimiter",
                      in_name);
    const int mark = reading->width == 1 && !settings->given[KEY_DELIMITER]
                         ? mark_in_every_row(outline, reading->first_row)
                         : 0;
    if (mark)
        csvjet_notice(notices, file,
                      "read as one column, though every row holds \"%c\"; if the first line is a "
                      "title, set skip-rows=1",
                      mark);
    bool is_spaced =
        reading->fits > 2 && reading->contrast.text_columns > !reading->contrast.first_is_typed;
    const struct record_shape *empty = NULL;
    for (size_t i = reading->first_row; i < outline->top_count; i++) {
        is_spaced &= outline->shapes[i].is_spaced;
        if (!empty &&
            (reading->width > 2 || (reading->width > 1 && !outline->shapes[i - (i > 0)].filled)) &&
            cursor_size(outline->shapes[i].text) ==
                (size_t)(outline->shapes[i].width - 1) * reading->dialect.delimiter_size)
            empty = &outline->shapes[i];
    }
    if (is_spaced && !reading->dialect.spacing && !settings->given[KEY_TRIM] &&
        !settings->given[KEY_SKIP_SPACES])
        csvjet_notice(notices, file,
                      "text starts with a space after each delimiter; to drop it, set skip-spaces");
    if (empty)
        csvjet_notice(notices, place_at(detector, empty->text.at),
                      "a line of only delimiters is a row of nulls, here and perhaps further on");
}

/* The first line from which the sample is an even table, unlike the first that was taken for it. */
static uint64_t likelier_start(const struct detector *detector)
{
    const struct outline *outline = &detector->outline;
    const struct record_shape *end = outline->shapes + outline->top_count, *start = end - 1;
    while (start > outline->shapes + detector->reading.top && start[-1].width == start->width)
        start--;
    return end - start > 1 && start->width > 1 && start->width != detector->reading.width
               ? place_at(detector, start->text.at).line
               : 0;
}

static void set_guesses(struct input *input, const struct reading *reading,
                        const struct settings *settings)
{
    struct guesses *guesses = &input->guesses;
    *guesses = (struct guesses){.kinds = reading->guesses, .width = reading->width};
    /* Any line is a row of one column. And where quoted line breaks are the input's habit, checking
     * each would slow a sound file down to catch a stray quote that its writer would have doubled.
     */
    if (reading->dialect.quote != '\'' &&
        (reading->width == 1 || reading->quoted_line_breaks >= HABITUAL_LINE_BREAKS))
        guesses->kinds &= ~(uint32_t)GUESSED_ONE_LINE_QUOTES;
    /* A declared type refuses a copy of the header by itself. */
    const bool infers = settings->has_inferred_types ||
                        (!settings->all_text && settings->types.count < reading->width);
    if (reading->layout.has_header && marks_header(reading->contrast.kind) &&
        reading->contrast.typed_columns && infers && !settings->given[KEY_HEADER_ROWS] &&
        cursor_size(reading->top_text) <= UINT32_MAX) {
        guesses->header_size = (uint32_t)cursor_size(reading->top_text);
        guesses->header_last_byte = reading->top_text.end[-1];
        guesses->header_hash = hash_of_line(reading->top_text);
    }
}

static int adopt(struct detector *detector, csvjet_error *error)
{
    struct input *input = detector->input;
    struct reading *reading = &detector->reading;
    struct prefix *prefix = detector->prefix;
    input->dialect = reading->dialect;
    input->skipped_lines = prefix->line - 1;
    if (!reading->width)
        return 0;
    TRY(refuse_ambiguity(detector, error));
    if (guesses_header(detector->settings) && reading->contrast.kind == VALUES &&
        !reading->layout.has_rule && !reading->layout.has_row_names)
        reading->layout = (struct header_layout){0};
    if (reading->guesses & GUESSED_COMMENT)
        input->dialect.comment[input->dialect.comment_size++] = '#';
    input->layout = reading->layout;
    input->facts = (struct sample_facts){
        .likelier_start = likelier_start(detector),
        .last_line =
            place_at(detector, detector->outline.shapes[detector->outline.top_count - 1].text.end)
                .line,
        .has_sound_rows = reading->fits > reading->layout.has_header,
        .is_mostly_sound = reading->fits > reading->faults,
        .has_quoted_fields = reading->quoted_records > 0};
    set_guesses(input, reading, detector->settings);
    announce(detector);
    hint_at_layout(detector);
    if (reading->notes || reading->comments)
        csvjet_prefix_consume(prefix, reading->top_text.at);
    if (reading->notes)
        input->skipped_lines = prefix->line - 1;
    return 0;
}

int csvjet_detect_dialect(struct input *input, struct prefix *prefix,
                          const struct settings *settings, csvjet_error *error)
{
    struct detector detector = {input, prefix, settings, .given = given_dialect(prefix, settings)};
    int status = choose(&detector, error);
    if (!status)
        status = adopt(&detector, error);
    csvjet_outline_free(&detector.outline);
    TRY(status);
    const char *conflict = csvjet_dialect_conflict(&input->dialect);
    return conflict ? fail_usage(error, "%s", conflict) : 0;
}
