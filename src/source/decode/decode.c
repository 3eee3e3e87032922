/* Tells the formats apart, and gives each its decoder. */
#include "config.h"

#include <string.h>

#include "source/decode/decoder.h"
#include "source/decode/filter.h"
#include "source/decode/framing.h"
#include "source/decode/gzip.h"
#include "source/decode/parallel/ahead.h"
#include "source/decode/zstd.h"
#include "source/decode/zstd/frames.h"

/* "BZh" and a digit could start a header, so the mark of a first block or of the end must follow.
 * The first is printable too, but no column is named "BZh91AY&SY". */
static bool is_bzip2(const uint8_t *magic)
{
    return memcmp(magic, "BZh", 3) == 0 && magic[3] >= '1' && magic[3] <= '9' &&
           (memcmp(magic + 4, "1AY&SY", 6) == 0 ||
            memcmp(magic + 4, "\x17\x72\x45\x38\x50\x90", 6) == 0);
}

enum compression csvjet_compression_of(const uint8_t *magic)
{
    if (memcmp(magic, "\x1f\x8b", 2) == 0)
        return GZIP;
    if (is_zstd_frame(magic) || is_skippable_frame(magic))
        return ZSTD;
    if (memcmp(magic, "\xfd\x37zXZ\0", 6) == 0)
        return XZ;
    if (memcmp(magic, "\x04\x22\x4d\x18", 4) == 0)
        return LZ4;
    return is_bzip2(magic) ? BZIP2 : UNCOMPRESSED;
}

size_t csvjet_decoder_memory(enum compression compression)
{
    static const size_t memory[] = {
        [GZIP] = 256 << 10, [ZSTD] = 3 << 20, [BZIP2] = 4 << 20, [XZ] = 9 << 20, [LZ4] = 9 << 20};
    return memory[compression];
}

#define fail_unbuilt(error, stream, format, library)                                               \
    fail_in(error, CSVJET_ERROR_DATA, (stream)->name,                                              \
            "this is a " format " file, and csvjet was built without " library                     \
            "; decompress it into a pipe")

int csvjet_stream_decompress(struct stream **stream, enum compression compression,
                             csvjet_error *error)
{
    if (compression == GZIP || compression == ZSTD)
        TRY(csvjet_stream_watch_framing(stream, error));
    if (compression == GZIP) {
#ifdef HAVE_ZLIB
        return csvjet_decoder_open(stream, &csvjet_gzip_codec, &(struct decoding){0}, error);
#else
        return fail_unbuilt(error, *stream, "gzip", "zlib");
#endif
    }
    if (compression == ZSTD) {
#ifdef HAVE_ZSTD
        return csvjet_zstd_open(stream, &(struct decoding){0}, error);
#else
        return fail_unbuilt(error, *stream, "zstd", "libzstd");
#endif
    }
    TRY(csvjet_filter_open(stream, compression, error));
    return csvjet_stream_read_ahead(stream, error);
}

int csvjet_stream_unzip(struct stream **stream, bool is_deflated, uint32_t crc, uint64_t size,
                        csvjet_error *error)
{
#ifdef HAVE_ZLIB
    const struct decoding member = {.is_zipped = true, .stated = {crc, size}};
    return csvjet_decoder_open(stream, is_deflated ? &csvjet_gzip_codec : &csvjet_stored_codec,
                               &member, error);
#else
    (void)is_deflated, (void)crc, (void)size;
    return fail_unbuilt(error, *stream, "zip", "zlib");
#endif
}
