/* Scans and indexes a chunk in slices, and hands each run of records on. */
#include <stdlib.h>
#include <string.h>

#include "base/float_mode.h"
#include "device/cpu/cpu.h"
#include "schema/escapes.h"

enum {
    SLICE_BYTES = 16 << 10,
    /* Fewer rows than this would not repay the set-up of each column. */
    RUN_ROWS = 128,
    RUN_FIELDS = 1 << 20
};

/* Lists the records of a slice without a search of its masks, supposing that each has the usual
 * number of fields. That is so if each such field ends a record, and no line end is left over. */
static bool index_regular_records(struct cpu_worker *cpu, const uint64_t *record_masks,
                                  size_t start, size_t fields_before, uint32_t line_ends)
{
    const size_t width = cpu->width;
    const size_t first = (cpu->record_count + 1) * width - 1;
    if (!width || first < fields_before ||
        cpu->field_count / width != cpu->record_count + line_ends)
        return false;
    const uint32_t *from = cpu->field_ends + first;
    uint32_t *to = cpu->record_ends + cpu->record_count;
    uint64_t are_ends = 1;
#pragma GCC unroll 4
    for (size_t i = 0; i < line_ends; i++) {
        const uint32_t end = to[i] = from[i * width];
        /* A slice starts at a multiple of MASK_BITS. */
        are_ends &= record_masks[(end - start) / MASK_BITS] >> end % MASK_BITS;
    }
    cpu->record_count += are_ends ? line_ends : 0;
    return are_ends;
}

static bool index_slice(struct cpu_worker *cpu, size_t start, size_t size, struct scan *scan)
{
    _Alignas(BLOCK_ALIGNMENT) uint64_t field_masks[SLICE_BYTES / MASK_BITS],
        record_masks[SLICE_BYTES / MASK_BITS];
    size_t room = size + ARRAY_PADDING, masks = mask_count(size);
    if (!csvjet_grow(&cpu->field_ends, &cpu->field_capacity, cpu->field_count + room, 4) ||
        !csvjet_grow(&cpu->record_ends, &cpu->record_capacity, cpu->record_count + room, 4))
        return false;
    const struct stages *stages = cpu->stages;
    const struct grammar *grammar = &cpu->plan->grammar;
    const size_t fields_before = cpu->field_count;
    const uint32_t lines_before = scan->line_ends;
    /* Whether each record that ends here adds a line end. After an escaped CR, an LF does not. */
    const bool counts_ends = !grammar->is_custom && !scan->after_cr;
    const bool starts_record = scan->state == AT_RECORD_START;
    if (grammar->is_custom)
        stages->scan_custom(grammar, cpu->text.at + start, size, scan,
                            (struct masks){field_masks, record_masks,
                                           cpu->custom.dropped + start / MASK_BITS,
                                           cpu->custom.invalid + start / MASK_BITS});
    else
        stages->scan(grammar, cpu->text.at + start, size, scan, field_masks, record_masks);
    if (grammar->dialect.database && (scan->sightings & SAW_EMPTY_LINE))
        csvjet_cpu_end_empty_lines(cpu, start, size, starts_record, field_masks, record_masks);
    if ((grammar->guesses.kinds & MAY_BE_DUMP) && !(cpu->parsed->sightings & SAW_DUMP_ESCAPES) &&
        csvjet_has_dump_escapes(&grammar->dialect, cpu->text, start, start + size))
        scan->sightings |= SAW_DUMP_ESCAPES;
    if (cpu->width < cpu->plan->field_count)
        stages->thin(&cpu->thinning, field_masks, record_masks, masks);
    cpu->field_count =
        (size_t)(stages->compact(field_masks, masks, start, cpu->field_ends + cpu->field_count) -
                 cpu->field_ends);
    if (counts_ends && index_regular_records(cpu, record_masks, start, fields_before,
                                             scan->line_ends - lines_before))
        return true;
    cpu->record_count =
        (size_t)(stages->compact(record_masks, masks, start, cpu->record_ends + cpu->record_count) -
                 cpu->record_ends);
    return true;
}

