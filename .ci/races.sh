#!/bin/bash
# Usage: races.sh BUILD. Builds there with ThreadSanitizer, and runs the tests of the scheduler, of
# cancelling, and of the threads that sort and encode.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?names a build folder}"
cd "$1"

# The sanitizer does not start where the kernel randomises many bits of an address.
fixed_addresses() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

[ -f Makefile ] || fixed_addresses "$top/configure" -q --disable-shared --without-opencl \
    --without-libfabric CFLAGS='-O0 -fsanitize=thread'
make -s -j"$(nproc)" csvjet bench/generate tests/differential/differential tests/library/suites \
    tests/engine/consumers tests/decode/streams

export CSVJET_OPENCL=no TSAN_OPTIONS=halt_on_error=1
fixed_addresses tests/differential/differential --seed 3 --bytes 5000 --cases 60
CK_RUN_SUITE=concurrency fixed_addresses tests/library/suites
fixed_addresses tests/engine/consumers
fixed_addresses tests/decode/streams 0 12
fixed_addresses bench/generate lineitem 1M >lineitem.csv
for output in out.parquet out.csv.gz; do
    fixed_addresses ./csvjet convert lineitem.csv --threads 4 --chunk-size 64K --partition-by l_shipmode -o "by-mode-$output"
done
fixed_addresses ./csvjet convert lineitem.csv --threads 4 --chunk-size 64K -o out.jsonl
fixed_addresses ./csvjet profile lineitem.csv --threads 4 --chunk-size 64K >profile.txt
fixed_addresses ./csvjet query --table l=lineitem.csv --threads 4 --chunk-size 64K -o out.parquet \
    'select a.l_shipmode, count(*) from l a join l b on a.l_orderkey = b.l_orderkey group by 1'
for query in --no-distinct --distinct --sort-by=l_comment --types=l_shipmode=category; do
    fixed_addresses ./csvjet convert lineitem.csv "$query" --threads 4 --chunk-size 64K -o out.parquet
done
