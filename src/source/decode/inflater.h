/* Bare deflate data (RFC 1951), in portions of any size. It takes exactly what zlib takes. */
#ifndef CSVJET_SOURCE_DECODE_INFLATER_H
#define CSVJET_SOURCE_DECODE_INFLATER_H

#include "source/decode/codec.h"
#include "source/decode/deflate/codes.h"

struct inflater;

/* At the start of the data, and freed by `free`. NULL if memory ran out. */
struct inflater *csvjet_inflater_new(void);

/* The next input has a block after its lowest `skipped_bits`, which are fewer than 8. `window` is
 * the text before that block. */
void csvjet_inflater_start(struct inflater *inflater, unsigned skipped_bits, const uint8_t *window,
                           size_t window_size);

/* As a codec's step, but stops after the last block, and then sets `*ended`. */
const char *csvjet_inflater_step(struct inflater *inflater, struct flow *flow, bool *ended);

/* Whether a block starts `spare_bits` before the end of the input, all of whose text is out. */
bool csvjet_inflater_is_at_block(const struct inflater *inflater, unsigned spare_bits);

#endif
