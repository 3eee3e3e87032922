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
}

# An empty folder of vendors is a machine with no OpenCL platform.
mkdir "$prefix/no-vendors"
export OCL_ICD_VENDORS=$prefix/no-vendors LD_LIBRARY_PATH=$lib
"$prefix/shared" docs/sample.csv | tee "$prefix/output" | grep -E '^[1-9][0-9]* rows$'
"$prefix/static" docs/sample.csv | diff "$prefix/output" -
"$prefix/bin/csvjet" devices | grep 'opencl: none'
"$prefix/bin/csvjet" check docs/sample.csv
