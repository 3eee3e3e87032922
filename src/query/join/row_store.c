#include "query/join/row_store.h"

#include <stdlib.h>

#include "base/tape.h"
#include "load/budget.h"
#include "query/expr/text_pages.h"
#include "query/join/slices.h"

/* Sizes of rows once they are unpacked. A slice should stay in a core's own cache. */
enum {
    SMALLEST_SLICE = 4 << 10,
    LARGEST_SLICE = 512 << 10,
    LARGEST_STRETCH = 128 << 10
};

/* Packed blocks that one thread added for one parcel. */
struct row_stretch {
    uint64_t parcel, serial; /* the second counts that thread's stretches */
    const uint8_t *bytes;    /* NULL if they are in the file */
    uint64_t offset, size;
    uint64_t rows, text;
};

struct row_file {
    pthread_mutex_t lock;
    struct tape tape;
    size_t users;
};

struct row_writer {
    struct row_stretch open; /* its bytes are in `packed` so far */
    struct text packed;
    struct row_stretch *stretches;
    size_t count, capacity;
    struct text_pages pages;
    uint8_t marks[]; /* the OR of each column's */
};

struct row_reader {
    struct vectors vectors;
    struct text buffer;
};

struct row_store {
    struct producer producer;
    struct vectors shape; /* only its types */
    size_t row_size, slice_size;
    uint64_t memory;
    _Atomic uint64_t memory_used;
    struct pool *pool;
    struct row_file *file, *parts_file;
    struct row_writer *writers[MOST_THREADS];

    struct row_stretch *stretches;
    struct row_slice *slices;
    size_t slice_count;
    const bool *is_wanted;
    struct row_reader *readers[MOST_THREADS];
};

/* Adds a user to `*file`, which is made if it is NULL. NULL if memory ran out. */
static struct row_file *share_file(struct row_file **file)
{
    if (!*file && (*file = calloc(1, sizeof **file))) {
        pthread_mutex_init(&(*file)->lock, NULL);
        (*file)->tape.skips_memory = true;
        (*file)->users = 1;
    }
    if (*file)
        (*file)->users++;
    return *file;
}

static void release_file(struct row_file *file)
{
    if (!file || --file->users)
        return;
    csvjet_tape_free(&file->tape);
    pthread_mutex_destroy(&file->lock);
    free(file);
}

static struct row_store *new_store(struct vectors shape, size_t slice_size, struct row_file **file)
{
    struct row_store *store = calloc(1, sizeof *store);
    if (!store || !(store->file = share_file(file))) {
        free(store);
        return NULL;
    }
    store->shape = shape;
    store->row_size = MAX(csvjet_row_size(&shape), sizeof(uint64_t));
    store->slice_size = slice_size;
    return store;
}

struct row_store *csvjet_row_store_new(const struct type *types, size_t count, uint64_t memory)
{
    struct row_file *file = NULL;
    struct row_store *store = new_store((struct vectors){.count = count, .types = types},
                                        MIN(MAX(memory / 8, SMALLEST_SLICE), LARGEST_SLICE), &file);
    release_file(file);
    /* A pool of its own, since these rows would keep the batches' slabs from reuse. */
    if (!store || !(store->pool = csvjet_pool_new())) {
        csvjet_row_store_free(store);
        return NULL;
    }
    csvjet_pool_limit_slabs(store->pool, memory_for_a_slab(memory));
    store->memory = memory;
    return store;
}

struct row_store *csvjet_row_store_new_part(struct row_store *whole)
{
    return new_store(whole->shape, whole->slice_size, &whole->parts_file);
}

void csvjet_row_store_free(struct row_store *store)
{
    if (!store)
        return;
    csvjet_pool_close(store->pool);
    for (size_t i = 0; i < MOST_THREADS; i++) {
        if (store->writers[i]) {
            csvjet_text_free(&store->writers[i]->packed);
            csvjet_text_pages_free(&store->writers[i]->pages);
            free(store->writers[i]->stretches);
        }
        if (store->readers[i]) {
            csvjet_vectors_free(&store->readers[i]->vectors);
            csvjet_text_free(&store->readers[i]->buffer);
        }
        free(store->writers[i]);
        free(store->readers[i]);
    }
    release_file(store->file);
    release_file(store->parts_file);
    free(store->stretches);
    free(store->slices);
    free(store);
}

