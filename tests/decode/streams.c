/* Random gzip, zip and zstd data, whole and damaged, through the serial and the parallel decoders.
 * Usage: streams [FIRST_CASE [COUNT]]. A case's number is its seed. */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_ZLIB
#include <zlib.h>

#include "samples.h"
#include "source/decode/gzip.h"
#include "source/decode/zstd.h"

enum format {
    GZIP_MEMBERS,
    ZIP_DEFLATED,
    ZIP_STORED,
    ZSTD_FRAMES, /* by libzstd */
    ZSTD_BLOCKS  /* by our own decoder */
};

struct sample {
    enum format format;
    struct text text, packed;
    size_t last_member; /* where it starts in `packed` */
};

static uint64_t text_from_pieces[ZSTD_BLOCKS + 1];

static void pack(struct rng *rng, struct sample *sample, size_t member_size, bool is_varied)
{
    const struct text text = sample->text;
    if (sample->format == ZIP_STORED) {
        csvjet_text_append(&sample->packed, text_string(&text), text.size);
        return;
    }
    if (sample->format == ZIP_DEFLATED) {
        add_deflate(rng, &sample->packed, text, is_varied);
        return;
    }
    size_t at = 0;
    do {
        const size_t size = is_varied ? random_below(rng, (uint32_t)member_size) : member_size;
        const struct text part = {(char *)text_string(&text) + at, MIN(size, text.size - at), 0, 0};
        sample->last_member = sample->packed.size;
        if (sample->format == GZIP_MEMBERS)
            add_gzip_member(rng, &sample->packed, part, is_varied);
#ifdef HAVE_ZSTD
        else
            add_zstd_frame(rng, &sample->packed, part, is_varied);
#endif
        at += part.size;
    } while (at < text.size);
}

static void free_sample(struct sample *sample)
{
    csvjet_text_free(&sample->text);
    csvjet_text_free(&sample->packed);
}

static struct trial random_trial(struct rng *rng, const struct sample *sample)
{
    static const size_t piece_inputs[] = {1, 100, 3000, 20000}, sizes[] = {700, 50000, 1 << 20};
    struct trial trial = {.codec = sample->format == ZIP_STORED ? &csvjet_stored_codec
                                                                : &csvjet_gzip_codec};
#ifdef HAVE_ZSTD
    if (sample->format == ZSTD_FRAMES)
        trial.codec = &csvjet_zstd_codec;
#endif
    const struct text text = sample->text;
    const bool is_small = text.size < 5000;
    trial.decoding.is_zipped = sample->format == ZIP_DEFLATED || sample->format == ZIP_STORED;
    trial.decoding.splits_any_frame = sample->format == ZSTD_BLOCKS;
    trial.decoding.stated =
        (struct checksum){(uint32_t)crc32_z(0, (Bytef *)text.data, text.size), text.size};

    trial.decoding.piece_input =
        is_small ? PICK(rng, piece_inputs) : piece_inputs[random_between(rng, 1, 3)];
    trial.threads = random_between(rng, 1, 6);
    trial.memory = (uint64_t)random_between(rng, 1, 12) << 19;
    trial.spread_after = one_in(rng, 2) ? random_below(rng, (uint32_t)text.size / 2) : 0;
    trial.largest_input = is_small && one_in(rng, 2) ? 3 : PICK(rng, sizes);
    trial.largest_read = is_small && one_in(rng, 2) ? 3 : PICK(rng, sizes);
    trial.pauses = is_small || trial.threads == 1 ? 0 : random_below(rng, 40);
    trial.seed = random_bits(rng);
    return trial;
}

/* Returns how much of the text came from pieces. */
static uint64_t check_whole(struct trial trial, const struct sample *sample)
{
    struct outcome got = run_trial(trial, sample->packed);
    if (got.status)
        fprintf(stderr, "%s\n", got.error.message);
    REQUIRE(!got.status && is_same_text(got.text, sample->text));
    csvjet_text_free(&got.text);
    return got.from_pieces;
}

