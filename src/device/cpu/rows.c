/* Checks each record's structure, and lists those that become rows. */
#include <string.h>

#include "device/cpu/cpu.h"

/* Flaws that the scan could not rule out for a run, so that each record must be checked for
 * them. */
struct suspicions {
    bool stray_text, line_breaks;
};

/* Whether the record may become a row. If not, it is flagged, unless it is a harmless comment. */
static bool check_flaws(struct cpu_worker *cpu, struct cursor record, struct suspicions suspects)
{
    const struct grammar *grammar = &cpu->plan->grammar;
    const uint32_t start = (uint32_t)(record.at - cpu->text.at);
    const bool is_skipped = is_comment(&grammar->dialect, record);
    uint32_t flaw = NO_FLAW;
    if (is_skipped)
        flaw = find_comment_flaw(grammar, record);
    else if (!grammar->is_custom)
        flaw = find_flaw(grammar, record, suspects.stray_text,
                         suspects.line_breaks && csvjet_first_line(record).end != record.end);
    else if (suspects.stray_text &&
             bit_at(cpu->custom.invalid, (size_t)(record.end - cpu->text.at)))
        flaw = INVALID_BYTE;
    if (flaw > JOINED_TEXT) {
        flag_record(cpu, start);
    } else if (flaw) {
        cpu->parsed->first_stray_text = MIN(cpu->parsed->first_stray_text, start);
        cpu->run.sightings |= SAW_STRAY_TEXT;
    }
    return !is_skipped && flaw <= JOINED_TEXT;
}

/* Appends a copy of a short record's field ends, with empty fields for those that it lacks. */
static bool pad_record(struct cpu_worker *cpu, uint32_t *first, size_t count)
{
    size_t wanted = cpu->width, copy = cpu->field_count;
    if (!csvjet_grow(&cpu->field_ends, &cpu->field_capacity, copy + wanted + ARRAY_PADDING,
                     sizeof(uint32_t))) {
        cpu->out_of_memory = true;
        return false;
    }
    /* As in the real index, each end but the last is the last byte of a delimiter. */
    uint32_t end = cpu->field_ends[*first + count - 1];
    uint32_t overshoot = cpu->plan->grammar.dialect.delimiter_size - 1;
    for (size_t i = 0; i < wanted; i++)
        cpu->field_ends[copy + i] =
            i + 1 < count ? cpu->field_ends[*first + i] : end + (i + 1 < wanted ? overshoot : 0);
    cpu->field_count += wanted;
    *first = (uint32_t)copy;
    return true;
}

static bool is_empty_between(const struct cpu_worker *cpu, uint32_t end, uint32_t next_end)
{
    const struct grammar *grammar = &cpu->plan->grammar;
    while (++end < next_end &&
           (grammar->is_custom ? bit_at(cpu->custom.dropped, end)
                               : is_skipped_space(&grammar->dialect, cpu->text.at[end])))
        continue;
    return end == next_end;
}

/* Whether a record with `count` fields, not the usual number, still becomes a row. */
static bool admit_irregular(struct cpu_worker *cpu, struct cursor record, uint32_t *first,
                            size_t count)
{
    const struct parse_plan *plan = cpu->plan;
    uint32_t *ends = cpu->field_ends + *first;
    if (plan->trailing_delimiter && count == cpu->width + 1 &&
        is_empty_between(cpu, ends[count - 2], ends[count - 1])) {
        /* The delimiter now ends the record, so point at its first byte, as for a line end. */
        ends[count - 2] -= plan->grammar.dialect.delimiter_size - 1;
        return true;
    }
    if (count == 1 && !plan->grammar.is_custom && is_blank_text(&plan->grammar.dialect, record))
        return false;
    flag_record(cpu, (uint32_t)(record.at - cpu->text.at));
    return plan->on_error == ON_ERROR_NULL && count < cpu->width && pad_record(cpu, first, count);
}

/* The index of the first of `count` records that repeats the header, or `count` if none does. Few
 * records have the header's size, with or without a 3-byte byte-order mark, so sizes are compared
 * first, four at a time. */
