#!/bin/bash
# Usage: arm.sh BUILD. Builds there for aarch64, and runs the differential test under qemu-user.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?names a build folder}"
cd "$1"

[ -f Makefile ] || "$top/configure" -q --host=aarch64-linux-gnu --disable-shared --without-opencl \
    --without-libfabric --without-zlib --without-zstd CFLAGS=-O0
make -s -j"$(nproc)" csvjet tests/differential/differential
CSVJET_OPENCL=no qemu-aarch64 -L /usr/aarch64-linux-gnu tests/differential/differential \
    --seed 4 --bytes 20000 --cases 60
