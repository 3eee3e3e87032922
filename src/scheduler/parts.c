/* A chunk that a device refused, because its nulls or its bad records would take too much memory,
 * is worked in parts. They go through the claim's one slot in turn, so only one is held at a time.
 */
#include "scheduler/lanes.h"

int csvjet_begin_parts(struct lane *lane, csvjet_error *error)
{
    lane->chunk = lane->rest;
    TRY(csvjet_fetch_text(lane, error));
    lane->rest = lane->chunk;
    lane->has_parts = lane->was_refused = true;
    return 0;
}

static size_t size_of_part(const struct lane *lane)
{
    const struct chunk *rest = &lane->rest;
    const size_t enough = MIN(rest->size, lane->pass->policy.cpu_claim);
    size_t size = 0;
    for (size_t values = 0; size < enough && values < MOST_FILLED_VALUES;
         values += lane->plan.column_count) {
        uint32_t state = AT_RECORD_START;
        size += 1 + csvjet_find_record_end(lane->splitter.scanner, rest->text + size,
                                           rest->size - size, &state);
    }
    if (size >= rest->size)
        return rest->size;
    return size + (rest->text[size - 1] == '\r' && rest->text[size] == '\n');
}

void csvjet_take_part(struct lane *lane)
{
    struct chunk *rest = &lane->rest;
    const size_t size = size_of_part(lane);
    /* The last line end may be one that the input lacks, and only the last part allows for that. */
    lane->has_parts = size < MIN(rest->size, rest->input_size);
    if (!lane->has_parts) {
        lane->chunk = *rest;
        return;
    }
    rest->size -= size;
    rest->input_size -= size;
    lane->chunk = (struct chunk){
        .text = rest->text, .size = size, .input_size = size, .end = rest->end - rest->input_size};
    rest->text += size;
}
