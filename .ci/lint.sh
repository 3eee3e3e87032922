#!/bin/bash
# Usage: lint.sh [BUILD], where BUILD (default: here) holds config.h and kernels.inc.
# The clang tools are pinned, since releases format differently and add checks.
set -uo pipefail
build=${1:-.}
status=0

git ls-files -z '*.c' '*.h' | xargs -0 clang-format-14 --dry-run --Werror || status=1
for kernel in $(git ls-files "*.cl"); do
    clang-format-14 --dry-run --Werror --assume-filename="$kernel.c" <"$kernel" || status=1
done
bash .ci/layers.sh || status=1

# A finding in a header is shown once, not for each file that includes it. The analyzer's default
# budget for a function would take a fifth of CI's time.
git ls-files -z '*.c' | xargs -0 -P "$(nproc)" -I {} clang-tidy-14 --quiet {} -- \
    -Xclang -analyzer-config -Xclang max-nodes=8000 \
    -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc -I. -I"$build" 2>&1 |
    awk '!/^[0-9]+ warnings? generated/ && !seen[$0]++' || status=1

ruff check --no-cache . || status=1
ruff format --no-cache --check . || status=1
mypy --cache-dir=/dev/null || status=1
exit "$status"
