#!/bin/bash
# Usage: sanitize.sh BUILD. Builds there with clang, AddressSanitizer, UndefinedBehaviorSanitizer
# and libFuzzer's counters, then runs the tests of the library and the command, and each fuzzer
# briefly. The tests that measure memory are left out, since the sanitizers add to it.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?names a build folder}"
cd "$1"

# Tracing comparisons would treble the time; the fuzzers have dictionaries instead.
flags='-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
    -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth -DCSVJET_SANITIZED'
[ -f Makefile ] || "$top/configure" -q --disable-static CC="${CC:-clang-14}" CFLAGS="$(xargs <<<"$flags")"
# The tests need only the generator among the benchmarks' programs.
build=(make -s -j"$(nproc)" noinst_PROGRAMS=bench/generate)
"${build[@]}"
"${build[@]}" fuzzers

export CSVJET_OPENCL=no CSVJET_WIDEST_ONLY=1 CSVJET_FAULT_STRIDE=41 VERBOSE=1
# shellcheck disable=SC2016 # make expands these
tests=('$(library_tests) $(cli_tests) $(log_tests) $(parquet_tests)'
    tests/faults/each_call.py tests/sort/sorter tests/sort/pairs tests/fabric/messages)
"${build[@]}" check TESTS="${tests[*]}"
tests/decode/streams 0 40
tests/differential/differential --seed 2 --bytes 50000 --cases 150

printf '%s\n' "$top"/tests/fuzz/seeds/* | xargs -n 1 basename |
    xargs -P "$(nproc)" -I {} sh "$top/tests/fuzz/fuzz.sh" . {} -seed=1 -runs=500
