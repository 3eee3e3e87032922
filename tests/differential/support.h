/* Memory, byte strings and random numbers for the differential test. */
#ifndef DIFFERENTIAL_SUPPORT_H
#define DIFFERENTIAL_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Ends the program, for a fault of the machine or of the test itself. */
_Noreturn void give_up(const char *why);

/* Zeroed memory that lasts until the release of an earlier mark. Marks nest. */
void *scratch(size_t size);
void *scratch_mark(void);
void scratch_release(void *mark);

/* Returns `items`, moved if need be, with room for one after the first `count`. */
void *scratch_grow(void *items, size_t count, size_t item_size);
#define PUSH(items, count, item)                                                                   \
    ((items) = scratch_grow(items, count, sizeof *(items)), (items)[(count)++] = (item))

struct slice {
    const char *data;
    size_t size;
};

struct slice slice_of(const char *string);
struct slice slice_copy(const void *data, size_t size);
struct slice slice_trim(struct slice text);
bool slice_equal(struct slice a, struct slice b);
bool slice_has(struct slice text, int byte);
/* Whether `part`, which if empty matches nowhere, stands at position `at`. */
bool slice_matches(struct slice text, size_t at, const char *part);

/* A growing string in scratch memory; `data` is NUL-terminated once it exists. */
struct text {
    char *data;
    size_t size, capacity;
};

void text_add(struct text *text, struct slice bytes);
void text_byte(struct text *text, int byte);
__attribute__((format(printf, 2, 3))) void text_format(struct text *text, const char *format, ...);
struct slice text_slice(const struct text *text);

/* A formatted string in scratch memory. */
__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);
/* The start of `bytes`, in printable ASCII. */
const char *excerpt(struct slice bytes, size_t most);

/* One stream of numbers. C leaves the order of a call's arguments open, so an expression
 * draws at most once: a seed then gives the same cases under every compiler. */
void random_start(uint64_t seed, uint64_t case_number, uint64_t stream);
uint64_t random_bits(void);
size_t random_below(size_t bound);
int random_between(int low, int high);
/* From 1 to `most`, with every power of two about as likely as any other. */
size_t random_size(size_t most);
/* True once in `odds` draws; never if `odds` is 0. */
bool one_in(size_t odds);
char random_byte_of(const char *alphabet);
#define PICK(array) ((array)[random_below(COUNT_OF(array))])

#endif