static bool reserve_run(struct row_run *run, size_t rows)
{
    if (rows <= run->capacity)
        return true;
    size_t capacity = align_block(rows + rows / 4), stride = capacity + 2 * ARRAY_PADDING;
    size_t arrays = 2 + SPAN_ARRAYS, words = stride / MASK_BITS;
    /* A vector that straddles two cache lines costs twice as much. */
    const size_t masks = align_block(5 * words * sizeof(uint64_t)),
                 size = masks + arrays * stride * sizeof(uint32_t);
    uint64_t *memory = aligned_alloc(BLOCK_ALIGNMENT, size);
    if (!memory)
        return false;
    memset(memory, 0, size); /* the stages read the padding as positions */
    free(run->own_valid);
    run->capacity = capacity;
    run->own_valid = memory;
    run->deferred = memory + words;
    run->truths = memory + 2 * words;
    run->bad = memory + 3 * words;
    run->not_null = memory + 4 * words;
    run->first_fields = (uint32_t *)((uint8_t *)memory + masks);
    run->starts = run->first_fields + stride;
    for (size_t i = 0; i < SPAN_ARRAYS; i++)
        run->arrays[i] = run->starts + (i + 1) * stride;
    return true;
}

static int compare_flagged(const void *a, const void *b)
{
    uint32_t first = ((const struct flagged *)a)->start,
             second = ((const struct flagged *)b)->start;
    return (first > second) - (first < second);
}

/* Sorts the run's flagged records, from `first` on, removes repeats, and sets `rows_before`. They
 * were flagged stage by stage and column by column, and a repaired record perhaps several times. */
static void order_flagged(struct cpu_worker *cpu, size_t first)
{
    struct parsed *parsed = cpu->parsed;
    if (parsed->flagged_count == first)
        return;
    struct flagged *flagged = parsed->flagged;
    qsort(flagged + first, parsed->flagged_count - first, sizeof *flagged, compare_flagged);
    size_t kept = first, row = 0;
    for (size_t i = first; i < parsed->flagged_count; i++) {
        while (row < cpu->run.count && cpu->run.starts[row] < flagged[i].start)
            row++;
        if (kept == first || flagged[kept - 1].start != flagged[i].start)
            flagged[kept++] = (struct flagged){flagged[i].start, parsed->rows + (uint32_t)row};
    }
    parsed->flagged_count = kept;
}

/* How many of the index's fields belong to its first `records` records. */
static size_t count_fields(const struct cpu_worker *cpu, size_t records)
{
    const uint32_t end = cpu->record_ends[records - 1];
    size_t count = records * cpu->width;
    if (count && count <= cpu->field_count && cpu->field_ends[count - 1] == end)
        return count;
    for (count = cpu->field_count; cpu->field_ends[count - 1] > end;)
        count--;
    return count;
}

/* Converts the first `records` records of the index, and keeps the others for the next run. */
static void process_run(struct cpu_worker *cpu, size_t records, uint32_t sightings)
{
    struct row_run *run = &cpu->run;
    size_t start = cpu->indexed, first_flagged = cpu->parsed->flagged_count;
    const size_t field_count = cpu->field_count, finished = count_fields(cpu, records);
    const size_t later_records = cpu->record_count - records;
    cpu->record_count = records;
    cpu->indexed = cpu->record_ends[records - 1] + 1;
    if (!reserve_run(run, cpu->record_count)) {
        cpu->out_of_memory = true;
        return;
    }
    run->sightings = sightings;
    run->check_utf8 = (sightings & SAW_NON_ASCII) &&
                      (cpu->plan->grammar.custom.cuts_characters ||
                       !cpu->stages->is_utf8(cpu->text.at + start, cpu->indexed - start));
    run->values = cpu->text.at;
    run->value_starts = run->starts;
    csvjet_cpu_find_rows(cpu, (uint32_t)start);
    if ((sightings & SAW_INNER_DROP) && run->count)
        csvjet_cpu_strip_run(cpu, start, finished, field_count);
    if (run->count && !cpu->out_of_memory)
        csvjet_cpu_convert_run(cpu);
    order_flagged(cpu, first_flagged);
    cpu->parsed->rows += (uint32_t)run->count;

    cpu->record_count = later_records;
    memmove(cpu->record_ends, cpu->record_ends + records, later_records * sizeof(uint32_t));
    cpu->field_count = field_count - finished;
    memmove(cpu->field_ends, cpu->field_ends + finished, cpu->field_count * sizeof(uint32_t));
}