static size_t find_header_copy(const struct cpu_worker *cpu, const uint32_t *starts,
                               const uint32_t *ends, size_t count)
{
    typedef uint32_t vector __attribute__((vector_size(16)));
    const struct guesses *guesses = &cpu->plan->grammar.guesses;
    const uint32_t size = guesses->header_size, marked_size = size + 3;
    const size_t lanes = sizeof(vector) / sizeof size, whole = count / lanes * lanes;
    vector found = {0}, own_starts, own_ends;
    for (size_t i = 0; i < whole; i += lanes) {
        memcpy(&own_starts, starts + i, sizeof own_starts);
        memcpy(&own_ends, ends + i, sizeof own_ends);
        found |= (vector)((own_ends - own_starts == size) | (own_ends - own_starts == marked_size));
    }
    const uint8_t *text = cpu->text.at, last_byte = (uint8_t)guesses->header_last_byte;
    for (size_t i = found[0] | found[1] | found[2] | found[3] ? 0 : whole; i < count; i++)
        if ((text + ends[i])[-1] == last_byte &&
            is_header_copy(guesses, (struct cursor){text + starts[i], text + ends[i]}))
            return i;
    return count;
}

/* Takes records from `*record` on for as long as each has the usual number of fields. */
static void admit_regular(struct cpu_worker *cpu, size_t *record, uint32_t *field, uint32_t *start,
                          size_t indexed_fields)
{
    const uint8_t *text = cpu->text.at;
    const uint32_t width = cpu->width;
    uint32_t *starts = cpu->run.starts + cpu->run.count;
    starts[0] = *start;
    size_t taken = cpu->stages->list_regular(
        &(struct regular_rows){cpu->field_ends, cpu->record_ends + *record,
                               MIN(cpu->record_count - *record, (indexed_fields - *field) / width),
                               *field, width, cpu->run.first_fields + cpu->run.count, starts});
    const struct dialect dialect = cpu->plan->grammar.dialect;
    if (cpu->run.sightings & SAW_EMPTY_LINE) {
        for (size_t i = 0; i < taken; i++)
            starts[i] = start_of_record(&dialect, text, starts[i], cpu->record_ends[*record + i]);
    } else if (cpu->run.sightings & SAW_RETURN) {
        for (size_t i = 0; i < taken; i++)
            starts[i] += text[starts[i]] == '\n';
    }
    if (cpu->plan->grammar.guesses.header_size)
        taken = find_header_copy(cpu, starts, cpu->record_ends + *record, taken);
    cpu->run.stride = taken == cpu->record_count ? width : 0;
    *start = starts[taken];
    *record += taken;
    *field += (uint32_t)taken * width;
    cpu->run.count += taken;
}

void csvjet_cpu_find_rows(struct cpu_worker *cpu, uint32_t start)
{
    const struct parse_plan *plan = cpu->plan;
    const struct dialect *dialect = &plan->grammar.dialect;
    struct row_run *run = &cpu->run;
    const size_t indexed_fields = cpu->field_count;
    const uint32_t guessed = plan->grammar.guesses.kinds;
    const struct suspicions suspects = {.stray_text = run->sightings & SAW_STRAY_TEXT,
                                        .line_breaks = (guessed & GUESSED_ONE_LINE_QUOTES) &&
                                                       (run->sightings & SAW_QUOTES) &&
                                                       (run->sightings & SAW_EXTRA_LINES)};
    /* A comment is one field, so in a wider table it shows as an irregular record. */
    const bool inspect_all =
        suspects.stray_text || suspects.line_breaks || dialect->spacing == WHITESPACE ||
        (dialect->comment_size && cpu->width == 1) ||
        ((guessed & GUESSED_NO_QUOTE) && memchr(cpu->text.at + start, '"', cpu->indexed - start));
    run->sightings &= ~(uint32_t)SAW_STRAY_TEXT;
    run->count = run->stride = 0;

    uint32_t field = 0;
    for (size_t index = 0; index < cpu->record_count; index++) {
        if (!inspect_all)
            admit_regular(cpu, &index, &field, &start, indexed_fields);
        if (index == cpu->record_count)
            break;
        uint32_t end = cpu->record_ends[index], first = field;
        uint32_t record_start = start_of_record(dialect, cpu->text.at, start, end);
        struct cursor record = {cpu->text.at + record_start, cpu->text.at + end};
        if (field + cpu->width < indexed_fields && cpu->field_ends[field + cpu->width - 1] <= end)
            field += cpu->width - 1;
        while (cpu->field_ends[field++] != end)
            continue;
        start = end + 1;

        size_t count = field - first;
        if (dialect->spacing == WHITESPACE && count > 1)
            count -= is_empty_between(cpu, cpu->field_ends[field - 2], end);
        if (!check_flaws(cpu, record, suspects) ||
            (count != cpu->width && !admit_irregular(cpu, record, &first, count)))
            continue;
        run->first_fields[run->count] = first;
        run->starts[run->count++] = record_start;
    }
}
