#include "query/opencl/tables.h"

#include "schema/records.h"

/* Lays out arrays one after another. With a buffer it also copies them; without, it only measures.
 */
struct packer {
    struct gpu_worker *worker;
    cl_mem buffer;
    uint64_t size;
};

static void copy_to(const struct packer *packer, uint64_t offset, const void *bytes, size_t size)
{
    struct gpu_worker *worker = packer->worker;
    if (packer->buffer && size && !worker->status)
        csvjet_gpu_note(worker, "uploading a join's table",
                        worker->gpu->cl->EnqueueWriteBuffer(worker->queue, packer->buffer, CL_TRUE,
                                                            (size_t)offset, size, bytes, 0, NULL,
                                                            NULL));
}

static uint64_t take_room(struct packer *packer, size_t size)
{
    packer->size += align_block(size);
    return packer->size - align_block(size);
}

/* Returns the array's offset, or 0 if `items` is NULL. */
static uint64_t pack(struct packer *packer, const void *items, size_t count, size_t item_size)
{
    const uint64_t offset = items ? take_room(packer, count * item_size) : 0;
    if (items)
        copy_to(packer, offset, items, count * item_size);
    return offset;
}

static struct device_table pack_table(struct packer *packer, const struct query_step *step,
                                      const struct join_table *table)
{
    const struct layout *layout = &step->join->builder->last->layout;
    struct device_table packed = {
        .columns = take_room(packer, layout->count * sizeof(struct table_column)),
        .host_text = (uintptr_t)table->text.at,
        .least = table->least,
        .span = table->span,
        .seed = table->seed,
        .bucket_count = table->bucket_count,
        .entry_count = table->entry_count,
        .row_count = (uint32_t)table->row_count};
    if (!table->row_count)
        return packed;
    packed.starts =
        pack(packer, table->starts, table->bucket_count + (size_t)1, sizeof *table->starts);
    packed.rows = pack(packer, table->rows, table->entry_count, sizeof *table->rows);
    packed.ranks = pack(packer, table->ranks, (size_t)(table->span / 32 + 1), sizeof *table->ranks);
    packed.hashes = pack(packer, table->hashes, table->entry_count, sizeof *table->hashes);
    for (size_t i = 0; i < layout->count; i++) {
        if (!csvjet_reads_build_column(step, i))
            continue;
        struct table_column column;
        column.marks = pack(packer, table->columns[i].marks, table->row_count, 1);
        column.values =
            pack(packer, table->columns[i].values, table->row_count, value_size(layout->types[i]));
        copy_to(packer, packed.columns + i * sizeof column, &column, sizeof column);
        if (holds_text(layout->types[i]) && !packed.text)
            packed.text = pack(packer, table->text.at, cursor_size(table->text), 1);
    }
    return packed;
}

static struct device_filter pack_filter(struct packer *packer, const struct key_filter *filter)
{
    const uint8_t *words = filter->memory.data;
    return (struct device_filter){
        filter->is_bitmap ? pack(packer, words, (size_t)(filter->span / 32 + 1), sizeof(uint32_t))
                          : pack(packer, words, filter->word_count, sizeof(uint64_t)),
        filter->least,
        filter->span,
        filter->seed,
        filter->word_count,
        .is_bitmap = filter->is_bitmap};
}

uint64_t csvjet_table_size(const struct query_step *step, const struct join_table *table)
{
    struct packer packer = {0};
    pack_table(&packer, step, table);
    return packer.size + table->row_count; /* and a lane's findings */
}

uint64_t csvjet_filter_size(const struct key_filter *filter)
{
    struct packer packer = {0};
    pack_filter(&packer, filter);
    return packer.size;
}

static void pack_all(struct packer *packer, const struct device_chain *chain)
{
    struct device_joins joins = {0};
    take_room(packer, sizeof joins);
    for (size_t i = 0; i < chain->step_count; i++) {
        const struct chain_step *step = &chain->steps[i];
        if (!step->table)
            continue;
        joins.tables[step->probe] = pack_table(packer, step->step, step->table);
        joins.tables[step->probe].findings = csvjet_findings_before(chain, i);
    }
    for (size_t i = 0; i < chain->filter_count; i++) {
        joins.filters[i] = pack_filter(packer, chain->filters[i].filter);
        joins.filters[i].key = chain->filters[i].key;
    }
    copy_to(packer, 0, &joins, sizeof joins);
}

struct loan *csvjet_upload_tables(struct gpu_worker *worker, const struct device_chain *chain)
{
    struct packer measure = {0};
    cl_int status;
    if (!chain->probe_count && !chain->filter_count)
        return NULL;
    pack_all(&measure, chain);
    struct loan *loan = csvjet_gpu_borrow(worker->gpu, (size_t)measure.size, false, &status);
    csvjet_gpu_note(worker, "allocating", status);
    if (loan) {
        pack_all(&(struct packer){worker, loan->buffer, 0}, chain);
        /* Other lanes read it on queues of their own. */
        csvjet_gpu_note(worker, "uploading a join's table", worker->gpu->cl->Finish(worker->queue));
    }
    if (!worker->status)
        return loan;
    csvjet_gpu_return(loan);
    return NULL;
}

static size_t count_findings(const struct chain_step *step)
{
    return step->table && csvjet_probe_rules(step->step->join) & MARKS_BUILD_ROWS
               ? step->table->row_count
               : 0;
}

uint64_t csvjet_findings_before(const struct device_chain *chain, size_t step)
{
    uint64_t count = 0;
    while (step--)
        count += count_findings(&chain->steps[step]);
    return count;
}

void csvjet_add_findings(const struct device_chain *chain, const uint8_t *findings)
{
    for (const struct chain_step *step = chain->steps; step < chain->steps + chain->step_count;
         step++) {
        const size_t count = count_findings(step);
        for (size_t row = 0; row < count; row++)
            if (findings[row])
                atomic_store_explicit(&step->table->findings[row], FOUND_MATCH,
                                      memory_order_relaxed);
        findings += count;
    }
}