static void parse_text(struct cpu_worker *cpu)
{
    struct parsed *parsed = cpu->parsed;
    struct scan scan = {.state = AT_RECORD_START};
    uint32_t sightings = 0; /* SAW_ bits of the slices that hold the records not yet converted */
    for (size_t at = 0, size = cursor_size(cpu->text); at < size && !cpu->out_of_memory;) {
        size_t slice = MIN(size - at, SLICE_BYTES), records_before = cpu->record_count;
        const uint32_t lines_before = scan.line_ends;
        scan.sightings = 0;
        cpu->out_of_memory = !index_slice(cpu, at, slice, &scan);
        if (scan.line_ends - lines_before != cpu->record_count - records_before)
            scan.sightings |= SAW_EXTRA_LINES;
        at += slice;
        sightings |= scan.sightings;
        parsed->sightings |= scan.sightings;
        if (!cpu->record_count) {
            /* No record has ended yet. This many fields already make it bad, so index no more. */
            cpu->field_count = MIN(cpu->field_count, cpu->width + 2);
        } else if (cpu->record_count >= RUN_ROWS || cpu->field_count >= RUN_FIELDS || at == size) {
            bool rest_is_in_slice = cpu->record_count > records_before;
            /* The stages work on groups of MASK_BITS rows, and a part of one costs as much. */
            const size_t odd =
                cpu->record_count >= RUN_ROWS && at < size ? cpu->record_count % MASK_BITS : 0;
            process_run(cpu, cpu->record_count - odd, sightings);
            sightings = rest_is_in_slice ? scan.sightings : sightings;
            if (parsed->flagged_count && cpu->plan->on_error == ON_ERROR_FAIL)
                break;
        }
    }
    parsed->line_ends = scan.line_ends;
}

static int parse(struct worker *worker, const struct parse_plan *plan, const uint8_t *text,
                 size_t size, struct parsed *parsed, csvjet_error *error)
{
    struct cpu_worker *cpu = (struct cpu_worker *)worker;
    parsed->is_refused =
        parsed->may_refuse && is_mostly_filling(plan, size / 2, size) &&
        is_mostly_filling(plan, csvjet_count_line_ends((struct cursor){text, text + size}), size);
    if (parsed->is_refused)
        return 0;
    if (!csvjet_grow(&cpu->columns, &cpu->column_capacity, plan->column_count + 1,
                     sizeof *cpu->columns))
        return fail_memory(error);
    if (cpu->input != plan->input || cpu->type_version != plan->type_version) {
        memset(cpu->columns, 0, plan->column_count * sizeof *cpu->columns);
        cpu->rows_per_byte = 0;
        cpu->input = plan->input;
        cpu->type_version = plan->type_version;
    }
    cpu->plan = plan;
    cpu->text = (struct cursor){text, text + size};
    cpu->parsed = parsed;
    cpu->indexed = cpu->field_count = cpu->record_count = cpu->row_capacity = 0;
    cpu->out_of_memory = !csvjet_cpu_place_columns(cpu) ||
                         (plan->grammar.is_custom && !csvjet_cpu_reserve_masks(cpu));

    unsigned host_mode = swap_float_mode(NEAREST_WITHOUT_TRAPS);
    parse_text(cpu);
    if (!cpu->out_of_memory)
        csvjet_cpu_remember_sizes(cpu);
    swap_float_mode(host_mode);
    csvjet_spent(parsed->timeline, DOING_PARSE);
    return cpu->out_of_memory || cpu->scratch.failed ? fail_memory(error) : 0;
}

static void release(struct worker *worker)
{
    struct cpu_worker *cpu = (struct cpu_worker *)worker;
    free(cpu->field_ends);
    free(cpu->record_ends);
    free(cpu->patterns);
    free(cpu->run.own_valid);
    free(cpu->columns);
    for (size_t i = 0; i < LAYOUT_SETS; i++)
        free(cpu->layouts[i]);
    free(cpu->custom.dropped);
    free(cpu->custom.stripped);
    csvjet_text_free(&cpu->scratch);
    free(cpu);
}

struct worker *csvjet_cpu_worker(const struct stages *stages, struct pool *pool)
{
    struct cpu_worker *cpu = malloc(sizeof *cpu);
    if (!cpu)
        return NULL;
    *cpu = (struct cpu_worker){.worker = {.parse = parse, .release = release, .name = stages->name},
                               .stages = stages,
                               .pool = pool};
    return &cpu->worker;
}
