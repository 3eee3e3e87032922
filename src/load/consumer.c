#include "load/consumer.h"

#include "arrow/structs.h"

static int consume_one(struct consumer *consumer, size_t thread, struct parcel *parcel,
                       csvjet_error *error)
{
    void **local = &consumer->locals[thread];
    if (consumer->local_new && !*local && !(*local = consumer->local_new(consumer, thread)))
        return fail_memory(error);
    return consumer->consume ? consumer->consume(consumer, *local, parcel, error) : 0;
}

int csvjet_consume(struct consumer *chain, size_t thread, struct parcel *parcel,
                   csvjet_error *error)
{
    int status = 0;
    for (; !status && chain && (parcel->batch.release || parcel->vectors || parcel->parsed);
         chain = chain->next) {
        status = consume_one(chain, thread, parcel, error);
        parcel->vectors = NULL;
        parcel->parsed = NULL;
    }
    return status;
}

int csvjet_commit(struct consumer *chain, struct parcel *parcel, csvjet_error *error)
{
    for (; chain && (parcel->batch.release || parcel->notes); chain = chain->next)
        if (chain->commit)
            TRY(chain->commit(chain, parcel, error));
    return 0;
}

int csvjet_combine_and_finish(struct consumer *chain, csvjet_error *error)
{
    for (; chain; chain = chain->next) {
        if (chain->combine)
            TRY(chain->combine(chain, error));
        if (chain->finish)
            TRY(chain->finish(chain, error));
    }
    return 0;
}

bool csvjet_ends_on_device(const struct consumer *chain)
{
    while (chain && chain->next)
        chain = chain->next;
    return chain && chain->destination == TO_DEVICE;
}

void csvjet_consumer_free_locals(struct consumer *consumer)
{
    for (size_t i = 0; i < COUNT_OF(consumer->locals); i++) {
        if (consumer->locals[i] && consumer->local_free)
            consumer->local_free(consumer->locals[i]);
        consumer->locals[i] = NULL;
    }
}

void csvjet_parcel_add_note(struct parcel *parcel, struct parcel_note *note)
{
    note->next = parcel->notes;
    parcel->notes = note;
}

struct parcel_note *csvjet_parcel_take_note(struct parcel *parcel, const struct consumer *author)
{
    struct parcel_note **link = &parcel->notes;
    while (*link && (*link)->author != author)
        link = &(*link)->next;
    struct parcel_note *note = *link;
    if (note)
        *link = note->next;
    return note;
}

static void drop_notes(struct parcel *parcel)
{
    for (struct parcel_note *next; parcel->notes; parcel->notes = next) {
        next = parcel->notes->next;
        parcel->notes->release(parcel->notes);
    }
}

void csvjet_parcel_shorten(struct parcel *parcel, uint64_t rows)
{
    if (!parcel->batch.release || (uint64_t)parcel->batch.length <= rows)
        return;
    drop_notes(parcel);
    if (rows)
        csvjet_array_truncate(&parcel->batch, (size_t)rows);
    else
        release_array(&parcel->batch);
}

void csvjet_parcel_clear(struct parcel *parcel)
{
    drop_notes(parcel);
    release_array(&parcel->batch);
}
