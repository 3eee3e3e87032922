#include "write/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/output_file.h"
#include "source/web/upload.h"
#include "write/postgres/database.h"

enum {
    PENDING_MAX = 256 << 10, /* a file system takes large writes faster */
    STORES_PER_THREAD = 8,   /* the pages of a row group come all at once */
    STORED_BYTES_PER_THREAD = 6 << 20,
    STORED_BYTES_MAX = 128 << 20,
    SPARE_SIZE_MIN = 512 << 10, /* a piece would only outgrow a smaller one */
    SPARE_SIZE_MAX = 16 << 20,
    SPARE_BYTES_MAX = 128 << 20,
    SHARED_FREEING_MIN = 32 << 20 /* giving back this many bytes of pages takes a millisecond */
};

/* One run of bytes, with its place. */
struct write_store {
    struct task task;
    struct write_store *next;
    struct write_output *output;
    struct write_buffer bytes;
    size_t size;
    uint64_t offset;
    int error;
    char name[]; /* of its file, in a folder */
};

void csvjet_output_init(struct write_output *output, enum output_kind kind, int fd,
                        struct crew *crew)
{
    *output = (struct write_output){.kind = kind, .fd = fd, .crew = crew};
    pthread_mutex_init(&output->spare_lock, NULL);
    csvjet_placing_init(&output->placing, kind == OUTPUT_FILE ? fd : -1, crew->size);
}

struct spare_freeing {
    struct task task;
    struct write_buffer *spares;
};

static void free_spare(struct task *task, size_t item, size_t member)
{
    (void)member;
    csvjet_bytes_free(&((struct spare_freeing *)task)->spares[item]);
}

void csvjet_output_free(struct write_output *output)
{
    csvjet_output_drain(output);
    csvjet_placing_free(&output->placing);
    if (output->spare_bytes >= SHARED_FREEING_MIN) {
        struct spare_freeing freeing = {{.run = free_spare}, output->spares};
        csvjet_crew_share(output->crew, &freeing.task, output->spare_count, 0);
    }
    while (output->spare_count)
        csvjet_bytes_free(&output->spares[--output->spare_count]);
    pthread_mutex_destroy(&output->spare_lock);
}

struct write_buffer csvjet_output_borrow(struct write_output *output)
{
    struct write_buffer buffer = {0};
    pthread_mutex_lock(&output->spare_lock);
    if (output->spare_count)
        buffer = output->spares[--output->spare_count];
    output->spare_bytes -= buffer.capacity;
    pthread_mutex_unlock(&output->spare_lock);
    return buffer;
}

void csvjet_output_return(struct write_output *output, struct write_buffer *buffer)
{
    /* Partitions borrow none, since each would hold it for long. */
    if (output->kind != OUTPUT_FOLDER && !buffer->failed && buffer->capacity >= SPARE_SIZE_MIN &&
        buffer->capacity <= SPARE_SIZE_MAX) {
        pthread_mutex_lock(&output->spare_lock);
        if (output->spare_count < SPARE_BUFFERS_MAX && output->spare_bytes < SPARE_BYTES_MAX) {
            buffer->size = 0;
            output->spares[output->spare_count++] = *buffer;
            output->spare_bytes += buffer->capacity;
            *buffer = (struct write_buffer){0};
        }
        pthread_mutex_unlock(&output->spare_lock);
    }
    csvjet_bytes_free(buffer);
}

/* Opening the file each time takes a descriptor a thread, however many partitions there are. */
static int store_in_folder(const struct write_store *store)
{
    const int fd = openat(store->output->fd, store->name, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    const int error = csvjet_write_quietly(fd, store->bytes.data, store->size, store->offset);
    return close(fd) != 0 && !error ? errno : error;
}

static void run_store(struct task *task, size_t item, size_t member)
{
    (void)item;
    (void)member;
    struct write_store *store = (struct write_store *)task;
    struct write_output *output = store->output;
    store->error = output->kind == OUTPUT_FOLDER ? store_in_folder(store)
                                                 : csvjet_place(&output->placing, store->bytes.data,
                                                                store->size, store->offset);
    csvjet_output_return(output, &store->bytes);
}

static void retire_oldest(struct write_output *output)
{
    struct write_store *store = output->oldest;
    csvjet_crew_wait(output->crew, &store->task);
    output->oldest = store->next;
    output->store_count--;
    output->stored_bytes -= store->size;
    output_fail(output, store->error);
    free(store);
}

static void submit_store(struct write_output *output, const struct write_file *file,
                         struct write_buffer *bytes)
{
    const char *name = file->name ? file->name : "";
    struct write_store *store = malloc(sizeof *store + strlen(name) + 1);
    if (!store) {
        output_fail(output, ENOMEM);
        return;
    }
    *store = (struct write_store){.task.run = run_store,
                                  .output = output,
                                  .bytes = *bytes,
                                  .size = bytes->size,
                                  .offset = file->passed};
    memcpy(store->name, name, strlen(name) + 1);
    *bytes = (struct write_buffer){0};
    *(output->oldest ? &output->newest->next : &output->oldest) = store;
    output->newest = store;
    output->store_count++;
    output->stored_bytes += store->size;

    csvjet_placing_extend(&output->placing, store->offset + store->size);
    csvjet_crew_submit(output->crew, &store->task, 1);
    const size_t threads = output->crew->size;
    const size_t most_bytes = MIN(threads * STORED_BYTES_PER_THREAD, STORED_BYTES_MAX);
    while (output->store_count > STORES_PER_THREAD * (threads - 1) ||
           output->stored_bytes > most_bytes)
        retire_oldest(output);
}

static void pass_on(struct write_output *output, struct write_file *file,
                    struct write_buffer *bytes)
{
    const size_t size = bytes->size;
    if (bytes->failed)
        output_fail(output, ENOMEM);
    if (size && !output->error && output->kind == OUTPUT_IN_ORDER)
        output->error = csvjet_write_quietly(output->fd, bytes->data, size, AT_CURRENT_POSITION);
    else if (size && !output->error && output->kind == OUTPUT_UPLOAD)
        output->error =
            csvjet_upload_write(output->upload, bytes->data, size, &output->remote_error) ? EIO : 0;
    else if (size && !output->error && output->kind == OUTPUT_DATABASE)
        output->error =
            csvjet_database_send(output->database, bytes->data, size, &output->remote_error) ? EIO
                                                                                             : 0;
    else if (size && !output->error)
        submit_store(output, file, bytes);
    file->passed += size;
    bytes->size = 0;
}

void csvjet_output_flush(struct write_output *output, struct write_file *file)
{
    pass_on(output, file, &file->pending);
}

void csvjet_output_put(struct write_output *output, struct write_file *file, const void *data,
                       size_t size)
{
    if (!file->pending.data && !file->pending.failed && file->passed)
        file->pending = csvjet_output_borrow(output);
    csvjet_bytes_put(&file->pending, data, size);
    if (file->pending.size >= PENDING_MAX || file->pending.failed)
        csvjet_output_flush(output, file);
}

void csvjet_output_give(struct write_output *output, struct write_file *file,
                        struct write_buffer *bytes)
{
    if (bytes->size <= COPY_MAX && !bytes->failed) {
        csvjet_output_put(output, file, bytes->data, bytes->size);
        bytes->size = 0;
        return;
    }
    csvjet_output_flush(output, file);
    pass_on(output, file, bytes);
}

void csvjet_output_drain(struct write_output *output)
{
    while (output->oldest)
        retire_oldest(output);
}
