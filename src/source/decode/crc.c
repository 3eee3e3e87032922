#include "source/decode/crc.h"

#include "config.h"

#ifdef HAVE_ZLIB
#include <zlib.h>

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#include <pthread.h>

#include "base/symbols.h"

static __typeof__(crc32_gzip_refl) *isal_crc; /* NULL if it is not installed */

static void load_isal(void)
{
    csvjet_load_symbols("libisal.so.2", &(struct symbol){"crc32_gzip_refl", &isal_crc}, 1);
}

static bool has_isal(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_isal);
    return isal_crc;
}
#endif

void csvjet_checksum_add(struct checksum *sum, const uint8_t *bytes, size_t size)
{
    if (!size)
        return;
    sum->size += size;
#ifdef HAVE_ISAL
    if (has_isal()) {
        sum->crc = isal_crc(sum->crc, bytes, size);
        return;
    }
#endif
    sum->crc = (uint32_t)crc32_z(sum->crc, bytes, size);
}

void csvjet_checksum_join(struct checksum *sum, struct checksum next)
{
    sum->crc = (uint32_t)crc32_combine(sum->crc, next.crc, (z_off_t)next.size);
    sum->size += next.size;
}
#endif
