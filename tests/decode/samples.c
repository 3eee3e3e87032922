#include "samples.h"

#include "config.h"

#include <string.h>
#ifdef HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

static void add_byte(struct text *text, uint32_t byte)
{
    csvjet_text_append(text, &(uint8_t){(uint8_t)byte}, 1);
}

static void add_number(struct text *text, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        add_byte(text, (uint8_t)(number >> 8 * i));
}

static void add_noise(struct rng *rng, struct text *text, size_t size, uint32_t low, uint32_t high)
{
    while (size--)
        add_byte(text, random_between(rng, low, high));
}

void add_rows(struct rng *rng, struct text *text, size_t size)
{
    static const char *const words[] = {",north,", ",south by south-west,", ",,",
                                        ",\"a remark that is longer than any short match\","};
    for (const size_t end = text->size + size; text->size < end;) {
        add_noise(rng, text, random_between(rng, 1, 9), '0', '9');
        csvjet_text_add(text, PICK(rng, words));
        add_noise(rng, text, random_below(rng, 4), 'a', 'z');
        add_byte(text, '\n');
    }
}

/* Bytes whose frequencies halve from one to the next get the longest words that a code can have. */
static void add_skewed(struct rng *rng, struct text *text, size_t size)
{
    while (size--) {
        const uint64_t bits = random_bits(rng);
        add_byte(text, 8 * (uint32_t)__builtin_ctzll(bits | 1 << 20) + (uint32_t)(bits >> 61));
    }
}

static void add_repeats(struct rng *rng, struct text *text, size_t size)
{
    const uint32_t period =
        one_in(rng, 4) ? random_between(rng, 32000, 32768) : random_between(rng, 1, 40);
    if (text->size < period)
        add_noise(rng, text, period, 0, 255);
    while (size--)
        add_byte(text, (uint8_t)text->data[text->size - period]);
}

static void add_compressed(struct rng *rng, struct text *text, size_t size)
{
    struct text inner = {0};
    add_rows(rng, &inner, size);
    (one_in(rng, 2) ? add_deflate : add_gzip_member)(rng, text, inner, true);
#ifdef HAVE_ZSTD
    add_zstd_frame(rng, text, (struct text){.data = inner.data, .size = inner.size / 8}, false);
#endif
    csvjet_text_free(&inner);
}

void add_mixture(struct rng *rng, struct text *text, size_t size)
{
    for (const size_t end = text->size + size; text->size < end;) {
        const size_t part = random_between(rng, 1, (uint32_t)MIN(end - text->size, 80000));
        switch (random_below(rng, 8)) {
        case 0:
            add_noise(rng, text, part, 0, 255);
            break;
        case 1:
            add_skewed(rng, text, part);
            break;
        case 2:
            add_repeats(rng, text, part);
            break;
        case 3:
            add_compressed(rng, text, part);
            break;
        default:
            add_rows(rng, text, part);
        }
    }
}

static void vary(struct rng *rng, z_stream *zlib)
{
    static const int strategies[] = {Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED};
    const int level = (int)random_below(rng, 10);
    deflateParams(zlib, level, one_in(rng, 3) ? PICK(rng, strategies) : Z_DEFAULT_STRATEGY);
}

void add_deflate(struct rng *rng, struct text *packed, struct text text, bool is_varied)
{
    static const int flushes[] = {Z_NO_FLUSH, Z_BLOCK, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH};
    /* The memory level sets the size of a block. */
    const int memory_level = is_varied ? (int)random_between(rng, 1, 9) : 6,
              window_bits = is_varied && one_in(rng, 4) ? (int)random_between(rng, 9, 14) : 15;
    z_stream zlib = {.next_in = (const Bytef *)text.data};
    REQUIRE(deflateInit2(&zlib, 3, Z_DEFLATED, -window_bits, memory_level, 0) == Z_OK);
    zlib.avail_out = (uInt)(2 * text.size + 4096);
    zlib.next_out = (Bytef *)csvjet_text_reserve(packed, zlib.avail_out);
    const uint32_t stretch = one_in(rng, 2) ? 3000 : 100000;
    while (is_varied && zlib.total_in < text.size) {
        if (one_in(rng, 2))
            vary(rng, &zlib);
        const size_t size = random_between(rng, 1, stretch);
        zlib.avail_in = (uInt)MIN(size, text.size - zlib.total_in);
        REQUIRE(deflate(&zlib, PICK(rng, flushes)) == Z_OK);
    }
    zlib.avail_in = (uInt)(text.size - zlib.total_in);
    REQUIRE(deflate(&zlib, Z_FINISH) == Z_STREAM_END);
    packed->size += zlib.total_out;
    deflateEnd(&zlib);
}

void add_gzip_member(struct rng *rng, struct text *packed, struct text text, bool is_varied)
{
    enum {
        HAS_CRC = 2,
        HAS_EXTRA = 4,
        HAS_NAME = 8,
        HAS_COMMENT = 16
    };
    const size_t start = packed->size;
    const uint32_t flags = is_varied ? random_below(rng, 32) : 0,
                   extra = random_below(rng, 3) * 150;
    csvjet_text_add(packed, "\x1f\x8b\x08");
    add_number(packed, flags, 7);
    if (flags & HAS_EXTRA) {
        add_number(packed, extra, 2);
        add_noise(rng, packed, extra, 0, 255);
    }
    for (uint32_t flag = HAS_NAME; flag <= HAS_COMMENT; flag *= 2)
        if (flags & flag) {
            add_noise(rng, packed, random_below(rng, 20), 1, 255);
            add_byte(packed, 0);
        }
    if (flags & HAS_CRC)
        add_number(packed, crc32_z(0, (Bytef *)packed->data + start, packed->size - start), 2);
    add_deflate(rng, packed, text, is_varied);
    add_number(packed, crc32_z(0, (Bytef *)text.data, text.size), 4);
    add_number(packed, text.size, 4);
    if (is_varied && one_in(rng, 8))
        add_noise(rng, packed, random_below(rng, 2000), 0, 0);
}

#ifdef HAVE_ZSTD
void add_zstd_frame(struct rng *rng, struct text *packed, struct text text, bool is_varied)
{
    if (is_varied && one_in(rng, 4)) {
        const uint32_t skipped = random_below(rng, 100);
        add_number(packed, ZSTD_MAGIC_SKIPPABLE_START + random_below(rng, 16), 4);
        add_number(packed, skipped, 4);
        add_noise(rng, packed, skipped, 0, 255);
    }
    compress_zstd(rng, packed, text, is_varied);
}
#endif
#endif
