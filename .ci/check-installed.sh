#!/bin/bash
# Installs the build in the current folder under a temporary prefix, and uses it as a user would.
set -euo pipefail
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
trap 'echo "failed: $BASH_COMMAND"' ERR
lib=$prefix/lib

make -s install prefix="$prefix" >/dev/null
test -s "$prefix/share/man/man1/csvjet.1"
readelf -d "$lib/libcsvjet.so" | grep -E 'SONAME.*\[libcsvjet\.so\.[0-9]+\]'

declared() {
    sed -nE 's/^CSVJET_API [^(]*\b(csvjet_[a-z_]+)\(.*/\1/p' "$prefix/include/csvjet.h" | sort
}
defined() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}
diff <(declared) <(defined --dynamic "$lib/libcsvjet.so")
diff <(defined "$lib/libcsvjet.a" | grep '^csvjet_') <(defined "$lib/libcsvjet.a")

# The .pc file names the prefix that configure was given.
flags() {
    PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --define-variable=prefix="$prefix" \
        --cflags --libs "$@" csvjet
}
# shellcheck disable=SC2046 # the flags are separate words
{
    cc -std=c11 -Wall -Wextra -Werror docs/example.c $(flags) -o "$prefix/shared"
    cc -static docs/example.c $(flags --static) -o "$prefix/static"
    cc -std=c11 -Wall -Wextra -Werror docs/example-opencl.c $(flags) -lOpenCL -o "$prefix/opencl"
}

cat >"$prefix/CMakeLists.txt" <<EOF
cmake_minimum_required(VERSION 3.13)
project(example C)
find_package(csvjet 0.1 REQUIRED)
add_executable(example "$PWD/docs/example.c")
target_link_libraries(example csvjet::csvjet)
EOF
cmake -S "$prefix" -B "$prefix/by-cmake" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build "$prefix/by-cmake" >/dev/null
"$prefix/by-cmake/example" docs/sample.csv | grep -E '^[1-9][0-9]* rows$'
export LD_LIBRARY_PATH=$lib

# The kernels that the tests built spare this a build.
export CSVJET_CACHE_DIR=$PWD/tests/cache/csvjet POCL_CACHE_DIR=$PWD/tests/cache/pocl
(cd docs && "$prefix/opencl") | grep -Fx 'quantity: 19 values, sum 2263'
# Several batches, in which the odd numbers are null.
seq 1000000 | awk 'BEGIN { print "k,n" } { print "a," ($1 % 2 ? "" : $1) }' >"$prefix/even.csv"
"$prefix/opencl" "$prefix/even.csv" n | grep -Fx 'n: 500000 values, sum 250000500000'

# An empty folder of vendors is a machine with no OpenCL platform, once NVIDIA's driver is hidden too.
mkdir "$prefix/no-vendors"
export OCL_ICD_VENDORS=$prefix/no-vendors CUDA_VISIBLE_DEVICES=
"$prefix/shared" docs/sample.csv | tee "$prefix/output" | grep -E '^[1-9][0-9]* rows$'
"$prefix/static" docs/sample.csv | diff "$prefix/output" -
"$prefix/bin/csvjet" devices | grep 'opencl: none'
"$prefix/bin/csvjet" check docs/sample.csv
