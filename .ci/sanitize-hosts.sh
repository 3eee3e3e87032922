#!/bin/bash
# Usage: sanitize-hosts.sh BUILD, after sanitize.sh BUILD. Runs the code that needs OpenCL, libfabric
# or Python beside it. It is quick if POCL_CACHE_DIR has the kernels from a run of `make check`.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
cd "${1:?names a build folder}"

# LLVM replaces the signal stack of a thread that builds kernels, and the sanitizer would unmap it.
export ASAN_OPTIONS=use_sigaltstack=0 LSAN_OPTIONS=suppressions=$top/.ci/leaks.txt
export CSVJET_MOCK_OPENCL=$PWD/tests/mock/.libs/libOpenCL.so.1 CSVJET_CACHE_DIR=$PWD/tests/cache/csvjet
CSVJET_OPENCL=yes CK_RUN_SUITE=device_faults CSVJET_FAULT_STRIDE=11 tests/library/suites

coproc ./csvjet serve "$top/docs"
trap 'kill "$COPROC_PID"' EXIT
read -r url <&"${COPROC[0]}"
./csvjet convert "${url}sample.csv" --threads 2 --chunk-size 256 |
    diff - <(./csvjet convert "$top/docs/sample.csv")

# Python leaves much to the end of its process.
make -s python noinst_PROGRAMS=
LD_PRELOAD="$("${CC:-clang-14}" -print-file-name="libclang_rt.asan-$(uname -m).so") libstdc++.so.6" \
    ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONDONTWRITEBYTECODE=1 \
    "${PYTHON:-python3}" "$top"/tests/python/{run,test_tables,test_streams}.py