/* ---- Adding ---------------------------------------------------------------------------------- */

static int write_stretch(struct row_file *file, struct row_writer *writer, csvjet_error *error)
{
    pthread_mutex_lock(&file->lock);
    writer->open.offset = file->tape.size;
    const int status =
        csvjet_tape_append(&file->tape, writer->packed.data, writer->packed.size, error);
    pthread_mutex_unlock(&file->lock);
    csvjet_text_free(&writer->packed); /* a thread may be writing to dozens of stores */
    return status;
}

static int close_stretch(struct row_store *store, struct row_writer *writer, csvjet_error *error)
{
    struct row_stretch *open = &writer->open;
    if (!open->rows)
        return 0;
    if (!csvjet_grow(&writer->stretches, &writer->capacity, writer->count + 1, sizeof *open))
        return fail_memory(error);
    const uint8_t *packed = (const uint8_t *)writer->packed.data;
    open->size = writer->packed.size;
    open->serial = writer->count;
    if (atomic_load(&store->memory_used) + open->size > store->memory) {
        TRY(write_stretch(store->file, writer, error));
    } else {
        const size_t before = writer->pages.size;
        open->bytes =
            csvjet_keep_text(&writer->pages, (struct cursor){packed, packed + open->size}, 0);
        if (!open->bytes)
            return fail_memory(error);
        atomic_fetch_add(&store->memory_used, writer->pages.size - before);
    }
    writer->stretches[writer->count++] = *open;
    writer->packed.size = 0;
    *open = (struct row_stretch){0};
    return 0;
}

int csvjet_row_store_add(struct row_store *store, size_t thread, uint64_t parcel,
                         const struct vector *columns, size_t rows, csvjet_error *error)
{
    struct row_writer *writer = store->writers[thread];
    if (!rows)
        return 0;
    if (!writer) {
        if (!(writer = store->writers[thread] = calloc(1, sizeof *writer + store->shape.count)))
            return fail_memory(error);
        writer->pages.pool = store->pool;
    }
    struct row_stretch *open = &writer->open;
    if (open->parcel != parcel)
        TRY(close_stretch(store, writer, error));
    const struct vectors block = {store->shape.count, store->shape.types, rows,
                                  .columns = (struct vector *)columns};
    if (!csvjet_pack_block(&writer->packed, &block, &open->text, writer->marks))
        return fail_memory(error);
    open->parcel = parcel;
    open->rows += rows;
    const uint64_t size = MAX(open->rows * store->row_size + open->text, writer->packed.size);
    return size < MIN(store->slice_size, LARGEST_STRETCH) ? 0 : close_stretch(store, writer, error);
}

static int compare_stretches(const void *first, const void *second)
{
    const struct row_stretch *a = first, *b = second;
    if (a->parcel != b->parcel)
        return a->parcel < b->parcel ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static void cut_slices(struct row_store *store, size_t stretch_count)
{
    struct row_slice end = {0};
    while (end.stretch < stretch_count) {
        const struct row_slice start = store->slices[store->slice_count];
        end.row += store->stretches[end.stretch].rows;
        end.text += store->stretches[end.stretch].text;
        if (++end.stretch == stretch_count ||
            (end.row - start.row) * store->row_size + end.text - start.text >= store->slice_size)
            store->slices[++store->slice_count] = end;
    }
}

int csvjet_row_store_seal(struct row_store *store, csvjet_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < MOST_THREADS; i++) {
        if (!store->writers[i])
            continue;
        TRY(close_stretch(store, store->writers[i], error));
        count += store->writers[i]->count;
    }
    store->stretches = malloc((count + 1) * sizeof *store->stretches);
    store->slices = calloc(count + 1, sizeof *store->slices);
    if (!store->stretches || !store->slices)
        return fail_memory(error);
    for (size_t i = 0, at = 0; i < MOST_THREADS; i++) {
        struct row_writer *writer = store->writers[i];
        if (!writer)
            continue;
        memcpy(store->stretches + at, writer->stretches, writer->count * sizeof *store->stretches);
        at += writer->count;
        free(writer->stretches);
        writer->stretches = NULL;
        csvjet_text_free(&writer->packed);
    }
    qsort(store->stretches, count, sizeof *store->stretches, compare_stretches);
    cut_slices(store, count);
    return 0;
}