static void check_interruptions(struct rng *rng, const struct sample *sample)
{
    struct trial trial = random_trial(rng, sample);
    trial.fails_at = random_between(rng, 1, (uint32_t)sample->packed.size);
    trial.is_only_cancelled = true;
    check_whole(trial, sample);

    trial.is_only_cancelled = false;
    trial.stops_after = one_in(rng, 2) ? random_below(rng, (uint32_t)sample->text.size) : 0;
    struct outcome got = run_trial(trial, sample->packed);
    REQUIRE(got.status == CSVJET_ERROR_IO || (!got.status && trial.stops_after));
    REQUIRE(starts_with(sample->text, got.text));
    csvjet_text_free(&got.text);
}

static void check_truncation(struct rng *rng, const struct sample *sample, size_t size)
{
    const struct text packed = {.data = sample->packed.data, .size = size};
    struct outcome got = run_trial(random_trial(rng, sample), packed);
    REQUIRE(starts_with(sample->text, got.text));
    REQUIRE(!got.status || strstr(got.error.message, "truncated"));
    if (sample->format == GZIP_MEMBERS || sample->format == ZIP_DEFLATED) {
        struct outcome wanted = run_zlib(packed, sample->format == ZIP_DEFLATED);

        REQUIRE(got.status == wanted.status && got.text.size == wanted.text.size);
        csvjet_text_free(&wanted.text);
    } else if (size > sample->last_member + 108 || sample->format == ZIP_STORED) {
        REQUIRE(got.status); /* it is past any skippable frame */
    }
    csvjet_text_free(&got.text);
}

static void damage(struct rng *rng, struct text *packed)
{
    const size_t near_end = packed->size - 1 - random_below(rng, (uint32_t)MIN(packed->size, 12)),
                 at = one_in(rng, 4) ? near_end : random_below(rng, (uint32_t)packed->size),
                 most = random_between(rng, 1, 3000), size = MIN(most, packed->size - at);
    switch (random_below(rng, 5)) {
    case 0:
        memset(packed->data + at, one_in(rng, 2) ? 0 : 0xff, size);
        break;
    case 1:
        memmove(packed->data + at, packed->data + at + size, packed->size - at - size);
        packed->size -= size;
        break;
    case 2:
        csvjet_text_add(packed, "1,appended\n");
        break;
    default:
        packed->data[at] = (char)(packed->data[at] ^ 1 << random_below(rng, 8));
    }
}

static void check_damage(struct rng *rng, const struct sample *sample)
{
    struct text packed = {0};
    csvjet_text_append(&packed, sample->packed.data, sample->packed.size);
    damage(rng, &packed);
    const struct trial trial = random_trial(rng, sample);
    struct outcome got = run_trial(trial, packed);
    REQUIRE(!got.status || strstr(got.error.message, "corrupt") ||
            strstr(got.error.message, "truncated") || strstr(got.error.message, "window"));
    if (sample->format == GZIP_MEMBERS) {

        struct outcome wanted = run_zlib(packed, false);

        REQUIRE(got.status == wanted.status && is_same_text(got.text, wanted.text));
        csvjet_text_free(&wanted.text);
    } else if (sample->format >= ZSTD_FRAMES) {
        /* Damage can remove whole frames, so the serial decoder says what is left. */
        struct trial serial = trial;
        serial.threads = 1;
        struct outcome wanted = run_trial(serial, packed);
        REQUIRE(got.status == wanted.status && (got.status || is_same_text(got.text, wanted.text)));
        csvjet_text_free(&wanted.text);
    } else {
        REQUIRE(got.status || is_same_text(got.text, sample->text));
    }
    csvjet_text_free(&got.text);
    csvjet_text_free(&packed);
}

static void check_false_statement(struct rng *rng, const struct sample *sample)
{
    struct trial trial = random_trial(rng, sample);
    struct checksum *stated = &trial.decoding.stated;
    if (one_in(rng, 2))
        stated->crc ^= 1u << random_below(rng, 32);
    else
        stated->size = stated->size && one_in(rng, 2) ? stated->size / 2 : stated->size + 1;
    struct outcome got = run_trial(trial, sample->packed);
    REQUIRE(got.status == CSVJET_ERROR_DATA && got.text.size <= stated->size + trial.largest_read);
    csvjet_text_free(&got.text);
}

