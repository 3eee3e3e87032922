#include "detect/witnesses.h"

#include <string.h>

#include "detect/prefix.h"
#include "schema/faults.h"

/* Records that have one cause, and the same marks that another dialect would act on, are a kind. */
static uint64_t kind_of(const struct fault *fault, const char *raw, size_t size)
{
    _Static_assert(CAUSE_VALUE <= 16, "four kinds for each other cause fit in 64 bits");
    return (uint64_t)1 << (4 * fault->cause + 2 * !memchr(raw, '\\', size) +
                           !memchr(raw, '\'', size));
}

void csvjet_keep_witnesses(struct input *input, const char *bad_records, size_t size,
                           uint64_t first_line)
{
    struct bad_record record;
    struct fault fault;
    for (size_t at = 0; !input->automaton && !input->dialect.database && at < size;
         at += stored_size(&record)) {
        memcpy(&record, bad_records + at, sizeof record);
        memcpy(&fault, bad_records + at + sizeof record, sizeof fault);
        const char *raw = bad_records + at + sizeof record + record.fault_count * sizeof fault;
        if (fault.cause == CAUSE_VALUE || first_line + record.line <= input->facts.last_line ||
            record.raw_size > SAMPLE_BYTES)
            continue;
        const uint64_t kind = kind_of(&fault, raw, record.raw_size);
        if (input->witnessed_kinds & kind)
            continue;
        input->witnessed_kinds |= kind;
        input->has_new_witness = true;
        csvjet_text_append(&input->witnesses, &record.raw_size, sizeof record.raw_size);
        csvjet_text_append(&input->witnesses, raw, record.raw_size);
    }
}