/* ---- Reading --------------------------------------------------------------------------------- */

uint64_t csvjet_row_store_rows(const struct row_store *store)
{
    return store->slices[store->slice_count].row;
}

size_t csvjet_slice_count(const struct row_store *store)
{
    return store->slice_count;
}

const struct row_slice *csvjet_slices(const struct row_store *store)
{
    return store->slices;
}

uint8_t csvjet_stored_marks(const struct row_store *store, size_t column)
{
    uint8_t marks = 0;
    for (size_t i = 0; i < MOST_THREADS; i++)
        marks |= store->writers[i] ? store->writers[i]->marks[column] : 0;
    return marks;
}

int csvjet_unpack_slice(const struct row_store *store, size_t slice, struct unpacking *to,
                        struct text *buffer, csvjet_error *error)
{
    const struct row_stretch *first = &store->stretches[store->slices[slice].stretch];
    const struct row_stretch *end = &store->stretches[store->slices[slice + 1].stretch];
    size_t in_file = 0;
    for (const struct row_stretch *stretch = first; stretch < end; stretch++)
        in_file += stretch->bytes ? 0 : stretch->size;
    uint8_t *room = in_file ? (uint8_t *)csvjet_text_reserve(buffer, in_file) : NULL;
    if (in_file && !room)
        return fail_memory(error);
    for (const struct row_stretch *stretch = first; stretch < end; stretch++) {
        const uint8_t *bytes = stretch->bytes ? stretch->bytes : room;
        if (!stretch->bytes) {
            TRY(csvjet_tape_read(&store->file->tape, stretch->offset, room, stretch->size, error));
            room += stretch->size;
        }
        csvjet_unpack_blocks(to, (struct cursor){bytes, bytes + stretch->size});
    }
    return 0;
}

static int next_slice(struct producer *producer, struct parcel *parcel, bool *exists,
                      csvjet_error *error)
{
    (void)error;
    *exists = parcel->number < ((struct row_store *)producer)->slice_count;
    return 0;
}

static int fill_parcel(struct producer *producer, size_t thread, struct parcel *parcel,
                       csvjet_error *error)
{
    struct row_store *store = (struct row_store *)producer;
    struct row_reader *reader = store->readers[thread];
    if (!reader) {
        if (!(reader = store->readers[thread] = calloc(1, sizeof *reader)))
            return fail_memory(error);
        reader->vectors = store->shape;
    }
    struct vectors *out = &reader->vectors;
    const size_t rows = store->slices[parcel->number + 1].row - store->slices[parcel->number].row;
    if (!csvjet_vectors_reserve(out, rows))
        return fail_memory(error);
    struct unpacking to = {out->types, out->count, out->columns, .is_wanted = store->is_wanted};
    TRY(csvjet_unpack_slice(store, parcel->number, &to, &reader->buffer, error));
    for (size_t i = 0; i < out->count; i++) {
        const struct vector rest = vector_from(out, i, rows);
        memset(rest.marks, MARK_NULL, -rows % ROW_STRIDE);
        memset(rest.values, 0, -rows % ROW_STRIDE * value_size(out->types[i]));
    }
    out->rows = rows;
    parcel->vectors = out;
    return 0;
}

struct producer *csvjet_row_store_producer(struct row_store *store, const bool *is_wanted)
{
    store->producer = (struct producer){.next = next_slice, .fill = fill_parcel};
    store->is_wanted = is_wanted;
    return &store->producer;
}
