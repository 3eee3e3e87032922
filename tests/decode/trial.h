/* Runs a decoder over bytes in memory, and zlib or libzstd beside it. */
#ifndef TESTS_DECODE_TRIAL_H
#define TESTS_DECODE_TRIAL_H

#include "bench/generate_random.h"
#include "source/decode/decoder.h"

/* Ends the program with the message, and with `trial_case`. */
#define REQUIRE(condition) ((condition) ? (void)0 : trial_fail(__FILE__, __LINE__, #condition))
_Noreturn void trial_fail(const char *file, int line, const char *what);
extern uint64_t trial_case;

struct trial {
    const struct codec *codec; /* NULL for the library's own choice, which ignores `decoding` */
    struct decoding decoding;
    size_t threads;
    uint64_t memory;
    size_t spread_after;                /* bytes of text */
    size_t largest_input, largest_read; /* each read has a random size up to these */
    unsigned pauses; /* of the reader, which on few cores would leave the workers nothing */
    uint64_t seed;

    /* The input fails here, if it is not 0: for good, or as cancelled and only once. */
    size_t fails_at;
    bool is_only_cancelled;
    size_t stops_after; /* bytes of text, if it is not 0 */
};

struct outcome {
    struct text text; /* all that came before any failure */
    int status;
    csvjet_error error;
    uint64_t from_pieces;
};

struct outcome run_trial(struct trial trial, struct text packed);

/* gzip members, with any zeros between them, or else bare deflate data. */
struct outcome run_zlib(struct text packed, bool is_bare);

/* Stops once there is more text than `most`. */
struct outcome run_libzstd(struct text packed, size_t most);

/* Appends a frame. `is_varied` draws its level, window and sizes of blocks. */
void compress_zstd(struct rng *rng, struct text *packed, struct text text, bool is_varied);

static inline bool starts_with(struct text text, struct text start)
{
    return text.size >= start.size &&
           __builtin_memcmp(text_string(&text), text_string(&start), start.size) == 0;
}

static inline bool is_same_text(struct text a, struct text b)
{
    return a.size == b.size && starts_with(a, b);
}

#endif
