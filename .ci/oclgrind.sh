#!/bin/bash
# Runs the kernels of the build in the current folder on Oclgrind, a simulator that reports races
# and stray accesses. It runs one kernel at a time, so every load has one thread.
set -euo pipefail
sample=$(dirname "$0")/../docs/sample.csv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so CSVJET_CACHE_DIR=$work/cache

simulate() {
    oclgrind --data-races --max-wgsize 32 --build-options -DDETECTING_RACES --log "$work/log" "$@"
    ! head -n 60 "$work/log" | grep .
}

# query ARGUMENT...: must give what the CPU gives.
query() {
    simulate ./csvjet convert "$sample" --backend opencl --threads 1 "$@" -o "$work/out.csv"
    ./csvjet convert "$sample" --backend cpu "$@" | diff - "$work/out.csv"
}

simulate tests/differential/differential --backend opencl --threads 1 --bytes 1500 --cases "${1:-8}"
CK_RUN_SUITE=on_device CK_RUN_CASE=calls simulate tests/library/suites
simulate tests/sort/pairs 800 backend opencl
query --where 'quantity > 3' --group-by paid --select 'paid, sum(quantity), min(item)'
query --where 'quantity > 9' --types 'item=fixed(40)' --select 'item, quantity * 2' --sort-by 2
