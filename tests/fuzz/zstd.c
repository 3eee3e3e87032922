/* Our zstd decoder against libzstd, in two ways. Any bytes as frames: what ours takes, libzstd must
 * take too, and give the same text. (The reverse does not hold, since libzstd overlooks some
 * damage.) And any bytes as text: whatever libzstd makes of them, ours must restore. */
#include "config.h"

#include "tests/decode/trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#ifdef HAVE_ZSTD
enum {
    MOST_TEXT = 400000
};

static struct outcome run_ours(struct text packed)
{
    /* Threads are slow to start, so only some inputs get them. */
    return run_trial((struct trial){.decoding.splits_any_frame = true,
                                    .threads = packed.size % 64 ? 1 : 2 + packed.size / 64 % 3,
                                    .memory = 4 << 20,
                                    .largest_input = 1 << 20,
                                    .largest_read = 1 << 14,
                                    .stops_after = MOST_TEXT,
                                    .seed = packed.size},
                     packed);
}

static void check_as_frames(struct text packed)
{
    struct outcome got = run_ours(packed);
    if (!got.status && got.text.size < MOST_TEXT) {
        struct outcome wanted = run_libzstd(packed, MOST_TEXT);
        REQUIRE(!wanted.status && is_same_text(got.text, wanted.text));
        csvjet_text_free(&wanted.text);
    }
    REQUIRE(!got.status || got.status == CSVJET_ERROR_DATA);
    csvjet_text_free(&got.text);
}

static void check_as_text(struct text text)
{
    struct text packed = {0};
    compress_zstd(&(struct rng){text.size}, &packed, text, true);
    struct outcome got = run_ours(packed);
    REQUIRE(!got.status && is_same_text(got.text, text));
    csvjet_text_free(&got.text);
    csvjet_text_free(&packed);
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
#ifdef HAVE_ZSTD
    const struct text bytes = {.data = (char *)data, .size = size};
    check_as_frames(bytes);
    if (size % 16 == 1) /* compressing is slow */
        check_as_text(bytes);
#else
    (void)data, (void)size;
#endif
    return 0;
}
