/* The kernels that find where fields and records end. */
#include "device/opencl/pipeline.h"

static void scan_dialect(struct gpu_worker *worker, const struct grammar *grammar, size_t size)
{
    const size_t tiles = count_tiles(worker, size), pitch = pitch_of(tiles), plain_states = 3;
    for (int is_redo = 0; is_redo <= (tiles > 1); is_redo++) {
        if (is_redo)
            LAUNCH(KERNEL_fold_effects, 1, 1, BUFFER(EFFECTS), NUMBER(tiles),
                   NUMBER(grammar->is_plain ? plain_states : grammar->state_count),
                   BUFFER(START_STATES));
        LAUNCH(grammar->is_plain ? KERNEL_scan_plain : KERNEL_scan_general, tiles, 1,
               TEXT_IN(BUFFER_TEXT), NUMBER(size), BUFFER(GRAMMAR), BUFFER(START_STATES),
               NUMBER(is_redo), BUFFER(EFFECTS), BUFFER(MASKS), BUFFER(TILE_COUNTS), NUMBER(pitch),
               BUFFER(SUMMARY));
    }
}

static void scan_custom(struct gpu_worker *worker, const struct grammar *grammar, size_t size)
{
    const size_t tiles = count_tiles(worker, size);
    csvjet_gpu_reserve(worker, BUFFER_INVALID, tiles * worker->gpu->group_size * sizeof(uint64_t));
    LAUNCH(KERNEL_follow_custom, tiles, 1, TEXT_IN(BUFFER_TEXT), NUMBER(size), BUFFER(GRAMMAR),
           BUFFER(EFFECTS), BUFFER(MASKS), BUFFER(SUMMARY));
    LAUNCH(KERNEL_fold_effects, 1, 1, BUFFER(EFFECTS), NUMBER(tiles), NUMBER(grammar->state_count),
           BUFFER(START_STATES));
    LAUNCH(KERNEL_scan_custom, tiles, 1, TEXT_IN(BUFFER_TEXT), BUFFER(GRAMMAR),
           BUFFER(START_STATES), BUFFER(MASKS), BUFFER(INVALID), BUFFER(TILE_COUNTS),
           NUMBER(pitch_of(tiles)));
}

static void scan(struct gpu_worker *worker, const struct grammar *grammar, size_t size)
{
    const size_t tiles = count_tiles(worker, size), pitch = pitch_of(tiles);
    csvjet_gpu_reserve(worker, BUFFER_EFFECTS, tiles * sizeof(uint64_t));
    csvjet_gpu_reserve(worker, BUFFER_START_STATES, tiles);
    csvjet_gpu_reserve(worker, BUFFER_MASKS,
                       tiles * worker->gpu->group_size * 2 * sizeof(uint64_t));
    csvjet_gpu_reserve(worker, BUFFER_TILE_COUNTS, COUNT_KINDS * pitch * sizeof(uint32_t));
    if (grammar->is_custom)
        scan_custom(worker, grammar, size);
    else
        scan_dialect(worker, grammar, size);
    LAUNCH(KERNEL_prefix_sum, COUNT_KINDS, 1, BUFFER(TILE_COUNTS), NUMBER(tiles), NUMBER(pitch),
           BUFFER(SUMMARY), NUMBER(0));
}

void csvjet_gpu_scan(struct gpu_worker *worker, struct parse_job *job)
{
    const bool is_scanned = worker->cut_scan.last_cut == job->size;
    job->pitch = pitch_of(is_scanned ? worker->cut_scan_tiles : job->tiles);
    csvjet_gpu_zero(worker, BUFFER_SUMMARY, 0, summary_size(job->plan));
    if (is_scanned) {
        *worker->summary = worker->cut_scan;
        csvjet_gpu_write(worker, BUFFER_SUMMARY, worker->summary, sizeof *worker->summary);
    } else {
        scan(worker, &job->plan->grammar, job->size);
        csvjet_gpu_read(worker, BUFFER_SUMMARY, 0, worker->summary, sizeof *worker->summary);
    }
    worker->cut_scan.last_cut = 0;
}

size_t csvjet_gpu_find_last_cut(struct gpu_worker *worker, const struct grammar *grammar,
                                size_t size, struct cut_preference preference)
{
    const size_t tiles = count_tiles(worker, size);
    csvjet_gpu_zero(worker, BUFFER_SUMMARY, 0, sizeof *worker->summary);
    scan(worker, grammar, size);
    LAUNCH(KERNEL_find_last_cut, tiles, 1, TEXT_IN(BUFFER_TEXT), NUMBER(size), BUFFER(MASKS),
           BUFFER(TILE_COUNTS), NUMBER(pitch_of(tiles)), NUMBER(preference.step),
           NUMBER(preference.phase), NUMBER(preference.ends_input), BUFFER(SUMMARY));
    LAUNCH(KERNEL_end_scan_at_cut, 1, 1, TEXT_IN(BUFFER_TEXT), BUFFER(MASKS), BUFFER(TILE_COUNTS),
           NUMBER(pitch_of(tiles)), BUFFER(SUMMARY));
    csvjet_gpu_read(worker, BUFFER_SUMMARY, 0, worker->summary, sizeof *worker->summary);
    if (!worker->status && worker->summary->last_aligned_cut)
        worker->summary->last_cut = worker->summary->last_aligned_cut;
    /* A log's grammar leaves further masks, which that kernel does not cut short. */
    worker->cut_scan =
        worker->status || grammar->is_custom ? (struct summary){0} : *worker->summary;
    worker->cut_scan_tiles = tiles;
    return worker->status ? 0 : worker->summary->last_cut;
}
