#include "write/placing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/crew.h"
#include "base/output_file.h"
#include "base/pool.h"

static int place_by_pwrite(struct write_placing *placing, const void *data, size_t size,
                           uint64_t offset)
{
    atomic_fetch_add(&placing->pwriters, 1);
    const int error = csvjet_write_quietly(placing->fd, data, size, offset);
    atomic_fetch_sub(&placing->pwriters, 1);
    return error;
}

#if defined(__linux__) && UINTPTR_MAX > UINT32_MAX
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/vfs.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif
#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

#define MAPPING_SIZE ((size_t)1 << 38) /* only addresses. What lies beyond it goes by pwrite. */

enum {
    SPAN_SIZE = 4 * HUGE_PAGE,
    MAPPING_START = 4 << 20, /* a small file does not repay it */
    EXTENSION = 128 << 20,
    LEAD_PER_THREAD = 4 << 20, /* how far ahead of the bytes huge pages are made */
    LEAD_MAX = EXTENSION / 2,
    THREADS_PER_MAKER = 2,
    SPANS = 64,      /* more than are being made or filled at any time */
    REFUSALS_MAX = 4 /* in a row. The kernel is then too old, or has no huge pages to give. */
};

/* A part of the file whose huge pages are made by one call. That call waits for every busy core to
 * run a task of the kernel's, which takes milliseconds, so it is made ahead of need if possible. */
struct file_span {
    struct task task;
    struct write_placing *placing;
    uint64_t task_start;  /* the offset that the task is for */
    pthread_mutex_t lock; /* for the rest, and held while the pages are made */
    uint64_t start;       /* of the latest span to use this struct; at first 0, with small pages */
    uint64_t filled;      /* bytes that have been copied into it */
    bool is_huge;
};

struct file_mapping {
    uint8_t *room, *data; /* the addresses that were taken, and the file's first byte in them */
    uint64_t asked;       /* the spans before this offset have had their tasks */
    atomic_uint refusals; /* of huge pages, since the last were granted */
    struct crew makers;   /* not the writer's crew, whose owner must not be the one to wait */
    struct file_span spans[SPANS];
};

static bool suits_mapping(int fd, size_t threads)
{
    struct statfs system;
    return threads > 1 && fstatfs(fd, &system) == 0 && system.f_type == TMPFS_MAGIC;
}

static struct file_span *span_at(struct file_mapping *mapping, uint64_t offset)
{
    return &mapping->spans[offset / SPAN_SIZE % SPANS];
}

/* Whether the span that begins at `start` has huge pages. MADV_COLLAPSE makes them even where the
 * tmpfs was not mounted for them, if each has one small page to start from. */
static bool make_huge_pages(struct write_placing *placing, uint64_t start)
{
    struct file_mapping *mapping = placing->mapping;
    struct file_span *span = span_at(mapping, start);
    pthread_mutex_lock(&span->lock);
    if (span->start < start && atomic_load(&mapping->refusals) < REFUSALS_MAX) {
        bool is_seeded = true;
        for (uint64_t at = start; is_seeded && at < start + SPAN_SIZE; at += HUGE_PAGE)
            is_seeded = fallocate(placing->fd, FALLOC_FL_KEEP_SIZE, (off_t)at, 1) == 0;
        span->start = start;
        span->filled = 0;
        span->is_huge = is_seeded && madvise(mapping->data + start, SPAN_SIZE, MADV_COLLAPSE) == 0;
        if (span->is_huge)
            atomic_store(&mapping->refusals, 0);
        else
            atomic_fetch_add(&mapping->refusals, 1);
    }
    const bool is_huge = span->start == start && span->is_huge;
    pthread_mutex_unlock(&span->lock);
    return is_huge;
}

static void make_ahead(struct task *task, size_t item, size_t member)
{
    (void)item;
    (void)member;
    const struct file_span *span = (struct file_span *)task;
    make_huge_pages(span->placing, span->task_start);
}

