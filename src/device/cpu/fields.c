/* Reads single fields with read_cell: those that a fast path has left, and those of text columns
 * whose values are still evidence. */
#include <string.h>

#include "device/cpu/cpu.h"
#include "values/cell.h"

bool csvjet_cpu_read_field(struct cpu_worker *cpu, size_t index, const struct spans *spans,
                           size_t row, struct cell *cell)
{
    const struct parse_plan *plan = cpu->plan;
    const struct column *column = &plan->columns[index];
    struct row_run *run = &cpu->run;
    struct cursor field = {spans->text + spans->starts[row], spans->text + spans->ends[row]};
    bool quoted = is_quoted(&plan->grammar, field);
    const bool is_marked = starts_with_marker(&plan->grammar, field);
    const size_t raw_size = cursor_size(field);
    if (quoted || (run->sightings & SAW_ESCAPES))
        field = csvjet_field_value(&plan->grammar, field, &cpu->scratch);
    cpu->columns[index].has_quotes |= quoted;
    if (column->fast_path < FAST_TEXT && cpu->stages->convert[column->fast_path] &&
        !plan->rules.database)
        csvjet_cpu_note_padding(cpu, index, field);

    /* An escape such as \377 gives a byte that the run's text did not have. */
    const bool check_utf8 = run->check_utf8 || (plan->rules.database == POSTGRES_TEXT_DUMP &&
                                                cursor_size(field) != raw_size);
    uint32_t status = read_cell(&plan->rules, column, field, is_marked, check_utf8, cell);
    if (status == CELL_BAD) {
        set_bit(run->bad, row, true);
        run->has_bad_rows = true;
        cell->evidence = 0;
    }
    return status == CELL_VALUE;
}

void csvjet_cpu_examine_text(struct cpu_worker *cpu, size_t index, const struct spans *spans)
{
    struct evidence_cache *cache = &cpu->evidence_cache;
    if (cache->plan_serial != cpu->plan->serial) {
        memset(cache->entries, 0, sizeof cache->entries);
        cache->plan_serial = cpu->plan->serial;
    }
    const uint8_t *text = spans->text;
    const uint32_t *starts = spans->starts, *ends = spans->ends;
    const uint32_t watched = cpu->plan->columns[index].watched;
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15, salt = index * golden_ratio;
    /* This does the work of note_findings, without a branch that depends on a value. */
    struct findings *findings = &cpu->columns[index].findings;
    typedef uint8_t byte_lanes __attribute__((vector_size(16)));
    typedef uint64_t word_lanes __attribute__((vector_size(16)));
    byte_lanes counts = {0};
    uint32_t bits = 0;
    for (size_t word = 0; word < mask_count(spans->count); word++) {
        uint64_t misfits = 0;
        for (uint64_t left = cpu->run.valid[word]; left; left &= left - 1) {
            const size_t row = word * MASK_BITS + (size_t)__builtin_ctzll(left);
            const uint32_t size = ends[row] - starts[row];
            /* The field's bytes, with its size below them; 0 for one that is empty or too long. */
            uint64_t key;
            memcpy(&key, text + starts[row], sizeof key);
            key = size && size < sizeof key ? key << (64 - 8 * size) | size : 0;
            struct cached_evidence *entry =
                &cache->entries[(key + salt) * golden_ratio >> (64 - EVIDENCE_CACHE_BITS)];
            if (__builtin_expect(!key || entry->key != key || entry->column != index, 0)) {
                struct cell cell;
                csvjet_cpu_read_field(cpu, index, spans, row, &cell);
                *entry = (struct cached_evidence){key, cell.evidence, (uint32_t)index,
                                                  is_misfit(cell.evidence, watched)};
            }
            /* Each byte of `counts` keeps its greatest value, as join_evidence would. */
            const byte_lanes shown = (byte_lanes)(word_lanes){entry->evidence};
            counts ^= (counts ^ shown) & (byte_lanes)(shown >= counts);
            bits |= (uint32_t)entry->evidence;
            misfits |= left & -left & -(uint64_t)entry->is_misfit;
        }
        if (misfits && !findings->misfits)
            findings->first_misfit =
                cpu->run.starts[word * MASK_BITS + (size_t)__builtin_ctzll(misfits)];
        findings->misfits += (uint32_t)__builtin_popcountll(misfits);
    }
    findings->evidence =
        join_evidence(findings->evidence, ((word_lanes)counts)[0] >> 32 << 32 | bits);
}