static void check_random_case(void)
{
    static const enum format formats[] = {
        GZIP_MEMBERS, GZIP_MEMBERS, GZIP_MEMBERS, GZIP_MEMBERS, ZIP_DEFLATED,
        ZIP_DEFLATED, ZIP_STORED,
#ifdef HAVE_ZSTD
        ZSTD_FRAMES,  ZSTD_BLOCKS,  ZSTD_BLOCKS,  ZSTD_BLOCKS,  ZSTD_BLOCKS,
#endif
    };
    static const size_t member_sizes[] = {3000, 65000, 300000, 1 << 30, 1 << 30};
    struct rng rng = {trial_case};
    struct sample sample = {.format = PICK(&rng, formats)};
    add_mixture(&rng, &sample.text, random_below(&rng, one_in(&rng, 4) ? 400 : 900000));
    pack(&rng, &sample, PICK(&rng, member_sizes), true);
    for (int i = 0; i < 3; i++)
        text_from_pieces[sample.format] += check_whole(random_trial(&rng, &sample), &sample);
    if (sample.format == ZIP_DEFLATED || sample.format == ZIP_STORED)
        check_false_statement(&rng, &sample);
    const size_t size = sample.packed.size;
    if (size) {
        check_interruptions(&rng, &sample);
        check_truncation(&rng, &sample, random_below(&rng, (uint32_t)size));
        for (size_t i = 0; i < (size < 300 ? size : 1); i++) {
            check_truncation(&rng, &sample, size - 1 - i);
            check_damage(&rng, &sample);
            check_damage(&rng, &sample);
        }
    }
    free_sample(&sample);
}

/* With the usual sizes of pieces. The reader may overtake the workers on a busy machine, so it has
 * several tries to leave most of the text to them. */
static void check_ordinary_file(enum format format, size_t member_size)
{
    struct rng rng = {member_size};
    struct sample sample = {.format = format};
    add_rows(&rng, &sample.text, 12 << 20);
    pack(&rng, &sample, member_size, false);

    struct trial trial = random_trial(&rng, &sample);

    trial.decoding.piece_input = 0;
    trial.threads = 4;
    trial.memory = 256 << 20;
    trial.spread_after = 100000;
    trial.largest_input = 1 << 20;
    trial.largest_read = 2000;
    for (int tries = 0; check_whole(trial, &sample) < sample.text.size / 3; tries++)
        REQUIRE(tries < 100);
    trial.decoding.splits_any_frame = false;
    trial.codec = trial.decoding.is_zipped ? trial.codec : NULL;
    trial.largest_read = 1 << 20;
    check_whole(trial, &sample);
    free_sample(&sample);
}

int main(int argc, char **argv)
{
    const uint64_t first = argc > 1 ? strtoull(argv[1], NULL, 10) : 0,
                   count = argc > 2   ? strtoull(argv[2], NULL, 10)
                           : argc > 1 ? 1
                                      : 90;
    for (trial_case = first; trial_case < first + count; trial_case++)
        check_random_case();
    for (size_t i = 0; i < COUNT_OF(text_from_pieces); i++)
        printf("format %zu: %.1f MB came from pieces\n", i, (double)text_from_pieces[i] / 1e6);
    if (argc > 1)
        return 0;
    check_ordinary_file(GZIP_MEMBERS, 1 << 30);
    check_ordinary_file(GZIP_MEMBERS, 65280); /* as in BGZF */
    check_ordinary_file(ZIP_DEFLATED, 1 << 30);
#ifdef HAVE_ZSTD
    check_ordinary_file(ZSTD_FRAMES, 300000);
    check_ordinary_file(ZSTD_BLOCKS, 9 << 20); /* a large frame, and then a small one */
#endif
    return 0;
}
#else
int main(void)
{
    puts("skipped: this build has no zlib");
    return 77;
}
#endif