static struct file_mapping *map_file(struct write_placing *placing)
{
    uint8_t *room =
        mmap(NULL, MAPPING_SIZE + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    /* A huge page must start at a multiple of its size both in the file and in memory. */
    uint8_t *data = mmap(room + (-(uintptr_t)room & (HUGE_PAGE - 1)), MAPPING_SIZE,
                         PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, placing->fd, 0);
    struct file_mapping *mapping = data == MAP_FAILED ? NULL : calloc(1, sizeof *mapping);
    if (!mapping) {
        munmap(room, MAPPING_SIZE + HUGE_PAGE);
        return NULL;
    }
    mapping->room = room;
    mapping->data = data;
    mapping->asked = SPAN_SIZE; /* the first span has small pages already */
    csvjet_crew_init(&mapping->makers, 1 + placing->threads / THREADS_PER_MAKER, NULL, NULL);
    for (struct file_span *span = mapping->spans; span < mapping->spans + SPANS; span++) {
        span->task.run = make_ahead;
        span->placing = placing;
        pthread_mutex_init(&span->lock, NULL);
    }
    return mapping;
}

void csvjet_placing_free(struct write_placing *placing)
{
    struct file_mapping *mapping = placing->mapping;
    if (!mapping)
        return;
    csvjet_crew_stop(&mapping->makers);
    for (size_t i = 0; i < SPANS; i++)
        pthread_mutex_destroy(&mapping->spans[i].lock);
    munmap(mapping->room, MAPPING_SIZE + HUGE_PAGE);
    free(mapping);
    placing->mapping = NULL;
}

/* Growing a file past the process's limit would raise SIGXFSZ. Where space is short, pages made
 * ahead could take what the bytes before them need. A tmpfs with no limit counts no blocks. */
static bool has_room(int fd, uint64_t size)
{
    struct rlimit limit;
    struct statfs system;
    return size <= MAPPING_SIZE && getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur &&
           fstatfs(fd, &system) == 0 &&
           (!system.f_blocks || system.f_bavail * (uint64_t)system.f_bsize / 2 >= EXTENSION);
}

void csvjet_placing_extend(struct write_placing *placing, uint64_t end)
{
    if (!placing->threads || end < MAPPING_START)
        return;
    const uint64_t ahead = end + MIN(end, MIN(placing->threads * LEAD_PER_THREAD, LEAD_MAX));
    if (ahead > atomic_load(&placing->reserved)) {
        const uint64_t wanted = (end + EXTENSION) / SPAN_SIZE * SPAN_SIZE;
        if (!has_room(placing->fd, wanted) ||
            (!placing->mapping && !(placing->mapping = map_file(placing))) ||
            ftruncate(placing->fd, (off_t)wanted) != 0)
            return;
        atomic_store(&placing->reserved, wanted);
    }
    struct file_mapping *mapping = placing->mapping;
    for (; mapping->asked < ahead; mapping->asked += SPAN_SIZE) {
        struct file_span *span = span_at(mapping, mapping->asked);
        if (csvjet_crew_is_done(&mapping->makers, &span->task)) {
            span->task_start = mapping->asked;
            csvjet_crew_submit(&mapping->makers, &span->task, 1);
        }
    }
}

/* A store into a mapping raises SIGBUS if the file system is full, or another process has cut the
 * file short. So the kernel makes the copy, and in those cases the call merely fails. */
static bool copy_by_kernel(uint8_t *to, const void *from, size_t size)
{
    const struct iovec target = {to, size}, source = {(void *)from, size};
    return process_vm_readv(getpid(), &target, 1, &source, 1, 0) == (ssize_t)size;
}

/* Pages that stayed mapped would count as the process's memory. The file keeps them. */
static void unmap_if_full(struct file_mapping *mapping, uint64_t start, size_t added)
{
    struct file_span *span = span_at(mapping, start);
    pthread_mutex_lock(&span->lock);
    const bool is_full = span->start != start || (span->filled += added) == SPAN_SIZE;
    pthread_mutex_unlock(&span->lock);
    if (is_full)
        madvise(mapping->data + start, SPAN_SIZE, MADV_DONTNEED);
}

/* For bytes that lie within one span. False leaves them to pwrite. */
static bool copy_to_mapping(struct write_placing *placing, const void *data, size_t size,
                            uint64_t offset)
{
    uint8_t *to = placing->mapping->data + offset;
    const uint64_t start = offset / SPAN_SIZE * SPAN_SIZE;
    if (make_huge_pages(placing, start)) {
        const bool is_copied = copy_by_kernel(to, data, size);
        unmap_if_full(placing->mapping, start, size);
        return is_copied;
    }
    /* Small pages cost more by the mapping, so it is only for threads that would have to wait. */
    if (!atomic_load(&placing->pwriters))
        return false;
    const size_t lead = offset % (size_t)sysconf(_SC_PAGESIZE);
    madvise(to - lead, lead + size, MADV_POPULATE_WRITE); /* one call, in place of a fault a page */
    const bool is_copied = copy_by_kernel(to, data, size);
    madvise(to - lead, lead + size, MADV_DONTNEED);
    return is_copied;
}

int csvjet_place(struct write_placing *placing, const void *data, size_t size, uint64_t offset)
{
    if (offset + size > atomic_load(&placing->reserved))
        return place_by_pwrite(placing, data, size, offset);
    int error = 0;
    for (size_t done = 0, part; done < size && !error; done += part) {
        const uint8_t *bytes = (const uint8_t *)data + done;
        part = MIN(size - done, SPAN_SIZE - (offset + done) % SPAN_SIZE);
        /* If the mapping fails, pwrite either succeeds or tells why. */
        if (!copy_to_mapping(placing, bytes, part, offset + done))
            error = place_by_pwrite(placing, bytes, part, offset + done);
    }
    return error;
}
#else
#define suits_mapping(fd, threads) ((void)(threads), false)

void csvjet_placing_free(struct write_placing *placing)
{
    (void)placing;
}

void csvjet_placing_extend(struct write_placing *placing, uint64_t end)
{
    (void)placing;
    (void)end;
}

int csvjet_place(struct write_placing *placing, const void *data, size_t size, uint64_t offset)
{
    return place_by_pwrite(placing, data, size, offset);
}
#endif

void csvjet_placing_init(struct write_placing *placing, int fd, size_t threads)
{
    *placing = (struct write_placing){
        .fd = fd, .threads = fd >= 0 && suits_mapping(fd, threads) ? threads : 0};
}

int csvjet_placing_cut(struct write_placing *placing, uint64_t size)
{
    csvjet_placing_free(placing);
    atomic_store(&placing->reserved, 0);
    return ftruncate(placing->fd, (off_t)size) != 0 ? errno : 0;
}
