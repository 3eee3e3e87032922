#!/bin/sh
# Sorting from the command line, at the limits of memory and of the disk.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:?names the source root}/tests/cli/harness.sh"

generate=${CSVJET_GENERATE:?names the benchmark generator}

sort_by_comment() {
    "$@" --sort-by 'l_comment desc, l_shipdate' --backend cpu
}

test_a_file_of_ten_times_the_limit_stays_under_it() {
    needs_gnu_time
    "$generate" lineitem 200M >big.csv
    "$generate" lineitem --job >big.job
    mkdir spill
    sort_by_comment env TMPDIR=spill time -o peak -f %M "$CSVJET" convert big.csv --job big.job \
        --memory-limit 20M --threads 4 | cksum >spilled
    echo "200 MiB under a limit of 20: $(cat peak) KiB" >&2
    [ "$(cat peak)" -lt $((20 * 1024)) ] || fail "that is over the limit"
    lists spill
    sort_by_comment "$CSVJET" convert big.csv --job big.job | cksum >in-memory
    cmp spilled in-memory || fail "spilling changed the result"
    [ "$(cut -d ' ' -f 2 spilled)" -gt 150000000 ] || fail "the result is too short"
    rm big.csv
}

# fails_to_spill PATTERN: the sort must fail, say so, and leave no output.
fails_to_spill() {
    sort_by_comment csvjet 1 convert small.csv --memory-limit 1M -o out.csv
    matches err "$1"
    [ ! -e out.csv ] || fail "a partial output is left"
}

# The limit on a file's size fails a write as a full disk does, and needs no privilege.
test_a_full_disk_is_an_error() {
    "$generate" lineitem 4M >small.csv
    mkdir spill
    (
        export TMPDIR=spill
        trap '' XFSZ
        ulimit -f 1000
        fails_to_spill 'spill: cannot write a temporary file: File too large.*TMPDIR'
    )
    lists spill
}

test_a_missing_folder_is_an_error() {
    "$generate" lineitem 4M >small.csv
    export TMPDIR=missing
    fails_to_spill 'missing: cannot create a temporary file: No such file.*TMPDIR'
}

run_tests
