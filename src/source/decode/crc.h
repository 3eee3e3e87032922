/* CRC-32, by ISA-L where it is installed, and otherwise by zlib. */
#ifndef CSVJET_SOURCE_DECODE_CRC_H
#define CSVJET_SOURCE_DECODE_CRC_H

#include "source/decode/codec.h"

/* Extends a checksum by some bytes, or by the checksum of the bytes that follow. */
void csvjet_checksum_add(struct checksum *sum, const uint8_t *bytes, size_t size);
void csvjet_checksum_join(struct checksum *sum, struct checksum next);

#endif
